/* Actions across snapshots, saves, changed types and reloads. */
#include "support/acting.h"
#include "support/owning.h"
#include "support/saving.h"

/* Two versions of one component. */
typedef struct {
    float across, gone;
    int32_t count;
} Before;
TKW_COMPONENT(Before, TKW_FIELDS(Before, across, gone, count), .name = "Thing");

typedef struct {
    int64_t count;
    double added, x;
} After;
TKW_COMPONENT(After, TKW_FIELDS(After, count, added, x), .name = "Thing",
              TKW_OLD_NAMES(TKW_WAS(x, "across")), TKW_DEFAULTS(After, {.added = 7}));

TEST(a_rewind_into_the_middle_of_a_tween_plays_it_again)
{
    const tkw_entity e = set_stage();
    const tkw_action list =
        act(e, TKW_SERIAL(TKW_TWEEN_TO(Position, x, 100, MS(100)), SAY("a"), TKW_DESTROY()));
    assert_ok(tkw_history_keep(world, 10));
    step_to(50, 25);
    const uint64_t halfway = tkw_hash(world);
    step_to(125, 25);
    assert_trace("a@100");
    assert_ended(list);
    const uint64_t end = tkw_hash(world);

    assert_ok(tkw_rewind(world, 3));
    assert_int_equal(tkw_hash(world), halfway);
    assert_state(list, TKW_ACTION_RUNNING);
    assert_x(e, 50);
    step_ms(25);
    assert_x(e, 75);
    step_to(125, 25);
    assert_trace("a@100");
    assert_int_equal(tkw_hash(world), end);
}

TEST(a_restore_to_before_any_action_ends_them_all_with_no_signal)
{
    const tkw_entity e = spawn_with(Position);
    const uint64_t hash = tkw_hash(world);
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    set_stage();
    const tkw_action tween = act(e, TKW_TWEEN_TO(Position, x, 100, MS(100), HEARD("t")));
    step_ms(10);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_int_equal(tkw_hash(world), hash);
    step_ms(10);
    assert_trace("t:started");
    assert_ended(tween);
    assert_x(e, 0);
}

TEST(a_snapshot_has_its_own_values_and_outlives_its_world)
{
    tkw_world *other = tkw_world_new(NULL);
    const tkw_entity e = tkw_spawn(other);
    tkw_act(other, e,
            TKW_SERIAL(TKW_WAIT(MS(5), .label = "nap"), TKW_SET(Purse, {.title.text = "gold"})));
    tkw_snapshot *snapshot = tkw_snapshot_take(other, NULL);
    tkw_world_free(other);
    assert_ok(tkw_snapshot_restore(world, snapshot));
    tkw_snapshot_free(snapshot);
    assert_string_equal(label_of(tkw_action_find(world, e, "nap")), "nap");
    step_ms(10);
    assert_string_equal(value_of(e, Purse).title.text, "gold");
}

static void note_count(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    const After *state = ctx->state;
    note("%d/%g", (int)state->count, state->added);
}

static void do_nothing(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
}

/* It is left 20 ms into a tween of 80. */
static tkw_entity begin_with_the_old_type(void)
{
    const tkw_entity e = set_stage();
    add_action_type("count", TKW_TYPE_OF(Before), .start = do_nothing);
    assert_ok(tkw_add(world, e, Before));
    act(e, TKW_SERIAL(TKW_TWEEN_TO(Before, across, 80, MS(80)),
                      TKW_CALL_WITH("count", Before, {.count = 3}), TKW_SET(Before, {1, 2, 4})));
    act(e, TKW_SERIAL(TKW_TWEEN_TO(Before, gone, 1, MS(80), HEARD("gone")), SAY("on")));
    step_ms(20);
    assert_trace("gone:started");
    return e;
}

static void end_with_the_new_type(tkw_entity e)
{
    step_ms(20);
    assert_trace("gone:cancelled gone:finished on@20");
    assert_exactly(value_of(e, After).x, 40);
    step_ms(40);
    assert_trace("3/7");
    assert_true(value_of(e, After).count == 4 && is_exactly(value_of(e, After).x, 1));
}

