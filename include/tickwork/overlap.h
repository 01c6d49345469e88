/* Circles and boxes that overlap. Shapes that only touch do not. Part of tickwork-2d; see
 * docs/collisions.md. */
#ifndef TICKWORK_OVERLAP_H
#define TICKWORK_OVERLAP_H

#include <tickwork/transform.h>

/* "tkw.Collider2D": a box if it has a width or a height, and otherwise a circle. It follows the
 * world matrix. A circle stays round, and grows by the larger scale. */
typedef struct tkw_collider2d {
    float radius;
    float width, height;
    float x, y;      /* its centre, in the entity's space */
    uint32_t layers; /* a bit for each that it is in. Zero: the first */
    uint32_t seeks;  /* the layers whose overlaps it is told of */
} tkw_collider2d;

/* "tkw.Overlap2D": an event that each run of the system sends to a collider, for each one that it
 * seeks and overlaps. None is sent once either has been destroyed. */
typedef struct tkw_overlap2d {
    tkw_entity other;
    float normal_x, normal_y; /* moving this way by .depth would free the target */
    float depth;
} tkw_overlap2d;

/* The descriptor of tkw_collider2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_collider2d);

/* The descriptor of tkw_overlap2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_overlap2d);

/* Whether two colliders overlap where they are now, whatever their layers. `overlap`, unless NULL,
 * gets what `entity` would be sent. It needs no system. In a batch: allowed, if tkw_collider2d and
 * tkw_transform2d are in .looks_up. */
TKW_API bool tkw_overlap(tkw_world *world, tkw_entity entity, tkw_entity other,
                         tkw_overlap2d *overlap);

/* Finds the living colliders that overlap `shape`, which is in the world's space, where the system
 * last saw them. A .seeks of zero finds every layer, and a shape with no size is a point. Writes up
 * to `most`, in a repeatable order, and returns how many there are: zero, with a message, if the
 * world lacks TKW_2D_OVERLAPS. In a batch: allowed. */
TKW_API size_t tkw_overlapping(tkw_world *world, const tkw_collider2d *shape, tkw_entity *found,
                               size_t most);

#endif
