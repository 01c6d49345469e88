/* Reading one layer's cells, as they are now. */
#ifndef TW_2D_CELLS_H
#define TW_2D_CELLS_H

#include "2d/maps/changes.h"
#include "2d/maps/geometry.h"

typedef struct tw2_cells {
    const tw2_map *map;
    const tw2_layer *layer;
    const tkw_tile_layer2d *component;
    uint64_t chunk_key; /* of the last that was read */
    const tkw_tile *chunk;
} tw2_cells;

/* False if there is no such map, or it has no such layer. */
bool tw2_open_cells(tw2_cells *cells, tw2_maps *maps, const tkw_tile_layer2d *layer);

typedef void tw2_cell_visit(void *user, tkw_cell cell, tkw_tile tile);

/* Visits, in the order of drawing, each cell that is not empty and whose tile could meet `box`.
 * `reach` is how far from its cell's foot a tile can lie. */
void tw2_visit_cells(tw2_cells *cells, tkw_bounds box, tkw_bounds reach, tw2_cell_visit *visit,
                     void *user);

#endif
