/* Second Hand, played through its keys. */
#define _POSIX_C_SOURCE 200809L

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "game.h"

#undef LENGTH /* the fixture has its own of these */
#undef MS
#include "support/fixture.h"

static Host host;
static Pilot pilot;
static char path[1024];

static void open_game(int threads, const char *save_path)
{
    open_world((tkw_world_desc){.threads = threads});
    host = (Host){.save_path = save_path, .detail = 0.125F};
    pilot = (Pilot){0};
    assert_true(add_game(world, &host));
}

static void idle(int steps)
{
    while (steps--)
        assert_ok(tkw_step(world, STEP));
}

static void release_keys(void)
{
    for (int key = 0; key < TKW_MAX_BUTTONS; key++)
        assert_ok(tkw_feed_button(world, key, false));
}

static void hold(int key, int steps)
{
    release_keys();
    assert_ok(tkw_feed_button(world, key, true));
    idle(steps);
    release_keys();
}

static void tap(int key)
{
    hold(key, 1);
}

static void autoplay(int steps)
{
    while (steps--) {
        fly(&pilot, world);
        idle(1);
    }
    release_keys();
}

static void start(void)
{
    idle(2);
    tap(TKW_KEY_ENTER);
    assert_int_equal(game_of(world)->mode, PLAYING);
}

static void begin(void)
{
    open_game(1, NULL);
    start();
}

static size_t count_of(const tkw_type *type)
{
    return tkw_count(world, QUERY(.all = {{type}}));
}

static const char *notice(void)
{
    tkw_iter notices = tkw_iterate(world, QUERY(.all = TKW_TYPES(Notice)));
    return tkw_next(&notices) ? value_of(notices.entity, tkw_render_target2d).text.text : "";
}

/* A sum of the time, the score and where all the things in play are. */
static double scene(void)
{
    double sum = (double)tkw_now(world) + game_of(world)->score;
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(InPlay))); tkw_next(&it);)
        sum += position(world, it.entity).x + 1000.0 * position(world, it.entity).y;
    return sum;
}

static void shoot_the_ship(void)
{
    assert_ok(tkw_remove(world, game_of(world)->ship, Shielded));
    make(world, "bullet", position(world, game_of(world)->ship));
    idle(1);
    assert_false(tkw_alive(world, game_of(world)->ship));
}

TEST(a_recorded_game_replays_to_the_same_hash_on_one_and_two_threads)
{
    open_game(1, NULL);
    assert_ok(tkw_record_begin(world));
    autoplay(300);
    tap(TKW_KEY_F5);
    autoplay(100);
    tap(TKW_KEY_ESCAPE);
    tap(TKW_KEY_DOWN);
    tap(TKW_KEY_ESCAPE);
    hold(TKW_KEY_R, 20);
    tap(TKW_KEY_F9);
    autoplay(150);
    hold(TKW_KEY_R, 10);
    autoplay(50);
    assert_true(game_of(world)->score > 500);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_record_save(world, path, NULL));

    for (int threads = 1; threads <= 2; threads++) {
        open_game(threads, NULL);
        assert_ok(tkw_playback_open(world, path, NULL));
        while (tkw_playback_get(world).left)
            assert_ok(tkw_playback_step(world));
        assert_int_equal(tkw_hash(world), hash);
    }
}

TEST(the_ship_moves_within_the_view_and_its_shots_expire)
{
    begin();
    hold(TKW_KEY_SPACE, 20);
    assert_int_equal(count_of(TKW_TYPE_OF(Shot)), 6);
    hold(TKW_KEY_LEFT, 80);
    assert_int_equal(count_of(TKW_TYPE_OF(Shot)), 0);
    assert_in_range((int)position(world, game_of(world)->ship).x, 1, 40);
}

