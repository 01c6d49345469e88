/* Hard edges. Two smoothed edges that meet within a pixel each cover part of it, and what is behind
 * shows through as a seam. A hard edge gives each pixel to just one of the two. */
#include <math.h>

#include "2d/drawing/renderer.h"

/* Neighbours work out their common edge with different rounding errors. Many edges lie exactly on a
 * pixel's centre, so the choice between two pixels is made a little way off it. */
#define TIE_BREAK 0.0231F

/* In pixels. What is opaque reaches this much further, so that an error never leaves a gap. */
#define OVERLAP (1.0F / 256)

/* A GPU rounds corners to a fraction of a pixel, so an edge keeps clear of a pixel's centre. */
#define MOST_OFF_WHOLE 0.49F

/* Whether (x, y) lies along `way` or across it. A quarter turn is not exact in floats. */
static bool is_square_to(tkw_point way, float x, float y)
{
    const float along = fabsf(x * way.x + y * way.y), across = fabsf(x * way.y - y * way.x);
    return fminf(along, across) <= 1e-5F * fmaxf(along, across);
}

bool tw2_has_axes_square_to(tkw_point way, tkw_matrix m)
{
    return is_square_to(way, m.xx, m.yx) && is_square_to(way, m.xy, m.yy);
}

bool tw2_can_tile(const tw2_pen *pen)
{
    return tw2_is_upright(pen->matrix) || tw2_has_axes_square_to((tkw_point){1, 0}, pen->matrix) ||
           tw2_has_axes_square_to(pen->renderer->world_x, pen->matrix);
}

static float fit_edge(float edge, float outwards, bool snaps)
{
    const float whole = floorf(edge + outwards + (0.5F + TIE_BREAK));
    return snaps ? whole : TW_MIN(TW_MAX(edge, whole - MOST_OFF_WHOLE), whole + MOST_OFF_WHOLE);
}

/* Fits both ends of `texels` steps from `start`. */
static void fit_span(float *start, float *step, int texels, float overlap, bool snaps)
{
    const float end = *start + *step * (float)texels, outwards = copysignf(overlap, *step);
    const float from = fit_edge(*start, -outwards, snaps), to = fit_edge(end, outwards, snaps);
    if (from == *start && to == end) return;
    *start = from;
    *step = (to - from) / (float)texels;
}

/* Makes a turned quad reach further at both ends of one of its axes. */
static void lengthen(tkw_matrix *m, float *step_x, float *step_y, int texels, float overlap)
{
    const float share = 2 * overlap / hypotf(*step_x, *step_y);
    m->x -= *step_x * share;
    m->y -= *step_y * share;
    *step_x += *step_x * share * 2 / (float)texels;
    *step_y += *step_y * share * 2 / (float)texels;
}

tkw_matrix tw2_fit_edges(const tw2_pen *pen, tkw_matrix m, tkw_rect source, tw2_edges edges)
{
    const float overlap = edges.opaque && pen->colour >> 24 == 255 ? OVERLAP : 0;
    if (!tw2_is_upright(m) && !tw2_has_axes_square_to((tkw_point){1, 0}, m)) {
        lengthen(&m, &m.xx, &m.yx, source.width, overlap);
        lengthen(&m, &m.xy, &m.yy, source.height, overlap);
    } else if (fabsf(m.xx) > fabsf(m.yx)) {
        m.xy = m.yx = 0;
        fit_span(&m.x, &m.xx, source.width, overlap, edges.snaps);
        fit_span(&m.y, &m.yy, source.height, overlap, edges.snaps);
    } else {
        m.xx = m.yy = 0;
        fit_span(&m.x, &m.xy, source.height, overlap, edges.snaps);
        fit_span(&m.y, &m.yx, source.width, overlap, edges.snaps);
    }
    return m;
}
