/* Input as simulation state, and recordings of it. */
#include "2d/stage.h"

#define V1_RECORDING TESTS_DIR "/formats/input_v1.tki"

static void assert_button(const tkw_input *input, int button, const char *state)
{
    assert_int_equal(tkw_down(input, button), strstr(state, "down") != NULL);
    assert_int_equal(tkw_pressed(input, button), strstr(state, "pressed") != NULL);
    assert_int_equal(tkw_released(input, button), strstr(state, "released") != NULL);
}

static void tap(int button)
{
    assert_ok(tkw_feed_button(world, button, true));
    assert_ok(tkw_feed_button(world, button, false));
}

TEST(a_key_pressed_and_released_between_two_steps_reads_as_both_in_the_next)
{
    add_2d();
    tap(TKW_KEY_SPACE);
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "");
    assert_button(tkw_pending_input(world), TKW_KEY_SPACE, "pressed released");
    run_steps(1);
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "pressed released");
    run_steps(1);
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "");
}

TEST(a_held_button_is_pressed_once_however_often_it_repeats)
{
    const int last = TKW_PAD_RIGHT + (TKW_MAX_PADS - 1) * TKW_NEXT_PAD;
    static const char *const states[] = {"down pressed", "down", "released", ""};
    add_2d();
    for (size_t step = 0; step < LENGTH(states); step++) {
        assert_ok(tkw_feed_button(world, last, step < 2));
        run_steps(1);
        assert_button(tkw_step_input(world), last, states[step]);
        assert_button(tkw_step_input(world), TKW_PAD_RIGHT, "");
    }
}

TEST(mouse_movement_and_wheel_are_those_since_the_last_step)
{
    add_2d();
    for (int i = 0; i < 3; i++) {
        assert_ok(tkw_feed_mouse(world, 100 + 5 * (float)i, 50 - (float)i));
        assert_ok(tkw_feed_wheel(world, 0.5F, -1));
    }
    assert_ok(tkw_feed_pad(world, 2, &(tkw_pad){.left_y = -1}));
    for (int moved = 1; moved >= 0; moved--) {
        run_steps(1);
        const tkw_input *input = tkw_step_input(world);
        assert_exactly(input->mouse_x, 110);
        assert_exactly(input->mouse_dx, 10 * moved);
        assert_exactly(input->mouse_dy, -2 * moved);
        assert_exactly(input->wheel_x, 1.5 * moved);
        assert_exactly(input->wheel_y, -3 * moved);
        assert_exactly(input->pads[2].left_y, -1);
    }
}

TEST(input_counts_towards_the_hash_only_once_a_step_takes_it_even_in_a_pause)
{
    add_2d();
    assert_ok(tkw_clock_pause(world, TKW_CLOCK_MAIN, true));
    tkw_snapshot *start = tkw_snapshot_take(world, NULL);
    const uint64_t before = tkw_hash(world);
    run_steps(1);
    const uint64_t idle = tkw_hash(world);
    assert_ok(tkw_feed_button(world, TKW_KEY_P, true));
    assert_ok(tkw_snapshot_restore(world, start));
    assert_int_equal(tkw_hash(world), before);
    run_steps(1);
    assert_button(tkw_step_input(world), TKW_KEY_P, "down pressed");
    assert_int_not_equal(tkw_hash(world), idle);
    tkw_snapshot_free(start);
}

static void count_jumps(tkw_ctx *ctx)
{
    seen.calls += tkw_pressed(tkw_fixed_input(ctx->world), TKW_KEY_UP);
    seen.sum += (int64_t)tkw_fixed_input(ctx->world)->wheel_y;
}

