/* PNG, through libpng. Gamma and colour profiles are ignored, so pixels are as they were painted.
 */
#include <png.h>
#include <setjmp.h>

#include "2d/assets/image.h"

typedef struct stream {
    const tw_bytes *from;
    size_t at;
    tw_bytes *to;
    const tkw_allocator *allocator;
    char cause[160];
} stream;

static void give_up(png_structp png, png_const_charp cause)
{
    stream *io = png_get_error_ptr(png);
    (void)snprintf(io->cause, sizeof io->cause, "%s", cause);
    png_longjmp(png, 1);
}

static void ignore(png_structp png, png_const_charp warning)
{
    (void)png, (void)warning;
}

static void take(png_structp png, png_bytep bytes, size_t size)
{
    stream *io = png_get_io_ptr(png);
    if (size > io->from->count - io->at) png_error(png, "it is cut short");
    memcpy(bytes, io->from->at + io->at, size);
    io->at += size;
}

static void put(png_structp png, png_bytep bytes, size_t size)
{
    const stream *io = png_get_io_ptr(png);
    if (!tw2_append(io->allocator, io->to, bytes, size)) png_error(png, "out of memory");
}

static void flush(png_structp png)
{
    (void)png;
}

typedef struct decoder {
    tkw_world *world;
    tw2_image *image;
    const char *name;
    tkw_error *error;
    png_structp png;
    png_infop info;
    stream io;
} decoder;

static tkw_status read_pixels(decoder *in)
{
    png_structp png = in->png;
    png_set_read_fn(png, &in->io, take);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours has the better message */
    png_read_info(png, in->info);
    const tkw_status status =
        tw2_image_begin(in->world, in->image, in->name, png_get_image_width(png, in->info),
                        png_get_image_height(png, in->info), in->error);
    if (status) return status;

    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 0xff, PNG_FILLER_AFTER);
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, in->info);
    const size_t width = (size_t)in->image->width;
    if (png_get_rowbytes(png, in->info) != 4 * width) png_error(png, "its pixels are unknown");
    for (int pass = 0; pass < passes; pass++)
        for (size_t row = 0; row < (size_t)in->image->height; row++)
            png_read_row(png, (png_bytep)(in->image->pixels + row * width), NULL);
    png_read_end(png, NULL);
    tw2_image_finish(in->image);
    return TKW_OK;
}

static tkw_status read_or_jump(decoder *in)
{
    if (!setjmp(png_jmpbuf(in->png))) return read_pixels(in);
    return tw2_fail(in->world, in->error, TKW_ERROR_DATA,
                    "%s: the PNG is damaged: %s; export it again", in->name, in->io.cause);
}

tkw_status tw2_png_decode(tkw_world *world, tw2_image *image, const char *name,
                          const tw_bytes *file, tkw_error *error)
{
    if (file->count < 4 || png_sig_cmp(file->at, 0, 4) != 0)
        return tw2_fail(world, error, TKW_ERROR_DATA, "%s: %s; export it as a PNG", name,
                        file->count ? "the file is not a PNG image" : "the file is empty");
    decoder in = {world, image, name, error, .io = {.from = file}};
    in.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &in.io, give_up, ignore);
    in.info = in.png ? png_create_info_struct(in.png) : NULL;
    const tkw_status status = in.info ? read_or_jump(&in) : tw2_fail_memory(world, error, name);
    png_destroy_read_struct(&in.png, &in.info, NULL);
    return status;
}

/* Pictures are made as often as frames are, so it compresses lightly. */
static void write_pixels(png_structp png, png_infop info, const tkw_canvas *canvas)
{
    png_set_IHDR(png, info, (png_uint_32)canvas->width, (png_uint_32)canvas->height, 8,
                 PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
                 PNG_FILTER_TYPE_DEFAULT);
    png_set_compression_level(png, 3);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_UP);
    png_write_info(png, info);
    png_set_bgr(png);
    png_set_filler(png, 0, PNG_FILLER_AFTER);
    for (size_t row = 0; row < (size_t)canvas->height; row++)
        png_write_row(png, (png_const_bytep)(canvas->pixels + row * (size_t)canvas->width));
    png_write_end(png, NULL);
}

static bool write_or_jump(png_structp png, png_infop info, const tkw_canvas *canvas)
{
    if (setjmp(png_jmpbuf(png))) return false;
    write_pixels(png, info, canvas);
    return true;
}

bool tw2_png_encode(const tkw_allocator *allocator, const tkw_canvas *canvas, tw_bytes *file)
{
    stream io = {.to = file, .allocator = allocator};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &io, give_up, ignore);
    png_infop info = png ? png_create_info_struct(png) : NULL;
    file->count = 0;
    if (info) png_set_write_fn(png, &io, put, flush);
    const bool written = info && write_or_jump(png, info, canvas);
    png_destroy_write_struct(&png, &info);
    return written;
}
