/* Music, which like a loop is made to agree with its component. */
#include <math.h>

#include "audio/audio.h"

/* Timed music is moved only when it is this far out, so that no rollback makes it skip. */
#define MOST_DRIFT (TKW_SECOND / 4)

static const tkw_music *find_music(tkw_world *world)
{
    tkw_entity first = {0, 0};
    const tkw_query query = {.all = TKW_TYPES(tkw_music), .local_too = true};
    for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);)
        if (!first.index || it.entity.index < first.index) first = it.entity;
    return first.index ? tkw_peek(world, first, tkw_music) : NULL;
}

void twa_set_music_volume(const twa_audio *audio)
{
    Mix_VolumeMusic((int)lroundf(audio->track.volume * audio->music_volume * MIX_MAX_VOLUME));
}

/* Music that cannot seek begins at its start. */
static void play_from(twa_track *track, tkw_time place)
{
    Mix_Music *music = track->clip->music;
    const double length = twa_music_length(music), seconds = tkw_to_seconds(place);
    const int repeats = track->once ? 1 : -1;
    Mix_HaltMusic();
    track->played = place;
    if (track->once && length > 0 && seconds >= length) return;
    if (Mix_FadeInMusicPos(music, repeats, 0, length > 0 ? fmod(seconds, length) : seconds) < 0)
        Mix_PlayMusic(music, repeats);
}

/* Where timed music should be. Negative before its start. */
static tkw_time place_of(tkw_world *world, const tkw_music *music)
{
    const tkw_time now = tkw_clock_now(world, TKW_CLOCK_MAIN);
    return music->timed ? now - TW_MAX(music->start, now - TKW_NEVER / 2) : 0;
}

void twa_follow_music(twa_audio *audio, tkw_time delta)
{
    twa_track *track = &audio->track;
    const tkw_music *music = find_music(audio->world);
    const tkw_time place = music ? place_of(audio->world, music) : -1;
    const twa_clip *clip = place >= 0 ? twa_find_clip(audio, music->clip.text, true) : NULL;
    if (!clip) {
        if (track->clip) Mix_HaltMusic();
        *track = (twa_track){0};
        return;
    }

    const bool paused =
        music->paused || (music->timed && tkw_clock_paused(audio->world, TKW_CLOCK_MAIN));
    const bool is_new = clip != track->clip || music->once != track->once;
    const tkw_time played = is_new ? 0 : track->played + (track->paused ? 0 : delta);
    const bool is_out =
        music->timed && (played < place - MOST_DRIFT || played > place + MOST_DRIFT);
    const bool starts = !paused && (is_new || is_out);
    if (is_new && paused) {
        Mix_HaltMusic(); /* it begins when the pause ends */
        *track = (twa_track){0};
        return;
    }
    *track = (twa_track){clip, music->once, paused, twa_share(music->volume), played};
    twa_set_music_volume(audio);
    if (starts) play_from(track, is_out ? place : 0);
    (paused ? Mix_PauseMusic : Mix_ResumeMusic)();
}
