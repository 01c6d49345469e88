/* The next thing due, and fast-forward. */
#include "support/timeline.h"

#define assert_due(span) assert_int_equal(tkw_until_due(world), span)

static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)owner, (void)payload;
    note("ring@%d", in_ms(ctx->now));
    seen.calls++;
}

TEST(systems_that_run_at_every_step_are_never_due)
{
    assert_due(TKW_NEVER);
    add_system(.update = note_time);
    assert_due(TKW_NEVER);
}

TEST(pending_members_are_due_at_once)
{
    add_delayed(.expired = note_expiry);
    spawn_lasting('A', 300);
    assert_due(0);
    step_to(100, 100);
    assert_due(MS(200));
}

TEST(intervals_countdowns_timers_and_fixed_steps_all_count)
{
    add_system(.interval = MS(500), .update = note_time);
    assert_due(MS(500));
    assert_ok(tkw_countdown_offer(world, add_system(.update = note_time), MS(400)));
    assert_due(MS(400));
    add_callback(.name = "ring", .fire = ring);
    start_timer(.callback = "ring", .delay = MS(300));
    add_phase(.name = "fixed", .fixed = true, .period = MS(200));
    assert_due(MS(300));
    add_system(.phase = "fixed", .update = note_time);
    step_to(50, 50);
    assert_due(MS(150));
}

TEST(what_cannot_run_is_not_due)
{
    assert_ok(tkw_clock_add(world, "paused"));
    assert_ok(tkw_clock_pause(world, "paused", true));
    add_phase(.name = "passive", .passive = true);
    add_delayed(.expired = note_expiry, .clock = "paused");
    add_delayed(.expired = note_expiry, .phase = "passive");
    add_delayed(.expired = note_expiry, .passive = true);
    add_delayed(.expired = note_expiry, .disabled = true);
    add_delayed(.expired = note_expiry, .condition = flag_is_set);
    spawn_lasting('A', 0);
    run_steps(1);
    assert_due(TKW_NEVER);
    seen.flag = true;
    assert_due(0);
}

TEST(the_span_is_the_smallest_step_that_gets_there_on_a_scaled_clock)
{
    add_callback(.name = "ring", .fire = ring);
    assert_ok(tkw_clock_set_scale(world, NULL, 2.0 / 7));
    assert_ok(tkw_step(world, 2));
    start_timer(.callback = "ring", .delay = 3);
    assert_due(9);
    assert_ok(tkw_step(world, 8));
    assert_int_equal(seen.calls, 0);
    assert_ok(tkw_step(world, 1));
    assert_int_equal(seen.calls, 1);
}

TEST(a_clock_that_is_too_slow_to_get_there_is_never_due)
{
    add_system(.interval = TKW_HOUR, .update = note_time);
    assert_ok(tkw_clock_set_scale(world, NULL, 1e-9));
    assert_due(TKW_NEVER);
    assert_ok(tkw_clock_set_scale(world, NULL, 0));
    assert_due(TKW_NEVER);
}

static bool nothing_is_due_soon(tkw_ctx *ctx)
{
    assert_true(++seen.calls < FUSE);
    return tkw_until_due(ctx->world) > TKW_SECOND;
}

TEST(conditions_that_keep_asking_what_is_due_are_stopped)
{
    add_system(.interval = MS(1), .condition = nothing_is_due_soon, .update = note_time);
    add_system(.interval = MS(1), .condition = nothing_is_due_soon, .update = note_time);
    (void)tkw_until_due(world);
    assert_logged_once(TKW_ERROR_LIMIT, "tkw_until_due", "nested too deep");
    assert_true(tkw_alive(world, tkw_spawn(world)));
}

TEST(fast_forward_steps_to_each_thing_due_and_then_to_the_end)
{
    add_delayed(.expired = note_expiry);
    add_system(.update = note_time);
    spawn_lasting('A', 700);
    spawn_lasting('B', 130);
    spawn_lasting('C', 1001);
    assert_ok(tkw_fast_forward(world, MS(1000)));
    assert_trace("0/0 B@130 130/130 A@700 700/570 1000/300");
}

