/* Bad descriptions and handles, and running out of memory. */
#include <math.h>

#include "support/acting.h"
#include "support/owning.h"
#include "support/retry.h"

#define assert_not_made(call, status, ...)              \
    do {                                                \
        const uint64_t hash_before = tkw_hash(world);   \
        assert_int_equal((call).index, 0);              \
        assert_logged_once(status, __VA_ARGS__);        \
        assert_int_equal(tkw_hash(world), hash_before); \
    } while (0)
#define assert_bad(action, status, ...)                                                  \
    assert_not_made(tkw_act(world, e, TKW_SERIAL(TKW_SET(Number, {1}), action)), status, \
                    "tkw_act", __VA_ARGS__)

static tkw_action_desc tween_of(const tkw_type *type, const char *field)
{
    return (tkw_action_desc){.kind = TKW_ACTION_TWEEN, .type = type, .field = field};
}

TEST(a_tween_needs_a_field_that_is_one_number)
{
    const tkw_entity e = set_stage();
    assert_bad(tween_of(TKW_TYPE_OF(Position), "z"), TKW_ERROR_ARGUMENT, "tween(Position.z)",
               "no such field");
    assert_bad(tween_of(TKW_TYPE_OF(Position), "x.y"), TKW_ERROR_ARGUMENT, "not a number");
    assert_bad(tween_of(TKW_TYPE_OF(Position), NULL), TKW_ERROR_ARGUMENT, ".field");
    assert_bad(tween_of(TKW_TYPE_OF(Target), "entity"), TKW_ERROR_ARGUMENT, "not a number");
    assert_bad(tween_of(TKW_TYPE_OF(Purse), "coins[0]"), TKW_ERROR_ARGUMENT, "not a number");
    assert_bad(tween_of(TKW_TYPE_OF(Grid), "cells"), TKW_ERROR_ARGUMENT, "add an index");
    assert_bad(tween_of(TKW_TYPE_OF(Grid), "cells[256]"), TKW_ERROR_ARGUMENT, "within the array");
    assert_bad(tween_of(TKW_TYPE_OF(Grid), "cells[-1]"), TKW_ERROR_ARGUMENT, "within the array");
    assert_bad(tween_of(NULL, "x"), TKW_ERROR_ARGUMENT, ".type");
    assert_bad(TKW_TWEEN_TO(Position, x, NAN, 1), TKW_ERROR_ARGUMENT, "not a number");
    assert_bad(TKW_TWEEN_BY(Position, x, INFINITY, 1), TKW_ERROR_ARGUMENT, "infinite");
    assert_bad(TKW_TWEEN_TO(Position, x, 1, TKW_NEVER), TKW_ERROR_ARGUMENT, "never end");
    assert_bad(TKW_TWEEN_TO(Position, x, 1, 1, .ease = (tkw_ease)31), TKW_ERROR_ARGUMENT, ".ease");
}

TEST(unknown_names_are_refused)
{
    const tkw_entity e = set_stage();
    assert_bad(TKW_CALL("sing"), TKW_ERROR_NAME, "call(\"sing\")", "tkw_action_register");
    assert_bad(TKW_CALL(NULL), TKW_ERROR_NAME, "no such action type");
    assert_bad(TKW_SPAWN("ghost"), TKW_ERROR_NAME, "spawn(\"ghost\")", "tkw_prefab_add");
    assert_bad(TKW_WAIT(1, .clock = "moon"), TKW_ERROR_NAME, "moon");
    assert_bad(TKW_WAIT(1, .listener = "wall"), TKW_ERROR_NAME, "wall");
    assert_refused(
        tkw_prefab_add(world,
                       &(tkw_prefab_desc){.name = "a", .actions = TKW_ACTIONS(TKW_CALL("sing"))}),
        TKW_ERROR_NAME, "tkw_prefab_add", "sing");
}

