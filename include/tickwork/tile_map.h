/* Tile maps. Part of tickwork-2d; see docs/maps.md. tiled.h loads them from Tiled's files.
 *
 * A *map* is a grid of *cells* in numbered *layers*, with the *tiles* that the cells can hold. As
 * an image is, it is a definition and not simulation state, so a component holds only its name.
 * Only the tiles that are changed in play are state. All of this needs TKW_2D_MAPS.
 */
#ifndef TICKWORK_TILE_MAP_H
#define TICKWORK_TILE_MAP_H

#include <tickwork/render.h>
#include <tickwork/terrain.h>

/* The most layers of cells that a map has. */
#define TKW_MAX_MAP_LAYERS 1024

/* The most cells that a map has: in the rectangle round its layers, and in all its layers together.
 */
#define TKW_MAX_MAP_CELLS (1 << 26)

/* A tile's number, from one, with any of the flips below. Zero is an empty cell. */
typedef uint32_t tkw_tile;

/* The bits of a tkw_tile that are its number. */
#define TKW_TILE_NUMBER 0x0fffffffU

/* Swaps a tile's x and y, before the other flips. With TKW_TILE_FLIP_X it is a clockwise turn. */
#define TKW_TILE_FLIP_DIAGONAL 0x20000000U

/* Turns a tile upside down. */
#define TKW_TILE_FLIP_Y 0x40000000U

/* Swaps a tile's left and right. */
#define TKW_TILE_FLIP_X 0x80000000U

/* The place of a cell in its layer. */
typedef struct tkw_cell {
    int32_t column, row;
} tkw_cell;

/* A run of tiles, from .first up to the next tileset's, which are cut from an image row by row. */
typedef struct tkw_tileset_desc {
    tkw_tile first;
    const char *image;   /* see assets.h. NULL: each tile has its own, or none */
    int width, height;   /* of a tile. Zero: a cell's */
    int margin, spacing; /* before the image's first tile, and between two */
    uint32_t clear;      /* 0xffRRGGBB: this colour in its images is transparent. Zero: none */
    tkw_point offset;    /* a tile stands on its cell's bottom left corner, and is moved by this */
    bool fits_cell;      /* a tile is drawn at a cell's size */
    bool keeps_aspect;   /* a tile that is drawn at another size is not stretched, but centred */
} tkw_tileset_desc;

/* One frame of an animated tile. */
typedef struct tkw_tile_frame {
    tkw_tile tile; /* what is shown */
    tkw_time duration;
} tkw_tile_frame;

/* What one tile has beyond its tileset. */
typedef struct tkw_tile_desc {
    tkw_tile tile;
    uint32_t layers; /* of collision, for its shapes that give none. Zero: its layer's */
    bool solid;      /* it fills its cell, in place of any .shapes */
    bool one_way;    /* all its shapes are; see tkw_terrain_shape */

    const char *image; /* its own. NULL: its part of the tileset's */
    tkw_rect source;   /* the part of .image that it shows. No size: all of it */
    int width, height; /* of all of .image, if it is in cells. Zero: its tileset's tiles' */

    const tkw_tile_frame *frames; /* they repeat, by the world's time */
    size_t frame_count;
    const tkw_terrain_shape *shapes; /* in pixels from its top left corner */
    size_t shape_count;
    const char *properties; /* any text, for tkw_tile_properties */
} tkw_tile_desc;

/* A rectangle of one layer's cells. */
typedef struct tkw_cells_desc {
    int layer; /* from zero */
    tkw_rect area;
    const tkw_tile *tiles; /* row by row. NULL: they are empty, but can be set in play */
} tkw_cells_desc;

/* A map, for tkw_map_add. */
typedef struct tkw_map_desc {
    const char *name;
    int cell_width, cell_height;

    /* Cells are diamonds. Columns go down to the right and rows down to the left, from the top
     * corner of the first cell. */
    bool isometric;
    bool leftwards, upwards; /* the order in which other cells are drawn, where tiles overlap */

    const tkw_tileset_desc *tilesets; /* in order of .first */
    size_t tileset_count;
    const tkw_tile_desc *tiles;
    size_t tile_count;
    const tkw_cells_desc *cells;
    size_t cells_count;
} tkw_map_desc;

/* Adds a copy of a map. It replaces any of the same name, unless it fails. `error` may be NULL.
 * In a batch: refused. */
TKW_API tkw_status tkw_map_add(tkw_world *world, const tkw_map_desc *desc, tkw_error *error);

/* Reads a map's file and calls tkw_map_add, or says in `error` why not. */
typedef tkw_status tkw_map_reader(tkw_world *world, const char *name, tkw_error *error);

/* Sets what reads a map that is needed and has not been added, as after a load. tkw_tiled_add calls
 * it. In a batch: refused. */
