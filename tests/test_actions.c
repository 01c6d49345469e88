/* Lists, waits and the built-in changes. */
#include "support/acting.h"
#include "support/owning.h"

TEST(a_call_after_a_wait_of_two_steps_comes_in_the_second)
{
    act(set_stage(), TKW_SERIAL(TKW_WAIT(TKW_SECOND), SAY("a")));
    step_ms(500);
    assert_trace("");
    step_ms(500);
    assert_trace("a@1000");
}

TEST(time_left_over_carries_on_to_the_next_action)
{
    act(set_stage(), TKW_SERIAL(TKW_WAIT(TKW_SECOND), TKW_WAIT(TKW_SECOND), SAY("a")));
    step_to(6 * 300, 300);
    assert_trace("");
    step_ms(300);
    assert_trace("a@2000");
}

TEST(a_sequence_keeps_its_moments_at_any_frame_rate)
{
    static const int steps[] = {1, 7, 100, 333, 5000};
    for (size_t i = 0; i < LENGTH(steps); i++) {
        reopen_world();
        const tkw_entity e = set_stage();
        act(e, TKW_SERIAL(
                   TKW_REPEAT(2, TKW_WAIT(MS(110)), SAY("a")),
                   TKW_PARALLEL(TKW_WAIT(MS(50)), TKW_TWEEN_BY(Position, x, 8, MS(80))), SAY("b"),
                   TKW_RACE(TKW_WAIT(MS(25)), TKW_TWEEN_BY(Position, x, 100, MS(100))), SAY("c")));
        act(NO_ENTITY, TKW_SERIAL(TKW_WAIT(MS(250)), SAY("w")));
        step_to(400, steps[i]);
        assert_trace("a@110 a@220 w@250 b@300 c@325");
        assert_x(e, 33);
        assert_int_equal(tkw_actions_of(world, e).index, 0);
    }
}

TEST(lists_go_depth_first_and_start_at_the_next_boundary)
{
    act(set_stage(),
        TKW_PARALLEL(TKW_SERIAL(SAY("a"), TKW_PARALLEL(SAY("b"), SAY("c"))), SAY("d")));
    act(NO_ENTITY, SAY("e"));
    assert_trace("");
    step_ms(10);
    assert_trace("a@0 b@0 c@0 d@0 e@0");
}

static void push_from_system(tkw_ctx *ctx)
{
    tkw_act(ctx->world, NO_ENTITY, SAY("pushed"));
    note("first");
}

TEST(an_action_that_a_system_adds_starts_before_the_next_system)
{
    set_stage();
    add_system(.update = push_from_system);
    add_system(.update = note_update, .user = label("second"));
    step_ms(10);
    assert_trace("first pushed@10 second");
}

TEST(actions_go_to_the_front_the_back_before_and_after)
{
    const tkw_entity e = set_stage();
    const tkw_action queue = act(e, TKW_QUEUE());
    const tkw_action c = tkw_action_insert(world, TKW_AT_BACK, queue, SAY("c"));
    tkw_action_insert(world, TKW_AT_BACK, queue, SAY("e"));
    tkw_action_insert(world, TKW_AT_FRONT, queue, SAY("a"));
    tkw_action_insert(world, TKW_BEFORE, c, SAY("b"));
    tkw_action_insert(world, TKW_AFTER, c, SAY("d"));
    tkw_act_first(world, e, SAY("first"));
    step_ms(1);
    assert_trace("first@0 a@0 b@0 c@0 d@0 e@0");

    assert_state(queue, TKW_ACTION_RUNNING);
    tkw_action_insert(world, TKW_AT_BACK, queue, SAY("later"));
    step_ms(1);
    assert_trace("later@1");
}

TEST(an_action_put_ahead_in_a_serial_list_interrupts_the_running_one)
{
    const tkw_action list = act(set_stage(), TKW_SERIAL(TKW_WAIT(MS(100)), SAY("a")));
    step_ms(60);
    tkw_action_insert(world, TKW_AT_FRONT, list, TKW_WAIT(MS(500)));
    step_ms(1000);
    assert_trace("a@600");
}

TEST(a_race_cancels_the_losers_and_is_not_won_by_a_cancellation)
{
    const tkw_entity e = set_stage();
    act(e, TKW_SERIAL(TKW_RACE(TKW_WAIT(MS(50), .label = "quitter"), TKW_WAIT(MS(100)),
                               TKW_WAIT(MS(200), HEARD("slow"))),
                      SAY("a")));
    assert_ok(tkw_action_cancel(world, tkw_action_find(world, e, "quitter")));
    step_ms(1000);
    assert_trace("slow:started slow:cancelled slow:finished a@100");

    act(e, TKW_RACE(SAY("instant"), SAY("never")));
    step_ms(1);
    assert_trace("instant@1000");
}

