#include <math.h>

#include "2d/drawing/renderer.h"
#include "base/hash.h"

/* The sides of a frame that have a rim of clear texels, into which smoothing fades the edge. */
enum { LEFT = 1, TOP = 2, RIGHT = 4, BOTTOM = 8, ALL_SIDES = 15 };

/* One way of copying a frame to the atlas. */
typedef struct cutout {
    const tw2_image *image;
    const tw2_frame *frame;
    int width, height; /* less than the source's, for a sprite that is drawn small */
    unsigned rims;
    tw2_ink ink;
} cutout;

/* By its place in the upright frame. */
static const uint32_t *pixel_at(const tw2_image *image, const tw2_frame *frame, int x, int y)
{
    const tkw_rect at = frame->source;
    const int column = frame->turned ? at.height - 1 - y : x, row = frame->turned ? x : y;
    return image->pixels + (size_t)(at.y + row) * (size_t)image->width + at.x + column;
}

static bool is_partly_clear(const uint32_t *pixel)
{
    return *pixel >> 24 != 0 && *pixel >> 24 != 255;
}

static bool has_opaque_edge(const tw2_image *image, tw2_frame *frame)
{
    const tkw_rect at = frame->source;
    if (frame->opacity == TW2_NOT_LOOKED_AT) {
        bool partly = false;
        for (int x = 0; x < at.width; x++)
            partly |= is_partly_clear(pixel_at(image, frame, x, 0)) ||
                      is_partly_clear(pixel_at(image, frame, x, at.height - 1));
        for (int y = 0; y < at.height; y++)
            partly |= is_partly_clear(pixel_at(image, frame, 0, y)) ||
                      is_partly_clear(pixel_at(image, frame, at.width - 1, y));
        frame->opacity = partly ? TW2_TRANSLUCENT : TW2_OPAQUE;
    }
    return frame->opacity == TW2_OPAQUE;
}

/* The mean of the pixels that one texel covers, each by how much of it is covered. */
static uint32_t shrink(const cutout *cut, int column, int row)
{
    const tkw_rect at = cut->frame->source;
    const int left = column * at.width, right = left + at.width;
    const int top = row * at.height, bottom = top + at.height;
    uint64_t sums[4] = {0};
    for (int y = top / cut->height; y * cut->height < bottom; y++) {
        const int high = TW_MIN((y + 1) * cut->height, bottom) - TW_MAX(y * cut->height, top);
        for (int x = left / cut->width; x * cut->width < right; x++) {
            const int wide = TW_MIN((x + 1) * cut->width, right) - TW_MAX(x * cut->width, left);
            const uint32_t pixel = *pixel_at(cut->image, cut->frame, x, y);
            for (int channel = 0; channel < 4; channel++)
                sums[channel] += (uint64_t)wide * (uint64_t)high * (pixel >> 8 * channel & 255);
        }
    }
    const uint64_t area = (uint64_t)at.width * (uint64_t)at.height;
    uint32_t mean = 0;
    for (int channel = 0; channel < 4; channel++)
        mean |= (uint32_t)((sums[channel] + area / 2) / area) << 8 * channel;
    return mean;
}

static const tw2_stamp *stamp_of(tw2_atlas *atlas, const cutout *cut)
{
    const tkw_rect at = cut->frame->source;
    const uint64_t form = (uint64_t)cut->width << 32 | (uint64_t)cut->height << 8 |
                          (uint64_t)cut->frame->turned << 3 | (uint64_t)cut->rims << 4 | cut->ink;
    const uint64_t place = (uint64_t)at.x << 48 | (uint64_t)at.y << 32 | (uint64_t)at.width << 16 |
                           (uint64_t)at.height;
    const uint64_t key = tw_hash_word(tw_hash_word(cut->image->fingerprint, place), form);
    const tw2_stamp *known = tw2_atlas_find(atlas, key);
    if (known) return known;
    const int left = !!(cut->rims & LEFT), top = !!(cut->rims & TOP);
    const tkw_rect box = {-left, -top, left + cut->width + !!(cut->rims & RIGHT),
                          top + cut->height + !!(cut->rims & BOTTOM)};
    tw2_patch patch;
    if (!tw2_atlas_add(atlas, key, cut->ink, box, &patch)) return NULL;

    const bool whole = cut->width == at.width && cut->height == at.height && !cut->frame->turned;
    for (int y = 0; y < cut->height; y++) {
        uint32_t *row = tw2_patch_row(&patch, y + top) + left;
        if (whole)
            memcpy(row, pixel_at(cut->image, cut->frame, 0, y), (size_t)at.width * sizeof *row);
        for (int x = 0; x < cut->width && !whole; x++)
            row[x] = shrink(cut, x, y);
    }
    return tw2_patch_finish(&patch);
}

