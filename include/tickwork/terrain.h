/* Terrain: fixed shapes that are not entities, such as the tiles of a map. Part of tickwork-2d.
 *
 * A level format says which component marks its terrain, and gives two functions. The library then
 * asks for the shapes near a place whenever it needs them, and keeps none. So terrain of any size
 * costs nothing where nothing is, and a change to it counts at once. It stops solids, and takes
 * part in contacts and casts. See docs/collisions.md.
 */
#ifndef TICKWORK_TERRAIN_H
#define TICKWORK_TERRAIN_H

#include <tickwork/transform.h>

/* The most points that one shape of terrain has. Split a larger or a concave polygon. */
#define TKW_MAX_CORNERS 8

/* An upright box, from its least x and y to its greatest. */
typedef struct tkw_bounds {
    tkw_point low, high;
} tkw_bounds;

/* One shape, in the space of its terrain's entity. One point with a radius is a circle, two points
 * are a line, and more are the corners of a convex polygon, in order, either way round. Shapes may
 * abut or overlap, and nothing catches on the seams between them. */
typedef struct tkw_terrain_shape {
    int count; /* of points, from 1 to TKW_MAX_CORNERS */
    tkw_point points[TKW_MAX_CORNERS];
    float radius;        /* of a circle; otherwise unused */
    uint32_t layers;     /* a bit for each that it is in. Zero: the first */
    bool one_way;        /* it stops only what comes down on it from above */
    int32_t column, row; /* its cell, or any two numbers: contacts and hits pass them on */
} tkw_terrain_shape;

/* What the library asks of one entity's terrain. */
typedef struct tkw_terrain_request {
    tkw_world *world;
    tkw_entity entity;
    const void *value; /* the entity's component of the descriptor's .type */
    void *user;        /* the descriptor's */

    /* The rest is for `shapes`. The box is finite, is in the entity's own space, and meets the
     * extent, though it may reach past it. Shapes that are in none of the layers may be left out.
     */
    tkw_bounds box;
    uint32_t layers;
    void (*found)(const struct tkw_terrain_request *request, const tkw_terrain_shape *shape);
} tkw_terrain_request;

/* Where an entity's terrain lies, in its own space. */
typedef struct tkw_terrain_extent {
    tkw_bounds bounds; /* round all its shapes */
    float cell;        /* about how wide one shape is. A long cast asks for a few cells at a time.
                          Zero: it has no shapes */
} tkw_terrain_extent;

/* A kind of terrain, for tkw_terrain_add.
 *
 * Both functions run on any thread, on several at once, and in other systems' batches. So they must
 * change nothing, and cannot get components. They may read the request's .value and .user, whatever
 * those lead to, and services and parts. Their answers must depend only on simulation state and on
 * what never changes, such as a level's file. */
typedef struct tkw_terrain_desc {
    /* Each enabled, shared entity with this component is terrain, and is placed by its world
     * matrix. The type must be .stable, and not a tag. */
    const tkw_type *type;
    void *user;

    /* It is asked often, so it should take no longer for a large level than for a small one. */
    tkw_terrain_extent (*extent)(const tkw_terrain_request *request);

    /* Calls request->found(request, &shape) once for each shape that meets the request's box, in a
     * repeatable order. It may give others nearby too. */
    void (*shapes)(const tkw_terrain_request *request);
} tkw_terrain_desc;

/* Adds a kind of terrain, before or after tkw_2d_add. A second kind with the same type is
 * TKW_ERROR_NAME. In a batch: refused. */
TKW_API tkw_status tkw_terrain_add(tkw_world *world, const tkw_terrain_desc *desc);

#endif
