/* The CPU back end, which needs no display, and PNG files. Part of tickwork-2d. */
#ifndef TICKWORK_CANVAS_H
#define TICKWORK_CANVAS_H

#include <tickwork/render.h>

/* A picture in memory. Only tkw_canvas_new makes one. */
typedef struct tkw_canvas {
    uint32_t *pixels; /* 0xffRRGGBB, in rows from the top */
    int width, height;
} tkw_canvas;

/* Makes a black canvas, which can draw any world's lists. It uses this world's allocator and log,
 * so free it before the world. Returns NULL on failure. In a batch: allowed. */
TKW_API tkw_canvas *tkw_canvas_new(tkw_world *world, int width, int height);

/* Frees a canvas. NULL is ignored. In a batch: allowed, if no other thread is using the canvas. */
TKW_API void tkw_canvas_free(tkw_canvas *canvas);

/* Draws a list on a canvas. The canvas takes the list's size, which may move its pixels. A NULL
 * list, as from a tkw_render that failed, is TKW_ERROR_ARGUMENT with no further message.
 * In a batch: allowed, if no other thread is using the canvas. */
TKW_API tkw_status tkw_canvas_draw(tkw_canvas *canvas, const tkw_draw_list *list);

/* Returns the canvas as the bytes of a PNG file, or NULL on failure. They hold until the next call.
 * In a batch: allowed, if no other thread is using the canvas. */
TKW_API const void *tkw_canvas_png(tkw_canvas *canvas, size_t *size);

/* Writes the canvas to a PNG file. A failure leaves an older file whole. `error` may be NULL.
 * In a batch: allowed, if no other thread is using the canvas. */
TKW_API tkw_status tkw_canvas_save(tkw_canvas *canvas, const char *path, tkw_error *error);

/* Renders the world, draws it, and saves it as a PNG file. A missing image or font is only logged;
 * see tkw_assets_check. `desc` and `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_screenshot(tkw_world *world, const tkw_render_desc *desc, const char *path,
                                  tkw_error *error);

#endif
