/* Phases, fixed steps, and the order of systems. */
#include <stdio.h>

#include "support/timeline.h"

#define add_noted(text, ...) \
    add_system(.name = text, .user = label(text), .update = note_update, __VA_ARGS__)
#define try_phase(...) tkw_phase_add(world, &(tkw_phase_desc){__VA_ARGS__})

TEST(the_built_in_phases_run_in_their_order)
{
    add_noted("render", .phase = TKW_PHASE_RENDER);
    add_noted("late", .phase = TKW_PHASE_LATE);
    add_noted("update", .phase = NULL);
    add_noted("input", .phase = TKW_PHASE_INPUT);
    run_steps(1);
    assert_trace("input update late render");
}

TEST(a_new_phase_goes_next_to_its_neighbour_or_last)
{
    add_phase(.name = "last");
    add_phase(.name = "first", .before = TKW_PHASE_INPUT);
    add_phase(.name = "physics", .after = TKW_PHASE_UPDATE);
    add_noted("last", .phase = "last");
    add_noted("late", .phase = TKW_PHASE_LATE);
    add_noted("physics", .phase = "physics");
    add_noted("update", .phase = TKW_PHASE_UPDATE);
    add_noted("first", .phase = "first");
    run_steps(1);
    assert_trace("first update physics late last");
}

static void add_phases_around(tkw_ctx *ctx)
{
    note_update(ctx);
    if (seen.calls++) return;
    add_phase(.name = "early", .before = TKW_PHASE_INPUT);
    add_phase(.name = "next", .after = TKW_PHASE_UPDATE, .fixed = true, .period = MS(1));
    add_noted("early", .phase = "early");
    add_noted("next", .phase = "next");
}

TEST(a_phase_added_during_a_step_first_runs_in_the_next)
{
    add_system(.user = label("adder"), .update = add_phases_around);
    add_noted("late", .phase = TKW_PHASE_LATE);
    run_steps(2);
    assert_trace("adder late early adder next late");
}

TEST(an_unknown_phase_is_refused_wherever_it_is_named)
{
    assert_not_added(.phase = "dusk", .update = note_update);
    assert_logged_once(TKW_ERROR_NAME, "\"dusk\"", "tkw_phase_add");
    assert_refused(try_phase(.name = "night", .after = "dusk"), TKW_ERROR_NAME, "\"dusk\"");
    assert_refused(tkw_phase_run(world, "dusk", 0, NULL), TKW_ERROR_NAME, "\"dusk\"");
    assert_int_equal(tkw_phase_progress(world, "dusk").runs, 0);
    assert_logged_once(TKW_ERROR_NAME, "\"dusk\"");
}

TEST(a_fixed_phase_with_a_period_of_zero_is_refused)
{
    assert_refused(try_phase(.name = "physics", .fixed = true), TKW_ERROR_ARGUMENT, "\"physics\"",
                   ".period above zero");
}

TEST(a_faulty_phase_is_refused)
{
    assert_refused(tkw_phase_add(world, NULL), TKW_ERROR_ARGUMENT, ".name");
    assert_refused(try_phase(.name = TKW_PHASE_LATE), TKW_ERROR_NAME, "already");
    assert_refused(try_phase(.name = "p", .before = "late", .after = "input"), TKW_ERROR_ARGUMENT,
                   "both");
    assert_refused(try_phase(.name = "p", .period = 1), TKW_ERROR_ARGUMENT, ".fixed");
    assert_refused(try_phase(.name = "p", .fixed = true, .period = 1, .max_runs = -1),
                   TKW_ERROR_ARGUMENT, ".max_runs");
    assert_refused(try_phase(.name = "p", .fixed = true, .period = 1, .passive = true),
                   TKW_ERROR_ARGUMENT, ".passive");
}

static void add_fixed(int period, int max_runs)
{
    add_phase(.name = "fixed", .fixed = true, .period = MS(period), .max_runs = max_runs);
}

TEST(a_fixed_second_runs_ten_times_in_ten_seconds)
{
    add_fixed(1000, 0);
    add_system(.phase = "fixed", .update = note_update);
    assert_ok(tkw_step(world, 10 * TKW_SECOND));
    assert_int_equal(tkw_phase_progress(world, "fixed").runs, 10);
    assert_int_equal(tkw_phase_progress(world, "fixed").dropped, 0);
}

TEST(a_fixed_phase_stops_at_its_cap_and_says_what_it_dropped)
{
    add_fixed(1000, 3);
    add_system(.phase = "fixed", .update = note_time);
    assert_status(tkw_step(world, MS(10500)), TKW_ERROR_BEHIND);
    assert_int_equal(tkw_phase_progress(world, "fixed").dropped, MS(7000));
    assert_ok(tkw_step(world, MS(500)));
    assert_int_equal(tkw_phase_progress(world, "fixed").dropped, 0);
    assert_trace("1000/1000 2000/1000 3000/1000 4000/1000");
}

TEST(the_fraction_is_what_is_left_of_a_period_and_stays_below_one)
{
    add_fixed(100, 0);
    assert_ok(tkw_step(world, MS(25)));
    assert_exactly(tkw_phase_progress(world, "fixed").fraction, 0.25);
    assert_ok(tkw_step(world, MS(125)));
    assert_exactly(tkw_phase_progress(world, "fixed").fraction, 0.5);
    assert_ok(tkw_step(world, MS(50) - 1));
    assert_true(tkw_phase_progress(world, "fixed").fraction < 1);
}

TEST(each_run_of_a_fixed_phase_goes_through_all_its_systems)
{
    add_fixed(10, 0);
    add_noted("a", .phase = "fixed");
    add_noted("b", .phase = "fixed");
    step_to(20, 20);
    assert_trace("a b a b");
}