static void define_anew(tkw_world *own, void *user)
{
    (void)user;
    assert_ok(tkw_register(own, After));
    add_action_type("count", TKW_TYPE_OF(After), .start = note_count);
}

TEST(a_saved_tween_and_saved_values_survive_a_changed_struct)
{
    const tkw_entity e = begin_with_the_old_type();
    save();
    reopen_world();
    set_stage();
    define_anew(world, NULL);
    assert_ok(load());
    end_with_the_new_type(e);
}

TEST(a_reload_replaces_callbacks_and_migrates_actions_and_those_of_prefabs)
{
    const tkw_entity e = begin_with_the_old_type();
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "thing",
                                                       .actions = TKW_ACTIONS(TKW_SERIAL(
                                                           TKW_SET(Before, {10, 0, 5}),
                                                           TKW_TWEEN_BY(Before, across, 10, MS(20)),
                                                           TKW_CALL("count")))}));
    assert_ok(tkw_reload(world, define_anew, NULL));
    end_with_the_new_type(e);

    const tkw_entity thing = tkw_instantiate(world, "thing");
    step_ms(10);
    assert_true(value_of(thing, After).count == 5 && is_exactly(value_of(thing, After).x, 15));
    step_ms(10);
    assert_trace("0/7");
}

static void replace_prefab(tkw_world *own, void *user)
{
    char text[] = "new";
    define_anew(own, user);
    assert_ok(
        tkw_prefab_add(own, &(tkw_prefab_desc){.name = "base", .actions = TKW_ACTIONS(SAY(text))}));
    text[0] = 'x';
}

TEST(a_reload_replaces_a_prefabs_actions_but_not_those_of_its_heirs_or_its_instances)
{
    set_stage();
    add_action_type("count", TKW_TYPE_OF(Before), .start = do_nothing);
    const tkw_action_desc old =
        TKW_SERIAL(TKW_WAIT(MS(10)), TKW_CALL_WITH("count", Before, {.count = 3}));
    assert_ok(
        tkw_prefab_add(world, &(tkw_prefab_desc){.name = "base", .actions = TKW_ACTIONS(old)}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "heir", .inherits = "base"}));
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "fader",
                                  .actions = TKW_ACTIONS(TKW_TWEEN_TO(Before, gone, 1, MS(5)))}));
    tkw_instantiate(world, "base");
    step_ms(5);
    assert_ok(tkw_reload(world, replace_prefab, NULL));
    tkw_instantiate(world, "base");
    tkw_instantiate(world, "heir");
    step_ms(5);
    assert_trace("new@5 3/7");
    step_ms(5);
    assert_trace("3/7");

    assert_same(tkw_instantiate(world, "fader"), NO_ENTITY);
    assert_logged_once(TKW_ERROR_ARGUMENT, "tween(Thing.gone)", "no such field");
    assert_int_equal(tkw_count(world, NULL), 4);
}

static void try_to_define_anew(tkw_world *own, void *user)
{
    *(tkw_status *)user = tkw_register(own, After);
}

static bool reload_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    const tkw_entity e = begin_with_the_old_type();
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "thing",
                                  .actions = TKW_ACTIONS(TKW_SET(Before, {10, 0, 5}),
                                                         TKW_SET(Before, {20, 0, 6}))}));
    refuse_allocations(first, count);
    tkw_status status = TKW_OK;
    tkw_reload(world, try_to_define_anew, &status);
    heap_refuse_none(&world_heap);
    log_clear();

    const tkw_entity thing = tkw_instantiate(world, "thing");
    step_ms(20);
    if (tkw_type_find(world, "Thing")->size == sizeof(Before)) {
        assert_status(status, TKW_ERROR_MEMORY);
        assert_true(value_of(thing, Before).count == 6 &&
                    is_exactly(value_of(e, Before).across, 40));
    } else {
        assert_true(value_of(thing, After).count == 6 && is_exactly(value_of(e, After).x, 40));
    }
    return world_heap.refusals > 0;
}

