/* Tickwork on the workloads that spawn, destroy, add and remove. Those that do not go on stepping
 * time a tkw_settle, so that no cost is left for later. */
#include "subjects/tickwork/world.h"

static void churn(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *entities = run->handles;
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        entities[i] = world_spawn(world, &run->in, run->in.masks[i], i);
    for (int pass = 0; pass < CHURN_PASSES; pass++)
        world_add_move(world, (tkw_types){0});
    tkw_settle(world);

    while (run_step(run)) {
        const bench_replacement *replacements = run_replacements(run);
        for (size_t i = 0; i < (size_t)run->job.changes; i++) {
            tkw_entity *entity = &entities[replacements[i].entity];
            tkw_destroy(world, *entity);
            *entity = world_spawn(world, &run->in, churn_kind(replacements[i].kind), i);
        }
        world_step(world);
    }
    world_finish(world, run, SET_OF_SIX);
}

static void poison(tkw_batch *batch)
{
    kernel_poison(tkw_write(batch, Health), tkw_read(batch, Poison), batch->count, batch->dt);
}

static void status(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->in.holder_count; i++)
        tkw_set(world, entities[run->in.holders[i]], Poison, poison_for(run->in.holders[i]));
    tkw_system_add(world, &(tkw_system_desc){.writes = TKW_TYPES(Health),
                                             .reads = TKW_TYPES(Poison),
                                             .batch = poison});
    tkw_settle(world);

    while (run_step(run)) {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            tkw_remove(world, entities[moves[i].from], Poison);
            tkw_set(world, entities[moves[i].to], Poison, poison_for(moves[i].to));
        }
        world_step(world);
    }
    world_finish(world, run, 1 << HEALTH);
}

static void apply_effect(tkw_batch *batch)
{
    const tkw_type *const *type = batch->user;
    kernel_effect(tkw_write(batch, Health), tkw_write_values(batch, *type), batch->count,
                  batch->dt);
}

static void give_effect(tkw_world *world, const bench_run *run, const tkw_type *type, uint32_t to)
{
    const Effect effect = effect_for(to);
    tkw_set_value(world, ((const tkw_entity *)run->handles)[to], type, &effect);
}

/* The variant says whether the effects are .stable. */
static void flicker(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    tkw_type model = *TKW_TYPE_OF(Effect);
    model.stable = run->variant;
    const tkw_type *types[EFFECT_TYPES];
    for (int type = 0; type < EFFECT_TYPES; type++) {
        types[type] = world_numbered_type(world, &model, type);
        for (int i = 0; i < run->in.holder_count; i++)
            give_effect(world, run, types[type], run_holders(run, type)[i]);
        tkw_system_add(world, &(tkw_system_desc){.writes = {{TKW_TYPE_OF(Health), types[type]}},
                                                 .user = &types[type],
                                                 .batch = apply_effect});
    }

    while (run_step(run)) {
        for (int type = 0; type < EFFECT_TYPES; type++) {
            const bench_move *moves = run_moves(run, type, EFFECT_TYPES);
            for (int i = 0; i < run->job.changes; i++) {
                tkw_remove_type(world, entities[moves[i].from], types[type]);
                give_effect(world, run, types[type], moves[i].to);
            }
        }
        world_step(world);
    }
    for (int type = 0; type < EFFECT_TYPES; type++)
        run->checksum += world_checksum(world, types[type]);
    world_finish(world, run, 1 << HEALTH);
}

static void spawn(bench_run *run)
{
    tkw_world *world = world_new(run);
    tkw_entity *entities = run->handles;
    const Position *positions = run->in.values[POSITION];
    const Velocity *velocities = run->in.values[VELOCITY];
    while (run_step(run)) {
        for (int i = 0; i < run->job.entities; i++) {
            const tkw_entity entity = entities[i] = tkw_spawn(world);
            tkw_set(world, entity, Position, positions[i]);
            tkw_set(world, entity, Velocity, velocities[i]);
        }
        tkw_settle(world);
    }
    world_finish(world, run, SET_MOVING);
}

static void spawn_bulk(bench_run *run)
{
    tkw_world *world = world_new(run);
    while (run_step(run)) {
        world_populate(world, run);
        tkw_settle(world);
    }
    world_finish(world, run, SET_MOVING);
}

static void destroy_doomed(tkw_world *world, const bench_run *run)
{
    const tkw_entity *shuffled = run->shuffled;
    for (int i = 0; i < run->job.changes; i++)
        tkw_destroy(world, shuffled[i]);
}

static void destroy(bench_run *run)
{
    tkw_world *world = world_populated(run);
    run_shuffle(run, run->in.order, sizeof(tkw_entity));
    while (run_step(run)) {
        destroy_doomed(world, run);
        tkw_settle(world);
    }
    world_finish(world, run, 1 << POSITION);
}

static void mass_change(bench_run *run)
{
    tkw_world *world = world_populated(run);
    run_shuffle(run, run->in.order, sizeof(tkw_entity));
    world_add_move(world, (tkw_types){0});
    while (run_step(run)) {
        if (run_at_first_timed_step(run)) destroy_doomed(world, run);
        world_step(world);
    }
    world_finish(world, run, 1 << POSITION);
}

static void add_remove(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    const int count = run->job.entities;
    while (run_step(run)) {
        for (int i = 0; i < count; i++)
            tkw_set(world, entities[run->in.order[i]], Poison, poison_for((uint32_t)i));
        if (run->step == 0) run->checksum += world_checksum(world, TKW_TYPE_OF(Poison));
        for (int i = 0; i < count; i++)
            tkw_remove(world, entities[run->in.other_order[i]], Poison);
        if (run_at_last_step(run)) tkw_settle(world);
    }
    world_finish(world, run, 1 << POISON);
}

static void queue_poison(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++)
        tkw_add(batch->world, tkw_batch_entity(batch, i), Poison);
}

static void queue_poison_for_all(tkw_batch *batch)
{
    tkw_batch_add(batch, Poison, NULL);
}

static void deferred(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    tkw_register(world, Poison);
    tkw_system_add(world,
                   &(tkw_system_desc){.query.all = TKW_TYPES(Position),
                                      .batch = run->job.calls == CALLS_BULK ? queue_poison_for_all
                                                                            : queue_poison});
    while (run_step(run)) {
        world_step(world);
        tkw_settle(world);

        run_pause(run);
        run->checksum += tkw_count(world, &(tkw_query){.all = TKW_TYPES(Poison)});
        for (int i = 0; i < run->job.entities; i++)
            tkw_remove(world, entities[i], Poison);
        tkw_settle(world);
        run_resume(run);
    }
    tkw_world_free(world);
}

const bench_way tickwork_change_ways[] = {
    {WORK_CHURN, "spawn and set; batch systems", churn, 0, 0},
    {WORK_STATUS, "remove and set; a batch system", status, 0, 0},
    {WORK_FLICKER, "remove and set; batch systems", flicker, false, 0},
    {WORK_FLICKER, "the same with .stable effects", flicker, true, WAY_TUNED},
    {WORK_SPAWN, "spawn and set, then settle", spawn, 0, 0},
    {WORK_SPAWN_BULK, "tkw_spawn_many, then settle", spawn_bulk, 0, 0},
    {WORK_DESTROY, "destroy, then settle", destroy, 0, 0},
    {WORK_MASS_CHANGE, "destroy; a batch system", mass_change, 0, 0},
    {WORK_ADD_REMOVE, "set and remove, then settle", add_remove, 0, 0},
    {WORK_DEFERRED, "a batch system, then settle", deferred, 0, 0},
    {0},
};
