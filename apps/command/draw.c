/* "tickwork draw": a whole map as a PNG, which is transparent where the map is empty. A map can be
 * larger than any canvas, so it is drawn in pieces, and compressed a band of rows at a time. */
#include <png.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <tickwork/module.h>

#include "command.h"

enum { PIECE_WIDTH = 4096, BAND_ROWS = 256, LONGEST_SIDE = 100000 };
#define MOST_PIXELS 2e9F

typedef struct picture {
    tkw_world *world;
    tkw_entity camera;
    tkw_point corner; /* in the map's space */
    int width, height;
    tkw_canvas *canvas;
    unsigned char *band; /* red, green, blue and alpha, not premultiplied */
    unsigned char *file;
    size_t size, room;
} picture;

/* As in Tiled's own pictures, there is no parallax, and what is stretched or turned is smoothed. */
static void show_as_in_editor(tkw_world *world)
{
    const tkw_query tiles = {.any = TKW_TYPES(tkw_tile_layer2d, tkw_tile_sprite2d)};
    for (tkw_iter it = tkw_iterate(world, &tiles); tkw_next(&it);) {
        tkw_tile_layer2d *layer = tkw_get(world, it.entity, tkw_tile_layer2d);
        tkw_tile_look *look =
            layer ? &layer->look : &tkw_get(world, it.entity, tkw_tile_sprite2d)->look;
        look->follows = (tkw_point){0, 0};
        look->smooth = true;
    }
}

static void put_pixel(unsigned char *to, uint32_t pixel)
{
    const uint32_t alpha = pixel >> 24;
    for (int i = 0; i < 3; i++) {
        uint32_t channel = pixel >> (16 - 8 * i) & 255;
        if (alpha && alpha < 255) channel = (channel * 255 + alpha / 2) / alpha;
        to[i] = (unsigned char)(channel < 255 ? channel : 255);
    }
    to[3] = (unsigned char)alpha;
}

/* With no background, what a canvas starts with shows through, and so does its alpha. */
static bool draw_piece(const picture *whole, int left, int top)
{
    tkw_canvas *canvas = whole->canvas;
    const tkw_render_desc view = {canvas->width, canvas->height, .camera = whole->camera,
                                  .overlay = true};
    *tkw_get(whole->world, whole->camera, tkw_transform2d) =
        tkw_at(whole->corner.x + (float)left + (float)canvas->width / 2,
               whole->corner.y + (float)top + (float)canvas->height / 2);
    memset(canvas->pixels, 0, (size_t)canvas->width * BAND_ROWS * sizeof *canvas->pixels);
    if (tkw_canvas_draw(canvas, tkw_render(whole->world, &view))) return false;
    for (size_t y = 0; y < BAND_ROWS; y++)
        for (int x = 0; x < canvas->width && left + x < whole->width; x++)
            put_pixel(whole->band + 4 * (y * (size_t)whole->width + (size_t)(left + x)),
                      canvas->pixels[y * (size_t)canvas->width + (size_t)x]);
    return true;
}

static void keep_bytes(png_structp png, png_bytep bytes, size_t size)
{
    picture *whole = png_get_io_ptr(png);
    if (size > whole->room - whole->size) {
        whole->room = 2 * (whole->size + size);
        whole->file = need_memory(realloc(whole->file, whole->room));
    }
    memcpy(whole->file + whole->size, bytes, size);
    whole->size += size;
}

static void keep_nothing_back(png_structp png)
{
    (void)png;
}

static bool encode(picture *whole, png_structp png, png_infop info)
{
    png_set_write_fn(png, whole, keep_bytes, keep_nothing_back);
    png_set_IHDR(png, info, (png_uint_32)whole->width, (png_uint_32)whole->height, 8,
                 PNG_COLOR_TYPE_RGBA, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 3);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_NONE); /* tiles repeat as they are */
    png_write_info(png, info);
    for (int y = 0; y < whole->height; y++) {
        for (int x = 0; y % BAND_ROWS == 0 && x < whole->width; x += PIECE_WIDTH)
            if (!draw_piece(whole, x, y)) return false;
        png_write_row(png, whole->band + 4 * (size_t)(y % BAND_ROWS) * (size_t)whole->width);
    }
    png_write_end(png, NULL);
    return true;
}

static bool encode_or_jump(picture *whole, png_structp png, png_infop info)
{
    if (setjmp(png_jmpbuf(png))) return false; /* libpng has said why */
    return encode(whole, png, info);
}

static bool write_picture(picture *whole, const char *path)
{
    png_structp png = need_memory(png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL));
    png_infop info = need_memory(png_create_info_struct(png));
    const int piece_width = whole->width < PIECE_WIDTH ? whole->width : PIECE_WIDTH;
    whole->canvas = need_memory(tkw_canvas_new(whole->world, piece_width, BAND_ROWS));
    whole->band = need_memory(malloc(4 * (size_t)whole->width * BAND_ROWS));
    const bool encoded = encode_or_jump(whole, png, info);
    const int cause = encoded ? tkw_file_replace(path, whole->file, whole->size) : 0;
    png_destroy_write_struct(&png, &info);
    tkw_canvas_free(whole->canvas);
    free(whole->band);
    free(whole->file);
    return encoded &&
           (!cause || complain("%s: cannot write the picture: %s", path, strerror(cause)));
}

static bool draw(const session *run)
{
    const char *file = run->options->file;
    tkw_entity map;
    tkw_bounds bounds;
    if (!map_find(run->world, &map, &bounds))
        return complain("%s: it has no map; for a picture of a scene, use run --png", file);
    const float width = bounds.high.x - bounds.low.x, height = bounds.high.y - bounds.low.y;
    if (!(width >= 1 && height >= 1 && width <= LONGEST_SIDE && height <= LONGEST_SIDE &&
          width * height <= MOST_PIXELS))
        return complain("%s: its picture would be %.0f x %.0f pixels; keep each side from 1 to %d, "
                        "and the whole to two billion",
                        file, (double)width, (double)height, LONGEST_SIDE);
    picture whole = {run->world, tkw_spawn(run->world), bounds.low, (int)width,
                     .height = (int)height};
    show_as_in_editor(run->world);
    return !tkw_add(run->world, whole.camera, tkw_transform2d) &&
           !tkw_attach(run->world, whole.camera, map) &&
           write_picture(&whole, run->options->second);
}

int draw_map(const session *run)
{
    return draw(run) && !run->failed ? SUCCEEDED : FAILED;
}