TEST(a_description_that_makes_no_sense_is_refused)
{
    tkw_entity e = set_stage();
    assert_bad(TKW_WAIT(-1), TKW_ERROR_ARGUMENT, "negative");
    assert_bad(TKW_WAIT(1, .elapsed = 2), TKW_ERROR_ARGUMENT, ".elapsed");
    assert_bad(TKW_WAIT(1, .keep_open = true), TKW_ERROR_ARGUMENT, "only a list");
    assert_bad(TKW_WAIT_STEPS(-1), TKW_ERROR_ARGUMENT, "negative");
    assert_bad(TKW_REPEAT(-1, SAY("a")), TKW_ERROR_ARGUMENT, "negative");
    assert_bad((tkw_action_desc){.kind = TKW_ACTION_REPEAT}, TKW_ERROR_ARGUMENT,
               "nothing to repeat");
    assert_bad((tkw_action_desc){.kind = (tkw_action_kind)18}, TKW_ERROR_ARGUMENT, ".kind");
    assert_bad(TKW_WAIT_UNTIL("say"), TKW_ERROR_ARGUMENT, ".condition");
    assert_bad(
        ((tkw_action_desc){.kind = TKW_ACTION_SET, .type = TKW_TYPE_OF(Frozen), .value = &e}),
        TKW_ERROR_ARGUMENT, "a tag has no value");
    assert_bad(TKW_WAIT_FOR_LABEL("a", .other = {1, 1}), TKW_ERROR_ARGUMENT, "both");
    assert_bad(TKW_CALL_WITH("say", Number, {1}), TKW_ERROR_ARGUMENT, "no .state");
    assert_bad(TKW_WAIT_EVENT(Purse), TKW_ERROR_TYPE, "owns memory");
    assert_bad(TKW_WAIT_FOR(((tkw_action){99, 1})), TKW_ERROR_HANDLE, "never issued");
    assert_bad(TKW_DESTROY(.target = ((tkw_entity){99, 1})), TKW_ERROR_HANDLE, "never issued");
    assert_not_made(tkw_act(world, e, (tkw_action_desc){0}), TKW_ERROR_ARGUMENT, ".kind");
    assert_not_made(tkw_act(world, NO_ENTITY, TKW_DESTROY()), TKW_ERROR_ARGUMENT,
                    "no entity to act on");

    tkw_action_desc circle[2] = {{.kind = TKW_ACTION_SERIAL, .actions = circle}};
    assert_bad(circle[0], TKW_ERROR_LIMIT, "in itself");
    assert_ok(tkw_destroy(world, e));
    assert_bad(SAY("a"), TKW_ERROR_HANDLE, "dead");
}

static void do_nothing(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
}

typedef struct {
    Number *number;
} Pointing;
TKW_DESCRIBE(Pointing, TKW_FIELDS(Pointing, TKW_WANTS(number, Number, NULL)));

#define assert_not_registered(status, word, ...) \
    assert_refused(tkw_action_register(world, &(tkw_action_type){__VA_ARGS__}), status, word)

TEST(a_faulty_type_is_refused)
{
    const tkw_entity e = set_stage();
    assert_not_registered(TKW_ERROR_ARGUMENT, ".name", .start = do_nothing);
    assert_not_registered(TKW_ERROR_ARGUMENT, "callback", .name = "idle");
    assert_not_registered(TKW_ERROR_NAME, "already", .name = "say", .start = do_nothing);
    assert_not_registered(TKW_ERROR_TYPE, "tag", "a", TKW_TYPE_OF(Frozen), .start = do_nothing);
    assert_not_registered(TKW_ERROR_TYPE, "TKW_REF", "a", TKW_TYPE_OF(Pointing),
                          .start = do_nothing);
    add_action_type("a", TKW_TYPE_OF(Number), .start = do_nothing);
    assert_bad(TKW_CALL_WITH("a", Health, {1}), TKW_ERROR_TYPE, "a Number, not a Health");
}

typedef Target Chasing;
TKW_DESCRIBE(Chasing, TKW_FIELDS(Chasing, TKW_LINK(entity, CLEAR)));

