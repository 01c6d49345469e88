/* Levels from the Tiled map editor, in its XML or JSON formats. See docs/maps.md.
 *
 * This is the library tickwork-tiled. A level becomes one entity, with a child for each layer,
 * whose children are its objects. Paths are UTF-8, and begin where those of images do; see
 * assets.h.
 */
#ifndef TICKWORK_TILED_H
#define TICKWORK_TILED_H

#include <tickwork/2d.h>

/* "tkw.TiledMap": the top entity of a level. Setting one that has a .path and is not .spawned loads
 * the level below its entity, and fills in the rest. That is how a scene names a map. */
typedef struct tkw_tiled_map {
    tkw_string path;
    bool spawned;
    tkw_point low, high;   /* the corners of its picture, in the entity's space */
    tkw_colour background; /* for a camera; nothing draws it. All zero: it has none */
    tkw_string properties; /* for tkw_tiled_property */
} tkw_tiled_map;

/* What an object is in the editor. In a scene: "layer", "rectangle" and so on. */
typedef enum tkw_tiled_shape {
    TKW_TILED_LAYER,
    TKW_TILED_RECTANGLE,
    TKW_TILED_ELLIPSE,
    TKW_TILED_CAPSULE,
    TKW_TILED_POINT,
    TKW_TILED_POLYGON,
    TKW_TILED_POLYLINE,
    TKW_TILED_TILE,
    TKW_TILED_TEXT
} tkw_tiled_shape;

/* "tkw.TiledObject": what the file says of an object or a layer. An object's entity is at its
 * middle, or at its own position if it is a point, a polygon or a polyline. */
typedef struct tkw_tiled_object {
    uint32_t id;
    tkw_tiled_shape shape;
    tkw_string name;
    tkw_string kind; /* its class */
    float width, height;
    TKW_ARRAY_OF(tkw_point) points; /* of a polygon or a polyline, in the entity's space */
    tkw_string properties;          /* for tkw_tiled_property */
} tkw_tiled_object;

/* The descriptor of tkw_tiled_map. */
TKW_EXTERN_API(TKW_DATA_OF_(TILED), tkw_tiled_map);

/* The descriptor of tkw_tiled_object. */
TKW_EXTERN_API(TKW_DATA_OF_(TILED), tkw_tiled_object);

/* Registers those components, adds TKW_2D_MAPS if the world lacks it, and has the world read the
 * maps that a save names. Call it after tkw_2d_add, in every program and peer that will have a
 * level. In a batch: refused. */
TKW_API tkw_status tkw_tiled_add(tkw_world *world);

/* The level that tkw_tiled_load reads. */
typedef struct tkw_tiled_desc {
    const char
        *path; /* the file; or with .text, its name, beside which its other files are found */
    const void *text;
    size_t length; /* of .text in bytes. Zero: it ends at a zero */
} tkw_tiled_desc;

/* Loads a level, and returns its top entity. Destroying that takes the level away. On failure it
 * returns no entity, and none of the level's is left. The cause goes to `error`, or if that is NULL
 * to the log. In a local callback, and in a batch: refused. */
TKW_API tkw_entity tkw_tiled_load(tkw_world *world, const tkw_tiled_desc *desc, tkw_error *error);

/* Finds a custom property in the .properties of a map or an object, or in what tkw_tile_properties
 * gives. Writes its value as text, cut short to fit as snprintf does, and `size` may be zero.
 * False, with an empty value, if there is no such property. In a batch: allowed. */
TKW_API bool tkw_tiled_property(const char *properties, const char *name, char *value, size_t size);

#endif