TEST(a_repeat_goes_round_as_often_as_it_is_told)
{
    const tkw_entity e = set_stage();
    act(e, TKW_SERIAL(TKW_REPEAT(0, SAY("no")), TKW_REPEAT(2, SAY("a"), TKW_REPEAT(2, SAY("b"))),
                      SAY("c")));
    const tkw_action endless = act(e, TKW_REPEAT(TKW_FOREVER, TKW_WAIT(MS(40)), SAY("d")));
    step_ms(100);
    assert_trace("a@0 b@0 b@0 a@0 b@0 b@0 c@0 d@40 d@80");
    assert_ok(tkw_action_cancel(world, endless));
    step_ms(100);
    assert_trace("");
}

TEST(an_endless_repeat_that_takes_no_time_goes_round_once_a_step)
{
    act(set_stage(), TKW_REPEAT(TKW_FOREVER, SAY("a"), TKW_WAIT(0)));
    step_to(30, 10);
    assert_trace("a@0 a@10 a@20 a@30");
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
}

TEST(a_wait_for_steps_counts_only_those_in_which_it_runs)
{
    const tkw_action list =
        act(set_stage(), TKW_SERIAL(TKW_WAIT_STEPS(0), SAY("a"), TKW_WAIT_STEPS(1), SAY("b"),
                                    TKW_WAIT_STEPS(3), SAY("c")));
    step_to(20, 10);
    assert_trace("a@0 b@10");
    assert_ok(tkw_action_pause(world, list, true));
    step_to(100, 10);
    assert_ok(tkw_action_pause(world, list, false));
    step_to(200, 10);
    assert_trace("c@120");
}

TEST(a_wait_for_an_event_hears_those_of_its_type_for_its_target)
{
    const tkw_entity e = set_stage(), other = tkw_spawn(world);
    act(e, TKW_SERIAL(TKW_WAIT_EVENT(Number), SAY("own")));
    act(e, TKW_SERIAL(TKW_WAIT_EVENT(Number, .any_target = true), SAY("any")));
    act(NO_ENTITY, TKW_SERIAL(TKW_WAIT_EVENT(Number), SAY("world")));
    step_ms(10);
    assert_ok(tkw_send(world, e, Health, {1}));
    assert_ok(tkw_send(world, other, Number, {1}));
    step_ms(10);
    assert_trace("any@10 world@10");
    act(other, TKW_SERIAL(TKW_WAIT(MS(5)), TKW_ACTION_WITH(TKW_SEND(Number, {2}), .target = e)));
    step_ms(10);
    assert_trace("own@25");
}

static bool is_past_fifty(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    return tkw_get(ctx->world, entity, Position)->x > 50;
}

TEST(a_condition_is_asked_at_the_start_and_after_each_steps_tweens)
{
    const tkw_entity e = set_stage();
    add_action_type(.name = "past", .condition = is_past_fifty);
    act(e, TKW_SERIAL(TKW_WAIT_UNTIL("past"), SAY("a"), TKW_WAIT_UNTIL("past"), SAY("b")));
    act(e, TKW_TWEEN_TO(Position, x, 100, MS(100)));
    step_to(100, 20);
    assert_trace("a@60 b@60");
}

TEST(a_wait_for_another_action_ends_with_it_however_it_ends)
{
    const tkw_entity e = set_stage();
    const tkw_action a = act(e, TKW_WAIT(MS(30))), b = act(e, TKW_WAIT(TKW_NEVER, .label = "b"));
    act(NO_ENTITY, TKW_SERIAL(TKW_WAIT_FOR(a), SAY("one")));
    act(e, TKW_SERIAL(TKW_PARALLEL(TKW_WAIT_FOR(a), TKW_WAIT_FOR_LABEL("b")), SAY("both")));
    step_ms(100);
    assert_trace("one@30");
    assert_ok(tkw_action_cancel(world, b));
    step_ms(100);
    assert_trace("both@100");
}

TEST(watching_an_action_that_has_finished_completes_at_once)
{
    const tkw_entity e = set_stage();
    const tkw_action over = act(e, TKW_WAIT(MS(1)));
    step_ms(10);
    act(e, TKW_SERIAL(TKW_WAIT_FOR(over), TKW_WAIT_FOR_LABEL("nothing"), SAY("a")));
    step_ms(10);
    assert_trace("a@10");
}

