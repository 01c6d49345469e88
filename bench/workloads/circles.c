#include "workloads/circles.h"

#include <stdlib.h>

#include "harness/host.h"

enum { MARGIN = 20, BLOCK = 7, PILLAR = 2, SPACING = 11 };

static float any_place(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return MARGIN + (float)((*seed >> 33) % ((uint64_t)(FIELD_SIDE - 2 * MARGIN) * 8)) / 8;
}

Position *circle_homes(int count)
{
    Position *homes = malloc((size_t)count * sizeof *homes);
    if (!homes) host_fail("out of memory");
    uint64_t seed = 1;
    for (int i = 0; i < count; i++) {
        homes[i].x = any_place(&seed);
        homes[i].y = any_place(&seed);
    }
    return homes;
}

bool map_has_wall(int column, int row)
{
    return column <= 0 || row <= 0 || column >= MAP_TILES - 1 || row >= MAP_TILES - 1 ||
           (column % BLOCK < PILLAR && row % BLOCK < PILLAR);
}

bool crowd_is_on_floor(float x, float y)
{
    const float side = MAP_TILES * MAP_TILE_SIDE;
    return x > 0 && y > 0 && x < side && y < side &&
           !map_has_wall((int)(x / MAP_TILE_SIDE), (int)(y / MAP_TILE_SIDE));
}

/* A lattice, in a scattered order, without the places that are too near a wall. */
Position crowd_start(int circle)
{
    enum { SIDE = MAP_TILES * MAP_TILE_SIDE / SPACING, PLACES = SIDE * SIDE, STRIDE = 7919 };
    static Position places[PLACES];
    static int count;
    for (int i = 0, is_first = !count; is_first && i < PLACES; i++) {
        const int place = i * STRIDE % PLACES, row = place / SIDE;
        const float x = (float)(place % SIDE * SPACING), y = (float)(row * SPACING);
        const float r = CIRCLE_RADIUS;
        if (crowd_is_on_floor(x - r, y - r) && crowd_is_on_floor(x + r, y - r) &&
            crowd_is_on_floor(x - r, y + r) && crowd_is_on_floor(x + r, y + r))
            places[count++] = (Position){x, y};
    }
    if (circle >= count) host_fail("the crowd does not fit its map");
    return places[circle];
}
