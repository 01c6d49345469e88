/* Tickwork on the workloads whose entities keep their components. */
#include "subjects/tickwork/world.h"

#define TICK (TKW_SECOND / TICKS_PER_SECOND)
_Static_assert(TKW_SECOND % TICKS_PER_SECOND == 0, "a tick must be a whole time");

static void settle_and_step(tkw_world *world, bench_run *run, unsigned checked)
{
    tkw_settle(world);
    while (run_step(run))
        world_step(world);
    world_finish(world, run, checked);
}

static void iterate(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->job.changes; i++)
        tkw_destroy(world, entities[run->in.order[i]]);
    for (int i = 0; i < (run->job.workload == WORK_DISPATCH ? DISPATCH_SYSTEMS : 1); i++)
        world_add_move(world, (tkw_types){0});
    settle_and_step(world, run, 1 << POSITION);
}

static void tags(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int number = 0; number < TAG_TYPES; number++) {
        const tkw_type *tag = world_numbered_type(world, TKW_TYPE_OF(Marked), number);
        for (int i = 0; i < run->job.entities; i++)
            if (set_has(run->in.masks[i], number)) tkw_add_type(world, entities[i], tag);
    }
    world_add_move(world, (tkw_types){0});
    settle_and_step(world, run, 1 << POSITION);
}

static void tagged(bench_run *run)
{
    tkw_world *world = world_new(run);
    const tkw_entity *entities = run->handles;
    if (!run->job.untuned) tkw_keep_together(world, TKW_TYPES(Position, Velocity, Marked));
    world_populate(world, run);
    for (int i = 0; i < run->job.entities; i++)
        if (run->in.masks[i]) tkw_add(world, entities[i], Marked);
    world_add_move(world, TKW_TYPES(Marked));
    settle_and_step(world, run, 1 << POSITION);
}

/* It does not call tkw_settle, so the warm-up's steps are all that the world gets. */
static void skip_tag(bench_run *run)
{
    tkw_world *world = world_new(run);
    const tkw_entity *entities = run->handles;
    world_populate(world, run);
    for (int i = 0; i < run->in.holder_count; i++)
        tkw_add(world, entities[run->in.holders[i]], Marked);
    tkw_system_add(world, &(tkw_system_desc){.writes = TKW_TYPES(Position),
                                             .reads = TKW_TYPES(Velocity),
                                             .query.none = TKW_TYPES(Marked),
                                             .batch = batch_move});
    while (run_step(run)) {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            tkw_remove(world, entities[moves[i].from], Marked);
            tkw_add(world, entities[moves[i].to], Marked);
        }
        world_step(world);
    }
    world_finish(world, run, 1 << POSITION);
}

static void move_parts(tkw_batch *batch)
{
    const tkw_type *const *parts = batch->user;
    kernel_move(tkw_write_values(batch, parts[MOVED_PART]),
                tkw_read_values(batch, parts[MOVING_PART]), batch->count, batch->dt);
}

static void combinations(bench_run *run)
{
    tkw_world *world = world_new(run);
    const tkw_type *parts[PART_TYPES];
    for (int part = 0; part < PART_TYPES; part++)
        parts[part] = world_numbered_type(world, TKW_TYPE_OF(Position), part);
    if (!run->job.untuned)
        tkw_keep_together(world, (tkw_types){{parts[MOVED_PART], parts[MOVING_PART]}});

    for (size_t i = 0; i < (size_t)run->job.entities; i++) {
        const tkw_entity entity = tkw_spawn(world);
        for (int part = 0; part < PART_TYPES; part++)
            if (set_has(run->in.masks[i], part))
                tkw_set_value(world, entity, parts[part], input_part(&run->in, part, i));
    }
    tkw_system_add(world, &(tkw_system_desc){.writes = {{parts[MOVED_PART]}},
                                             .reads = {{parts[MOVING_PART]}},
                                             .user = parts,
                                             .batch = move_parts});
    tkw_settle(world);
    while (run_step(run))
        world_step(world);
    run->checksum += world_checksum(world, parts[MOVED_PART]);
    world_finish(world, run, 0);
}

