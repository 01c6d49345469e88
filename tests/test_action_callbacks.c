/* Custom actions, and what their callbacks can do to lists and to the world. */
#include <stdlib.h>

#include "support/acting.h"
#include "support/owning.h"

typedef struct {
    tkw_time left, sleep;
} Chore;
TKW_DESCRIBE(Chore, TKW_FIELDS(Chore, TKW_TIME(left), TKW_TIME(sleep)),
             TKW_DEFAULTS(Chore, {MS(10), 0}));

static void note_start(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)entity;
    note("%s(", label_of(action));
}

static void note_finish(tkw_ctx *ctx, tkw_action action, tkw_entity entity, bool completed)
{
    note("%s%s", label_of(action), completed ? ")" : "!");
    seen.faults += entity.index && !tkw_alive(ctx->world, entity);
}

static tkw_time do_chore(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    Chore *chore = ctx->state;
    note("%d/%d", in_ms(ctx->due), in_ms(ctx->delta));
    chore->left -= ctx->delta;
    return chore->left > 0 ? chore->sleep : TKW_DONE - chore->left;
}

static tkw_entity set_chores(void)
{
    add_action_type(.name = "chore", .state = TKW_TYPE_OF(Chore), .start = note_start,
                    .update = do_chore, .finish = note_finish);
    return set_stage();
}

TEST(an_update_gets_all_of_its_time_and_can_give_back_what_it_does_not_need)
{
    const tkw_entity e = set_chores();
    act(e, TKW_SERIAL(TKW_WAIT(MS(30)), TKW_CALL_WITH("chore", Chore, {MS(100), 0}), SAY("a"),
                      TKW_CALL("chore"), TKW_TWEEN_TO(Position, x, 100, MS(100))));
    step_to(150, 50);
    assert_trace("( 30/0 50/20 100/50 150/50 ) a@130 ( 130/0 150/20 )");
    assert_x(e, 10);
}

TEST(an_update_can_sleep_and_is_not_charged_for_a_pause)
{
    const tkw_action chore = act(set_chores(), TKW_CALL_WITH("chore", Chore, {MS(300), MS(100)}));
    step_to(150, 50);
    assert_trace("( 0/0 100/100");
    assert_int_equal(tkw_until_due(world), MS(50));
    assert_int_equal(tkw_action_get(world, chore).left, MS(50));
    assert_ok(tkw_action_pause(world, chore, true));
    step_ms(1000);
    assert_ok(tkw_action_pause(world, chore, false));
    step_ms(1000);
    assert_trace("1200/100 1300/100 )");
}

TEST(one_that_sleeps_for_ever_ends_by_hand_and_only_one_that_started_finishes)
{
    const tkw_entity e = set_chores();
    const tkw_action sleeper = act(e, TKW_CALL_WITH("chore", Chore, {1, TKW_NEVER}));
    assert_ok(tkw_action_cancel(world, act(e, TKW_CALL("chore", .label = "never"))));
    step_ms(1000);
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
    assert_ok(tkw_action_complete(world, sleeper));
    assert_trace("( 0/0 )");
    assert_string_equal(tkw_action_type_find(world, "chore")->state->name, "Chore");
}

typedef struct {
    TKW_REF(Position) place;
    TKW_REF(Number) score;
    TKW_REF(Health) health;
} Needy;
TKW_DESCRIBE(Needy, TKW_FIELDS(Needy, TKW_NEEDS(place, Position, NULL),
                               TKW_NEEDS(score, Number, NULL), TKW_WANTS(health, Health, NULL)));

static void use_needs(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    const Needy *needy = ctx->state;
    tkw_use(ctx->world, needy->place, Position)->x =
        (float)tkw_use(ctx->world, needy->score, Number)->value;
    seen.flag = !tkw_use(ctx->world, needy->health, Health);
}

TEST(fields_are_injected_as_the_action_starts)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "needy", .state = TKW_TYPE_OF(Needy), .start = use_needs);
    act(e, TKW_SERIAL(TKW_CALL("needy", HEARD("early")), TKW_WAIT(MS(20)), TKW_CALL("needy")));
    step_ms(10);
    assert_logged_once(TKW_ERROR_MISSING, "action \"needy\"", "Number", "score");
    assert_trace("early:cancelled early:finished");
    tkw_service_add(world, &(tkw_service_desc){TKW_TYPE_OF(Number), .value = &(Number){7}});
    step_ms(10);
    assert_x(e, 7);
    assert_true(seen.flag);
}

