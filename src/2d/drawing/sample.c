#include "2d/drawing/sample.h"

#include <math.h>
#include <stddef.h>

#include "base/compiler.h"

#define ONE 4294967296.0 /* a texel, in the fixed point of the loops */

static tw2_slope slope_of(double per_x, double per_y, tkw_matrix m, int texels)
{
    return (tw2_slope){per_x, per_y, per_x * (0.5 - m.x) + per_y * (0.5 - m.y),
                       per_x != 0 ? 1 / per_x : 0, texels};
}

bool tw2_sampler_begin(tw2_sampler *sampler, const tkw_quad *quad, const tkw_texture *texture)
{
    const tkw_matrix m = quad->matrix;
    const tkw_rect source = quad->source;
    const double area = (double)m.xx * m.yy - (double)m.xy * m.yx;
    if (area == 0) return false;
    *sampler = (tw2_sampler){slope_of(m.yy / area, -m.xy / area, m, source.width),
                             slope_of(-m.yx / area, m.xx / area, m, source.height),
                             texture->pixels + (ptrdiff_t)source.y * texture->width + source.x,
                             texture->width, texture->smooth};
    return isfinite(sampler->u.at_origin + sampler->v.at_origin);
}

/* The first pixel at or past x, kept within a span. */
static int first_from(double x, tw2_span within)
{
    if (!(x > within.left)) return within.left;
    if (x > within.right) return within.right;
    return (int)x + (x > (int)x);
}

static tw2_span narrow(const tw2_slope *slope, int y, tw2_span span)
{
    const double start = slope->at_origin + slope->per_y * y;
    if (slope->per_x == 0) return start >= 0 && start < slope->texels ? span : (tw2_span){0, 0};
    const double one = -start * slope->x_per_texel;
    const double other = (slope->texels - start) * slope->x_per_texel;
    return (tw2_span){first_from(TW_MIN(one, other), span), first_from(TW_MAX(one, other), span)};
}

tw2_span tw2_covered_span(const tw2_sampler *sampler, int y, tw2_span within)
{
    return narrow(&sampler->v, y, narrow(&sampler->u, y, within));
}

/* Where a coordinate begins in a span, and its step. Whatever the rounding, it stays inside. */
typedef struct walk {
    int64_t at, step;
} walk;

static int64_t fixed_at(const tw2_slope *slope, int x, int y)
{
    const double at = (slope->at_origin + slope->per_y * y + slope->per_x * x) * ONE;
    return (int64_t)TW_MIN(TW_MAX(at, 0), slope->texels * ONE - 1);
}

static walk walk_along(const tw2_slope *slope, int y, tw2_span span)
{
    const int64_t first = fixed_at(slope, span.left, y), last = fixed_at(slope, span.right - 1, y);
    return (walk){first, (int64_t)((double)(last - first) / TW_MAX(span.right - 1 - span.left, 1))};
}

/* A texel's four channels, with 16 bits for each. */
static uint64_t spread(uint32_t texel)
{
    return (texel | (uint64_t)texel << 24) & 0x00ff00ff00ff00ffU;
}

/* `share` is of 256. */
static uint64_t mix(uint64_t from, uint64_t to, uint64_t share)
{
    return (from * (256 - share) + to * share + 0x0080008000800080U) >> 8 & 0x00ff00ff00ff00ffU;
}

void tw2_sample_span(const tw2_sampler *sampler, int y, tw2_span span, uint32_t *texels)
{
    walk u = walk_along(&sampler->u, y, span), v = walk_along(&sampler->v, y, span);
    const ptrdiff_t stride = sampler->stride;
    const int count = span.right - span.left;
    if (!sampler->smooth) {
        for (int i = 0; i < count; i++, u.at += u.step, v.at += v.step)
            texels[i] = sampler->corner[(v.at >> 32) * stride + (u.at >> 32)];
        return;
    }

    /* Counted from the centre of the texel outside the corner, which repeats the edge. */
    const uint32_t *outside = sampler->corner - stride - 1;
    u.at += (int64_t)(ONE / 2);
    v.at += (int64_t)(ONE / 2);
    for (int i = 0; i < count; i++, u.at += u.step, v.at += v.step) {
        const uint32_t *at = outside + (v.at >> 32) * stride + (u.at >> 32);
        const uint64_t across = (uint64_t)u.at >> 24 & 255, down = (uint64_t)v.at >> 24 & 255;
        const uint64_t mixed = mix(mix(spread(at[0]), spread(at[1]), across),
                                   mix(spread(at[stride]), spread(at[stride + 1]), across), down);
        texels[i] = (uint32_t)(mixed | mixed >> 24);
    }
}