TEST(a_reload_that_runs_out_of_memory_leaves_actions_whole)
{
    assert_in_range(refuse_from_each_allocation(reload_with_little_memory, 1), 20, 1000);
}

TEST(what_the_program_lacks_is_refused_or_on_request_cancelled)
{
    const tkw_entity e = set_stage();
    add_action_type("idle", .start = do_nothing);
    assert_ok(tkw_clock_add(world, "moon"));
    act(e, TKW_SERIAL(TKW_WAIT(MS(10)), TKW_CALL("idle", HEARD("a")),
                      TKW_WAIT(MS(10), .clock = "moon"), TKW_SET(Grid, {{1}}), SAY("end")));
    save();
    reopen_world();
    set_stage();
    assert_ok(tkw_clock_add(world, "moon"));
    assert_refused(load(), TKW_ERROR_NAME, "action type \"idle\"", "register it");

    reopen_world();
    set_stage();
    assert_ok(load(.skip_unknown = true));
    step_ms(10);
    assert_trace("a:cancelled a:finished end@10");
}

TEST(a_save_of_some_entities_leaves_their_actions_out)
{
    const tkw_entity e = set_stage();
    act(e, TKW_WAIT(TKW_HOUR));
    save(.entities = &e, .count = 1);
    assert_ok(load());
    assert_true(tkw_alive(world, e) && !tkw_actions_of(world, e).index);
}

TEST(an_action_type_may_gain_or_lose_its_state_between_saves_but_not_swap_it)
{
    const tkw_entity e = set_stage();
    add_action_type("count", .start = do_nothing);
    act(e, TKW_CALL("count", .label = "bare"));
    save();
    reopen_world();
    set_stage();
    define_anew(world, NULL);
    assert_ok(load());
    save();
    step_ms(1);
    assert_trace("0/7");

    reopen_world();
    set_stage();
    assert_ok(tkw_register(world, After));
    add_action_type("count", TKW_TYPE_OF(Number), .start = do_nothing);
    assert_refused(load(), TKW_ERROR_TYPE, "a Thing as the state of \"count\"", "a Number");

    reopen_world();
    set_stage();
    assert_ok(tkw_register(world, After));
    add_action_type("count", .start = tkw_action_type_find(world, "say")->start);
    assert_ok(load());
    step_ms(1);
    assert_trace("bare@0");
}

TEST(an_action_whose_listener_is_skipped_goes_on_unheard)
{
    const tkw_entity e = set_stage();
    add_action_type("spy", .signal = tkw_action_type_find(world, "say")->signal);
    act(e, TKW_SERIAL(TKW_WAIT(MS(10), .listener = "spy"), SAY("end")));
    save();
    reopen_world();
    set_stage();
    assert_refused(load(), TKW_ERROR_NAME, "action type \"spy\"");
    assert_ok(load(.skip_unknown = true));
    step_ms(10);
    assert_trace("end@10");
}

static bool never(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
    return false;
}

static void register_action_type(tkw_world *own, void *type)
{
    (void)tkw_action_register(own, type);
}

#define reload_action_type(...) \
    tkw_reload(world, register_action_type, &(tkw_action_type){__VA_ARGS__})

TEST(a_reload_cannot_swap_a_state_and_one_that_drops_a_condition_cancels_its_waits)
{
    const tkw_entity e = set_stage();
    add_action_type("ready", .condition = never);
    act(e, TKW_SERIAL(TKW_WAIT_UNTIL("ready"), SAY("on")));
    step_ms(10);
    assert_refused(reload_action_type("ready", TKW_TYPE_OF(Number), .condition = never),
                   TKW_ERROR_TYPE, "another type of state");
    assert_ok(reload_action_type("ready", .start = do_nothing));
    (void)tkw_step(world, MS(10));
    assert_logged_once(TKW_ERROR_NAME, "ready", "cancelled");
    assert_trace("on@20");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
