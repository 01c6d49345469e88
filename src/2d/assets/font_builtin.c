/* Draws the paths of glyphs.h with a round pen, at any size. */
#include <math.h>

#include "2d/assets/font.h"
#include "2d/assets/glyphs.h"

#define UNITS 20.0F /* to the em */
#define SMALL_TOP 10.0F
#define CAPITAL_TOP 14.0F
#define GAP 2.1F /* between two letters' strokes */

/* The handles of a quarter turn. A circle's are 0.55, so bowls are a little square. */
#define TURN 0.59F

enum { CURVE_PIECES = 14 };

/* It goes over a glyph twice: to find its bounds, and then to draw. */
typedef struct tracer {
    float unit, radius;           /* in pixels */
    float left;                   /* where x is zero */
    float small_top, capital_top; /* where the pen's middle is at those heights, in pixels up */
    tkw_point offset;             /* in units */
    tkw_point low, high;
    const tw2_patch *patch;
} tracer;

/* The baseline and both tops fall on the edges of pixels, which keeps small text sharp. */
static tkw_point to_pixels(const tracer *pen, tkw_point at)
{
    const float y = at.y + pen->offset.y;
    float up = pen->capital_top + (y - CAPITAL_TOP) * pen->unit;
    if (y < 0)
        up = pen->radius + y * pen->unit;
    else if (y < SMALL_TOP)
        up = pen->radius + (pen->small_top - pen->radius) * y / SMALL_TOP;
    else if (y < CAPITAL_TOP)
        up = pen->small_top +
             (pen->capital_top - pen->small_top) * (y - SMALL_TOP) / (CAPITAL_TOP - SMALL_TOP);
    return (tkw_point){pen->left + (at.x + pen->offset.x) * pen->unit, -up};
}

/* `a` and `b` are in the patch's texels. */
static void ink(const tracer *pen, tkw_point a, tkw_point b)
{
    const tkw_rect box = pen->patch->box;
    const float reach = pen->radius + 1, dx = b.x - a.x, dy = b.y - a.y;
    const float squared = fmaxf(dx * dx + dy * dy, 1e-12F);
    const int right = TW_MIN((int)(fmaxf(a.x, b.x) + reach), box.width - 1);
    const int bottom = TW_MIN((int)(fmaxf(a.y, b.y) + reach), box.height - 1);
    for (int y = (int)fmaxf(fminf(a.y, b.y) - reach, 0); y <= bottom; y++) {
        uint32_t *row = tw2_patch_row(pen->patch, y);
        for (int x = (int)fmaxf(fminf(a.x, b.x) - reach, 0); x <= right; x++) {
            const float px = (float)x + 0.5F - a.x, py = (float)y + 0.5F - a.y;
            const float along = fminf(fmaxf((px * dx + py * dy) / squared, 0), 1);
            const float ex = px - dx * along, ey = py - dy * along;
            const float coverage = pen->radius + 0.5F - sqrtf(ex * ex + ey * ey);
            const uint32_t texel = tw2_white(fminf(coverage, 2 * pen->radius));
            row[x] = TW_MAX(row[x], texel);
        }
    }
}

static void line(tracer *pen, tkw_point from, tkw_point to)
{
    const tkw_point a = to_pixels(pen, from), b = to_pixels(pen, to);
    if (pen->patch) {
        const float x = (float)pen->patch->box.x, y = (float)pen->patch->box.y;
        ink(pen, (tkw_point){a.x - x, a.y - y}, (tkw_point){b.x - x, b.y - y});
        return;
    }
    pen->low = (tkw_point){fminf(pen->low.x, fminf(a.x, b.x)), fminf(pen->low.y, fminf(a.y, b.y))};
    pen->high =
        (tkw_point){fmaxf(pen->high.x, fmaxf(a.x, b.x)), fmaxf(pen->high.y, fmaxf(a.y, b.y))};
}

static void curve(tracer *pen, const tkw_point p[4])
{
    tkw_point from = p[0];
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        const float t = (float)piece / CURVE_PIECES, s = 1 - t;
        const float a = s * s * s, b = 3 * s * s * t, c = 3 * s * t * t, d = t * t * t;
        const tkw_point to = {a * p[0].x + b * p[1].x + c * p[2].x + d * p[3].x,
                              a * p[0].y + b * p[1].y + c * p[2].y + d * p[3].y};
        line(pen, from, to);
        from = to;
    }
}

/* strtod would follow the locale. */
static float read_number(const char **path)
{
    const char *at = *path;
    const bool negative = *at == '-';
    float value = 0, scale = 0;
    for (at += negative; *at == '.' || (*at >= '0' && *at <= '9'); at++) {
        value = *at == '.' ? value : value * 10 + (float)(*at - '0');
        scale = *at == '.' ? 1 : scale * 10;
    }
    *path = at + (*at == ' ');
    return (negative ? -value : value) / fmaxf(scale, 1);
}

