/* The voices, which play sounds and loops. The mixer's own volume and panning jump from one buffer
 * to the next, which clicks, so each voice has a filter that glides to its gains. */
#include "audio/audio.h"

enum { FULL_GAIN = 1 << 14, GLIDE = FULL_GAIN / 256 /* in each frame, so all the way in 5 ms */ };
enum { FADE_MS = 40 /* by when the mixer has surely played the glide */, MOST_ALIKE = 8 };

static int channel_of(const twa_audio *audio, const twa_voice *voice)
{
    return (int)(voice - audio->voices);
}

/* On the mixer's thread. */
static void apply_gains(int channel, void *stream, int size, void *user)
{
    (void)channel;
    twa_voice *voice = user;
    Sint16 *samples = stream;
    const int both = SDL_AtomicGet(&voice->wanted);
    for (int side = 0; side < 2; side++) {
        const int wanted = both >> 16 * side & 0xffff;
        int gain = voice->reached[side] < 0 ? wanted : voice->reached[side];
        for (int i = side; i < size / (int)sizeof *samples; i += 2) {
            gain += TW_MIN(TW_MAX(wanted - gain, -GLIDE), GLIDE);
            samples[i] = (Sint16)(samples[i] * gain / FULL_GAIN);
        }
        voice->reached[side] = gain;
    }
}

void twa_set_gains(const twa_audio *audio, twa_voice *voice, twa_gains gains)
{
    const float full = audio->sound_volume * FULL_GAIN;
    voice->gains = gains;
    SDL_AtomicSet(&voice->wanted, (int)(gains.left * full) | (int)(gains.right * full) << 16);
}

/* The mixer drops a channel's filters when the channel ends. */
void twa_start_voice(twa_audio *audio, twa_voice *voice, const twa_clip *clip, twa_gains gains)
{
    const int channel = channel_of(audio, voice);
    Mix_HaltChannel(channel);
    Mix_UnregisterAllEffects(channel);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes a voice in `audio` for NULL */
    *voice = (twa_voice){clip, .age = ++audio->last_age, .reached = {-1, -1}};
    twa_set_gains(audio, voice, gains);
    if (!Mix_RegisterEffect(channel, apply_gains, NULL, voice) ||
        Mix_PlayChannel(channel, clip->chunk, channel < TWA_LOOPS ? -1 : 0) < 0)
        voice->clip = NULL;
}

void twa_stop_voice(twa_audio *audio, twa_voice *voice)
{
    voice->clip = NULL;
    twa_set_gains(audio, voice, (twa_gains){0, 0});
    Mix_ExpireChannel(channel_of(audio, voice), FADE_MS);
}

twa_voice *twa_free_voice(twa_audio *audio, int first, int end)
{
    twa_voice *fading = NULL;
    for (int channel = first; channel < end; channel++) {
        twa_voice *voice = &audio->voices[channel];
        if (!Mix_Playing(channel)) return voice;
        if (!voice->clip && (!fading || voice->age < fading->age)) fading = voice;
    }
    return fading;
}

/* The oldest sound of this clip, or with NULL of any, and how many there are. */
static twa_voice *oldest_sound(twa_audio *audio, const twa_clip *clip, int *count)
{
    twa_voice *oldest = NULL;
    *count = 0;
    for (int channel = TWA_LOOPS; channel < TWA_VOICES; channel++) {
        twa_voice *voice = &audio->voices[channel];
        if (clip && (voice->clip != clip || !Mix_Playing(channel))) continue;
        if (!oldest || voice->age < oldest->age) oldest = voice;
        ++*count;
    }
    return oldest;
}

/* One clip is kept from taking all the voices, as it would when a late joiner catches up. */
void twa_play(twa_audio *audio, const tkw_sound *sound, uint64_t effect)
{
    const twa_clip *clip = twa_find_clip(audio, sound->clip.text, false);
    const twa_ears ears = twa_ears_of(audio);
    const twa_gains gains =
        twa_gains_at(&ears, sound->placed ? &(tkw_point){sound->x, sound->y} : NULL, sound->volume);
    if (!clip || twa_loudness(gains) == 0) return;
    int count;
    twa_voice *voice = oldest_sound(audio, clip, &count);
    if (count >= MOST_ALIKE) twa_stop_voice(audio, voice);
    voice = twa_free_voice(audio, TWA_LOOPS, TWA_VOICES);
    if (!voice) voice = oldest_sound(audio, NULL, &count);
    twa_start_voice(audio, voice, clip, gains);
    voice->effect = effect;
}
