/* Chipmunk on the crowd: one iteration, and circles that neither turn nor rub. */
#include <chipmunk/chipmunk.h>

#include "subjects/subjects.h"
#include "workloads/circles.h"

enum { BY_TREE, BY_HASH, BY_WIDE_HASH };

static void add_walls(cpSpace *space)
{
    for (int row = 0; row < MAP_TILES; row++) {
        for (int column = 0; column < MAP_TILES; column++) {
            const cpFloat x = column * MAP_TILE_SIDE, y = row * MAP_TILE_SIDE;
            const cpBB box = cpBBNew(x, y, x + MAP_TILE_SIDE, y + MAP_TILE_SIDE);
            if (map_has_wall(column, row))
                cpSpaceAddShape(space, cpBoxShapeNew2(cpSpaceGetStaticBody(space), box, 0));
        }
    }
}

/* Each run has a process of its own, which frees the space as it ends. */
static void crowd(bench_run *run)
{
    cpSpace *space = cpSpaceNew();
    cpSpaceSetIterations(space, 1);
    cpSpaceSetDamping(space, exp(-CROWD_DRAG));
    if (run->variant == BY_HASH)
        cpSpaceUseSpatialHash(space, 2 * CIRCLE_RADIUS, 10 * run->job.entities);
    if (run->variant == BY_WIDE_HASH)
        cpSpaceUseSpatialHash(space, 4 * CIRCLE_RADIUS, 2 * run->job.entities);
    add_walls(space);
    cpBody **bodies = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        const Position start = crowd_start(i);
        bodies[i] = cpSpaceAddBody(space, cpBodyNew(1, (cpFloat)INFINITY));
        cpBodySetPosition(bodies[i], cpv((cpFloat)start.x, (cpFloat)start.y));
        cpSpaceAddShape(space, cpCircleShapeNew(bodies[i], CIRCLE_RADIUS, cpvzero));
    }
    while (run_step(run)) {
        for (int i = 0; i < run->job.entities; i++) {
            const Velocity heading = crowd_heading(i, run->step);
            cpBodySetForce(bodies[i], cpv((cpFloat)heading.x, (cpFloat)heading.y));
        }
        cpSpaceStep(space, 1.0 / STEPS_PER_SECOND);
    }
    for (int i = 0; i < run->job.entities; i++) {
        const cpVect place = cpBodyGetPosition(bodies[i]);
        run->checksum += crowd_is_on_floor((float)place.x, (float)place.y);
    }
}

static const bench_way ways[] = {
    {WORK_CROWD, "its tree of boxes", crowd, BY_TREE, 0},
    {WORK_CROWD, "a spatial hash", crowd, BY_HASH, 0},
    {WORK_CROWD, "a spatial hash of wider cells", crowd, BY_WIDE_HASH, 0},
    {0},
};

const bench_way *const chipmunk_ways[] = {ways, NULL};
const char chipmunk_version[] =
    BENCH_VERSION(CP_VERSION_MAJOR, CP_VERSION_MINOR, CP_VERSION_RELEASE);