static void add_system(tkw_world *world, void (*batch)(tkw_batch *), tkw_types writes,
                       tkw_types reads)
{
    tkw_system_add(world, &(tkw_system_desc){.writes = writes, .reads = reads, .batch = batch});
}

static void seven_systems(bench_run *run)
{
    const tkw_types nothing = {0};
    tkw_world *world = world_populated(run);
    add_system(world, batch_accelerate, TKW_TYPES(Velocity), TKW_TYPES(Acceleration));
    add_system(world, batch_drag, TKW_TYPES(Velocity), nothing);
    world_add_move(world, nothing);
    add_system(world, batch_bound, TKW_TYPES(Bounds), TKW_TYPES(Position));
    add_system(world, batch_heal, TKW_TYPES(Health), nothing);
    add_system(world, batch_tint, TKW_TYPES(Colour), TKW_TYPES(Health));
    add_system(world, batch_fade, TKW_TYPES(Colour), nothing);
    settle_and_step(world, run, SET_WRITTEN);
}

static void orbit_batch(tkw_batch *batch)
{
    kernel_orbit(tkw_write(batch, Position), tkw_read(batch, Velocity), batch->count, batch->dt);
}

static void heavy(bench_run *run)
{
    tkw_world *world = world_populated(run);
    add_system(world, orbit_batch, TKW_TYPES(Position), TKW_TYPES(Velocity));
    settle_and_step(world, run, SET_MOVING);
}

typedef struct delay_source {
    bench_alarms alarms;
    const int32_t *first_delays;
} delay_source;

static tkw_time first_delay(tkw_ctx *ctx, tkw_entity entity)
{
    const delay_source *waiting = ctx->user;
    return waiting->first_delays[tkw_get(ctx->world, entity, Timer)->next_delay] * TICK;
}

static tkw_time next_delay(tkw_ctx *ctx, tkw_entity entity)
{
    delay_source *waiting = ctx->user;
    return alarm_fire(&waiting->alarms, tkw_get(ctx->world, entity, Timer)) * TICK;
}

static void deadlines(bench_run *run)
{
    delay_source waiting = {{.delays = run->in.delays}, run->in.first_delays};
    tkw_world *world = world_new(run);
    tkw_system_add(world, &(tkw_system_desc){.query.all = TKW_TYPES(Timer),
                                             .user = &waiting,
                                             .delay = first_delay,
                                             .expired = next_delay});
    for (uint32_t i = 0; i < (uint32_t)run->job.entities; i++)
        tkw_set(world, tkw_spawn(world), Timer, {i});
    tkw_settle(world);
    while (run_step(run)) {
        waiting.alarms.now += TICKS_PER_STEP;
        world_step(world);
    }
    run->checksum += waiting.alarms.checksum;
    tkw_world_free(world);
}

static void empty_world(bench_run *run)
{
    tkw_world *world = world_new(run);
    while (run_step(run))
        continue;
    tkw_world_free(world);
}

const bench_way tickwork_pass_ways[] = {
    {WORK_ITERATE, "a batch system", iterate, 0, 0},
    {WORK_DISPATCH, "batch systems", iterate, 0, 0},
    {WORK_TAGS, "a batch system", tags, 0, 0},
    {WORK_TAGGED, "a batch system", tagged, 0, 0},
    {WORK_SKIP_TAG, "a batch system", skip_tag, 0, 0},
    {WORK_COMBINATIONS, "a batch system", combinations, 0, 0},
    {WORK_SEVEN_SYSTEMS, "batch systems", seven_systems, 0, 0},
    {WORK_HEAVY, "a batch system", heavy, 0, 0},
    {WORK_DEADLINES, "a delayed system", deadlines, 0, 0},
    {WORK_EMPTY_WORLD, "tkw_world_new", empty_world, 0, 0},
    {0},
};
