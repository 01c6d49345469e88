#include "schedule/delayed.h"

#include "world/filter.h"
#include "world/report.h"

static bool is_member(const tw_system *system, tkw_entity entity)
{
    return tw_is_alive(system->ctx.world, entity) && tw_is_admitted(&system->watcher, entity.index);
}

static bool has_pauser(const tw_system *system, tkw_entity entity)
{
    const tkw_world *world = system->ctx.world;
    if (tw_is_disabled(world, entity)) return true;
    return system->delays.pausers.none_end &&
           tw_match_row(&system->delays.pausers, tw_page_of(world, entity.index)->index,
                        tw_row_of(world, entity.index), NULL);
}

static uint32_t pauses_of(const tw_system *system, tkw_entity entity)
{
    const tw_deadline *deadline = tw_wheel_find(system->delays.wheel, tw_id_in(system, entity));
    return deadline ? tw_pauses(deadline) : 0;
}

/* Time that passes in a pause is not charged. */
static void note_pause(const tw_system *system, tkw_entity entity, bool was_paused, bool is_paused)
{
    if (system->delays.charges && was_paused != is_paused)
        *tw_charged_since(system, tw_id_in(system, entity)) +=
            is_paused ? -*system->now : *system->now;
}

void tw_delays_pause(tw_system *system, tkw_entity entity, uint32_t reason, bool paused)
{
    tw_delays *delays = &system->delays;
    if (reason == TW_PAUSED_BY_CALL && tw_same(delays->awaited, entity))
        delays->pause_next = paused;
    const uint32_t before = pauses_of(system, entity);
    tw_wheel_set_pauses(delays->wheel, tw_id_in(system, entity),
                        paused ? before | reason : before & ~reason, *system->now);
    note_pause(system, entity, before, pauses_of(system, entity));
}

/* For a deadline that has just been armed. */
static void apply_pauses(tw_system *system, tkw_entity entity, bool by_call)
{
    if (by_call) tw_delays_pause(system, entity, TW_PAUSED_BY_CALL, true);
    if (has_pauser(system, entity)) tw_delays_pause(system, entity, TW_PAUSED_BY_COMPONENT, true);
}

void tw_delays_set(tw_system *system, tkw_entity entity, tkw_time due)
{
    tw_delays *delays = &system->delays;
    uint32_t pauses = pauses_of(system, entity);
    note_pause(system, entity, pauses, false);
    tw_wheel_cancel(delays->wheel, tw_id_in(system, entity));
    if (tw_same(delays->awaited, entity)) {
        delays->overridden = true;
        if (delays->pause_next) pauses |= TW_PAUSED_BY_CALL;
    }
    if (due == TKW_NEVER) return;
    tw_wheel_arm(delays->wheel, tw_id_in(system, entity), due);
    apply_pauses(system, entity, pauses & TW_PAUSED_BY_CALL);
}

static tkw_time call_delay(const tw_system *system, tkw_entity entity)
{
    tkw_ctx ctx = tw_idle_ctx(system);
    const char *outer = tw_enter_system(system);
    const tkw_time delay = system->desc.delay(&ctx, entity);
    tw_leave_system(system, outer);
    return delay;
}

void tw_delays_ask(tw_system *system, tkw_entity entity)
{
    if (system->removed) return;
    const tkw_time delay = call_delay(system, entity);
    if (is_member(system, entity))
        tw_delays_set(system, entity, tw_later(*system->now, TW_MAX(delay, 0)));
}

/* The wheel has room for every member, so giving one a deadline never fails. */
bool tw_delays_reserve(const tw_system *system, tkw_entity entity)
{
    const tkw_allocator *allocator = &system->ctx.world->allocator;
    tw_charges *charges = system->delays.charges;
    if (!tw_wheel_reserve(system->delays.wheel, allocator, tw_id_in(system, entity),
                          system->watcher.members->count + 1))
        return false;
    return !charges || (tw_tracker_reserve(&charges->marks, allocator,
                                           tw_id_in(system, entity) / TW_CHARGES_PER_GROUP + 1) &&
                        TW_EXTEND(allocator, charges->since, (size_t)tw_id_in(system, entity) + 1));
}

