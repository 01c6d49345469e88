/* Timers in a parcel: those that its entities own, in the order in which they were armed. */
#include "base/hash.h"
#include "time/timer.h"
#include "transfer/unpacking.h"
#include "world/change.h"
#include "world/report.h"
#include "world/store.h"

enum { TIMER_IS_PAUSED = 1, TIMER_HAS_PAYLOAD = 2, TIMER_BYTES = 37 };

static const tw_deadline *deadline_of(const tkw_world *world, const tw_timer_table *table,
                                      const tw_timer_slot *slot)
{
    return tw_wheel_find(tw_clock_by_hash(world, slot->clock)->timers,
                         (uint32_t)(slot - table->slots.at));
}

/* Each clock counts its own armings, so the low bits keep two of the same count apart. */
static void rank_timers(tw_packing *packing, const tw_timer_table *table)
{
    const tkw_world *world = packing->world;
    packing->ranking.count = 0;
    if (!table || !world->clocks->timer_owners) return;
    for (uint32_t i = 0; i < packing->entities.count; i++) {
        const uint32_t *first =
            tw_value_of(world, packing->entities.at[i], world->clocks->timer_owners);
        for (uint32_t at = first ? *first : 0; at; at = table->slots.at[at].next) {
            const tw_timer_slot *slot = &table->slots.at[at];
            const tw_deadline *deadline = deadline_of(world, table, slot);
            if (deadline) tw_pack_rank(packing, deadline->order << 8 | (slot->clock & 0xff), slot);
        }
    }
    tw_sort(packing->ranking.at, packing->ranking.count);
}

void tw_number_timers(tw_packing *packing)
{
    const tw_timer_table *table = tw_timer_table_of(packing->world);
    tw_map *numbers = &packing->timer_numbers;
    rank_timers(packing, table);
    if (!table ||
        !tw_packing_has_memory(
            packing, tw_map_reserve(numbers, &packing->world->allocator, packing->ranking.count)))
        return;
    for (uint32_t i = 0; i < packing->ranking.count; i++) {
        const tw_timer_slot *slot = packing->ranking.at[i].item;
        uint32_t *pair = tw_map_put(numbers, (uint64_t)(slot - table->slots.at))->pair;
        pair[0] = i + 1;
        pair[1] = slot->generation;
    }
}

static void pack_timer(tw_packing *packing, const tw_timer_table *table, const tw_timer_slot *slot)
{
    tkw_world *world = packing->world;
    tkw_writer *out = &packing->out;
    const tw_clock *clock = tw_clock_by_hash(world, slot->clock);
    const tw_deadline *deadline = deadline_of(world, table, slot);
    tw_store *payload = tw_map_get(&world->names, slot->payload_type);
    tw_pack_name(packing, tw_timer_callback(world, slot->callback)->name);
    tw_pack_name(packing, clock->name);
    tw_put_u32(out, tw_packed_number(packing, slot->owner));
    tkw_put_u64(out, slot->callback);
    tkw_put_u64(out, slot->clock);
    tkw_put_u64(out, (uint64_t)tw_wheel_left(clock->timers, deadline->id, clock->state->now));
    tkw_put_u64(out, (uint64_t)slot->period);
    tw_put_u8(out, (uint8_t)((tw_pauses(deadline) & TW_PAUSED_BY_CALL ? TIMER_IS_PAUSED : 0) |
                             (payload ? TIMER_HAS_PAYLOAD : 0)));
    if (!payload) return;
    tw_pack_type(packing, payload);
    tw_pack_value(packing, payload, slot->payload);
}

void tw_pack_timers(tw_packing *packing)
{
    const tw_timer_table *table = tw_timer_table_of(packing->world);
    rank_timers(packing, table);
    tw_put_u32(&packing->out, packing->ranking.count);
    for (uint32_t i = 0; table && i < packing->ranking.count; i++)
        pack_timer(packing, table, packing->ranking.at[i].item);
}

