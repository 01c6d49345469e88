/* Clocks: scale, pause, and what is refused. */
#include <math.h>

#include "support/trace.h"

static void keep_ctx(tkw_ctx *ctx)
{
    seen.calls++;
    seen.ctx = *ctx;
}

TEST(a_new_clock_starts_at_zero_and_keeps_pace)
{
    run_steps(5);
    assert_ok(tkw_clock_add(world, "menu"));
    assert_exactly(tkw_clock_scale(world, "menu"), 1);
    assert_false(tkw_clock_paused(world, "menu"));
    run_steps(2);
    assert_int_equal(tkw_clock_now(world, "menu"), MS(2));
    assert_int_equal(tkw_clock_now(world, NULL), MS(7));
    assert_int_equal(tkw_clock_now(world, TKW_CLOCK_MAIN), MS(7));
}

TEST(a_scaled_clock_does_not_drift)
{
    static const int fractions[][2] = {{1, 3},   {1, 10},      {2, 7},    {355, 113},
                                       {11, 10}, {1, 1000000}, {1000, 1}, {999, 1000}};
    for (size_t i = 0; i < LENGTH(fractions); i++) {
        reopen_world();
        const int top = fractions[i][0], bottom = fractions[i][1];
        assert_ok(tkw_clock_set_scale(world, NULL, (double)top / bottom));
        tkw_time real = 0;
        for (uint32_t step = 0; step < 1000; step++) {
            const tkw_time delta = scramble(step) >> (step % 32);
            assert_ok(tkw_step(world, delta));
            real += delta;
            assert_int_equal(tkw_now(world), real * top / bottom);
        }
        assert_int_equal(tkw_clock_now(world, TKW_CLOCK_REAL), real);
    }
}

TEST(setting_the_same_scale_at_every_step_loses_nothing)
{
    for (int i = 0; i < 300; i++) {
        assert_ok(tkw_clock_set_scale(world, NULL, 1.0 / 3));
        assert_ok(tkw_step(world, 1));
    }
    assert_int_equal(tkw_now(world), 100);
}

TEST(a_scale_reads_back_as_it_was_set)
{
    static const double scales[] = {0, 0.1, 0.25, 1.0 / 3, 1, 2.5, 1e-9, 1e9};
    for (size_t i = 0; i < LENGTH(scales); i++) {
        assert_ok(tkw_clock_set_scale(world, NULL, scales[i]));
        assert_exactly(tkw_clock_scale(world, NULL), scales[i]);
    }
}

TEST(any_scale_is_kept_to_within_a_billionth)
{
    for (uint32_t i = 0; i < 2000; i++) {
        const double scale = ldexp(scramble(i) + 1.0 / (i + 3), -3 - (int)(i % 70));
        assert_ok(tkw_clock_set_scale(world, NULL, scale));
        assert_true(fabs(tkw_clock_scale(world, NULL) - scale) <= 1e-9 * fmax(scale, 1));
    }
}

TEST(a_system_gets_the_delta_and_time_of_its_clock)
{
    assert_ok(tkw_clock_add(world, "slow"));
    assert_ok(tkw_clock_set_scale(world, "slow", 0.25));
    add_system(.clock = "slow", .update = keep_ctx);
    assert_ok(tkw_step(world, TKW_SECOND));
    assert_ok(tkw_step(world, TKW_SECOND));
    assert_int_equal(seen.ctx.delta, MS(250));
    assert_exactly(seen.ctx.dt, 0.25);
    assert_int_equal(seen.ctx.now, MS(500));
}

TEST(a_menu_runs_while_the_game_is_paused)
{
    assert_ok(tkw_clock_add(world, "menu"));
    add_system(.user = label("game"), .update = note_update);
    add_system(.user = label("menu"), .clock = "menu", .update = note_update);
    assert_ok(tkw_clock_pause(world, NULL, true));
    assert_true(tkw_clock_paused(world, NULL));
    run_steps(2);
    assert_int_equal(tkw_now(world), 0);
    assert_ok(tkw_clock_pause(world, NULL, false));
    run_steps(1);
    assert_trace("menu menu game menu");
    assert_int_equal(tkw_now(world), MS(1));
}

TEST(a_system_takes_the_clock_of_its_phase_unless_it_names_one)
{
    assert_ok(tkw_clock_add(world, "menu"));
    assert_ok(tkw_phase_add(world, &(tkw_phase_desc){.name = "ui", .clock = "menu"}));
    add_system(.user = label("a"), .phase = "ui", .update = note_update);
    add_system(.user = label("b"), .phase = "ui", .clock = TKW_CLOCK_MAIN, .update = note_update);
    assert_ok(tkw_clock_pause(world, "menu", true));
    run_steps(1);
    assert_trace("b");
}

TEST(a_scale_of_zero_still_runs_the_systems)
{
    add_system(.update = keep_ctx);
    assert_ok(tkw_clock_set_scale(world, NULL, 0));
    run_steps(2);
    assert_int_equal(seen.calls, 2);
    assert_int_equal(seen.ctx.delta, 0);
}

static void pause_main(tkw_ctx *ctx)
{
    assert_ok(tkw_clock_pause(ctx->world, NULL, true));
}

TEST(a_pause_made_during_a_step_counts_from_the_next)
{
    add_system(.update = pause_main);
    add_system(.update = keep_ctx);
    run_steps(3);
    assert_int_equal(seen.calls, 1);
    assert_int_equal(seen.ctx.delta, MS(1));
}

TEST(scale_and_pause_are_in_the_hash)
{
    const uint64_t plain = tkw_hash(world);
    assert_ok(tkw_clock_pause(world, NULL, true));
    assert_int_not_equal(tkw_hash(world), plain);
    assert_ok(tkw_clock_pause(world, NULL, false));
    assert_int_equal(tkw_hash(world), plain);
    assert_ok(tkw_clock_set_scale(world, NULL, 2));
    assert_int_not_equal(tkw_hash(world), plain);
}

