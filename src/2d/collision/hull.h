/* Convex shapes, and the exact tests between two of them. */
#ifndef TW_2D_HULL_H
#define TW_2D_HULL_H

#include "2d/collision/geometry.h"

/* A circle, which may be a point, or a convex polygon, which may be a line. The corners are kept
 * from the centre, so that a test is as exact far from the origin as its inputs are. */
typedef struct tw2_hull {
    tkw_point centre;
    float radius;     /* zero in a polygon */
    int corner_count; /* zero in a circle */
    int axis_count;
    tkw_point corners[TKW_MAX_CORNERS];
    tkw_point axes[TKW_MAX_CORNERS]; /* of length one, across its sides. No two are parallel */
} tw2_hull;

/* The shortest move that parts one shape from another. */
typedef struct tw2_parting {
    tkw_point normal;
    float depth;
} tw2_parting;

static inline void tw2_hull_circle(tw2_hull *hull, tkw_point centre, float radius)
{
    hull->centre = centre;
    hull->radius = radius;
    hull->corner_count = hull->axis_count = 0;
}

/* Finishes a hull whose centre and corners are set. One whose corners coincide becomes a point. */
void tw2_hull_polygon(tw2_hull *hull, int corner_count);

/* How far it reaches from its centre in a direction of length one. */
static inline float tw2_hull_reach(const tw2_hull *hull, tkw_point way)
{
    if (!hull->corner_count) return hull->radius;
    float most = tw2_dot(hull->corners[0], way);
    for (int i = 1; i < hull->corner_count; i++)
        most = TW_MAX(most, tw2_dot(hull->corners[i], way));
    return most;
}

/* `apart` leads from the second's centre to the first's. Two at one spot part along x, to the side
 * that `tie` gives. */
TW_INLINE bool tw2_circles_overlap(tkw_point apart, float radii, float tie, tw2_parting *parting)
{
    const float length = tw2_norm(apart);
    parting->normal = TW_LIKELY(length > 0) ? (tkw_point){apart.x / length, apart.y / length}
                                            : (tkw_point){tie, 0};
    parting->depth = radii - length;
    return parting->depth > 0;
}

/* Whether they overlap, and how to move `a` so that they do not. Shapes that only touch do not.
 * Where two opposite ways are as short, `tie`, which is 1 or -1, chooses. */
bool tw2_hulls_overlap(const tw2_hull *a, const tw2_hull *b, float tie, tw2_parting *parting);

/* The distance from a point, which is negative inside, and the direction from the hull to it. */
float tw2_hull_distance(const tw2_hull *hull, tkw_point point, tkw_point *normal);

/* Where a moving hull first meets another. */
typedef struct tw2_impact {
    float time;       /* from 0 to 1 */
    float rank;       /* the time, or a little more at a corner, which may be hidden in a seam */
    float depth;      /* how far in it is at that time. It is at most the tolerance */
    tkw_point normal; /* away from the other */
    bool at_corner;   /* a circle has met a polygon's corner */
} tw2_impact;

typedef enum tw2_outcome { TW2_MISSES, TW2_HITS, TW2_BEGINS_INSIDE } tw2_outcome;

/* Moves `a` along `way`. It hits `b` only if it would go in deeper than `tolerance`, so a shape
 * that slides along a row of others never catches on one. With a negative tolerance, passing that
 * close is a hit. */
tw2_outcome tw2_hull_cast(const tw2_hull *a, tkw_point way, const tw2_hull *b, float tolerance,
                          tw2_impact *impact);

/* Whether a one-way shape stops this. */
static inline bool tw2_is_from_above(const tw2_impact *impact)
{
    return impact->normal.y < -0.5F && !impact->at_corner;
}

/* A point at which two hulls touch, when `normal` leads from `b` to `a`. */
tkw_point tw2_hulls_touch_at(const tw2_hull *a, const tw2_hull *b, tkw_point normal);

#endif
