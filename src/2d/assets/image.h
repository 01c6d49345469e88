/* Images in memory, with their frames and tags, and the formats that they come from. */
#ifndef TW_2D_IMAGE_H
#define TW_2D_IMAGE_H

#include "2d/common/resource.h"
#include "base/map.h"

#define TW2_DEFAULT_FRAME_TIME (100 * TKW_MILLISECOND)

typedef enum tw2_opacity { TW2_NOT_LOOKED_AT, TW2_OPAQUE, TW2_TRANSLUCENT } tw2_opacity;

typedef struct tw2_frame {
    tkw_rect source; /* its corner in the image, and its size when it is upright */
    tkw_rect whole;  /* where that lay in the frame before it was trimmed, and the size then */
    tkw_time duration;
    tw2_opacity opacity; /* of the pixels along its edge that are not clear */
    bool turned;         /* it lies in the image a quarter turn clockwise */
} tw2_frame;

/* Why a sheet's tag has no frames. */
typedef enum tw2_tag_fault {
    TW2_NO_FAULT,
    TW2_NOT_EXPORTED,
    TW2_RENUMBERED,
    TW2_OF_ANY_FILE
} tw2_tag_fault;

typedef struct tw2_frame_run {
    int first, count;
    tkw_direction direction;
    int passes;
    tw2_tag_fault fault;
    bool is_tag; /* of a sheet, and not one frame's name */
} tw2_frame_run;

/* All zero is an empty one. */
typedef struct tw2_image {
    uint32_t *pixels; /* as in a tkw_texture */
    int width, height;
    uint64_t fingerprint; /* of those three */
    TW_ARRAY(tw2_frame) frames;
    TW_ARRAY(tw2_frame_run) runs;
    tw_map tags; /* from a name's hash to its run's index */
} tw2_image;

/* In these, `name` is for messages. After a failure, the image must still be released. */

/* Makes room for the pixels. They are written as RGBA bytes, which tw2_image_finish converts. */
tkw_status tw2_image_begin(tkw_world *world, tw2_image *image, const char *name, int64_t width,
                           int64_t height, tkw_error *error);
void tw2_image_finish(tw2_image *image);
void tw2_image_release(tw2_image *image, const tkw_allocator *allocator);

/* Gives it the frames of a grid. */
tkw_status tw2_image_cut(tkw_world *world, tw2_image *image, const tkw_image_desc *desc,
                         tkw_error *error);

/* NULL if it has none of this name. */
const tw2_frame_run *tw2_image_run(const tw2_image *image, const char *name);

/* It replaces one of the same name. False if memory runs out. */
bool tw2_image_add_run(const tkw_allocator *allocator, tw2_image *image, const char *name,
                       tw2_frame_run run);

/* Checks a tag, and adds it. It replaces one of the same name. */
tkw_status tw2_image_tag(tkw_world *world, tw2_image *image, const char *name,
                         const tkw_frame_tag *tag, tkw_error *error);

tkw_status tw2_png_decode(tkw_world *world, tw2_image *image, const char *name,
                          const tw_bytes *file, tkw_error *error);
bool tw2_png_encode(const tkw_allocator *allocator, const tkw_canvas *canvas, tw_bytes *file);

/* Loads the PNG that it names too, from beside `path`. */
tkw_status tw2_sheet_decode(tkw_world *world, tw2_image *image, const char *path,
                            const tw_bytes *file, tkw_error *error);

enum { TW2_LONGEST_PATH = 4096 };

/* `path` within the first `length` bytes of `folder`, unless it is absolute. A backslash in it
 * is a slash. One that is too long comes out as one that cannot be opened. */
void tw2_join_path(char joined[TW2_LONGEST_PATH + 1], const char *folder, size_t length,
                   const char *path);

#endif
