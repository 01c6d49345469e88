/* What the files that build a draw list share. */
#ifndef TW_2D_RENDERER_H
#define TW_2D_RENDERER_H

#include "2d/assets/assets.h"
#include "2d/space/place.h"

/* Where a box with hard edges lies, in pixels along its own sides. */
typedef struct tw2_hard_box {
    float low[2], high[2];
} tw2_hard_box;

/* A thin box that has been drawn smooth, and what replaces that if another box abuts it. */
typedef struct tw2_thin_box {
    uint32_t quad, box; /* its places in .quads and in .hard_boxes */
    tkw_quad hard;
} tw2_thin_box;

typedef struct tw2_renderer {
    tw2_resource resource;
    tw2_assets *assets;
    tw2_atlas atlas;
    tw2_placer placer;
    TW_ARRAY(tkw_quad) quads;
    TW_ARRAY(tw2_hard_box) hard_boxes;
    TW_ARRAY(tw2_thin_box) thin_boxes;
    TW_ARRAY(uint64_t) edges; /* memory for tw2_harden_thin_boxes to work in */
    tkw_draw_list list;
    tkw_point low, high; /* the view's corners, in pixels */
    float scale;         /* pixels to one of the view's units */
    tkw_point world_x;   /* the way that the world's x points in the picture */
    bool short_of_memory;
} tw2_renderer;

/* tkw_render, with somewhere for its failure to go. An asset's is still only logged. */
const tkw_draw_list *tw2_render(tkw_world *world, const tkw_render_desc *desc, tkw_error *error);

/* One thing to draw. */
typedef struct tw2_pen {
    tw2_renderer *renderer;
    const tkw_render_target2d *target;
    tkw_matrix matrix; /* from its own space to pixels, and sound */
    uint32_t colour;
    float progress; /* through a particle's life, which chooses its frame. Otherwise negative */
} tw2_pen;

/* A quad's colour. Zero: nothing would show. */
uint32_t tw2_colour_of(const tkw_render_target2d *target, tkw_colour tint);

/* Draws the pen's target, by its kind, unless it is flat or clear. It sets the pen's colour. */
void tw2_draw(tw2_pen *pen, tkw_colour tint);

void tw2_draw_sprite(const tw2_pen *pen);
void tw2_draw_shape(const tw2_pen *pen);
void tw2_draw_text(const tw2_pen *pen);

/* The pen's matrix is from the world's space. They are drawn as they were `lag` seconds ago. */
void tw2_draw_particles(const tw2_pen *pen, const tkw_emitter2d *emitter, float lag);

tkw_point tw2_measure_sprite(tw2_assets *assets, const tkw_render_target2d *target);
tkw_point tw2_measure_shape(const tkw_render_target2d *target);
tkw_point tw2_measure_text(tw2_assets *assets, const tkw_render_target2d *target);

/* Whether any of a box in the pen's space could be in view. False if it is not finite. */
bool tw2_in_view(const tw2_pen *pen, tkw_point low, tkw_point high);

/* The pixels to a unit at which to draw a stamp that the pen will scale by `scale`: the view's own
 * scale, or the next of four steps to the octave, so that things that grow can share stamps. */
float tw2_stamp_scale(const tw2_pen *pen, float scale);

/* The matrix of a stamp whose origin is at `at` in the pen's space, with texels of this size. */
tkw_matrix tw2_stamp_matrix(const tw2_pen *pen, const tw2_stamp *stamp, tkw_point at,
                            tkw_point texel);
void tw2_put_quad(const tw2_pen *pen, const tw2_stamp *stamp, tkw_matrix matrix);

/* Whether the pen is upright or turned by quarters, in the picture or in the world. Boxes and
 * sprites then have hard edges, so that they meet their neighbours with no seam. */
bool tw2_can_tile(const tw2_pen *pen);

/* Whether each of a matrix's axes lies along `way` or across it. */
bool tw2_has_axes_square_to(tkw_point way, tkw_matrix m);

typedef struct tw2_edges {
    bool snaps;  /* to whole pixels, if the quad is square to the picture */
    bool opaque; /* no texel along them is partly clear */
} tw2_edges;

/* Adjusts the matrix of a quad with hard edges, so that no gap is left between it and the next. */
tkw_matrix tw2_fit_edges(const tw2_pen *pen, tkw_matrix matrix, tkw_rect source, tw2_edges edges);

/* Notes a box that can tile, by the matrix that takes the unit square to it. */
void tw2_note_box(tw2_renderer *renderer, tkw_matrix matrix);

/* Gives hard edges to each thin box that another box abuts. It ends a draw list. */
void tw2_harden_thin_boxes(tw2_renderer *renderer);

static inline bool tw2_is_upright(tkw_matrix matrix)
{
    return matrix.xy == 0 && matrix.yx == 0;
}

#endif