static tkw_time spawn_next(tkw_ctx *ctx, tkw_entity entity)
{
    if (name_of(entity) < 'D') spawn_lasting((char)(name_of(entity) + 1), 45);
    return note_expiry(ctx, entity);
}

TEST(deadlines_and_intervals_in_a_fixed_phase_do_not_depend_on_the_frame_rate)
{
    static const int frames[] = {1, 7, 20, 33, 250};
    for (size_t i = 0; i < LENGTH(frames); i++) {
        reopen_world();
        add_fixed(20, 0);
        add_delayed(.phase = "fixed", .expired = spawn_next);
        add_system(.phase = "fixed", .interval = MS(110), .update = note_time);
        spawn_lasting('A', 30);
        step_to(250, frames[i]);
        assert_trace("A@40 B@100 120/120 C@160 D@220 220/100");
    }
}

TEST(a_fixed_phase_follows_the_scale_and_pause_of_its_clock)
{
    add_fixed(100, 0);
    add_system(.phase = "fixed", .update = note_time);
    assert_ok(tkw_clock_set_scale(world, NULL, 0.5));
    step_to(300, 100);
    assert_ok(tkw_clock_pause(world, NULL, true));
    step_to(1000, 100);
    assert_trace("100/100");
    assert_exactly(tkw_phase_progress(world, "fixed").fraction, 0.5);
}

TEST(a_system_in_a_fixed_phase_cannot_name_a_clock)
{
    add_fixed(100, 0);
    assert_not_added(.phase = "fixed", .clock = TKW_CLOCK_REAL, .update = note_time);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".clock", "\"fixed\"");
}

TEST(only_a_fixed_phase_has_progress)
{
    assert_int_equal(tkw_phase_progress(world, NULL).runs, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "\"update\"", "not .fixed");
}

TEST(a_system_moves_up_to_just_before_the_first_that_must_follow_it)
{
    add_noted("a", .phase = NULL);
    add_noted("b", .after = {"e"});
    add_noted("c", .phase = NULL);
    add_noted("d", .before = {"c", "b"});
    add_noted("e", .phase = NULL);
    run_steps(1);
    assert_trace("a d e b c");
}

TEST(a_constraint_counts_while_the_system_that_it_names_exists)
{
    add_noted("a", .after = {"c"});
    add_noted("b", .phase = NULL);
    run_steps(1);
    assert_trace("a b");
    const tkw_system c = add_noted("c", .after = {"b"});
    run_steps(1);
    assert_trace("b c a");
    assert_ok(tkw_system_remove(world, c));
    run_steps(1);
    assert_trace("a b");
}

TEST(constraints_are_copied_and_may_have_gaps)
{
    char name[] = "b";
    add_noted("a", .after = {NULL, name});
    name[0] = '?';
    add_noted("b", .phase = NULL);
    run_steps(1);
    assert_trace("b a");
}

TEST(a_cycle_is_refused_and_names_its_systems)
{
    add_noted("aim", .before = {"fire"});
    add_noted("idle", .before = {"aim"});
    add_noted("fire", .before = {"reload"});
    assert_not_added(.name = "reload", .before = {"aim"}, .update = note_update);
    assert_logged_once(TKW_ERROR_ARGUMENT, "cycle",
                       "\"aim\" before \"fire\" before \"reload\" before \"aim\"");
    assert_int_equal(tkw_system_find(world, "reload").id, 0);
    run_steps(1);
    assert_trace("idle aim fire");
}

TEST(a_system_cannot_follow_itself)
{
    assert_not_added(.name = "a", .after = {"a"}, .update = note_update);
    assert_logged_once(TKW_ERROR_ARGUMENT, "cycle", "\"a\" before \"a\"");
}

TEST(a_constraint_may_agree_with_the_phases_but_not_contradict_them)
{
    add_noted("draw", .phase = TKW_PHASE_RENDER);
    add_noted("move", .before = {"draw"});
    assert_not_added(.name = "tidy", .after = {"draw"}, .update = note_update);
    assert_logged_once(TKW_ERROR_ARGUMENT, "\"draw\"", "\"tidy\"", "\"render\"", "\"update\"");
}

static void check_descending(tkw_ctx *ctx)
{
    assert_int_equal(ctx->system.id, seen.sum--);
}

TEST(a_long_chain_is_ordered_and_a_long_cycle_refused)
{
    enum { COUNT = 200 };
    char name[16], next[16];
    for (int i = 0; i < COUNT; i++) {
        (void)snprintf(name, sizeof name, "s%d", i);
        (void)snprintf(next, sizeof next, "s%d", i + 1);
        seen.sum = add_system(.name = name, .after = {next}, .update = check_descending).id;
    }
    assert_not_added(.name = next, .after = {"s0"}, .update = note_update);
    assert_logged_once(TKW_ERROR_ARGUMENT, "cycle", "\"s0\"", "drop one");
    run_steps(1);
    assert_int_equal(seen.sum, 0);
}

TEST(a_phase_tells_its_clock_and_kind_and_an_unknown_one_is_zeros)
{
    assert_ok(tkw_clock_add(world, "slow"));
    add_phase(.name = "physics", .clock = "slow", .fixed = true, .period = MS(10));
    const tkw_phase_desc physics = tkw_phase_get(world, "physics");
    assert_string_equal(physics.clock, "slow");
    assert_true(physics.fixed);
    assert_int_equal(physics.period, MS(10));
    assert_string_equal(tkw_phase_get(world, NULL).name, TKW_PHASE_UPDATE);
    assert_null(tkw_phase_get(world, "chemistry").name);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
