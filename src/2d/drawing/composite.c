#include "2d/drawing/composite.h"

#include <math.h>
#include <pixman.h>

#include "2d/drawing/sample.h"
#include "2d/space/place.h"

enum { SMALL_SIDE = 48, LINE_PIXELS = 16, LEAST_PIECE = 16, MOST_PIECE = 256 };

typedef struct painter {
    const tkw_draw_list *list;
    pixman_image_t *canvas, *strip;
    pixman_image_t *ink,
        *channels; /* both one texel, .colour; the second masks channel by channel */
    uint32_t colour;
    pixman_image_t *texture; /* the last that was drawn from */
    int texture_index;
} painter;

/* A source, and the point of it that goes to the corner of the box that is drawn. */
typedef struct source {
    pixman_image_t *image;
    int x, y;
} source;

static pixman_image_t *wrap(const uint32_t *pixels, int width, int height, int stride)
{
    uint32_t *bits; /* pixman has one type for what it reads and what it writes */
    memcpy(&bits, &pixels, sizeof bits);
    return pixman_image_create_bits_no_clear(PIXMAN_a8r8g8b8, width, height, bits, 4 * stride);
}

static pixman_image_t *wrap_texture(const tkw_texture *texture)
{
    pixman_image_t *image = wrap(texture->pixels, texture->width, texture->height, texture->width);
    if (!image) return NULL;
    if (texture->smooth) pixman_image_set_filter(image, PIXMAN_FILTER_BILINEAR, NULL, 0);
    if (texture->white) pixman_image_set_component_alpha(image, true);
    return image;
}

static void let_go(pixman_image_t *image)
{
    if (image) pixman_image_unref(image);
}

/* The first pixel whose centre is at or past `edge`, kept from `low` to `high`. */
static int pixel_from(float edge, int low, int high)
{
    if (!(edge > (float)low)) return low;
    if (edge > (float)high) return high;
    const int whole = (int)edge;
    return whole + (edge - (float)whole > 0.5F);
}

static tkw_rect bound(const tkw_quad *quad, tkw_rect view)
{
    const tkw_matrix m = quad->matrix;
    const float width = (float)quad->source.width, height = (float)quad->source.height;
    const float xx = m.xx * width, xy = m.xy * height, yx = m.yx * width, yy = m.yy * height;
    const int right = view.x + view.width, bottom = view.y + view.height;
    const int left = pixel_from(m.x + TW_MIN(xx, 0) + TW_MIN(xy, 0), view.x, right);
    const int top = pixel_from(m.y + TW_MIN(yx, 0) + TW_MIN(yy, 0), view.y, bottom);
    return (tkw_rect){left, top,
                      pixel_from(m.x + TW_MAX(xx, 0) + TW_MAX(xy, 0), left, right) - left,
                      pixel_from(m.y + TW_MAX(yx, 0) + TW_MAX(yy, 0), top, bottom) - top};
}

static pixman_fixed_t to_fixed(double value)
{
    return (pixman_fixed_t)(TW_MIN(TW_MAX(value, -INT16_MAX), INT16_MAX) * 65536 +
                            copysign(0.5, value));
}

/* From the pixels of a box within an upright quad to texels. A box of one pixel takes no step, so
 * no quad is too thin for the fixed point. */
static pixman_transform_t find_transform(const tkw_quad *quad, tkw_rect box)
{
    const tkw_matrix m = quad->matrix;
    const double step_x = box.width > 1 ? 1.0 / m.xx : 0, step_y = box.height > 1 ? 1.0 / m.yy : 0;
    const double x = (box.x + 0.5 - m.x) / m.xx + quad->source.x - step_x / 2;
    const double y = (box.y + 0.5 - m.y) / m.yy + quad->source.y - step_y / 2;
    return (pixman_transform_t){{{to_fixed(step_x), 0, to_fixed(x)},
                                 {0, to_fixed(step_y), to_fixed(y)},
                                 {0, 0, pixman_fixed_1}}};
}

