/* Loading a level. It is read whole, into a map's descriptor and a list of the entities to make.
 * Only if all of that is sound is the world touched. */
#ifndef TW_TILED_LEVEL_H
#define TW_TILED_LEVEL_H

#include "tiled/node.h"

#define TWT_NONE SIZE_MAX

/* A flag that Tiled leaves in a tile's number after a map has stopped being hexagonal. */
#define TWT_HEXAGON_TURN 0x10000000U

/* A custom property. Those of a class or a list are flattened, as "Health.points" or "loot[0]". A
 * list's items follow the list itself, which has an empty value. */
typedef struct twt_property {
    const char *name, *value;
    const twt_node *node;
    struct twt_property *next;
} twt_property;

/* A layer or an object, which becomes an entity. */
typedef struct twt_thing {
    const twt_node *node;
    size_t parent; /* among the things, or TWT_NONE for the level's own entity */
    tkw_point position;
    float rotation;
    tkw_tiled_object about;
    const twt_property *properties;
    tkw_value look; /* a tile layer, a tile sprite, a text or nothing */
    tkw_obstacle2d obstacle;
} twt_thing;

/* What a tileset or a tile has beyond its descriptor. */
typedef struct twt_tileset {
    const twt_node *node;
    int alignment;
} twt_tileset;

typedef struct twt_tile {
    const char *kind;
    const twt_node *properties[2]; /* its own, and those of its group of shapes before Tiled 1.1 */
} twt_tile;

/* What a layer or an object takes from the groups above it. */
typedef struct twt_setting {
    size_t parent;
    tkw_tile_look look;
    float opacity; /* without the tint's, for a text */
    bool has_z;
    tkw_solidity solid;
    uint32_t layers;
    bool one_way;
} twt_setting;

/* From an object's coordinates to pixels. They differ in an isometric grid. */
typedef struct twt_grid {
    bool isometric;
    tkw_point cell;
    tkw_point origin;
} twt_grid;

typedef struct twt_level {
    twt_files files;
    const twt_node *root;
    twt_grid grid;
    bool infinite;

    TW_ARRAY(tkw_tileset_desc) tilesets;
    TW_ARRAY(twt_tileset) tileset_notes;
    TW_ARRAY(tkw_tile_desc) tiles;
    TW_ARRAY(twt_tile) tile_notes;
    tw_map tile_indices;  /* from a tile's number */
    tw_map tileset_files; /* from a file's root node to the number of its first tile */
    tkw_tile spare_tile;  /* the next for what the map gives no number, such as an image layer */

    TW_ARRAY(tkw_cells_desc) cells;
    int cell_layers;
    size_t cell_count;

    TW_ARRAY(twt_thing) things;
    TW_ARRAY(tkw_terrain_shape) shapes; /* of the tile or the object that is being read */
    uint64_t polygon_work;
    int next_z;
    int32_t next_order;
    tkw_bounds offsets; /* round all the layers', and zero */

    tkw_map_desc map;
    tkw_tiled_map about;
    const twt_property *properties;
} twt_level;

/* level.c. `text` is NULL for the file. The level must be closed after a failure too. */
bool twt_read_level(twt_level *level, tkw_world *world, const char *name, const twj_span *text);
void twt_close_level(twt_level *level);

/* tilesets.c */
void twt_read_tilesets(twt_level *level);

/* The tile of an object, whose template may number tiles its own way. Zero if it has none. */
tkw_tile twt_object_tile(twt_level *level, const twt_node *object);

/* Makes a tile of an image layer's image. Zero if it has none. */
tkw_tile twt_image_tile(twt_level *level, const twt_node *layer);

/* Indices, or TWT_NONE. */
size_t twt_find_tileset(const twt_level *level, tkw_tile tile);
size_t twt_find_tile(const twt_level *level, tkw_tile tile);

/* An object's, a tile's or a layer's class, or NULL. */
const char *twt_class_of(const twt_node *node);

/* cells.c: reads a tile layer's data as the next layer of the map. */
void twt_read_cells(twt_level *level, const twt_node *layer);

/* layers.c */
void twt_read_layers(twt_level *level);

/* A thing with all that layers and objects have in common. `tile` may be NULL. It changes `setting`
 * by the thing's own properties. */
twt_thing twt_begin_thing(twt_level *level, const twt_node *node, const twt_tile *tile,
                          twt_setting *setting);

/* objects.c */
void twt_read_objects(twt_level *level, const twt_node *layer, const twt_setting *setting);

/* Gives an object its template's as a .base, if it names one. */
void twt_use_template(twt_files *files, twt_node *node);

/* outline.c: the shape of an object that is not a tile. */
typedef struct twt_outline {
    tkw_tiled_shape shape;
    tkw_point *points; /* in pixels from the object's position, before it is turned */
    size_t count;
    float radius;     /* of a circle, which has one point */
    tkw_point middle; /* where its entity goes */
} twt_outline;

twt_outline twt_read_outline(twt_files *files, const twt_node *object, const twt_grid *grid);
tkw_point twt_project(const twt_grid *grid, float x, float y); /* without .origin */

/* An object's width and height. Both are its template's, unless it has both of its own. */
tkw_point twt_object_size(twt_files *files, const twt_node *object);

/* The node that gives an object its shape, which may be its template's. NULL for a rectangle. */
const twt_node *twt_shape_node(const twt_node *object, tkw_tiled_shape *shape);

/* From the space of an object's outline to that of its layer. */
tkw_matrix twt_object_matrix(twt_files *files, const twt_node *object, const twt_grid *grid);

/* convex.c: adds an outline to .shapes, in convex pieces that are otherwise like `model`. */
void twt_add_shapes(twt_level *level, const twt_node *object, const twt_outline *outline,
                    tkw_matrix matrix, tkw_terrain_shape model);

/* Moves .shapes to lasting memory. */
tkw_terrain_shape *twt_keep_shapes(twt_level *level, size_t *count);

/* properties.c. The first takes <properties> nodes, any of which may be NULL, and the earliest
 * that has a name gives its value, with all the members or items of that. */
const twt_property *twt_gather(twt_files *files, const twt_node *const *lists, size_t count);
const twt_property *twt_properties_of(twt_files *files, const twt_node *node);
const char *twt_properties_text(twt_files *files, const twt_property *properties);

static inline bool twt_is_list(const twt_node *property)
{
    return twt_is(twt_text(property, "type"), "list");
}

/* Reads "solid", "one_way", "layers" and "z". A value of another kind is left to the game. */
void twt_adjust_setting(twt_setting *setting, const twt_property *properties);

/* spawn.c: makes the things below `root`. After a failure none is left. */
bool twt_spawn_things(twt_level *level, tkw_entity root);

/* fields.c: sets an entity's components from properties. `objects` leads from an id to a handle's
 * address, and `prefab` may be NULL. */
void twt_set_fields(twt_files *files, tkw_entity entity, const char *prefab,
                    const twt_property *properties, const tw_map *objects);

#endif
