/* Chains of actions that keep spawning within one step. */
#include "support/acting.h"

#define add_prefab(...) assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){__VA_ARGS__}))

/* One line is logged, another entity's actions go on, and nothing of the chain does. */
static void assert_cut_off(void)
{
    act(set_stage(), TKW_SERIAL(TKW_WAIT(MS(150)), SAY("other")));
    tkw_instantiate(world, "a");
    assert_refused(tkw_step(world, MS(100)), TKW_ERROR_LIMIT, "cancelled", "takes no time");
    const size_t left = tkw_count(world, NULL);
    assert_in_range(left, 1000, 1200000);
    step_ms(100);
    assert_int_equal(tkw_count(world, NULL), left);
    assert_trace("other@150");
}

TEST(a_prefab_that_spawns_itself_is_cut_off)
{
    const tkw_action_desc spawn = TKW_SPAWN("a");
    add_prefab(.name = "a", .actions = TKW_ACTIONS(spawn, spawn, spawn, spawn, spawn));
    assert_cut_off();
}

TEST(so_is_one_that_waits_far_less_than_a_step)
{
    add_prefab(.name = "a",
               .actions = TKW_ACTIONS(TKW_SERIAL(TKW_WAIT(MS(1)), TKW_REPEAT(3, TKW_SPAWN("a")))));
    assert_cut_off();
}

static void spawn_crowd(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    tkw_spawn_many(ctx->world, &(tkw_spawn_desc){.count = 10000});
    tkw_instantiate_many(ctx->world, &(tkw_instance_desc){.prefab = "a", .count = 2});
}

TEST(so_is_one_whose_callback_spawns_many_for_little_work)
{
    add_action_type(.name = "crowd", .start = spawn_crowd);
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_CALL("crowd")));
    assert_cut_off();
}

TEST(so_is_one_whose_root_is_a_repeat)
{
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_REPEAT(100, TKW_SPAWN("a"))));
    assert_cut_off();
}

TEST(so_are_many_roots_of_nested_repeats_all_at_once)
{
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_REPEAT(TKW_FOREVER, TKW_WAIT(MS(1)),
                                                              TKW_REPEAT(9, TKW_SPAWN("a")))));
    assert_ok(tkw_instantiate_many(world, &(tkw_instance_desc){.prefab = "a", .count = 50}));
    assert_cut_off();
}

TEST(so_are_many_roots_of_which_only_the_first_has_had_its_turn)
{
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_REPEAT(100, TKW_SPAWN("a"))));
    assert_ok(tkw_instantiate_many(world, &(tkw_instance_desc){.prefab = "a", .count = 50}));
    assert_cut_off();
}

TEST(so_is_one_that_is_too_wide_to_get_deep)
{
    for (int count = 1000; count <= 1000000; count *= 1000) {
        reopen_world();
        add_prefab(.name = "a",
                   .actions =
                       TKW_ACTIONS(TKW_SERIAL(TKW_WAIT(MS(1)), TKW_REPEAT(count, TKW_SPAWN("a")))));
        assert_cut_off();
    }
}

static tkw_time spawn_again(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    spawn_crowd(ctx, action, entity);
    return 0;
}

TEST(so_is_one_whose_root_is_an_update)
{
    add_action_type(.name = "again", .update = spawn_again);
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_CALL("again")));
    assert_cut_off();
}

TEST(the_repeat_that_began_a_runaway_is_cancelled_and_one_beside_it_goes_on)
{
    add_prefab(.name = "a", .actions = TKW_ACTIONS(TKW_REPEAT(100, TKW_SPAWN("a"))));
    add_prefab(.name = "b", .actions = TKW_ACTIONS(TKW_WAIT(TKW_HOUR)));
    const tkw_action harmless =
        act(NO_ENTITY, TKW_REPEAT(TKW_FOREVER, TKW_SPAWN("b"), TKW_WAIT(MS(10))));
    const tkw_action root =
        act(NO_ENTITY, TKW_REPEAT(TKW_FOREVER, TKW_WAIT(MS(50)), TKW_SPAWN("a")));
    assert_refused(tkw_step(world, MS(100)), TKW_ERROR_LIMIT, "cancelled");
    assert_ended(root);
    step_ms(100);
    const size_t count = tkw_count(world, NULL);
    step_ms(100);
    assert_state(harmless, TKW_ACTION_RUNNING);
    assert_int_equal(tkw_count(world, NULL), count + 10);
}

TEST(a_long_chain_that_leaves_nothing_behind_is_only_put_off)
{
    add_prefab(.name = "a",
               .actions = TKW_ACTIONS(TKW_SERIAL(TKW_WAIT(MS(1)), TKW_SPAWN("a"), TKW_DESTROY())));
    tkw_instantiate(world, "a");
    assert_refused(tkw_step(world, TKW_HOUR), TKW_ERROR_LIMIT, "put off");
    assert_int_equal(tkw_until_due(world), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
