/* What it costs to move many tweens to a moment within a step. */
#include <stdio.h>

#include "action/actions.h"
#include "base/hash.h"
#include "support/acting.h"

enum { COUNT = 2000, MOST_LOOKS = 50 * COUNT };

static void assert_step_is_linear(tkw_time delta)
{
    assert_ok(tkw_step(world, delta));
    assert_in_range(world->actions->tween_index.looks, 1, MOST_LOOKS);
}

TEST(many_tweens_of_one_target_start_and_end_at_a_linear_cost)
{
    const tkw_entity e = set_stage();
    for (int i = 0; i < COUNT; i++)
        act(e, TKW_SERIAL(TKW_WAIT(i + 1), i % 2 ? TKW_TWEEN_TO(Position, x, i, TKW_SECOND)
                                                 : TKW_TWEEN_TO(Position, y, i, TKW_SECOND)));
    assert_step_is_linear(MS(10));
    assert_step_is_linear(TKW_SECOND);
    assert_x(e, COUNT - 1);
}

TEST(an_action_does_not_look_at_the_clocks_of_other_targets)
{
    for (int i = 0; i < COUNT; i++) {
        char clock[16];
        (void)snprintf(clock, sizeof clock, "c%d", i);
        assert_ok(tkw_clock_add(world, clock));
        act(spawn_with(Position), TKW_TWEEN_BY(Position, x, 1, MS(10), .clock = clock));
    }
    assert_step_is_linear(MS(20));
}

static uint64_t digest;

static void look(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action;
    digest = tw_checksum(digest, tkw_get(ctx->world, entity, Position), sizeof(Position));
}

/* It sets how soon this step builds its index. */
static void set_most_looks(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)action, (void)entity;
    ctx->world->actions->tween_index.most_looks = *(const uint64_t *)ctx->user;
}

static void add_any_tween(tkw_entity target, uint32_t dice)
{
    static const char *const clocks[] = {NULL, NULL, "first", "second"};
    const char *clock = clocks[scramble(dice) % LENGTH(clocks)];
    tkw_action_desc tween = TKW_TWEEN_BY(Position, x, dice % 100, MS(1 + dice % 37));
    if (dice & 256) tween.field = "y";
    if (dice % 7 == 0) tween.clock = "second";
    act(target,
        TKW_ACTION_WITH(
            TKW_SERIAL(TKW_WAIT(MS(2 + dice % 53)), TKW_RACE(tween, TKW_WAIT(MS(dice % 41))),
                       dice % 11 ? TKW_CALL("look") : TKW_SET(Position, {1, 2}), TKW_CALL("look")),
            .clock = clock));
}

static uint64_t digest_with(uint64_t most_looks)
{
    reopen_world();
    digest = 0;
    add_action_type(.name = "look", .start = look);
    add_action_type(.name = "limit", .start = set_most_looks, .user = &most_looks);
    assert_ok(tkw_clock_add(world, "first"));
    assert_ok(tkw_clock_add(world, "second"));
    const tkw_entity *targets = spawn_numbered(3, TKW_TYPES(Position));
    for (uint32_t i = 0; i < 900; i++)
        add_any_tween(targets[i % 3], scramble(i));
    for (int step = 0; step < 5; step++) {
        act(NO_ENTITY, TKW_SERIAL(TKW_WAIT(1), TKW_CALL("limit")));
        step_ms(20);
        if (step == 1)
            assert_int_equal(world->actions->tween_index.ready, most_looks != UINT64_MAX);
        digest = tw_hash_word(digest, tkw_hash(world));
    }
    return digest;
}

TEST(actions_see_the_same_values_with_the_index_and_without)
{
    const uint64_t without = digest_with(UINT64_MAX);
    assert_int_equal(digest_with(0), without);
    assert_int_equal(digest_with(500), without);
}

TEST(within_a_step_the_later_clock_shows_whichever_was_used_first)
{
    const tkw_entity e = set_stage();
    assert_ok(tkw_clock_add(world, "first"));
    assert_ok(tkw_clock_add(world, "second"));
    act(e, TKW_TWEEN(Position, x, 0, 64, MS(400), .clock = "second"));
    act(e, TKW_TWEEN(Position, x, 0, -64, MS(400), .clock = "first"));
    const tkw_action later =
        act(e, TKW_SERIAL(TKW_WAIT(MS(200)), TKW_TWEEN_TO(Position, x, 0, MS(800))));
    step_ms(300);
    assert_exactly(tkw_action_get(world, tkw_action_get(world, later).first).desc.from, 32);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
