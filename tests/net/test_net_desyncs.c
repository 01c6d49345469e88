/* Finding, reporting and mending a guest's world that has gone another way. */
#include <string.h>

#include "net/match.h"
#include "net/wire.h"

static tkw_buffer saves[2];

static void keep_both_worlds(const tkw_session_notice *notice)
{
    if (!notice->ours) return;
    tkw_snapshot_save(notice->ours, &(tkw_snapshot_save_desc){.buffer = &saves[0]}, NULL);
    tkw_snapshot_save(notice->hosts, &(tkw_snapshot_save_desc){.buffer = &saves[1]}, NULL);
}

static int mascots_y_in(tkw_buffer *save)
{
    peer *reader = add_peer(1);
    const tkw_load_desc from = {.bytes = save->bytes, .size = save->size, .keep_unknown = true};
    assert_ok(tkw_load_with(reader->world, &from, NULL));
    tkw_buffer_free(save);
    assert_int_equal(tkw_steps(reader->world), 200);
    return tkw_find(reader->world, Place, "mascot")->y;
}

static peer *start_slipping(link_quality quality, tkw_session_desc host, tkw_session_desc guest)
{
    begin_match(1);
    open_host(add_peer(1), host);
    peer *one = add_peer(1);
    add_costumes(one->world);
    one->quirks.slips_at = 200;
    return open_guest(one, quality, guest);
}

static const tkw_session_desc usual = {0};

TEST(a_desync_is_named_by_step_entity_component_and_field)
{
    peer *guest = start_slipping(fair_link, usual, usual);
    guest->on_notice = keep_both_worlds;
    run_frames(300);
    assert_int_equal(guest->news[TKW_NEWS_DESYNC], 1);
    assert_int_equal(guest->notice.step, 200);
    assert_same(guest->notice.difference.entity, tkw_named(peers->world, "mascot"));
    assert_string_equal(guest->notice.difference.component, "Place");
    assert_string_equal(guest->notice.difference.field, "y");
    assert_int_equal(peers->notice.news, TKW_NEWS_DESYNC);
    assert_int_equal(peers->notice.step, 200);
    assert_says(peers->message, "player 1", "step 200", "Place.y");
    assert_int_equal(info_of(peers).desyncs, 1);
    finish_alike();
    assert_int_equal(mascots_y_in(&saves[0]), 5);
    assert_int_equal(mascots_y_in(&saves[1]), 0);
    end_match();
}

TEST(recovering_keeps_the_player_its_local_state_and_its_effects)
{
    for (int lockstep = 0; lockstep < 2; lockstep++) {
        const peer *guest =
            start_slipping(fair_link, (tkw_session_desc){.lockstep = lockstep}, usual);
        run_frames(150);
        const uint64_t since = tkw_find(guest->world, Costume, "mascot")->since;
        const int missed = tally_of(peers).shots - guest->confirmed;
        run_frames(200);
        assert_int_equal(info_of(guest).desyncs, 1);
        assert_int_equal(info_of(guest).state, TKW_SESSION_PLAYING);
        assert_int_equal(tkw_find(guest->world, Costume, "mascot")->since, since);
        assert_int_equal(tally_of(peers).leaves, 0);
        assert_in_range(info_of(peers).guessed, 0, 3);
        finish_alike();
        assert_in_range(tally_of(peers).shots - guest->confirmed, 0, missed);
        assert_int_equal(guest->heard, guest->confirmed + guest->cancelled);
    }
    end_match();
}

TEST(a_guest_can_choose_to_end_at_a_desync)
{
    const peer *guest =
        start_slipping(fair_link, usual, (tkw_session_desc){.ends_on_desync = true});
    run_until(guest, TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, TKW_ENDING_DESYNC);
    assert_says(info_of(guest).message, "step 200", "Place");
    assert_int_equal(tkw_hash(guest->world),
                     tkw_session_hash(peers->session, tkw_steps(guest->world)));
    end_match();
}

TEST(a_guest_that_ends_while_it_recovers_is_left_with_a_confirmed_world)
{
    for (int closes = 0; closes < 2; closes++) {
        peer *guest = start_slipping(fair_link, usual, usual);
        run_frames(150);
        guest->every = 6;
        run_until(guest, TKW_SESSION_LOADING);
        guest->line->cut = true;
        if (closes)
            close_session(guest);
        else
            run_until(guest, TKW_SESSION_ENDED);
        assert_int_equal(tkw_steps(guest->world), 199);
        assert_true(closes || info_of(guest).confirmed == 199);
        assert_int_equal(tkw_hash(guest->world), tkw_session_hash(peers->session, 199));
    }
    end_match();
}

TEST(a_step_that_the_host_no_longer_has_is_still_named)
{
    peer *guest = start_slipping(fair_link, usual, usual);
    run_frames(190);
    guest->stalls = 200;
    run_frames(400);
    assert_int_equal(guest->notice.step, 200);
    assert_false(guest->notice.difference.found);
    assert_null(guest->notice.ours);
    assert_int_equal(info_of(guest).state, TKW_SESSION_PLAYING);
    finish_alike();
    end_match();
}

static void lengthen_report(unsigned char *bytes, size_t *size)
{
    if (bytes[0] != TWN_REPORT) return;
    memset(bytes + *size, '!', TKW_MAX_MESSAGE - *size);
    *size = TKW_MAX_MESSAGE;
}

TEST(a_report_that_is_too_long_is_cut)
{
    start_slipping(fair_link, usual, usual)->line->tamper = lengthen_report;
    run_frames(260);
    assert_int_equal(peers->notice.news, TKW_NEWS_DESYNC);
    assert_int_equal(info_of(peers).guests, 1);
    end_match();
}

TEST(a_guest_that_keeps_going_astray_is_dropped)
{
    peer *guest = start_slipping(fair_link, usual, usual);
    guest->quirks.always_slips = true;
    run_until(guest, TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, TKW_ENDING_DESYNC);
    assert_int_equal(guest->news[TKW_NEWS_DESYNC], 5);
    end_match();
}

TEST(a_change_that_the_host_makes_by_hand_reaches_its_guests)
{
    peer *guest = start_slipping(fair_link, usual, usual);
    guest->quirks.slips_at = 0;
    run_frames(100);
    tkw_find(peers->world, Place, "mascot")->y = 77;
    run_frames(100);
    assert_int_equal(tkw_find(guest->world, Place, "mascot")->y, 77);
    finish_alike();
    end_match();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
