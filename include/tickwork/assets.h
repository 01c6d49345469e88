/* Images, sprite sheets and fonts. Part of tickwork-2d.
 *
 * They are definitions and not simulation state, so a component holds only a name. A name that has
 * not been added is a path, which is loaded when it is first needed; if that fails, the cause is
 * logged once and nothing is drawn. The world frees them.
 */
#ifndef TICKWORK_ASSETS_H
#define TICKWORK_ASSETS_H

#include <tickwork/base.h>

/* The largest image: its width or height, and its number of pixels. */
enum { TKW_MAX_IMAGE_SIDE = 16000, TKW_MAX_IMAGE_PIXELS = 1 << 26 };

/* The order in which a tag's frames are played. */
typedef enum tkw_direction {
    TKW_FORWARD,
    TKW_REVERSE,
    TKW_PINGPONG,
    TKW_PINGPONG_REVERSE
} tkw_direction;

/* A named run of an image's frames. */
typedef struct tkw_frame_tag {
    const char *name;
    int first, last; /* from zero */
    tkw_direction direction;
    int passes; /* zero: for ever. A ping-pong there and back is two */
} tkw_frame_tag;

/* An image or a sprite sheet, for tkw_image_add. */
typedef struct tkw_image_desc {
    const char *name;
    const char *path; /* of a PNG, or of a sheet's JSON. NULL: .name */

    /* Or, pixels to copy: rows from the top, of red, green, blue and alpha, not premultiplied. */
    const uint8_t *pixels;
    int width, height;

    /* Cuts pixels or a PNG into frames, row by row. Zero: the whole width or height. */
    int frame_width, frame_height;
    tkw_time frame_time; /* zero: 100 ms */

    const tkw_frame_tag *tags; /* besides a sheet's own; ends at a NULL name */
} tkw_image_desc;

/* Adds an image or a sprite sheet. It replaces any of the same name, unless it fails. `error` may
 * be NULL. In a batch: refused. */
TKW_API tkw_status tkw_image_add(tkw_world *world, const tkw_image_desc *desc, tkw_error *error);

/* Adds a font, which may be any scalable one that FreeType reads. It replaces any of the same name,
 * unless it fails. `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_font_add(tkw_world *world, const char *name, const char *path,
                                tkw_error *error);

/* Sets the folder in which the relative paths of images, fonts and clips begin from now on, such as
 * a scene's. NULL: the working folder. In a batch: refused. */
TKW_API tkw_status tkw_assets_folder(tkw_world *world, const char *folder);

/* Writes the path of the file that an asset's name stands for, by tkw_assets_folder. Like snprintf,
 * it returns the whole length, and `size` may be zero. In a batch: refused. */
TKW_API size_t tkw_assets_path(tkw_world *world, const char *name, char *path, size_t size);

/* Loads all that the render targets and animation clips of entities and prefabs name, and the maps
 * that are in use. It gives the first thing wrong: a file, a tag, a frame, or an entity's sprite
 * that has a size, points or text but no image. In a batch: refused. */
TKW_API tkw_status tkw_assets_check(tkw_world *world, tkw_error *error);

#endif
