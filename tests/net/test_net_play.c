/* Playing together: prediction, pacing, joining late, leaving and coming back. */
#include "net/match.h"

static uint64_t steps_of(const peer *one)
{
    return tkw_steps(one->world);
}

/* A host, and a guest whose clocks have settled. */
static peer *start_pair(link_quality quality, tkw_session_desc host, tkw_session_desc guest)
{
    begin_match(1);
    open_host(add_peer(1), host);
    peer *one = open_guest(add_peer(1), quality, guest);
    run_until(one, TKW_SESSION_PLAYING);
    run_frames(300);
    return one;
}

static const tkw_session_desc usual = {0};

TEST(a_session_with_no_address_plays_alone)
{
    begin_match(1);
    peer *one = add_peer(1);
    const tkw_session_desc desc = complete(one, (tkw_session_desc){.players = 2});
    one->session = tkw_session_open(one->world, &desc, NULL);
    run_frames(30);
    assert_int_equal(steps_of(one), 30);
    assert_int_equal(tally_of(one).joins, 2);
    assert_int_equal(tally_of(one).moved[1], 30);
    assert_int_equal(info_of(one).agreed, 30);
    assert_int_equal(tkw_session_hash(one->session, 30), tkw_hash(one->world));
    assert_int_equal(tkw_session_hash(one->session, 31), 0);
    assert_null(tkw_player_input(one->world, 2, Pad));
    assert_null(tkw_player_input(one->world, -1, Pad));
    end_match();
}

TEST(an_input_is_used_after_its_delay)
{
    begin_match(1);
    const peer *host = add_host(.input_delay = 3);
    run_frames(10);
    assert_int_equal(tally_of(host).moved[0], 7);
    end_match();
}

TEST(a_guest_runs_ahead_on_guesses_and_ends_with_the_hosts_world)
{
    const peer *guest = start_pair(fair_link, usual, usual);
    const tkw_session_info info = info_of(guest);
    assert_true(steps_of(guest) > steps_of(peers));
    assert_in_range(info.deepest_rollback, 5, 12);
    assert_in_range(info.ping, MS(80), MS(125));
    assert_in_range(info_of(peers).pings[1], MS(80), MS(125));
    assert_int_equal(info.players, 1);
    assert_int_equal(info.numbers[0], 1);
    assert_in_range(info.agreed, steps_of(peers) - 20, info.confirmed);
    assert_int_equal(tkw_session_hash(guest->session, info.confirmed),
                     tkw_session_hash(peers->session, info.confirmed));
    assert_in_range(info_of(peers).guessed, 0, 3);
    assert_true(tally_of(peers).moved[1] > 280);
    finish_alike();
    end_match();
}

TEST(a_ping_beyond_the_window_becomes_input_delay)
{
    const peer *guest =
        start_pair((link_quality){.delay = MS(200)}, usual, (tkw_session_desc){.max_predicted = 6});
    assert_in_range(info_of(guest).deepest_rollback, 1, 6);
    assert_in_range(info_of(guest).input_delay, 20, 26);
    assert_int_equal(info_of(peers).guessed, 0);
    finish_alike();
    end_match();
}

/* Counts the frames in which a peer took no step, or more than one. */
static int count_uneven_frames(const peer *one, int frames)
{
    int uneven = 0;
    for (int frame = 0; frame < frames; frame++) {
        const uint64_t before = steps_of(one);
        run_frames(1);
        assert_in_range(steps_of(one) - before, 0, 2);
        uneven += steps_of(one) - before != 1;
    }
    return uneven;
}

TEST(a_steady_link_gives_one_step_in_each_frame)
{
    const peer *guest = start_pair(fair_link, usual, (tkw_session_desc){.input_delay = 2});
    assert_in_range(count_uneven_frames(guest, 1200), 0, 2);
    end_match();
}

TEST(a_clock_that_drifts_is_corrected_a_step_at_a_time)
{
    for (int drift = -5000; drift <= 5000; drift += 10000) {
        peer *guest = start_pair(fair_link, usual, (tkw_session_desc){.input_delay = 2});
        guest->drift = drift;
        const uint64_t lead = steps_of(guest) - steps_of(peers);
        assert_in_range(count_uneven_frames(guest, 1200), 0, 8);
        assert_in_range(steps_of(guest) - steps_of(peers) + 2, lead, lead + 4);
        assert_in_range(info_of(peers).guessed, 0, 5);
    }
    end_match();
}

