/* Running a step, a phase or one system. */
#include "schedule/step.h"

#include "schedule/delayed.h"
#include "schedule/members.h"
#include "schedule/order.h"
#include "schedule/phase.h"
#include "schedule/random.h"
#include "schedule/stage.h"
#include "schedule/system.h"
#include "schedule/trace.h"
#include "time/timer.h"
#include "world/change.h"
#include "world/filter.h"
#include "world/keeper.h"
#include "world/lifecycle.h"
#include "world/local.h"
#include "world/module.h"
#include "world/report.h"
#include "world/settle.h"

TW_INLINE void run_on(tkw_world *world, const tw_system *system, tkw_ctx *ctx, tkw_entity entity)
{
    if (system->watcher.members && !tw_is_announced(&system->watcher, entity.index)) return;
    if (TW_UNLIKELY(system->mark)) {
        if (!tw_has(world, entity, system->mark)) return;
        tw_remove_quietly(world, entity, system->mark);
        world->own_change = entity;
    }
    tw_inject(system);
    system->desc.each(ctx, entity);
}

/* Members are checked a block at a time, for as long as the callback changes nothing. One that does
 * would have each block checked in vain, so the next few members are then taken singly. */
static void run_in_order(tkw_world *world, const tw_system *system, tkw_ctx *ctx)
{
    const tw_view *view = &system->view;
    const bool plain = !system->mark && !system->injects;
    tkw_entity block[TW_VIEW_BLOCK];
    for (uint32_t at = 0; !system->removed && at < view->state->list.count;) {
        const uint64_t changes = world->front.changes;
        const uint32_t count = plain ? tw_view_block(world, view, at, block) : 0;
        uint32_t done = 0;
        while (done < count && world->front.changes == changes && !system->removed)
            system->desc.each(ctx, block[done++]);
        at += done;
        for (; done < TW_VIEW_BLOCK && !system->removed && tw_view_next(world, view, &at, block);
             done++)
            run_on(world, system, ctx, block[0]);
    }
}

/* Runs for as long as run_on comes down to the call. */
static TW_NOINLINE void run_plainly(const tw_system *system, tkw_ctx *ctx, tkw_iter *iter)
{
    void (*const each)(tkw_ctx *, tkw_entity) = system->desc.each;
    while (!system->removed && !system->injects && tkw_next(iter))
        each(ctx, iter->entity);
}

static void run_each(tkw_world *world, tw_system *system)
{
    tkw_ctx ctx = system->ctx;
    tw_view *view = &system->view;
    if (!view->state) {
        tkw_iter iter = TW_UNLIKELY(system->search != NULL)
                            ? system->search_calls->loop(system)
                            : tw_filter_iterate(world, &system->filter);
        ctx.solution = &iter;
        if (!system->watcher.members && !system->mark) run_plainly(system, &ctx, &iter);
        while (!system->removed && tkw_next(&iter))
            run_on(world, system, &ctx, iter.entity);
    } else if (tw_view_sort(world, view)) {
        view->held = true;
        run_in_order(world, system, &ctx);
        view->held = false;
    }
    world->own_change = (tkw_entity){0, 0};
}

static void run_system(tkw_world *world, tw_system *system, const tw_occasion *occasion)
{
    if (tw_wake(system, occasion)) {
        tw_end_turn(world, system);
        tw_boundary(world);
        const uint64_t start = tw_profile_start(world);
        const char *outer = tw_enter_system(system);
        if (system->desc.each)
            run_each(world, system);
        else if (system->desc.delay)
            tw_delays_run(system);
        else if (system->desc.update && !system->removed)
            system->desc.update(&(tkw_ctx[]){system->ctx}[0]);
        tw_leave_system(system, outer);
        if (system->desc.end) tw_call(system, system->desc.end, system->ctx);
        if (TW_UNLIKELY(start)) tw_timed_turn(world, system, start, true);
    }
    tw_end_turn(world, system);
    tw_boundary(world);
}

/* A callback that adds a system may move `order`, so it is read anew each time. */
static void run_systems(tkw_world *world, uint32_t first, uint32_t end, const tw_occasion *occasion)
{
    while (first < end) {
        tw_system *system = world->schedule->order.at[first];
        const uint32_t count =
            system->desc.batch ? TW_MIN(TW_MAX(system->stage_systems, 1), end - first) : 1;
        if (system->desc.batch)
            tw_run_stage(world, first, first + count, occasion);
        else
            run_system(world, system, occasion);
        first += count;
    }
}

static TW_NOINLINE void run_local_systems(tkw_world *world, uint32_t first, uint32_t end,
                                          const tw_occasion *occasion)
{
    tw_enter_side(world, true);
    tw_end_turn(world, NULL);
    run_systems(world, first, end, occasion);
    tw_leave_side(world, true);
}

TW_INLINE void run_both_sides(tkw_world *world, const tw_phase *phase, const tw_occasion *occasion)
{
    run_systems(world, phase->first[0], phase->end[0], occasion);
    if (TW_UNLIKELY(phase->first[1] < phase->end[1]) && !world->schedule->skips_local)
        run_local_systems(world, phase->first[1], phase->end[1], occasion);
}

/* A local system's time passes only in the steps that are not replays. */
static void advance_local_times(const tw_schedule *schedule, const tw_phase *fixed)
{
    const uint32_t end = fixed ? fixed->end[1] : schedule->order.count;
    for (uint32_t at = fixed ? fixed->first[1] : schedule->first_local; at < end; at++) {
        tw_system *system = schedule->order.at[at];
        if (schedule->skips_local || (!fixed && system->phase->fixed)) continue;
        system->local_now =
            tw_later(system->local_now, fixed ? fixed->period : system->clock->delta);
    }
}

