/* Asking what is near a point, and what lies along a line. Part of tickwork-2d; see
 * docs/collisions.md.
 *
 * These calls see colliders where "tkw.Overlaps2D" last saw them, in the world's space. They leave
 * out those that have been destroyed or disabled since. If the world has neither TKW_2D_OVERLAPS
 * nor TKW_2D_CONTACTS, they find nothing, with a message.
 */
#ifndef TICKWORK_SPACE_H
#define TICKWORK_SPACE_H

#include <tickwork/query.h>
#include <tickwork/transform.h>

/* Something that tkw_nearest or tkw_cast has found. */
typedef struct tkw_hit2d {
    tkw_entity entity;
    tkw_point point;     /* on its outline */
    tkw_point normal;    /* away from it there */
    float distance;      /* from the start. Zero if that is inside it */
    int32_t column, row; /* of terrain's shape; otherwise zero */
} tkw_hit2d;

/* What tkw_nearest looks for. */
typedef struct tkw_nearest_desc {
    tkw_point from;
    float within;      /* zero: any distance */
    uint32_t layers;   /* zero: all */
    tkw_entity except; /* such as the one that asks */
    tkw_query query;   /* which the entity must match */
} tkw_nearest_desc;

/* Finds the `most` colliders whose outlines are nearest to a point, nearest first, and returns how
 * many it has written. Of two at one distance, the lower index comes first. It does not look at
 * terrain. In a batch: allowed. */
TKW_API size_t tkw_nearest(tkw_world *world, const tkw_nearest_desc *desc, tkw_hit2d *hits,
                           size_t most);

/* What tkw_cast sends along a line, and what that can hit. */
typedef struct tkw_cast_desc {
    tkw_point from, to; /* where the shape's centre begins and ends. They must be finite */

    /* A box if it has a width or a height, a circle if it has a radius, and otherwise a ray. */
    float radius;
    float width, height, rotation;

    uint32_t layers;   /* zero: all */
    tkw_entity except; /* such as the one that asks */
    tkw_query query;   /* which the entity must match, be it a collider or terrain */
} tkw_cast_desc;

/* Moves a ray or a shape along a line, and finds the first `most` entities that it meets, in that
 * order. Returns how many it has written. What it begins inside is hit at a distance of zero.
 * One-way terrain is hit only from above. In a batch: allowed. */
TKW_API size_t tkw_cast(tkw_world *world, const tkw_cast_desc *desc, tkw_hit2d *hits, size_t most);

#endif
