/* Whom a host refuses or drops, and what it tells them. */
#include <math.h>
#include <string.h>

#include "net/match.h"
#include "net/wire.h"

static void do_nothing(tkw_ctx *ctx)
{
    (void)ctx;
}

static void add_idle_system(peer *one, const char *name, bool local)
{
    tkw_system_add(one->world, &(tkw_system_desc){name, .update = do_nothing, .local = local});
}

static void expect_refusal(peer *guest, tkw_session_desc desc, tkw_ending ending,
                           const char *const *words)
{
    const uint64_t hash = (open_guest(guest, perfect_link, desc), tkw_hash(guest->world));
    run_until(guest, TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, ending);
    assert_int_equal(peers->notice.ending, ending);
    expect_words(info_of(guest).message, words);
    expect_words(peers->message, words);
    assert_int_equal(tkw_hash(guest->world), hash);
    assert_int_equal(info_of(peers).state, TKW_SESSION_PLAYING);
}

#define assert_mismatch(guest, ...) \
    expect_refusal(guest, (tkw_session_desc){0}, TKW_ENDING_MISMATCH, WORDS(__VA_ARGS__))

TEST(another_version_of_the_game_is_refused)
{
    begin_match(1);
    add_host(.version = "1.2");
    expect_refusal(add_peer(1), (tkw_session_desc){.version = "1.3\x1b[2J"}, TKW_ENDING_MISMATCH,
                   WORDS("the game's version differs", "\"1.2\"", "\"1.3?[2J\""));
    run_until(add_guest(perfect_link, .version = "1.2"), TKW_SESSION_PLAYING);
    end_match();
}

TEST(other_shared_systems_are_refused_by_name)
{
    begin_match(1);
    add_idle_system(add_peer(1), "rain", false);
    add_idle_system(peers, "wind", false);
    open_host(peers, (tkw_session_desc){0});
    assert_mismatch(add_peer(1), "the guest lacks the system rain");

    static const char *const lists[][3] = {{"rain", "wind", "hail"}, {"wind", "rain"}};
    static const char *const says[] = {"the host lacks the system hail", "the order differs"};
    for (size_t i = 0; i < LENGTH(lists); i++) {
        peer *guest = add_peer(1);
        for (size_t j = 0; j < 3 && lists[i][j]; j++)
            add_idle_system(guest, lists[i][j], false);
        assert_mismatch(guest, says[i]);
    }
    peer *guest = add_peer(1);
    add_idle_system(guest, "rain", false);
    tkw_system_add(guest->world,
                   &(tkw_system_desc){"wind", .update = do_nothing, .interval = TKW_SECOND});
    assert_mismatch(guest, "the system wind differs", "interval");
    end_match();
}

typedef struct {
    float level;
} Water;

typedef struct {
    double level;
} DeepWater;

TKW_COMPONENT(Water, TKW_FIELDS(Water, level));
TKW_COMPONENT(DeepWater, .name = "Water", TKW_FIELDS(DeepWater, level));

TEST(a_type_counts_only_if_both_know_it)
{
    begin_match(1);
    add_peer(1);
    tkw_set(peers->world, tkw_named(peers->world, "mascot"), Water, {2});
    open_host(peers, (tkw_session_desc){0});
    peer *other = add_peer(1), *local = add_peer(1), *unaware = add_peer(1);
    tkw_register(other->world, DeepWater);
    assert_mismatch(other, "the type Water differs", "level: f32", "level: f64");
    tkw_make_local(local->world, Water);
    assert_mismatch(local, "the type Water differs", "\"local\"");

    add_idle_system(unaware, "hud", true);
    add_costumes(unaware->world);
    run_until(open_guest(unaware, fair_link, (tkw_session_desc){0}), TKW_SESSION_PLAYING);
    assert_exactly(tkw_find(unaware->world, Water, "mascot")->level, 2);
    run_frames(30);
    assert_int_equal(info_of(unaware).desyncs, 0);
    finish_alike();
    end_match();
}

TEST(a_shared_service_that_the_host_lacks_is_a_mismatch)
{
    begin_match(1);
    add_host(.players = 1);
    peer *guest = add_peer(1);
    tkw_service_add(guest->world, &(tkw_service_desc){TKW_TYPE_OF(Water), .value = &(Water){1}});
    run_until(open_guest(guest, perfect_link, (tkw_session_desc){0}), TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, TKW_ENDING_MISMATCH);
    assert_says(info_of(guest).message, "shared service");
    end_match();
}

