#include "time/timer.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "state/origin.h"
#include "state/part.h"
#include "time/wheel.h"
#include "world/listen.h"
#include "world/marks.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

typedef struct tw_timers {
    tw_timer_table *table;
    TW_ARRAY(tkw_timer_callback *) callbacks;
    tw_map names; /* name hash to callback */
    tw_listener on_disabling;
} tw_timers;

static tkw_hook end_owned_timers;

/* On an entity that has owned a timer: the index of its first. */
static const tkw_type owner_type = {.name = TW_TIMER_OWNER,
                                    .size = sizeof(uint32_t),
                                    .align = _Alignof(uint32_t),
                                    .dispose = end_owned_timers};

/* The head of an entity's list of timers, or NULL. */
static uint32_t *first_timer_of(const tkw_world *world, tkw_entity owner)
{
    const tw_store *owners = world->clocks->timer_owners;
    return owners ? tw_value_to_write(world, owner, owners) : NULL;
}

tw_timer_table *tw_timer_table_of(const tkw_world *world)
{
    return world->clocks->timers ? world->clocks->timers->table : NULL;
}

static const tw_timer_slot *slot_at(const tkw_world *world, uint32_t index)
{
    return &world->clocks->timers->table->slots.at[index];
}

static tw_timer_slot *slot_to_write(const tkw_world *world, uint32_t index)
{
    const tw_timer_table *table = world->clocks->timers->table;
    tw_mark_group(&table->marks, index / TW_TIMERS_PER_GROUP);
    return &table->slots.at[index];
}

static bool was_issued(const tkw_world *world, tkw_timer timer)
{
    const tw_timers *timers = world->clocks->timers;
    return timers && timer.index && timer.index < timers->table->slots.count && timer.generation &&
           timer.generation <= slot_at(world, timer.index)->generation;
}

static bool is_active(const tkw_world *world, tkw_timer timer)
{
    return was_issued(world, timer) && slot_at(world, timer.index)->callback &&
           slot_at(world, timer.index)->generation == timer.generation;
}

static tw_clock *clock_of(const tkw_world *world, uint32_t index)
{
    return tw_clock_by_hash(world, slot_at(world, index)->clock);
}

void tw_end_timer(tkw_world *world, uint32_t index)
{
    tw_timer_table *table = world->clocks->timers->table;
    tw_timer_slot *slot = slot_to_write(world, index);
    const tw_clock *clock = clock_of(world, index);
    if (clock) tw_wheel_cancel(clock->timers, index);
    if (slot->next) slot_to_write(world, slot->next)->previous = slot->previous;
    if (slot->previous)
        slot_to_write(world, slot->previous)->next = slot->next;
    else if (slot->owner.index)
        *first_timer_of(world, slot->owner) = slot->next;

    *slot = (tw_timer_slot){.generation = slot->generation};
    if (slot->generation == UINT32_MAX) return; /* it retires */
    slot->next = table->free_index;
    table->free_index = index;
}

static void end_owned_timers(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity;
    for (const uint32_t *first = value; *first;)
        tw_end_timer(ctx->world, *first);
}

static void pause_timer(const tkw_world *world, uint32_t index, uint32_t reason, bool paused)
{
    const tw_clock *clock = clock_of(world, index);
    const tw_deadline *deadline = tw_wheel_find(clock->timers, index);
    if (!deadline) return;
    const uint32_t before = tw_pauses(deadline);
    tw_wheel_set_pauses(clock->timers, index, paused ? before | reason : before & ~reason,
                        clock->state->now);
}

static void owner_disabled_or_enabled(void *world, tkw_entity owner)
{
    const uint32_t *first = first_timer_of(world, owner);
    for (uint32_t index = first ? *first : 0; index; index = slot_at(world, index)->next)
        pause_timer(world, index, TW_PAUSED_BY_COMPONENT, tw_is_disabled(world, owner));
}

