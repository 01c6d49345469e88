/* Units of time, and the step that advances it. */
#include <math.h>

#include "support/fixture.h"

static void keep_context(tkw_ctx *ctx)
{
    seen.calls++;
    seen.ctx = *ctx;
    seen.sum = tkw_now(ctx->world);
}

TEST(common_frame_rates_divide_a_second)
{
    static const int rates[] = {24, 30, 50, 60, 90, 120, 144, 240, 1000};
    for (size_t i = 0; i < LENGTH(rates); i++)
        assert_int_equal(tkw_seconds(1.0 / rates[i]) * rates[i], TKW_SECOND);
}

TEST(seconds_round_to_the_nearest_unit)
{
    const double unit = 1.0 / (double)TKW_SECOND;
    assert_int_equal(tkw_seconds(1.4 * unit), 1);
    assert_int_equal(tkw_seconds(1.6 * unit), 2);
    assert_int_equal(tkw_seconds(-1.4 * unit), -1);
    assert_int_equal(tkw_seconds(-1.6 * unit), -2);
}

TEST(seconds_out_of_range_stop_at_never)
{
    assert_int_equal(tkw_seconds(1e300), TKW_NEVER);
    assert_int_equal(tkw_seconds(tkw_to_seconds(TKW_NEVER) * 1.000001), TKW_NEVER);
    assert_int_equal(tkw_seconds((double)INFINITY), TKW_NEVER);
    assert_int_equal(tkw_seconds(-1e300), -TKW_NEVER);
    assert_int_equal(tkw_seconds((double)NAN), -TKW_NEVER);
}

TEST(time_converts_back_to_seconds)
{
    assert_exactly(tkw_to_seconds(MS(1500)), 1.5);
    assert_exactly(tkw_to_seconds(-TKW_MINUTE), -60);
}

TEST(steps_add_up_from_zero)
{
    assert_int_equal(tkw_now(world), 0);
    for (int i = 0; i < 60; i++)
        assert_ok(tkw_step(world, TKW_SECOND / 60));
    assert_int_equal(tkw_now(world), TKW_SECOND);
}

TEST(a_system_sees_the_delta_and_the_time_at_which_the_step_ends)
{
    add_system(.update = keep_context);
    assert_ok(tkw_step(world, MS(100)));
    assert_ok(tkw_step(world, MS(250)));
    assert_int_equal(seen.ctx.delta, MS(250));
    assert_exactly(seen.ctx.dt, 0.25);
    assert_int_equal(seen.sum, MS(350));
}

TEST(a_step_of_zero_runs_the_systems)
{
    add_system(.update = keep_context);
    assert_ok(tkw_step(world, 0));
    assert_int_equal(seen.calls, 1);
}

TEST(a_negative_delta_is_refused_and_changes_nothing)
{
    add_system(.update = keep_context);
    spawn_numbered(100, TKW_TYPES(Health));
    const uint64_t before = tkw_hash(world);
    assert_refused(tkw_step(world, -1), TKW_ERROR_ARGUMENT, "delta");
    assert_refused(tkw_step(world, INT64_MIN), TKW_ERROR_ARGUMENT, "delta");
    assert_int_equal(seen.calls, 0);
    assert_int_equal(tkw_hash(world), before);
}

TEST(a_delta_that_would_overflow_is_refused)
{
    assert_ok(tkw_step(world, TKW_NEVER - TKW_SECOND));
    assert_refused(tkw_step(world, 2 * TKW_SECOND), TKW_ERROR_LIMIT, "delta");
    assert_refused(tkw_step(world, TKW_NEVER), TKW_ERROR_LIMIT, "delta");
    assert_int_equal(tkw_now(world), TKW_NEVER - TKW_SECOND);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
