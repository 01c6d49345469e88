/* Where a map's cells, tiles and shapes lie in a layer's own space. */
#ifndef TW_2D_GEOMETRY_H
#define TW_2D_GEOMETRY_H

#include "2d/maps/map.h"
#include "2d/space/place.h"

/* The bottom left corner of the box round a cell, on which its tile stands. */
static inline tkw_point tw2_cell_foot(const tw2_map *map, tkw_cell cell)
{
    const float column = (float)cell.column, row = (float)cell.row;
    if (!map->isometric) return (tkw_point){column * map->cell.x, (row + 1) * map->cell.y};
    return (tkw_point){(column - row - 1) * map->cell.x / 2, (column + row + 2) * map->cell.y / 2};
}

static inline tkw_bounds tw2_join_bounds(tkw_bounds a, tkw_bounds b)
{
    return (tkw_bounds){{TW_MIN(a.low.x, b.low.x), TW_MIN(a.low.y, b.low.y)},
                        {TW_MAX(a.high.x, b.high.x), TW_MAX(a.high.y, b.high.y)}};
}

/* The box that a tile of `pixels` is drawn in, when it is given a box of `size` whose top left
 * corner is at the origin. A diagonal flip keeps the bottom left corner where it was. */
tkw_bounds tw2_tile_box(const tkw_tileset_desc *set, tkw_tile tile, tkw_point pixels,
                        tkw_point size);

/* The same for a tile in a cell, from the cell's foot. Its tileset may give it the cell's size. */
tkw_bounds tw2_cell_box(const tw2_map *map, const tkw_tileset_desc *set, tkw_tile tile,
                        tkw_point pixels, tkw_point size);

/* The size of a tile's picture, as its descriptor or else its tileset states it. */
tkw_point tw2_tile_pixels(const tkw_tileset_desc *set, const tkw_tile_desc *tile);

/* From a tile's pixels, with the flips of `flipped`, to its cell's foot. */
tkw_matrix tw2_shapes_matrix(const tw2_map *map, const tkw_tile_desc *tile, tkw_tile flipped);

bool tw2_is_shape(const tkw_terrain_shape *shape);
tkw_terrain_shape tw2_move_shape(const tkw_terrain_shape *shape, tkw_matrix matrix);
tkw_bounds tw2_shape_bounds(const tkw_terrain_shape *shape);

#endif