TEST(a_fixed_phase_sees_each_press_once_whether_it_runs_twice_in_a_step_or_not_at_all)
{
    assert_ok(
        tkw_phase_add(world, &(tkw_phase_desc){.name = "fixed", .fixed = true, .period = MS(10)}));
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.phase = "fixed"}));
    add_system(.phase = "fixed", .update = count_jumps);
    tap(TKW_KEY_UP);
    for (int step = 0; step < 9; step++) {
        assert_ok(tkw_feed_wheel(world, 0, 1));
        run_steps(1);
    }
    assert_int_equal(seen.calls, 0);
    assert_ok(tkw_step(world, MS(35)));
    assert_int_equal(seen.calls, 1);
    assert_int_equal(seen.sum, 9);
}

TEST(bad_feeding_is_refused)
{
    assert_refused(tkw_feed_button(world, TKW_KEY_A, true), TKW_ERROR_MISSING, "TKW_2D_INPUT");
    assert_button(tkw_step_input(world), TKW_KEY_A, "");
    add_2d();
    assert_null(tkw_fixed_input(world));
    assert_refused(tkw_feed_button(world, TKW_MAX_BUTTONS, true), TKW_ERROR_ARGUMENT, "button");
    assert_refused(tkw_feed_mouse(world, NAN, 0), TKW_ERROR_ARGUMENT, "NaN");
    assert_refused(tkw_feed_wheel(world, 0, INFINITY), TKW_ERROR_ARGUMENT, "infinite");
    assert_refused(tkw_feed_pad(world, TKW_MAX_PADS, &(tkw_pad){0}), TKW_ERROR_ARGUMENT, "pad");
    assert_button(tkw_step_input(world), -1, "");
}

/* Space spawns a body at the mouse. R turns back time. */
static void rewind_three(tkw_world *stepped, void *user)
{
    (void)user;
    if (tkw_history_get(stepped).back >= 3) assert_ok(tkw_rewind(stepped, 3));
    tkw_end_replay(stepped);
}

static void play(tkw_ctx *ctx)
{
    const tkw_input *input = tkw_step_input(ctx->world);
    if (tkw_down(input, TKW_KEY_R)) assert_ok(tkw_after_step(ctx->world, rewind_three, NULL));
    if (!tkw_pressed(input, TKW_KEY_SPACE)) return;
    assert_ok(tkw_set(world, spawn_at(input->mouse_x, input->mouse_y), tkw_rigid_body2d,
                      {.vx = input->mouse_dx}));
}

static void open_game(int history)
{
    reopen_world();
    add_2d();
    add_system(.name = "play", .update = play);
    assert_ok(tkw_history_keep(world, history));
}

/* Returns the final hash. */
static uint64_t record_game(bool rewinds)
{
    tkw_rng rng = {9};
    assert_ok(tkw_record_begin(world));
    for (int step = 0; step < 200; step++) {
        assert_ok(tkw_feed_button(world, TKW_KEY_SPACE, tkw_random(&rng) % 2));
        assert_ok(tkw_feed_button(world, TKW_KEY_R, rewinds && step % 50 > 45));
        assert_ok(tkw_feed_mouse(world, any(&rng, 0, 64), 7));
        assert_ok(tkw_step(world, MS(1 + tkw_random_below(&rng, 30))));
        if (rewinds && step % 40 == 39) assert_ok(tkw_rewind(world, 2));
    }
    assert_true(tkw_count(world, NULL) > 20);
    assert_ok(tkw_record_save(world, scratch("game.tki"), &failure));
    tkw_record_end(world);
    return tkw_hash(world);
}

static void assert_replays_to(uint64_t hash)
{
    assert_ok(tkw_playback_open(world, scratch("game.tki"), &failure));
    assert_int_equal(tkw_playback_get(world).steps, 200);
    assert_int_equal(tkw_playback_get(world).first_hash, tkw_hash(world));
    while (tkw_playback_get(world).left) {
        tap(TKW_KEY_SPACE);
        assert_ok(tkw_playback_step(world));
    }
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(tkw_playback_get(world).last_hash, hash);
    assert_refused(tkw_playback_step(world), TKW_ERROR_LIMIT, "no step is left");
}

TEST(a_recording_replays_to_the_same_hash_whatever_is_fed_meanwhile)
{
    open_game(0);
    const uint64_t hash = record_game(false);
    open_game(0);
    assert_replays_to(hash);
}