static tw_timers *need_timers(tkw_world *world)
{
    if (world->clocks->timers) return world->clocks->timers;
    if (!tw_reserve_listeners(world, world->disabled, 1)) return NULL;
    tw_timers *timers = tw_alloc_zeroed(&world->allocator, sizeof *timers);
    const tw_part *part =
        timers ? tw_shared_part_create(world, &tw_timer_table_part, NULL, NULL) : NULL;
    if (!part) {
        tw_free(&world->allocator, timers, sizeof *timers);
        return NULL;
    }
    timers->table = part->state;
    timers->on_disabling =
        (tw_listener){TW_WAS_ADDED | TW_WAS_REMOVED, owner_disabled_or_enabled, world, NULL};
    (void)tw_listen(world, world->disabled, &timers->on_disabling);
    return world->clocks->timers = timers;
}

bool tw_need_timers(tkw_world *world, tw_clock *clock)
{
    if (!need_timers(world)) return false;
    if (!clock || clock->timers) return true;
    clock->timer_part =
        tw_shared_part_create(world, &tw_wheel_part, tw_timer_table_part.desc.name, clock->name);
    if (clock->timer_part) clock->timers = clock->timer_part->state;
    return clock->timers != NULL;
}

static size_t callback_size(const char *name)
{
    return sizeof(tkw_timer_callback) + strlen(name) + 1;
}

const tkw_timer_callback *tw_timer_callback(const tkw_world *world, uint64_t name_hash)
{
    return world->clocks->timers ? tw_map_get(&world->clocks->timers->names, name_hash) : NULL;
}

tkw_timer_callback *tw_timer_callback_at(const tkw_world *world, uint32_t index)
{
    const tw_timers *timers = world->clocks->timers;
    return timers && index < timers->callbacks.count ? timers->callbacks.at[index] : NULL;
}

tkw_due tw_describe_timer(const tkw_world *world, uint32_t index)
{
    const tw_timer_slot *slot = slot_at(world, index);
    const tkw_timer_callback *callback = tw_timer_callback(world, slot->callback);
    return (tkw_due){.entity = slot->owner.index,
                     .is_timer = true,
                     .name = callback ? callback->name : "",
                     .clock = clock_of(world, index)->name,
                     .period = slot->period};
}

static bool add_callback(tkw_world *world, const tkw_timer_callback *callback,
                         const tw_store *payload)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_timers *timers = need_timers(world);
    if (!timers || !TW_MAKE_ROOM(allocator, timers->callbacks) ||
        !tw_map_reserve(&timers->names, allocator, 1) ||
        !tw_glossary_add(&world->state->glossary, allocator, callback->name))
        return false;
    tkw_timer_callback *copy = tw_alloc(allocator, callback_size(callback->name));
    if (!copy) return false;
    *copy = *callback;
    copy->name = memcpy(copy + 1, callback->name, strlen(callback->name) + 1);
    copy->payload = payload ? payload->type : NULL;
    TW_PUSH(timers->callbacks, copy);
    tw_map_put(&timers->names, tw_hash_name(copy->name))->pointer = copy;
    return true;
}

static tkw_status check_payload(tkw_world *world, const char *call, const char *callback,
                                const tw_store *payload)
{
    const tkw_type *type = payload->type;
    if (!type->size || type->size > TKW_MAX_PAYLOAD || type->align > 16)
        return tw_fail(
            world, TKW_ERROR_ARGUMENT,
            "%s: the payload of \"%s\", %s, must be 1 to %d bytes and aligned to at most 16; "
            "keep more on the owner",
            call, callback, type->name, TKW_MAX_PAYLOAD);
    if (payload->owns)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: the payload of \"%s\", %s, owns memory; use plain data", call, callback,
                       type->name);
    return TKW_OK;
}

