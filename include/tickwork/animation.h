/* Playing a sprite's frames. Part of tickwork-2d. */
#ifndef TICKWORK_ANIMATION_H
#define TICKWORK_ANIMATION_H

#include <tickwork/array.h>
#include <tickwork/type.h>

/* "tkw.Animation2D": moves the render target's .frame through its tag, or through all of its image,
 * with each frame's own duration. A change keeps the progress of the present frame, unless it
 * changes .shown or the tag. */
typedef struct tkw_animation2d {
    float speed;    /* zero: 1. Negative: the present frame is held */
    int32_t passes; /* zero: as the tag says. Negative: for ever */
    bool destroys;  /* the entity, at the end. Otherwise the last frame stays */
    int64_t shown;  /* how many frames have gone by */
} tkw_animation2d;

/* The descriptor of tkw_animation2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_animation2d);

/* "tkw.Clip2D": what an Animation2D plays, held apart from any render target. The animation then
 * moves this .frame, and needs no render target. A shared entity's animation needs a clip where
 * render targets are local. The entity's sprite is drawn with the clip's tag and frame, and with
 * the clip's image unless it names its own. Setting another tag starts it from the animation's
 * .shown. */
typedef struct tkw_clip2d {
    tkw_string image, tag; /* as in a render target */
    int32_t frame;
} tkw_clip2d;

/* The descriptor of tkw_clip2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_clip2d);

/* "tkw.AnimationEnd": an event with no value, sent to the entity when its last frame's time is up.
 */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_animation_end);

/* Plays a tag of the entity's image from its start, or with NULL all the frames. An animation that
 * the entity has keeps its .speed and .destroys. It changes the entity's clip, or if it has none
 * its render target. It is TKW_ERROR_MISSING if there is neither, or if a shared entity has only a
 * local render target. In a batch: refused. */
TKW_API tkw_status tkw_animate(tkw_world *world, tkw_entity entity, const char *tag, int passes);

#endif