static void run_phase(tkw_world *world, const tw_phase *phase)
{
    if (!phase->fixed) {
        run_both_sides(world, phase, &(tw_occasion){0});
        return;
    }
    const tw_occasion occasion = {
        .own_delta = true, .delta = phase->period, .dt = tw_to_dt(phase->period)};
    for (int64_t runs = tw_phase_take_time(world, phase); runs > 0; runs--) {
        phase->fixed->now += phase->period;
        advance_local_times(world->schedule, phase);
        run_both_sides(world, phase, &occasion);
    }
}

/* All that runs between these two is a callback, as far as the user can tell. */
static void begin_running(tkw_world *world, bool is_replay)
{
    world->schedule->skips_local = is_replay;
    world->step_failure = TKW_OK;
    world->schedule->behind = false;
    if (world->schedule->removals.heap.count) tw_finish_removals(world);
    if (world->schedule->reorder) tw_reorder(world);
    world->callbacks++;
    tw_enter_side(world, false);
    tw_boundary(world);
}

static tkw_status end_running(tkw_world *world)
{
    tw_leave_side(world, false);
    world->callbacks--;
    if (world->schedule->removals.heap.count) tw_finish_removals(world);
    return !world->step_failure && world->schedule->behind ? TKW_ERROR_BEHIND : world->step_failure;
}

TW_INLINE void run_work(tkw_world *world, void (*work)(tkw_world *), const char *name, bool traced)
{
    const uint64_t start = traced ? tw_nanoseconds() : 0;
    work(world);
    tw_trace_stop(world, start, TW_TRACE_WORLD, name);
}

/* `traced` is a constant, so that a step with no trace has none of its tests. */
TW_INLINE tkw_status run_step(tkw_world *world, tkw_time delta, bool traced)
{
    tkw_status status;
    world->begun = true;

    /* Announcements can rescale or unpause a clock, so the check is made again after them. */
    const bool announces = world->has_pending || world->schedule->removals.heap.count;
    begin_running(world, tw_is_replaying(world));
    if (announces && (status = tw_clocks_check(world, "tkw_step", delta))) {
        end_running(world);
        return status;
    }
    run_work(world, tw_settle_some, "settle", traced);
    TW_CALL_HOOK(world, sweep, world);
    tw_random_step(world);
    tw_clocks_advance(world, delta);
    if (TW_UNLIKELY(world->schedule->local_systems)) advance_local_times(world->schedule, NULL);
    TW_FOR_MODULES (module, world, clocks_moved)
        run_work(world, module->clocks_moved, module->name, traced);
    if (world->clocks->timers) run_work(world, tw_timers_fire, "timers", traced);
    tw_end_turn(world, NULL);
    tw_boundary(world);

    TW_FOR_PHASES (phase, world) {
        if (phase->planned && !phase->passive &&
            (phase->first[0] < phase->end[0] || phase->first[1] < phase->end[1] || phase->fixed)) {
            const uint64_t start = traced ? tw_nanoseconds() : 0;
            run_phase(world, phase);
            tw_trace_stop(world, start, TW_TRACE_PHASE, phase->name);
        }
    }
    tw_destroy_doomed(world);
    status = end_running(world);
    world->schedule->steps++;
    return status;
}

TW_COLD static tkw_status run_traced_step(tkw_world *world, tkw_time delta)
{
    const uint64_t start = tw_nanoseconds();
    const tkw_status status = run_step(world, delta, true);
    tw_trace_step(world, start);
    return status;
}

tkw_status tw_run_step(tkw_world *world, tkw_time delta)
{
    return TW_UNLIKELY(world->schedule->trace != NULL) ? run_traced_step(world, delta)
                                                       : run_step(world, delta, false);
}

static tkw_status check_by_hand(tkw_world *world, const char *call, tkw_time delta)
{
    const tkw_status status = tw_refuse_in_step(world, call);
    if (!status) tw_reuse_local_rows(world); /* a paused program may never step */
    if (status || delta >= 0) return status;
    return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the delta is negative; use zero or more", call);
}

static tw_occasion by_hand(tkw_time delta, void *arguments, bool passive_too)
{
    return (tw_occasion){true, delta, tw_to_dt(delta), true, passive_too, arguments};
}

tkw_status(tkw_phase_run)(tkw_world *world, const char *phase, tkw_time delta, void *arguments)
{
    const tkw_status status = check_by_hand(world, "tkw_phase_run", delta);
    if (status) return status;
    const tw_phase *found = tw_phase_named(world, "tkw_phase_run", phase);
    if (!found) return TKW_ERROR_NAME;
    const tw_occasion occasion = by_hand(delta, arguments, false);
    begin_running(world, false);
    run_both_sides(world, found, &occasion);
    return end_running(world);
}

tkw_status(tkw_system_run)(tkw_world *world, tkw_system system, tkw_time delta, void *arguments)
{
    const tkw_status status = check_by_hand(world, "tkw_system_run", delta);
    if (status) return status;
    if (world->schedule->removals.heap.count) tw_finish_removals(world);
    const tw_system *found = tw_system_of(world, "tkw_system_run", system);
    if (!found) return TKW_ERROR_HANDLE;
    const tw_occasion occasion = by_hand(delta, arguments, true);
    begin_running(world, false);
    (found->local ? run_local_systems : run_systems)(world, found->position, found->position + 1,
                                                     &occasion);
    return end_running(world);
}

uint64_t tkw_steps(const tkw_world *world)
{
    return world->schedule->steps;
}
