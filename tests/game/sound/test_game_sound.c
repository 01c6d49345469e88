/* What Second Hand sounds like, through SDL's disk driver. */
#include "audio/tape.h"
#include "game.h"
#include "sound/sound.h"

#undef LENGTH /* the fixture has its own of these */
#undef MS
#include "support/fixture.h"

static Host host;

static void hold(int key, int steps)
{
    assert_ok(tkw_feed_button(world, key, true));
    while (steps--)
        assert_ok(tkw_step(world, STEP));
    assert_ok(tkw_feed_button(world, key, false));
}

static void open_game(bool heard)
{
    reopen_world();
    host = (Host){.detail = 0.125F};
    assert_true(add_game(world, &host));
    insert_tape();
    assert_true(!heard || add_sound(world));
}

/* The energy in each speaker since the last call, once the sounds have had this long to ring. */
static tkw_point energy(int milliseconds)
{
    static size_t counted;
    size_t frames;
    listen_for(milliseconds);
    const sample *all = read_tape(&frames);
    double left = 0, right = 0;
    for (size_t i = counted; i < frames; i++) {
        left += (double)all[i].left * all[i].left;
        right += (double)all[i].right * all[i].right;
    }
    counted = frames;
    return (tkw_point){(float)left, (float)right};
}

TEST(the_game_has_music_and_each_shot_is_heard_once_from_the_ships_side)
{
    open_game(true);
    hold(TKW_KEY_Q, 2);
    assert_true(energy(200).x > 1e8F);
    assert_ok(tkw_audio_set_volumes(world, 1, 0));
    hold(TKW_KEY_ENTER, 5);
    energy(2700); /* the clock strikes */
    assert_exactly(energy(20).x, 0);

    hold(TKW_KEY_SPACE, 2);
    hold(TKW_KEY_Q, 10);
    const tkw_point middle = energy(150);
    assert_true(middle.x > 1e8F);
    assert_exactly(middle.x, middle.y);
    value_of(game_of(world)->ship, tkw_transform2d).x = WIDTH / 4.0F;
    hold(TKW_KEY_SPACE, 2);
    hold(TKW_KEY_Q, 10);
    const tkw_point left = energy(150);
    assert_exactly(left.x, middle.x);
    assert_true(left.y > 0.35F * left.x && left.y < 0.37F * left.x); /* 0.6, squared */

    hold(TKW_KEY_R, 3);
    assert_true(energy(150).x > 1e8F);
    hold(TKW_KEY_Q, 1);
    energy(20);
    assert_exactly(energy(20).x, 0);
}

static uint64_t hash_of_a_game(bool heard)
{
    Pilot pilot = {0};
    open_game(heard);
    for (int i = 0; i < 600; i++) {
        fly(&pilot, world);
        assert_ok(tkw_step(world, STEP));
    }
    hold(TKW_KEY_F5, 2);
    hold(TKW_KEY_F9, 2);
    assert_true(game_of(world)->score > 0);
    return tkw_hash(world);
}

TEST(sound_changes_nothing_in_a_game)
{
    const uint64_t silent = hash_of_a_game(false);
    assert_int_equal(hash_of_a_game(true), silent);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