/* A callback that has lost its payload goes without, and one that has gained one gets defaults. */
static void take_payload(tw_unpacking *unpacking, const tkw_timer_callback *callback,
                         tw_coming_timer *timer)
{
    const tw_stored_type *stored = tw_take_type(unpacking->in);
    if (!stored) return;
    void *value = tw_unpack_value(unpacking, stored);
    const bool wanted = callback && callback->payload && !unpacking->in->failed;
    if (wanted && value && stored->store->type == callback->payload) {
        memcpy(timer->payload, value, stored->store->size);
        timer->desc.payload = timer; /* until it has its place */
    } else if (wanted) {
        tw_fail_read(unpacking->in,
                     tw_fail(unpacking->world, TKW_ERROR_TYPE,
                             "the parcel has a %.200s as the payload of \"%s\", where this program "
                             "has a %s; put the first among its TKW_OLD_NAMES",
                             stored->type->name, callback->name, callback->payload->name));
    }
    if (value) tw_discard_copy(unpacking->world, stored->store, value);
}

static bool give_timers_to(tw_unpacking *unpacking, tw_clock *clock, tkw_entity owner)
{
    tkw_world *world = unpacking->world;
    tw_store *owners = tw_timer_owners(world);
    return tw_fail_read(unpacking->in, owners ? TKW_OK : TKW_ERROR_MEMORY) &&
           tw_unpacking_has_memory(unpacking, tw_need_timers(world, clock) &&
                                                  tw_add_quietly(world, owner, owners)) &&
           TW_UNPACKING_ROOM(unpacking, unpacking->timers);
}

static void unpack_timer(tw_unpacking *unpacking, uint32_t number)
{
    tkw_reader *in = unpacking->in;
    tw_coming_timer timer = {.desc.owner = tw_take_insider(unpacking), .number = number};
    const tkw_timer_callback *callback = tw_stored_timer_callback(in, tkw_take_u64(in));
    tw_clock *clock = tw_unpack_clock(unpacking, tkw_take_u64(in));
    const tkw_time left = (tkw_time)tkw_take_u64(in), period = (tkw_time)tkw_take_u64(in);
    const uint8_t flags = tw_take_u8(in);
    if (flags & TIMER_HAS_PAYLOAD) take_payload(unpacking, callback, &timer);
    if (!tw_expect(in, left >= 0 && period >= 0 && period != TKW_NEVER) || !callback || !clock ||
        !give_timers_to(unpacking, clock, timer.desc.owner))
        return;

    /* What would end past the end of this world's time is brought just within it. */
    const tkw_time room = TW_MAX(TKW_NEVER - 1 - clock->state->now, 0);
    timer.desc.delay = TW_MIN(left, room);
    timer.desc.period = period <= room - timer.desc.delay ? period : 0;
    timer.desc.repeat = timer.desc.period > 0;
    timer.desc.callback = callback->name;
    timer.desc.clock = clock->name;
    timer.paused = flags & TIMER_IS_PAUSED;
    TW_PUSH(unpacking->timers, timer);
}

/* They will take the free slots in order, and then new ones. */
static bool reserve_timers(const tw_unpacking *unpacking)
{
    const tkw_world *world = unpacking->world;
    const tkw_allocator *allocator = &world->allocator;
    tw_timer_table *table = tw_timer_table_of(world);
    uint32_t free_index = table->free_index, end = TW_MAX(table->slots.count, 1);
    for (uint32_t i = 0; i < unpacking->timers.count; i++) {
        const uint32_t index = free_index ? free_index : end++;
        if (free_index) free_index = table->slots.at[index].next;
        tw_wheel *wheel = tw_find_clock(world, unpacking->timers.at[i].desc.clock)->timers;
        if (!tw_wheel_reserve(wheel, allocator, index, (size_t)wheel->count + i + 1)) return false;
    }
    return TW_RESERVE(allocator, table->slots, end) &&
           tw_tracker_reserve(&table->marks, allocator, end / TW_TIMERS_PER_GROUP + 1);
}

void tw_unpack_timers(tw_unpacking *unpacking)
{
    tkw_reader *in = unpacking->in;
    const uint32_t count = tw_take_count32(in, TIMER_BYTES);
    for (uint32_t i = 0; i < count && !in->failed; i++)
        unpack_timer(unpacking, i + 1);
    if (!in->failed && unpacking->timers.count)
        tw_unpacking_has_memory(unpacking, reserve_timers(unpacking));
}

void tw_start_timers(tw_unpacking *unpacking)
{
    for (uint32_t i = 0; i < unpacking->timers.count; i++) {
        tw_coming_timer *coming = &unpacking->timers.at[i];
        if (coming->desc.payload) coming->desc.payload = coming->payload;
        coming->handle = tkw_timer_start(unpacking->world, &coming->desc);
        if (coming->paused) tkw_timer_pause(unpacking->world, coming->handle, true);
    }
}