static void await(tw_delays *delays, tkw_entity entity)
{
    delays->awaited = entity;
    delays->overridden = delays->pause_next = false;
}

void tw_delays_joining(tw_system *system, tkw_entity entity)
{
    if (system->delays.charges) *tw_charged_since(system, tw_id_in(system, entity)) = *system->now;
    await(&system->delays, entity);
}

/* Nothing is announced during a run, so outside one the awaited member is one that is joining. */
void tw_delays_ask_if_joining(tw_system *system, tkw_entity entity)
{
    tw_delays *delays = &system->delays;
    if (!tw_same(delays->awaited, entity) || delays->overridden || delays->wheel->running) return;
    delays->overridden = true;
    tw_delays_ask(system, entity);
}

void tw_delays_joined(tw_system *system, tkw_entity entity)
{
    tw_delays_ask_if_joining(system, entity);
    await(&system->delays, (tkw_entity){0, 0});
}

void tw_delays_left(tw_system *system, tkw_entity entity)
{
    tw_delays_set(system, entity, TKW_NEVER);
    system->delays.pause_next &= !tw_same(system->delays.awaited, entity);
    if (system->delays.charges) *tw_charged_since(system, tw_id_in(system, entity)) = 0;
}

void tw_delays_follow_pausers(tw_system *system, tkw_entity entity)
{
    tw_delays_pause(system, entity, TW_PAUSED_BY_COMPONENT, has_pauser(system, entity));
}

static void pauser_changed(void *system, tkw_entity entity)
{
    tw_delays_follow_pausers(system, entity);
}

static void restarter_set(void *data, tkw_entity entity)
{
    tw_system *system = data;
    if (!is_member(system, entity)) return;

    /* The new value owes nothing for the time before it was set. */
    if (system->delays.charges)
        *tw_charged_since(system, tw_id_in(system, entity)) =
            pauses_of(system, entity) ? 0 : *system->now;
    tw_delays_ask(system, entity);
}

static bool listen_to(tkw_world *world, const tw_filter *list, tw_listener *listener)
{
    for (uint32_t term = 0; term < list->none_end; term++)
        if (!tw_listen(world, list->terms[term], listener)) return false;
    return true;
}

bool tw_delays_create(tkw_world *world, tw_system *system)
{
    tw_delays *delays = &system->delays;
    if (!system->desc.delay) return true;
    delays->wheel = tw_give_part(world, system, TW_WHEEL_PART,
                                 tw_shared_part_create(world, &tw_wheel_part, NULL, system->name));
    if (!delays->wheel) return false;
    if (system->desc.charge) {
        delays->charges =
            tw_give_part(world, system, TW_CHARGES_PART,
                         tw_shared_part_create(world, &tw_charges_part, NULL, system->name));
        if (!delays->charges) return false;
    }
    delays->on_pauser = (tw_listener){TW_WAS_ADDED | TW_WAS_REMOVED | tw_side_events(system),
                                      pauser_changed, system, NULL};
    delays->on_restarter =
        (tw_listener){TW_WAS_SET | tw_side_events(system), restarter_set, system, NULL};
    return tw_listen(world, world->disabled, &delays->on_pauser) &&
           listen_to(world, &delays->pausers, &delays->on_pauser) &&
           listen_to(world, &delays->restarters, &delays->on_restarter);
}

void tw_delays_release(tkw_world *world, tw_system *system)
{
    const tw_delays *delays = &system->delays;
    if (system->desc.delay) tw_stop_listening(world, world->disabled, &delays->on_pauser);
    for (uint32_t term = 0; term < delays->pausers.none_end; term++)
        tw_stop_listening(world, delays->pausers.terms[term], &delays->on_pauser);
    for (uint32_t term = 0; term < delays->restarters.none_end; term++)
        tw_stop_listening(world, delays->restarters.terms[term], &delays->on_restarter);
}