TEST(a_pause_stops_the_game_while_the_menu_moves)
{
    begin();
    autoplay(150);
    tap(TKW_KEY_ESCAPE);
    const double paused = scene();
    const float top = position(world, tkw_named(world, "cursor")).y;
    hold(TKW_KEY_DOWN, 30);
    assert_true(position(world, tkw_named(world, "cursor")).y > top + 40);
    assert_exactly(scene(), paused);

    tap(TKW_KEY_ESCAPE);
    idle(1);
    assert_true(scene() > paused);
    assert_false(tkw_alive(world, tkw_named(world, "cursor")));
}

TEST(rewinding_brings_back_an_earlier_scene_across_a_long_pause_and_uses_the_spring)
{
    begin();
    autoplay(200);
    const double earlier = scene();
    const tkw_time then = tkw_now(world);
    autoplay(40);
    tap(TKW_KEY_P);
    idle(2 * FULL_SPRING + 50);
    tap(TKW_KEY_P);
    autoplay(20);

    int moments = 0;
    for (; tkw_now(world) > then && moments < 40; moments++) {
        tap(TKW_KEY_R);
        assert_int_equal(game_of(world)->mode, PLAYING);
    }
    assert_exactly(scene(), earlier);
    assert_in_range(moments, 29, 31);
    assert_int_equal(spring_left(game_of(world)), FULL_SPRING - moments);
}

TEST(rewinding_stops_at_the_games_start_and_when_the_spring_runs_down)
{
    begin();
    idle(20);
    hold(TKW_KEY_R, 50);
    assert_int_equal(game_of(world)->mode, PLAYING);
    assert_in_range(game_of(world)->spent, 8, 10);

    idle(40);
    game_of(world)->spent = FULL_SPRING - 5;
    hold(TKW_KEY_R, 5);
    const tkw_time stopped = tkw_now(world);
    hold(TKW_KEY_R, 5);
    assert_int_equal(tkw_now(world), stopped + 5 * STEP);
}

TEST(a_long_history_takes_the_player_no_further_back)
{
    uint64_t reached[2];
    for (int is_long = 0; is_long < 2; is_long++) {
        begin();
        host.long_history = is_long;
        forget_the_past(world, NULL);
        game_of(world)->wound = 10 * FULL_SPRING;
        autoplay(2 * FULL_SPRING + 40);
        assert_int_equal(tkw_history_get(world).back > FULL_SPRING, is_long);
        for (int i = 0; i < FULL_SPRING + 10; i++)
            tap(TKW_KEY_R);
        reached[is_long] = tkw_steps(world);
    }
    assert_int_equal(reached[0], reached[1]);
    assert_true(reached[0] < 100);
}

TEST(rewinding_takes_back_the_loss_of_a_ship)
{
    begin();
    idle(30);
    shoot_the_ship();
    idle(10);
    assert_int_equal(game_of(world)->lives, LIVES - 1);
    hold(TKW_KEY_R, 10);
    assert_true(tkw_alive(world, game_of(world)->ship));
    assert_int_equal(game_of(world)->lives, LIVES);
    assert_exactly(tkw_clock_scale(world, NULL), 1);
}

TEST(a_quick_save_loads_in_another_run_and_plays_on_alike)
{
    open_game(1, path);
    autoplay(240);
    tap(TKW_KEY_F5);
    assert_string_equal(notice(), "Saved");
    hold(TKW_KEY_SPACE, 60);
    const double later = scene();

    open_game(1, path);
    tap(TKW_KEY_F9);
    assert_string_equal(notice(), "Loaded");
    hold(TKW_KEY_SPACE, 60);
    assert_exactly(scene(), later);
    hold(TKW_KEY_R, 5);
    assert_true(scene() < later);
}

TEST(a_game_that_is_saved_in_the_menu_loads_there_and_never_rewinds_into_it)
{
    begin();
    tap(TKW_KEY_ESCAPE);
    tap(TKW_KEY_DOWN);
    tap(TKW_KEY_ENTER);
    assert_string_equal(notice(), "Saved");
    tap(TKW_KEY_ESCAPE);
    tap(TKW_KEY_F9);
    assert_true(tkw_clock_paused(world, NULL));
    tap(TKW_KEY_ESCAPE);
    idle(10);
    hold(TKW_KEY_R, 20);
    assert_int_equal(game_of(world)->mode, PLAYING);
}

