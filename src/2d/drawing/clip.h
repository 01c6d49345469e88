/* How a clip stands in for a render target's image, tag and frame. */
#ifndef TW_2D_CLIP_H
#define TW_2D_CLIP_H

#include <tickwork/2d.h>

static inline bool tw2_has_local_targets(const tkw_world *world)
{
    return tkw_type_is_local(world, TKW_TYPE_OF(tkw_render_target2d));
}

/* The target as it is drawn, or with NULL a sprite of the clip alone. It borrows their strings. */
static inline tkw_render_target2d tw2_with_clip(const tkw_render_target2d *target,
                                                const tkw_clip2d *clip)
{
    tkw_render_target2d shown = target ? *target : (tkw_render_target2d){.kind = TKW_SPRITE};
    if (!shown.image.text || !*shown.image.text) shown.image = clip->image;
    shown.tag = clip->tag;
    shown.frame = clip->frame;
    return shown;
}

#endif
