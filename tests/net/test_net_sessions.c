/* Opening a session, misusing it, recording it, and running out of memory. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "net/match.h"

static const char path[] = "test_net_sessions.recording";

static void expect_no_session(peer *one, tkw_session_desc desc, tkw_status status,
                              const char *words)
{
    tkw_error error;
    desc = complete(one, desc);
    assert_null(tkw_session_open(one->world, &desc, &error));
    assert_status(error.status, status);
    assert_says(error.message, "tkw_session_open", words);
}

#define assert_not_opened(status, words, ...) \
    expect_no_session(peers, (tkw_session_desc){__VA_ARGS__}, status, words)

typedef struct {
    tkw_string text;
} Chat;

typedef struct {
    uint8_t keys[TKW_MAX_INPUT + 1];
} Keyboard;

TKW_COMPONENT(Chat, TKW_FIELDS(Chat, TKW_STRING(text)));
TKW_COMPONENT(Keyboard, TKW_FIELDS(Keyboard, keys));
TKW_TAG(Button);

TEST(a_faulty_descriptor_is_refused_with_its_cause)
{
    begin_match(1);
    add_peer(1);
    assert_not_opened(TKW_ERROR_TYPE, "growable", .input = TKW_TYPE_OF(Chat));
    assert_not_opened(TKW_ERROR_TYPE, "64 bytes", .input = TKW_TYPE_OF(Keyboard));
    assert_not_opened(TKW_ERROR_TYPE, "TKW_FIELDS", .input = TKW_TYPE_OF(Button));
    assert_not_opened(TKW_ERROR_TYPE, "local", .input = TKW_TYPE_OF(Costume));
    assert_not_opened(TKW_ERROR_ARGUMENT, ".players", .players = 3, .max_players = 2);
    assert_not_opened(TKW_ERROR_ARGUMENT, ".input_delay", .input_delay = -1);
    assert_not_opened(TKW_ERROR_ARGUMENT, ".delta", .delta = 16);
    assert_not_opened(TKW_ERROR_ARGUMENT, "only one", .host = "127.0.0.1:0", .replay = path);
    assert_not_opened(TKW_ERROR_ARGUMENT, ".transport", .guest = true);
    static const char *const addresses[] = {"",           "127.0.0.1",       ":7777",
                                            "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:-1",
                                            "[::1]:7777", "127.0.0.1:7x"};
    for (size_t i = 0; i < LENGTH(addresses); i++)
        assert_not_opened(TKW_ERROR_ARGUMENT, "ADDRESS:PORT", .host = addresses[i]);
    assert_null(tkw_session_open(peers->world, NULL, NULL));
    assert_logged_once(TKW_ERROR_ARGUMENT, ".input");
    assert_false(tkw_session_update(NULL, FRAME));
    end_match();
}

TEST(stepping_the_world_by_hand_ends_the_session)
{
    begin_match(1);
    add_host(.players = 1);
    const peer *guest = add_guest(perfect_link, .players = 1);
    run_frames(30);
    tkw_step(peers->world, FRAME);
    run_frames(5);
    assert_int_equal(info_of(peers).ending, TKW_ENDING_FAILED);
    assert_says(info_of(peers).message, "stepped");
    assert_int_equal(info_of(guest).state, TKW_SESSION_ENDED);
    end_match();
}

static void close_too_soon(const tkw_session_notice *notice)
{
    (void)notice;
    tkw_session_close(peers->session);
    tkw_session_update(peers->session, FRAME);
}

TEST(a_callback_can_neither_close_nor_update_its_session)
{
    begin_match(1);
    add_host(.players = 1)->on_notice = close_too_soon;
    run_until(add_guest(perfect_link, .players = 1), TKW_SESSION_PLAYING);
    assert_logged(TKW_ERROR_BUSY, "tkw_session_close");
    finish_alike();
    end_match();
}

static peer *open_replay(void)
{
    peer *one = add_peer(2);
    const tkw_session_desc desc = complete(one, (tkw_session_desc){.replay = path});
    one->session = tkw_session_open(one->world, &desc, NULL);
    assert_non_null(one->session);
    return one;
}

static void play_recorded_match(void)
{
    begin_match(1);
    add_host(.record = true);
    run_frames(50);
    add_guest(bad_link, .record = true, .players = 2)->quirks.slips_at = 300;
    run_frames(500);
    finish_alike();
}

TEST(the_recording_of_any_peer_replays_to_the_same_world)
{
    play_recorded_match();
    assert_ok(tkw_session_save_recording(peers[1].session, path, NULL));
    const peer *replay = open_replay();
    run_until(replay, TKW_SESSION_ENDED);
    assert_int_equal(info_of(replay).ending, TKW_ENDING_LEFT);
    assert_int_equal(tkw_hash(replay->world), tkw_hash(peers->world));

    begin_match(2);
    add_host(.record = true, .players = 3);
    run_frames(200);
    assert_ok(tkw_session_save_recording(peers->session, path, NULL));
    const uint64_t hash = tkw_hash(peers->world);
    replay = open_replay();
    run_frames(100);
    assert_int_equal(tkw_steps(replay->world), 100);
    run_until(replay, TKW_SESSION_ENDED);
    assert_int_equal(tkw_hash(replay->world), hash);
    assert_int_equal(remove(path), 0);
    end_match();
}

/* tests/formats/session_v1.tkn is of these, so keep their names and fields. */
typedef struct {
    int16_t push;
} V1Stick;

