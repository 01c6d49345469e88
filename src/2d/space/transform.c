#include <math.h>

#include "2d/common/fail.h"
#include "2d/space/place.h"

TKW_DESCRIBE(tkw_point, .name = "tkw.Point", TKW_FIELDS(tkw_point, x, y));
TKW_COMPONENT(tkw_transform2d, .name = "tkw.Transform2D",
              TKW_FIELDS(tkw_transform2d, x, y, TKW_ANGLE(rotation), scale_x, scale_y, own_scale),
              TKW_DEFAULTS(tkw_transform2d, {.scale_x = 1, .scale_y = 1}));

static const tw2_placed origin = {.matrix = {.xx = 1, .yy = 1}};

tkw_transform2d tkw_at(float x, float y)
{
    return (tkw_transform2d){.x = x, .y = y, .scale_x = 1, .scale_y = 1};
}

tkw_point tkw_matrix_apply(tkw_matrix matrix, tkw_point point)
{
    return tw2_apply(matrix, point.x, point.y);
}

tkw_matrix tkw_matrix_multiply(tkw_matrix outer, tkw_matrix inner)
{
    return tw2_multiply(outer, inner);
}

tkw_matrix tkw_matrix_invert(tkw_matrix matrix)
{
    const tkw_matrix m = matrix;
    if (!tw2_is_sound(m)) return (tkw_matrix){0};
    const float area = m.xx * m.yy - m.xy * m.yx;
    tkw_matrix inverse = {m.yy / area, -m.yx / area, -m.xy / area, m.xx / area, 0, 0};
    const tkw_point moved = tw2_apply(inverse, -m.x, -m.y);
    inverse.x = moved.x;
    inverse.y = moved.y;
    return tw2_is_sound(inverse) ? inverse : (tkw_matrix){0};
}

tkw_point tw2_heading(float angle)
{
    const float noise = 3e-7F;
    if (angle == 0) return (tkw_point){1, 0};
    const float x = (float)tkw_cos(angle), y = (float)tkw_sin(angle);
    return (tkw_point){fabsf(x) < noise ? 0 : x, fabsf(y) < noise ? 0 : y};
}

/* `parent` may be NULL. */
static tw2_placed place_within(const tw2_placer *placer, const tw2_placed *parent,
                               tkw_entity entity)
{
    const tkw_transform2d *stored = tkw_peek(placer->world, entity, tkw_transform2d);
    if (!stored) return parent ? *parent : origin;
    tkw_transform2d own = *stored;
    if (placer->adjust) placer->adjust(entity, &own, placer->user);
    if (!parent) return (tw2_placed){tw2_matrix_of(&own, own.rotation), own.rotation, 0};

    const float rotation = parent->rotation + own.rotation;
    if (!own.own_scale)
        return (tw2_placed){tw2_multiply(parent->matrix, tw2_matrix_of(&own, own.rotation)),
                            rotation, 0};
    const tkw_point at = tw2_apply(parent->matrix, own.x, own.y);
    own.x = at.x;
    own.y = at.y;
    return (tw2_placed){tw2_matrix_of(&own, rotation), rotation, 0};
}

const tw2_placed *tw2_recall(const tw2_placer *placer, tkw_entity entity)
{
    const tw2_placed *known = TW2_FIND(placer->known, entity);
    return known && known->round == placer->round ? known : NULL;
}

/* With no memory for it, it is only worked out again. */
static void keep(tw2_placer *placer, tkw_entity entity, tw2_placed placed)
{
    if (!placer->round) return;
    tw2_placed *known = TW2_NEED(tkw_world_allocator(placer->world), placer->known, entity);
    placed.round = placer->round;
    if (known) *known = placed;
}

/* Goes down through `count` generations, of which `entity` is the last. */
static tkw_matrix place_line(tw2_placer *placer, tkw_entity entity, tkw_entity *line, size_t count)
{
    for (size_t i = 0; i < count; i++, entity = tkw_parent(placer->world, entity))
        line[i] = entity;
    bool has_parent = entity.index != 0;
    tw2_placed placed = has_parent ? *tw2_recall(placer, entity) : origin;
    for (; count--; has_parent = true) {
        placed = place_within(placer, has_parent ? &placed : NULL, line[count]);
        keep(placer, line[count], placed);
    }
    return placed.matrix;
}

tkw_matrix tw2_place(tw2_placer *placer, tkw_entity entity)
{
    tkw_world *world = placer->world;
    tkw_entity above = tkw_parent(world, entity), near[32];
    if (!above.index) return place_within(placer, NULL, entity).matrix;

    size_t count = 1;
    for (; above.index && !tw2_recall(placer, above); above = tkw_parent(world, above))
        count++;
    if (count <= TW_LENGTH(near)) return place_line(placer, entity, near, count);

    tkw_entity *line = tw_alloc(tkw_world_allocator(world), count * sizeof *line);
    if (!line) {
        tw2_fail_memory(world, NULL, "tkw_world_matrix");
        return (tkw_matrix){0};
    }
    const tkw_matrix matrix = place_line(placer, entity, line, count);
    tw_free(tkw_world_allocator(world), line, count * sizeof *line);
    return matrix;
}

void tw2_placer_begin(tw2_placer *placer)
{
    if (++placer->round) return;
    placer->round = 1;
    placer->known.sides[0].count = placer->known.sides[1].count = 0;
}

void tw2_placer_release(tw2_placer *placer)
{
    if (placer->world) TW2_RELEASE_TABLE(tkw_world_allocator(placer->world), placer->known);
}

tkw_matrix tkw_world_matrix(tkw_world *world, tkw_entity entity)
{
    return tw2_place(&(tw2_placer){.world = world}, entity);
}
