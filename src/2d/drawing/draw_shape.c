/* Shapes. Each is drawn into a stamp from its distance to its edge, at the size it has on screen.
 */
#include <math.h>

#include "2d/drawing/renderer.h"
#include "base/hash.h"

/* A shape of more pixels on a side is drawn smaller, and stretched. */
enum { LARGEST_STAMP = 2048 };

/* In pixels. A hard edge would change the width of a thinner box by enough to see. */
enum { THIN = 8 };

typedef struct shape {
    tkw_look kind;
    const tkw_point *points;
    uint32_t count;
    tkw_point low, high; /* a box or an ellipse begins at zero, so that whole sizes are sharp */
    float corner, stroke, softness;
    tkw_point scale; /* texels to a unit */
} shape;

static float length_of(float x, float y)
{
    return sqrtf(x * x + y * y);
}

static float from_box(const shape *of, float x, float y)
{
    const float across = of->high.x / 2, down = of->high.y / 2;
    const float past_x = fabsf(x - across) - across + of->corner;
    const float past_y = fabsf(y - down) - down + of->corner;
    return (past_x > 0 && past_y > 0 ? length_of(past_x, past_y) : TW_MAX(past_x, past_y)) -
           of->corner;
}

/* One step of Newton's method, which is exact at the edge and close near it. */
static float from_ellipse(const shape *of, float x, float y)
{
    const float a = of->high.x / 2, b = of->high.y / 2, u = x / a - 1, v = y / b - 1;
    const float reach = length_of(u, v), slope = length_of(u / a, v / b);
    return slope > 0 ? (reach - 1) * reach / slope : -TW_MIN(a, b);
}

static float from_points(const shape *of, float x, float y)
{
    const bool closed = of->kind == TKW_POLYGON;
    float least = INFINITY;
    bool inside = false;
    tkw_point a = of->points[closed ? of->count - 1 : 0];
    for (uint32_t i = 0; i < of->count; a = of->points[i++]) {
        const tkw_point b = of->points[i];
        const float dx = b.x - a.x, dy = b.y - a.y, px = x - a.x, py = y - a.y;
        const float dot = px * dx + py * dy, squared = dx * dx + dy * dy;
        const float along = dot <= 0 ? 0 : dot >= squared ? 1 : dot / squared;
        const float ex = px - dx * along, ey = py - dy * along;
        least = TW_MIN(least, ex * ex + ey * ey);
        if ((a.y > y) != (b.y > y) && (px * dy < py * dx) == (dy > 0)) inside = !inside;
    }
    if (!closed) return sqrtf(least) - of->stroke / 2;
    return inside ? -sqrtf(least) : sqrtf(least);
}

/* Negative inside. */
static float distance(const shape *of, float x, float y)
{
    if (of->kind == TKW_BOX) return from_box(of, x, y);
    return of->kind == TKW_CIRCLE ? from_ellipse(of, x, y) : from_points(of, x, y);
}

/* How much the distance changes over one texel, across the edge. */
static float texel_at(const shape *of, float x, float y, float here)
{
    const float across = 1 / of->scale.x, down = 1 / of->scale.y;
    if (across == down) return across;
    const float slope =
        4 * length_of(distance(of, x + across / 4, y) - here, distance(of, x, y + down / 4) - here);
    return TW_MAX(slope, TW_MIN(across, down));
}

static float inside_by(const shape *of, float depth, float texel)
{
    const float ramp = 0.5F + depth / TW_MAX(of->softness, texel);
    const float share = ramp > 0 ? TW_MIN(ramp, 1) : 0;
    return of->softness > texel ? share * share * (3 - 2 * share) : share;
}

/* What lies past the far side is taken off, which hollows an outline and keeps a sliver faint.
 * Texels that are far from any edge are filled in runs. */
static void draw_row(const shape *of, const tw2_patch *patch, int row, float strength)
{
    const float y = ((float)(patch->box.y + row) + 0.5F) / of->scale.y;
    const float blur = TW_MAX(of->softness, 1 / TW_MIN(of->scale.x, of->scale.y)) / 2;
    const float thickness =
        of->stroke > 0 ? of->stroke : fminf(of->high.x - of->low.x, of->high.y - of->low.y);
    uint32_t *texels = tw2_patch_row(patch, row);
    for (int column = 0; column < patch->box.width;) {
        const float x = ((float)(patch->box.x + column) + 0.5F) / of->scale.x;
        const float away = distance(of, x, y), texel = texel_at(of, x, y, away);
        const float hollow = inside_by(of, -away - thickness, texel);
        const uint32_t value = tw2_white((inside_by(of, -away, texel) - hollow) * strength);
        const float clear = (fminf(fabsf(away), fabsf(away + thickness)) - blur) * of->scale.x;
        const int run = clear > 1 && of->kind != TKW_CIRCLE ? (int)fminf(clear, LARGEST_STAMP) : 1;
        for (const int end = TW_MIN(column + run, patch->box.width); column < end; column++)
            texels[column] = value;
    }
}

