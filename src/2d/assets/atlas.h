/* The textures of draw lists. Every frame of a sprite, shape and glyph is drawn into them once, as
 * a stamp, under a key that stands for all that decides its pixels. */
#ifndef TW_2D_ATLAS_H
#define TW_2D_ATLAS_H

#include <tickwork/draw_list.h>

#include "base/map.h"

typedef enum tw2_ink { TW2_INK_PIXELATED, TW2_INK_SMOOTH, TW2_INK_WHITE, TW2_INKS } tw2_ink;

typedef struct tw2_stamp {
    int texture;
    tkw_rect source;
    int x, y; /* of its corner, from the origin of what it shows */
} tw2_stamp;

/* Where the next small stamp of one ink goes. */
typedef struct tw2_shelf {
    int texture; /* from one */
    int x, y, height;
} tw2_shelf;

/* All zero but for the allocator is an empty one. */
typedef struct tw2_atlas {
    const tkw_allocator *allocator;
    TW_ARRAY(tkw_texture) textures;
    TW_ARRAY(uint32_t *) pixels; /* each texture's, to write to */
    TW_ARRAY(tw2_stamp) stamps;
    tw_map keys;
    tw2_shelf shelves[TW2_INKS];
    size_t bytes, needed; /* in textures: now, and after the first picture since it was emptied */
    tkw_status status;    /* the last failure since tw2_atlas_begin */
} tw2_atlas;

/* Before each picture. It empties an atlas that has grown well past what a picture needs. */
void tw2_atlas_begin(tw2_atlas *atlas);
void tw2_atlas_release(tw2_atlas *atlas);

/* A stamp holds until the next is added. */
static inline const tw2_stamp *tw2_atlas_find(const tw2_atlas *atlas, uint64_t key)
{
    const tw_slot *slot = tw_map_find(&atlas->keys, key | 1);
    return slot ? &atlas->stamps.at[slot->pair[0]] : NULL;
}

/* A new stamp's texels, which are zeros. */
typedef struct tw2_patch {
    uint32_t *texels;
    size_t stride;
    tkw_rect box; /* its corner, as in the stamp, and its size */
    const tw2_stamp *stamp;
} tw2_patch;

/* False on failure. Otherwise draw into the patch, then finish it. */
bool tw2_atlas_add(tw2_atlas *atlas, uint64_t key, tw2_ink ink, tkw_rect box, tw2_patch *patch);
const tw2_stamp *tw2_patch_finish(const tw2_patch *patch);

static inline uint32_t *tw2_patch_row(const tw2_patch *patch, int y)
{
    return patch->texels + (ptrdiff_t)y * (ptrdiff_t)patch->stride;
}

/* The texel of TW2_INK_WHITE for a coverage, which is clamped. */
static inline uint32_t tw2_white(float coverage)
{
    return coverage > 0 ? (uint32_t)(TW_MIN(coverage, 1) * 510 + 1) / 2 * 0x01010101U : 0;
}

#endif