TEST(a_negative_nan_or_huge_scale_is_refused)
{
    static const double scales[] = {-1, -1e-300, NAN, INFINITY, -INFINITY, 2e9};
    assert_ok(tkw_clock_add(world, "menu"));
    for (size_t i = 0; i < LENGTH(scales); i++)
        assert_refused(tkw_clock_set_scale(world, "menu", scales[i]), TKW_ERROR_ARGUMENT, "scale",
                       "\"menu\"", "from 0 to 1e9");
    assert_exactly(tkw_clock_scale(world, "menu"), 1);
}

TEST(an_unknown_clock_is_refused_wherever_it_is_named)
{
    assert_refused(tkw_clock_pause(world, "moon", true), TKW_ERROR_NAME, "\"moon\"",
                   "tkw_clock_add");
    assert_refused(tkw_clock_set_scale(world, "moon", 1), TKW_ERROR_NAME, "\"moon\"");
    assert_refused(tkw_phase_add(world, &(tkw_phase_desc){.name = "p", .clock = "moon"}),
                   TKW_ERROR_NAME, "\"moon\"");
    assert_false(tkw_system_add(world, &(tkw_system_desc){.clock = "moon", .update = keep_ctx}).id);
    assert_logged_once(TKW_ERROR_NAME, "tkw_system_add", "\"moon\"");
    assert_int_equal(tkw_clock_now(world, "moon"), 0);
    assert_logged_once(TKW_ERROR_NAME, "\"moon\"");
    assert_exactly(tkw_clock_scale(world, "moon"), 0);
    assert_logged_once(TKW_ERROR_NAME, "\"moon\"");
    assert_false(tkw_clock_paused(world, "moon"));
    assert_logged_once(TKW_ERROR_NAME, "\"moon\"");
}

TEST(a_clock_needs_a_name_of_its_own)
{
    assert_refused(tkw_clock_add(world, NULL), TKW_ERROR_ARGUMENT, "name");
    assert_refused(tkw_clock_add(world, ""), TKW_ERROR_ARGUMENT, "name");
    assert_refused(tkw_clock_add(world, TKW_CLOCK_MAIN), TKW_ERROR_NAME, "already");
}

TEST(the_real_clock_cannot_be_paused_or_scaled)
{
    assert_refused(tkw_clock_pause(world, TKW_CLOCK_REAL, true), TKW_ERROR_ARGUMENT, "\"real\"");
    assert_refused(tkw_clock_set_scale(world, TKW_CLOCK_REAL, 2), TKW_ERROR_ARGUMENT, "\"real\"");
}

TEST(a_step_that_would_overflow_a_fast_clock_moves_no_clock)
{
    assert_ok(tkw_clock_add(world, "fast"));
    assert_ok(tkw_clock_set_scale(world, "fast", 1e9));
    assert_refused(tkw_step(world, TKW_MINUTE), TKW_ERROR_LIMIT, "overflow", "\"fast\"");
    assert_refused(tkw_fast_forward(world, TKW_MINUTE), TKW_ERROR_LIMIT, "overflow", "\"fast\"");
    assert_int_equal(tkw_now(world), 0);
    assert_ok(tkw_clock_pause(world, "fast", true));
    assert_ok(tkw_step(world, TKW_MINUTE));
}

static void speed_up(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    assert_ok(tkw_clock_set_scale(ctx->world, NULL, 1e9));
}

TEST(an_overflow_that_an_announcement_causes_is_refused)
{
    add_system(.inserted = speed_up);
    tkw_spawn(world);
    assert_refused(tkw_step(world, TKW_MINUTE), TKW_ERROR_LIMIT, "overflow");
    assert_int_equal(tkw_now(world), 0);
}

static void change_time(tkw_batch *batch)
{
    tkw_world *w = batch->world;
    const tkw_entity entity = tkw_batch_entity(batch, 0);
    const tkw_status statuses[] = {
        tkw_clock_add(w, "menu"),
        tkw_clock_pause(w, NULL, true),
        tkw_clock_set_scale(w, NULL, 2),
        tkw_phase_add(w, &(tkw_phase_desc){.name = "phase"}),
        tkw_deadline_set(w, batch->system, entity, 1),
        tkw_deadline_extend(w, batch->system, entity, 1),
        tkw_deadline_pause(w, batch->system, entity, true),
        tkw_deadline_cancel(w, batch->system, entity),
        tkw_countdown_offer(w, batch->system, 1),
        tkw_countdown_stop(w, batch->system),
        tkw_system_enable(w, batch->system, false),
        tkw_system_remove(w, batch->system),
        tkw_timer_register(w, NULL),
        tkw_timer_cancel(w, (tkw_timer){0, 0}),
        tkw_timer_pause(w, (tkw_timer){0, 0}, true),
    };
    for (size_t i = 0; i < LENGTH(statuses); i++)
        seen.faults += statuses[i] != TKW_ERROR_BUSY;
    seen.faults += tkw_timer_start(w, &(tkw_timer_desc){.callback = "ring"}).index != 0;
    seen.faults += tkw_until_due(w) != TKW_NEVER;
    seen.sum = tkw_clock_now(w, TKW_CLOCK_REAL);
}

TEST(a_batch_may_read_a_clock_but_change_nothing_about_time)
{
    add_system(.batch = change_time);
    tkw_spawn(world);
    run_steps(1);
    assert_logged(TKW_ERROR_BUSY, "inside a batch");
    assert_int_equal(seen.faults, 0);
    assert_int_equal(seen.sum, MS(1));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