TEST(a_state_has_no_links_and_a_type_is_used_only_for_the_callbacks_that_it_has)
{
    const tkw_entity e = set_stage();
    assert_not_registered(TKW_ERROR_TYPE, "link", "a", TKW_TYPE_OF(Chasing), .start = do_nothing);
    add_action_type("ear", .signal = tkw_action_type_find(world, "say")->signal);
    add_action_type("deaf", .start = do_nothing);
    assert_bad(TKW_CALL("ear"), TKW_ERROR_ARGUMENT, "no .start");
    assert_bad(TKW_WAIT(1, .listener = "deaf"), TKW_ERROR_NAME, "deaf", ".signal");
}

TEST(a_spawn_that_has_nothing_to_copy_is_cancelled_and_its_list_goes_on)
{
    const tkw_entity e = set_stage();
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "spark"}));
    act(e, TKW_SERIAL(TKW_SPAWN("spark", .type = TKW_TYPE_OF(Health)), SAY("on")));
    (void)tkw_step(world, MS(1));
    assert_logged_once(TKW_ERROR_MISSING, "spark", "lacks the component");
    assert_trace("on@0");
    assert_int_equal(tkw_count(world, NULL), 1);
}

static tkw_status refuse_copy(void *to, const void *from, const tkw_allocator *allocator)
{
    return seen.flag ? TKW_ERROR_LIMIT : copy_box(to, from, allocator);
}

typedef Boxed Unique;
TKW_COMPONENT(Unique, .copy = refuse_copy, .drop = drop_box);

TEST(a_copy_hooks_own_failure_is_passed_on_and_changes_nothing)
{
    const tkw_entity e = set_stage();
    const Unique value = {&(int32_t){7}};
    assert_ok(tkw_set(world, e, Unique, value));
    seen.flag = true;
    assert_bad(TKW_SERIAL(TKW_SET(Purse, {.title.text = "gold"}), TKW_SET(Unique, value)),
               TKW_ERROR_LIMIT, "copy hook");
    assert_refused(tkw_set(world, e, Unique, {&(int32_t){8}}), TKW_ERROR_LIMIT, "copy hook");
    assert_null(tkw_snapshot_take(world, NULL));
    assert_logged_once(TKW_ERROR_LIMIT, "copy hook");
    assert_int_equal(*value_of(e, Unique).cell, 7);
}

TEST(a_stale_handle_never_reaches_the_action_that_has_its_slot)
{
    const tkw_entity e = set_stage();
    const tkw_action stale = act(e, TKW_QUEUE());
    assert_ok(tkw_action_cancel(world, stale));
    const tkw_action fresh = act(e, TKW_QUEUE());
    assert_int_equal(fresh.index, stale.index);
    assert_ok(tkw_action_cancel(world, stale));
    assert_ok(tkw_lanes_cancel(world, stale, 1));
    assert_refused(tkw_action_pause(world, stale, true), TKW_ERROR_HANDLE, "has ended");
    assert_refused(tkw_action_block(world, stale, true), TKW_ERROR_HANDLE, "has ended");
    assert_refused(tkw_lanes_pause(world, stale, 1, true), TKW_ERROR_HANDLE, "has ended");
    assert_not_made(tkw_action_insert(world, TKW_AFTER, stale, SAY("a")), TKW_ERROR_HANDLE,
                    "has ended");
    assert_refused(tkw_action_cancel(world, (tkw_action){fresh.index, 9}), TKW_ERROR_HANDLE,
                   "never issued");
    assert_refused(tkw_action_pause(world, (tkw_action){0, 0}, true), TKW_ERROR_HANDLE,
                   "no action");
    assert_ended(stale);
    assert_state(fresh, TKW_ACTION_PENDING);
}