static tkw_time spawn_due_at_once(tkw_ctx *ctx, tkw_entity entity)
{
    if (name_of(entity) == 'A') spawn_lasting('B', 0);
    return note_expiry(ctx, entity);
}

TEST(fast_forward_includes_all_that_falls_due_at_its_very_end)
{
    add_delayed(.expired = spawn_due_at_once);
    spawn_lasting('A', 100);
    assert_ok(tkw_fast_forward(world, MS(100)));
    assert_trace("A@100 B@100");
}

TEST(fast_forward_for_ever_ends_when_nothing_is_due)
{
    add_delayed(.expired = note_expiry);
    spawn_lasting('A', 1000000000);
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_int_equal(tkw_now(world), MS(1000000000));
}

TEST(fast_forward_drops_no_run_of_a_fixed_phase)
{
    add_phase(.name = "fixed", .fixed = true, .period = MS(10), .max_runs = 4);
    add_delayed(.phase = "fixed", .expired = note_expiry);
    spawn_lasting('A', 995);
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_trace("A@1000");
    assert_int_equal(tkw_now(world), MS(1000));
}

static void light_fuse(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner, (void)payload;
    spawn_lasting('A', 100);
}

TEST(a_jump_does_not_age_what_it_spawns_into_a_fixed_phase)
{
    add_phase(.name = "fixed", .fixed = true, .period = MS(10));
    add_delayed(.phase = "fixed", .expired = note_expiry);
    add_callback(.name = "light", .fire = light_fuse);
    start_timer(.callback = "light", .delay = MS(5005));
    assert_ok(tkw_fast_forward(world, TKW_NEVER));
    assert_int_equal(tkw_now(world), MS(5100)); /* as with steps of a millisecond */
}

static void stop(tkw_ctx *ctx)
{
    tkw_stop(ctx->world);
}

TEST(a_stop_ends_one_fast_forward)
{
    add_system(.interval = MS(100), .update = stop);
    assert_ok(tkw_fast_forward(world, TKW_HOUR));
    assert_ok(tkw_fast_forward(world, MS(100)));
    assert_ok(tkw_fast_forward(world, MS(50)));
    assert_int_equal(tkw_now(world), MS(250));
    tkw_stop(world);
    assert_ok(tkw_fast_forward(world, TKW_HOUR));
    assert_int_equal(tkw_now(world), MS(250));
}

static void stop_and_fail(tkw_batch *batch)
{
    tkw_stop(batch->world);
    (void)tkw_read(batch, Health);
}

TEST(a_stop_in_a_step_that_fails_does_not_outlive_its_call)
{
    tkw_spawn(world);
    const tkw_system system = add_system(.interval = MS(100), .batch = stop_and_fail);
    assert_refused(tkw_fast_forward(world, TKW_HOUR), TKW_ERROR_ACCESS, "Health");
    assert_ok(tkw_system_remove(world, system));
    assert_ok(tkw_fast_forward(world, MS(50)));
    assert_int_equal(tkw_now(world), MS(150));
}

static tkw_time repeat_at_once(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return 0;
}

TEST(fast_forward_gives_up_on_a_repeat_that_takes_no_time)
{
    add_delayed(.expired = repeat_at_once);
    spawn_lasting('A', 1);
    assert_refused(tkw_fast_forward(world, TKW_SECOND), TKW_ERROR_LIMIT, "took no time");
}

TEST(a_negative_or_overflowing_span_is_refused)
{
    run_steps(1);
    assert_refused(tkw_fast_forward(world, -1), TKW_ERROR_ARGUMENT, "negative");
    assert_refused(tkw_fast_forward(world, TKW_NEVER - 1), TKW_ERROR_LIMIT, "overflow");
    assert_int_equal(tkw_now(world), MS(1));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