TEST(a_recording_follows_rewinds_made_by_the_game_and_between_steps)
{
    open_game(20);
    const uint64_t hash = record_game(true);
    open_game(20);
    assert_replays_to(hash);

    open_game(0);
    assert_ok(tkw_playback_open(world, scratch("game.tki"), &failure));
    for (int step = 0; step < 40; step++)
        assert_ok(tkw_playback_step(world));
    assert_refused(tkw_playback_step(world), TKW_ERROR_DESYNC, "step 40", "history");
}

static void skip_some_steps(tkw_ctx *ctx)
{
    if (tkw_steps(ctx->world) % 4 == 0) assert_ok(tkw_history_skip(ctx->world));
}

TEST(a_rewind_passes_over_the_steps_that_the_history_skipped)
{
    open_game(3);
    run_steps(3);
    const uint64_t hash = tkw_hash(world);
    for (int step = 0; step < 10; step++) {
        assert_ok(tkw_history_skip(world));
        run_steps(1);
    }
    run_steps(1);
    assert_int_equal(tkw_snapshot_steps(tkw_history_snapshot(world, 0)), 14);
    assert_int_equal(tkw_snapshot_steps(tkw_history_snapshot(world, 3)), 1);
    assert_ok(tkw_rewind(world, 1));
    assert_int_equal(tkw_hash(world), hash);

    assert_ok(tkw_history_skip(world));
    run_steps(1);
    assert_int_equal(tkw_history_get(world).ahead, 0);
    assert_ok(tkw_rewind(world, 0));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_recording_follows_rewinds_over_steps_that_the_history_skipped)
{
    open_game(20);
    add_system(.name = "skip", .update = skip_some_steps);
    const uint64_t hash = record_game(true);
    open_game(20);
    add_system(.name = "skip", .update = skip_some_steps);
    assert_replays_to(hash);
}

TEST(the_sync_test_sees_the_same_input_in_both_its_runs_and_records_it_once)
{
    open_game(0);
    assert_ok(tkw_set_sync_test(world, true));
    const uint64_t hash = record_game(false);
    open_game(0);
    assert_ok(tkw_set_sync_test(world, true));
    assert_replays_to(hash);
}

TEST(a_version_1_recording_gives_its_input_and_deltas)
{
    add_2d();
    assert_ok(tkw_playback_open(world, V1_RECORDING, &failure));
    assert_int_equal(tkw_playback_get(world).steps, 3);
    assert_int_equal(tkw_playback_get(world).last_hash, 0x0123456789abcdef);
    assert_true(tkw_playback_get(world).not_comparable);

    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "down pressed");
    assert_exactly(tkw_step_input(world)->mouse_y, 20.5);
    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "down");
    assert_button(tkw_step_input(world), TKW_MOUSE_LEFT, "pressed released");
    assert_exactly(tkw_step_input(world)->wheel_y, -1);
    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "released");
    assert_button(tkw_step_input(world), TKW_PAD_START + TKW_NEXT_PAD, "down pressed");
    assert_exactly(tkw_step_input(world)->pads[3].right_trigger, 0.25);
    assert_int_equal(tkw_now(world), 2 * TKW_SECOND / 60 + 10 * TKW_SECOND);
}

/* The second step was undone before the third was taken. */
TEST(a_version_2_recording_gives_its_input_deltas_and_rewinds)
{
    add_2d();
    assert_ok(tkw_history_keep(world, 4));
    assert_ok(tkw_playback_open(world, TESTS_DIR "/formats/input_v2.tki", &failure));
    const tkw_playback playback = tkw_playback_get(world);
    assert_true(playback.steps == 3 && playback.not_comparable == (TKW_HASH_VERSION != 2));
    assert_true(playback.first_hash == 0x83472387b379f734 &&
                playback.last_hash == 0xe4a49340b57b385b);

    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_KEY_SPACE, "down pressed");
    assert_exactly(tkw_step_input(world)->mouse_y, 20.5);
    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_MOUSE_LEFT, "pressed released");
    assert_exactly(tkw_step_input(world)->wheel_y, -1);
    assert_int_equal(tkw_now(world), MS(30));
    assert_ok(tkw_playback_step(world));
    assert_button(tkw_step_input(world), TKW_PAD_START + TKW_NEXT_PAD, "down pressed");
    assert_true(tkw_steps(world) == 2 && tkw_now(world) == MS(50));
}

