/* Finding the texels of a turned quad. pixman's transforms cannot: their fixed point overflows in
 * the corners of a long quad's box, and they fade an edge that must stay hard. */
#ifndef TW_2D_SAMPLE_H
#define TW_2D_SAMPLE_H

#include <tickwork/draw_list.h>

/* One coordinate in a quad's texels, as a function of a pixel's. */
typedef struct tw2_slope {
    double per_x, per_y, at_origin; /* at the centre of the pixel (0, 0) */
    double x_per_texel;             /* the inverse of .per_x, if that is not zero */
    int texels;
} tw2_slope;

typedef struct tw2_sampler {
    tw2_slope u, v;
    const uint32_t *corner; /* the quad's first texel */
    ptrdiff_t stride;
    bool smooth;
} tw2_sampler;

/* The pixels of one row from .left to before .right. */
typedef struct tw2_span {
    int left, right;
} tw2_span;

/* False if the quad has no area. */
bool tw2_sampler_begin(tw2_sampler *sampler, const tkw_quad *quad, const tkw_texture *texture);

/* Those of the pixels `within` row y whose centres are inside the quad. */
tw2_span tw2_covered_span(const tw2_sampler *sampler, int y, tw2_span within);

/* Writes the texel for each pixel of a covered span. */
void tw2_sample_span(const tw2_sampler *sampler, int y, tw2_span span, uint32_t *texels);

#endif