static const char password[] = "open sesame";

static void look_for_password(unsigned char *bytes, size_t *size)
{
    for (size_t at = 0; at + strlen(password) <= *size; at++)
        seen.faults += memcmp(bytes + at, password, strlen(password)) == 0;
    seen.calls++;
}

TEST(a_password_is_checked_and_never_sent)
{
    begin_match(1);
    add_host(.password = password);
    expect_refusal(add_peer(1), (tkw_session_desc){0}, TKW_ENDING_PASSWORD, WORDS("password"));
    expect_refusal(add_peer(1), (tkw_session_desc){.password = "open barley"}, TKW_ENDING_PASSWORD,
                   WORDS("password"));
    const peer *guest = add_guest(perfect_link, .password = password);
    guest->line->tamper = look_for_password;
    run_until(guest, TKW_SESSION_PLAYING);
    assert_true(seen.calls > 3);
    assert_int_equal(seen.faults, 0);
    end_match();
}

static void raise_protocol(unsigned char *bytes, size_t *size)
{
    if (bytes[0] == TWN_HELLO) bytes[*size - 4]++;
}

TEST(another_protocol_is_refused)
{
    begin_match(1);
    add_host(.players = 1);
    const peer *guest = add_guest(perfect_link, .players = 1);
    guest->line->tamper = raise_protocol;
    run_until(guest, TKW_SESSION_ENDED);
    assert_says(info_of(guest).message, "the host has version 1, and the guest has 2");
    end_match();
}

TEST(a_world_past_the_guests_limit_is_not_taken)
{
    begin_match(1);
    add_host(.players = 1);
    const peer *guest = add_guest(perfect_link, .max_world_size = 500);
    run_until(guest, TKW_SESSION_ENDED);
    assert_says(info_of(guest).message, ".max_world_size");
    end_match();
}

/* A host, a guest that behaves, and the one that is returned. */
static peer *start_three(void)
{
    begin_match(2);
    add_host(.players = 1);
    add_guest(fair_link, .players = 1);
    peer *bad = add_guest(fair_link, .players = 1);
    run_frames(90);
    assert_int_equal(tally_of(peers).joins, 3);
    return bad;
}

static void expect_drop(const peer *bad, const char *words)
{
    run_until(bad, TKW_SESSION_ENDED);
    run_frames(10);
    assert_int_equal(peers->notice.ending, TKW_ENDING_MISBEHAVED);
    assert_int_equal(peers->notice.players, 1U << info_of(bad).numbers[0]);
    assert_says(peers->message, words);
    assert_says(info_of(bad).message, words);
    assert_int_equal(tally_of(peers).leaves, 1);
    finish_alike();
}

static void add_another_players_input(unsigned char *bytes, size_t *size)
{
    if (bytes[0] != TWN_INPUTS || !bytes[23]) return;
    bytes[23] = 1;
    *size = 24 + 2 * sizeof(Pad);
}

static void claim_a_future_step(unsigned char *bytes, size_t *size)
{
    if (bytes[0] == TWN_INPUTS && *size > 18) bytes[17] = 1;
}

TEST(a_guest_that_breaks_the_protocol_is_dropped_and_the_rest_play_on)
{
    peer *bad = start_three();
    bad->line->tamper = add_another_players_input;
    expect_drop(bad, "malformed");
    bad = start_three();
    bad->line->tamper = claim_a_future_step;
    expect_drop(bad, "malformed");
    bad = start_three();
    inject(bad->line, true, (unsigned char[]){TWN_WORLD, 0, 0}, 3);
    expect_drop(bad, "kind 7");
    bad = start_three();
    inject(bad->line, true, "", 0);
    expect_drop(bad, "kind 0");
    bad = start_three();
    inject(bad->line, true, (unsigned char[TKW_MAX_MESSAGE + 1]){TWN_INPUTS}, TKW_MAX_MESSAGE + 1);
    expect_drop(bad, "over 1200 bytes");
    end_match();
}

