/* The rendered frame. It is sent as a BMP file, which costs the world's thread only a copy. */
#include "inspect/inspector.h"

#if defined(TWI_HAS_2D)

#include <tickwork/2d.h>

enum { LONGEST_SIDE = 640 };

static bool has_renderer(const tkw_world *world)
{
    return tkw_system_find(world, "tkw.Renderer2D").id != 0;
}

static tkw_picture render(twi_inspector *inspector)
{
    const int width = inspector->desc.width, height = inspector->desc.height;
    const int64_t side = TW_MAX(TW_MAX(width, height), LONGEST_SIDE);
    const tkw_render_desc view = {
        .width = width,
        .height = height,
        .pixel_width = (int)TW_MAX((int64_t)width * LONGEST_SIDE / side, 1),
        .pixel_height = (int)TW_MAX((int64_t)height * LONGEST_SIDE / side, 1)};
    if (!inspector->canvas) inspector->canvas = tkw_canvas_new(inspector->world, 1, 1);
    tkw_canvas *canvas = inspector->canvas;
    if (!canvas || tkw_canvas_draw(canvas, tkw_render(inspector->world, &view)))
        return (tkw_picture){0};
    return (tkw_picture){canvas->pixels, canvas->width, canvas->height};
}

void twi_release_canvas(twi_inspector *inspector)
{
    tkw_canvas_free(inspector->canvas);
}

#else

static bool has_renderer(const tkw_world *world)
{
    (void)world;
    return false;
}

static tkw_picture render(twi_inspector *inspector)
{
    (void)inspector;
    return (tkw_picture){0};
}

void twi_release_canvas(twi_inspector *inspector)
{
    (void)inspector;
}

#endif

bool twi_can_draw(const twi_inspector *inspector)
{
    return inspector->desc.draw || has_renderer(inspector->world);
}

void twi_get_frame(twi_inspector *inspector, twi_request *request)
{
    if (!twi_can_draw(inspector)) {
        twi_refuse(request, 404, "the world has no renderer, and tkw_inspect was given no .draw");
        return;
    }
    const tkw_picture picture = inspector->desc.draw
                                    ? inspector->desc.draw(inspector->world, inspector->desc.user)
                                    : render(inspector);
    if (!picture.pixels || picture.width < 1 || picture.height < 1 ||
        (int64_t)picture.width * picture.height > 1 << 26) {
        twi_refuse(request, 503, "the world could not be drawn");
        return;
    }

    /* The file's size and where its pixels begin; then the size of what follows, the width, a
     * negative height for rows from the top, and one plane of 32 bits. All are little-endian. */
    const uint32_t width = (uint32_t)picture.width, height = (uint32_t)picture.height;
    const uint32_t size = 4 * width * height;
    const uint32_t header[13] = {54 + size, 0, 54, 40, width, 0 - height, 1 | 32 << 16, 0, size};
    request->type = "image/bmp";
    twi_append(&request->reply, "BM", 2);
    twi_append(&request->reply, header, sizeof header);
    twi_append(&request->reply, picture.pixels, size);
}
