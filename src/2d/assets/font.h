/* Fonts: those that FreeType reads, and the built-in one. Measures are in ems. */
#ifndef TW_2D_FONT_H
#define TW_2D_FONT_H

#include "2d/assets/atlas.h"
#include "2d/common/resource.h"

typedef struct tw2_font tw2_font;

typedef struct tw2_glyph_shape {
    uint32_t code;
    float size;  /* pixels to the em */
    float shift; /* to the right, below one pixel */
} tw2_glyph_shape;

/* All zero is fit to release. */
struct tw2_font {
    uint64_t fingerprint;
    float cap_height, line_height;

    /* How far a character moves the pen, and how much further when `next` follows it. */
    float (*advance)(const tw2_font *font, uint32_t code, uint32_t next);

    /* Adds a stamp whose origin is the pen, on the baseline. NULL on failure. */
    const tw2_stamp *(*draw)(const tw2_font *font, tw2_glyph_shape glyph, tw2_atlas *atlas,
                             uint64_t key);

    float weight; /* the built-in font's stroke */
    struct FT_LibraryRec_ *library;
    struct FT_FaceRec_ *face;
    tw_bytes file;
};

/* NULL unless it is the name of one. */
const tw2_font *tw2_builtin_font(const char *name);

/* After a failure, it must still be released. */
tkw_status tw2_font_load(tkw_world *world, tw2_font *font, const char *path, tkw_error *error);
void tw2_font_release(tw2_font *font, const tkw_allocator *allocator);

#endif