tkw_status tkw_timer_register(tkw_world *world, const tkw_timer_callback *callback)
{
    static const char call[] = "tkw_timer_register";
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (!callback || !callback->name || !*callback->name || !callback->fire)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a callback needs a .name and .fire", call);
    tw_store *payload = NULL;
    if (callback->payload && (status = tw_need_store(world, call, callback->payload, &payload)))
        return status;
    if (payload) payload->has_other_use = true;
    const tkw_timer_callback *old = tw_timer_callback(world, tw_hash_name(callback->name));
    if (old && !world->reloading)
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is already a callback \"%s\"; choose another name", call,
                       callback->name);
    if (old && old->payload != (payload ? payload->type : NULL))
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: a reload cannot give \"%s\" another type of payload; change that type, "
                       "or use another name",
                       call, callback->name);
    if (payload && (status = check_payload(world, call, callback->name, payload))) return status;
    return add_callback(world, callback, payload) ? TKW_OK : tw_fail_memory(world, call, NULL);
}

static void move_payloads(const tkw_world *world, const tkw_type *from, const tkw_type *to)
{
    const tw_timers *timers = world->clocks->timers;
    for (uint32_t i = 0; timers && i < timers->callbacks.count; i++)
        if (timers->callbacks.at[i]->payload == from) timers->callbacks.at[i]->payload = to;
}

tkw_status tw_timers_redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    move_payloads(world, old, store->type);
    const tw_timers *timers = world->clocks->timers;
    for (uint32_t i = 0; timers && i < timers->callbacks.count; i++)
        if (timers->callbacks.at[i]->payload == store->type)
            return check_payload(world, "tkw_register", timers->callbacks.at[i]->name, store);
    return TKW_OK;
}

void tw_timers_redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    if (!kept) move_payloads(world, gone->type, store->type);
}

static const char *timer_fault(const tkw_timer_desc *desc, const tkw_timer_callback *callback)
{
    if (desc->delay < 0 || desc->period < 0)
        return "has a negative .delay or .period; use zero or more";
    if (desc->delay == TKW_NEVER || desc->period == TKW_NEVER)
        return "would wait for ever; pause it instead";
    if (desc->repeat && !desc->delay && !desc->period)
        return "repeats with a period of zero; give it a .period";
    if (!desc->repeat && desc->period) return "has a .period but does not repeat; set .repeat";
    if (desc->payload && !callback->payload)
        return "has a .payload, but its callback takes none; register it with one";
    return NULL;
}

static const char timer_start[] = "tkw_timer_start";

/* Returns the timer's clock, or NULL after logging what is wrong. */
static tw_clock *check_timer(tkw_world *world, const tkw_timer_desc *desc)
{
    if (tkw_refuse_in_batch(world, timer_start) ||
        (desc && tw_need_shared_entity(world, timer_start, desc->owner, "timers")) ||
        tkw_refuse_if_local(world, timer_start))
        return NULL;
    if (!desc || !desc->callback) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a timer needs a .callback", timer_start);
        return NULL;
    }
    const char *name = desc->callback;
    const tkw_timer_callback *callback = tw_timer_callback(world, tw_hash_name(name));
    if (!callback) {
        tw_fail(world, TKW_ERROR_NAME,
                "%s: there is no callback \"%s\"; add it with tkw_timer_register", timer_start,
                name);
        return NULL;
    }
    const char *fault = timer_fault(desc, callback);
    if (fault) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s: timer \"%s\" %s", timer_start, name, fault);
        return NULL;
    }
    if ((desc->owner.index || desc->owner.generation) && !tw_is_alive(world, desc->owner)) {
        tw_fail_handle(world, timer_start, NULL, desc->owner);
        return NULL;
    }
    tw_clock *clock = tw_clock_named(world, timer_start, desc->clock);
    if (!clock || tw_check_overflow(world, timer_start, clock->state->now, desc->delay) ||
        tw_check_overflow(world, timer_start, clock->state->now + desc->delay, desc->period))
        return NULL;
    return clock;
}

/* Returns the index that the next timer will take, or zero. */
static uint32_t reserve_timer(tkw_world *world, tw_clock *clock)
{
    tw_timer_table *table = world->clocks->timers->table;
    if (!tw_need_timers(world, clock)) return 0;
    const uint32_t index = table->free_index ? table->free_index : TW_MAX(table->slots.count, 1);
    return TW_RESERVE(&world->allocator, table->slots, (size_t)index + 1) &&
                   tw_tracker_reserve(&table->marks, &world->allocator,
                                      index / TW_TIMERS_PER_GROUP + 1) &&
                   tw_wheel_reserve(clock->timers, &world->allocator, index,
                                    (size_t)clock->timers->count + 1)
               ? index
               : 0;
}

