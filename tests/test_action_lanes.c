/* Lanes, pausing, cancelling and signals. */
#include "support/acting.h"

enum { MOVE = 1, SPEAK = 2, LOOK = 4 };

static void after(tkw_entity owner, uint32_t lanes, int milliseconds, const char *text)
{
    act(owner, TKW_ACTION_WITH(TKW_SERIAL(TKW_WAIT(MS(milliseconds)), SAY(text)), .lanes = lanes));
}

TEST(a_blocking_action_holds_up_only_the_later_ones_in_its_lanes)
{
    const tkw_entity e = set_stage();
    after(e, MOVE, 5, "earlier");
    act(e, TKW_WAIT(MS(100), .lanes = MOVE | LOOK, .blocking = true));
    after(e, MOVE, 10, "move");
    after(e, SPEAK, 20, "speak");
    after(e, SPEAK | LOOK, 30, "both");
    step_ms(1000);
    assert_trace("earlier@5 speak@20 move@110 both@130");
}

TEST(a_blocking_action_blocks_while_it_is_paused_too)
{
    const tkw_entity e = set_stage();
    const tkw_action gate = act(e, TKW_WAIT(MS(100), .lanes = MOVE, .blocking = true));
    after(e, MOVE, 10, "move");
    after(e, SPEAK, 200, "speak");
    step_ms(40);
    assert_ok(tkw_action_pause(world, gate, true));
    step_ms(460);
    assert_trace("speak@200");
    assert_ok(tkw_action_pause(world, gate, false));
    step_ms(500);
    assert_trace("move@570");
}

TEST(a_blocker_in_front_stops_a_running_actions_time)
{
    const tkw_entity e = set_stage();
    const tkw_action walk = act(e, TKW_TWEEN_TO(Position, x, 100, MS(100), HEARD("walk")));
    step_ms(25);
    tkw_act_first(world, e, TKW_WAIT(MS(50), .blocking = true, HEARD("stun")));
    step_ms(25);
    assert_trace("walk:started walk:paused stun:started");
    assert_state(walk, TKW_ACTION_HELD);
    assert_x(e, 25);
    step_ms(50);
    assert_trace("stun:completed stun:finished walk:resumed");
    assert_x(e, 50);
}

TEST(an_action_can_be_made_blocking_and_unblocking)
{
    const tkw_entity e = set_stage();
    const tkw_action gate = act(e, TKW_WAIT(TKW_NEVER));
    after(e, 0, 100, "a");
    step_ms(30);
    assert_ok(tkw_action_block(world, gate, true));
    step_ms(500);
    assert_ok(tkw_action_block(world, gate, false));
    step_ms(500);
    assert_trace("a@600");
}

TEST(lanes_are_paused_blocked_and_cancelled_as_a_whole)
{
    const tkw_entity e = set_stage();
    act(e, TKW_WAIT(TKW_NEVER, .lanes = LOOK | SPEAK));
    after(e, MOVE, 100, "move");
    after(e, SPEAK, 100, "speak");
    after(e, 8, 100, "cancelled");
    after(e, 8 | MOVE, 100, "cancelled");
    const tkw_action list = tkw_actions_of(world, e);
    step_ms(50);
    assert_ok(tkw_lanes_pause(world, list, MOVE, true));
    assert_ok(tkw_lanes_block(world, list, LOOK, true));
    assert_ok(tkw_lanes_cancel(world, list, 8));
    step_ms(100);
    assert_ok(tkw_lanes_pause(world, list, TKW_ALL_LANES, false));
    step_ms(100);
    assert_ok(tkw_lanes_block(world, list, LOOK, false));
    step_ms(100);
    assert_trace("move@200 speak@300");
}

TEST(the_lanes_of_an_owner_with_no_list_need_no_care)
{
    const tkw_action none = tkw_actions_of(world, set_stage());
    assert_ok(tkw_lanes_pause(world, none, MOVE, true));
    assert_ok(tkw_lanes_block(world, none, MOVE, true));
    assert_ok(tkw_lanes_cancel(world, none, MOVE));
    assert_ok(tkw_action_cancel(world, none));
}

