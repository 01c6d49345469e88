/* Sounds, loops and music, by the samples that SDL's disk driver writes. Most clips hold one level,
 * so a sample says how loud a clip is and how many play, however the mixer's thread is timed. */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "audio/tape.h"
#include "support/fixture.h"

enum { LEVEL = 2000, BLIP = RATE / 50, LONG = 60 * RATE, WIDTH = 200, HEIGHT = 100 };

#define STEP MS(10)

static tkw_error failure;
static int16_t samples[LONG];

#define add_clip(...) tkw_audio_clip_add(world, &(tkw_audio_clip_desc){__VA_ARGS__}, &failure)

#define assert_hears(wanted_left, wanted_right)                           \
    do {                                                                  \
        const sample now = hear_now();                                    \
        assert_in_range(now.left + 2, wanted_left, (wanted_left) + 4);    \
        assert_in_range(now.right + 2, wanted_right, (wanted_right) + 4); \
    } while (0)

#define assert_fails(call, status, words)                \
    do {                                                 \
        assert_status(call, status);                     \
        assert_non_null(strstr(failure.message, words)); \
    } while (0)

static void add_level(const char *name, size_t frames)
{
    for (size_t i = 0; i < frames; i++)
        samples[i] = LEVEL;
    assert_ok(add_clip(name, .samples = samples, .frames = frames));
}

static void open_audio(void)
{
    insert_tape();
    assert_ok(tkw_2d_add(world, NULL));
    assert_ok(tkw_assets_folder(world, TESTS_DIR "/audio"));
    assert_ok(tkw_audio_open(world, &(tkw_audio_desc){.view = {.width = WIDTH, .height = HEIGHT}},
                             &failure));
    assert_string_equal(tkw_audio_driver(world), "disk");
    add_level("blip", BLIP);
    assert_ok(tkw_history_keep(world, 100));
}

static void step(int count)
{
    while (count--)
        assert_ok(tkw_step(world, STEP));
}

/* The sum of each side's samples so far, in whole blips. */
static tkw_point count_blips(void)
{
    size_t frames;
    listen_for(40);
    const sample *all = read_tape(&frames);
    double left = 0, right = 0;
    for (size_t i = 0; i < frames; i++)
        left += all[i].left, right += all[i].right;
    return (tkw_point){(float)(left / LEVEL / BLIP), (float)(right / LEVEL / BLIP)};
}

static void assert_blips(double left, double right)
{
    const tkw_point heard = count_blips();
    if (fabs(heard.x - left) > 0.01 || fabs(heard.y - right) > 0.01)
        fail_msg("heard %g and %g, not %g and %g", heard.x, heard.y, left, right);
}

static tkw_entity spawn_at(float x, float y)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, tkw_transform2d, tkw_at(x, y)));
    return entity;
}

TEST(a_sound_has_its_volume_and_is_panned_and_faded_by_its_place_in_the_cameras_view)
{
    static const float cases[][5] = {/* x, y, volume; left, right */
                                     {100, 50, 1, 1, 1},    {100, 50, 0.25F, 0.25F, 0.25F},
                                     {0, 50, 1, 1, 0.2F},   {150, 0, 1, 0.6F, 1},
                                     {300, 50, 1, 0, 0.5F}, {100, 150, 1, 0.75F, 0.75F},
                                     {-200, 50, 1, 0, 0},   {100, 50, 9, 1, 1},
                                     {NAN, 50, 1, 0, 0},    {100, 50, NAN, 0, 0}};
    open_audio();
    double left = 0, right = 0;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const tkw_entity source = spawn_at(cases[i][0], cases[i][1]);
        assert_ok(tkw_play_sound(world, source, "blip", cases[i][2]));
        assert_ok(tkw_destroy(world, source));
        step(1);
        assert_blips(left += cases[i][3], right += cases[i][4]);
    }

    /* Upside down and zoomed in, what is 50 to its right is at the view's left edge. */
    const tkw_entity camera = spawn_at(1000, 0);
    value_of(camera, tkw_transform2d).rotation = (float)TKW_PI;
    assert_ok(tkw_set(world, camera, tkw_camera2d, {.zoom = 2}));
    assert_ok(tkw_audio_set_volumes(world, 0.5F, 1));
    assert_ok(tkw_play_sound(world, spawn_at(1050, 0), "blip", 1));
    step(1);
    assert_blips(left + 0.5, right + 0.1);
}

