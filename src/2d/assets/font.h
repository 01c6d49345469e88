/* Fonts: those that FreeType reads, and the built-in one. Measures are in ems. */
#ifndef TW_2D_FONT_H
#define TW_2D_FONT_H

#include "2d/assets/atlas.h"
#include "2d/common/resource.h"

typedef struct tw2_font tw2_font;

typedef struct tw2_glyph_shape {
    uint32_t code; /* as the font's lay_out gives it */
    float size;    /* pixels to the em */
    float shift;   /* to the right, below one pixel */
} tw2_glyph_shape;

/* The built-in font's box, for a character that another font lacks and has no box for. */
enum { TW2_BOX_GLYPH = 0x110000 };
#define TW2_BOX_ADVANCE 0.57F

typedef struct tw2_line_glyph {
    uint32_t code;
    float x, y; /* from the start of the baseline */
} tw2_line_glyph;

/* One line of text. All zero but for the allocator is an empty one. */
typedef struct tw2_line {
    const tkw_allocator *allocator;
    TW_ARRAY(tw2_line_glyph) glyphs;
    float width;
} tw2_line;

/* All zero is fit to release. */
struct tw2_font {
    uint64_t fingerprint;
    float cap_height, line_height;

    /* Turns a line's characters into the font's own codes for glyphs, places them, and adds to the
     * line's width. Spaces are left out. False if memory runs out. */
    bool (*lay_out)(const tw2_font *font, tw2_line *line);

    /* Adds a stamp whose origin is the pen, on the baseline. NULL on failure. */
    const tw2_stamp *(*draw)(const tw2_font *font, tw2_glyph_shape glyph, tw2_atlas *atlas,
                             uint64_t key);

    float weight; /* the built-in font's stroke */
    struct FT_LibraryRec_ *library;
    struct FT_FaceRec_ *face;
    struct hb_font_t *shaper;
    struct hb_buffer_t *buffer;
    bool has_box; /* its glyph for a missing character is not blank */
    tw_bytes file;
};

/* NULL unless it is the name of one. */
const tw2_font *tw2_builtin_font(const char *name);

/* After a failure, it must still be released. */
tkw_status tw2_font_load(tkw_world *world, tw2_font *font, const char *path, tkw_error *error);
void tw2_font_release(tw2_font *font, const tkw_allocator *allocator);

/* For a font that has a face. False if memory runs out, and it must be ended either way. */
bool tw2_shaping_begin(tw2_font *font);
void tw2_shaping_end(tw2_font *font);
bool tw2_shape_line(const tw2_font *font, tw2_line *line);

#endif