TEST(a_place_that_cannot_take_an_action_is_refused)
{
    const tkw_entity e = set_stage();
    const tkw_action wait = act(e, TKW_WAIT(1)), repeat = act(e, TKW_REPEAT(2, TKW_WAIT(1)));
    const tkw_action pattern = tkw_action_get(world, repeat).pattern;
    assert_not_made(tkw_action_insert(world, TKW_AT_BACK, wait, SAY("a")), TKW_ERROR_ARGUMENT,
                    "not a list");
    assert_not_made(tkw_action_insert(world, TKW_AFTER, tkw_actions_of(world, e), SAY("a")),
                    TKW_ERROR_ARGUMENT, "own list");
    assert_not_made(tkw_action_insert(world, TKW_AFTER, pattern, SAY("a")), TKW_ERROR_ARGUMENT,
                    "pattern");
    assert_refused(tkw_action_cancel(world, pattern), TKW_ERROR_ARGUMENT, "pattern");
    assert_refused(tkw_lanes_cancel(world, wait, 1), TKW_ERROR_ARGUMENT, "not a list");
}

static void act_in_batch(tkw_batch *batch)
{
    const tkw_entity entity = tkw_batch_entity(batch, 0);
    const tkw_action list = tkw_actions_of(batch->world, entity);
    seen.flag = tkw_action_get(batch->world, list).state == TKW_ACTION_RUNNING &&
                !tkw_act(batch->world, entity, TKW_WAIT(1)).index;
    seen.status = tkw_action_cancel(batch->world, list);
}

TEST(a_batch_may_look_at_actions_but_not_change_them)
{
    act(set_stage(), TKW_WAIT(TKW_HOUR));
    add_system(.reads = TKW_TYPES(Position), .batch = act_in_batch);
    step_ms(1);
    assert_logged(TKW_ERROR_BUSY, "tkw_act:", "batch");
    assert_true(seen.flag);
    assert_status(seen.status, TKW_ERROR_BUSY);
}

static bool act_while_memory_fails(size_t first, size_t count)
{
    reopen_world();
    const tkw_entity e = set_stage();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    const Purse purse = {.title.text = "gold"};
    insist(!tkw_action_register(
        world, &(tkw_action_type){"idle", TKW_TYPE_OF(Purse), .start = do_nothing}));
    insist(!tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "spark",
                                  .values = {{TKW_TYPE_OF(Enemy), NULL}},
                                  .actions = TKW_ACTIONS(
                                      TKW_SERIAL(TKW_SET(Purse, purse), TKW_WAIT_EVENT(Number)))}));
    insist(tkw_act(world, e,
                   TKW_SERIAL(TKW_REPEAT(3, TKW_TWEEN_BY(Position, x, 10, MS(10)),
                                         TKW_CALL_WITH("idle", Purse, purse), TKW_SET(Grid, {{1}}),
                                         TKW_SPAWN("spark"), TKW_WAIT(MS(5), .clock = NULL)),
                              SAY("end"), TKW_WAIT_STEPS(2), TKW_ADD(Frozen)))
               .index);
    insist(tkw_action_insert(world, TKW_AT_BACK, tkw_actions_of(world, e),
                             TKW_WAIT(TKW_HOUR, .clock = TKW_CLOCK_REAL, .label = "long"))
               .index);

    for (int step = 0; step < 12; step++) {
        if (step == 6) heap_refuse_none(&world_heap);
        if (tkw_step(world, MS(10))) assert_logged(TKW_ERROR_MEMORY, "out of memory");
    }
    assert_trace("end@45");
    assert_x(e, 30);
    assert_true(tkw_has(world, e, Frozen));
    assert_count(3, .all = TKW_TYPES(Enemy, Purse));

    const bool refused = world_heap.refusals;
    heap_refuse_all(&world_heap);
    assert_ok(tkw_destroy(world, e));
    heap_refuse_none(&world_heap);
    return refused;
}

TEST(want_of_memory_puts_work_off_and_loses_neither_it_nor_its_moment)
{
    assert_in_range(refuse_from_each_allocation(act_while_memory_fails, 1), 30, 1000);
    refuse_from_each_allocation(act_while_memory_fails, 1000000);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
