/* The workloads of circles that collide. */
#ifndef BENCH_CIRCLES_H
#define BENCH_CIRCLES_H

#include "harness/run.h"

enum { CIRCLE_RADIUS = 5, FIELD_SIDE = 520 };

/* Where a circle of WORK_CONTACTS is in a step: within the field, and at least 10 from its edges.
 * Places are multiples of an eighth, so that every subject agrees on which circles overlap. */
static inline Position circle_place(const Position *homes, int circle, int step)
{
    const int sway = (circle * 7 + step) % 32;
    const float shift = (float)(sway < 16 ? sway : 32 - sway) / 4;
    return (Position){homes[circle].x + shift, homes[circle].y - shift};
}

/* The places about which they sway. The caller frees them. */
Position *circle_homes(int count);

/* What is done with each overlap. The sum is the same in any order. */
static inline uint64_t kernel_contact(float normal_x, float normal_y, float depth)
{
    return 1 + (uint64_t)(int32_t)(depth * (3 + normal_x + normal_y) * 16);
}

/* The map of WORK_CROWD has walls round it, and pillars. The circles cover half of its floor. */
enum { MAP_TILES = 84, MAP_TILE_SIDE = 16, WALKING_SPEED = 60, CROWD_DRAG = 4 };

bool map_has_wall(int column, int row);

/* Where a circle of WORK_CROWD begins. None overlaps another, or a wall. */
Position crowd_start(int circle);

/* Its acceleration, which against the drag brings it to walking speed. Each turns once a second. */
static inline Velocity crowd_heading(int circle, int step)
{
    static const Velocity ways[] = {{1, 0},  {0.6F, 0.8F},   {0, 1},  {-0.8F, 0.6F},
                                    {-1, 0}, {-0.6F, -0.8F}, {0, -1}, {0.8F, -0.6F}};
    const uint32_t turn = (uint32_t)(circle + step) / STEPS_PER_SECOND;
    const Velocity way = ways[((uint32_t)circle * 0x9e3779b9U + turn) * 0x85ebca6bU >> 29];
    return (Velocity){way.x * WALKING_SPEED * CROWD_DRAG, way.y * WALKING_SPEED * CROWD_DRAG};
}

/* Engines push circles differently, so the checksum counts those that the walls have kept out. */
bool crowd_is_on_floor(float x, float y);

#endif
