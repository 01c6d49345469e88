/* What the files of tickwork-audio share. */
#ifndef TW_AUDIO_AUDIO_H
#define TW_AUDIO_AUDIO_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <SDL_mixer.h>
#include <tickwork/audio.h>

#include "2d/common/fail.h"
#include "base/map.h"

/* The mixer works in 16-bit stereo at this rate, which SDL converts for the device. */
enum { TWA_RATE = 48000 };

/* Each voice is the mixer's channel of the same number. The loops' come first. */
enum { TWA_LOOPS = 16, TWA_VOICES = TWA_LOOPS + 48 };

typedef struct twa_clip {
    tkw_file file;    /* music is decoded from it as it plays */
    Mix_Chunk *chunk; /* these two are made when they are first needed */
    Mix_Music *music;
    bool bad_chunk, bad_music; /* it could not be made, and the log has been told */
} twa_clip;

typedef struct twa_gains {
    float left, right;
} twa_gains;

typedef struct twa_voice {
    const twa_clip *clip; /* NULL if it is free, or is fading out */
    uint64_t effect;      /* the id of the effect that it plays, or zero */
    uint64_t age;         /* it rises with each voice that starts */
    tkw_entity entity;    /* whose loop it plays */
    twa_gains gains;      /* before the player's volume */

    SDL_atomic_t wanted; /* both gains, for the mixer's thread */
    int reached[2];      /* that thread's own. Negative until it first mixes the voice */
} twa_voice;

typedef struct twa_track {
    const twa_clip *clip; /* NULL if there is no music */
    bool once, paused;
    float volume;    /* before the player's */
    tkw_time played; /* how far it has come, counted in steps */
} twa_track;

typedef struct twa_audio {
    tkw_world *world;
    const tkw_allocator *allocator;
    tkw_audio_desc desc;
    bool started_sdl, has_device;
    tkw_effect_listener listener;
    tkw_system system;
    tw_map clips; /* from a name's hash */
    float sound_volume, music_volume;
    twa_voice voices[TWA_VOICES];
    uint64_t last_age;
    twa_track track;
} twa_audio;

/* NULL unless the world's audio is open. */
twa_audio *twa_audio_of(tkw_world *world);

/* The same for a call that needs it. The reason for NULL is in *status, and has been reported. */
twa_audio *twa_need_audio(tkw_world *world, const char *call, tkw_status *status, tkw_error *error);

/* From 0 to 1. NaN gives zero. */
static inline float twa_share(float value)
{
    return value > 0 ? TW_MIN(value, 1) : 0;
}

/* A clip that is ready to play as a sound, or as music. NULL if it has no name, or on failure,
 * which is logged the first time. */
const twa_clip *twa_find_clip(twa_audio *audio, const char *name, bool music);
void twa_release_clips(twa_audio *audio);

/* In seconds. Negative if it is not known, as before SDL2_mixer 2.6. */
static inline double twa_music_length(Mix_Music *music)
{
#if SDL_MIXER_COMPILEDVERSION >= SDL_VERSIONNUM(2, 6, 0)
    return Mix_MusicDuration(music);
#else
    return (void)music, -1;
#endif
}

/* The view, in the world's space. */
typedef struct twa_ears {
    tkw_point middle, to_right, to_bottom;
    float aspect, reach; /* the view's height and the reach, in its widths */
} twa_ears;

twa_ears twa_ears_of(const twa_audio *audio);

/* How loud something is in each speaker. `place` may be NULL. */
twa_gains twa_gains_at(const twa_ears *ears, const tkw_point *place, float volume);

static inline float twa_loudness(twa_gains gains)
{
    return TW_MAX(gains.left, gains.right);
}

/* Starts a voice, in place of whatever it plays. A loop's voice repeats. */
void twa_start_voice(twa_audio *audio, twa_voice *voice, const twa_clip *clip, twa_gains gains);
void twa_set_gains(const twa_audio *audio, twa_voice *voice, twa_gains gains);
void twa_stop_voice(twa_audio *audio, twa_voice *voice);

/* A voice from `first` to before `end` that is silent, or else one that is fading out, or NULL. */
twa_voice *twa_free_voice(twa_audio *audio, int first, int end);

/* Plays a sound once. `effect` is its id, or zero. */
void twa_play(twa_audio *audio, const tkw_sound *sound, uint64_t effect);

/* Bring what plays into line with the world's components. */
void twa_follow_loops(twa_audio *audio);
void twa_follow_music(twa_audio *audio, tkw_time delta);
void twa_set_music_volume(const twa_audio *audio);

#endif
