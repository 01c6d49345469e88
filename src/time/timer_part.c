/* The table of timers as a part, and checking one that comes from a file. */
#include "base/hash.h"
#include "fields/describe.h"
#include "state/slots.h"
#include "state/stored.h"
#include "time/timer.h"
#include "time/wheel.h"
#include "world/report.h"
#include "world/store.h"

_Static_assert(sizeof(tw_timer_slot) == 56 + TKW_MAX_PAYLOAD, "a timer slot must have no padding");

enum { VERSION_1_SLOT_BYTES = 16 }; /* at least */

static void hash_table(const void *state, tkw_writer *out)
{
    const tw_timer_table *table = state;
    if (table->slots.count) tkw_put_u64(out, table->free_index);
}

static void write_timer(const tw_timer_slot *slot, tkw_writer *out)
{
    tw_put_u32(out, slot->next);
    tkw_put_u64(out, slot->callback);
    tkw_put_u64(out, slot->clock);
    tkw_put_u64(out, (uint64_t)slot->period);
    tkw_put_bytes(out, &slot->owner, sizeof slot->owner);
    tw_put_u32(out, slot->previous);
    tw_put_u8(out, slot->payload_type != 0);
    if (slot->payload_type) tw_put_value_of(out, slot->payload_type, slot->payload);
}

static void write_table(const void *state, tkw_writer *out)
{
    const tw_timer_table *table = state;
    const tw_timer_slot *slots = table->slots.at;
    const uint32_t last = TW_MAX(table->slots.count, 1) - 1;
    tw_put_u32(out, last);
    tw_put_u32(out, table->free_index);
    for (tw_slot_block block = {0}; tw_next_slots(&block, last);) {
        for (uint32_t i = block.first; i < block.end; i++)
            tw_set_slot(&block, i, slots[i].generation, slots[i].callback ? i : slots[i].next);
        tw_put_slots(out, &block);
        for (uint32_t i = block.first; i < block.end; i++) {
            if (!slots[i].callback) continue;
            TW_PREFETCH(&slots[TW_MIN(i + TW_SLOTS_PER_BLOCK, last)]);
            write_timer(&slots[i], out);
        }
    }
}

const tkw_timer_callback *tw_stored_timer_callback(tkw_reader *in, uint64_t hash)
{
    const char *name = tw_stored_name(in, hash), *present = name;
    if (!name) return NULL;
    tkw_world *world = in->loading->world;
    if (tw_timer_callback(world, hash)) return tw_timer_callback(world, hash);
    const tkw_status status = tw_make_named(world, &present, NULL);
    const tkw_timer_callback *callback =
        !status && present ? tw_timer_callback(world, tw_hash_name(present)) : NULL;
    if (!callback && (status == TKW_ERROR_NAME || tw_fail_read(in, status)))
        tw_meet_unknown(in, "timer callback", name, "register it");
    return callback;
}

static void read_timer(tw_timer_slot *slot, tkw_reader *in)
{
    const tkw_timer_callback *callback = tw_stored_timer_callback(in, slot->callback);
    slot->clock = tkw_take_u64(in);
    slot->period = (tkw_time)tkw_take_u64(in);
    tkw_take_bytes(in, &slot->owner, sizeof slot->owner);
    slot->previous = tw_take_u32(in);
    tw_expect(in, slot->period >= 0 && slot->generation);
    if (in->loading && !tw_clock_by_hash(in->loading->world, slot->clock))
        in->loading->has_left_out = true;

    const tkw_type *type = callback ? callback->payload : NULL;
    _Alignas(16) unsigned char payload[TKW_MAX_PAYLOAD];
    if (type) tw_fill_defaults(payload, type);
    if (tw_take_u8(in)) tkw_take_value(in, type, type ? payload : NULL);
    if (type) tw_copy_fields(slot->payload, type, payload);
    slot->payload_type = type ? tw_hash_name(type->name) : 0;
    slot->orphaned = !callback;
    if (callback) slot->callback = tw_hash_name(callback->name);
}

static tkw_status read_version_1(tw_timer_table *table, tkw_reader *in,
                                 const tkw_allocator *allocator)
{
    table->free_index = tw_take_u32(in);
    const size_t count = tw_take_count32(in, VERSION_1_SLOT_BYTES);
    if (!TW_EXTEND(allocator, table->slots, count)) return TKW_ERROR_MEMORY;
    tw_expect(in, !table->free_index || table->free_index < count);
    for (size_t i = 0; i < count && !in->failed; i++) {
        tw_timer_slot *slot = &table->slots.at[i];
        slot->generation = tw_take_u32(in);
        slot->next = tw_take_u32(in);
        slot->callback = tkw_take_u64(in);
        if (slot->callback) read_timer(slot, in);
        tw_expect(in, slot->next < count && (i ? slot->next != i : !slot->callback));
    }
    return TKW_OK;
}

