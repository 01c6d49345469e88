/* Terrain for tests: a grid of tiles that is written as text.
 *
 * '#' is a box, '/' and '\' are slopes of 45 degrees, '=' is a box that is one-way, 'o' is a circle
 * and '^' is a box in the layer SPIKES. */
#ifndef TESTS_2D_LEVEL_H
#define TESTS_2D_LEVEL_H

#include "2d/stage.h"

enum { TILE = 16, MOST_TILES = 4096, SPIKES = 1 << 4 };

typedef struct Level {
    int32_t columns, rows;
    uint8_t tiles[MOST_TILES];
} Level;

TKW_EXTERN(Level);

void add_level_terrain(tkw_world *to);

/* Adds that kind of terrain to `world`, and spawns a level at the origin. */
#define spawn_level(...) spawn_level_of(WORDS(__VA_ARGS__))
tkw_entity spawn_level_of(const char *const *rows);

#endif
