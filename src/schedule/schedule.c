/* Making a world's schedule, and freeing it. */
#include "base/quota.h"
#include "schedule/phase.h"
#include "schedule/random.h"
#include "schedule/system.h"
#include "schedule/trace.h"
#include "schedule/workers.h"

bool tw_schedule_create(tkw_world *world)
{
    world->schedule = tw_alloc_zeroed(&world->allocator, sizeof *world->schedule);
    return world->schedule && tw_phases_create(world) && tw_random_create(world);
}

bool tw_schedule_start_workers(tkw_world *world, int threads, tkw_jobs jobs)
{
    const int wanted = threads == TKW_ALL_CORES ? tw_core_count() : threads;
    world->schedule->workers =
        tw_workers_create(world, (uint32_t)TW_MIN(TW_MAX(wanted, 1), TKW_MAX_THREADS), jobs);
    return world->schedule->workers != NULL;
}

void tw_schedule_free_systems(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    while (schedule && schedule->systems.count)
        tw_system_free(world, schedule->systems.at[schedule->systems.count - 1]);
}

void tw_schedule_release(tkw_world *world)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_schedule *schedule = world->schedule;
    if (!schedule) return;
    tw_workers_free(world, schedule->workers);
    tw_trace_release(world);
    tw_phases_release(world);
    tw_roster_release(&schedule->systems.roster, allocator);
    tw_roster_release(&schedule->spare_marks[0].roster, allocator);
    tw_roster_release(&schedule->spare_marks[1].roster, allocator);
    TW_RELEASE(allocator, schedule->removals.heap);
    tw_map_release(&schedule->mentions, allocator);
    tw_map_release(&schedule->old_names, allocator);
    TW_RELEASE(allocator, schedule->order);
    TW_RELEASE(allocator, schedule->sorted);
    TW_RELEASE(allocator, schedule->edges);
    TW_RELEASE(allocator, schedule->written_tags);
    tw_map_release(&schedule->ids, allocator);
    tw_map_release(&schedule->names, allocator);
    tw_free(allocator, schedule, sizeof *schedule);
}
