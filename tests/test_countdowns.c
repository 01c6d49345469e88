/* Systems that sleep: countdowns, intervals, and charging as in Artemis. */
#include "support/timeline.h"

static void assert_countdown(tkw_system system, bool running, int initial, int left)
{
    const tkw_countdown countdown = tkw_countdown_get(world, system);
    assert_int_equal(countdown.running, running);
    assert_int_equal(countdown.initial, MS(initial));
    assert_int_equal(countdown.left, MS(left));
}

TEST(an_offer_only_shortens_and_no_member_is_affected)
{
    const tkw_system system = add_delayed(.expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', 5000);
    assert_countdown(system, false, 0, 0);
    assert_ok(tkw_countdown_offer(world, system, MS(500)));
    assert_countdown(system, true, 500, 500);
    step_to(200, 100);
    assert_countdown(system, true, 500, 300);
    assert_ok(tkw_countdown_offer(world, system, MS(400)));
    assert_countdown(system, true, 500, 300);
    assert_ok(tkw_countdown_offer(world, system, MS(100)));
    assert_countdown(system, true, 100, 100);
    assert_ok(tkw_countdown_restart(world, system, MS(900)));
    assert_countdown(system, true, 900, 900);
    assert_ok(tkw_countdown_stop(world, system));
    assert_countdown(system, false, 900, 0);
    assert_int_equal(tkw_deadline_left(world, system, a), MS(4800));
}

TEST(a_countdown_system_runs_once_with_the_time_that_it_slept)
{
    const tkw_system system = add_system(.countdown = true, .update = note_time);
    step_to(300, 30);
    assert_ok(tkw_countdown_offer(world, system, MS(500)));
    step_to(360, 30);
    assert_ok(tkw_countdown_offer(world, system, MS(40)));
    step_to(1200, 30);
    assert_trace("420/120");
    assert_countdown(system, false, 40, 0);
}

static void offer_again(tkw_ctx *ctx)
{
    note_time(ctx);
    assert_ok(tkw_countdown_offer(ctx->world, ctx->system, MS(200)));
}

TEST(an_offer_made_while_the_system_runs_is_kept)
{
    assert_ok(tkw_countdown_offer(world, add_system(.countdown = true, .update = offer_again), 0));
    step_to(600, 100);
    assert_trace("100/100 300/200 500/200");
}

TEST(a_stopped_countdown_wakes_nothing)
{
    const tkw_system system = add_system(.countdown = true, .update = note_time);
    assert_ok(tkw_countdown_restart(world, system, MS(100)));
    assert_ok(tkw_countdown_stop(world, system));
    step_to(300, 100);
    assert_trace("");
}

TEST(an_ordinary_system_sleeps_through_a_countdown_and_then_goes_on)
{
    assert_ok(tkw_countdown_restart(world, add_system(.update = note_time), MS(250)));
    step_to(500, 100);
    assert_trace("300/300 400/100 500/100");
}

TEST(a_delayed_system_wakes_for_both_its_deadlines_and_its_countdown)
{
    const tkw_system system = add_delayed(.expired = note_expiry, .begin = note_time);
    spawn_lasting('A', 200);
    assert_ok(tkw_countdown_restart(world, system, MS(400)));
    step_to(1000, 100);
    assert_trace("200/100 A@200 400/400");
}

TEST(a_false_condition_puts_a_countdown_off)
{
    const tkw_system system =
        add_system(.countdown = true, .condition = flag_is_set, .update = note_time);
    assert_ok(tkw_countdown_restart(world, system, MS(100)));
    step_to(300, 100);
    assert_countdown(system, true, 100, 0);
    seen.flag = true;
    step_to(600, 100);
    assert_trace("400/400");
}

TEST(a_countdown_past_the_end_of_time_is_refused)
{
    const tkw_system system = add_system(.countdown = true, .update = note_time);
    run_steps(1);
    assert_refused(tkw_countdown_offer(world, system, TKW_NEVER - 1), TKW_ERROR_LIMIT, "overflow");
    assert_refused(tkw_countdown_stop(world, (tkw_system){99}), TKW_ERROR_HANDLE, "never issued");
    assert_countdown(system, false, 0, 0);
}

TEST(an_interval_keeps_to_its_multiples_and_reports_the_true_delta)
{
    add_system(.interval = MS(100), .update = note_time);
    step_to(420, 30);
    assert_trace("120/120 210/90 300/90 420/120");
}

TEST(an_interval_runs_once_in_a_long_step)
{
    add_system(.interval = MS(100), .update = note_time);
    step_to(1050, 1050);
    step_to(1200, 50);
    assert_trace("1050/1050 1100/50 1200/100");
}

TEST(an_interval_counts_from_when_it_was_added_or_enabled)
{
    step_to(30, 10);
    const tkw_system system = add_system(.interval = MS(100), .update = note_time);
    step_to(150, 10);
    assert_ok(tkw_system_enable(world, system, true));
    step_to(230, 10);
    assert_ok(tkw_system_enable(world, system, false));
    step_to(1010, 10);
    assert_ok(tkw_system_enable(world, system, true));
    step_to(1200, 10);
    assert_trace("130/100 230/100 1110/100");
}

TEST(a_false_condition_loses_a_tick_of_an_interval)
{
    add_system(.interval = MS(100), .condition = flag_is_set, .update = note_time);
    step_to(250, 50);
    seen.flag = true;
    step_to(300, 50);
    assert_trace("300/100");
}

static void add_up_delta(tkw_batch *batch)
{
    seen.calls++;
    seen.sum += batch->delta;
}

TEST(batch_systems_in_one_stage_have_their_own_intervals)
{
    add_system(.batch = add_up_delta);
    add_system(.interval = MS(100), .batch = add_up_delta);
    tkw_spawn(world);
    step_to(300, 30);
    assert_int_equal(seen.calls, 10 + 3);
    assert_int_equal(seen.sum, MS(600));
}

TEST(an_interval_that_is_negative_endless_or_contradicted_is_refused)
{
    run_steps(1);
    assert_not_added(.interval = -1, .update = note_time);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".interval", "negative");
    assert_not_added(.interval = TKW_NEVER - 1, .update = note_time);
    assert_logged_once(TKW_ERROR_LIMIT, "overflow");
    assert_not_added(.interval = 1, .countdown = true, .update = note_time);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".interval", ".countdown");
    assert_not_added(.interval = 1, .passive = true, .update = note_time);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".passive");
}