static tkw_time take_turn(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)entity;
    const tkw_action_desc own = tkw_action_get(world, action).desc;
    if (ctx->delta) return TKW_DONE;
    note("%s@%d/%u/%s", own.name, in_ms(ctx->due), (unsigned)own.lanes, own.clock);
    return MS(30);
}

static void push_successor(tkw_ctx *ctx, tkw_action action, tkw_entity entity, bool completed)
{
    (void)entity, (void)completed;
    seen.flag =
        tkw_action_insert(world, TKW_AFTER, action, TKW_CALL(*(const char **)ctx->user)).index;
}

TEST(a_successor_takes_over_the_place_the_lanes_the_clock_and_the_moment)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "ping", .update = take_turn, .finish = push_successor,
                    .user = label("pong"));
    add_action_type(.name = "pong", .update = take_turn, .finish = push_successor,
                    .user = label("ping"));
    act(e, TKW_CALL("ping", .lanes = 4, .clock = TKW_CLOCK_REAL));
    step_ms(70);
    assert_trace("ping@0/4/real pong@30/4/real ping@60/4/real");
    assert_ok(tkw_action_cancel(world, tkw_actions_of(world, e)));
    assert_false(seen.flag);
    assert_int_equal(tkw_actions_of(world, e).index, 0);
}

static void rearrange(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    const tkw_action_info own = tkw_action_get(world, action);
    assert_ok(tkw_action_cancel(world, own.next));
    tkw_action_insert(world, TKW_AT_FRONT, own.list, SAY("front"));
    tkw_action_insert(world, TKW_AFTER, action, SAY("after"));
    assert_ok(tkw_action_cancel(world, action));
    for (int i = 0; i < 1000; i++)
        act(entity, TKW_SET(Purse, {.title.text = "other"}));
    note("%s", ((Purse *)ctx->state)->title.text);
}

TEST(a_callback_can_change_its_own_list_and_keeps_its_state_meanwhile)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "rearrange", .state = TKW_TYPE_OF(Purse), .start = rearrange,
                    .finish = note_finish);
    act(e, TKW_SERIAL(TKW_CALL_WITH("rearrange", Purse, {.title.text = "mine"}), SAY("cancelled"),
                      SAY("last")));
    step_ms(1);
    assert_trace("! mine front@0 after@0 last@0");
}

static void destroy_own(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    assert_ok(tkw_destroy(ctx->world, entity));
    note("destroyed");
}

TEST(destroying_the_owner_from_its_own_action_cancels_the_rest_each_once)
{
    const tkw_entity e = set_chores();
    add_action_type(.name = "die", .start = destroy_own, .finish = note_finish);
    act(e, TKW_ACTION_WITH(TKW_CALL_WITH("chore", Chore, {1, TKW_NEVER}), .label = "a"));
    act(e, TKW_SERIAL(TKW_CALL("die", .label = "die"), TKW_WAIT(1, HEARD("b"))));
    act(e, TKW_WAIT(1, HEARD("c")));
    step_ms(10);
    assert_trace("a( 0/0 a! die! b:cancelled b:finished c:cancelled c:finished destroyed");
    assert_int_equal(seen.faults, 0);
}

static void destroy_on_finish(tkw_ctx *ctx, tkw_action action, tkw_entity entity, bool completed)
{
    (void)completed;
    destroy_own(ctx, action, entity);
    assert_int_equal(tkw_action_insert(world, TKW_AFTER, action, SAY("no")).index, 0);
}

TEST(an_owner_destroyed_halfway_through_a_cancel_can_be_read_by_the_rest)
{
    const tkw_entity e = set_chores();
    add_action_type(.name = "spiteful", .update = take_turn, .finish = destroy_on_finish);
    const tkw_action list =
        act(e, TKW_PARALLEL(TKW_CALL("spiteful", HEARD("a")), TKW_CALL("chore", .label = "b")));
    act(e, TKW_CALL("chore", .label = "c"));
    step_ms(0);
    trace_take();
    assert_ok(tkw_action_cancel(world, list));
    assert_trace("a:cancelled a:finished b! c! destroyed");
    assert_int_equal(seen.faults, 0);
}

static void pause_own_list(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action;
    assert_ok(tkw_action_pause(world, tkw_actions_of(world, entity), true));
}

TEST(a_pause_from_a_callback_holds_from_that_moment)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "halt", .start = pause_own_list);
    act(e, TKW_TWEEN_TO(Position, x, 100, MS(100)));
    act(e, TKW_SERIAL(TKW_WAIT(MS(25)), TKW_PARALLEL(TKW_CALL("halt"), SAY("a"))));
    step_ms(500);
    assert_x(e, 25);
    assert_trace("");
}

