/* tickwork-audio: plays a world's sounds, loops and music through SDL2_mixer. See docs/sound.md.
 *
 * Nothing here is simulation state, or changes it. One world in a process can have audio at a time.
 * Call these from the thread that steps it.
 */
#ifndef TICKWORK_AUDIO_H
#define TICKWORK_AUDIO_H

#include <tickwork/2d.h>

/* How a world is heard. */
typedef struct tkw_audio_desc {
    /* Its .width, .height and .camera say what is in view, as for tkw_render. A sound's place
     * across the view pans it. */
    tkw_render_desc view;

    /* How far outside the view a sound fades to nothing, in widths of the view. Zero: 1. */
    float reach;
} tkw_audio_desc;

/* Opens the default audio device, and plays the world's sounds until tkw_audio_close or until the
 * world is freed. With no device it succeeds, and all stays silent. It is TKW_ERROR_BUSY if the
 * world or SDL2_mixer is open already. `desc` and `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_audio_open(tkw_world *world, const tkw_audio_desc *desc, tkw_error *error);

/* Stops all sound, closes the device and frees the clips. A world with no audio is left as it is.
 * In a batch: refused. */
TKW_API void tkw_audio_close(tkw_world *world);

/* SDL's name for what plays, such as "pulseaudio", or NULL if the world is silent. The string holds
 * while the audio is open. In a batch: allowed. */
TKW_API const char *tkw_audio_driver(tkw_world *world);

/* A clip, for tkw_audio_clip_add. With neither .path nor .samples, the path is the .name. */
typedef struct tkw_audio_clip_desc {
    const char *name;
    const char *path; /* of a WAV or Ogg Vorbis file */

    /* Or, samples to copy. In stereo, each frame is a left sample and then a right one. */
    const int16_t *samples;
    size_t frames;
    int rate; /* frames a second. Zero: 48,000 */
    bool stereo;

    bool music; /* it is for a tkw_music, so it may be long, and is not decoded now */
} tkw_audio_clip_desc;

/* Adds a clip, so that playing it never waits for a file. It replaces any of the same name, which
 * stops, unless it fails. With no device, a file is read but not decoded. It is TKW_ERROR_MISSING
 * before tkw_audio_open. `error` may be NULL. In a batch: refused. */
TKW_API tkw_status tkw_audio_clip_add(tkw_world *world, const tkw_audio_clip_desc *desc,
                                      tkw_error *error);

/* Plays a sound at once, and not as an effect. It is for a menu or a local system, which no replay
 * runs again; in a shared callback it is TKW_ERROR_ACCESS. In a world with no audio it does
 * nothing. In a batch: refused. */
TKW_API tkw_status tkw_audio_play(tkw_world *world, const tkw_sound *sound);

/* Sets the player's own volumes, from 0 to 1, for sounds and loops and for music. They multiply
 * those of the simulation, and begin at 1. It is TKW_ERROR_MISSING before tkw_audio_open.
 * In a batch: refused. */
TKW_API tkw_status tkw_audio_set_volumes(tkw_world *world, float sounds, float music);

#endif
