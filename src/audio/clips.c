/* A world's clips, by name. */
#include <errno.h>

#include "audio/audio.h"
#include "base/hash.h"

enum { LARGEST_FILE = 256 << 20, LONGEST_SOUND = 120 /* seconds */, LONGEST_PATH = 4096 };
enum { LEAST_RATE = 4000, MOST_RATE = 192000, WAV_HEADER = 44 };

/* Freeing a chunk or music halts it, and waits for the mixer's thread to be done with it. */
static void free_clip(twa_audio *audio, twa_clip *clip)
{
    if (!clip) return;
    if (clip->chunk) Mix_FreeChunk(clip->chunk);
    if (clip->music) Mix_FreeMusic(clip->music);
    for (twa_voice *voice = audio->voices; voice < audio->voices + TWA_VOICES; voice++)
        if (voice->clip == clip) voice->clip = NULL;
    if (audio->track.clip == clip) audio->track.clip = NULL;
    tw_free(audio->allocator, clip->file.bytes, clip->file.room);
    tw_free(audio->allocator, clip, sizeof *clip);
}

void twa_release_clips(twa_audio *audio)
{
    for (uint32_t i = 0; audio->clips.slots && i <= audio->clips.mask; i++)
        if (audio->clips.slots[i].key) free_clip(audio, audio->clips.slots[i].pointer);
    tw_map_release(&audio->clips, audio->allocator);
}

static tkw_status read_file(const twa_audio *audio, const char *name, tkw_file *file,
                            tkw_error *error)
{
    char path[LONGEST_PATH + 1];
    tkw_assets_path(audio->world, name, path, sizeof path);
    const int cause = tkw_file_read(path, LARGEST_FILE, audio->allocator, file);
    if (!cause) return TKW_OK;
    if (cause == ENOMEM) return tw2_fail_memory(audio->world, error, path);
    if (cause == EFBIG)
        return tw2_fail(audio->world, error, TKW_ERROR_LIMIT,
                        "%s: the clip is over %d MiB; use a smaller one", path, LARGEST_FILE >> 20);
    return tw2_fail(audio->world, error, TKW_ERROR_FILE,
                    "%s: cannot read the clip: %s; check its path", path, strerror(cause));
}

static unsigned char *put(unsigned char *at, size_t number, int size)
{
    for (int i = 0; i < size; i++)
        *at++ = (unsigned char)(number >> 8 * i);
    return at;
}

static unsigned char *put_word(unsigned char *at, const char *word)
{
    while (*word)
        *at++ = (unsigned char)*word++;
    return at;
}

/* Samples are kept as a WAV file, so that the mixer converts and streams them as it does any. */
static tkw_status copy_samples(const twa_audio *audio, const tkw_audio_clip_desc *desc,
                               tkw_file *file, tkw_error *error)
{
    const size_t channels = desc->stereo ? 2 : 1, rate = desc->rate ? (size_t)desc->rate : TWA_RATE;
    if (!desc->frames || desc->frames > LARGEST_FILE / 2 / channels || rate < LEAST_RATE ||
        rate > MOST_RATE)
        return tw2_fail(audio->world, error, TKW_ERROR_ARGUMENT,
                        "%s: give .frames, up to %d MiB of them, and a .rate from %d to %d",
                        desc->name, LARGEST_FILE >> 20, LEAST_RATE, MOST_RATE);
    const size_t size = 2 * channels * desc->frames;
    unsigned char *at = tw_alloc(audio->allocator, WAV_HEADER + size);
    if (!at) return tw2_fail_memory(audio->world, error, desc->name);
    *file = (tkw_file){at, WAV_HEADER + size, WAV_HEADER + size};
    at = put(put_word(at, "RIFF"), WAV_HEADER - 8 + size, 4);
    at = put(put_word(at, "WAVEfmt "), 16, 4); /* the size of what follows */
    at = put(put(at, 1, 2), channels, 2);      /* 1 is plain samples */
    at = put(put(at, rate, 4), 2 * channels * rate, 4);
    at = put(put(at, 2 * channels, 2), 16, 2);
    at = put(put_word(at, "data"), size, 4);
    for (size_t i = 0; i < size / 2; i++)
        at = put(at, (uint16_t)desc->samples[i], 2);
    return TKW_OK;
}

