/* Hulls that stand still: making them, overlaps and distances. */
#include "2d/collision/hull.h"

static void add_axis(tw2_hull *hull, tkw_point way)
{
    if (tw2_is_zero(way)) return;
    const tkw_point axis = tw2_unit(way);
    for (int i = 0; i < hull->axis_count; i++)
        if (fabsf(tw2_dot(tw2_turned(axis), hull->axes[i])) < 1e-7F) return;
    hull->axes[hull->axis_count++] = axis;
}

void tw2_hull_polygon(tw2_hull *hull, int corner_count)
{
    hull->radius = 0;
    hull->axis_count = 0;
    for (int i = 0, before = corner_count - 1; i < corner_count; before = i++)
        add_axis(hull, tw2_turned(tw2_minus(hull->corners[before], hull->corners[i])));

    /* A line's own direction stands for the sides that it lacks. */
    if (hull->axis_count == 1) hull->axes[hull->axis_count++] = tw2_turned(hull->axes[0]);
    hull->corner_count = hull->axis_count ? corner_count : 0;
}

/* From the nearest corner of a polygon to a point, which is given from its centre. */
static tkw_point from_corner(const tw2_hull *polygon, tkw_point point)
{
    tkw_point best = tw2_minus(point, polygon->corners[0]);
    for (int i = 1; i < polygon->corner_count; i++) {
        const tkw_point way = tw2_minus(point, polygon->corners[i]);
        if (tw2_dot(way, way) < tw2_dot(best, best)) best = way;
    }
    return best;
}

/* Keeps the shorter way out along an axis, if it is the shortest yet. */
static void try_axis(const tw2_hull *a, const tw2_hull *b, tkw_point axis, float tie,
                     tw2_parting *least)
{
    if (tw2_is_zero(axis)) return;
    const tkw_point back = tw2_times(axis, -1);
    const float along = tw2_dot(tw2_minus(a->centre, b->centre), axis);
    const float forwards = tw2_hull_reach(a, back) + tw2_hull_reach(b, axis) - along;
    const float backwards = tw2_hull_reach(a, axis) + tw2_hull_reach(b, back) + along;
    const bool goes_back =
        forwards == backwards ? along < 0 || (along == 0 && tie < 0) : backwards < forwards;
    const float depth = goes_back ? backwards : forwards;
    if (!(depth >= least->depth)) *least = (tw2_parting){goes_back ? back : axis, depth};
}

/* Convex shapes are apart exactly if their shadows are on one of these axes. */
bool tw2_hulls_overlap(const tw2_hull *a, const tw2_hull *b, float tie, tw2_parting *parting)
{
    const tkw_point apart = tw2_minus(a->centre, b->centre);
    if (!a->corner_count && !b->corner_count)
        return tw2_circles_overlap(apart, a->radius + b->radius, tie, parting);
    *parting = (tw2_parting){.depth = INFINITY};
    for (int i = 0; i < a->axis_count && parting->depth > 0; i++)
        try_axis(a, b, a->axes[i], tie, parting);
    for (int i = 0; i < b->axis_count && parting->depth > 0; i++)
        try_axis(a, b, b->axes[i], tie, parting);
    if (!(parting->depth > 0)) return false;
    if (!a->corner_count) try_axis(a, b, tw2_unit(from_corner(b, apart)), tie, parting);
    if (!b->corner_count)
        try_axis(a, b, tw2_unit(from_corner(a, tw2_times(apart, -1))), tie, parting);
    return parting->depth > 0;
}

/* A point's distance from a convex shape is the widest gap between their shadows. */
float tw2_hull_distance(const tw2_hull *hull, tkw_point point, tkw_point *normal)
{
    const tkw_point apart = tw2_minus(point, hull->centre);
    tw2_parting least = {.depth = INFINITY};
    if (hull->corner_count) {
        tw2_hull dot;
        tw2_hull_circle(&dot, point, 0);
        for (int i = 0; i < hull->axis_count; i++)
            try_axis(&dot, hull, hull->axes[i], 1, &least);
        try_axis(&dot, hull, tw2_unit(from_corner(hull, apart)), 1, &least);
    } else {
        tw2_circles_overlap(apart, hull->radius, 1, &least);
    }
    *normal = least.normal;
    return -least.depth;
}

/* The stretch, across `way`, of the side or the corner that reaches farthest that way. */
static void find_front(const tw2_hull *hull, tkw_point way, tkw_point across, float *low,
                       float *high)
{
    const float reach = tw2_hull_reach(hull, way);
    *low = hull->corner_count ? INFINITY : 0;
    *high = -*low;
    for (int i = 0; i < hull->corner_count; i++) {
        const tkw_point corner = hull->corners[i];
        if (tw2_dot(corner, way) < reach - 1e-5F * tw2_largest(corner)) continue;
        *low = TW_MIN(*low, tw2_dot(corner, across));
        *high = TW_MAX(*high, tw2_dot(corner, across));
    }
}

tkw_point tw2_hulls_touch_at(const tw2_hull *a, const tw2_hull *b, tkw_point normal)
{
    const tkw_point across = tw2_turned(normal), apart = tw2_minus(b->centre, a->centre);
    float a_low, a_high, b_low, b_high;
    find_front(a, tw2_times(normal, -1), across, &a_low, &a_high);
    find_front(b, normal, across, &b_low, &b_high);
    const float shift = tw2_dot(apart, across);
    const float middle = (TW_MAX(a_low, b_low + shift) + TW_MIN(a_high, b_high + shift)) / 2;
    const float height = tw2_dot(apart, normal) + tw2_hull_reach(b, normal);
    return tw2_along(tw2_along(a->centre, across, middle), normal, height);
}
