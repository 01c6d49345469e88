/* flecs on the workloads that are about systems and threads. */
#include <flecs.h>

#include "subjects/flecs/world.h"

typedef enum driver { BY_ECS_RUN, BY_PIPELINE, BY_THREADED_PIPELINE } driver;

typedef struct flecs_schedule {
    flecs_peer peer;
    driver driver;
    int count;
    ecs_entity_t systems[DISPATCH_SYSTEMS];
} flecs_schedule;

static flecs_schedule schedule_new(bench_run *run)
{
    const flecs_schedule schedule = {.peer = peer_new(), .driver = (driver)run->variant};
    ECS_IMPORT(schedule.peer.world, FlecsPipeline);
    if (run->job.threads > 1) ecs_set_threads(schedule.peer.world, run->job.threads);
    peer_populate(&schedule.peer, run);
    return schedule;
}

enum { NOTHING = -1 };

static void add_system(flecs_schedule *schedule, ecs_iter_action_t callback, int writes, int reads)
{
    const flecs_peer *peer = &schedule->peer;
    ecs_system_desc_t desc = {.entity = ecs_new_w_id(peer->world, ecs_dependson(EcsOnUpdate)),
                              .query.terms = {{.id = peer->ids[writes]}},
                              .callback = callback,
                              .multi_threaded = schedule->driver == BY_THREADED_PIPELINE};
    if (reads != NOTHING)
        desc.query.terms[1] = (ecs_term_t){.id = peer->ids[reads], .inout = EcsIn};
    schedule->systems[schedule->count++] = ecs_system_init(peer->world, &desc);
}

static void schedule_step(const flecs_schedule *schedule)
{
    if (schedule->driver != BY_ECS_RUN) {
        ecs_progress(schedule->peer.world, STEP_SECONDS);
        return;
    }
    for (int i = 0; i < schedule->count; i++)
        ecs_run(schedule->peer.world, schedule->systems[i], STEP_SECONDS, NULL);
}

static void step_and_finish(const flecs_schedule *schedule, bench_run *run, unsigned checked)
{
    while (run_step(run))
        schedule_step(schedule);
    peer_finish(&schedule->peer, run, checked);
}

static void accelerate(ecs_iter_t *it)
{
    kernel_accelerate(ecs_field(it, Velocity, 0), ecs_field(it, Acceleration, 1), it->count,
                      it->delta_time);
}

static void drag(ecs_iter_t *it)
{
    kernel_drag(ecs_field(it, Velocity, 0), it->count, it->delta_time);
}

static void move(ecs_iter_t *it)
{
    kernel_move(ecs_field(it, Position, 0), ecs_field(it, Velocity, 1), it->count, it->delta_time);
}

static void bound(ecs_iter_t *it)
{
    kernel_bound(ecs_field(it, Bounds, 0), ecs_field(it, Position, 1), it->count);
}

static void heal(ecs_iter_t *it)
{
    kernel_heal(ecs_field(it, Health, 0), it->count, it->delta_time);
}

static void tint(ecs_iter_t *it)
{
    kernel_tint(ecs_field(it, Colour, 0), ecs_field(it, Health, 1), it->count, it->delta_time);
}

static void fade(ecs_iter_t *it)
{
    kernel_fade(ecs_field(it, Colour, 0), it->count, it->delta_time);
}

static void seven_systems(bench_run *run)
{
    flecs_schedule schedule = schedule_new(run);
    add_system(&schedule, accelerate, VELOCITY, ACCELERATION);
    add_system(&schedule, drag, VELOCITY, NOTHING);
    add_system(&schedule, move, POSITION, VELOCITY);
    add_system(&schedule, bound, BOUNDS, POSITION);
    add_system(&schedule, heal, HEALTH, NOTHING);
    add_system(&schedule, tint, COLOUR, HEALTH);
    add_system(&schedule, fade, COLOUR, NOTHING);
    step_and_finish(&schedule, run, SET_WRITTEN);
}

static void dispatch(bench_run *run)
{
    flecs_schedule schedule = schedule_new(run);
    for (int i = 0; i < DISPATCH_SYSTEMS; i++)
        add_system(&schedule, move, POSITION, VELOCITY);
    step_and_finish(&schedule, run, 1 << POSITION);
}

static void orbit_table(ecs_iter_t *it)
{
    kernel_orbit(ecs_field(it, Position, 0), ecs_field(it, Velocity, 1), it->count, it->delta_time);
}

static void heavy(bench_run *run)
{
    flecs_schedule schedule = schedule_new(run);
    add_system(&schedule, orbit_table, POSITION, VELOCITY);
    step_and_finish(&schedule, run, SET_MOVING);
}

const bench_way flecs_system_ways[] = {
    {WORK_SEVEN_SYSTEMS, "a pipeline of multi_threaded systems", seven_systems,
     BY_THREADED_PIPELINE, 0},
    {WORK_HEAVY, "a multi_threaded system", heavy, BY_THREADED_PIPELINE, 0},
    {WORK_DISPATCH, "a pipeline", dispatch, BY_PIPELINE, 0},
    {WORK_DISPATCH, "a pipeline of multi_threaded systems", dispatch, BY_THREADED_PIPELINE,
     WAY_OUTCLASSED},
    {WORK_DISPATCH, "ecs_run", dispatch, BY_ECS_RUN, WAY_ONE_THREAD},
    {0},
};
