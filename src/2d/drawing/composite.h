/* Drawing a list's quads with pixman. */
#ifndef TW_2D_COMPOSITE_H
#define TW_2D_COMPOSITE_H

#include <tickwork/canvas.h>

/* The canvas has the list's size. `strip` has room for TW2_STRIP_ROWS of its rows. False if pixman
 * runs out of memory. */
enum { TW2_STRIP_ROWS = 32 };
bool tw2_composite(const tkw_canvas *canvas, const tkw_draw_list *list, uint32_t *strip);

#endif