#define open_bytes(bytes, size) \
    tkw_playback_open(world, write_scratch("bad.tki", bytes, size), &failure)

TEST(a_recording_that_is_cut_short_or_changed_anywhere_is_refused_and_the_open_one_stays)
{
    unsigned char bytes[512];
    const size_t size = read_whole_file(V1_RECORDING, bytes, sizeof bytes);
    add_2d();
    assert_ok(open_bytes(bytes, size));
    for (size_t at = 0; at < size; at++) {
        const char *cause = at < 8 ? "not an input recording" : "cut short or damaged";
        assert_fails(open_bytes(bytes, at), TKW_ERROR_DATA, "bad.tki", cause);
        bytes[at] ^= 4;
        assert_fails(open_bytes(bytes, size), TKW_ERROR_DATA, "bad.tki", cause);
        bytes[at] ^= 4;
    }
    assert_fails(tkw_playback_open(world, "gone.tki", &failure), TKW_ERROR_FILE, "gone.tki");
    assert_int_equal(tkw_playback_get(world).left, 3);
}

TEST(a_recording_from_a_newer_version_is_refused_as_such)
{
    static const char newer[] = "\x89TKI\r\n\x1a\n\3\0\0\0\0\0\0\0\x47\xbb\x6c\x0a";
    add_2d();
    assert_fails(open_bytes(newer, sizeof newer - 1), TKW_ERROR_VERSION, "version 3");
    assert_fails(tkw_record_save(world, scratch("none.tki"), &failure), TKW_ERROR_MISSING,
                 "tkw_record_begin");
}

TEST(one_tap_rewinds_once_and_is_not_lost_to_the_step_that_follows)
{
    add_2d();
    assert_ok(tkw_history_keep(world, 8));
    run_steps(8);
    assert_ok(tkw_feed_button(world, TKW_KEY_R, true));
    assert_ok(tkw_feed_wheel(world, 0, 1));
    assert_ok(tkw_rewind(world, 1));
    assert_false(tkw_pressed(tkw_pending_input(world), TKW_KEY_R));
    assert_true(tkw_down(tkw_pending_input(world), TKW_KEY_R));
    assert_exactly(tkw_pending_input(world)->wheel_y, 0);
    run_steps(1);
    assert_true(tkw_pressed(tkw_step_input(world), TKW_KEY_R));
    assert_exactly(tkw_step_input(world)->wheel_y, 1);
}

TEST(a_local_press_is_pending_again_after_a_rollback)
{
    assert_ok(tkw_2d_add(world, &(tkw_2d_desc){.local = true}));
    assert_ok(tkw_history_keep(world, 8));
    run_steps(8);
    assert_ok(tkw_feed_button(world, TKW_KEY_SPACE, true));
    assert_ok(tkw_rewind(world, 3));
    run_steps(3);
    assert_true(tkw_pressed(tkw_pending_input(world), TKW_KEY_SPACE));
}

TEST(a_press_that_is_taken_counts_once_with_no_step_and_no_step_sees_it)
{
    add_2d();
    assert_ok(tkw_feed_button(world, TKW_KEY_P, true));
    assert_true(tkw_take_press(world, TKW_KEY_P));
    assert_false(tkw_take_press(world, TKW_KEY_P) || tkw_take_press(world, -1));
    run_steps(1);
    assert_false(tkw_pressed(tkw_step_input(world), TKW_KEY_P));
    assert_true(tkw_down(tkw_step_input(world), TKW_KEY_P));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
