/* Putting a world together from its modules, and taking it apart. */
#include "action/actions.h"
#include "assembly/supervisor.h"
#include "effects/effect.h"
#include "events/event.h"
#include "pairs/pairs.h"
#include "persist/persist.h"
#include "prefabs/pairs.h"
#include "prefabs/prefab.h"
#include "relations/path.h"
#include "schedule/system.h"
#include "schedule/written.h"
#include "search/search.h"
#include "services/services.h"
#include "time/timer.h"
#include "transfer/identity.h"
#include "world/entity.h"
#include "world/lifecycle.h"
#include "world/report.h"

/* Each comes after those that it is built on. */
static const tw_module *const modules[] = {&tw_state_module,
                                           &tw_clock_module,
                                           &tw_timer_module,
                                           &tw_schedule_module,
                                           &tw_written_module,
                                           &tw_service_module,
                                           &tw_name_module,
                                           &tw_relation_module,
                                           &tw_link_module,
                                           &tw_path_module,
                                           &tw_pair_module,
                                           &tw_lent_pairs_module,
                                           &tw_search_module,
                                           &tw_prefab_module,
                                           &tw_prefab_pair_module,
                                           &tw_event_module,
                                           &tw_action_module,
                                           &tw_running_actions_module,
                                           &tw_persist_module,
                                           &tw_sync_module,
                                           &tw_identity_module,
                                           &tw_effect_module,
                                           &tw_loop_module,
                                           &tw_replay_module,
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

static bool assemble(tkw_world *world, const tkw_world_desc *desc)
{
    tw_use_modules(world, modules);
    if (!tw_disabling_create(world)) return false;
    TW_FOR_MODULES (module, world, create)
        if (!module->create(world)) return false;
    return tw_schedule_start_workers(world, desc->threads, desc->jobs);
}

static void take_apart(tkw_world *world)
{
    tw_schedule_free_systems(world);
    for (size_t i = TW_LENGTH(modules) - 1; i-- > 0;)
        if (modules[i]->release) modules[i]->release(world);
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
    if (world && assemble(world, &given)) {
        world->logging = false;
        return world;
    }
    if (world) take_apart(world);
    log(TKW_ERROR_MEMORY, "tkw_world_new: out of memory", given.user);
    return NULL;
}

static bool has_closing_callbacks(const tkw_world *world)
{
    for (uint32_t i = 0; i < world->stores.count; i++) {
        const tw_store *store = world->stores.at[i];
        if (store->managed || (store->tears_down && store->listeners.count)) return true;
    }
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems)
        if (system->desc.removed || system->desc.dispose) return true;
    return TW_MODULES_WITH(world, closing) != 0;
}

static void run_closing_callbacks(tkw_world *world)
{
    tw_schedule *schedule = world->schedule;
    schedule->closing = true;
    TW_CALL_HOOK(world, closing, world);
    tw_destroy_everything(world);
    for (tw_finish_removals(world); schedule->systems.count;)
        tkw_system_remove(world, schedule->systems.at[schedule->systems.count - 1]->ctx.system);
    tw_destroy_everything(world); /* what the systems' dispose callbacks spawned */
}

void tkw_world_free(tkw_world *world)
{
    if (!world || tw_refuse_in_step(world, "tkw_world_free")) return;
    tw_dismiss_supervisor(world);
    if (has_closing_callbacks(world)) run_closing_callbacks(world);
    take_apart(world);
}
