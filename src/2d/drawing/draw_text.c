/* Laying out text, line by line and from left to right. */
#include <math.h>
#include <utf8proc.h>

#include "2d/assets/glyphs.h"
#include "2d/drawing/renderer.h"
#include "base/hash.h"

/* Larger text is drawn at this many pixels to the em, and stretched. */
enum { LARGEST_EM = 512, REPLACEMENT = 0xfffd };

/* The size of a sequence that is not UTF-8: its first byte, and as many of the bytes that this one
 * calls for as do follow it. */
static size_t broken_size(const utf8proc_uint8_t *at)
{
    size_t size = 1;
    while ((int)size < utf8proc_utf8class[*at] && (at[size] & 0xc0) == 0x80)
        size++;
    return size;
}

/* The next character, or zero at the end of the line. What is not UTF-8 is a replacement mark. */
static uint32_t decode(const char **text)
{
    while (**text == '\r')
        ++*text;
    if (!**text || **text == '\n') return 0;
    const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)*text;
    utf8proc_int32_t code;
    const utf8proc_ssize_t size = utf8proc_iterate(at, -1, &code);
    *text += size > 0 ? (size_t)size : broken_size(at);
    if (size <= 0) return REPLACEMENT;
    return code == '\t' ? ' ' : (uint32_t)code;
}

/* A soft hyphen, a joiner, a mark of direction, a variation selector or a byte-order mark. */
static bool is_invisible(uint32_t code)
{
    return code == 0xad || (code >= 0x200b && code <= 0x200f) || code == 0x2060 ||
           code >> 4 == 0xfe0 || code == 0xfeff;
}

/* The next character to draw. Some systems store an accented letter as two. */
static uint32_t read_code(const char **text)
{
    uint32_t code = decode(text);
    while (is_invisible(code))
        code = decode(text);
    const char *after = *text;
    const uint32_t composed = tw2_compose(code, decode(&after));
    if (composed) *text = after;
    return composed ? composed : code;
}

/* It leaves `text` at the line's end. NULL if memory runs out. */
static const tw2_line *lay_out(tw2_assets *assets, const tw2_font *font, const char **text)
{
    tw2_line *line = tw2_blank_line(assets);
    for (uint32_t code; (code = read_code(text));) {
        if (!TW_MAKE_ROOM(line->allocator, line->glyphs)) return NULL;
        TW_PUSH(line->glyphs, (tw2_line_glyph){.code = code});
    }
    return font->lay_out(font, line) ? line : NULL;
}

static float height_of(const tw2_font *font, const char *text)
{
    int breaks = 0;
    for (; *text; text++)
        breaks += *text == '\n';
    return font->cap_height + (float)breaks * font->line_height;
}

typedef struct setter {
    const tw2_pen *pen;
    const tw2_font *font;
    float size;   /* of the em, in the pen's space */
    float texels; /* to the em */
    bool exact;   /* a texel is a pixel, so glyphs can be fitted to them */
} setter;

static const tw2_stamp *stamp_of(const setter *by, uint32_t code, float shift)
{
    const tw2_glyph_shape glyph = {code, by->texels, shift};
    tw2_atlas *atlas = &by->pen->renderer->atlas;
    const uint64_t key =
        tw_hash_bytes(tw_hash_word(by->font->fingerprint, 0), &glyph, sizeof glyph);
    const tw2_stamp *known = tw2_atlas_find(atlas, key);
    return known ? known : by->font->draw(by->font, glyph, atlas, key);
}

/* `start` is the line's, and `along` is in ems. An exact line begins on a whole pixel, so it does
 * not shimmer as it moves, and its glyphs fall on thirds of one. */
static void set_glyph(const setter *by, uint32_t code, tkw_point start, float along)
{
    const tw2_pen *pen = by->pen;
    const tkw_point at = {start.x + along * by->size, start.y};
    if (!tw2_in_view(pen, (tkw_point){at.x - by->size, at.y - 2 * by->size},
                     (tkw_point){at.x + 3 * by->size, at.y + by->size}))
        return;
    const tkw_point origin = tw2_apply(pen->matrix, start.x, start.y);
    const float thirds = roundf(along * by->size * pen->matrix.xx * 3), whole = floorf(thirds / 3);
    const tw2_stamp *stamp = stamp_of(by, code, by->exact ? (thirds - 3 * whole) / 3 : 0);
    if (!stamp) return;
    const float texel = by->size / by->texels;
    tw2_put_quad(pen, stamp,
                 by->exact ? (tkw_matrix){1, 0, 0, 1, roundf(origin.x) + whole + (float)stamp->x,
                                          roundf(origin.y) + (float)stamp->y}
                           : tw2_stamp_matrix(pen, stamp, at, (tkw_point){texel, texel}));
}

static void set_line(const setter *by, const tw2_line *line, tkw_point start)
{
    for (uint32_t i = 0; i < line->glyphs.count; i++) {
        const tw2_line_glyph glyph = line->glyphs.at[i];
        set_glyph(by, glyph.code, (tkw_point){start.x, start.y + glyph.y * by->size}, glyph.x);
    }
}

void tw2_draw_text(const tw2_pen *pen)
{
    const tkw_render_target2d *target = pen->target;
    const char *text = target->text.text;
    const tw2_font *font = tw2_find_font(pen->renderer->assets, target->font.text, NULL);
    if (!font || !*text || !(target->size > 0)) return;

    const tkw_matrix m = pen->matrix;
    const float own = pen->renderer->scale, size = target->size;
    const float scale = tw2_stamp_scale(pen, fmaxf(hypotf(m.xx, m.yx), hypotf(m.xy, m.yy)));
    const float texels = roundf(size * scale * 4) / 4;
    const setter by = {pen, font, size, fminf(fmaxf(texels, 2), LARGEST_EM),
                       tw2_is_upright(m) && m.xx == own && m.yy == own && texels >= 2 &&
                           texels <= LARGEST_EM};

    float baseline = (font->cap_height - target->pivot_y * height_of(font, text)) * size;
    for (;; text++) {
        const tw2_line *line = lay_out(pen->renderer->assets, font, &text);
        pen->renderer->short_of_memory |= !line;
        if (!line) return;
        set_line(&by, line, (tkw_point){-target->pivot_x * (line->width * size), baseline});
        if (!*text) return;
        baseline += font->line_height * size;
    }
}

tkw_point tw2_measure_text(tw2_assets *assets, const tkw_render_target2d *target)
{
    const tw2_font *font = tw2_find_font(assets, target->font.text, NULL);
    const char *text = target->text.text;
    if (!font || !text || !*text) return (tkw_point){0, 0};
    float width = 0;
    do {
        const tw2_line *line = lay_out(assets, font, &text);
        if (!line) return (tkw_point){0, 0};
        width = fmaxf(width, line->width);
    } while (*text++);
    return (tkw_point){width * target->size, height_of(font, target->text.text) * target->size};
}
