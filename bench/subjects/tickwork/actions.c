/* Workloads of action lists. */
#include "subjects/tickwork/world.h"

static void asleep(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++)
        tkw_act(world, entities[i],
                TKW_SERIAL(TKW_WAIT(TKW_HOUR + i * (TKW_HOUR / run->job.entities)), TKW_DESTROY()));
    while (run_step(run))
        world_step(world);
    run->checksum += (size_t)run->job.entities - tkw_count(world, NULL);
    tkw_world_free(world);
}

static void tweens(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        const bench_tween tween = input_tween(&run->in, i);
        tkw_act(world, entities[i],
                TKW_TWEEN_BY(Position, x, tween.change, tkw_seconds((double)tween.span),
                             .elapsed = tkw_seconds((double)tween.elapsed),
                             .ease = TKW_EASE_OUT_QUAD));
    }
    while (run_step(run)) {
        if (run->job.changes) tkw_destroy(world, tkw_spawn(world));
        world_step(world);
    }
    for (int i = 0; i < run->job.entities; i++)
        run->checksum +=
            tween_is_right(&run->job, &run->in, i, tkw_get(world, entities[i], Position)->x);
    tkw_world_free(world);
}

const bench_way tickwork_action_ways[] = {
    {WORK_ASLEEP, "action lists", asleep, 0, 0},
    {WORK_TWEENS, "tweens", tweens, 0, 0},
    {0},
};