TEST(components_are_set_added_and_removed)
{
    const tkw_entity e = set_stage();
    char title[] = "gold";
    act(e,
        TKW_SERIAL(TKW_SET(Purse, {.title.text = title}), TKW_ADD(Health), TKW_ADD(Frozen),
                   TKW_SET(Aligned, {7}), TKW_WAIT(MS(20)), TKW_REMOVE(Frozen), TKW_REMOVE(Enemy)));
    title[0] = 'c';
    step_ms(10);
    assert_string_equal(value_of(e, Purse).title.text, "gold");
    assert_int_equal(value_of(e, Health).points, 100);
    assert_int_equal(value_of(e, Aligned).value, 7);
    assert_true(tkw_has(world, e, Frozen));
    step_ms(10);
    assert_false(tkw_has(world, e, Frozen));
}

TEST(a_list_that_ends_in_a_destroy_completes)
{
    const tkw_entity e = set_stage();
    act(e, TKW_ACTION_WITH(TKW_SERIAL(TKW_WAIT(MS(5)), TKW_DESTROY()), HEARD("last")));
    act(e, TKW_WAIT(TKW_HOUR, HEARD("other")));
    step_ms(10);
    assert_false(tkw_alive(world, e));
    assert_trace(
        "last:started other:started last:completed last:finished other:cancelled other:finished");
}

TEST(an_action_whose_target_has_died_is_cancelled_and_its_list_goes_on)
{
    const tkw_entity e = set_stage(), other = spawn_with(Position);
    act(e, TKW_SERIAL(
               TKW_ACTION_WITH(TKW_SERIAL(TKW_DESTROY(), TKW_ADD(Frozen, HEARD("add")), SAY("no")),
                               .target = other),
               SAY("a")));
    step_ms(1);
    assert_false(tkw_alive(world, other));
    assert_trace("add:cancelled add:finished a@0");
}

TEST(a_spawned_prefabs_actions_begin_at_the_moment_of_the_spawn)
{
    const tkw_entity e = set_stage();
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "shot",
                                                       .values = {{TKW_TYPE_OF(Enemy), NULL}},
                                                       .actions = TKW_ACTIONS(TKW_TWEEN_BY(
                                                           Position, x, 100, MS(100)))}));
    assert_ok(tkw_set(world, e, Position, {1000, 0}));
    act(e, TKW_SERIAL(TKW_WAIT(MS(25)),
                      TKW_SPAWN("shot", .type = TKW_TYPE_OF(Position), .attach = true),
                      TKW_WAIT(MS(25)), TKW_SPAWN_WITH("shot", Position, {200, 0})));
    step_ms(100);
    assert_count(2, .all = TKW_TYPES(Enemy));
    for (tkw_iter shots = tkw_iterate(world, QUERY(.all = TKW_TYPES(Enemy))); tkw_next(&shots);)
        assert_x(shots.entity, tkw_same(tkw_parent(world, shots.entity), e) ? 1075 : 250);
}

TEST(a_prefab_keeps_its_own_copy_of_its_actions_and_hands_them_down)
{
    set_stage();
    char text[] = "base";
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "base",
                                  .actions = TKW_ACTIONS(TKW_REPEAT(
                                      1, SAY(text), TKW_SET(Purse, {.title.text = text})))}));
    text[0] = 'c';
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "heir", .inherits = "base"}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "rebel",
                                                       .inherits = "base",
                                                       .children = {"heir"},
                                                       .actions = TKW_ACTIONS(SAY("own"))}));
    assert_ok(tkw_instantiate_many(world, &(tkw_instance_desc){.prefab = "rebel", .count = 2}));
    const tkw_entity heir = tkw_instantiate(world, "heir");
    step_ms(1);
    assert_trace("own@0 own@0 base@0 base@0 base@0");
    assert_string_equal(value_of(heir, Purse).title.text, "base");
    assert_string_equal(tkw_prefab_actions(world, "heir")->actions->label, "base");
    assert_null(tkw_prefab_actions(world, "nothing"));
}

TEST(each_list_keeps_the_time_of_its_own_clock)
{
    const tkw_entity e = set_stage();
    assert_ok(tkw_clock_add(world, "menu"));
    assert_ok(tkw_clock_set_scale(world, "menu", 2));
    assert_ok(tkw_clock_pause(world, NULL, true));
    act(e, TKW_SERIAL(SAY("game"), TKW_WAIT(MS(5)), SAY("on")));
    act(e, TKW_ACTION_WITH(TKW_SERIAL(TKW_WAIT(MS(150)), SAY("menu")), .clock = "menu"));
    step_ms(0);
    assert_int_equal(tkw_until_due(world), MS(75));
    step_ms(100);
    assert_trace("menu@150");
    assert_int_equal(tkw_until_due(world), TKW_NEVER);
    assert_ok(tkw_clock_pause(world, NULL, false));
    assert_int_equal(tkw_until_due(world), 0);
    step_ms(10);
    assert_trace("game@0 on@5");
}