static void push_again(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)entity;
    seen.calls++;
    tkw_action_insert(ctx->world, TKW_AFTER, action, TKW_CALL("again"));
}

TEST(a_chain_that_takes_no_time_is_put_off_and_holds_up_no_other)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "again", .start = push_again);
    act(e, TKW_SERIAL(TKW_WAIT(MS(1)), TKW_CALL("again")));
    act(e, TKW_SERIAL(TKW_WAIT(MS(2)), SAY("other")));
    assert_refused(tkw_step(world, MS(10)), TKW_ERROR_LIMIT, "put off", "takes no time");
    assert_trace("other@2");
    assert_in_range(seen.calls, 100000, FUSE);
}

TEST(a_huge_repeat_goes_on_in_later_steps_and_loses_no_round)
{
    enum { ROUNDS = 700000 };
    act(set_stage(), TKW_SERIAL(TKW_WAIT(MS(1)), TKW_REPEAT(ROUNDS, TKW_WAIT(MS(1))), SAY("a")));
    assert_refused(tkw_step(world, TKW_HOUR), TKW_ERROR_LIMIT, "put off");
    while (tkw_step(world, 0))
        assert_logged_once(TKW_ERROR_LIMIT, "put off");
    assert_trace("a@700001");
}

static void contradict(tkw_ctx *ctx, tkw_action action, tkw_entity entity, tkw_signal signal)
{
    (void)entity;
    if (signal <= TKW_SIGNAL_RESUMED)
        tkw_action_pause(ctx->world, action, signal != TKW_SIGNAL_PAUSED);
    if (signal == TKW_SIGNAL_CANCELLED && seen.flag)
        for (int i = 0; i < 2; i++)
            tkw_action_cancel(ctx->world,
                              tkw_act(ctx->world, NO_ENTITY, TKW_WAIT(1, .listener = "contrary")));
}

TEST(signals_that_keep_undoing_each_other_do_not_hang)
{
    add_action_type(.name = "contrary", .signal = contradict);
    const tkw_action a = act(NO_ENTITY, TKW_WAIT_EVENT(Number, .listener = "contrary"));
    assert_status(tkw_step(world, 1), TKW_ERROR_LIMIT);
    assert_logged(TKW_ERROR_LIMIT, "put off");
    seen.flag = true;
    assert_ok(tkw_action_cancel(world, a));
    assert_logged_once(TKW_ERROR_LIMIT, "nested too deep");
    seen.flag = false;
}

TEST(deep_nesting_needs_no_stack)
{
    enum { DEPTH = 100000 };
    const tkw_entity e = set_stage();
    tkw_action_desc(*levels)[2] = calloc(DEPTH, sizeof *levels);
    assert_non_null(levels);
    for (int i = 0; i + 1 < DEPTH; i++)
        levels[i][0] = (tkw_action_desc){.kind = TKW_ACTION_SERIAL + (unsigned)i % 3,
                                         .actions = levels[i + 1]};
    levels[DEPTH - 1][0] = TKW_WAIT(MS(10), .label = "deepest");
    const tkw_action top = act(e, TKW_REPEAT(2, levels[0][0], SAY("a")));
    free(levels);
    step_ms(5);
    assert_ok(tkw_action_pause(world, top, true));
    step_ms(5);
    assert_state(tkw_action_find(world, e, "deepest"), TKW_ACTION_HELD);
    assert_ok(tkw_action_pause(world, top, false));
    step_ms(10);
    assert_trace("a@15");
    assert_ok(tkw_destroy(world, e));
}

static void cancel_the_whole_list(tkw_ctx *ctx, tkw_action action, tkw_entity entity,
                                  tkw_signal signal)
{
    (void)action;
    if (signal != TKW_SIGNAL_CANCELLED) return;
    note("inner");
    assert_ok(tkw_action_cancel(ctx->world, tkw_actions_of(ctx->world, entity)));
}

TEST(a_list_that_is_cancelled_while_one_of_its_actions_is_ending_tells_each_once)
{
    const tkw_entity e = set_stage();
    add_action_type("spoiler", .signal = cancel_the_whole_list);
    const tkw_action inner =
        act(e, TKW_SERIAL(TKW_WAIT(MS(50), .listener = "spoiler"), TKW_WAIT(MS(50), HEARD("a"))));
    const tkw_action other = act(e, TKW_WAIT(MS(50), HEARD("b")));
    assert_ok(tkw_action_cancel(world, inner));
    assert_trace("inner b:cancelled b:finished a:cancelled a:finished");
    assert_ended(inner);
    assert_ended(other);
    act(e, SAY("on"));
    step_ms(100);
    assert_trace("on@0");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
