/* Loops are state, and not effects. The voices are made to agree with the components, so it does
 * not matter whether a step, a rewind, a load or a late join brought those. */
#include "audio/audio.h"

typedef struct loop {
    tkw_entity entity;
    const twa_clip *clip;
    twa_gains gains;
    twa_voice *voice;
} loop;

/* The loudest, in that order. */
typedef struct choice {
    loop loops[TWA_LOOPS];
    int count;
} choice;

static void offer(choice *chosen, loop candidate)
{
    const float loudness = twa_loudness(candidate.gains);
    int at = chosen->count;
    for (; at && twa_loudness(chosen->loops[at - 1].gains) < loudness; at--)
        if (at < TWA_LOOPS) chosen->loops[at] = chosen->loops[at - 1];
    if (at < TWA_LOOPS) chosen->loops[at] = candidate;
    chosen->count = TW_MIN(chosen->count + 1, TWA_LOOPS);
}

static void choose(twa_audio *audio, choice *chosen)
{
    tkw_world *world = audio->world;
    const twa_ears ears = twa_ears_of(audio);
    const tkw_query query = {.all = TKW_TYPES(tkw_sound_loop), .local_too = true};
    for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);) {
        const tkw_sound_loop *source = tkw_peek(world, it.entity, tkw_sound_loop);
        const bool placed = tkw_has(world, it.entity, tkw_transform2d);
        const tkw_matrix at = placed ? tkw_world_matrix(world, it.entity) : (tkw_matrix){0};
        const twa_gains gains =
            twa_gains_at(&ears, placed ? &(tkw_point){at.x, at.y} : NULL, source->volume);
        const twa_clip *clip =
            twa_loudness(gains) > 0 ? twa_find_clip(audio, source->clip.text, false) : NULL;
        if (clip) offer(chosen, (loop){it.entity, clip, gains, NULL});
    }
}

/* Gives loops the voices that play their clips already. */
static void pair(twa_audio *audio, choice *chosen, bool *kept, bool by_entity)
{
    for (loop *each = chosen->loops; each < chosen->loops + chosen->count; each++) {
        for (int i = 0; i < TWA_LOOPS && !each->voice; i++) {
            twa_voice *voice = &audio->voices[i];
            if (kept[i] || voice->clip != each->clip) continue;
            if (by_entity && !tkw_same(voice->entity, each->entity)) continue;
            each->voice = voice;
            kept[i] = true;
        }
    }
}

void twa_follow_loops(twa_audio *audio)
{
    choice chosen = {0};
    bool kept[TWA_LOOPS] = {false};
    choose(audio, &chosen);
    pair(audio, &chosen, kept, true);
    pair(audio, &chosen, kept, false); /* a replay or a load may have changed a handle */
    for (int i = 0; i < TWA_LOOPS; i++)
        if (!kept[i] && audio->voices[i].clip) twa_stop_voice(audio, &audio->voices[i]);

    for (const loop *each = chosen.loops; each < chosen.loops + chosen.count; each++) {
        twa_voice *voice = each->voice ? each->voice : twa_free_voice(audio, 0, TWA_LOOPS);
        if (!voice) continue;
        if (each->voice)
            twa_set_gains(audio, voice, each->gains);
        else
            twa_start_voice(audio, voice, each->clip, each->gains);
        voice->entity = each->entity;
    }
}