static float margin_of(const shape *of)
{
    return of->softness / 2 + (of->kind == TKW_LINE ? of->stroke / 2 : 0);
}

static const tw2_stamp *stamp_of(tw2_atlas *atlas, const shape *of)
{
    const float numbers[] = {of->high.x,   of->high.y,  of->corner, of->stroke,
                             of->softness, of->scale.x, of->scale.y};
    uint64_t key = tw_hash_bytes(of->kind, numbers, sizeof numbers);
    if (of->count) key = tw_hash_bytes(key, of->points, of->count * sizeof *of->points);
    const tw2_stamp *known = tw2_atlas_find(atlas, key);
    if (known) return known;

    const float margin = margin_of(of), farthest = 1 << 24;
    const float left = floorf((of->low.x - margin) * of->scale.x) - 2;
    const float top = floorf((of->low.y - margin) * of->scale.y) - 2;
    const float right = ceilf((of->high.x + margin) * of->scale.x) + 2;
    const float bottom = ceilf((of->high.y + margin) * of->scale.y) + 2;
    tw2_patch patch;
    if (!(fabsf(left) + fabsf(top) + fabsf(right) + fabsf(bottom) < farthest) ||
        !tw2_atlas_add(atlas, key, TW2_INK_WHITE,
                       (tkw_rect){(int)left, (int)top, (int)(right - left), (int)(bottom - top)},
                       &patch))
        return NULL;

    /* One that is shorter than a texel is fainter. */
    const float wide = (of->high.x - of->low.x + 2 * margin) * of->scale.x;
    const float high = (of->high.y - of->low.y + 2 * margin) * of->scale.y;
    const float strength = fminf(fmaxf(wide, high), 1);
    for (int row = 0; row < patch.box.height; row++)
        draw_row(of, &patch, row, strength);
    return tw2_patch_finish(&patch);
}

static float or_zero(float value)
{
    return value > 0 ? value : 0;
}

static bool bound_points(shape *of)
{
    if (of->count < (of->kind == TKW_POLYGON ? 3U : 1U) || !of->points) return false;
    of->low = of->high = of->points[0];
    for (uint32_t i = 0; i < of->count; i++) {
        const tkw_point at = of->points[i];
        if (!tw2_is_finite(at.x + at.y)) return false;
        of->low = (tkw_point){fminf(of->low.x, at.x), fminf(of->low.y, at.y)};
        of->high = (tkw_point){fmaxf(of->high.x, at.x), fmaxf(of->high.y, at.y)};
    }
    return true;
}

/* False if there is nothing to draw. A round circle is a box that is all corners. */
static bool shape_of(const tkw_render_target2d *target, shape *of)
{
    *of = (shape){.kind = target->kind,
                  .stroke = or_zero(target->stroke),
                  .softness = or_zero(target->softness)};
    if (of->kind == TKW_POLYGON || of->kind == TKW_LINE) {
        of->points = target->points.items;
        of->count = target->points.count;
        if (of->kind == TKW_LINE && of->stroke == 0) of->stroke = 1;
        return bound_points(of);
    }
    if (of->kind != TKW_BOX && of->kind != TKW_CIRCLE) return false;
    const bool round = of->kind == TKW_CIRCLE;
    of->high.x = fabsf(round && target->width == 0 ? target->height : target->width);
    of->high.y = fabsf(round && target->height == 0 ? target->width : target->height);
    of->corner =
        fminf(round ? INFINITY : or_zero(target->corner), fminf(of->high.x, of->high.y) / 2);
    if (of->high.x == of->high.y) of->kind = TKW_BOX;
    return of->high.x > 0 && of->high.y > 0;
}

/* A quad with no texture cannot be turned, so a turned box is one white texel. */
static const tw2_stamp *white_texel(tw2_atlas *atlas)
{
    const uint64_t key = tw_hash_name("white texel");
    const tw2_stamp *known = tw2_atlas_find(atlas, key);
    tw2_patch patch;
    if (known || !tw2_atlas_add(atlas, key, TW2_INK_WHITE, (tkw_rect){0, 0, 1, 1}, &patch))
        return known;
    *patch.texels = tw2_white(1);
    return tw2_patch_finish(&patch);
}

static const tw2_stamp plain = {.texture = -1, .source = {0, 0, 1, 1}};

