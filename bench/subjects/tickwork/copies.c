/* Tickwork on the workloads that copy or read a whole world. */
#include "harness/host.h"
#include "subjects/tickwork/world.h"

static tkw_world *moving_world(bench_run *run)
{
    tkw_world *world = world_populated(run);
    world_add_move(world, (tkw_types){{NULL}});
    return world;
}

static void nudge_batch(tkw_batch *batch)
{
    kernel_nudge(tkw_write(batch, Position), sizeof(Position), batch->count);
    kernel_nudge(tkw_write(batch, Velocity), sizeof(Velocity), batch->count);
    kernel_nudge(tkw_write(batch, Acceleration), sizeof(Acceleration), batch->count);
    kernel_nudge(tkw_write(batch, Health), sizeof(Health), batch->count);
}

/* Each step changes every value. */
static tkw_world *changing_world(bench_run *run)
{
    if (run->job.components != SET_OF_FOUR) host_fail("the pass would not write every component");
    tkw_world *world = world_populated(run);
    tkw_system_add(world,
                   &(tkw_system_desc){.writes = TKW_TYPES(Position, Velocity, Acceleration, Health),
                                      .batch = nudge_batch});
    return world;
}

static void untimed_pass(tkw_world *world, bench_run *run)
{
    run_pause(run);
    world_step(world);
    run_resume(run);
}

static void snapshot(bench_run *run)
{
    tkw_world *world = changing_world(run);
    tkw_snapshot *copy = NULL;
    while (run_step(run)) {
        untimed_pass(world, run);
        copy = tkw_snapshot_take(world, copy);
        untimed_pass(world, run);
        tkw_snapshot_restore(world, copy);
    }
    tkw_snapshot_free(copy);
    world_finish(world, run, run->job.components);
}

static void hash(bench_run *run)
{
    tkw_world *world = changing_world(run);
    uint64_t last = tkw_hash(world);
    while (run_step(run)) {
        untimed_pass(world, run);
        const uint64_t next = tkw_hash(world);
        if (next == last) host_fail("the hash has not changed");
        last = next;
    }
    world_finish(world, run, run->job.components);
}

static void save(bench_run *run)
{
    tkw_world *world = world_populated(run);
    tkw_buffer buffer = {0};
    while (run_step(run))
        tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL);
    tkw_destroy_all(world, NULL);
    tkw_load_with(world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL);
    tkw_buffer_free(&buffer);
    world_finish(world, run, run->job.components);
}

static void load(bench_run *run)
{
    tkw_world *world = world_populated(run);
    tkw_buffer buffer = {0};
    tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL);
    tkw_destroy_all(world, NULL);
    while (run_step(run))
        tkw_load_with(world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL);
    tkw_buffer_free(&buffer);
    world_finish(world, run, run->job.components);
}

static void replay(bench_run *run)
{
    tkw_world *world = moving_world(run);
    tkw_history_keep(world, REPLAYED_STEPS);
    for (int i = 0; i < REPLAYED_STEPS; i++)
        world_step(world);
    while (run_step(run)) {
        tkw_rewind(world, REPLAYED_STEPS);
        for (int i = 0; i <= REPLAYED_STEPS; i++)
            world_step(world);
    }
    world_finish(world, run, run->job.components);
}

const bench_way tickwork_copy_ways[] = {
    {WORK_SNAPSHOT, "tkw_snapshot_take and _restore", snapshot, 0, 0},
    {WORK_HASH, "tkw_hash", hash, 0, 0},
    {WORK_SAVE, "tkw_save_with, to a buffer", save, 0, 0},
    {WORK_LOAD, "tkw_load_with, from bytes", load, 0, 0},
    {WORK_REPLAY, "tkw_rewind", replay, 0, 0},
    {0},
};