/* Halves a side until a texel is at least half a pixel, past which smoothing would miss some. */
static int texels_for(int side, float pixels)
{
    while (side > 1 && (float)side > 2 * pixels)
        side = (side + 1) / 2;
    return side;
}

static unsigned trimmed_sides(const tw2_frame *frame)
{
    const tkw_rect whole = frame->whole;
    return (whole.x > 0 ? LEFT : 0U) | (whole.y > 0 ? TOP : 0U) |
           (whole.x + frame->source.width < whole.width ? RIGHT : 0U) |
           (whole.y + frame->source.height < whole.height ? BOTTOM : 0U);
}

static cutout choose_cutout(const tw2_pen *pen, const tw2_image *image, const tw2_frame *frame,
                            tkw_point size)
{
    const tkw_rect at = frame->source;
    if (pen->target->pixelated)
        return (cutout){image, frame, at.width, at.height, 0, TW2_INK_PIXELATED};
    const tkw_matrix m = pen->matrix;
    const float wide = fabsf(size.x) * sqrtf(m.xx * m.xx + m.yx * m.yx);
    const float high = fabsf(size.y) * sqrtf(m.xy * m.xy + m.yy * m.yy);

    /* Particles are no tiles, and with hard edges what is thinner than a pixel would come and go.
     */
    const bool is_hard = pen->progress < 0 && TW_MIN(wide, high) >= 0.999F && tw2_can_tile(pen);
    return (cutout){image,
                    frame,
                    texels_for(at.width, wide),
                    texels_for(at.height, high),
                    is_hard ? trimmed_sides(frame) : ALL_SIDES,
                    TW2_INK_SMOOTH};
}

static tkw_point size_of(const tkw_render_target2d *target, const tw2_frame *frame)
{
    return (tkw_point){target->width != 0 ? target->width : (float)frame->whole.width,
                       target->height != 0 ? target->height : (float)frame->whole.height};
}

void tw2_draw_sprite(const tw2_pen *pen)
{
    const tkw_render_target2d *target = pen->target;
    tw2_assets *assets = pen->renderer->assets;
    tw2_sprite sprite;
    if (!tw2_find_sprite(assets, target, &sprite, NULL)) return;
    const int lived = (int)(pen->progress * (float)sprite.run.count);
    const int index = pen->progress < 0 ? target->frame : TW_MIN(lived, sprite.run.count - 1);
    tw2_frame *frame = tw2_find_frame(assets, target, &sprite, index, NULL);
    if (!frame || !frame->source.width || !frame->source.height) return;

    const tkw_point whole = size_of(target, frame);
    const tkw_point pixel = {whole.x / (float)frame->whole.width,
                             whole.y / (float)frame->whole.height};
    const tkw_point size = {(float)frame->source.width * pixel.x,
                            (float)frame->source.height * pixel.y};
    const tkw_point at = {(float)frame->whole.x * pixel.x - target->pivot_x * whole.x,
                          (float)frame->whole.y * pixel.y - target->pivot_y * whole.y};
    if (!tw2_in_view(pen, (tkw_point){at.x - pixel.x, at.y - pixel.y},
                     (tkw_point){at.x + size.x + pixel.x, at.y + size.y + pixel.y}))
        return;

    const cutout cut = choose_cutout(pen, sprite.image, frame, size);
    const tw2_stamp *stamp = stamp_of(&pen->renderer->atlas, &cut);
    if (!stamp) return;
    const tkw_matrix matrix = tw2_stamp_matrix(
        pen, stamp, at, (tkw_point){size.x / (float)cut.width, size.y / (float)cut.height});

    /* Unless it is snapped, a pixel's centre could lie between two square texels, where back ends
     * would choose differently. */
    const tw2_edges edges = {target->pixelated, has_opaque_edge(sprite.image, frame)};
    tw2_put_quad(pen, stamp,
                 cut.rims == ALL_SIDES ? matrix : tw2_fit_edges(pen, matrix, stamp->source, edges));
}

tkw_point tw2_measure_sprite(tw2_assets *assets, const tkw_render_target2d *target)
{
    tw2_sprite sprite;
    const tw2_frame *frame = tw2_find_sprite(assets, target, &sprite, NULL)
                                 ? tw2_find_frame(assets, target, &sprite, target->frame, NULL)
                                 : NULL;
    return frame ? size_of(target, frame) : (tkw_point){0, 0};
}