static const char *shot; /* the clip that the gun fires in step 5, if any */

/* Each run gives the bullet another handle and another place. */
static void fire(tkw_ctx *ctx)
{
    if (tkw_steps(ctx->world) != 5 || !shot) return;
    for (int others = seen.calls++; others; others--)
        tkw_spawn(world);
    assert_ok(tkw_play_sound(world, spawn_at(100, (float)seen.calls), shot, 1));
}

static void replay_with(const char *clip)
{
    shot = clip;
    assert_ok(tkw_rewind(world, 8));
    step(8);
}

TEST(a_rollback_neither_repeats_a_sound_nor_loses_a_late_one)
{
    open_audio();
    add_system(.update = fire);
    shot = NULL;
    step(10);
    assert_blips(0, 0);
    replay_with("blip");
    assert_blips(1, 1);
    replay_with("blip");
    replay_with("blip");
    assert_blips(1, 1);
}

TEST(a_cancelled_sound_fades_out_with_no_click_and_one_in_its_place_is_heard)
{
    open_audio();
    add_level("drone", LONG);
    add_system(.update = fire);
    shot = "drone";
    step(10);
    assert_hears(LEVEL, LEVEL);
    replay_with("drone");
    assert_hears(LEVEL, LEVEL);
    replay_with(NULL);
    assert_hears(0, 0);
    size_t frames;
    const sample *all = read_tape(&frames);
    for (size_t i = 1; i < frames; i++)
        assert_true(all[i - 1].left - all[i].left < LEVEL / 100);

    replay_with("drone");
    assert_hears(LEVEL, LEVEL);
    assert_ok(tkw_rewind(world, 8));
    tkw_end_replay(world);
    assert_hears(0, 0);
}

TEST(a_flood_of_one_sound_takes_only_some_voices)
{
    open_audio();
    add_level("drone", LONG);
    for (int i = 0; i < 300; i++)
        assert_ok(tkw_play_sound(world, NO_ENTITY, "drone", 0.5F));
    step(1);
    assert_hears(4 * LEVEL, 4 * LEVEL);
}

TEST(a_loop_follows_its_entity_through_steps_rewinds_and_loads)
{
    open_audio();
    step(1);
    const tkw_entity engine = spawn_at(0, 50);
    assert_ok(tkw_set(world, engine, tkw_sound_loop, {{.text = "blip"}, 1}));
    step(2);
    listen_for(100);
    assert_hears(LEVEL, LEVEL / 5);
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));

    value_of(engine, tkw_transform2d).x = 100;
    value_of(engine, tkw_sound_loop).volume = 0.5F;
    step(1);
    assert_hears(LEVEL / 2, LEVEL / 2);
    assert_ok(tkw_destroy(world, engine));
    step(1);
    assert_hears(0, 0);
    assert_ok(tkw_rewind(world, 1));
    tkw_end_replay(world);
    step(1);
    assert_hears(LEVEL / 2, LEVEL / 2);
    assert_ok(tkw_enable(world, engine, false));
    step(1);
    assert_hears(0, 0);

    static unsigned char bytes[1 << 16];
    const size_t size = save.size;
    assert_true(size <= sizeof bytes);
    memcpy(bytes, save.bytes, size);
    tkw_buffer_free(&save);
    reopen_world(); /* as a late joiner's */
    open_audio();
    assert_ok(tkw_load_with(world, &(tkw_load_desc){.bytes = bytes, .size = size}, NULL));
    step(1);
    assert_hears(LEVEL, LEVEL / 5);
}

TEST(of_many_loops_the_loudest_are_heard)
{
    open_audio();
    for (int i = 0; i < 80; i++)
        assert_ok(tkw_set(world, tkw_spawn(world), tkw_sound_loop,
                          {{.text = "blip"}, i % 5 ? 0.1F : 0.5F}));
    step(1);
    assert_hears(8 * LEVEL, 8 * LEVEL);
}

