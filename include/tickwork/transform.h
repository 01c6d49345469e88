/* Where an entity is. Part of tickwork-2d. */
#ifndef TICKWORK_TRANSFORM_H
#define TICKWORK_TRANSFORM_H

#include <tickwork/type.h>

/* A place or a size in two dimensions. */
typedef struct tkw_point {
    float x, y;
} tkw_point;

/* The descriptor of tkw_point. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_point);

/* Takes (px, py) to (xx * px + xy * py + x, yx * px + yy * py + y). */
typedef struct tkw_matrix {
    float xx, yx, xy, yy, x, y;
} tkw_matrix;

/* "tkw.Transform2D": scales, rotates, then translates, within the nearest ancestor that has one.
 * In a braced list the scale is zero unless you give it, so begin with tkw_at or tkw_add. */
typedef struct tkw_transform2d {
    float x, y, rotation;
    float scale_x, scale_y; /* 1 by default */
    bool own_scale; /* its ancestors place it and turn it, but do not stretch or mirror it */
} tkw_transform2d;

/* The descriptor of tkw_transform2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_transform2d);

/* A transform at (x, y), with a scale of one: tkw_set(world, e, tkw_transform2d, tkw_at(10, 20)).
 * In a batch: allowed. */
TKW_API tkw_transform2d tkw_at(float x, float y);

/* The matrix from the entity's own space to the world's, by the fields as they are now. An entity
 * with no transform is where its parent is. In a batch: allowed, if tkw_transform2d is in
 * .looks_up. */
TKW_API tkw_matrix tkw_world_matrix(tkw_world *world, tkw_entity entity);

/* Where a matrix takes a point. In a batch: allowed. */
TKW_API tkw_point tkw_matrix_apply(tkw_matrix matrix, tkw_point point);

/* The matrix that applies `inner` and then `outer`. In a batch: allowed. */
TKW_API tkw_matrix tkw_matrix_multiply(tkw_matrix outer, tkw_matrix inner);

/* The matrix that undoes this one, or zeros if it has no inverse. In a batch: allowed. */
TKW_API tkw_matrix tkw_matrix_invert(tkw_matrix matrix);

#endif
