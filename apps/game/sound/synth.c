/* A small synthesiser. Each clip is a few notes, added together. */
#include <math.h>
#include <stdlib.h>

#include "game.h"
#include "sound.h"

enum { RATE = 48000, ATTACK = RATE / 500 /* frames, so that a note does not begin with a click */ };

typedef enum Voice {
    PURE,
    REED,  /* a rounded square wave */
    BELL,  /* with the overtone of a struck bar */
    NOISE, /* its pitch is where the highs are cut */
} Voice;

typedef struct Note {
    Voice voice;
    float start, length;    /* in seconds */
    float pitch, end_pitch; /* in hertz. With no end it stays */
    float level;
    bool held; /* it does not die away */
} Note;

typedef struct Mix {
    float *frames;
    size_t count;
} Mix;

static float wave(Voice voice, float turns, float age)
{
    const float pure = sinf(TURN * turns);
    if (voice == REED) return 1.3F * pure / (0.3F + fabsf(pure));
    return voice == BELL ? 0.7F * pure + 0.3F * (1 - age) * sinf(TURN * 2.75F * turns) : pure;
}

/* What runs past the end comes round to the start, so a loop has no seam. */
static void add_note(Mix mix, Note note)
{
    const size_t first = (size_t)(note.start * RATE), count = (size_t)(note.length * RATE);
    const double slide =
        note.end_pitch > 0 ? pow(note.end_pitch / note.pitch, 1 / (double)count) : 1;
    double rate = (double)note.pitch / RATE, turns = 0;
    tkw_rng rng = {first + 1};
    float noise = 0;
    for (size_t i = 0; i < count; i++) {
        const float age = (float)i / (float)count, left = 1 - age;
        const float swell = note.held ? 1 : fminf((float)i / ATTACK, 1) * left * left * left;
        if (note.voice == NOISE)
            noise += (4 * tkw_random_float(&rng) - 2 - noise) * fminf(TURN * (float)rate, 1);
        const float value = note.voice == NOISE ? noise : wave(note.voice, (float)turns, age);
        mix.frames[(first + i) % mix.count] += note.level * swell * value;
        turns += rate - (turns >= 4 ? 4 : 0); /* after four, the bell's overtone is back in step */
        rate *= slide;
    }
}

static bool add_clip(tkw_world *world, const char *name, float seconds, const Note *notes,
                     size_t count)
{
    const size_t frames = (size_t)(seconds * RATE);
    const Mix mix = {calloc(frames, sizeof(float)), frames};
    int16_t *samples = malloc(frames * sizeof *samples);
    bool added = mix.frames && samples;
    for (size_t i = 0; added && i < count && notes[i].length > 0; i++)
        add_note(mix, notes[i]);
    for (size_t i = 0; added && i < frames; i++)
        samples[i] = (int16_t)(clamp(mix.frames[i], -1, 1) * INT16_MAX);
    const tkw_audio_clip_desc clip = {name, .samples = samples, .frames = frames, .rate = RATE,
                                      .music = seconds > 10};
    added = added && !tkw_audio_clip_add(world, &clip, NULL);
    free(mix.frames);
    free(samples);
    return added;
}

static float pitch_of(int semitones_from_a)
{
    return 440 * exp2f((float)semitones_from_a / 12);
}

/* A music box over a ticking clock: eight bars in A minor, at a tick to each half second. */
static bool add_tune(tkw_world *world)
{
    enum { BARS = 8, QUAVERS = 8 };
    static const int chords[BARS][3] = {{0, 3, 7}, {-4, 0, 3}, {-2, 3, 7},  {-2, 2, 5},
                                        {0, 3, 7}, {-4, 0, 5}, {-5, -1, 2}, {-5, -1, 5}};
    static const int roots[BARS] = {0, -4, 3, -2, 0, 5, -5, -5};
    static const int figure[QUAVERS] = {0, 2, 1, 2, 3, 2, 1, 2};
    Note notes[2 * BARS * QUAVERS], *note = notes;
    for (int i = 0; i < BARS * QUAVERS; i++) {
        const int bar = i / QUAVERS, place = figure[i % QUAVERS];
        const float start = (float)i / 4, pitch = pitch_of(chords[bar][place % 3] + place / 3 * 12);
        *note++ = (Note){BELL, start, 0.7F, pitch, .level = 0.16F};
        if (i % 2)
            *note++ = (Note){REED, start, 0.4F, pitch_of(roots[bar] - 24), .level = 0.11F};
        else
            *note++ = (Note){PURE, start, 0.03F, i % 4 ? 1400 : 1900, .level = 0.14F};
    }
    return add_clip(world, "tune", (float)(BARS * QUAVERS) / 4, notes, LENGTH(notes));
}

bool add_clips(tkw_world *world)
{
    /* clang-format off */
    static const struct { const char *name; float seconds; Note notes[4]; } clips[] = {
        {"shot", 0.1F, {{REED, 0, 0.1F, 1300, 380, .level = 0.1F}}},
        {"volley", 0.2F, {{PURE, 0, 0.2F, 420, 170, .level = 0.2F}}},
        {"hit", 0.06F, {{NOISE, 0, 0.05F, 5000, .level = 0.07F}, {BELL, 0, 0.06F, 900, .level = 0.07F}}},
        {"burst", 0.5F, {{NOISE, 0, 0.5F, 2400, 150, .level = 0.35F}, {PURE, 0, 0.3F, 150, 50, .level = 0.25F}}},
        {"crash", 1.6F, {{NOISE, 0, 1.6F, 1800, 60, .level = 0.45F}, {PURE, 0, 1, 110, 30, .level = 0.3F},
                         {BELL, 0.05F, 1.2F, 233, 220, .level = 0.12F}}},
        {"jewel", 0.3F, {{BELL, 0, 0.15F, 1319, .level = 0.13F}, {BELL, 0.06F, 0.24F, 1760, .level = 0.13F}}},
        {"chime", 2.6F, {{BELL, 0, 1.8F, 659, .level = 0.22F}, {BELL, 0.3F, 1.8F, 523, .level = 0.22F},
                         {BELL, 0.6F, 2, 220, .level = 0.3F}}},
        {"click", 0.06F, {{BELL, 0, 0.06F, 1100, .level = 0.25F}}},
        {"ratchet", 0.1F, {{NOISE, 0, 0.03F, 4000, .level = 0.25F}, {PURE, 0.02F, 0.08F, 500, 1100, .level = 0.2F}}},
        {"drone", 1, {{REED, 0, 1, 55, .level = 0.08F, .held = true}, {REED, 0, 1, 57, .level = 0.08F, .held = true}}},
    };
    /* clang-format on */
    for (size_t i = 0; i < LENGTH(clips); i++)
        if (!add_clip(world, clips[i].name, clips[i].seconds, clips[i].notes,
                      LENGTH(clips[i].notes)))
            return false;
    return add_tune(world);
}