/* Its level is 1, and one more for each hundredth of a second. */
static void add_ramp(bool music)
{
    for (int i = 0; i < LONG; i++)
        samples[i] = (int16_t)(1 + i / (RATE / 100));
    assert_ok(add_clip("ramp", .samples = samples, .frames = LONG, .music = music));
}

/* The levels at which the ramp began, or to which it jumped. Returns how many there were. */
static int find_starts(int *starts)
{
    size_t frames;
    listen_for(30);
    const sample *all = read_tape(&frames);
    int count = 0, last = -1;
    for (size_t i = 0; i < frames && count < 4; i++) {
        if (!all[i].left) continue;
        if (all[i].left != last && all[i].left != last + 1) starts[count++] = all[i].left;
        last = all[i].left;
    }
    return count;
}

TEST(a_loop_and_music_play_on_through_a_rollback_a_rewind_and_a_load)
{
    for (int music = 0; music < 2; music++) {
        reopen_world();
        open_audio();
        add_ramp(music);
        const tkw_entity entity = tkw_spawn(world);
        assert_ok(music ? tkw_set(world, entity, tkw_music, {.clip.text = "ramp", .volume = 1})
                        : tkw_set(world, entity, tkw_sound_loop, {{.text = "ramp"}, 1}));
        step(60);
        tkw_buffer save = {0};
        assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
        listen_for(50);
        replay_with(NULL);
        assert_ok(tkw_rewind(world, 50));
        tkw_end_replay(world);
        step(1);
        assert_ok(
            tkw_load_with(world, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
        step(1);
        int starts[4] = {0};
        assert_int_equal(find_starts(starts), 1);
        assert_int_equal(starts[0], 1);
        tkw_buffer_free(&save);
    }
}

TEST(timed_music_begins_where_the_clock_has_come_to_and_follows_a_rewind_but_not_a_rollback)
{
    open_audio();
    add_ramp(true);
    assert_ok(tkw_step(world, MS(69990)));
    const tkw_entity band = tkw_spawn(world);
    assert_ok(
        tkw_set(world, band, tkw_music, {{.text = "ramp"}, 1, .timed = true, .start = MS(3000)}));
    step(190);
    replay_with(NULL);
    step(1);
    int starts[4] = {0};
    assert_int_equal(find_starts(starts), 1);
    assert_in_range(starts[0], 700, 702); /* 67 s into a clip of 60 */

    assert_ok(tkw_rewind(world, 91));
    tkw_end_replay(world);
    listen_for(1100);
    step(1);
    assert_int_equal(find_starts(starts), 2);
    assert_in_range(starts[1], 800, 802);
    value_of(band, tkw_music).once = true; /* and so it is over */
    step(1);
    assert_hears(0, 0);
}

TEST(music_has_its_volume_pauses_and_ends_with_its_entity)
{
    open_audio();
    const tkw_entity band = tkw_spawn(world);
    assert_ok(tkw_set(world, band, tkw_music, {.clip.text = "blip", .volume = 0.5F}));
    step(1);
    assert_hears(LEVEL / 2, LEVEL / 2);
    value_of(band, tkw_music).paused = true;
    step(1);
    assert_hears(0, 0);
    value_of(band, tkw_music).paused = false;
    assert_ok(tkw_audio_set_volumes(world, 0, 0.5F));
    step(1);
    assert_hears(LEVEL / 4, LEVEL / 4);
    add_level("blip", BLIP); /* in place of the one that is playing */
    step(1);
    assert_hears(LEVEL / 4, LEVEL / 4);
    assert_ok(tkw_destroy(world, band));
    step(1);
    assert_hears(0, 0);
}

/* Both files are half a second of 440 Hz at half the full level, in mono at 22,050 Hz. */
TEST(wav_and_ogg_files_play_at_their_own_pitch_as_sounds_and_as_music)
{
    for (int i = 0; i < 4; i++) {
        const char *clip = i % 2 ? "tone.ogg" : "tone.wav";
        reopen_world();
        open_audio();
        assert_ok(
            i < 2 ? tkw_play_sound(world, NO_ENTITY, clip, 1)
                  : tkw_set(world, tkw_spawn(world), tkw_music, {{.text = clip}, 1, .once = true}));
        step(2);
        listen_for(600);
        size_t frames;
        const sample *all = read_tape(&frames);
        int waves = 0, highest = 0;
        bool up = false;
        for (size_t at = 0; at < frames; at++) {
            waves += !up && all[at].right > 8000;
            up = all[at].right > (up ? -8000 : 8000);
            if (all[at].right > highest) highest = all[at].right;
        }
        /* SDL2_mixer leaves the last few waves of a streamed WAV in its resampler. */
        assert_in_range(waves, i == 2 ? 205 : 219, 221);
        assert_in_range(highest, 15000, 19000);
    }
}

TEST(a_bad_clip_is_named_with_its_cause_and_is_logged_once)
{
    assert_fails(add_clip(.name = "tone.wav"), TKW_ERROR_MISSING, "tkw_audio_open");
    open_audio();
    assert_fails(add_clip("blip", .path = "gone.wav"), TKW_ERROR_FILE, "audio/gone.wav");
    assert_fails(add_clip("blip", .path = "tape.h"), TKW_ERROR_DATA, "WAV or Ogg");
    assert_fails(add_clip("blip", .path = "tape.h", .music = true), TKW_ERROR_DATA, "tape.h");
    assert_fails(add_clip("blip", .samples = samples), TKW_ERROR_ARGUMENT, ".frames");
    assert_fails(add_clip("blip", .samples = samples, .frames = LONG, .rate = 8000),
                 TKW_ERROR_LIMIT, "as music");
    assert_fails(tkw_audio_open(world, NULL, &failure), TKW_ERROR_BUSY, "already");
    for (int i = 0; i < 3; i++) {
        assert_ok(tkw_play_sound(world, NO_ENTITY, i ? "gone.wav" : "blip", 1));
        step(1);
    }
    assert_logged_once(TKW_ERROR_FILE, "gone.wav");
    assert_blips(1, 1);
}

static void click(tkw_ctx *ctx)
{
    seen.status = tkw_audio_play(ctx->world, &(tkw_sound){{.text = "blip"}, .volume = 1});
}

TEST(a_local_system_plays_at_once_and_a_shared_one_is_sent_to_effects)
{
    open_audio();
    add_system(.update = click, .local = true);
    add_system(.update = click);
    step(1);
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_play_sound");
    assert_blips(1, 1);
}

static uint64_t hash_of_a_run(void)
{
    add_system(.update = fire);
    shot = "blip";
    assert_ok(tkw_set(world, spawn_at(0, 0), tkw_sound_loop, {{.text = "blip"}, 1}));
    step(10);
    return tkw_hash(world);
}

TEST(audio_closes_at_once_and_can_be_opened_again_before_the_next_step)
{
    open_audio();
    tkw_audio_close(world);
    insert_tape();
    assert_ok(tkw_audio_open(world, NULL, &failure));
    add_level("hum", BLIP);
    assert_ok(tkw_set(world, tkw_spawn(world), tkw_sound_loop, {{.text = "hum"}, 1}));
    step(1);
    assert_hears(LEVEL, LEVEL);
}

TEST(with_no_device_a_world_runs_silent_and_audio_never_changes_its_hash)
{
    assert_ok(tkw_2d_add(world, NULL));
    const uint64_t hash = hash_of_a_run();
    reopen_world();
    open_audio();
    assert_int_equal(hash_of_a_run(), hash);
    tkw_audio_close(world);
    assert_null(tkw_audio_driver(world));
    assert_int_equal(tkw_hash(world), hash);

    reopen_world();
    setenv("SDL_AUDIODRIVER", "absent", 1);
    assert_ok(tkw_2d_add(world, NULL));
    assert_ok(tkw_audio_open(world, NULL, &failure));
    assert_null(tkw_audio_driver(world));
    add_level("blip", BLIP);
    assert_ok(tkw_audio_play(world, &(tkw_sound){{.text = "blip"}, .volume = 1}));
    assert_ok(tkw_audio_set_volumes(world, 1, 1));
    assert_int_equal(hash_of_a_run(), hash);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
