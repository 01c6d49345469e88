/* What lies under a point of the picture. */
#include "inspect/inspector.h"

enum { MOST_HITS = 16, SCALE = 10000 /* of the parameters: the picture's whole width or height */ };

/* A point, as shares of the width and the height. */
typedef struct twi_share {
    float x, y;
} twi_share;

#if defined(TWI_HAS_2D)

#include <math.h>
#include <tickwork/2d.h>

#define SLACK 4.0F /* in the view's units, so that small things can be hit */

typedef struct hit {
    tkw_entity entity;
    float z;
    bool backdrop; /* it covers most of the view, as a sky or a vignette does */
} hit;

typedef struct box {
    tkw_point low, high;
} box;

static float magnitude(float number)
{
    return number < 0 ? -number : number;
}

static box bounds_of(tkw_world *world, const tkw_render_target2d *target)
{
    if (target->kind != TKW_POLYGON && target->kind != TKW_LINE) {
        const tkw_point size = tkw_measure(world, target);
        const tkw_point low = {-size.x * target->pivot_x, -size.y * target->pivot_y};
        return (box){low, {low.x + size.x, low.y + size.y}};
    }
    box bounds = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < target->points.count; i++) {
        const tkw_point at = target->points.items[i];
        bounds = (box){{TW_MIN(bounds.low.x, at.x), TW_MIN(bounds.low.y, at.y)},
                       {TW_MAX(bounds.high.x, at.x), TW_MAX(bounds.high.y, at.y)}};
    }
    return bounds;
}

/* Each target counts as its box, and a circle as its ellipse. */
static bool is_hit(tkw_world *world, const tkw_render_desc *view, tkw_point point, hit *found)
{
    const tkw_render_target2d *target = tkw_peek(world, found->entity, tkw_render_target2d);
    if (!target->visible || !(target->opacity * target->tint.a > 0.02F)) return false;
    const tkw_matrix matrix = tkw_world_matrix(world, found->entity);
    const float area = magnitude(matrix.xx * matrix.yy - matrix.xy * matrix.yx);
    if (!(area > 0)) return false;
    const box bounds = bounds_of(world, target);
    const tkw_point at = tkw_matrix_apply(tkw_matrix_invert(matrix), point);
    const float width = bounds.high.x - bounds.low.x, height = bounds.high.y - bounds.low.y;
    const float slack = SLACK / (magnitude(matrix.xx) + magnitude(matrix.yx));
    const float x = (at.x - bounds.low.x - width / 2) / (width / 2 + slack);
    const float y = (at.y - bounds.low.y - height / 2) / (height / 2 + slack);
    found->z = target->z;
    found->backdrop = 2 * width * height * area > (float)view->width * (float)view->height;
    return target->kind == TKW_CIRCLE ? x * x + y * y <= 1 : magnitude(x) <= 1 && magnitude(y) <= 1;
}

static bool comes_before(const hit *a, const hit *b)
{
    return a->backdrop != b->backdrop ? b->backdrop : a->z >= b->z;
}

static void pick_targets(const twi_inspector *inspector, twi_share share, json_t **list)
{
    tkw_world *world = inspector->world;
    const tkw_render_desc view = {.width = inspector->desc.width, .height = inspector->desc.height};
    const tkw_point on_screen = {share.x * (float)view.width, share.y * (float)view.height};
    const tkw_point in_world = tkw_view_to_world(world, &view, on_screen);
    const tkw_query targets = {.all = TKW_TYPES(tkw_render_target2d), .local_too = true};
    hit hits[MOST_HITS + 1];
    int count = 0;
    for (tkw_iter it = tkw_iterate(world, &targets); tkw_next(&it);) {
        hit found = {.entity = it.entity};
        const bool screen = tkw_peek(world, it.entity, tkw_render_target2d)->screen;
        if (!is_hit(world, &view, screen ? on_screen : in_world, &found)) continue;
        int at = count;
        for (; at && comes_before(&found, &hits[at - 1]); at--)
            hits[at] = hits[at - 1];
        hits[at] = found;
        count += count < MOST_HITS;
    }
    for (int i = 0; i < count; i++)
        twi_push(list, twi_reference(world, hits[i].entity));
}

#else

static void pick_targets(const twi_inspector *inspector, twi_share share, json_t **list)
{
    (void)inspector, (void)share, (void)list;
}

#endif

static void pick_drawn(const twi_inspector *inspector, twi_share share, json_t **list)
{
    const tkw_inspect_desc *desc = &inspector->desc;
    const tkw_picture picture = desc->draw(inspector->world, desc->user);
    const tkw_entity entity = desc->pick(inspector->world, share.x * (float)picture.width,
                                         share.y * (float)picture.height, desc->user);
    if (tkw_alive(inspector->world, entity))
        twi_push(list, twi_reference(inspector->world, entity));
}

void twi_pick(twi_inspector *inspector, twi_request *request)
{
    const tkw_inspect_desc *desc = &inspector->desc;
    uint32_t x = SCALE / 2, y = SCALE / 2;
    if (!twi_number_parameter(request, "x", 0, SCALE, &x) ||
        !twi_number_parameter(request, "y", 0, SCALE, &y))
        return;
    if (!twi_can_draw(inspector) || (desc->draw && !desc->pick)) {
        twi_refuse(request, 404, "to select by the picture, give tkw_inspect a .draw and a .pick");
        return;
    }
    json_t *json = json_object(), *list = json_array();
    (desc->draw ? pick_drawn
                : pick_targets)(inspector, (twi_share){(float)x / SCALE, (float)y / SCALE}, &list);
    twi_set(&json, "entities", list);
    twi_reply(request, json);
}