bool tw_delays_advance(tw_system *system)
{
    tkw_world *world = system->ctx.world;
    if (!tw_wheel_advance(system->delays.wheel, &world->allocator, *system->now))
        tw_fail_step(
            world, TKW_ERROR_MEMORY,
            "tkw_step: out of memory, so the deadlines of system \"%s\" are put off to the "
            "next step",
            system->name);
    return tw_wheel_has_due(system->delays.wheel);
}

static void charge_member(tw_system *system, tkw_entity entity)
{
    tkw_time *since = tw_charged_since(system, tw_id_in(system, entity));
    const tkw_time elapsed = *system->now - *since;
    *since = *system->now;
    tkw_ctx ctx = system->ctx;
    tw_inject(system);
    system->desc.charge(&ctx, entity, elapsed);
    if (system->removed || !is_member(system, entity)) return;

    /* An overdrawn delay puts the deadline in the past, which keeps the order and the lateness. */
    const tkw_time delay = call_delay(system, entity);
    if (!is_member(system, entity)) return;
    const tkw_time due = tw_later(*system->now, TW_MAX(delay, -*system->now));
    const tw_deadline *deadline = tw_wheel_find(system->delays.wheel, tw_id_in(system, entity));
    if (!deadline || deadline->due != due) tw_delays_set(system, entity, due);
}

static void charge_members(tw_system *system)
{
    tkw_iter iter = tw_filter_iterate(system->ctx.world, &system->filter);
    while (!system->removed && tkw_next(&iter))
        if (tw_is_announced(&system->watcher, iter.entity.index) &&
            !pauses_of(system, iter.entity) && !has_pauser(system, iter.entity))
            charge_member(system, iter.entity);
    tw_delays_advance(system);
}

static void expire_next(tw_system *system)
{
    tw_delays *delays = &system->delays;
    const tw_deadline taken = tw_wheel_take(delays->wheel);
    const tkw_entity entity = tw_member(system->ctx.world, &system->watcher, taken.id);
    if (TW_UNLIKELY(tw_is_early(&system->watcher, entity.index))) {
        tw_wheel_insert(delays->wheel, taken); /* `inserted` must come first */
        return;
    }
    tkw_ctx ctx = system->ctx;
    ctx.due = taken.due;
    ctx.late = tw_later(*system->now, -taken.due);

    await(delays, entity);
    tw_inject(system);
    const tkw_time delay = system->desc.expired(&ctx, entity);
    const bool overridden = delays->overridden, paused = delays->pause_next;
    await(delays, (tkw_entity){0, 0});
    const tkw_time due = delay > 0 ? tw_later(taken.due, delay) : *system->now;
    if (overridden || delay == TKW_NEVER || due == TKW_NEVER) return;

    /* With .charge, nothing expires without `delay` being asked first. */
    if (delay > 0 && !delays->charges)
        tw_wheel_repeat(delays->wheel, &taken, due);
    else
        tw_wheel_arm(delays->wheel, taken.id, due);
    apply_pauses(system, entity, paused);
}

/* Members fall due in no order that memory knows, so each would otherwise wait for its own misses.
 */
enum { FETCH_EVERY = 96, FETCH_COUNT = 128 };

static void fetch_due_members(const tw_system *system)
{
    uint32_t ids[FETCH_COUNT];
    const uint32_t count = tw_wheel_peek(system->delays.wheel, ids, FETCH_COUNT);
    if (count > 1 && !system->local)
        tw_fetch_entities(system->ctx.world, &system->filter, ids, count);
}

void tw_delays_run(tw_system *system)
{
    tw_wheel *wheel = system->delays.wheel;
    tw_delays_advance(system);
    if (system->delays.charges) charge_members(system);
    tw_wheel_begin_run(wheel);
    for (uint32_t taken = 0; !system->removed && tw_wheel_has_due(wheel); taken++) {
        if (taken % FETCH_EVERY == 0) fetch_due_members(system);
        expire_next(system);
    }
    tw_wheel_end_run(wheel);
}