TEST(each_signal_comes_once_for_what_it_reports)
{
    const tkw_action a = act(set_stage(), TKW_WAIT(MS(100), HEARD("a")));
    step_ms(10);
    for (int i = 0; i < 4; i++) {
        assert_ok(tkw_action_pause(world, a, i < 2));
        step_ms(10);
    }
    step_ms(100);
    assert_trace("a:started a:paused a:resumed a:completed a:finished");
}

TEST(cancelling_twice_signals_once)
{
    const tkw_action a = act(set_stage(), TKW_WAIT(MS(100), HEARD("a")));
    step_ms(10);
    assert_ok(tkw_action_cancel(world, a));
    assert_trace("a:started a:cancelled a:finished");
    assert_ok(tkw_action_cancel(world, a));
    assert_ok(tkw_action_complete(world, a));
    step_ms(100);
    assert_trace("");
}

TEST(ending_a_list_cancels_what_is_in_it_and_not_its_pattern)
{
    const tkw_action list = act(
        set_stage(),
        TKW_ACTION_WITH(TKW_REPEAT(2, TKW_WAIT(MS(100), HEARD("a")), TKW_WAIT(MS(100), HEARD("b"))),
                        HEARD("list")));
    step_ms(10);
    assert_trace("list:started a:started");
    assert_ok(tkw_action_complete(world, list));
    assert_trace("a:cancelled a:finished b:cancelled b:finished list:completed list:finished");
}

TEST(pausing_a_list_stops_what_is_in_it_and_starts_nothing)
{
    const tkw_entity e = set_stage();
    const tkw_action list =
        act(e, TKW_PARALLEL(TKW_WAIT(MS(100), HEARD("a")),
                            TKW_SERIAL(TKW_WAIT(MS(50), .label = "b"), SAY("c"))));
    step_ms(10);
    assert_ok(tkw_action_complete(world, tkw_action_find(world, e, "b")));
    assert_ok(tkw_action_pause(world, list, true));
    step_ms(500);
    assert_trace("a:started a:paused");
    assert_ok(tkw_action_pause(world, list, false));
    step_ms(90);
    assert_trace("a:resumed c@510 a:completed a:finished");
}

TEST(disabling_the_owner_pauses_its_actions)
{
    const tkw_entity e = set_stage(), late = tkw_spawn(world);
    after(e, 0, 100, "a");
    step_ms(30);
    assert_ok(tkw_enable(world, e, false));
    assert_ok(tkw_enable(world, late, false));
    after(late, 0, 10, "late");
    step_ms(470);
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
    assert_ok(tkw_enable(world, e, true));
    assert_ok(tkw_enable(world, late, true));
    step_ms(500);
    assert_trace("late@510 a@570");
}

TEST(a_paused_wait_is_deaf_to_events_but_notices_an_action_that_has_ended)
{
    const tkw_entity e = set_stage();
    const tkw_action other = act(NO_ENTITY, TKW_WAIT(MS(50)));
    act(e, TKW_SERIAL(TKW_WAIT_EVENT(Number), SAY("event")));
    act(e, TKW_SERIAL(TKW_WAIT_FOR(other), SAY("other")));
    step_ms(10);
    assert_ok(tkw_action_pause(world, tkw_actions_of(world, e), true));
    step_ms(90);
    assert_ok(tkw_send(world, e, Number, {0}));
    assert_ok(tkw_action_pause(world, tkw_actions_of(world, e), false));
    step_ms(100);
    assert_trace("other@100");
}

TEST(actions_end_with_their_owner_or_their_world_and_a_clone_has_none)
{
    const tkw_entity e = set_stage();
    const tkw_action a = act(e, TKW_WAIT(MS(100), HEARD("a")));
    act(NO_ENTITY, TKW_WAIT(MS(100), HEARD("w")));
    assert_int_equal(tkw_actions_of(world, tkw_clone(world, e)).index, 0);
    assert_ok(tkw_destroy(world, e));
    assert_trace("a:cancelled a:finished");
    assert_ended(a);
    close_world();
    assert_trace("w:cancelled w:finished");
}

TEST(a_long_queue_of_blockers_takes_no_longer_for_each_than_a_short_one)
{
    enum { COUNT = 100000 };
    for (int i = 0; i < COUNT; i++)
        act(NO_ENTITY, TKW_WAIT(MS(1), .blocking = true));
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_int_equal(tkw_now(world), MS(COUNT));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
