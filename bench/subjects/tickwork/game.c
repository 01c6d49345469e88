/* Tickwork on the small game, written as the tutorial would. */
#include "workloads/game.h"

#include "subjects/tickwork/world.h"

typedef struct Chase {
    tkw_entity target;
} Chase;

TKW_COMPONENT(Chase, TKW_FIELDS(Chase, target));
TKW_TAG(Enemy);
TKW_TAG(Ally);
TKW_TAG(Shot);
TKW_TAG(Flying);
TKW_TAG(Armoured);
TKW_TAG(Stunned);

static const tkw_type *const tags[GAME_TAGS] = {TKW_TYPE_OF(Enemy),    TKW_TYPE_OF(Ally),
                                                TKW_TYPE_OF(Shot),     TKW_TYPE_OF(Flying),
                                                TKW_TYPE_OF(Armoured), TKW_TYPE_OF(Stunned)};

static void chase(tkw_batch *batch)
{
    Velocity *velocity = tkw_write(batch, Velocity);
    const Position *position = tkw_read(batch, Position);
    const Chase *chases = tkw_read(batch, Chase);
    for (int i = 0; i < batch->count; i++) {
        const Position *goal = tkw_get(batch->world, chases[i].target, Position);
        if (goal) kernel_chase(&velocity[i], &position[i], goal);
    }
}

static void add_system(tkw_world *world, game_kernel kernel, game_tag needed, game_tag lacked)
{
    static void (*const batches[])(tkw_batch *) = {batch_accelerate, batch_drag,  chase,
                                                   batch_move,       batch_bound, batch_heal,
                                                   batch_tint,       batch_fade};
    tkw_system_desc desc = {.writes = {{world_components[game_writes(kernel)]}},
                            .batch = batches[kernel]};
    if (game_reads(kernel) >= 0) desc.reads.items[0] = world_components[game_reads(kernel)];
    if (needed != NO_TAG) desc.query.all.items[0] = tags[needed];
    if (lacked != NO_TAG) desc.query.none.items[0] = tags[lacked];
    if (kernel == GAME_CHASE) {
        desc.reads.items[1] = TKW_TYPE_OF(Chase);
        desc.looks_up = TKW_TYPES(Position);
    }
    tkw_system_add(world, &desc);
}

static tkw_entity spawn(tkw_world *world, const bench_run *run, uint32_t kind, size_t input)
{
    const tkw_entity entity = world_spawn(world, &run->in, game_components(kind), input);
    for (int tag = 0; tag < GAME_TAGS; tag++)
        if (set_has(game_tags(kind), tag)) tkw_add_type(world, entity, tags[tag]);
    return entity;
}

static void aim(tkw_world *world, const bench_run *run, tkw_entity entity, uint32_t kind,
                size_t input)
{
    const tkw_entity *entities = run->handles;
    if (game_chases(kind)) tkw_set(world, entity, Chase, {entities[game_target(run, input)]});
}

static void game(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *entities = run->handles;
#define ADD(kernel, needed, lacked) add_system(world, kernel, needed, lacked);
    GAME_SYSTEMS(ADD)
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        entities[i] = spawn(world, run, run->in.masks[i], i);
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        aim(world, run, entities[i], run->in.masks[i], i);

    while (run_step(run)) {
        for (int i = 0; i < run->job.changes; i++) {
            const bench_replacement change = run_replacements(run)[i];
            tkw_destroy(world, entities[change.entity]);
            entities[change.entity] = spawn(world, run, change.kind, game_input(run, i));
            aim(world, run, entities[change.entity], change.kind, game_input(run, i));
            tkw_add(world, entities[game_stunned(run, i)], Stunned);
            tkw_remove(world, entities[game_woken(run, i)], Stunned);
        }
        world_step(world);
    }
    world_finish(world, run, SET_OF_SIX);
}

const bench_way tickwork_game_ways[] = {
    {WORK_GAME, "batch systems", game, 0, 0},
    {0},
};
