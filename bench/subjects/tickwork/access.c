/* Tickwork on the workloads that reach values from outside any system. */
#include "subjects/tickwork/world.h"

static void move_arrays(tkw_world *world)
{
    const tkw_query moving = {.all = TKW_TYPES(Position, Velocity)};
    for (tkw_batch_iter it = tkw_batches(world, &moving); tkw_next_batch(&it);)
        kernel_move(tkw_write(&it.batch, Position), tkw_read(&it.batch, Velocity), it.batch.count,
                    STEP_SECONDS);
}

static void move_entities(tkw_world *world)
{
    const tkw_query moving = {.all = TKW_TYPES(Position, Velocity)};
    for (tkw_iter it = tkw_iterate(world, &moving); tkw_next(&it);)
        kernel_move(tkw_get(world, it.entity, Position), tkw_get(world, it.entity, Velocity), 1,
                    STEP_SECONDS);
}

static void loop(bench_run *run)
{
    tkw_world *world = world_populated(run);
    while (run_step(run))
        (run->job.calls == CALLS_BULK ? move_arrays : move_entities)(world);
    world_finish(world, run, 1 << POSITION);
}

static uint64_t sum_by_get(tkw_world *world, const tkw_entity *entities, size_t count)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += first_word(tkw_get(world, entities[i], Position));
    return sum;
}

static uint64_t sum_by_lookup(tkw_world *world, const tkw_entity *entities, size_t count)
{
    const tkw_lookup positions = tkw_lookup_of(world, Position);
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += first_word(tkw_lookup_peek(&positions, entities[i], Position));
    return sum;
}

static uint64_t sum_by_many(tkw_world *world, const tkw_entity *entities, size_t count)
{
    enum { AT_ONCE = 256 };
    const Position *positions[AT_ONCE];
    uint64_t sum = 0;
    for (size_t done = 0; done < count; done += AT_ONCE) {
        const size_t some = count - done < AT_ONCE ? count - done : AT_ONCE;
        tkw_peek_many(world, Position, entities + done, some, positions);
        for (size_t i = 0; i < some; i++)
            sum += first_word(positions[i]);
    }
    return sum;
}

static void get(bench_run *run)
{
    static uint64_t (*const sums[])(tkw_world *, const tkw_entity *, size_t) = {
        [CALLS_PLAIN] = sum_by_get, [CALLS_LOOKUP] = sum_by_lookup, [CALLS_BULK] = sum_by_many};
    tkw_world *world = world_populated(run);
    run_shuffle(run, run->in.order, sizeof(tkw_entity));
    while (run_step(run))
        run->checksum += sums[run->job.calls](world, run->shuffled, (size_t)run->job.entities);
    tkw_world_free(world);
}

const bench_way tickwork_access_ways[] = {
    {WORK_LOOP, "the row's own calls", loop, 0, 0},
    {WORK_GET, "the row's own calls", get, 0, 0},
    {0},
};
