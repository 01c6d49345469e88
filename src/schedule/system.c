/* Finding, asking about and removing systems. */
#include "schedule/system.h"
#include "schedule/constraint.h"

#include "base/hash.h"
#include "schedule/changes.h"
#include "schedule/delayed.h"
#include "schedule/local.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"

tw_system *tw_system_of(tkw_world *world, const char *call, tkw_system handle)
{
    tw_system *system = tw_map_get(&world->schedule->ids, handle.id);
    if (system) return system;
    const char *why = handle.id <= world->schedule->last_id ||
                              handle.id - TW_LOCAL_IDS <= world->schedule->last_local_id
                          ? "has been removed; ask tkw_system_find first"
                          : "was never issued by this world";
    tw_fail(world, TKW_ERROR_HANDLE, "%s: system %u %s", call, (unsigned)handle.id,
            handle.id ? why : "is no system; check for a failed tkw_system_add or tkw_system_find");
    return NULL;
}

tw_system *tw_system_named(const tkw_world *world, const char *name)
{
    tw_system *system = name ? tw_map_get(&world->schedule->names, tw_hash_name(name)) : NULL;
    return system && strcmp(system->name, name) == 0 ? system : NULL;
}

tkw_system tkw_system_find(const tkw_world *world, const char *name)
{
    const tw_system *system = tw_system_named(world, name);
    return system ? system->ctx.system : (tkw_system){0};
}

size_t tkw_system_count(tkw_world *world, tkw_system system)
{
    const tw_system *found = tw_system_of(world, "tkw_system_count", system);
    if (found && tw_check_read(world, "tkw_system_count", NULL, found->local)) return 0;
    return found ? tw_filter_count(world, &found->members) : 0;
}

tkw_iter tkw_system_iterate(tkw_world *world, tkw_system system)
{
    static const char call[] = "tkw_system_iterate";
    tw_system *found = tw_system_of(world, call, system);
    if (!found || tw_check_read(world, call, NULL, found->local)) return (tkw_iter){0};

    /* Sorting a view admits its pending members, which is a change. */
    if (found->view.state &&
        (tkw_refuse_in_batch(world, call) || tw_check_system_change(world, call, found)))
        return (tkw_iter){0};
    return found->view.state ? tw_view_iterate(world, &found->view)
                             : tw_filter_iterate(world, &found->members);
}

tkw_status tkw_set_profiling(tkw_world *world, bool on)
{
    const tkw_status status = tkw_refuse_in_batch(world, "tkw_set_profiling");
    if (!status) tw_want_timing(world, TW_TIMED_FOR_PROGRAM, on);
    return status;
}

tkw_profile tkw_system_profile(tkw_world *world, tkw_system system)
{
    tw_system *found = tw_system_of(world, "tkw_system_profile", system);
    if (!found) return (tkw_profile){0};
    return (tkw_profile){found->runs,
                         atomic_load_explicit(&found->nanoseconds, memory_order_relaxed)};
}

void tw_system_free(tkw_world *world, tw_system *system)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_roster_remove(&world->schedule->systems.roster, system);
    world->schedule->local_systems -= system->local;
    tw_unlist_constraints(world, system);
    world->schedule->old_names_indexed = false;
    if (system->watcher.members) tw_watch_stop(world, &system->watcher);
    if (system->search) system->search_calls->free(system->search);
    tw_delays_release(world, system);
    tw_changes_release(world, system);
    TW_CALL_HOOK(world, system_removed, world, system);
    world->views_ended += system->view.state != NULL;
    TW_RELEASE(allocator, system->view.scratch);
    for (int i = 0; i < TW_SYSTEM_PARTS; i++)
        tw_part_free(world, system->parts[i]);
    for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++) {
        tw_string_free(allocator, system->before[i]);
        tw_string_free(allocator, system->after[i]);
    }
    TW_RELEASE(allocator, system->pass.visits);
    TW_RELEASE(allocator, system->pass.visitors);
    tw_string_free(allocator, system->name);
    tw_free(allocator, system, sizeof *system);
}

static void finish_removal(tkw_world *world, tw_system *system)
{
    tw_schedule *schedule = world->schedule;
    if (system->watcher.members) tw_dismiss_all(world, &system->watcher);
    tw_call(system, system->desc.dispose, tw_idle_ctx(system));

    if (system->position < schedule->order.count && schedule->order.at[system->position] == system)
        schedule->order.at[system->position] = NULL;
    for (int i = 0; i < TKW_MAX_CONSTRAINTS; i++)
        schedule->constraints -= (uint32_t)(!!system->before[i] + !!system->after[i]);
    schedule->reorder = true;
    tw_system_free(world, system);
}

/* The callbacks may add and remove more systems, but only this ends any. */
void tw_finish_removals(tkw_world *world)
{
    tw_agenda *removals = &world->schedule->removals;
    tw_rounds rounds = {0};
    while (removals->heap.count) {
        for (tw_system *system; (system = tw_agenda_take(removals));) {
            finish_removal(world, system);
            tw_round_check(world, &rounds);
        }
        tw_round_done(world, &rounds);
    }
    tw_rounds_end(world);
}

tkw_status tkw_system_remove(tkw_world *world, tkw_system system)
{
    const tkw_status status = tkw_refuse_in_batch(world, "tkw_system_remove");
    if (status) return status;
    tw_system *found = tw_system_of(world, "tkw_system_remove", system);
    if (!found) return TKW_ERROR_HANDLE;
    if (tw_check_system_change(world, "tkw_system_remove", found)) return TKW_ERROR_ACCESS;

    tw_schedule *schedule = world->schedule;
    found->removed = true;
    TW_CALL_HOOK(world, system_removed, world, found);
    tw_agenda_add(&schedule->removals, UINT32_MAX - system.id + 1, found);
    tw_map_erase(&schedule->ids, system.id);
    tw_map_erase(&schedule->names, tw_hash_name(found->name));
    for (int i = 0; i < TW_SYSTEM_PARTS; i++)
        tw_part_unlist(world, found->parts[i]);
    if (!world->callbacks) tw_finish_removals(world);
    return TKW_OK;
}