typedef struct {
    int32_t totals[2];
} V1Rope;

TKW_COMPONENT(V1Stick, TKW_FIELDS(V1Stick, push));
TKW_DESCRIBE(V1Rope, TKW_FIELDS(V1Rope, totals));

static void pull_rope(tkw_ctx *ctx)
{
    for (int number = 0; number < 2; number++) {
        const V1Stick *stick = tkw_player_input(ctx->world, number, V1Stick);
        if (stick) tkw_find(ctx->world, V1Rope, NULL)->totals[number] += stick->push;
    }
}

/* It begins after 5 steps, with totals of 1,000 and 2,000. In each of its 300 steps, the first
 * player pushes by the number of steps before it in the session, and the second by -7. */
TEST(a_recording_of_version_1_still_replays)
{
    tkw_service_add(world, &(tkw_service_desc){.type = TKW_TYPE_OF(V1Rope)});
    add_system("pull", .update = pull_rope);
    const tkw_session_desc desc = {TKW_TYPE_OF(V1Stick),
                                   .replay = TESTS_DIR "/formats/session_v1.tkn"};
    tkw_session *session = tkw_session_open(world, &desc, NULL);
    assert_true(session && tkw_steps(world) == 5);
    for (int step = 1; step <= 300; step++) {
        assert_true(tkw_session_update(session, MS(20)));
        assert_true(tkw_now(world) == MS(20) * (5 + step));
        assert_int_equal(tkw_find(world, V1Rope, NULL)->totals[0], 1000 + step * (step - 1) / 2);
        assert_int_equal(tkw_find(world, V1Rope, NULL)->totals[1], 2000 - 7 * step);
    }
    assert_false(tkw_session_update(session, MS(20)));
    assert_int_equal(tkw_session_get(session).ending, TKW_ENDING_LEFT);
    tkw_session_close(session);
}

TEST(a_replay_that_goes_another_way_names_the_step)
{
    play_recorded_match();
    assert_ok(tkw_session_save_recording(peers[1].session, path, NULL));
    peer *replay = open_replay();
    replay->quirks.slips_at = 400;
    run_until(replay, TKW_SESSION_ENDED);
    assert_int_equal(info_of(replay).ending, TKW_ENDING_DESYNC);
    assert_says(info_of(replay).message, "400");
    assert_int_equal(tkw_steps(replay->world), 399);
    assert_int_equal(remove(path), 0);
    end_match();
}

TEST(a_recording_that_is_damaged_or_of_another_game_is_refused)
{
    begin_match(1);
    add_host(.record = true);
    run_frames(20);
    assert_ok(tkw_session_save_recording(peers->session, path, NULL));
    close_session(peers);
    assert_not_opened(TKW_ERROR_TYPE, "fire: bool", .replay = path, .input = TKW_TYPE_OF(Place));

    const uint64_t hash = tkw_hash(peers->world);
    const tkw_allocator *allocator = tkw_world_allocator(peers->world);
    tkw_file file;
    assert_int_equal(tkw_file_read(path, 1 << 20, allocator, &file), 0);
    assert_int_equal(tkw_file_replace(path, file.bytes, file.size - 1), 0);
    assert_not_opened(TKW_ERROR_DATA, "cut short", .replay = path);
    file.bytes[8]++;
    assert_int_equal(tkw_file_replace(path, file.bytes, file.size), 0);
    assert_not_opened(TKW_ERROR_VERSION, "newer", .replay = path);
    assert_int_equal(tkw_file_replace(path, "", 0), 0);
    assert_not_opened(TKW_ERROR_DATA, "not a recording", .replay = path);
    assert_int_equal(remove(path), 0);
    assert_not_opened(TKW_ERROR_FILE, path, .replay = path);
    assert_int_equal(tkw_hash(peers->world), hash);
    allocator->free(file.bytes, file.room, allocator->user);
    end_match();
}

/* The other side must never be given a wrong world, and nothing may leak. */
static bool starve(int which, size_t first, size_t count)
{
    begin_match(1);
    add_peer(1), add_peer(1);
    test_heap *heap = &peers[which].heap;
    heap->refuse_from = heap->calls + first;
    heap->refuse_to = heap->refuse_from + count - 1;
    for (peer *one = peers; one < peers + 2; one++) {
        tkw_session_desc desc = complete(one, (tkw_session_desc){.record = true});
        desc.guest = one != peers;
        desc.transport =
            desc.guest ? guest_transport(add_wire(&net, perfect_link)) : host_transport(&net);
        one->session = tkw_session_open(one->world, &desc, NULL);
    }
    run_frames(24);
    const bool refused = heap->refusals > 0;
    heap_refuse_none(heap);
    run_frames(12);
    if (info_of(peers).state == TKW_SESSION_PLAYING &&
        info_of(peers + 1).state == TKW_SESSION_PLAYING)
        finish_alike();
    else
        assert_true(refused);
    end_match();
    log_clear();
    return refused;
}

TEST(any_allocation_may_fail)
{
    for (int which = 0; which < 2; which++) {
        size_t first = 1;
        while (starve(which, first, 1))
            first++;
        assert_true(first > 20);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
