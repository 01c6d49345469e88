/* Render targets: their description, and ready-made values. */
#include "2d/drawing/renderer.h"

static const tkw_type tkw_type_of_tkw_look = {
    .name = "tkw.Look",
    .size = sizeof(tkw_look),
    .align = _Alignof(tkw_look),
    .constants = (const tkw_constant[]){{"sprite", TKW_SPRITE},
                                        {"box", TKW_BOX},
                                        {"circle", TKW_CIRCLE},
                                        {"polygon", TKW_POLYGON},
                                        {"line", TKW_LINE},
                                        {"text", TKW_TEXT},
                                        {NULL, 0}},
};

static const tkw_render_target2d defaults = {.tint = {1, 1, 1, 1},
                                             .opacity = 1,
                                             .pivot_x = 0.5F,
                                             .pivot_y = 0.5F,
                                             .visible = true,
                                             .size = 16};

TKW_COMPONENT(tkw_render_target2d, .name = "tkw.RenderTarget2D", .defaults = &defaults,
              TKW_FIELDS(tkw_render_target2d, TKW_ENUM(kind, tkw_look), z,
                         TKW_STRUCT(tint, tkw_colour), opacity, pivot_x, pivot_y, visible, additive,
                         screen, pixelated, width, height, frame, TKW_STRING(image),
                         TKW_STRING(tag), corner, stroke, softness,
                         TKW_GROWABLE_STRUCT(points, tkw_point), size, TKW_STRING(text),
                         TKW_STRING(font)));

static tkw_render_target2d sized(tkw_look kind, float width, float height, tkw_colour colour)
{
    tkw_render_target2d target = defaults;
    target.kind = kind;
    target.width = width;
    target.height = height;
    target.tint = colour;
    return target;
}

tkw_render_target2d tkw_sprite(const char *image, const char *tag)
{
    tkw_render_target2d target = defaults;
    target.image.text = image;
    target.tag.text = tag;
    return target;
}

tkw_render_target2d tkw_box(float width, float height, tkw_colour colour)
{
    return sized(TKW_BOX, width, height, colour);
}

tkw_render_target2d tkw_circle(float radius, tkw_colour colour)
{
    return sized(TKW_CIRCLE, 2 * radius, 0, colour);
}

tkw_render_target2d tkw_polygon(const tkw_point *points, size_t count, tkw_colour colour)
{
    tkw_render_target2d target = sized(TKW_POLYGON, 0, 0, colour);
    memcpy(&target.points.items, &points, sizeof points); /* tkw_set only reads them */
    target.points.count = (uint32_t)TW_MIN(count, UINT32_MAX);
    return target;
}

tkw_render_target2d tkw_label(const char *text, float size, tkw_colour colour)
{
    tkw_render_target2d target = sized(TKW_TEXT, 0, 0, colour);
    target.text.text = text;
    target.size = size;
    return target;
}

tkw_point tkw_measure(tkw_world *world, const tkw_render_target2d *target)
{
    if (tkw_refuse_in_batch(world, "tkw_measure")) return (tkw_point){0, 0};
    tw2_assets *assets = target ? tw2_assets_of(world, NULL) : NULL;
    if (!assets) return (tkw_point){0, 0};
    if (target->kind == TKW_SPRITE) return tw2_measure_sprite(assets, target);
    return target->kind == TKW_TEXT ? tw2_measure_text(assets, target) : tw2_measure_shape(target);
}
