/* Giving back the spare memory of the workers and the systems. */
#include "schedule/schedule.h"
#include "schedule/workers.h"
#include "time/wheel_trim.h"

static void trim_workers(tw_workers *workers, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < workers->count; i++) {
        tw_worker *worker = &workers->all[i];
        TW_SHRINK(allocator, worker->queue.bytes);
        tw_free(allocator, worker->scratch, worker->scratch_size);
        worker->scratch = NULL;
        worker->scratch_size = 0;
    }
    TW_RELEASE(allocator, workers->segments);
}

static void trim_system(tw_system *system, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, system->pass.visits);
    TW_RELEASE(allocator, system->pass.visitors);
    system->pass.layout = UINT64_MAX;
    TW_RELEASE(allocator, system->view.scratch);

    tw_members *members = system->watcher.members;
    if (!members) return;
    TW_SHRINK(allocator, members->pending);
    if (system->delays.wheel) tw_wheel_trim(system->delays.wheel, allocator, &members->admitted);
}

void tw_schedule_trim(tkw_world *world, const tkw_allocator *allocator)
{
    trim_workers(world->schedule->workers, allocator);
    TW_FOR_ROSTER (tw_system, system, world->schedule->systems)
        trim_system(system, allocator);
}