static void count_down(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)ctx;
    note("%c-%d", name_of(entity), in_ms(elapsed));
    value_of(entity, Lifetime).span -= elapsed;
}

static tkw_time expire_and_destroy(tkw_ctx *ctx, tkw_entity entity)
{
    note_expiry(ctx, entity);
    assert_ok(tkw_destroy(ctx->world, entity));
    return TKW_NEVER;
}

#define add_charging(...) \
    add_delayed(.charge = count_down, .expired = expire_and_destroy, __VA_ARGS__)

TEST(a_member_is_charged_only_for_the_time_since_it_joined)
{
    add_charging(.name = "charging");
    spawn_lasting('A', 1000);
    step_to(600, 100);
    spawn_lasting('B', 100);
    step_to(2000, 100);
    assert_trace("A-700 B-100 B@700 A-300 A@1000");
}

TEST(a_charged_member_expires_only_if_its_delay_has_run_out)
{
    add_charging(.name = "charging");
    const tkw_entity a = spawn_lasting('A', 200);
    step_to(100, 100);
    value_of(a, Lifetime).span += MS(300);
    step_to(1000, 100);
    assert_trace("A-200 A-300 A@500");
}

TEST(overdrawn_members_expire_in_order_and_know_how_late_they_are)
{
    add_charging(.name = "charging");
    spawn_lasting('A', 300);
    spawn_lasting('B', 100);
    step_to(500, 500);
    assert_trace("A-500 B-500 B@500 A@500");
    assert_int_equal(seen.ctx.late, MS(200));
}

TEST(an_offer_makes_a_charging_system_notice_a_shortened_delay)
{
    const tkw_system system = add_charging(.name = "charging");
    const tkw_entity a = spawn_lasting('A', 5000);
    step_to(100, 100);
    value_of(a, Lifetime).span = MS(300);
    assert_ok(tkw_countdown_offer(world, system, MS(200)));
    step_to(1000, 100);
    assert_trace("A-300 A@300");
}

TEST(time_in_a_pause_is_not_charged)
{
    add_charging(.paused_by = TKW_TYPES(Frozen));
    const tkw_entity a = spawn_lasting('A', 300);
    spawn_lasting('B', 200);
    step_to(100, 100);
    assert_ok(tkw_add(world, a, Frozen));
    step_to(500, 100);
    assert_ok(tkw_remove(world, a, Frozen));
    step_to(1000, 100);
    assert_trace("B-200 B@200 A-300 A@700");
}

TEST(time_before_a_restart_is_not_charged)
{
    add_charging(.restarted_by = TKW_TYPES(Lifetime), .paused_by = TKW_TYPES(Frozen));
    const tkw_entity a = spawn_lasting('A', 1000), b = spawn_lasting('B', 1000);
    step_to(500, 100);
    assert_ok(tkw_add(world, b, Frozen));
    step_to(600, 100);
    assert_ok(tkw_set(world, a, Lifetime, {MS(1000)}));
    assert_ok(tkw_set(world, b, Lifetime, {MS(100)}));
    step_to(700, 100);
    assert_ok(tkw_remove(world, b, Frozen));
    step_to(2000, 100);
    assert_trace("A-200 B-100 B@800 A-800 A@1600");
}

static tkw_time wind_up_again(tkw_ctx *ctx, tkw_entity entity)
{
    note_expiry(ctx, entity);
    value_of(entity, Lifetime).span += MS(100);
    return MS(100);
}

TEST(a_charged_repeat_does_not_drift)
{
    add_delayed(.charge = count_down, .expired = wind_up_again);
    spawn_lasting('A', 100);
    step_to(300, 30);
    assert_trace("A-120 A@120 A-90 A@210 A-90 A@300");
}

static void charge_fatally(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)elapsed;
    if (name_of(entity) == 'A') assert_ok(tkw_destroy(ctx->world, entity));
    if (name_of(entity) == 'B') assert_ok(tkw_remove(ctx->world, entity, Lifetime));
    if (name_of(entity) == 'C') value_of(entity, Lifetime).span = 0;
}

TEST(a_member_that_leaves_while_it_is_charged_is_not_asked_for_its_delay)
{
    add_delayed(.expired = note_expiry, .charge = charge_fatally);
    spawn_lasting('A', 10);
    spawn_lasting('B', 10);
    spawn_lasting('C', 10);
    step_to(30, 10);
    assert_trace("C@10");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
