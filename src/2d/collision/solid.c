#include "2d/collision/solid.h"

#include <math.h>

#include "2d/space/place.h"

TKW_COMPONENT(tkw_collider2d, .name = "tkw.Collider2D",
              TKW_FIELDS(tkw_collider2d, radius, width, height, x, y, layers, seeks));
TKW_DESCRIBE(tkw_overlap2d, .name = "tkw.Overlap2D",
             TKW_FIELDS(tkw_overlap2d, other, normal_x, normal_y, depth));
TKW_DESCRIBE(tw2_solid, .name = "tkw.Solid2D",
             TKW_FIELDS(tw2_solid, entity, TKW_STRUCT(centre, tkw_point),
                        TKW_STRUCT(across, tkw_point), TKW_STRUCT(down, tkw_point), radius, layers,
                        seeks));

static bool is_box(const tw2_solid *solid)
{
    return solid->radius < 0;
}

static float dot(tkw_point a, tkw_point b)
{
    return a.x * b.x + a.y * b.y;
}

static tkw_point plus(tkw_point a, tkw_point b, float times)
{
    return (tkw_point){a.x + b.x * times, a.y + b.y * times};
}

tkw_point tw2_solid_reach(const tw2_solid *solid)
{
    if (!is_box(solid)) return (tkw_point){solid->radius, solid->radius};
    return (tkw_point){fabsf(solid->across.x) + fabsf(solid->down.x),
                       fabsf(solid->across.y) + fabsf(solid->down.y)};
}

bool tw2_solid_make(tw2_solid *solid, const tkw_collider2d *collider, tkw_matrix matrix)
{
    const tkw_matrix m = matrix;
    *solid = (tw2_solid){.centre = tw2_apply(m, collider->x, collider->y),
                         .layers = collider->layers ? collider->layers : 1,
                         .seeks = collider->seeks};
    if (collider->width != 0 || collider->height != 0) {
        solid->across = (tkw_point){m.xx * collider->width / 2, m.yx * collider->width / 2};
        solid->down = (tkw_point){m.xy * collider->height / 2, m.yy * collider->height / 2};
        solid->radius = -1;
    } else {
        const float across = tw2_length(m.xx, m.yx), down = tw2_length(m.xy, m.yy);
        solid->radius = fabsf(collider->radius) * TW_MAX(across, down);
    }
    const tkw_point reach = tw2_solid_reach(solid);
    return tw2_is_sound(m) && tw2_is_finite(reach.x + reach.y + solid->centre.x + solid->centre.y);
}

/* Half of its shadow on an axis of length one. */
static float shadow(const tw2_solid *solid, tkw_point axis)
{
    return is_box(solid) ? fabsf(dot(solid->across, axis)) + fabsf(dot(solid->down, axis))
                         : solid->radius;
}

/* From the nearest corner of a box to a point. */
static tkw_point from_corner(const tw2_solid *box, tkw_point point)
{
    tkw_point best = {0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const tkw_point at = plus(plus(box->centre, box->across, corner & 1 ? 1.0F : -1.0F),
                                  box->down, corner & 2 ? 1.0F : -1.0F);
        const tkw_point way = plus(point, at, -1);
        if (!corner || dot(way, way) < dot(best, best)) best = way;
    }
    return best;
}

/* The axes along which one solid could be apart from another. A box with no width or no height is
 * a line, whose own direction stands for the side that it lacks. */
static size_t list_axes(const tw2_solid *solid, const tw2_solid *other, tkw_point *axes)
{
    if (!is_box(solid)) {
        axes[0] = is_box(other) ? from_corner(other, solid->centre)
                                : plus(solid->centre, other->centre, -1);
        if (axes[0].x == 0 && axes[0].y == 0) axes[0].x = 1;
        return 1;
    }
    const tkw_point across = solid->across, down = solid->down;
    axes[0] = dot(down, down) > 0 ? (tkw_point){-down.y, down.x} : across;
    axes[1] = dot(across, across) > 0 ? (tkw_point){-across.y, across.x} : down;
    return 2;
}

/* Convex shapes are apart exactly if their shadows are on one of these axes. */
bool tw2_solids_overlap(const tw2_solid *a, const tw2_solid *b, tkw_overlap2d *overlap)
{
    tkw_point axes[4];
    size_t count = list_axes(a, b, axes);
    if (is_box(a) || is_box(b)) count += list_axes(b, a, axes + count);
    const tkw_point apart = plus(a->centre, b->centre, -1);
    tkw_overlap2d least = {.other = b->entity};
    for (size_t i = 0; i < count; i++) {
        const float length = tw2_length(axes[i].x, axes[i].y);
        if (!(length > 0)) return false;
        const tkw_point axis = {axes[i].x / length, axes[i].y / length};
        const float along = dot(apart, axis);
        const float depth = shadow(a, axis) + shadow(b, axis) - fabsf(along);
        if (!(depth > 0)) return false;

        /* Two at one spot are sent opposite ways. */
        const bool back = along < 0 || (along == 0 && a->entity.index < b->entity.index);
        if (!i || depth < least.depth)
            least =
                (tkw_overlap2d){b->entity, back ? -axis.x : axis.x, back ? -axis.y : axis.y, depth};
    }
    *overlap = least;
    return true;
}

static bool solid_of(tkw_world *world, tkw_entity entity, tw2_solid *solid)
{
    const tkw_collider2d *collider = tkw_peek(world, entity, tkw_collider2d);
    if (!collider || !tw2_solid_make(solid, collider, tkw_world_matrix(world, entity)))
        return false;
    solid->entity = entity;
    return true;
}

bool tkw_overlap(tkw_world *world, tkw_entity entity, tkw_entity other, tkw_overlap2d *overlap)
{
    tw2_solid a, b;
    tkw_overlap2d unused;
    return solid_of(world, entity, &a) && solid_of(world, other, &b) &&
           tw2_solids_overlap(&a, &b, overlap ? overlap : &unused);
}
