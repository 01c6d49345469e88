/* The CPU back end, which needs no display, and PNG files. Part of tickwork-2d. */
#ifndef TICKWORK_CANVAS_H
#define TICKWORK_CANVAS_H

#include <tickwork/render.h>

/* Made only by tkw_canvas_new. */
typedef struct tkw_canvas {
    uint32_t *pixels; /* 0xffRRGGBB, in rows from the top */
    int width, height;
} tkw_canvas;

/* It is black. It uses the world's allocator and log, so free it first; it can draw any world's
 * lists. Returns NULL on failure. Freeing NULL does nothing. */
TKW_API tkw_canvas *tkw_canvas_new(tkw_world *world, int width, int height);
TKW_API void tkw_canvas_free(tkw_canvas *canvas);

/* The canvas takes the list's size, which may move its pixels. A NULL list, as from a tkw_render
 * that failed, is TKW_ERROR_ARGUMENT with no further message. */
TKW_API tkw_status tkw_canvas_draw(tkw_canvas *canvas, const tkw_draw_list *list);

/* The bytes of a PNG file, which hold until the next call, or NULL on failure. */
TKW_API const void *tkw_canvas_png(tkw_canvas *canvas, size_t *size);

/* Writes a PNG file. A failure leaves an older file whole. `error` may be NULL. */
TKW_API tkw_status tkw_canvas_save(tkw_canvas *canvas, const char *path, tkw_error *error);

/* Renders, draws and saves. A missing image or font is only logged; see tkw_assets_check. `desc`
 * and `error` may be NULL. */
TKW_API tkw_status tkw_screenshot(tkw_world *world, const tkw_render_desc *desc, const char *path,
                                  tkw_error *error);

#endif
