/* Sessions at the ends of their ranges, and on machines that are slow or stall. */
#include <string.h>

#include "net/match.h"

static const tkw_session_desc usual = {0};

typedef struct {
    uint8_t keys[TKW_MAX_INPUT];
} Keyboard;

TKW_COMPONENT(Keyboard, TKW_FIELDS(Keyboard, keys));

static void read_keyboard(void *input, int seat, void *user)
{
    memset(input, seat + (int)tkw_random_below(&((peer *)user)->rng, 200), sizeof(Keyboard));
}

/* One message has room for only one step of these inputs. */
TEST(sixteen_players_with_the_largest_input_are_in_time_at_twenty_frames_a_second)
{
    begin_match(1);
    for (int i = 0; i < 2; i++) {
        tkw_world *own = add_peer(1)->world;
        tkw_system_remove(own, tkw_system_find(own, "players"));
    }
    tkw_session_desc desc = {.input = TKW_TYPE_OF(Keyboard), .read_input = read_keyboard};
    desc.players = TKW_MAX_PLAYERS;
    tkw_session_desc server = {.input = desc.input, .no_players = true, .delta = TKW_SECOND / 240};
    open_host(peers, server);
    open_guest(peers + 1, (link_quality){.delay = MS(10)}, desc)->every = 3;
    run_frames(150);
    const uint64_t guessed = info_of(peers).guessed;
    run_frames(60);
    assert_non_null(tkw_player_input(peers->world, 15, Keyboard));
    assert_int_equal(info_of(peers).guessed, guessed);
    finish_alike();
    end_match();
}

TEST(the_longest_delta_does_not_look_like_silence)
{
    for (int lockstep = 0; lockstep < 2; lockstep++) {
        begin_match(1);
        add_host(.delta = TKW_SECOND / 4, .timeout = TKW_SECOND, .lockstep = lockstep);
        const link_quality lossy = {.delay = MS(10), .loss = 0.25F};
        add_guest(lossy, .timeout = TKW_SECOND);
        add_guest(lossy, .timeout = TKW_SECOND, .no_players = true);
        run_frames(3600);
        assert_int_equal(info_of(peers).guests, 2);
        assert_in_range(tally_of(peers).moved[1], 220, 240);
        finish_alike();
    }
    end_match();
}

TEST(many_updates_and_empty_ones_add_no_traffic)
{
    begin_match(1);
    add_host(.players = 1);
    const peer *guest = add_guest(fair_link, .input_delay = 2);
    for (int i = 0; i < 2 * 2000; i++) {
        const tkw_time elapsed = i % 2 ? MS(2) : 0;
        net.now += elapsed;
        assert_true(tkw_session_update(peers->session, elapsed));
        assert_true(tkw_session_update(guest->session, elapsed));
    }
    assert_in_range(tally_of(peers).moved[1], 200, 240);
    assert_in_range(info_of(peers).guessed, 0, 4);
    assert_in_range(info_of(guest).sent, 1000, 4000);
    assert_in_range(info_of(guest).received, 1000, 7000);
    finish_alike();
    end_match();
}

static int8_t stick;

static void read_stick(void *input, int seat, void *user)
{
    (void)seat, (void)user;
    ((Pad *)input)->x = stick;
}

static int frames_until_host_has(int8_t x)
{
    int frames = 0;
    for (stick = x; frames < 600 && tkw_player_input(peers->world, 1, Pad)->x != x; frames++)
        run_frames(1);
    return frames;
}

TEST(a_guest_has_control_again_soon_after_the_host_has_stalled)
{
    for (int lockstep = 0; lockstep < 2; lockstep++) {
        begin_match(1);
        stick = 0;
        add_host(.lockstep = lockstep);
        add_guest(fair_link, .read_input = read_stick);
        run_frames(200);
        assert_in_range(frames_until_host_has(1), 1, 8);
        peers->stalls = 240;
        run_frames(240);
        assert_in_range(frames_until_host_has(2), 1, 20);
        run_frames(60);
        assert_in_range(frames_until_host_has(3), 1, 10);
        finish_alike();
    }
    end_match();
}

TEST(guests_follow_a_host_that_cannot_keep_up)
{
    begin_match(1);
    stick = 0;
    add_host(.players = 1)->every = 30;
    const peer *guest = add_guest(fair_link, .read_input = read_stick);
    run_frames(900);
    assert_int_equal(tally_of(peers).joins, 2);
    assert_in_range(frames_until_host_has(1), 1, 150);
    assert_in_range(tkw_steps(guest->world) + 16 - tkw_steps(peers->world), 0, 16 + 12);
    finish_alike();
    end_match();
}

TEST(the_sync_test_can_stay_on)
{
    begin_match(1);
    assert_ok(tkw_set_sync_test(add_peer(1)->world, true));
    assert_ok(tkw_set_sync_test(add_peer(1)->world, true));
    open_host(peers, usual);
    const peer *guest = open_guest(peers + 1, fair_link, usual);
    run_frames(90);
    assert_int_equal(info_of(guest).state, TKW_SESSION_PLAYING);
    assert_true(info_of(guest).rollbacks > 0);
    finish_alike();
    assert_int_equal(peers->heard, tally_of(peers).shots);
    assert_int_equal(guest->heard, guest->confirmed + guest->cancelled);
    end_match();
}

TEST(a_world_that_was_rewound_is_hosted_with_new_steps)
{
    begin_match(1);
    tkw_world *own = add_peer(1)->world;
    assert_ok(tkw_history_keep(own, 10));
    for (int i = 0; i < 10; i++)
        assert_ok(tkw_step(own, FRAME));
    assert_ok(tkw_rewind(own, 10));
    open_host(peers, usual);
    assert_false(tkw_replaying(own));
    end_match();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
