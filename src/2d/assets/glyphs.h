/* The built-in font's letters, as the lines that a round pen follows.
 *
 * There are 20 units to the em, and y points up from the baseline: small letters reach 10, capitals
 * 14, and tails -4. A path is pairs of numbers, joined by straight lines. Before a pair,
 *   h  makes a quarter turn that sets out level, and v one that sets out upright;
 *   c  makes a cubic curve of this pair and the next two;
 *   ;  lifts the pen.
 */
#ifndef TW_2D_GLYPHS_H
#define TW_2D_GLYPHS_H

#include <stdint.h>

typedef struct tw2_glyph {
    float width; /* that the pen covers, from zero */
    const char *path;
    const char *accent; /* a path about the middle, or NULL */
    float accent_rise;
} tw2_glyph;

/* An empty box for a character that the font lacks. */
tw2_glyph tw2_glyph_of(uint32_t code);

/* The one character for a letter and a combining accent, or zero if the font has none. */
uint32_t tw2_compose(uint32_t letter, uint32_t mark);

#endif
