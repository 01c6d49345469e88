/* Working out world matrices. Nothing is stored between uses, so none can be out of date. */
#ifndef TW_2D_PLACE_H
#define TW_2D_PLACE_H

#include <math.h>
#include <tickwork/2d.h>

#include "2d/common/table.h"

typedef struct tw2_placed {
    tkw_matrix matrix;
    float rotation; /* the sum of its own and its ancestors' */
    uint32_t round;
} tw2_placed;

/* Places many entities, and each ancestor only once. All zero but for .world is a new one. */
typedef struct tw2_placer {
    tkw_world *world;
    void (*adjust)(tkw_entity entity, tkw_transform2d *transform, void *user); /* or NULL */
    void *user;
    uint32_t round; /* zero: it keeps nothing */
    TW2_TABLE(tw2_placed) known;
} tw2_placer;

/* Forgets what it has placed. */
void tw2_placer_begin(tw2_placer *placer);
void tw2_placer_release(tw2_placer *placer);
tkw_matrix tw2_place(tw2_placer *placer, tkw_entity entity);

/* What it has kept of an entity since tw2_placer_begin, or NULL. It only reads. */
const tw2_placed *tw2_recall(const tw2_placer *placer, tkw_entity entity);

static inline tkw_matrix tw2_multiply(tkw_matrix a, tkw_matrix b)
{
    return (tkw_matrix){a.xx * b.xx + a.xy * b.yx,     a.yx * b.xx + a.yy * b.yx,
                        a.xx * b.xy + a.xy * b.yy,     a.yx * b.xy + a.yy * b.yy,
                        a.xx * b.x + a.xy * b.y + a.x, a.yx * b.x + a.yy * b.y + a.y};
}

static inline tkw_point tw2_apply(tkw_matrix m, float x, float y)
{
    return (tkw_point){m.xx * x + m.xy * y + m.x, m.yx * x + m.yy * y + m.y};
}

/* False for NaN too. */
static inline bool tw2_is_finite(float value)
{
    return value - value == 0; /* NOLINT(misc-redundant-expression) */
}

/* Finite, and not flat. */
static inline bool tw2_is_sound(tkw_matrix m)
{
    const float area = m.xx * m.yy - m.xy * m.yx;
    return area != 0 && tw2_is_finite(area) && tw2_is_finite(m.x) && tw2_is_finite(m.y);
}

static inline float tw2_length(float x, float y)
{
    return (float)tkw_sqrt((double)x * x + (double)y * y);
}

/* How much it stretches the axis that it stretches more. */
static inline float tw2_larger_scale(tkw_matrix m)
{
    if (m.yx == 0 && m.xy == 0) return TW_MAX(fabsf(m.xx), fabsf(m.yy));
    const float across = tw2_length(m.xx, m.yx), down = tw2_length(m.xy, m.yy);
    return TW_MAX(across, down);
}

/* The cosine and the sine. Quarter turns are exact, though no float is quite such an angle. */
tkw_point tw2_heading(float angle);

/* A transform's matrix, with `rotation` in place of its own. */
static inline tkw_matrix tw2_matrix_of(const tkw_transform2d *own, float rotation)
{
    const tkw_point heading = rotation == 0 ? (tkw_point){1, 0} : tw2_heading(rotation);
    return (tkw_matrix){heading.x * own->scale_x,
                        heading.y * own->scale_x,
                        -heading.y * own->scale_y,
                        heading.x * own->scale_y,
                        own->x,
                        own->y};
}

/* As tw2_place, for an entity whose transform is at hand, or is NULL if it has none. */
TW_INLINE tkw_matrix tw2_place_with(tw2_placer *placer, tkw_entity entity,
                                    const tkw_transform2d *own)
{
    return own && !placer->adjust && !tkw_parent(placer->world, entity).index
               ? tw2_matrix_of(own, own->rotation)
               : tw2_place(placer, entity);
}

#endif
