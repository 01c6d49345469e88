/* Tickwork on the workloads that keep the history of a large world in which little happens. */
#include "harness/host.h"
#include "subjects/tickwork/world.h"

static const tkw_time tick = TKW_SECOND / TICKS_PER_SECOND;

static tkw_time first_delay(tkw_ctx *ctx, tkw_entity entity)
{
    const bench_inputs *in = ctx->user;
    return in->first_delays[tkw_get(ctx->world, entity, Timer)->next_delay] * tick;
}

/* All that it changes is in the world, so that a replay does the same again. */
static tkw_time next_delay(tkw_ctx *ctx, tkw_entity entity)
{
    const bench_inputs *in = ctx->user;
    Timer *timer = tkw_get(ctx->world, entity, Timer);
    return in->delays[timer->next_delay++ % DELAY_TABLE] * tick;
}

/* The first step arms the deadlines, so the history begins after it. */
tkw_world *tickwork_quiet_world(bench_run *run, int history)
{
    tkw_world *world = world_new(run);
    world_add_move(world, (tkw_types){{NULL}});
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Timer),
                                             .user = &run->in,
                                             .delay = first_delay,
                                             .expired = next_delay});
    for (uint32_t i = 0; i < (uint32_t)run->job.entities; i++) {
        const bool moves = i < (uint32_t)run->job.changes;
        const tkw_entity entity =
            world_spawn(world, &run->in, moves ? SET_MOVING : 1 << POSITION, i);
        if (!moves) tkw_set(world, entity, Timer, {i});
    }
    tkw_settle(world);
    world_step(world);
    tkw_history_keep(world, history);
    return world;
}

void tickwork_quiet_finish(tkw_world *world, bench_run *run)
{
    run->checksum += world_checksum(world, TKW_TYPE_OF(Timer));
    world_finish(world, run, 1 << POSITION);
}

static void step_with_history(bench_run *run, int history)
{
    tkw_world *world = tickwork_quiet_world(run, history);
    while (run_step(run))
        world_step(world);
    if (tkw_history_get(world).back != history) host_fail("the history has lost steps");
    tickwork_quiet_finish(world, run);
}

static void short_history(bench_run *run)
{
    step_with_history(run, QUIET_HISTORY);
}

static void whole_history(bench_run *run)
{
    step_with_history(run, run->job.steps);
}

void tickwork_quiet_without_history(bench_run *run)
{
    step_with_history(run, 0);
}

static void hash(bench_run *run)
{
    tkw_world *world = tickwork_quiet_world(run, QUIET_HISTORY);
    uint64_t last = 0;
    while (run_step(run)) {
        world_step(world);
        const uint64_t next = tkw_hash(world);
        if (next == last) host_fail("the hash has not changed");
        last = next;
    }
    tickwork_quiet_finish(world, run);
}

static void rollback(bench_run *run)
{
    tkw_world *world = tickwork_quiet_world(run, QUIET_HISTORY);
    while (run_step(run)) {
        run_pause(run);
        world_step(world);
        run_resume(run);
        if (run->step < REPLAYED_STEPS) continue; /* the warm-up has yet to fill the history */
        tkw_rewind(world, REPLAYED_STEPS);
        for (int i = 0; i < REPLAYED_STEPS; i++)
            world_step(world);
    }
    tickwork_quiet_finish(world, run);
}

const bench_way tickwork_quiet_ways[] = {
    {WORK_QUIET_HISTORY, "tkw_history_keep", short_history, 0, 0},
    {WORK_QUIET_HASH, "tkw_history_keep and tkw_hash", hash, 0, 0},
    {WORK_QUIET_ROLLBACK, "tkw_rewind", rollback, 0, 0},
    {WORK_QUIET_MEMORY, "tkw_history_keep", whole_history, 0, 0},
    {0},
};