TEST(a_guest_with_few_frames_is_still_in_time)
{
    peer *guest = start_pair(fair_link, usual, usual);
    guest->every = 4;
    run_frames(600);
    const uint64_t guessed = info_of(peers).guessed;
    run_frames(600);
    assert_in_range(info_of(peers).guessed - guessed, 0, 12);
    finish_alike();
    end_match();
}

TEST(two_players_with_eight_bytes_of_input_use_under_ten_kilobytes_a_second)
{
    peer *guest = start_pair(fair_link, usual, usual);
    guest->noisy = peers->noisy = true;
    net.host.bytes_in = guest->line->guest.bytes_in = 0;
    run_frames(600);
    assert_in_range(net.host.bytes_in, 10000, 100000 - 1);
    assert_in_range(guest->line->guest.bytes_in, 10000, 100000 - 1);
    assert_in_range(info_of(guest).received, 1000, 10000);
    assert_in_range(info_of(guest).sent, 1000, 10000);
    end_match();
}

TEST(one_players_stall_freezes_nobody)
{
    peer *stalled = start_pair(fair_link, usual, usual);
    const peer *other = add_guest(fair_link, .input_delay = 2);
    run_frames(400);
    stalled->stalls = 180;
    const int moved = tally_of(peers).moved[1];
    const uint64_t before = steps_of(peers);
    assert_in_range(count_uneven_frames(other, 180), 0, 1);
    assert_int_equal(steps_of(peers) - before, 180);
    assert_in_range(tally_of(peers).moved[1] - moved, 30, 40); /* then the guess is at rest */

    run_frames(120);
    assert_int_equal(info_of(stalled).state, TKW_SESSION_PLAYING);
    const uint64_t guessed = info_of(peers).guessed;
    run_frames(120);
    assert_in_range(info_of(peers).guessed - guessed, 0, 2);
    assert_int_equal(tally_of(peers).leaves, 0);
    finish_alike();
    end_match();
}

TEST(a_lockstep_waits_for_every_input_and_never_rolls_back)
{
    peer *guest = start_pair(bad_link, (tkw_session_desc){.lockstep = true}, usual);
    guest->stalls = 120;
    run_frames(60);
    const uint64_t before = steps_of(peers);
    run_frames(50);
    assert_int_equal(steps_of(peers), before);
    run_frames(600);
    assert_true(steps_of(peers) > before + 500);
    assert_int_equal(info_of(peers).guessed, 0);
    assert_int_equal(info_of(guest).rollbacks, 0);
    assert_int_equal(guest->cancelled, 0);

    guest->line->cut = true;
    run_frames(400);
    assert_int_equal(peers->notice.ending, TKW_ENDING_LOST);
    assert_int_equal(tally_of(peers).leaves, 1);
    end_match();
}

TEST(a_large_world_is_joined_while_the_others_play_on)
{
    begin_match(2);
    add_crowd(add_peer(1)->world, 30000);
    open_host(peers, usual);
    const peer *first = add_guest(fair_link, .input_delay = 2);
    run_until(first, TKW_SESSION_PLAYING);
    run_frames(120);
    const peer *late = add_guest(bad_link, .players = 2);
    run_until(late, TKW_SESSION_LOADING);
    assert_in_range(count_uneven_frames(first, 60), 0, 1);
    run_until(late, TKW_SESSION_PLAYING);
    run_frames(60);
    assert_int_equal(tally_of(peers).joins, 4);
    assert_int_equal(info_of(late).numbers[1], 3);
    assert_int_equal(peers->news[TKW_NEWS_ADMITTED], 2);
    finish_alike();
    end_match();
}

