/* Drawing tile layers and tile sprites, in their turn among the render targets. */
#ifndef TW_2D_TILES_H
#define TW_2D_TILES_H

#include "2d/drawing/renderer.h"
#include "2d/maps/cells.h"

/* A layer or a sprite that is waiting for its turn. */
typedef struct tw2_tile_job {
    const tkw_tile_look *look;
    const tkw_tile_layer2d *layer; /* one of these two */
    const tkw_tile_sprite2d *sprite;
    tkw_entity entity;
    tkw_matrix matrix; /* to pixels */
} tw2_tile_job;

/* Lists them all. The queue must then be drawn to its end, which frees it. */
typedef struct tw2_tile_queue {
    tw2_renderer *renderer;
    tw2_maps *maps;
    TW_ARRAY(tw2_tile_job) jobs;
    uint32_t done;
} tw2_tile_queue;

tw2_tile_queue tw2_queue_tiles(tw2_renderer *renderer, tkw_matrix from_world);

/* Draws those whose z is not above `z`. NaN is the highest. */
void tw2_draw_tiles_up_to(tw2_tile_queue *queue, float z);
void tw2_finish_tiles(tw2_tile_queue *queue);

/* A tile's pixels. */
typedef struct tw2_tile_art {
    const tkw_tileset_desc *set;
    const tw2_image *image;
    tkw_rect source;
} tw2_tile_art;

/* False if the tile has none. Only a failure to load an image is reported. */
bool tw2_find_tile_art(tw2_assets *assets, const tw2_map *map, tkw_tile tile, tw2_tile_art *art,
                       tkw_error *error);

/* The stamp of those pixels with a tile's flips, or NULL on failure. */
const tw2_stamp *tw2_tile_stamp(tw2_atlas *atlas, const tw2_tile_art *art, tkw_tile flips,
                                bool smooth);

/* The tile that an animated one shows at a moment, with the same flips. */
tkw_tile tw2_tile_shown(const tw2_map *map, tkw_tile tile, tkw_time now);

/* Loads the maps that entities name, and the images of the tiles that they show. */
void tw2_check_maps(tkw_world *world, tw2_assets *assets, tkw_error *failure);

#endif
