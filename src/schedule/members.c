#include "schedule/members.h"

#include "schedule/delayed.h"
#include "schedule/trace.h"
#include "schedule/written.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"

static void call_for(const tw_system *system, void (*callback)(tkw_ctx *, tkw_entity),
                     tkw_entity entity)
{
    if (!callback) return;
    tkw_ctx ctx = tw_idle_ctx(system);
    const char *outer = tw_enter_system(system);
    callback(&ctx, entity);
    tw_leave_system(system, outer);
}

static bool reserve_member(tw_watcher *watcher, tkw_entity entity)
{
    tw_system *system = (tw_system *)watcher;
    if (system->view.state) return tw_view_admit(system->ctx.world, &system->view, entity);
    return !system->desc.delay || tw_delays_reserve(system, entity);
}

static void member_joined(tw_watcher *watcher, tkw_entity entity, bool was_early)
{
    tw_system *system = (tw_system *)watcher;
    const bool asks = system->desc.delay && !was_early;
    if (asks) tw_delays_joining(system, entity);
    call_for(system, system->desc.inserted, entity);
    if (asks) tw_delays_joined(system, entity);
}

static void member_left(tw_watcher *watcher, tkw_entity entity, bool was_early)
{
    tw_system *system = (tw_system *)watcher;
    if (system->view.state) tw_view_dismiss(&system->view, entity);
    if (system->desc.delay) tw_delays_left(system, entity);
    if (!was_early) call_for(system, system->desc.removed, entity);
}

static void member_disabled(tw_watcher *watcher, tkw_entity entity)
{
    const tw_system *system = (tw_system *)watcher;
    call_for(system, system->desc.removed, entity);
}

bool tw_members_create(tkw_world *world, tw_system *system)
{
    if (!system->desc.inserted && !system->desc.removed && !system->desc.delay &&
        !system->view.store)
        return true;
    if (system->view.store) {
        system->view.state =
            tw_give_part(world, system, TW_VIEW_PART,
                         tw_shared_part_create(world, &tw_view_part, NULL, system->name));
        if (!system->view.state) return false;
    }
    if (!tw_give_part(world, system, TW_MEMBERS_PART,
                      tw_shared_part_create(world, &tw_members_part, NULL, system->name)))
        return false;
    const tw_schedule *schedule = world->schedule;
    system->watcher = (tw_watcher){.filter = &system->members,
                                   .members = system->parts[TW_MEMBERS_PART]->state,
                                   .order = schedule->last_id + schedule->last_local_id + 1,
                                   .local = system->local,
                                   .closed = &system->removed,
                                   .eager = system->view.store != NULL,
                                   .reserve = reserve_member,
                                   .joined = member_joined,
                                   .disabled = member_disabled,
                                   .left = member_left};
    system->watcher.members->shape = system->shape;
    return tw_watch_start(world, &system->watcher);
}

static void announce_side(tkw_world *world, bool local)
{
    bool *pending = local ? &world->has_local_pending : &world->has_pending;
    tw_rounds rounds = {0};
    const tw_system *short_of_memory = NULL;
    bool delivered = true;
    while (*pending && !short_of_memory && delivered) {
        *pending = false;
        if (world->schedule->written_tags.count) tw_tell_of_all_written(world, local);
        for (tw_watcher *watcher; (watcher = tw_next_announcer(world, local));) {
            tw_system *system = (tw_system *)watcher;
            if (!tw_has_pending(watcher->members)) continue;
            const uint64_t start = tw_profile_start(world);
            if (!tw_announce(world, watcher, &rounds)) short_of_memory = system;
            if (tw_has_pending(watcher->members)) tw_note_announcer(world, watcher);
            if (TW_UNLIKELY(start)) tw_timed_turn(world, system, start, false);
            tw_end_turn(world, system);
        }
        TW_FOR_MODULES (module, world, boundary)
            delivered &= module->boundary(world, &rounds);
        tw_end_turn(world, NULL);
        tw_round_done(world, &rounds);
    }
    tw_rounds_end(world);
    *pending |= short_of_memory || !delivered;
    if (!short_of_memory) return;
    if (world->step_failure != TKW_ERROR_MEMORY)
        tw_fail_step(
            world, TKW_ERROR_MEMORY,
            "tkw_step: out of memory, so some members of system \"%s\" are still to be announced",
            short_of_memory->name);
}

/* The two sides have rounds of their own, so that local work never cuts shared work short. */
void tw_announce_pending(tkw_world *world)
{
    if (world->has_pending && !tw_on_local_side(world)) announce_side(world, false);
    if (!world->has_local_pending || world->schedule->skips_local) return;
    tw_enter_side(world, true);
    tw_end_turn(world, NULL);
    announce_side(world, true);
    tw_leave_side(world, true);
}
