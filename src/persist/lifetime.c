/* Putting a world together from its layers, and taking it apart. */
#include "action/actions.h"
#include "persist/keeping.h"
#include "schedule/loop.h"
#include "schedule/phase.h"
#include "schedule/random.h"
#include "schedule/supervisor.h"
#include "schedule/system.h"
#include "schedule/trace.h"
#include "schedule/workers.h"
#include "time/timer.h"
#include "wiring/event.h"
#include "wiring/wiring.h"
#include "world/entity.h"
#include "world/lifecycle.h"
#include "world/report.h"
#include "world/written.h"

/* Services come before fields, which look for them. */
static const tw_module *const modules[] = {&tw_timer_module,
                                           &tw_schedule_module,
                                           &tw_name_module,
                                           &tw_relation_module,
                                           &tw_service_module,
                                           &tw_field_module,
                                           &tw_prefab_module,
                                           &tw_event_module,
                                           &tw_action_module,
                                           &tw_written_module,
                                           NULL};

static const char *world_fault(const tkw_world_desc *desc)
{
    if (desc->threads < TKW_ALL_CORES || desc->threads > TKW_MAX_THREADS)
        return "tkw_world_new: .threads must be from 0 to 256, or TKW_ALL_CORES";
    if (!desc->allocator.alloc != !desc->allocator.free)
        return "tkw_world_new: an .allocator needs both .alloc and .free";
    if (!desc->jobs.start != !desc->jobs.wait)
        return "tkw_world_new: .jobs needs both .start and .wait";
    return NULL;
}

static bool create_schedule(tkw_world *world, const tkw_world_desc *desc)
{
    const int wanted = desc->threads == TKW_ALL_CORES ? tw_core_count() : desc->threads;
    world->schedule = tw_alloc_zeroed(&world->allocator, sizeof *world->schedule);
    if (!world->schedule || !tw_phases_create(world) || !tw_loop_create(world) ||
        !tw_random_create(world))
        return false;
    world->schedule->workers =
        tw_workers_create(world, (uint32_t)TW_MIN(TW_MAX(wanted, 1), TKW_MAX_THREADS), desc->jobs);
    return world->schedule->workers != NULL;
}

static void release_schedule(tkw_world *world)
{
    const tkw_allocator *allocator = &world->allocator;
    tw_schedule *schedule = world->schedule;
    if (!schedule) return;
    while (schedule->systems.count)
        tw_system_free(world, schedule->systems.at[--schedule->systems.count]);
    tw_workers_free(world, schedule->workers);
    tw_loop_release(world);
    tw_trace_release(world);
    tw_phases_release(world);
    TW_RELEASE(allocator, schedule->systems);
    TW_RELEASE(allocator, schedule->watching);
    TW_RELEASE(allocator, schedule->order);
    TW_RELEASE(allocator, schedule->sorted);
    TW_RELEASE(allocator, schedule->edges);
    tw_map_release(&schedule->ids, allocator);
    tw_map_release(&schedule->names, allocator);
    tw_free(allocator, schedule, sizeof *schedule);
}

static void release_layers(tkw_world *world)
{
    tw_keeping_release(world);
    release_schedule(world);
    tw_wiring_release(world);
    tw_actions_release(world);
    tw_timers_release(world);
    tw_clocks_release(world);
    tw_world_release(world);
}

tkw_world *tkw_world_new(const tkw_world_desc *desc)
{
    const tkw_world_desc given = desc ? *desc : (tkw_world_desc){0};
    tkw_log *log = given.log ? given.log : tw_log_to_stderr;
    const char *fault = world_fault(&given);
    if (fault) {
        log(TKW_ERROR_ARGUMENT, fault, given.user);
        return NULL;
    }
    tkw_world *world = tw_world_create(&given);
    if (world) world->logging = true; /* one line is enough */
    if (world && tw_wiring_create(world) && tw_disabling_create(world) && tw_clocks_create(world) &&
        create_schedule(world, &given) && tw_keeping_create(world)) {
        world->modules = modules;
        world->logging = false;
        return world;
    }
    if (world) release_layers(world);
    log(TKW_ERROR_MEMORY, "tkw_world_new: out of memory", given.user);
    return NULL;
}

static bool has_last_words(const tkw_world *world)
{
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_store *store = world->stores.at[i];
        if (store->managed || (store->tears_down && store->listeners.count)) return true;
    }
    for (uint32_t i = 0; i < world->schedule->systems.count; i++) {
        const tkw_system_desc *desc = &world->schedule->systems.at[i]->desc;
        if (desc->removed || desc->dispose) return true;
    }
    return world->actions != NULL;
}

static void run_last_callbacks(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    schedule->closing = true;
    if (world->actions) tw_actions_close(world);
    tw_destroy_everything(world);
    for (tw_finish_removals(world); schedule->systems.count;)
        tkw_system_remove(world, schedule->systems.at[schedule->systems.count - 1]->ctx.system);
    tw_destroy_everything(world); /* what the systems' dispose callbacks spawned */
}

void tkw_world_free(tkw_world *world)
{
    if (!world || tw_refuse_in_step(world, "tkw_world_free")) return;
    tw_dismiss_supervisor(world);
    if (has_last_words(world)) run_last_callbacks(world);
    release_layers(world);
}
