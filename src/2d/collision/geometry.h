/* Arithmetic on points and upright boxes. It uses only operations that IEEE 754 rounds correctly,
 * so every platform gives the same bits. */
#ifndef TW_2D_GEOMETRY_H
#define TW_2D_GEOMETRY_H

#include <math.h>

#include "2d/space/place.h"

static inline float tw2_dot(tkw_point a, tkw_point b)
{
    return a.x * b.x + a.y * b.y;
}

static inline tkw_point tw2_plus(tkw_point a, tkw_point b)
{
    return (tkw_point){a.x + b.x, a.y + b.y};
}

static inline tkw_point tw2_minus(tkw_point a, tkw_point b)
{
    return (tkw_point){a.x - b.x, a.y - b.y};
}

static inline tkw_point tw2_times(tkw_point a, float factor)
{
    return (tkw_point){a.x * factor, a.y * factor};
}

/* a + way * times. */
static inline tkw_point tw2_along(tkw_point a, tkw_point way, float times)
{
    return (tkw_point){a.x + way.x * times, a.y + way.y * times};
}

/* A quarter turn. */
static inline tkw_point tw2_turned(tkw_point a)
{
    return (tkw_point){-a.y, a.x};
}

static inline bool tw2_is_zero(tkw_point a)
{
    return a.x == 0 && a.y == 0;
}

static inline bool tw2_is_finite_point(tkw_point a)
{
    return tw2_is_finite(a.x) && tw2_is_finite(a.y);
}

/* The larger of its two magnitudes. */
static inline float tw2_largest(tkw_point a)
{
    return TW_MAX(fabsf(a.x), fabsf(a.y));
}

static inline float tw2_norm(tkw_point a)
{
    const float square = tw2_dot(a, a);
    return TW_LIKELY(square > 1e-30F && square < 1e30F) ? sqrtf(square) : tw2_length(a.x, a.y);
}

/* Zero stays zero. */
static inline tkw_point tw2_unit(tkw_point a)
{
    const float length = tw2_norm(a);
    return length > 0 ? (tkw_point){a.x / length, a.y / length} : (tkw_point){0, 0};
}

/* A direction through a matrix, which does not translate it. */
static inline tkw_point tw2_apply_to_way(tkw_matrix m, tkw_point way)
{
    return (tkw_point){m.xx * way.x + m.xy * way.y, m.yx * way.x + m.yy * way.y};
}

static inline tkw_bounds tw2_round(tkw_point centre, tkw_point reach)
{
    return (tkw_bounds){tw2_minus(centre, reach), tw2_plus(centre, reach)};
}

static inline tkw_bounds tw2_join(tkw_bounds a, tkw_bounds b)
{
    return (tkw_bounds){{TW_MIN(a.low.x, b.low.x), TW_MIN(a.low.y, b.low.y)},
                        {TW_MAX(a.high.x, b.high.x), TW_MAX(a.high.y, b.high.y)}};
}

static inline bool tw2_bounds_meet(tkw_bounds a, tkw_bounds b)
{
    return (a.low.x <= b.high.x) & (a.high.x >= b.low.x) & (a.low.y <= b.high.y) &
           (a.high.y >= b.low.y);
}

/* Narrows the times from *enter to *leave to those at which start + way * time lies between `low`
 * and `high`. */
static inline void tw2_clip_times(float start, float way, float low, float high, float *enter,
                                  float *leave)
{
    if (way == 0) {
        if (start < low || start > high) *leave = -1;
        return;
    }
    const float one = (low - start) / way, other = (high - start) / way;
    *enter = TW_MAX(*enter, TW_MIN(one, other));
    *leave = TW_MIN(*leave, TW_MAX(one, other));
}

/* The times from 0 to 1 at which `moving`, carried along `way`, meets `box`. False if none. */
static inline bool tw2_sweep_bounds(tkw_bounds moving, tkw_point way, tkw_bounds box, float *enter,
                                    float *leave)
{
    *enter = 0;
    *leave = 1;
    tw2_clip_times(0, way.x, box.low.x - moving.high.x, box.high.x - moving.low.x, enter, leave);
    tw2_clip_times(0, way.y, box.low.y - moving.high.y, box.high.y - moving.low.y, enter, leave);
    return *enter <= *leave;
}

#endif
