/* A picture as a list of textured quads, which is all that a back end has to draw. Sprites, shapes
 * and text have all been turned into these. Part of tickwork-2d. */
#ifndef TICKWORK_DRAW_LIST_H
#define TICKWORK_DRAW_LIST_H

#include <tickwork/transform.h>

/* A rectangle of whole pixels or texels. */
typedef struct tkw_rect {
    int x, y, width, height;
} tkw_rect;

/* An image that quads take their texels from. */
typedef struct tkw_texture {
    uint64_t key;           /* equal keys, even from two worlds, mean equal textures. Never zero */
    const uint32_t *pixels; /* 0xAARRGGBB, premultiplied, in rows from the top */
    int width, height;
    bool smooth; /* sample it bilinearly. Otherwise take the nearest texel */
    bool white;  /* each texel has four equal channels, which may allow a short cut */
} tkw_texture;

/* One textured shape with four corners. Each pixel whose centre is inside it becomes s + pixel * (1
 * - s.alpha), where s is the texel times the colour. So a colour with no alpha adds light, and one
 * way of blending serves all. */
typedef struct tkw_quad {
    tkw_matrix matrix; /* takes (0, 0) to (source.width, source.height) into the picture */
    tkw_rect source;   /* in texels. A texel all round it repeats its edge */
    uint32_t colour;   /* 0xAARRGGBB, premultiplied */
    int texture;       /* an index, or -1 for plain white. A plain quad is never rotated */
} tkw_quad;

/* One picture, as tkw_render gives it. */
typedef struct tkw_draw_list {
    int width, height;     /* in pixels */
    bool clears;           /* begin with black, and the view filled with .background */
    uint32_t background;   /* opaque */
    tkw_rect view;         /* quads are clipped to this */
    const tkw_quad *quads; /* from back to front */
    size_t quad_count;
    const tkw_texture *textures; /* not all of them need be used */
    size_t texture_count;
} tkw_draw_list;

#endif
