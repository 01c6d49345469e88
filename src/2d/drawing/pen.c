/* From one thing to its quads. */
#include <math.h>

#include "2d/drawing/renderer.h"

/* NaN gives zero. */
static float share(float value)
{
    return value > 0 ? TW_MIN(value, 1) : 0;
}

static uint32_t to_byte(float value)
{
    return (uint32_t)(value * 510 + 1) / 2;
}

uint32_t tw2_colour_of(const tkw_render_target2d *target, tkw_colour tint)
{
    const float alpha = share(tint.a) * share(target->opacity);
    return (target->additive ? 0 : to_byte(alpha) << 24) | to_byte(share(tint.r) * alpha) << 16 |
           to_byte(share(tint.g) * alpha) << 8 | to_byte(share(tint.b) * alpha);
}

void tw2_draw(tw2_pen *pen, tkw_colour tint)
{
    const tkw_render_target2d *target = pen->target;
    pen->colour = tw2_colour_of(target, tint);
    if (!pen->colour || !tw2_is_sound(pen->matrix)) return;
    if (target->kind == TKW_SPRITE)
        tw2_draw_sprite(pen);
    else if (target->kind == TKW_TEXT)
        tw2_draw_text(pen);
    else
        tw2_draw_shape(pen);
}

bool tw2_in_view(const tw2_pen *pen, tkw_point low, tkw_point high)
{
    const tkw_matrix m = pen->matrix;
    const float across = fabsf(high.x - low.x) / 2, down = fabsf(high.y - low.y) / 2;
    const tkw_point middle = tw2_apply(m, (low.x + high.x) / 2, (low.y + high.y) / 2);
    const float reach_x = fabsf(m.xx) * across + fabsf(m.xy) * down + 2;
    const float reach_y = fabsf(m.yx) * across + fabsf(m.yy) * down + 2;
    const tw2_renderer *view = pen->renderer;
    return tw2_is_finite(reach_x + reach_y) && middle.x + reach_x > view->low.x &&
           middle.x - reach_x < view->high.x && middle.y + reach_y > view->low.y &&
           middle.y - reach_y < view->high.y;
}

float tw2_stamp_scale(const tw2_pen *pen, float scale)
{
    const float own = pen->renderer->scale;
    if (fabsf(scale - own) < own / 256) return own;
    return own * exp2f(ceilf(4 * log2f(scale / own) - 0.01F) / 4);
}

tkw_matrix tw2_stamp_matrix(const tw2_pen *pen, const tw2_stamp *stamp, tkw_point at,
                            tkw_point texel)
{
    const tkw_matrix m = pen->matrix;
    const tkw_point corner =
        tw2_apply(m, at.x + (float)stamp->x * texel.x, at.y + (float)stamp->y * texel.y);
    return (tkw_matrix){m.xx * texel.x, m.yx * texel.x, m.xy * texel.y,
                        m.yy * texel.y, corner.x,       corner.y};
}

void tw2_put_quad(const tw2_pen *pen, const tw2_stamp *stamp, tkw_matrix matrix)
{
    tw2_renderer *renderer = pen->renderer;
    if (!tw2_is_sound(matrix)) return;
    if (TW_MAKE_ROOM(renderer->resource.allocator, renderer->quads))
        TW_PUSH(renderer->quads, ((tkw_quad){matrix, stamp->source, pen->colour, stamp->texture}));
    else
        renderer->short_of_memory = true;
}
