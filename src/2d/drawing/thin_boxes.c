/* Thin boxes. With hard edges, one of a pixel and a half would be one pixel wide and then two as it
 * moves. So it is smoothed, unless another box abuts it and there would be a seam. */
#include <math.h>

#include "2d/drawing/renderer.h"

/* Edges are filed by their place, in a table for each side of a box. An entry has a bit for each
 * stretch along the edge. Both wrap round, so an edge may be taken for a far one, but none is
 * missed. */
enum { PLACES_IN_PIXEL = 8, PLACES = 1 << 13, STRETCH = 16 /* pixels */, SIDES = 4 };

/* What lies further out is far from the view, or is part of a very large box. */
static float within_reach(float value)
{
    return value > -1e6F ? TW_MIN(value, 1e6F) : -1e6F;
}

void tw2_note_box(tw2_renderer *renderer, tkw_matrix m)
{
    if (!tw2_is_upright(m) && !tw2_has_axes_square_to((tkw_point){1, 0}, m)) {
        const float length = hypotf(renderer->world_x.x, renderer->world_x.y);
        const float x = renderer->world_x.x / length, y = renderer->world_x.y / length;
        m = tw2_multiply((tkw_matrix){.xx = x, .yx = -y, .xy = y, .yy = x}, m);
    }
    const tkw_point far = tw2_apply(m, 1, 1);
    const tw2_hard_box box = {{TW_MIN(m.x, far.x), TW_MIN(m.y, far.y)},
                              {TW_MAX(m.x, far.x), TW_MAX(m.y, far.y)}};
    if (TW_MAKE_ROOM(renderer->resource.allocator, renderer->hard_boxes))
        TW_PUSH(renderer->hard_boxes, box);
    else
        renderer->short_of_memory = true;
}

static int steps_to(float pixels, float steps_in_pixel)
{
    return (int)floorf(within_reach(pixels) * steps_in_pixel);
}

/* Of the two edges that lie across an axis. */
static uint64_t stretches_of(const tw2_hard_box *box, int axis)
{
    const int first = steps_to(box->low[!axis], 1.0F / STRETCH);
    const int count = steps_to(box->high[!axis], 1.0F / STRETCH) - first + 1;
    if (count < 1 || count >= 64) return UINT64_MAX;
    const uint64_t bits = ((uint64_t)1 << count) - 1;
    const unsigned turn = (unsigned)first % 64;
    return bits << turn | bits >> (64 - turn) % 64;
}

static uint64_t *entry_at(uint64_t *edges, int axis, bool is_high, float place, int aside)
{
    const unsigned at = (unsigned)(steps_to(place, PLACES_IN_PIXEL) + aside) % PLACES;
    return &edges[(unsigned)(2 * axis + is_high) * PLACES + at];
}

static bool is_abutted(uint64_t *edges, const tw2_hard_box *box)
{
    for (int axis = 0; axis < 2; axis++) {
        uint64_t others = 0;
        for (int aside = -1; aside <= 1; aside++)
            others |= *entry_at(edges, axis, true, box->low[axis], aside) |
                      *entry_at(edges, axis, false, box->high[axis], aside);
        if (others & stretches_of(box, axis)) return true;
    }
    return false;
}

void tw2_harden_thin_boxes(tw2_renderer *renderer)
{
    if (!renderer->thin_boxes.count || renderer->short_of_memory) return;
    renderer->edges.count = 0;
    if (!TW_EXTEND(renderer->resource.allocator, renderer->edges, (size_t)SIDES * PLACES)) {
        renderer->short_of_memory = true;
        return;
    }
    uint64_t *edges = renderer->edges.at;
    const tw2_hard_box *boxes = renderer->hard_boxes.at;
    for (uint32_t i = 0; i < renderer->hard_boxes.count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            const uint64_t stretches = stretches_of(&boxes[i], axis);
            *entry_at(edges, axis, false, boxes[i].low[axis], 0) |= stretches;
            *entry_at(edges, axis, true, boxes[i].high[axis], 0) |= stretches;
        }
    }
    for (uint32_t i = 0; i < renderer->thin_boxes.count; i++) {
        const tw2_thin_box *thin = &renderer->thin_boxes.at[i];
        if (is_abutted(edges, &boxes[thin->box])) renderer->quads.at[thin->quad] = thin->hard;
    }
}
