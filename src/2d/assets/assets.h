/* A world's images and fonts, by name.
 *
 * With no `error`, a failure here is logged only the first time, since every picture would meet it
 * again. */
#ifndef TW_2D_ASSETS_H
#define TW_2D_ASSETS_H

#include "2d/assets/font.h"
#include "2d/assets/image.h"

typedef struct tw2_assets tw2_assets;

tw2_assets *tw2_assets_of(tkw_world *world, tkw_error *error);

typedef struct tw2_sprite {
    tw2_image *image;
    tw2_frame_run run;
} tw2_sprite;

/* A render target's image and tag, which hold until an image is added. False with no message for
 * one that names no image. */
bool tw2_find_sprite(tw2_assets *assets, const tkw_render_target2d *target, tw2_sprite *sprite,
                     tkw_error *error);

/* NULL on failure. */
tw2_frame *tw2_find_frame(tw2_assets *assets, const tkw_render_target2d *target,
                          const tw2_sprite *sprite, int frame, tkw_error *error);
const tw2_font *tw2_find_font(tw2_assets *assets, const char *name, tkw_error *error);

/* Empty scratch for laying out text. */
tw2_line *tw2_blank_line(tw2_assets *assets);

#endif