static tkw_status read_table(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_timer_table *table = state;
    if (in->loading && in->loading->version == 1) return read_version_1(table, in, allocator);
    const uint32_t last = tw_take_last_slot(in);
    table->free_index = tw_take_u32(in);
    if (!tw_expect(in, table->free_index <= last)) return TKW_ERROR_DATA;
    if (last && !TW_EXTEND(allocator, table->slots, (size_t)last + 1)) return TKW_ERROR_MEMORY;
    for (tw_slot_block block = {0}; tw_take_slots(in, &block, last);)
        for (uint32_t i = block.first; i < block.end && !in->failed; i++) {
            tw_timer_slot *slot = &table->slots.at[i];
            slot->generation = block.generations[i % TW_SLOTS_PER_BLOCK];
            slot->next = block.next_free[i % TW_SLOTS_PER_BLOCK];
            if (slot->next != i) continue;
            slot->next = tw_take_u32(in);
            slot->callback = tkw_take_u64(in);
            if (tw_expect(in, slot->callback && slot->next <= last)) read_timer(slot, in);
        }
    return TKW_OK;
}

const tw_shared_part tw_timer_table_part = {
    .desc = {.name = "tkw.timers",
             .size = sizeof(tw_timer_table),
             .write = write_table,
             .read = read_table,
             .hash = hash_table},
    .sharing.sections = {{TW_SECTION_ARRAY(tw_timer_table, slots, TW_TIMERS_PER_GROUP),
                          TW_SECTION_TRACKED(tw_timer_table, marks), .hashed = true},
                         TW_SECTION_MEMBERS(tw_timer_table, free_index, free_index)},
};

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    if (strcmp(*name, TW_TIMER_OWNER) == 0)
        return tw_timer_owners(world) ? TKW_OK : TKW_ERROR_MEMORY;
    const char *rest = tw_after_prefix(*name, tw_timer_table_part.desc.name);
    tw_clock *clock = rest && *rest == '/' ? tw_find_clock(world, rest + 1) : NULL;
    if (!clock && !(rest && !*rest)) return TKW_ERROR_NAME;
    return tw_need_timers(world, clock) ? TKW_OK : tw_fail_memory(world, "timers", NULL);
}

static bool is_free_list_sound(const tw_timer_table *table)
{
    uint32_t left = table->slots.count;
    for (uint32_t index = table->free_index; index; index = table->slots.at[index].next)
        if (!left-- || table->slots.at[index].callback ||
            table->slots.at[index].generation == UINT32_MAX)
            return false;
    return true;
}

/* Each timer is on its clock's wheel, and nothing else is. One whose clock was skipped is orphaned.
 */
static bool are_deadlines_sound(const tkw_world *world, const tw_image *image,
                                tw_timer_table *table)
{
    uint64_t armed = 0;
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        const tw_wheel *wheel = tw_image_state(image, world->clocks->all.at[i]->timer_part);
        armed += wheel ? wheel->count : 0;
    }
    for (uint32_t index = 1; index < table->slots.count; index++) {
        tw_timer_slot *slot = &table->slots.at[index];
        const tw_clock *clock = slot->callback ? tw_clock_by_hash(world, slot->clock) : NULL;
        const tw_wheel *wheel = clock ? tw_image_state(image, clock->timer_part) : NULL;
        if (clock && (!wheel || !tw_wheel_find(wheel, index) || !armed--)) return false;
        slot->orphaned |= slot->callback && !clock;
    }
    return !armed;
}

static bool are_owners_sound(const tkw_world *world, const tw_image *image,
                             const tw_timer_table *table)
{
    uint32_t owned = 0;
    for (uint32_t index = 1; index < table->slots.count; index++) {
        const tw_timer_slot *slot = &table->slots.at[index];
        if (slot->callback && tw_is_none(slot->owner) && (slot->next || slot->previous))
            return false;
        owned += slot->callback && !tw_is_none(slot->owner);
    }
    const tw_store *owners = tw_store_named(world, TW_TIMER_OWNER);
    for (tw_image_walk walk = {.image = image, .only = owners ? owners->index : 0};
         owners && tw_image_next(&walk);) {
        for (uint32_t index = *(uint32_t *)walk.value, previous = 0; index; owned--) {
            const tw_timer_slot *slot = index < table->slots.count ? &table->slots.at[index] : NULL;
            if (!slot || !slot->callback || slot->previous != previous ||
                !tw_same(slot->owner, walk.entity))
                return false;
            previous = index;
            index = slot->next;
        }
    }
    return !owned;
}

static tw_timer_table *table_in(const tkw_world *world, const tw_image *image)
{
    return tw_image_state(image, tw_part_named(world, tw_timer_table_part.desc.name));
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    tw_timer_table none = {0}, *table = table_in(world, image);
    if (!table) table = &none;
    return is_free_list_sound(table) && are_deadlines_sound(world, image, table) &&
                   are_owners_sound(world, image, table)
               ? TKW_OK
               : tw_fail_damaged(world, "its timers do not add up");
}

static void restored(tkw_world *world, const tw_image *image)
{
    const tw_timer_table *table = image->loaded ? table_in(world, image) : NULL;
    for (uint32_t index = 1; table && index < table->slots.count; index++)
        if (table->slots.at[index].orphaned) tw_end_timer(world, index);
}

const tw_module tw_timer_module = {.release = tw_timers_release,
                                   .trim = tw_timers_trim,
                                   .make_named = make_named,
                                   .check = check,
                                   .restored = restored,
                                   .redefining = tw_timers_redefining,
                                   .redefined = tw_timers_redefined};
