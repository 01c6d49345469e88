#include "2d/drawing/composite.h"
#include "2d/drawing/renderer.h"

typedef struct full_canvas {
    tkw_canvas canvas;
    tkw_world *world;
    size_t size; /* of the pixels, and of the strip that follows them */
    tw_bytes png;
} full_canvas;

static tkw_status resize(full_canvas *full, const char *call, int width, int height,
                         tkw_error *error)
{
    if (width <= 0 || height <= 0 || width > TKW_MAX_IMAGE_SIDE || height > TKW_MAX_IMAGE_SIDE)
        return tw2_fail(full->world, error, TKW_ERROR_ARGUMENT,
                        "%s: a canvas of %d x %d pixels; keep each side from 1 to %d", call, width,
                        height, TKW_MAX_IMAGE_SIDE);
    const tkw_allocator *allocator = tkw_world_allocator(full->world);
    const size_t size = (size_t)width * ((size_t)height + TW2_STRIP_ROWS) * sizeof(uint32_t);
    uint32_t *pixels = tw_alloc(allocator, size);
    if (!pixels) return tw2_fail_memory(full->world, error, call);
    for (size_t i = 0; i < size / sizeof *pixels; i++)
        pixels[i] = 0xff000000U;
    tw_free(allocator, full->canvas.pixels, full->size);
    full->canvas = (tkw_canvas){pixels, width, height};
    full->size = size;
    return TKW_OK;
}

tkw_canvas *tkw_canvas_new(tkw_world *world, int width, int height)
{
    full_canvas *full = tw_alloc(tkw_world_allocator(world), sizeof *full);
    if (!full) {
        tw2_fail_memory(world, NULL, "tkw_canvas_new");
        return NULL;
    }
    *full = (full_canvas){.world = world};
    if (!resize(full, "tkw_canvas_new", width, height, NULL)) return &full->canvas;
    tkw_canvas_free(&full->canvas);
    return NULL;
}

static void release(full_canvas *full)
{
    tw_free(tkw_world_allocator(full->world), full->canvas.pixels, full->size);
    TW_RELEASE(tkw_world_allocator(full->world), full->png);
}

void tkw_canvas_free(tkw_canvas *canvas)
{
    full_canvas *full = (full_canvas *)canvas;
    if (!full) return;
    release(full);
    tw_free(tkw_world_allocator(full->world), full, sizeof *full);
}

static tkw_status draw(full_canvas *full, const tkw_draw_list *list, tkw_error *error)
{
    static const char call[] = "tkw_canvas_draw";
    const tkw_canvas *canvas = &full->canvas;
    if (list->width != canvas->width || list->height != canvas->height) {
        const tkw_status status = resize(full, call, list->width, list->height, error);
        if (status) return status;
    }
    uint32_t *strip = canvas->pixels + (size_t)canvas->width * (size_t)canvas->height;
    return tw2_composite(canvas, list, strip) ? TKW_OK : tw2_fail_memory(full->world, error, call);
}

tkw_status tkw_canvas_draw(tkw_canvas *canvas, const tkw_draw_list *list)
{
    return canvas && list ? draw((full_canvas *)canvas, list, NULL) : TKW_ERROR_ARGUMENT;
}

const void *tkw_canvas_png(tkw_canvas *canvas, size_t *size)
{
    full_canvas *full = (full_canvas *)canvas;
    const bool encoded =
        full && tw2_png_encode(tkw_world_allocator(full->world), canvas, &full->png);
    if (full && !encoded) tw2_fail_memory(full->world, NULL, "tkw_canvas_png");
    if (size) *size = encoded ? full->png.count : 0;
    return encoded ? full->png.at : NULL;
}

tkw_status tkw_canvas_save(tkw_canvas *canvas, const char *path, tkw_error *error)
{
    full_canvas *full = (full_canvas *)canvas;
    tw2_succeed(error);
    if (!full && error) *error = (tkw_error){TKW_ERROR_ARGUMENT, .message = "there is no canvas"};
    if (!full) return TKW_ERROR_ARGUMENT;
    if (!tw2_png_encode(tkw_world_allocator(full->world), canvas, &full->png))
        return tw2_fail_memory(full->world, error, "tkw_canvas_save");
    return tw2_write(full->world, "picture", path, full->png.at, full->png.count, error);
}

tkw_status tkw_screenshot(tkw_world *world, const tkw_render_desc *desc, const char *path,
                          tkw_error *error)
{
    if (tw2_refuse_in_batch(world, "tkw_screenshot", error)) return TKW_ERROR_BUSY;
    tkw_error failure = {0};
    const tkw_draw_list *list = tw2_render(world, desc, &failure);
    full_canvas full = {.world = world};
    if (list && !draw(&full, list, &failure)) tkw_canvas_save(&full.canvas, path, &failure);
    release(&full);
    return tw2_pass_on(world, error, &failure);
}
