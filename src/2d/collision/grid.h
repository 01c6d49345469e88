/* Finds the solids near a place. It depends on nothing but the list that it is built from.
 *
 * There is a hashed grid for each size, each with cells four times as wide as the last. A solid
 * lies in one cell, of the finest grid that it fits, so that no mix of sizes is slow. */
#ifndef TW_2D_GRID_H
#define TW_2D_GRID_H

#include "2d/collision/solid.h"
#include "base/memory.h"

enum { TW2_GRID_LEVELS = 12 };

typedef struct tw2_grid_entry {
    tkw_point low, high; /* its bounds */
    int32_t column, row;
    uint32_t layers, solid;
} tw2_grid_entry;

typedef struct tw2_grid_level {
    double cells_per_unit;
    uint32_t first_bucket, mask;
    uint32_t count, layers; /* of its solids */
} tw2_grid_level;

/* All zero is an empty one. */
typedef struct tw2_grid {
    tw2_grid_level levels[TW2_GRID_LEVELS];
    TW_ARRAY(uint32_t) starts; /* of each bucket's entries, and then the end */
    TW_ARRAY(tw2_grid_entry) entries;
} tw2_grid;

/* If memory runs out, it is left empty. */
bool tw2_grid_build(tw2_grid *grid, const tkw_allocator *allocator, const tw2_solid *solids,
                    uint32_t count);
void tw2_grid_release(tw2_grid *grid, const tkw_allocator *allocator);

/* Visits the index of each solid that is in one of `layers`, and whose bounds meet those of `near`,
 * until a visit returns false. */
void tw2_grid_search(const tw2_grid *grid, const tw2_solid *near, uint32_t layers,
                     bool (*visit)(uint32_t solid, void *data), void *data);

#endif
