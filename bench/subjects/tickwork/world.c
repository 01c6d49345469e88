#include "subjects/tickwork/world.h"

#include <stdio.h>
#include <stdlib.h>

#include "harness/host.h"

TKW_COMPONENT(Position, TKW_FIELDS(Position, x, y));
TKW_COMPONENT(Velocity, TKW_FIELDS(Velocity, x, y));
TKW_COMPONENT(Acceleration, TKW_FIELDS(Acceleration, x, y));
TKW_COMPONENT(Health, TKW_FIELDS(Health, current, maximum, regrowth));
TKW_COMPONENT(Colour, TKW_FIELDS(Colour, r, g, b, a));
TKW_COMPONENT(Bounds, TKW_FIELDS(Bounds, left, top, right, bottom));
TKW_COMPONENT(Poison, TKW_FIELDS(Poison, rate));
TKW_COMPONENT(Effect, TKW_FIELDS(Effect, rate, age, payload));
TKW_COMPONENT(Timer, TKW_FIELDS(Timer, next_delay));
TKW_TAG(Marked);

const tkw_type *const world_components[COMPONENT_COUNT] = {
    TKW_TYPE_OF(Position), TKW_TYPE_OF(Velocity), TKW_TYPE_OF(Acceleration), TKW_TYPE_OF(Health),
    TKW_TYPE_OF(Colour),   TKW_TYPE_OF(Bounds),   TKW_TYPE_OF(Poison)};

const bench_way *const tickwork_ways[] = {tickwork_pass_ways,
                                          tickwork_change_ways,
                                          tickwork_order_ways,
                                          tickwork_copy_ways,
                                          tickwork_quiet_ways,
                                          tickwork_action_ways,
                                          tickwork_game_ways,
                                          tickwork_access_ways,
                                          tickwork_pair_ways,
#ifdef BENCH_HAS_CPP
                                          tickwork_cpp_ways,
#endif
#ifdef BENCH_HAS_MPI
                                          tickwork_mpi_ways,
#endif
#ifdef BENCH_HAS_NET
                                          tickwork_net_ways,
#endif
#ifdef BENCH_HAS_2D
                                          tickwork_sprite_ways,
                                          tickwork_circle_ways,
#endif
                                          NULL};
const char tickwork_version[] =
    BENCH_VERSION(TKW_VERSION_MAJOR, TKW_VERSION_MINOR, TKW_VERSION_PATCH);

static void fail(tkw_status status, const char *message, void *user)
{
    (void)status;
    (void)user;
    host_fail(message);
}

static void *counted_alloc(size_t size, size_t align, void *user)
{
    bench_run *run = user;
    run->allocator_calls++;
    run->allocated_bytes += (int64_t)size;
    if (align < sizeof(void *)) align = sizeof(void *);
    return aligned_alloc(align, (size + align - 1) / align * align);
}

static void counted_free(void *block, size_t size, void *user)
{
    bench_run *run = user;
    run->allocator_calls++;
    run->allocated_bytes -= (int64_t)size;
    free(block);
}

tkw_world *world_new(bench_run *run)
{
    tkw_world_desc desc = {.threads = run->job.threads, .log = fail};
    if (run->job.counts_allocations)
        desc.allocator = (tkw_allocator){counted_alloc, counted_free, run};
    return tkw_world_new(&desc);
}

void world_populate(tkw_world *world, bench_run *run)
{
    tkw_spawn_desc desc = {.count = (size_t)run->job.entities, .entities = run->handles};
    int listed = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++) {
        if (!set_has(run->job.components, c)) continue;
        desc.types.items[listed] = world_components[c];
        desc.values[listed++] = run->in.values[c];
    }
    tkw_spawn_many(world, &desc);
}

tkw_world *world_populated(bench_run *run)
{
    tkw_world *world = world_new(run);
    world_populate(world, run);
    tkw_settle(world);
    return world;
}

const tkw_type *world_numbered_type(tkw_world *world, const tkw_type *model, int number)
{
    char name[32];
    snprintf(name, sizeof name, "%s%d", model->c_name, number);
    tkw_type type = *model;
    type.name = name;
    tkw_register_type(world, &type);
    return tkw_type_find(world, name);
}

void world_add_move(tkw_world *world, tkw_types all)
{
    tkw_system_add(world, &(tkw_system_desc){.writes = TKW_TYPES(Position),
                                             .reads = TKW_TYPES(Velocity),
                                             .query.all = all,
                                             .batch = batch_move});
}

void world_step(tkw_world *world)
{
    const tkw_status status = tkw_step(world, TKW_SECOND / STEPS_PER_SECOND);
    if (status != TKW_OK) host_fail(tkw_status_name(status));
}

uint64_t world_checksum(tkw_world *world, const tkw_type *type)
{
    uint64_t sum = 0;
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = {{type}}}); tkw_next(&it);)
        sum += checksum_values(tkw_get_value(world, it.entity, type), type->size, 1);
    return sum;
}

/* The first round only warms it up. */
static void time_a_snapshot(tkw_world *world, bench_run *run)
{
    enum { ROUNDS = 4 };
    tkw_snapshot *snapshot = NULL;
    int64_t began = 0;
    for (int round = 0; round <= ROUNDS; round++) {
        snapshot = tkw_snapshot_take(world, snapshot);
        tkw_snapshot_restore(world, snapshot);
        if (!round) began = host_nanoseconds();
    }
    run->meter.result.metrics[METRIC_SNAPSHOT] = (double)(host_nanoseconds() - began) / ROUNDS;
    tkw_snapshot_free(snapshot);
}

void world_finish(tkw_world *world, bench_run *run, unsigned components)
{
    if (run->meter.times_a_snapshot) time_a_snapshot(world, run);
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(components, c)) run->checksum += world_checksum(world, world_components[c]);
    tkw_world_free(world);
}
