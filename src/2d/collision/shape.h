/* Colliders in the world's space. */
#ifndef TW_2D_SHAPE_H
#define TW_2D_SHAPE_H

#include "2d/collision/hull.h"

/* In place of a radius. A box is a parallelogram, as one in a stretched parent is. For terrain,
 * .across, .down and .centre are the columns of its matrix. */
enum { TW2_BOX = -1, TW2_TERRAIN = -2 };

typedef struct tw2_shape {
    tkw_entity entity;
    tkw_point centre;
    tkw_point across, down; /* from the centre to the middles of two sides */
    float radius;
    uint32_t layers, seeks;
} tw2_shape;

TKW_EXTERN(tw2_shape);

static inline bool tw2_is_circle(const tw2_shape *shape)
{
    return shape->radius >= 0;
}

/* Half of its shadow on an axis of length one. */
static inline float tw2_shape_shadow(const tw2_shape *shape, tkw_point axis)
{
    return fabsf(tw2_dot(shape->across, axis)) + fabsf(tw2_dot(shape->down, axis)) +
           TW_MAX(shape->radius, 0);
}

/* Half the width and half the height of the upright box round it. */
static inline tkw_point tw2_shape_reach(const tw2_shape *shape)
{
    const float radius = TW_MAX(shape->radius, 0);
    return (tkw_point){fabsf(shape->across.x) + fabsf(shape->down.x) + radius,
                       fabsf(shape->across.y) + fabsf(shape->down.y) + radius};
}

static inline bool tw2_shape_is_finite(const tw2_shape *shape)
{
    const tkw_point reach = tw2_shape_reach(shape);
    return tw2_is_finite(reach.x + reach.y + fabsf(shape->centre.x) + fabsf(shape->centre.y) +
                         shape->radius);
}

/* It leaves .entity at zero. False if it is flat or not finite, and so overlaps nothing. */
TW_INLINE bool tw2_shape_make(tw2_shape *shape, const tkw_collider2d *collider, tkw_matrix m)
{
    *shape = (tw2_shape){.centre = tw2_apply(m, collider->x, collider->y),
                         .layers = collider->layers ? collider->layers : 1,
                         .seeks = collider->seeks};
    if (collider->width != 0 || collider->height != 0) {
        shape->across = (tkw_point){m.xx * collider->width / 2, m.yx * collider->width / 2};
        shape->down = (tkw_point){m.xy * collider->height / 2, m.yy * collider->height / 2};
        shape->radius = TW2_BOX;
    } else {
        shape->radius = fabsf(collider->radius) * tw2_larger_scale(m);
    }
    return tw2_is_sound(m) && tw2_shape_is_finite(shape);
}

/* The upright box that has these bounds. */
static inline tw2_shape tw2_box_round(tkw_bounds bounds, uint32_t layers, uint32_t seeks)
{
    const tkw_point half = tw2_times(tw2_minus(bounds.high, bounds.low), 0.5F);
    return (tw2_shape){.centre = tw2_plus(bounds.low, half),
                       .across = {half.x, 0},
                       .down = {0, half.y},
                       .radius = TW2_BOX,
                       .layers = layers,
                       .seeks = seeks};
}

void tw2_box_hull(const tw2_shape *shape, tw2_hull *hull);

static inline void tw2_shape_hull(const tw2_shape *shape, tw2_hull *hull)
{
    if (tw2_is_circle(shape))
        tw2_hull_circle(hull, shape->centre, shape->radius);
    else
        tw2_box_hull(shape, hull);
}

/* Two at one spot are sent opposite ways. */
static inline float tw2_tie_of(const tw2_shape *a, const tw2_shape *b)
{
    return a->entity.index < b->entity.index ? -1.0F : 1.0F;
}

bool tw2_boxes_overlap(const tw2_shape *a, const tw2_shape *b, tw2_parting *parting);

/* Whether they overlap, and how to move `a` so that they do not. Otherwise the depth is not above
 * zero. */
TW_INLINE bool tw2_shapes_overlap(const tw2_shape *a, const tw2_shape *b, tw2_parting *parting)
{
    if (TW_UNLIKELY(!tw2_is_circle(a) || !tw2_is_circle(b)))
        return tw2_boxes_overlap(a, b, parting);
    return tw2_circles_overlap(tw2_minus(a->centre, b->centre), a->radius + b->radius,
                               tw2_tie_of(a, b), parting);
}

#endif
