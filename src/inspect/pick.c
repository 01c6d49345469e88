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
    int64_t order; /* among those of equal .z */
    bool backdrop; /* it covers most of the view, as a sky or a vignette does */
} hit;

typedef struct box {
    tkw_point low, high;
} box;

static float magnitude(float number)
{
    return number < 0 ? -number : number;
}

static float area_of(tkw_matrix matrix)
{
    return magnitude(matrix.xx * matrix.yy - matrix.xy * matrix.yx);
}

static float slack_in(tkw_matrix matrix)
{
    return SLACK / (magnitude(matrix.xx) + magnitude(matrix.yx));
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
    const float area = area_of(matrix);
    if (!(area > 0)) return false;
    const box bounds = bounds_of(world, target);
    const tkw_point at = tkw_matrix_apply(tkw_matrix_invert(matrix), point);
    const float width = bounds.high.x - bounds.low.x, height = bounds.high.y - bounds.low.y;
    const float slack = slack_in(matrix);
    const float x = (at.x - bounds.low.x - width / 2) / (width / 2 + slack);
    const float y = (at.y - bounds.low.y - height / 2) / (height / 2 + slack);
    found->z = target->z;
    found->order = INT64_MAX;
    found->backdrop = 2 * width * height * area > (float)view->width * (float)view->height;
    return target->kind == TKW_CIRCLE ? x * x + y * y <= 1 : magnitude(x) <= 1 && magnitude(y) <= 1;
}

/* The point of the world that is drawn at `point`, where tiles follow the camera. */
static tkw_point unfollow(tkw_world *world, const tkw_render_desc *view, const tkw_tile_look *look,
                          tkw_point point)
{
    const tkw_point middle = tkw_view_to_world(
        world, view, (tkw_point){(float)view->width / 2, (float)view->height / 2});
    return (tkw_point){point.x - look->follows.x * (middle.x - look->origin.x),
                       point.y - look->follows.y * (middle.y - look->origin.y)};
}

static bool is_shown(const tkw_tile_look *look, hit *found)
{
    found->z = look->z;
    found->order = look->order;
    return !look->hidden && look->tint.a > 0.02F;
}

/* A layer counts as its cells that are not empty. A missing map is not this request's to report. */
static bool is_layer_hit(tkw_world *world, const tkw_render_desc *view, tkw_point point, hit *found)
{
    const tkw_tile_look *look = &tkw_peek(world, found->entity, tkw_tile_layer2d)->look;
    if (!is_shown(look, found)) return false;
    tkw_error unused = {0}, *outer = tkw_divert_errors(world, &unused);
    const tkw_cell cell = tkw_cell_at(world, found->entity, unfollow(world, view, look, point));
    const tkw_tile tile = tkw_tile_at(world, found->entity, cell);
    tkw_divert_errors(world, outer);
    return tile != 0;
}

static bool is_within(float at, float size, float pivot, float slack)
{
    return magnitude(at + size * (pivot - 0.5F)) <= magnitude(size) / 2 + slack;
}

static bool is_tile_hit(tkw_world *world, const tkw_render_desc *view, tkw_point point, hit *found)
{
    const tkw_tile_sprite2d *sprite = tkw_peek(world, found->entity, tkw_tile_sprite2d);
    const tkw_matrix matrix = tkw_world_matrix(world, found->entity);
    if (!is_shown(&sprite->look, found) || !(area_of(matrix) > 0)) return false;
    const tkw_point at =
        tkw_matrix_apply(tkw_matrix_invert(matrix), unfollow(world, view, &sprite->look, point));
    found->backdrop = sprite->repeat_x || sprite->repeat_y;
    return (sprite->repeat_x ||
            is_within(at.x, sprite->width, sprite->pivot_x, slack_in(matrix))) &&
           (sprite->repeat_y || is_within(at.y, sprite->height, sprite->pivot_y, slack_in(matrix)));
}

static bool comes_before(const hit *a, const hit *b)
{
    if (a->backdrop != b->backdrop) return b->backdrop;
    return a->z > b->z || (a->z >= b->z && a->order >= b->order);
}

typedef struct pile {
    hit hits[MOST_HITS + 1];
    int count;
} pile;

static void add_hit(pile *found, hit next)
{
    int at = found->count;
    for (; at && comes_before(&next, &found->hits[at - 1]); at--)
        found->hits[at] = found->hits[at - 1];
    found->hits[at] = next;
    found->count += found->count < MOST_HITS;
}

static void pick_targets(const twi_inspector *inspector, twi_share share, json_t **list)
{
    static const struct {
        const char *type;
        bool (*is_hit)(tkw_world *, const tkw_render_desc *, tkw_point, hit *);
    } kinds[] = {{"tkw.TileLayer2D", is_layer_hit},
                 {"tkw.TileSprite2D", is_tile_hit},
                 {"tkw.RenderTarget2D", is_hit}};
    tkw_world *world = inspector->world;
    const tkw_render_desc view = {.width = inspector->desc.width, .height = inspector->desc.height};
    const tkw_point on_screen = {share.x * (float)view.width, share.y * (float)view.height};
    const tkw_point in_world = tkw_view_to_world(world, &view, on_screen);
    pile found = {0};
    for (size_t i = 0; i < TW_LENGTH(kinds); i++) {
        const tkw_query drawn = {.all = {{tkw_type_find(world, kinds[i].type)}}, .local_too = true};
        if (!tkw_type_find(world, kinds[i].type)) continue;
        for (tkw_iter it = tkw_iterate(world, &drawn); tkw_next(&it);) {
            hit next = {.entity = it.entity};
            const bool screen = kinds[i].is_hit == is_hit &&
                                tkw_peek(world, it.entity, tkw_render_target2d)->screen;
            if (kinds[i].is_hit(world, &view, screen ? on_screen : in_world, &next))
                add_hit(&found, next);
        }
    }
    for (int i = 0; i < found.count; i++)
        twi_push(list, twi_reference(world, found.hits[i].entity));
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
