/* Moving one hull along a line until it meets another. */
#include "2d/collision/hull.h"

/* The times at which two shapes' shadows overlap on every axis so far. */
typedef struct passage {
    float enter, leave;
    float before;     /* the second latest time at which they come to overlap on an axis */
    float gap, speed; /* at the start, along `normal` */
    tkw_point normal; /* of the side that is crossed last */
} passage;

/* `gap` is between the shadows at the start, and closes by `speed` on the whole way. */
static void pass_side(passage *through, tkw_point normal, float gap, float speed, float tolerance)
{
    if (speed == 0) {
        if (gap + tolerance >= 0) through->leave = -INFINITY;
        return;
    }
    const float time = (gap + (speed < 0 ? TW_MAX(tolerance, 0) : tolerance)) / speed;
    if (speed < 0)
        through->leave = TW_MIN(through->leave, time);
    else if (time > through->enter)
        *through = (passage){time, through->leave, through->enter, gap, speed, normal};
    else
        through->before = TW_MAX(through->before, time);
}

static void pass_axes(passage *through, const tw2_hull *a, tkw_point way, const tw2_hull *b,
                      const tw2_hull *owner, float tolerance)
{
    const tkw_point apart = tw2_minus(a->centre, b->centre);
    for (int i = 0; i < owner->axis_count; i++) {
        const tkw_point axis = owner->axes[i], back = tw2_times(axis, -1);
        const float along = tw2_dot(apart, axis), speed = tw2_dot(way, axis);
        pass_side(through, axis, along - (tw2_hull_reach(a, back) + tw2_hull_reach(b, axis)),
                  -speed, tolerance);
        pass_side(through, back, -along - (tw2_hull_reach(a, axis) + tw2_hull_reach(b, back)),
                  speed, tolerance);
    }
}

/* Goes back from the depth of the tolerance to the surface itself. */
static tw2_outcome hit_side(const passage *through, tkw_point way, float tolerance,
                            tw2_impact *impact)
{
    const float touch = through->gap / through->speed, time = TW_MIN(TW_MAX(touch, 0), 1);
    const float margin = 4 * fabsf(tolerance) / tw2_largest(way);
    const bool near_corner = through->enter - through->before < margin;
    *impact = (tw2_impact){.time = time,
                           .rank = TW_MAX(through->enter, 0) + (near_corner ? margin : 0),
                           .depth = TW_MAX(-through->gap, 0),
                           .normal = through->normal};
    return TW2_HITS;
}

/* A point that begins at `apart` from a circle's centre. It works from where the point passes
 * nearest, which stays exact on a long way to a small circle. */
static tw2_outcome cast_at_circle(tkw_point apart, tkw_point way, float radius, float tolerance,
                                  tw2_impact *impact)
{
    const float inner = radius - tolerance, distance = tw2_norm(apart), length = tw2_norm(way);
    if (distance < TW_MIN(inner, radius)) return TW2_BEGINS_INSIDE;
    if (!(length > 0)) return TW2_MISSES;
    const tkw_point heading = {way.x / length, way.y / length}, across = tw2_turned(heading);
    const float nearest = -tw2_dot(apart, heading), aside = tw2_dot(apart, across);
    if (nearest <= 0 || fabsf(aside) >= inner) return TW2_MISSES;
    const float enter = nearest - sqrtf(inner - aside) * sqrtf(inner + aside);
    if (enter > length) return TW2_MISSES;
    const float half = fabsf(aside) < radius ? sqrtf(radius - aside) * sqrtf(radius + aside) : 0;
    const float touch = TW_MAX(nearest - half, 0);
    const tkw_point out = touch > 0 ? tw2_along(tw2_times(across, aside), heading, -half) : apart;
    *impact = (tw2_impact){.time = TW_MIN(touch / length, 1),
                           .rank = TW_MAX(enter, 0) / length,
                           .depth = TW_MAX(radius - distance, 0),
                           .normal = tw2_unit(tw2_is_zero(out) ? tw2_times(way, -1) : out)};
    return TW2_HITS;
}

/* Whether a point, given from a polygon's centre, lies over the side that faces along `normal`. */
static bool is_over_side(const tw2_hull *polygon, tkw_point point, tkw_point normal, float slack)
{
    const tkw_point across = tw2_turned(normal);
    const float reach = tw2_hull_reach(polygon, normal), at = tw2_dot(point, across);
    bool before = false, after = false;
    for (int i = 0; i < polygon->corner_count; i++) {
        const tkw_point corner = polygon->corners[i];
        if (tw2_dot(corner, normal) < reach - 1e-5F * tw2_largest(corner)) continue;
        before |= tw2_dot(corner, across) <= at + slack;
        after |= tw2_dot(corner, across) >= at - slack;
    }
    return before && after;
}

/* The circle's centre must enter the polygon grown by the radius, whose corners are round. */
static tw2_outcome cast_at_corners(const tw2_hull *circle, tkw_point way, const tw2_hull *polygon,
                                   float tolerance, tw2_impact *impact)
{
    const tkw_point apart = tw2_minus(circle->centre, polygon->centre);
    tw2_outcome outcome = TW2_MISSES;
    for (int i = 0; i < polygon->corner_count; i++) {
        tw2_impact at;
        if (cast_at_circle(tw2_minus(apart, polygon->corners[i]), way, circle->radius, tolerance,
                           &at) != TW2_HITS ||
            (outcome && at.rank >= impact->rank))
            continue;
        *impact = at;
        impact->at_corner = true;
        outcome = TW2_HITS;
    }

    /* A circle that rolls over a seam touches the next side at the same moment as its corner. */
    if (outcome) impact->rank += fabsf(tolerance) / tw2_largest(way);
    return outcome;
}

static tw2_outcome cast_convex(const tw2_hull *a, tkw_point way, const tw2_hull *b, float tolerance,
                               tw2_impact *impact)
{
    passage through = {-INFINITY, INFINITY, -INFINITY, 0, 0, {0, 0}};
    pass_axes(&through, a, way, b, a, tolerance);
    pass_axes(&through, a, way, b, b, tolerance);
    if (through.enter >= through.leave || through.enter > 1 || through.leave <= 0)
        return TW2_MISSES;
    const bool is_outside = through.enter >= 0 || through.gap > 0;
    if (a->radius <= 0)
        return is_outside ? hit_side(&through, way, tolerance, impact) : TW2_BEGINS_INSIDE;

    tkw_point normal;
    if (!is_outside && tw2_hull_distance(b, a->centre, &normal) < a->radius - tolerance)
        return TW2_BEGINS_INSIDE;
    if (is_outside) {
        const tkw_point at = tw2_along(tw2_minus(a->centre, b->centre), way, through.enter);
        if (is_over_side(b, at, through.normal, fabsf(tolerance)))
            return hit_side(&through, way, tolerance, impact);
    }
    return cast_at_corners(a, way, b, tolerance, impact);
}

tw2_outcome tw2_hull_cast(const tw2_hull *a, tkw_point way, const tw2_hull *b, float tolerance,
                          tw2_impact *impact)
{
    if (!a->corner_count && !b->corner_count)
        return cast_at_circle(tw2_minus(a->centre, b->centre), way, a->radius + b->radius,
                              tolerance, impact);
    if (b->corner_count) return cast_convex(a, way, b, tolerance, impact);

    /* The circle comes the other way. */
    const tw2_outcome outcome = cast_convex(b, tw2_times(way, -1), a, tolerance, impact);
    if (outcome != TW2_HITS) return outcome;
    impact->normal = tw2_times(impact->normal, -1);
    impact->at_corner = false;
    return TW2_HITS;
}
