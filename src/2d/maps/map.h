/* A map in memory. It never changes, so any thread can read it. */
#ifndef TW_2D_MAP_H
#define TW_2D_MAP_H

#include "2d/common/resource.h"
#include "base/arena.h"
#include "base/map.h"

/* Cells are kept in square chunks, and only where there are some. */
enum { TW2_CHUNK_BITS = 4, TW2_CHUNK_SIDE = 1 << TW2_CHUNK_BITS };

/* No cell is further from the first, so a column or a row is exact in a float. */
enum { TW2_FURTHEST_CELL = 1 << 20 };

typedef struct tw2_layer {
    tw_map chunks;
    bool has_shapes;
} tw2_layer;

typedef struct tw2_map {
    tw_arena arena;
    tkw_point cell; /* its size */
    bool isometric, leftwards, upwards;
    bool has_shapes; /* some tile has */
    tkw_rect area;
    tkw_tileset_desc *tilesets;
    size_t tileset_count;
    tw_map tiles; /* from a number to its tkw_tile_desc */
    TW_ARRAY(tw2_layer) layers;

    /* How far from the bottom left corner of its cell a tile's shapes can lie, and its picture. */
    tkw_bounds shape_reach, art_reach;
    tkw_error failure; /* in place of all that */
} tw2_map;

/* `map` starts as zeros, and must be released after a failure too. */
tkw_status tw2_map_build(tkw_world *world, tw2_map *map, const tkw_map_desc *desc);
void tw2_map_release(tw2_map *map, const tkw_allocator *allocator);

/* NULL if the tile has none. Flips are ignored. */
const tkw_tileset_desc *tw2_tileset_of(const tw2_map *map, tkw_tile tile);

static inline const tkw_tile_desc *tw2_tile_desc(const tw2_map *map, tkw_tile tile)
{
    return tw_map_get(&map->tiles, tile & TKW_TILE_NUMBER);
}

static inline uint64_t tw2_chunk_key(tkw_cell cell)
{
    const uint64_t column = (uint32_t)(cell.column + TW2_FURTHEST_CELL) >> TW2_CHUNK_BITS;
    const uint64_t row = (uint32_t)(cell.row + TW2_FURTHEST_CELL) >> TW2_CHUNK_BITS;
    return (row + 1) << 32 | column;
}

static inline size_t tw2_place_in_chunk(tkw_cell cell)
{
    return (uint32_t)cell.row % TW2_CHUNK_SIDE * TW2_CHUNK_SIDE +
           (uint32_t)cell.column % TW2_CHUNK_SIDE;
}

static inline bool tw2_map_has_cell(const tw2_map *map, tkw_cell cell)
{
    const tkw_rect area = map->area;
    return cell.column >= area.x && cell.column < area.x + area.width && cell.row >= area.y &&
           cell.row < area.y + area.height;
}

/* A world's maps, by name. */
typedef struct tw2_maps tw2_maps;

/* NULL if the world has never had any use for them. */
tw2_maps *tw2_maps_find(tkw_world *world);
tw2_maps *tw2_maps_need(tkw_world *world, tkw_error *error);

/* Reads the map if it has not been added. NULL on failure, which goes to `error`, or if that is
 * NULL to the log, the first time. */
const tw2_map *tw2_find_map(tw2_maps *maps, const char *name, tkw_error *error);

/* Reads the map if it can. A failure is left to tw2_find_map, as the program may yet add the map or
 * say where its files are. */
void tw2_try_map(tw2_maps *maps, const char *name);

#endif