/* Owning a timer does not change an entity's home. */
tw_store *tw_timer_owners(tkw_world *world)
{
    tw_clocks *clocks = world->clocks;
    if (!clocks->timer_owners)
        clocks->timer_owners = tw_hidden_store(world, timer_start, &owner_type, NULL, NULL);
    return clocks->timer_owners;
}

/* Returns the head of the owner's list. */
static uint32_t *need_owner(tkw_world *world, tkw_entity owner)
{
    const tw_store *owners = tw_timer_owners(world);
    return !owners || tkw_add_type(world, owner, owners->type) ? NULL
                                                               : first_timer_of(world, owner);
}

tkw_timer tkw_timer_start(tkw_world *world, const tkw_timer_desc *desc)
{
    const tkw_timer none = {0, 0};
    tw_clock *clock = check_timer(world, desc);
    if (!clock) return none;
    const uint32_t index = reserve_timer(world, clock);
    if (!index) return tw_fail_memory(world, timer_start, NULL), none;
    uint32_t unowned = 0, *first = desc->owner.index ? need_owner(world, desc->owner) : &unowned;
    if (!first) return none;

    tw_timer_table *table = world->clocks->timers->table;
    (void)TW_EXTEND(&world->allocator, table->slots, (size_t)index + 1);
    tw_timer_slot *slot = slot_to_write(world, index);
    table->free_index = slot->next;
    *slot = (tw_timer_slot){.callback = tw_hash_name(desc->callback),
                            .clock = clock->name_hash,
                            .period = desc->repeat && !desc->period ? desc->delay : desc->period,
                            .owner = desc->owner,
                            .generation = tw_next_generation(world, slot->generation),
                            .next = *first};
    if (*first) slot_to_write(world, *first)->previous = index;
    *first = index;

    const tkw_type *type = tw_timer_callback(world, slot->callback)->payload;
    const void *payload = type && !desc->payload ? type->defaults : desc->payload;
    if (type) slot->payload_type = tw_hash_name(type->name);
    if (payload) tw_copy_fields(slot->payload, type, payload);
    tw_wheel_arm(clock->timers, index, clock->state->now + desc->delay);
    if (tw_is_disabled(world, desc->owner)) pause_timer(world, index, TW_PAUSED_BY_COMPONENT, true);
    return (tkw_timer){index, slot->generation};
}

static tkw_status fail_timer(tkw_world *world, const char *call, tkw_timer timer)
{
    return tw_fail(world, TKW_ERROR_HANDLE, "%s: timer %uv%u %s", call, (unsigned)timer.index,
                   (unsigned)timer.generation,
                   was_issued(world, timer) ? "has ended; ask tkw_timer_left first"
                                            : "was never issued by this world");
}

tkw_status tkw_timer_cancel(tkw_world *world, tkw_timer timer)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_timer_cancel");
    if (!status) status = tkw_refuse_if_local(world, "tkw_timer_cancel");
    if (status || (!timer.index && !timer.generation)) return status;
    if (!was_issued(world, timer)) return fail_timer(world, "tkw_timer_cancel", timer);
    if (is_active(world, timer)) tw_end_timer(world, timer.index);
    return TKW_OK;
}

tkw_status tkw_timer_pause(tkw_world *world, tkw_timer timer, bool paused)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_timer_pause");
    if (!status) status = tkw_refuse_if_local(world, "tkw_timer_pause");
    if (status) return status;
    if (!is_active(world, timer)) return fail_timer(world, "tkw_timer_pause", timer);
    pause_timer(world, timer.index, TW_PAUSED_BY_CALL, paused);
    return TKW_OK;
}