TKW_API tkw_status tkw_map_set_reader(tkw_world *world, tkw_map_reader *reader);

/* How a layer or a single tile is drawn. It is shared state, even where render targets are local.
 */
typedef struct tkw_tile_look {
    float z;         /* as a render target's. At an equal .z, tiles are behind those */
    int32_t order;   /* among tiles of equal .z */
    tkw_colour tint; /* white by default */
    bool hidden;
    bool additive;
    bool smooth; /* otherwise its pixels stay square */

    /* How much of the camera's movement it follows: none is like the rest of the world, and 1 stays
     * in the view. It is in its own place when the middle of the view is at .origin. */
    tkw_point follows, origin;
} tkw_tile_look;

/* Which of a layer's cells are solid. In a scene: "shaped", "full" or "open". */
typedef enum tkw_solidity {
    TKW_TILES_SHAPED, /* as each tile says */
    TKW_TILES_FULL,   /* all of every cell that is not empty */
    TKW_TILES_OPEN
} tkw_solidity;

/* "tkw.TileChange": a cell that has another tile than its map gives it. */
typedef struct tkw_tile_change {
    int32_t column, row;
    tkw_tile tile;
    uint32_t links[4]; /* the library's own, for finding a cell. It fills them in */
} tkw_tile_change;

/* "tkw.TileLayer2D": draws one layer of a map by the entity's world matrix, and is terrain. A
 * braced list has no .look.tint and so is invisible; begin with tkw_tile_layer or tkw_add. */
typedef struct tkw_tile_layer2d {
    tkw_string map;
    int32_t layer;
    tkw_solidity solid;
    uint32_t layers; /* of collision, for the shapes that give none. Zero: the first */
    bool one_way;    /* all its shapes are */
    tkw_tile_look look;

    /* What tkw_tile_set has changed. They can be given with a whole layer, but must not be written
     * to in a stored one. */
    TKW_ARRAY_OF(tkw_tile_change) changes;
} tkw_tile_layer2d;

/* "tkw.TileSprite2D": draws one of a map's tiles by the entity's world matrix. It is not solid. */
typedef struct tkw_tile_sprite2d {
    tkw_string map;
    tkw_tile tile;
    float width, height;     /* zero: the tile's */
    float pivot_x, pivot_y;  /* the part of it that is at the entity's origin, from 0 to 1 */
    bool repeat_x, repeat_y; /* it fills the view that way */
    tkw_tile_look look;
} tkw_tile_sprite2d;

/* "tkw.Obstacle2D": terrain of a few shapes, in the entity's space. */
typedef struct tkw_obstacle2d {
    TKW_ARRAY_OF(tkw_terrain_shape) shapes;
} tkw_obstacle2d;

/* The descriptor of tkw_tile_layer2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_tile_layer2d);

/* The descriptor of tkw_tile_sprite2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_tile_sprite2d);

/* The descriptor of tkw_obstacle2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_obstacle2d);

/* A tile layer for tkw_set. It borrows the name until it is set. In a batch: allowed. */
TKW_API tkw_tile_layer2d tkw_tile_layer(const char *map, int layer);

/* The rectangle round all the cells of a layer's map. Zeros on failure. In a batch: allowed, if
 * tkw_tile_layer2d is in .looks_up. */
TKW_API tkw_rect tkw_map_area(tkw_world *world, tkw_entity layer);

/* The tile in one of a layer's cells. Zero if that is empty or outside the map, and on failure.
 * In a batch: allowed, if tkw_tile_layer2d is in .looks_up. */
TKW_API tkw_tile tkw_tile_at(tkw_world *world, tkw_entity layer, tkw_cell cell);

/* Changes one cell of a layer, at once. A cell outside tkw_map_area is TKW_ERROR_ARGUMENT. For a
 * shared layer in a local callback, and in a batch: refused. */
TKW_API tkw_status tkw_tile_set(tkw_world *world, tkw_entity layer, tkw_cell cell, tkw_tile tile);

/* The .properties of a tile of a layer's map, or "". They hold until the map is replaced.
 * In a batch: allowed, if tkw_tile_layer2d is in .looks_up. */
TKW_API const char *tkw_tile_properties(tkw_world *world, tkw_entity layer, tkw_tile tile);

/* The cell of a layer that a point of the world is in. Zeros on failure. In a batch: allowed, if
 * tkw_tile_layer2d and tkw_transform2d are in .looks_up. */
TKW_API tkw_cell tkw_cell_at(tkw_world *world, tkw_entity layer, tkw_point point);

/* Where in the world the middle of a layer's cell is. Zeros on failure. In a batch: allowed, if
 * tkw_tile_layer2d and tkw_transform2d are in .looks_up. */
TKW_API tkw_point tkw_cell_centre(tkw_world *world, tkw_entity layer, tkw_cell cell);

#endif