/* pixman's masks fade or add a tinted source in one pass, but cannot lay one over in colour. */
static void tint_and_blend(const painter *with, source from, tkw_rect box)
{
    for (int top = 0; top < box.height; top += TW2_STRIP_ROWS) {
        const int rows = TW_MIN(box.height - top, TW2_STRIP_ROWS);
        pixman_image_composite32(PIXMAN_OP_SRC, from.image, with->channels, with->strip, from.x,
                                 from.y + top, 0, 0, 0, 0, box.width, rows);
        pixman_image_composite32(PIXMAN_OP_OVER, with->strip, NULL, with->canvas, 0, 0, 0, 0, box.x,
                                 box.y + top, box.width, rows);
    }
}

static void blend(const painter *with, source from, bool white, tkw_rect box)
{
    const uint32_t colour = with->colour, alpha = colour >> 24;
    if (white || !from.image)
        pixman_image_composite32(PIXMAN_OP_OVER, with->ink, from.image, with->canvas, 0, 0, from.x,
                                 from.y, box.x, box.y, box.width, box.height);
    else if (colour == alpha * 0x01010101U)
        pixman_image_composite32(PIXMAN_OP_OVER, from.image, alpha == 255 ? NULL : with->ink,
                                 with->canvas, from.x, from.y, 0, 0, box.x, box.y, box.width,
                                 box.height);
    else if (!alpha)
        pixman_image_composite32(PIXMAN_OP_ADD, from.image, with->channels, with->canvas, from.x,
                                 from.y, 0, 0, box.x, box.y, box.width, box.height);
    else
        tint_and_blend(with, from, box);
}

/* Puts the quad's texels for a band of rows in the strip, and blends the columns that it covers. */
static void draw_band(const painter *with, const tw2_sampler *sampler, bool white, tkw_rect band)
{
    tw2_span spans[TW2_STRIP_ROWS], all = {band.x + band.width, band.x};
    const int rows = band.height;
    for (int row = 0; row < rows; row++) {
        const tw2_span span = spans[row] =
            tw2_covered_span(sampler, band.y + row, (tw2_span){band.x, band.x + band.width});
        if (span.left < span.right)
            all = (tw2_span){TW_MIN(all.left, span.left), TW_MAX(all.right, span.right)};
    }
    if (all.left >= all.right) return;
    uint32_t *texels = pixman_image_get_data(with->strip);
    for (int row = 0; row < rows; row++, texels += with->list->width) {
        memset(texels, 0, (size_t)(all.right - all.left) * sizeof *texels);
        if (spans[row].left < spans[row].right)
            tw2_sample_span(sampler, band.y + row, spans[row], texels + spans[row].left - all.left);
    }
    blend(with, (source){with->strip, 0, 0}, white,
          (tkw_rect){all.left, band.y, all.right - all.left, band.height});
}

static void draw_turned(const painter *with, const tkw_quad *quad, tkw_rect box)
{
    const tkw_texture *texture = &with->list->textures[quad->texture];
    tw2_sampler sampler;
    if (!tw2_sampler_begin(&sampler, quad, texture)) return;
    for (int top = 0; top < box.height; top += TW2_STRIP_ROWS)
        draw_band(
            with, &sampler, texture->white,
            (tkw_rect){box.x, box.y + top, box.width, TW_MIN(box.height - top, TW2_STRIP_ROWS)});
}

/* pixman's step is rounded, and the error grows along a row. Over this many pixels it stays under a
 * quarter of a pixel, and a 500th of a texel. */
static int piece_for(float pixels_to_a_texel)
{
    return (int)fmaxf(fminf(32768 / fabsf(pixels_to_a_texel), MOST_PIECE), LEAST_PIECE);
}

static bool draw_scaled(const painter *with, const tkw_quad *quad, bool white, tkw_rect box)
{
    const int wide = piece_for(quad->matrix.xx), high = piece_for(quad->matrix.yy);
    for (int y = 0; y < box.height; y += high) {
        for (int x = 0; x < box.width; x += wide) {
            const tkw_rect piece = {box.x + x, box.y + y, TW_MIN(box.width - x, wide),
                                    TW_MIN(box.height - y, high)};
            const pixman_transform_t transform = find_transform(quad, piece);
            if (!pixman_image_set_transform(with->texture, &transform)) return false;
            blend(with, (source){with->texture, 0, 0}, white, piece);
        }
    }
    return true;
}

