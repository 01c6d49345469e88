/* Second Hand's co-op, between two worlds on a simulated link. */
#include <stdlib.h>

#include "coop/coop.h"
#include "net/link.h"

#undef LENGTH /* the fixture has its own of these */
#undef MS
#include "support/fixture.h"

typedef struct Machine {
    tkw_world *world;
    tkw_session *session;
    Host host;
    Status status;
    Pilot pilot;
    bool autoplay;
} Machine;

static network net;
static Machine machines[MOST_PLAYERS];
static Machine *const first = &machines[0], *const second = &machines[1];

static void open_machine(Machine *machine, tkw_world *own, float detail, tkw_transport transport)
{
    *machine = (Machine){own, .host = {.coop = true, .detail = detail}};
    machine->pilot.number = machine == second;
    assert_true(add_game(own, &machine->host) && add_crew(own));
    add_status(own);
    tkw_session_desc desc = coop_session(own);
    desc.transport = transport;
    desc.guest = machine == second;
    machine->session = tkw_session_open(own, &desc, NULL);
    assert_non_null(machine->session);
}

static void run(int steps)
{
    while (steps--) {
        net.now += STEP;
        for (Machine *machine = first; machine <= second && machine->session; machine++) {
            if (machine->autoplay) fly(&machine->pilot, machine->world);
            assert_true(tkw_session_update(machine->session, STEP));
            const tkw_session_info info = tkw_session_get(machine->session);
            show_status(&machine->status, machine->world, &info, STEP);
        }
    }
}

static void host(void)
{
    open_machine(first, world, 0.125F, host_transport(&net));
    run(10);
}

/* The guest differs from the host in all that may differ. */
static void join(void)
{
    const link_quality poor = {.delay = MS(40), .jitter = MS(15), .loss = 0.03F};
    open_machine(second, tkw_world_new(&(tkw_world_desc){.threads = 2}), 0.25F,
                 guest_transport(add_wire(&net, poor)));
    for (int step = 0; step < 300 && !second->status.has_guest; step++)
        run(1);
    run(20);
    assert_true(tkw_alive(world, ship_of(world, 1)));
}

static void leave(void)
{
    assert_int_equal(tkw_session_get(second->session).desyncs, 0);
    tkw_session_close(second->session);
    tkw_world_free(second->world);
    *second = (Machine){0};
}

static void finish(void)
{
    const uint64_t step = tkw_session_get(second->session).agreed;
    assert_true(tkw_session_hash(first->session, step) != 0);
    assert_int_equal(tkw_session_hash(first->session, step),
                     tkw_session_hash(second->session, step));
    leave();
    tkw_session_close(first->session);
    clear_network(&net);
    net = (network){0};
}

static void hold(const Machine *machine, int key, int steps)
{
    assert_ok(tkw_feed_button(machine->world, key, true));
    run(steps);
    assert_ok(tkw_feed_button(machine->world, key, false));
    run(20);
}

static const tkw_render_target2d *part(const Machine *machine, const char *name)
{
    return tkw_find(machine->world, tkw_render_target2d, name);
}

TEST(each_player_flies_a_ship_that_comes_and_goes_with_them)
{
    host();
    assert_int_equal(game_of(world)->mode, PLAYING);
    assert_false(tkw_alive(world, ship_of(world, 1)));
    const tkw_point blue = position(world, ship_of(world, 0));
    join();
    assert_string_equal(part(first, "news")->text.text, "Player 2 has joined");
    assert_string_equal(part(second, "you")->text.text, "YOU ARE PLAYER 2, THE GREEN SHIP");

    hold(second, TKW_KEY_RIGHT, 30);
    const tkw_entity green = ship_of(world, 1);
    assert_true(position(world, green).x > blue.x + 300);
    assert_exactly(position(world, ship_of(world, 0)).x, blue.x);
    assert_same(nearest_ship(world, (tkw_point){WIDTH, 0}), green);
    assert_same(nearest_ship(world, (tkw_point){0, 0}), ship_of(world, 0));

    leave();
    run(30);
    assert_string_equal(part(first, "news")->text.text, "Player 2 has left");
    assert_false(tkw_alive(world, green));
    assert_int_equal(game_of(world)->lives, LIVES);
    join();
    finish();
}

TEST(there_is_no_rewind_pause_or_save)
{
    host();
    join();
    static const int keys[] = {TKW_KEY_R, TKW_KEY_P, TKW_KEY_F5, TKW_KEY_F9, TKW_KEY_ESCAPE};
    for (size_t i = 0; i < LENGTH(keys); i++) {
        const tkw_time before = tkw_now(world);
        hold(first, keys[i], 2);
        assert_int_equal(tkw_now(world), before + 22 * STEP);
        assert_int_equal(tkw_count(world, QUERY(.all = TKW_TYPES(Notice))), 0);
    }
    assert_false(part(first, "spring label")->visible || part(first, "spring")->visible ||
                 part(first, "hint")->visible);
    finish();
}

/* Nothing but input may change a world in a session, so the ships are flown into harm's way. */
TEST(either_player_starts_again_after_a_game_over)
{
    host();
    join();
    for (const Machine *machine = first; machine <= second; machine++) {
        for (int step = 0; step < 6000 && game_of(world)->mode == PLAYING; step++) {
            for (int number = 0; number < MOST_PLAYERS; number++)
                tkw_feed_button(machines[number].world, TKW_KEY_UP,
                                position(world, ship_of(world, number)).y > 300);
            run(1);
        }
        run(90);
        assert_int_equal(game_of(world)->mode, GAME_OVER);
        assert_int_equal(tkw_count(world, QUERY(.all = TKW_TYPES(Ship))), 0);
        hold(machine, TKW_KEY_SPACE, 5);
        assert_int_equal(game_of(world)->mode, PLAYING);
        assert_int_equal(game_of(world)->lives, LIVES);
        assert_int_equal(tkw_count(world, QUERY(.all = TKW_TYPES(Ship))), MOST_PLAYERS);
    }
    finish();
}

/* COOP_STEPS in the environment makes it a longer game, which prints what the guest sees happen. */
TEST(two_pilots_stay_in_step_through_rollbacks)
{
    const char *steps = getenv("COOP_STEPS");
    host();
    first->autoplay = true;
    run(200);
    join();
    second->autoplay = true;
    second->host.verbose = steps != NULL;
    run(steps ? (int)strtol(steps, NULL, 10) : 300);
    assert_true(game_of(world)->score + game_of(world)->best > 500);
    assert_true(tkw_session_get(second->session).rollbacks > 0);
    finish();
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