tkw_time tkw_timer_left(const tkw_world *world, tkw_timer timer)
{
    if (!is_active(world, timer)) return TKW_NEVER;
    const tw_clock *clock = clock_of(world, timer.index);
    return tw_wheel_left(clock->timers, timer.index, clock->state->now);
}

bool tkw_timer_paused(const tkw_world *world, tkw_timer timer)
{
    if (!is_active(world, timer)) return false;
    const tw_deadline *deadline = tw_wheel_find(clock_of(world, timer.index)->timers, timer.index);
    return deadline && tw_pauses(deadline);
}

/* The repeat is armed before the call, so that the callback can pause or cancel it. */
static void fire_one(tkw_world *world, const tw_clock *clock)
{
    const tw_deadline taken = tw_wheel_take(clock->timers);
    const tw_timer_slot slot = *slot_at(world, taken.id);
    _Alignas(16) unsigned char payload[TKW_MAX_PAYLOAD];
    memcpy(payload, slot.payload, sizeof payload);
    const tkw_time next = slot.period ? tw_later(taken.due, slot.period) : TKW_NEVER;
    if (next != TKW_NEVER) tw_wheel_repeat(clock->timers, &taken, next);

    const tkw_timer_callback *callback = tw_timer_callback(world, slot.callback);
    const tkw_timer timer = {taken.id, slot.generation};
    tkw_ctx ctx = {.world = world,
                   .user = callback->user,
                   .delta = clock->delta,
                   .dt = clock->dt,
                   .now = clock->state->now,
                   .due = taken.due,
                   .late = tw_later(clock->state->now, -taken.due)};
    callback->fire(&ctx, timer, slot.owner, callback->payload ? payload : NULL);
    if (next == TKW_NEVER && is_active(world, timer)) tw_end_timer(world, timer.index);
}

void tw_timers_fire(tkw_world *world)
{
    /* Every run begins first, so that a timer started by a callback waits for the next step,
     * whichever clock it is on. */
    const tw_clocks *clocks = world->clocks;
    for (uint32_t i = 0; i < clocks->all.count; i++) {
        tw_wheel *wheel = clocks->all.at[i]->timers;
        if (!wheel || !clocks->all.at[i]->ticked) continue;
        if (!tw_wheel_advance(wheel, &world->allocator, clocks->all.at[i]->state->now))
            tw_fail_step(world, TKW_ERROR_MEMORY,
                         "tkw_step: out of memory, so timers are put off to the next step");
        tw_wheel_begin_run(wheel);
    }
    for (uint32_t i = 0; i < clocks->all.count; i++) {
        const tw_clock *clock = clocks->all.at[i];
        if (!clock->timers || !clock->timers->running) continue;
        while (tw_wheel_has_due(clock->timers))
            fire_one(world, clock);
        tw_wheel_end_run(clock->timers);
    }
}

tkw_time tw_timers_until_due(const tkw_world *world)
{
    tkw_time until = TKW_NEVER;
    for (uint32_t i = 0; i < world->clocks->all.count; i++) {
        const tw_clock *clock = world->clocks->all.at[i];
        if (!clock->timers) continue;
        const tkw_time left =
            tw_time_left(clock->state->now, tw_wheel_earliest(clock->timers, &world->allocator));
        const tkw_time step = tw_clock_step_for(clock, left);
        until = TW_MIN(until, step);
    }
    return until;
}

void tw_timers_trim(tkw_world *world, const tkw_allocator *allocator)
{
    if (world->clocks->timers) TW_SHRINK(allocator, world->clocks->timers->table->slots);
}

void tw_timers_release(tkw_world *world)
{
    tw_timers *timers = world->clocks ? world->clocks->timers : NULL;
    if (!timers) return;
    for (uint32_t i = 0; i < timers->callbacks.count; i++)
        tw_free(&world->allocator, timers->callbacks.at[i],
                callback_size(timers->callbacks.at[i]->name));
    TW_RELEASE(&world->allocator, timers->callbacks);
    tw_map_release(&timers->names, &world->allocator);
    tw_free(&world->allocator, timers, sizeof *timers);
}