static SDL_RWops *stream_of(const twa_clip *clip)
{
    return SDL_RWFromConstMem(clip->file.bytes, (int)clip->file.size);
}

static tkw_status fail_to_decode(const twa_audio *audio, const char *name, const char *cause,
                                 tkw_error *error)
{
    return tw2_fail(audio->world, error, TKW_ERROR_DATA,
                    "%s: the clip cannot be played (%s); use a WAV or Ogg Vorbis file", name,
                    cause);
}

/* A sound is decoded whole, so its length is asked first. */
static tkw_status decode(const twa_audio *audio, twa_clip *clip, const char *name, bool as_music,
                         tkw_error *error)
{
    if (!clip->file.size) return fail_to_decode(audio, name, "it is empty", error);
    Mix_Music *music = Mix_LoadMUS_RW(stream_of(clip), SDL_TRUE);
    const double length = music ? twa_music_length(music) : -1;
    if (as_music && !music) return fail_to_decode(audio, name, Mix_GetError(), error);
    if (as_music && length != 0) return clip->music = music, TKW_OK;
    if (music) Mix_FreeMusic(music);
    if (length == 0) return fail_to_decode(audio, name, "it has no samples", error);
    if (length > LONGEST_SOUND)
        return tw2_fail(audio->world, error, TKW_ERROR_LIMIT,
                        "%s: the clip is over %d seconds long; play it as music", name,
                        LONGEST_SOUND);
    clip->chunk = Mix_LoadWAV_RW(stream_of(clip), SDL_TRUE);
    return clip->chunk ? TKW_OK : fail_to_decode(audio, name, Mix_GetError(), error);
}

/* With room for it in the map. NULL on failure. */
static twa_clip *new_clip(twa_audio *audio, const char *name, tkw_error *error)
{
    twa_clip *clip = tw_map_reserve(&audio->clips, audio->allocator, 1)
                         ? tw_alloc_zeroed(audio->allocator, sizeof *clip)
                         : NULL;
    if (!clip) tw2_fail_memory(audio->world, error, name);
    return clip;
}

tkw_status tkw_audio_clip_add(tkw_world *world, const tkw_audio_clip_desc *desc, tkw_error *error)
{
    tkw_status status;
    tw2_succeed(error);
    twa_audio *audio = twa_need_audio(world, "tkw_audio_clip_add", &status, error);
    if (!audio) return status;
    if (!desc || !desc->name || !*desc->name || (desc->path && desc->samples))
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT,
                        "tkw_audio_clip_add: give a .name, and a .path or .samples but not both");
    twa_clip *clip = new_clip(audio, desc->name, error);
    if (!clip) return TKW_ERROR_MEMORY;
    const char *source = desc->path ? desc->path : desc->name;
    status = desc->samples ? copy_samples(audio, desc, &clip->file, error)
                           : read_file(audio, source, &clip->file, error);
    if (!status && audio->has_device) status = decode(audio, clip, source, desc->music, error);
    if (status) return free_clip(audio, clip), status;
    tw_slot *slot = tw_map_put(&audio->clips, tw_hash_name(desc->name));
    free_clip(audio, slot->pointer);
    slot->pointer = clip;
    return TKW_OK;
}

const twa_clip *twa_find_clip(twa_audio *audio, const char *name, bool music)
{
    if (!name || !*name) return NULL;
    twa_clip *clip = tw_map_get(&audio->clips, tw_hash_name(name));
    if (!clip) {
        clip = new_clip(audio, name, NULL);
        if (!clip) return NULL;
        tw_map_put(&audio->clips, tw_hash_name(name))->pointer = clip;
        clip->bad_chunk = clip->bad_music = read_file(audio, name, &clip->file, NULL) != TKW_OK;
    }
    bool *bad = music ? &clip->bad_music : &clip->bad_chunk;
    if (!*bad && (music ? !clip->music : !clip->chunk))
        *bad = decode(audio, clip, name, music, NULL) != TKW_OK;
    return *bad ? NULL : clip;
}