static tkw_point read_point(const char **path)
{
    const float x = read_number(path);
    return (tkw_point){x, read_number(path)};
}

static tkw_point towards(tkw_point from, tkw_point to)
{
    return (tkw_point){from.x + (to.x - from.x) * TURN, from.y + (to.y - from.y) * TURN};
}

static void follow(tracer *pen, const char *path)
{
    for (tkw_point at = read_point(&path); *path;) {
        const char way = *path;
        path += strchr("hvc;", way) != NULL;
        tkw_point to = read_point(&path);
        if (way == 'c') {
            const tkw_point first = to, second = read_point(&path);
            to = read_point(&path);
            curve(pen, (tkw_point[]){at, first, second, to});
        } else if (way == 'h' || way == 'v') {
            const tkw_point corner = way == 'h' ? (tkw_point){to.x, at.y} : (tkw_point){at.x, to.y};
            curve(pen, (tkw_point[]){at, towards(at, corner), towards(to, corner), to});
        } else if (way != ';') {
            line(pen, at, to);
        }
        at = to;
    }
}

static void trace(tracer *pen, const tw2_glyph *glyph)
{
    pen->offset = (tkw_point){0, 0};
    follow(pen, glyph->path);
    pen->offset = (tkw_point){glyph->width / 2, glyph->accent_rise};
    if (glyph->accent) follow(pen, glyph->accent);
}

static const tw2_stamp *draw(const tw2_font *font, tw2_glyph_shape shape, tw2_atlas *atlas,
                             uint64_t key)
{
    const tw2_glyph glyph = tw2_glyph_of(shape.code);
    const float unit = shape.size / UNITS;

    /* A stroke of under a pixel would look grey. */
    const float stroke = fmaxf(font->weight * unit, fminf(1, 2.4F * unit));
    tracer pen = {.unit = unit,
                  .radius = stroke / 2,
                  .left = shape.shift + (font->weight + GAP) / 2 * unit,
                  .small_top = roundf(10.6F * unit) - stroke / 2,
                  .capital_top = roundf(font->cap_height * shape.size) - stroke / 2};
    trace(&pen, &glyph);
    const float margin = pen.radius + 1.5F;
    const int left = (int)floorf(pen.low.x - margin), top = (int)floorf(pen.low.y - margin);
    const tkw_rect box = {left, top, (int)ceilf(pen.high.x + margin) - left,
                          (int)ceilf(pen.high.y + margin) - top};
    tw2_patch patch;
    if (!tw2_atlas_add(atlas, key, TW2_INK_WHITE, box, &patch)) return NULL;
    pen.patch = &patch;
    trace(&pen, &glyph);
    return tw2_patch_finish(&patch);
}

static bool is_one_of(uint32_t code, const char *letters)
{
    return code && code < 128 && strchr(letters, (int)code);
}

/* Letters that lean away from each other, or of which one fits under the other, close up. */
static float kerning(uint32_t code, uint32_t next)
{
    if (is_one_of(code, "AL") && is_one_of(next, "TVWY")) return -1.7F;
    if (is_one_of(code, "FPTVWY") && is_one_of(next, "AJ.,")) return -1.6F;
    if (is_one_of(code, "TY") && is_one_of(next, "acdegmnopqrsuvwxyz")) return -1.7F;
    if (is_one_of(code, "VW") && is_one_of(next, "acdegoqs")) return -0.9F;
    return is_one_of(code, "rvwy") && is_one_of(next, ".,") ? -1.1F : 0;
}

static bool lay_out(const tw2_font *font, tw2_line *line)
{
    tw2_line_glyph *glyphs = line->glyphs.at;
    const uint32_t count = line->glyphs.count;
    line->glyphs.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t code = glyphs[i].code, next = i + 1 < count ? glyphs[i + 1].code : 0;
        if (code != ' ') glyphs[line->glyphs.count++] = (tw2_line_glyph){code, line->width, 0};
        line->width +=
            (tw2_glyph_of(code).width + font->weight + GAP + kerning(code, next)) / UNITS;
    }
    return true;
}

const tw2_font *tw2_builtin_font(const char *name)
{
    static const tw2_font regular = {1, 0.73F, 1.3F, lay_out, draw, .weight = 1.65F};
    static const tw2_font bold = {2, 0.75F, 1.3F, lay_out, draw, .weight = 2.6F};
    return !*name ? &regular : strcmp(name, "tkw.bold") == 0 ? &bold : NULL;
}