TEST(fast_forward_goes_from_one_actions_deadline_to_the_next)
{
    const tkw_entity e = set_stage();
    add_system(.update = note_time);
    act(e, TKW_SERIAL(TKW_WAIT(MS(700)), TKW_TWEEN_TO(Position, x, 5, MS(200)), SAY("a")));
    assert_int_equal(tkw_until_due(world), 0);
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_trace("0/0 700/700 a@900 900/200");
}

static tkw_time read_time(void *user)
{
    return *(tkw_time *)user;
}

static void skip_time(tkw_time span, void *user)
{
    *(tkw_time *)user += span;
    seen.calls++;
}

TEST(the_loop_sleeps_through_a_wait_and_steps_through_a_tween)
{
    const tkw_entity e = set_stage();
    tkw_time time = 0;
    act(e, TKW_SERIAL(TKW_WAIT(TKW_HOUR), TKW_TWEEN_TO(Position, x, 5, TKW_SECOND),
                      TKW_WAIT_STEPS(10)));
    assert_ok(tkw_run(
        world, &(tkw_loop_desc){.until_idle = true,
                                .frame_rate = 50,
                                .source = {.now = read_time, .sleep = skip_time, .user = &time}}));
    assert_int_equal(tkw_now(world), TKW_HOUR + MS(1200));
    assert_in_range(seen.calls, 60, 63);
    assert_x(e, 5);
}

TEST(a_walk_reads_each_actions_kind_lanes_state_and_time_left)
{
    const tkw_entity e = set_stage();
    act(e, TKW_ACTION_WITH(TKW_REPEAT(3, TKW_WAIT(MS(100)), TKW_TWEEN_BY(Position, y, 4, MS(50))),
                           .lanes = 6));
    act(e, TKW_WAIT_STEPS(5, .paused = true));
    step_ms(30);
    const uint64_t hash = tkw_hash(world);
    const tkw_action_info own = tkw_action_get(world, tkw_actions_of(world, e));
    const tkw_action_info repeat = tkw_action_get(world, own.first);
    assert_string_equal(tkw_action_kind_name(repeat.desc.kind), "repeat");
    assert_true(repeat.desc.lanes == 6 && repeat.desc.count == 2 && repeat.left == TKW_NEVER);
    assert_same(repeat.owner, e);

    const tkw_action_info wait = tkw_action_get(world, repeat.first);
    assert_true(wait.state == TKW_ACTION_RUNNING && wait.left == MS(70) &&
                wait.desc.elapsed == MS(30));
    assert_int_equal(wait.list.index, own.first.index);
    const tkw_action_info tween = tkw_action_get(world, wait.next);
    assert_true(tween.state == TKW_ACTION_PENDING && tween.left == MS(50) && !tween.next.index);
    assert_string_equal(tween.desc.field, "y");
    assert_exactly(tween.desc.by, 4);
    assert_int_equal(tkw_action_get(world, repeat.pattern).left, MS(100));
    assert_state(repeat.next, TKW_ACTION_PAUSED);
    assert_int_equal(tkw_action_get(world, repeat.next).desc.count, 5);
    assert_null(tkw_action_kind_name((tkw_action_kind)(TKW_ACTION_DESTROY + 1)));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(actions_count_towards_the_hash_only_once_there_are_some)
{
    const uint64_t untouched = (spawn_with(Position), tkw_hash(world));
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        reopen_world();
        const tkw_entity e = set_stage();
        assert_int_equal(tkw_hash(world), untouched);
        act(e, TKW_SET(Number, {i}));
        hashes[i] = tkw_hash(world);
    }
    assert_int_not_equal(hashes[0], hashes[1]);
}

TEST(a_steady_state_allocates_nothing)
{
    const tkw_entity e = set_stage();
    act(e, TKW_REPEAT(TKW_FOREVER, TKW_TWEEN_BY(Position, x, 1, MS(3)), TKW_SET(Number, {1}),
                      TKW_WAIT_STEPS(2)));
    run_steps(300);
    const size_t calls = world_heap.calls;
    run_steps(300);
    assert_int_equal(world_heap.calls, calls);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
