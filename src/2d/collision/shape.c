#include "2d/collision/shape.h"

TKW_COMPONENT(tkw_collider2d, .name = "tkw.Collider2D",
              TKW_FIELDS(tkw_collider2d, radius, width, height, x, y, layers, seeks));
TKW_DESCRIBE(tkw_overlap2d, .name = "tkw.Overlap2D",
             TKW_FIELDS(tkw_overlap2d, other, normal_x, normal_y, depth));
TKW_DESCRIBE(tw2_shape, .name = "tkw.PlacedShape2D", TKW_OLD_NAMES("tkw.Solid2D"),
             TKW_FIELDS(tw2_shape, entity, TKW_STRUCT(centre, tkw_point),
                        TKW_STRUCT(across, tkw_point), TKW_STRUCT(down, tkw_point), radius, layers,
                        seeks));

/* A box with no width or no height is a line, whose own direction stands for the side that it
 * lacks. */
void tw2_box_hull(const tw2_shape *shape, tw2_hull *hull)
{
    const tkw_point across = shape->across, down = shape->down;
    tw2_hull_circle(hull, shape->centre, 0);
    if (tw2_is_zero(across) && tw2_is_zero(down)) return;
    hull->corner_count = 4;
    hull->corners[0] = tw2_plus(across, down);
    hull->corners[1] = tw2_minus(down, across);
    hull->corners[2] = tw2_times(hull->corners[0], -1);
    hull->corners[3] = tw2_times(hull->corners[1], -1);
    hull->axis_count = 2;
    hull->axes[0] = tw2_unit(tw2_is_zero(down) ? across : tw2_turned(down));
    hull->axes[1] = tw2_unit(tw2_is_zero(across) ? down : tw2_turned(across));
}

static bool is_upright_box(const tw2_shape *shape)
{
    return shape->across.y == 0 && shape->down.x == 0 && shape->across.x != 0 && shape->down.y != 0;
}

/* The commonest case, which gives what their hulls would. */
static bool upright_boxes_overlap(const tw2_shape *a, const tw2_shape *b, tw2_parting *parting)
{
    const tkw_point apart = tw2_minus(a->centre, b->centre);
    const tkw_point reach = tw2_plus(tw2_shape_reach(a), tw2_shape_reach(b));
    const float wide = reach.x - fabsf(apart.x), high = reach.y - fabsf(apart.y);
    const float along = high < wide ? apart.y : apart.x;
    const float side = high < wide ? a->across.x : -a->down.y;
    const float sign = copysignf(1, along != 0 ? along : side * tw2_tie_of(a, b));
    *parting = high < wide ? (tw2_parting){{0, sign}, high} : (tw2_parting){{sign, 0}, wide};
    return parting->depth > 0;
}

bool tw2_boxes_overlap(const tw2_shape *a, const tw2_shape *b, tw2_parting *parting)
{
    if (is_upright_box(a) && is_upright_box(b)) return upright_boxes_overlap(a, b, parting);
    tw2_hull one, other;
    tw2_shape_hull(a, &one);
    tw2_shape_hull(b, &other);
    return tw2_hulls_overlap(&one, &other, tw2_tie_of(a, b), parting);
}

static bool shape_of(tkw_world *world, tkw_entity entity, tw2_shape *shape)
{
    const tkw_collider2d *collider = tkw_peek(world, entity, tkw_collider2d);
    if (!collider || !tw2_shape_make(shape, collider, tkw_world_matrix(world, entity)))
        return false;
    shape->entity = entity;
    return true;
}

bool tkw_overlap(tkw_world *world, tkw_entity entity, tkw_entity other, tkw_overlap2d *overlap)
{
    tw2_shape a, b;
    tw2_parting parting;
    if (!shape_of(world, entity, &a) || !shape_of(world, other, &b) ||
        !tw2_shapes_overlap(&a, &b, &parting))
        return false;
    if (overlap)
        *overlap = (tkw_overlap2d){other, parting.normal.x, parting.normal.y, parting.depth};
    return true;
}