TEST(a_flood_is_dropped)
{
    peer *bad = start_three();
    bad->line->quality = perfect_link;
    for (int frame = 0; frame < 40; frame++) {
        for (int i = 0; i < 200; i++)
            inject(bad->line, true, (unsigned char[24]){TWN_INPUTS}, 24);
        run_frames(1);
    }
    expect_drop(bad, "messages a second");
    end_match();
}

TEST(silent_strangers_hold_the_door_only_for_a_while)
{
    begin_match(1);
    add_host(.timeout = TKW_SECOND);
    for (int i = 0; i < 100; i++)
        add_wire(&net, perfect_link);
    const peer *early = add_guest(perfect_link, .players = 1);
    run_frames(70);
    assert_says(info_of(early).message, "too many are joining");
    run_until(add_guest(perfect_link, .players = 1), TKW_SESSION_PLAYING);
    end_match();
}

typedef struct {
    uint8_t bytes[4096];
} Ballast;

TKW_COMPONENT(Ballast, TKW_FIELDS(Ballast, bytes));

static void leave_at_first_piece(unsigned char *bytes, size_t *size)
{
    if (bytes[0] != TWN_RECEIVED) return;
    bytes[0] = TWN_GOODBYE;
    *size = 2;
    seen.calls++;
}

TEST(guests_that_come_and_go_cannot_keep_the_host_saving)
{
    begin_match(1);
    tkw_world *own = add_peer(1)->world;
    Ballast ballast;
    for (size_t i = 0; i < sizeof ballast; i++)
        ballast.bytes[i] = (uint8_t)scramble((uint32_t)i);
    for (int i = 0; i < 1024; i++)
        tkw_set_value(own, tkw_spawn(own), TKW_TYPE_OF(Ballast), &ballast);
    open_host(peers, (tkw_session_desc){0});
    for (int i = 0; i < 12; i++)
        add_guest(perfect_link, .no_players = true)->line->tamper = leave_at_first_piece;
    run_frames(30);
    assert_in_range(seen.calls, 2, 5);
    end_match();
}

TEST(a_guest_leaves_a_host_that_breaks_the_protocol)
{
    const peer *guest = start_three();
    inject(guest->line, false, (unsigned char[]){TWN_FRAMES, 1, 0, 0, 0, 1, 0}, 7);
    run_until(guest, TKW_SESSION_ENDED);
    assert_int_equal(info_of(guest).ending, TKW_ENDING_MISBEHAVED);
    assert_int_equal(tkw_hash(guest->world),
                     tkw_session_hash(peers->session, tkw_steps(guest->world)));
    end_match();
}

typedef enum { WALK = 1, RUN } Gait;

typedef struct {
    bool flag;
    float aim[2];
    Gait gait;
    tkw_entity target;
    char word[4];
} Wild;

TKW_DESCRIBE_ENUM(Gait, WALK, RUN);
TKW_COMPONENT(Wild, TKW_FIELDS(Wild, flag, aim, TKW_ENUM(gait, Gait), target, word));

static void read_nothing(void *input, int seat, void *user)
{
    (void)input, (void)seat, (void)user;
}

static void fill_inputs(unsigned char *bytes, size_t *size)
{
    if (bytes[0] == TWN_INPUTS) memset(bytes + 24, 0xff, *size - 24);
}

TEST(any_bytes_make_an_input_that_is_safe_to_use)
{
    begin_match(1);
    const tkw_session_desc desc = {.input = TKW_TYPE_OF(Wild), .read_input = read_nothing};
    for (int i = 0; i < 2; i++) {
        tkw_world *own = add_peer(1)->world;
        tkw_system_remove(own, tkw_system_find(own, "players"));
    }
    open_host(peers, desc);
    open_guest(peers + 1, perfect_link, desc)->line->tamper = fill_inputs;
    run_until(peers + 1, TKW_SESSION_PLAYING);
    run_frames(10);
    const Wild *wild = tkw_player_input(peers->world, 1, Wild);
    assert_non_null(wild);
    assert_memory_equal(&wild->flag, &(bool){true}, 1);
    assert_true(isfinite(wild->aim[0]) && isfinite(wild->aim[1]));
    assert_int_equal(wild->gait, WALK);
    assert_same(wild->target, NO_ENTITY);
    assert_int_equal(strlen(wild->word), 3);
    finish_alike();
    end_match();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