/* A filled box with hard edges needs no stamp of its own. `m` takes the unit square to it. */
static void draw_hard(const tw2_pen *pen, tkw_matrix m)
{
    m = tw2_fit_edges(pen, m, plain.source, (tw2_edges){.snaps = true, .opaque = true});
    if (!tw2_is_upright(m) && (m.xx != 0 || m.yy != 0)) {
        const tw2_stamp *stamp = white_texel(&pen->renderer->atlas);
        if (stamp) tw2_put_quad(pen, stamp, m);
        return;
    }
    const tkw_point far = tw2_apply(m, 1, 1), low = pen->renderer->low, high = pen->renderer->high;
    const float left = fmaxf(fminf(m.x, far.x), low.x), top = fmaxf(fminf(m.y, far.y), low.y);
    tw2_put_quad(pen, &plain,
                 (tkw_matrix){.xx = or_zero(fminf(fmaxf(m.x, far.x), high.x) - left),
                              .yy = or_zero(fminf(fmaxf(m.y, far.y), high.y) - top),
                              .x = left,
                              .y = top});
}

static void draw_smooth(const tw2_pen *pen, shape *of, tkw_point at)
{
    const tkw_matrix m = pen->matrix;
    const float margin = margin_of(of);
    of->scale.x = fminf(tw2_stamp_scale(pen, length_of(m.xx, m.yx)),
                        LARGEST_STAMP / (of->high.x - of->low.x + 2 * margin));
    of->scale.y = fminf(tw2_stamp_scale(pen, length_of(m.xy, m.yy)),
                        LARGEST_STAMP / (of->high.y - of->low.y + 2 * margin));
    const tw2_stamp *stamp = stamp_of(&pen->renderer->atlas, of);
    if (stamp)
        tw2_put_quad(
            pen, stamp,
            tw2_stamp_matrix(pen, stamp, at, (tkw_point){1 / of->scale.x, 1 / of->scale.y}));
}

/* Draws it both ways, and keeps the hard quad aside until the neighbours are known. */
static void draw_thin(const tw2_pen *pen, shape *of, tkw_point at, tkw_matrix m)
{
    tw2_renderer *renderer = pen->renderer;
    const uint32_t first = renderer->quads.count;
    draw_smooth(pen, of, at);
    draw_hard(pen, m);
    if (renderer->quads.count != first + 2) return;
    const tw2_thin_box thin = {first, renderer->hard_boxes.count - 1,
                               renderer->quads.at[--renderer->quads.count]};
    if (TW_MAKE_ROOM(renderer->resource.allocator, renderer->thin_boxes))
        TW_PUSH(renderer->thin_boxes, thin);
    else
        renderer->short_of_memory = true;
}

/* False if it is to be smoothed whatever lies beside it, as one that is thinner than a pixel is, or
 * it would come and go. */
static bool draw_plain(const tw2_pen *pen, shape *of, tkw_point at)
{
    const bool pixelated = pen->target->pixelated, is_particle = pen->progress >= 0;
    if (of->kind != TKW_BOX || of->corner + of->stroke + of->softness > 0 ||
        !(pixelated || tw2_can_tile(pen)))
        return false;
    const tkw_matrix m = tw2_stamp_matrix(pen, &plain, at, of->high);
    const float wide = length_of(m.xx, m.yx), high = length_of(m.xy, m.yy);
    const bool is_thin = !pixelated && TW_MIN(wide, high) < THIN && wide + high < LARGEST_STAMP;
    if (wide < 0.999F || high < 0.999F || (is_thin && is_particle)) return false;
    if (!is_particle) tw2_note_box(pen->renderer, m);
    if (is_thin)
        draw_thin(pen, of, at, m);
    else
        draw_hard(pen, m);
    return true;
}

void tw2_draw_shape(const tw2_pen *pen)
{
    shape of;
    if (!shape_of(pen->target, &of)) return;
    const tkw_point at = {of.count ? 0 : -pen->target->pivot_x * of.high.x,
                          of.count ? 0 : -pen->target->pivot_y * of.high.y};
    const float margin = margin_of(&of);
    const tkw_point low = {at.x + of.low.x - margin, at.y + of.low.y - margin};
    const tkw_point high = {at.x + of.high.x + margin, at.y + of.high.y + margin};
    if (tw2_in_view(pen, low, high) && !draw_plain(pen, &of, at)) draw_smooth(pen, &of, at);
}

tkw_point tw2_measure_shape(const tkw_render_target2d *target)
{
    shape of;
    return shape_of(target, &of) ? (tkw_point){of.high.x - of.low.x, of.high.y - of.low.y}
                                 : (tkw_point){0, 0};
}
