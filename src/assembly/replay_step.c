/* Replaying one step for a tool, which is told of each system's turn. */
#include "assembly/loop.h"
#include "persist/persist.h"
#include "schedule/stage.h"
#include "schedule/step.h"
#include "world/hook.h"
#include "world/report.h"

/* Between a stage's passes no worker is running, so the visitor may read any component. */
static void turn_ended(tkw_world *world, const char *system)
{
    const bool in_stage = world->guards & TW_IN_STAGE;
    if (in_stage) tw_end_stage(world);
    const uint32_t was_frozen = tw_freeze(world);
    world->loop->visit_turn(system, world->loop->turn_user);
    tw_thaw(world, was_frozen);
    if (in_stage) tw_begin_stage(world);
}

const tw_module tw_replay_module = {.turn_ended = turn_ended, .name = "replay", .starts_off = true};

tkw_status tkw_replay_step(tkw_world *world, tkw_time delta, tkw_turn_visit *visit, void *user)
{
    static const char call[] = "tkw_replay_step";
    tkw_status status = tw_refuse_in_callback(world, call);
    if (!status) status = tw_clocks_check(world, call, delta);
    if (status) return status;
    if (!visit) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: `visit` is NULL", call);

    tw_schedule *schedule = world->schedule;
    tw_persist *persist = world->persist;
    const uint64_t frontier = schedule->frontier;
    const uint32_t between_steps = world->between_steps;
    const bool skip = persist->skip, lent_shows = persist->lent_shows;
    world->loop->visit_turn = visit;
    world->loop->turn_user = user;

    /* The step's callbacks must find the world as the first run did, and not as a supervisor does.
     * As in the sync test's second run, nothing that it asks for outlasts it. */
    schedule->frontier = TW_MAX(frontier, schedule->steps + 1);
    world->between_steps = 0;
    persist->lent_shows = false;
    persist->sync.replaying = true;
    tw_switch_module(world, &tw_replay_module, true);
    status = tw_run_step(world, delta);
    turn_ended(world, NULL);
    tw_switch_module(world, &tw_replay_module, false);
    persist->sync.replaying = false;
    persist->lent_shows = lent_shows;
    persist->skip = skip;
    world->between_steps = between_steps;
    schedule->frontier = frontier;
    return status == TKW_ERROR_BEHIND ? TKW_OK : status;
}