TEST(a_server_takes_sixteen_players_and_thirty_two_spectators)
{
    begin_match(3);
    add_host(.no_players = true);
    for (int i = 0; i < 14 + TKW_MAX_SPECTATORS; i++) {
        add_guest(fair_link, .players = i >= 14 ? 0 : i ? 1 : 3, .no_players = i >= 14);
        run_frames(1);
    }
    run_frames(70);
    const peer *player = add_guest(fair_link, .players = 1);
    const peer *spectator = add_guest(fair_link, .no_players = true);
    run_frames(40);
    assert_int_equal(info_of(player).ending, TKW_ENDING_FULL);
    assert_says(info_of(player).message, "0 of its 16 places are free");
    assert_int_equal(info_of(spectator).ending, TKW_ENDING_FULL);
    assert_int_equal(info_of(peers).guests, 46);
    assert_int_equal(tally_of(peers).joins, 16);
    assert_int_equal(info_of(&peers[20]).rollbacks, 0);
    assert_int_equal(info_of(&peers[20]).state, TKW_SESSION_PLAYING);
    finish_alike();
    end_match();
}

TEST(a_guest_that_was_cut_off_comes_back_to_its_number)
{
    peer *guest = start_pair(fair_link, usual, usual);
    guest->line->cut = true;
    run_until(guest, TKW_SESSION_ENDED);
    const tkw_session_info info = info_of(guest);
    assert_int_equal(info.ending, TKW_ENDING_LOST);
    assert_int_equal(steps_of(guest), info.confirmed);
    assert_int_equal(tkw_hash(guest->world), tkw_session_hash(peers->session, info.confirmed));
    close_session(guest);

    const peer *other = add_guest(fair_link, .players = 1);
    run_frames(100);
    assert_int_equal(info_of(other).numbers[0], 2);
    open_guest(guest, fair_link, (tkw_session_desc){.ticket = info.ticket});
    run_frames(100);
    assert_int_equal(info_of(guest).numbers[0], 1);
    assert_int_equal(tally_of(peers).leaves, 1);
    assert_int_equal(tally_of(peers).returns, 1);
    finish_alike();
    end_match();
}

TEST(a_ticket_takes_over_from_a_connection_that_has_not_been_missed)
{
    const peer *old = start_pair(perfect_link, (tkw_session_desc){.max_players = 2}, usual);
    old->line->cut = true;
    const peer *again = add_guest(perfect_link, .ticket = info_of(old).ticket);
    run_frames(30);
    assert_int_equal(info_of(again).numbers[0], 1);
    assert_int_equal(tally_of(peers).leaves, 1);
    assert_int_equal(tally_of(peers).returns, 1);

    const peer *copy = add_guest(perfect_link, .ticket = info_of(old).ticket);
    run_frames(30);
    assert_int_equal(info_of(copy).ending, TKW_ENDING_FULL);
    end_match();
}

TEST(a_guest_can_host_the_world_that_it_was_left_with)
{
    peer *guest = start_pair(fair_link, usual, usual);
    finish_alike();
    assert_int_equal(guest->news[TKW_NEWS_ENDED], 1);
    assert_says(guest->message, "the host says", "closed");
    assert_false(tkw_replaying(guest->world));
    assert_int_equal(tkw_history_get(guest->world).kept, 0);
    close_session(guest);
    clear_network(&net);

    const uint64_t before = steps_of(guest);
    open_host(guest, usual);
    open_guest(peers, fair_link, usual);
    run_frames(120);
    assert_int_equal(steps_of(guest), before + 120);
    assert_int_equal(info_of(peers).state, TKW_SESSION_PLAYING);
    assert_in_range(info_of(peers).agreed, before + 100, before + 120);
    end_match();
}

TEST(each_effect_is_heard_once_and_then_confirmed_or_cancelled)
{
    begin_match(4);
    add_host(.no_players = true);
    const peer *first = add_guest(bad_link, .players = 1),
               *second = add_guest(bad_link, .players = 1);
    run_frames(900);
    finish_alike();
    assert_true(first->cancelled > 0);
    assert_int_equal(peers->confirmed, tally_of(peers).shots);
    assert_int_equal(first->confirmed, peers->confirmed);
    assert_int_equal(first->heard, first->confirmed + first->cancelled);
    assert_int_equal(second->heard, second->confirmed + second->cancelled);
    end_match();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
