/* What Tickwork's workloads share. They use the public API only. */
#ifndef BENCH_TICKWORK_WORLD_H
#define BENCH_TICKWORK_WORLD_H

#include <tickwork/tickwork.h>

#include "subjects/subjects.h"
#include "workloads/kernels.h"

TKW_EXTERN(Position);
TKW_EXTERN(Velocity);
TKW_EXTERN(Acceleration);
TKW_EXTERN(Health);
TKW_EXTERN(Colour);
TKW_EXTERN(Bounds);
TKW_EXTERN(Poison);
TKW_EXTERN(Effect);
TKW_EXTERN(Timer);
TKW_EXTERN(Marked);

extern const tkw_type *const world_components[COMPONENT_COUNT];
extern const bench_way tickwork_pass_ways[], tickwork_change_ways[], tickwork_order_ways[];
/* The quiet world of the workloads' header, with so many steps of history; and its end. */
tkw_world *tickwork_quiet_world(bench_run *run, int history);
void tickwork_quiet_finish(tkw_world *world, bench_run *run);

extern const bench_way tickwork_net_ways[], tickwork_cpp_ways[], tickwork_mpi_ways[];
extern const bench_way tickwork_copy_ways[], tickwork_quiet_ways[], tickwork_action_ways[];
extern const bench_way tickwork_sprite_ways[], tickwork_game_ways[], tickwork_access_ways[];
extern const bench_way tickwork_pair_ways[], tickwork_circle_ways[];

/* Each runs the kernel of its name. */
void batch_move(tkw_batch *batch);
void batch_accelerate(tkw_batch *batch);
void batch_drag(tkw_batch *batch);
void batch_bound(tkw_batch *batch);
void batch_heal(tkw_batch *batch);
void batch_tint(tkw_batch *batch);
void batch_fade(tkw_batch *batch);

/* Whatever it logs fails the run, so the workloads need not check each status. */
tkw_world *world_new(bench_run *run);

/* Spawns the job's entities into .handles. */
void world_populate(tkw_world *world, bench_run *run);

/* Spawns one entity, and sets its components one by one. */
static inline tkw_entity world_spawn(tkw_world *world, const bench_inputs *in, unsigned components,
                                     size_t input)
{
    const tkw_entity entity = tkw_spawn(world);
    if (set_has(components, POSITION))
        tkw_set(world, entity, Position, ((const Position *)in->values[POSITION])[input]);
    if (set_has(components, VELOCITY))
        tkw_set(world, entity, Velocity, ((const Velocity *)in->values[VELOCITY])[input]);
    if (set_has(components, ACCELERATION))
        tkw_set(world, entity, Acceleration,
                ((const Acceleration *)in->values[ACCELERATION])[input]);
    if (set_has(components, HEALTH))
        tkw_set(world, entity, Health, ((const Health *)in->values[HEALTH])[input]);
    if (set_has(components, COLOUR))
        tkw_set(world, entity, Colour, ((const Colour *)in->values[COLOUR])[input]);
    if (set_has(components, BOUNDS))
        tkw_set(world, entity, Bounds, ((const Bounds *)in->values[BOUNDS])[input]);
    return entity;
}

/* A new world with the job's entities, settled. */
tkw_world *world_populated(bench_run *run);

/* Registers a type like `model`, whose name ends in the number. */
const tkw_type *world_numbered_type(tkw_world *world, const tkw_type *model, int number);

/* Adds a batch system that runs kernel_move on the entities with `all` too. */
void world_add_move(tkw_world *world, tkw_types all);

void world_step(tkw_world *world);

uint64_t world_checksum(tkw_world *world, const tkw_type *type);

/* Adds these components to the run's checksum, and frees the world. */
void world_finish(tkw_world *world, bench_run *run, unsigned components);

#endif
