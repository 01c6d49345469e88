/* Reading and changing one member's deadline. */
#include "schedule/delayed.h"
#include "schedule/local.h"
#include "world/hook.h"
#include "world/report.h"

static tkw_status find_delayed(tkw_world *world, const char *call, tkw_system handle,
                               tw_system **system)
{
    *system = tw_system_of(world, call, handle);
    if (!*system) return TKW_ERROR_HANDLE;
    if ((*system)->desc.delay) return tw_check_read(world, call, NULL, (*system)->local);
    return tw_fail(
        world, TKW_ERROR_ARGUMENT,
        "%s: system \"%s\" has no .delay, so its members have no deadlines; name a delayed system",
        call, (*system)->name);
}

static tkw_status check_handles(tkw_world *world, const char *call, tkw_system handle,
                                tkw_entity entity, tw_system **system)
{
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = find_delayed(world, call, handle, system);
    if (!status) status = tw_check_system_change(world, call, *system);
    if (status) return status;
    return tw_is_alive(world, entity) ? TKW_OK : tw_fail_handle(world, call, NULL, entity);
}

/* Finds the system, and checks that it may change the entity's deadline. */
static tkw_status check_change(tkw_world *world, const char *call, tkw_system handle,
                               tkw_entity entity, tw_system **system)
{
    const tkw_status status = check_handles(world, call, handle, entity, system);
    if (status || tw_is_admitted(&(*system)->watcher, entity.index)) return status;
    if (tw_in_teardown(world, entity, NULL)) return TKW_ERROR_HANDLE;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, NULL);
    if (tw_watch_may_admit(world, &(*system)->watcher, entity)) return TKW_OK;
    return tw_fail(
        world, TKW_ERROR_ARGUMENT,
        "%s: entity %uv%u does not match the query of system \"%s\"; give it the components first",
        call, (unsigned)entity.index, (unsigned)entity.generation, (*system)->name);
}

/* Makes a pending entity a member now. With `ask`, it also gets the deadline that it would have. */
static tkw_status admit_now(tkw_world *world, const char *call, tw_system *system,
                            tkw_entity entity, bool ask)
{
    if (tw_is_admitted(&system->watcher, entity.index)) return TKW_OK;
    if (!tw_admit_early(world, &system->watcher, entity)) return tw_fail_memory(world, call, NULL);
    if (system->delays.charges) *tw_charged_since(system, tw_id_in(system, entity)) = *system->now;
    if (!ask) return TKW_OK;
    tw_enter_hook(world);
    tw_delays_ask(system, entity);
    tw_leave_hook(world);
    return tw_is_alive(world, entity) ? TKW_OK : TKW_ERROR_HANDLE;
}

static tkw_status set_deadline(tkw_world *world, const char *call, tkw_system handle,
                               tkw_entity entity, tkw_time delay)
{
    tw_system *system = NULL;
    tkw_status status = check_change(world, call, handle, entity, &system);
    if (!status) status = tw_check_overflow(world, call, *system->now, delay);
    if (!status) status = admit_now(world, call, system, entity, false);
    if (!status) tw_delays_set(system, entity, tw_later(*system->now, TW_MAX(delay, 0)));
    return status;
}

tkw_status(tkw_deadline_set)(tkw_world *world, tkw_system system, tkw_entity entity, tkw_time delay)
{
    return set_deadline(world, "tkw_deadline_set", system, entity, delay);
}

tkw_status tkw_deadline_cancel(tkw_world *world, tkw_system system, tkw_entity entity)
{
    static const char call[] = "tkw_deadline_cancel";
    tw_system *found = NULL;
    const tkw_status status = check_handles(world, call, system, entity, &found);
    if (status) return status;
    const bool is_outside = !tw_is_admitted(&found->watcher, entity.index) &&
                            (tw_in_teardown(world, entity, NULL) ||
                             !tw_watch_may_admit(world, &found->watcher, entity));
    return is_outside ? TKW_OK : set_deadline(world, call, system, entity, TKW_NEVER);
}

tkw_status(tkw_deadline_extend)(tkw_world *world, tkw_system system, tkw_entity entity,
                                tkw_time extra)
{
    static const char call[] = "tkw_deadline_extend";
    tw_system *found = NULL;
    tkw_status status = check_change(world, call, system, entity, &found);
    if (!status) status = admit_now(world, call, found, entity, true);
    if (status) return status;
    tw_delays_ask_if_joining(found, entity);
    if (!tw_is_alive(world, entity)) return TKW_ERROR_HANDLE;
    const tw_deadline *deadline = tw_wheel_find(found->delays.wheel, tw_id_in(found, entity));
    if (!deadline) return TKW_OK;

    /* It can be brought forward as far as now, or not at all if it is overdue. */
    const tkw_time now = *found->now,
                   due = tw_pauses(deadline) ? tw_later(now, deadline->due) : deadline->due;
    if ((status = tw_check_overflow(world, call, due, extra))) return status;
    const tkw_time moved = extra == TKW_NEVER ? TKW_NEVER : tw_later(due, extra);
    tw_delays_set(found, entity, TW_MAX(moved, TW_MIN(due, now)));
    return TKW_OK;
}

tkw_status tkw_deadline_pause(tkw_world *world, tkw_system system, tkw_entity entity, bool paused)
{
    static const char call[] = "tkw_deadline_pause";
    tw_system *found = NULL;
    tkw_status status = check_change(world, call, system, entity, &found);
    if (!status) status = admit_now(world, call, found, entity, true);
    if (!status) tw_delays_pause(found, entity, TW_PAUSED_BY_CALL, paused);
    return status;
}

tkw_time tkw_deadline_left(tkw_world *world, tkw_system system, tkw_entity entity)
{
    tw_system *found;
    if (find_delayed(world, "tkw_deadline_left", system, &found) || !tw_is_alive(world, entity))
        return TKW_NEVER;
    return tw_wheel_left(found->delays.wheel, tw_id_in(found, entity), *found->now);
}

bool tkw_deadline_paused(tkw_world *world, tkw_system system, tkw_entity entity)
{
    tw_system *found;
    if (find_delayed(world, "tkw_deadline_paused", system, &found) || !tw_is_alive(world, entity))
        return false;
    const tw_deadline *deadline = tw_wheel_find(found->delays.wheel, tw_id_in(found, entity));
    if (deadline) return tw_pauses(deadline) != 0;
    return tw_same(found->delays.awaited, entity) && found->delays.pause_next;
}