static void assert_load_says(const char *words)
{
    const tkw_time before = tkw_now(world);
    tap(TKW_KEY_F9);
    assert_string_equal(notice(), words);
    assert_int_equal(tkw_now(world), before + STEP);
    assert_true(tkw_alive(world, game_of(world)->ship));
}

TEST(a_missing_damaged_or_foreign_save_leaves_the_game_going)
{
    assert_ok(tkw_save(world, path, NULL));
    open_game(1, path);
    start();
    assert_load_says("That save is not of this game");
    assert_int_equal(truncate(path, 40), 0);
    assert_load_says("Could not load");
    assert_int_equal(remove(path), 0);
    assert_load_says("No save to load");

    host.save_path = TESTS_DIR "/no such folder/quick.save";
    tap(TKW_KEY_F5);
    assert_string_equal(notice(), "Could not save");
}

TEST(losing_every_ship_ends_the_game_and_the_next_remembers_the_best_score)
{
    begin();
    game_of(world)->score = 1234;
    for (int life = 0; life < LIVES; life++) {
        assert_int_equal(game_of(world)->mode, PLAYING);
        shoot_the_ship();
        idle(115);
    }
    tap(TKW_KEY_SPACE);
    assert_int_equal(game_of(world)->mode, GAME_OVER);
    idle(60);
    tap(TKW_KEY_SPACE);
    assert_int_equal(game_of(world)->lives, LIVES);
    assert_int_equal(game_of(world)->score, 0);
    assert_int_equal(game_of(world)->best, 1234);
    assert_int_equal(count_of(TKW_TYPE_OF(Foe)), 0);
}

TEST(the_game_goes_on_when_a_tool_takes_components_away)
{
    begin();
    autoplay(200);
    const tkw_types taken = TKW_TYPES(tkw_render_target2d, Foe, tkw_collider2d);
    for (int i = 0; taken.items[i]; i++) {
        for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
            assert_ok(tkw_remove_type(world, it.entity, taken.items[i]));
        const tkw_time before = tkw_now(world);
        for (int step = 0; step < 30; step++) {
            fly(&pilot, world);
            tkw_step(world, STEP);
        }
        assert_true(tkw_now(world) > before);
        log_clear(); /* of the tweens that lost their fields */
    }
}

/* In long steps, with a shield that never runs out. */
TEST(the_script_goes_through_midnight_to_the_next_day)
{
    begin();
    assert_ok(tkw_history_keep(world, 0));
    assert_ok(tkw_action_cancel(world, tkw_actions_of(world, game_of(world)->ship)));
    for (int step = 0; step < 600 && !count_of(TKW_TYPE_OF(Boss)); step++)
        assert_ok(tkw_step(world, MS(250)));
    assert_int_equal(game_of(world)->hour, 12);
    assert_ok(tkw_fast_forward(world, 3 * TKW_SECOND));
    assert_true(count_of(TKW_TYPE_OF(Bullet)) > 0);
    assert_ok(tkw_assets_check(world, NULL));

    tkw_iter boss = tkw_iterate(world, QUERY(.all = TKW_TYPES(Boss)));
    assert_true(tkw_next(&boss));
    value_of(boss.entity, Foe).health = 1;
    make(world, "shot", position(world, boss.entity));
    for (int step = 0; step < 40; step++)
        assert_ok(tkw_step(world, MS(250)));
    assert_true(game_of(world)->score >= 20000);
    assert_int_equal(game_of(world)->day, 2);
}

int main(int argc, char **argv)
{
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/tickwork-game-XXXXXX", folder ? folder : "/tmp");
    const int file = mkstemp(path);
    if (file < 0 || close(file)) return 1;
    const int failures = run_suite(argc, argv);
    remove(path);
    return failures;
}
