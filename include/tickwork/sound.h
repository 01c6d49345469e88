/* What the simulation sounds like. Part of tickwork-2d, so a server can run the same systems with
 * no audio library. tickwork-audio plays it; see audio.h and docs/sound.md.
 *
 * A clip is known by its name, which is a path from the assets' folder unless tkw_audio_clip_add
 * has given it. A volume goes from 0, which is silent, to 1, which is the clip as it is.
 */
#ifndef TICKWORK_SOUND_H
#define TICKWORK_SOUND_H

#include <tickwork/array.h>
#include <tickwork/type.h>

/* "tkw.Sound": the effect that plays a clip once. In a braced list, give the .volume. */
typedef struct tkw_sound {
    tkw_string clip;
    float volume; /* 1 by default */
    bool placed;  /* it comes from (x, y) in the world. Otherwise it is heard from the middle */
    float x, y;
} tkw_sound;

/* The descriptor of tkw_sound. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_sound);

/* Emits a tkw_sound from where the entity is now, or from the middle if it is none or has no
 * transform. Like any effect, it is refused in a local callback; see tkw_audio_play there.
 * In a batch: queued, and for an entity tkw_transform2d must be in .looks_up. */
TKW_API tkw_status tkw_play_sound(tkw_world *world, tkw_entity entity, const char *clip,
                                  float volume);

/* "tkw.SoundLoop": repeats a clip for as long as the entity has this and is enabled. If it has a
 * transform, the sound follows it. In a braced list, give the .volume. */
typedef struct tkw_sound_loop {
    tkw_string clip;
    float volume; /* 1 by default */
} tkw_sound_loop;

/* The descriptor of tkw_sound_loop. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_sound_loop);

/* "tkw.Music": plays a long clip, which is decoded as it goes. Of the enabled entities that have
 * this, the one with the lowest index is heard. In a braced list, give the .volume. */
typedef struct tkw_music {
    tkw_string clip;
    float volume; /* 1 by default */
    bool once;    /* otherwise it repeats */
    bool paused;

    /* It keeps time with the main clock, on which it begins at .start. So a rewind, a load and a
     * late join move it to the right place. Otherwise it plays on through those. */
    bool timed;
    tkw_time start;
} tkw_music;

/* The descriptor of tkw_music. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_music);

#endif