static bool is_whole(float value)
{
    return fabsf(value) < INT16_MAX && (float)(int)value == value;
}

static bool draw_upright(painter *with, const tkw_quad *quad, tkw_rect box)
{
    const tkw_texture *texture = &with->list->textures[quad->texture];
    if (!with->texture || with->texture_index != quad->texture) {
        let_go(with->texture);
        with->texture = wrap_texture(texture);
        with->texture_index = quad->texture;
        if (!with->texture) return false;
    }
    const tkw_matrix m = quad->matrix;
    if (m.xx != 1 || m.yy != 1 || !is_whole(m.x) || !is_whole(m.y))
        return draw_scaled(with, quad, texture->white, box);
    if (!pixman_image_set_transform(with->texture, NULL)) return false;
    blend(with,
          (source){with->texture, quad->source.x + box.x - (int)m.x,
                   quad->source.y + box.y - (int)m.y},
          texture->white, box);
    return true;
}

static bool draw_quad(painter *with, const tkw_quad *quad, tkw_rect box)
{
    if (!box.width || !box.height) return true;
    with->colour = quad->colour;
    if (quad->texture < 0)
        blend(with, (source){0}, true, box);
    else if (quad->matrix.xy == 0 && quad->matrix.yx == 0)
        return draw_upright(with, quad, box);
    else
        draw_turned(with, quad, box);
    return true;
}

/* Quads land all over a canvas that the cache cannot hold, and each row of one is another miss. A
 * large one's rows are long enough for the processor to see them coming. */
static void fetch_ahead(const tkw_canvas *canvas, tkw_rect box)
{
    if (!box.width || box.width > SMALL_SIDE || box.height > SMALL_SIDE) return;
    const uint32_t *row = canvas->pixels + (size_t)box.y * (size_t)canvas->width + box.x;
    for (int y = 0; y < box.height; y++, row += canvas->width) {
        for (int x = 0; x < box.width; x += LINE_PIXELS)
            TW_PREFETCH(row + x);
        TW_PREFETCH(row + box.width - 1);
    }
}

static bool draw_quads(painter *with, const tkw_canvas *canvas)
{
    const tkw_draw_list *list = with->list;
    tkw_rect box = {0};
    for (size_t i = 0; i <= list->quad_count; i++) {
        const tkw_rect next =
            i < list->quad_count ? bound(&list->quads[i], list->view) : (tkw_rect){0};
        fetch_ahead(canvas, next);
        if (i && !draw_quad(with, &list->quads[i - 1], box)) return false;
        box = next;
    }
    return true;
}

static void fill(const tkw_canvas *canvas, tkw_rect box, uint32_t colour)
{
    if (pixman_fill(canvas->pixels, canvas->width, 32, box.x, box.y, box.width, box.height, colour))
        return;
    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x] = colour;
}

bool tw2_composite(const tkw_canvas *canvas, const tkw_draw_list *list, uint32_t *strip)
{
    if (list->clears && (list->view.width < list->width || list->view.height < list->height))
        fill(canvas, (tkw_rect){0, 0, list->width, list->height}, 0xff000000U);
    if (list->clears) fill(canvas, list->view, list->background);

    painter with = {.list = list};
    with.canvas = wrap(canvas->pixels, canvas->width, canvas->height, canvas->width);
    with.strip = wrap(strip, canvas->width, TW2_STRIP_ROWS, canvas->width);
    with.ink = wrap(&with.colour, 1, 1, 1);
    with.channels = wrap(&with.colour, 1, 1, 1);
    bool drawn = with.canvas && with.strip && with.ink && with.channels;
    if (drawn) {
        pixman_image_set_repeat(with.ink, PIXMAN_REPEAT_NORMAL);
        pixman_image_set_repeat(with.channels, PIXMAN_REPEAT_NORMAL);
        pixman_image_set_component_alpha(with.channels, true);
    }
    drawn = drawn && draw_quads(&with, canvas);
    let_go(with.canvas);
    let_go(with.strip);
    let_go(with.ink);
    let_go(with.channels);
    let_go(with.texture);
    return drawn;
}
