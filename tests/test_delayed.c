/* Delayed systems: when deadlines fire, in what order, and how they repeat. */
#include "support/trace.h"

/* The first delay, and what `expired` returns. */
typedef struct {
    tkw_time first, next;
} Timer;
TKW_COMPONENT(Timer, TKW_FIELDS(Timer, TKW_TIME(first), TKW_TIME(next)));

static tkw_time first_delay(tkw_ctx *ctx, tkw_entity entity)
{
    return tkw_get(ctx->world, entity, Timer)->first;
}

static tkw_time count_firing(tkw_ctx *ctx, tkw_entity entity)
{
    seen.calls++;
    return tkw_get(ctx->world, entity, Timer)->next;
}

/* Notes "A@100": the entity, and the end of the step in milliseconds. */
static tkw_time note_firing(tkw_ctx *ctx, tkw_entity entity)
{
    note("%c@%d", name_of(entity), (int)(tkw_now(ctx->world) / TKW_MILLISECOND));
    return count_firing(ctx, entity);
}

static void add_timers(tkw_time (*expired)(tkw_ctx *, tkw_entity))
{
    add_system(.name = "timers", .query = {.all = TKW_TYPES(Timer), .none = TKW_TYPES(Frozen)},
               .delay = first_delay, .expired = expired);
}

static tkw_entity repeating(char letter, tkw_time first, tkw_time next)
{
    const tkw_entity e = named(letter, tkw_spawn(world));
    assert_ok(tkw_set(world, e, Timer, {first, next}));
    return e;
}

static tkw_entity once(char letter, int milliseconds)
{
    return repeating(letter, MS(milliseconds), TKW_NEVER);
}

static void step_until(int end, int step)
{
    while (tkw_now(world) < MS(end))
        assert_ok(tkw_step(world, MS(step)));
}

TEST(each_entity_has_its_own_deadline)
{
    add_timers(note_firing);
    once('A', 100);
    once('B', 150);
    step_until(1000, 50);
    assert_trace("A@100 B@150");
}

TEST(a_late_entity_counts_from_when_it_joined)
{
    add_timers(note_firing);
    once('A', 1000);
    step_until(500, 100);
    once('B', 1000);
    step_until(3000, 100);
    assert_trace("A@1000 B@1500");
}

TEST(a_late_entity_with_a_short_delay_overtakes)
{
    add_timers(note_firing);
    once('A', 1000);
    step_until(600, 100);
    once('B', 100);
    step_until(3000, 100);
    assert_trace("B@700 A@1000");
}

TEST(a_delay_of_zero_or_less_fires_in_the_next_run)
{
    add_timers(note_firing);
    once('A', 0);
    step_until(100, 100);
    repeating('B', INT64_MIN, TKW_NEVER);
    step_until(300, 100);
    assert_trace("A@100 B@200");
}

TEST(a_deadline_fires_in_the_first_step_that_ends_at_or_after_it)
{
    add_timers(note_firing);
    once('A', 100);
    once('B', 250);
    step_until(1000, 30);
    assert_trace("A@120 B@270");
}

TEST(deadlines_in_one_step_fire_in_order_of_deadline)
{
    add_timers(note_firing);
    once('A', 300);
    once('B', 100);
    once('C', 200);
    step_until(1000, 500);
    assert_trace("B@500 C@500 A@500");
}

TEST(a_destroyed_entity_does_not_fire)
{
    add_timers(note_firing);
    const tkw_entity a = once('A', 100);
    once('B', 300);
    step_until(50, 50);
    assert_ok(tkw_destroy(world, a));
    step_until(1000, 50);
    assert_trace("B@300");
}

TEST(a_deadline_repeats)
{
    add_timers(note_firing);
    repeating('A', MS(300), MS(300));
    step_until(1000, 100);
    assert_trace("A@300 A@600 A@900");
}

TEST(an_hour_is_exactly_216000_steps_of_a_sixtieth)
{
    add_timers(count_firing);
    repeating('A', TKW_HOUR, TKW_NEVER);
    int steps = 0;
    while (seen.calls == 0 && steps < 300000 && tkw_step(world, TKW_SECOND / 60) == TKW_OK)
        steps++;
    assert_int_equal(steps, 216000);
}

TEST(a_deadline_is_exact_to_the_unit_at_every_distance)
{
    add_timers(count_firing);
    for (int power = 1; power < 61; power++) {
        repeating('A', (INT64_C(1) << power) + power, TKW_NEVER);
        assert_ok(tkw_step(world, (INT64_C(1) << power) + power - 1));
        assert_int_equal(seen.calls, power - 1);
        assert_ok(tkw_step(world, 1));
        assert_int_equal(seen.calls, power);
    }
}

TEST(equal_deadlines_fire_in_order_of_arming)
{
    add_timers(note_firing);
    const tkw_entity d = named('D', tkw_spawn(world));
    once('A', 5000);
    once('B', 5000);
    step_until(4000, 100);
    once('C', 1000);
    step_until(4900, 100);
    assert_ok(tkw_set(world, d, Timer, {MS(100), TKW_NEVER}));
    step_until(5000, 100);
    assert_trace("A@5000 B@5000 C@5000 D@5000");
}

TEST(a_repeat_counts_from_its_deadline_and_so_does_not_drift)
{
    add_timers(note_firing);
    repeating('A', MS(100), MS(100));
    step_until(420, 30);
    assert_trace("A@120 A@210 A@300 A@420");
}

TEST(a_long_step_fires_repeats_in_order_among_the_other_deadlines)
{
    add_timers(note_firing);
    repeating('A', MS(100), MS(100));
    once('B', 250);
    once('C', 300);
    step_until(400, 400);
    assert_trace("A@400 A@400 B@400 C@400 A@400 A@400");
}

TEST(repeats_past_the_cap_carry_over)
{
    add_timers(count_firing);
    repeating('A', 1, 1);
    (void)tkw_step(world, TKW_MAX_REPEATS + 500);
    log_clear();
    assert_int_equal(seen.calls, TKW_MAX_REPEATS);
    assert_ok(tkw_step(world, 10));
    assert_int_equal(seen.calls, TKW_MAX_REPEATS + 510);
}

TEST(the_cap_on_repeats_is_for_each_deadline)
{
    add_timers(count_firing);
    repeating('A', 1, 1);
    repeating('B', 1, 1);
    repeating('C', TKW_MAX_REPEATS + 100, TKW_NEVER);
    (void)tkw_step(world, TKW_MAX_REPEATS + 500);
    log_clear();
    assert_int_equal(seen.calls, 2 * TKW_MAX_REPEATS + 1);
}

TEST(a_repeat_of_zero_or_less_waits_for_the_next_step)
{
    add_timers(note_firing);
    repeating('A', MS(10), 0);
    repeating('B', MS(20), INT64_MIN);
    step_until(200, 100);
    assert_ok(tkw_step(world, 0));
    assert_trace("A@100 B@100 A@200 B@200 A@200 B@200");
}

TEST(never_and_delays_past_the_end_of_time_do_not_fire)
{
    add_timers(count_firing);
    run_steps(1);
    repeating('A', TKW_NEVER, 0);
    repeating('B', TKW_NEVER - 1, 0);
    repeating('C', MS(1), TKW_NEVER - 1);
    run_steps(2);
    assert_ok(tkw_step(world, TKW_NEVER - TKW_SECOND));
    assert_int_equal(seen.calls, 1);
}

TEST(leaving_the_query_cancels_and_rejoining_asks_again)
{
    add_timers(note_firing);
    const tkw_entity a = once('A', 300);
    step_until(200, 100);
    assert_ok(tkw_add(world, a, Frozen));
    assert_ok(tkw_remove(world, a, Frozen));
    step_until(1000, 100);
    assert_trace("A@500");
}

TEST(changing_the_value_does_not_move_the_deadline)
{
    add_timers(note_firing);
    const tkw_entity a = once('A', 300);
    step_until(100, 100);
    assert_ok(tkw_set(world, a, Timer, {MS(50), TKW_NEVER}));
    step_until(1000, 100);
    assert_trace("A@300");
}

TEST(the_heir_of_a_slot_does_not_inherit_its_deadline)
{
    add_timers(note_firing);
    const tkw_entity a = once('A', 200);
    step_until(100, 100);
    assert_ok(tkw_destroy(world, a));
    once('B', 500);
    step_until(1000, 100);
    assert_trace("B@600");
}

static void choose_delay(tkw_ctx *ctx, tkw_entity entity)
{
    tkw_get(ctx->world, entity, Timer)->first = MS(300);
}

TEST(delay_is_asked_after_inserted)
{
    add_system(.query.all = TKW_TYPES(Timer), .inserted = choose_delay, .delay = first_delay,
               .expired = note_firing);
    once('A', 100);
    step_until(1000, 100);
    assert_trace("A@300");
}

static void destroy_it(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_destroy(ctx->world, entity));
}

static tkw_time destroy_and_repeat(tkw_ctx *ctx, tkw_entity entity)
{
    seen.calls++;
    destroy_it(ctx, entity);
    return MS(1);
}

TEST(delay_is_not_asked_for_an_entity_that_inserted_destroyed)
{
    add_system(.inserted = destroy_it, .delay = destroy_and_repeat, .expired = destroy_and_repeat);
    tkw_spawn(world);
    run_steps(3);
    assert_int_equal(seen.calls, 0);
}

TEST(an_entity_that_delay_destroyed_does_not_fire)
{
    add_system(.delay = destroy_and_repeat, .expired = destroy_and_repeat);
    tkw_spawn(world);
    run_steps(3);
    assert_int_equal(seen.calls, 1);
}

TEST(an_entity_that_expired_destroyed_does_not_repeat)
{
    add_timers(destroy_and_repeat);
    once('A', 10);
    step_until(200, 100);
    assert_int_equal(seen.calls, 1);
}

static tkw_time rejoin(tkw_ctx *ctx, tkw_entity entity)
{
    note_firing(ctx, entity);
    assert_ok(tkw_add(ctx->world, entity, Frozen));
    assert_ok(tkw_remove(ctx->world, entity, Frozen));
    return MS(100);
}

TEST(an_entity_that_rejoins_in_expired_has_only_its_new_deadline)
{
    add_timers(rejoin);
    once('A', 300);
    step_until(700, 100);
    assert_trace("A@300 A@600");
}

static tkw_time destroy_other(tkw_ctx *ctx, tkw_entity entity)
{
    if (tkw_alive(ctx->world, seen.other)) destroy_it(ctx, seen.other);
    return note_firing(ctx, entity);
}

TEST(an_entity_destroyed_just_before_its_turn_does_not_fire)
{
    add_timers(destroy_other);
    once('A', 100);
    seen.other = once('B', 100);
    once('C', 100);
    step_until(200, 100);
    assert_trace("A@100 C@100");
}

static tkw_time spawn_successor(tkw_ctx *ctx, tkw_entity entity)
{
    once((char)(name_of(entity) + 1), 0);
    return note_firing(ctx, entity);
}

TEST(an_entity_spawned_by_expired_waits_for_the_next_run)
{
    add_timers(spawn_successor);
    once('A', 0);
    step_until(300, 100);
    assert_trace("A@100 B@200 C@300");
}

static void spawn_timers_once(tkw_ctx *ctx)
{
    if (tkw_now(ctx->world) != MS(100)) return;
    once('A', 0);
    once('B', 100);
}

TEST(an_entity_that_joins_during_a_step_counts_from_the_end_of_that_step)
{
    add_system(.update = spawn_timers_once);
    add_timers(note_firing);
    step_until(300, 100);
    assert_trace("A@100 B@200");
}

static tkw_time twice_the_delay(tkw_ctx *ctx, tkw_entity entity)
{
    return 2 * first_delay(ctx, entity);
}

TEST(an_entity_has_a_deadline_in_each_delayed_system)
{
    add_timers(note_firing);
    add_system(.query.all = TKW_TYPES(Timer), .delay = twice_the_delay, .expired = note_firing);
    once('A', 200);
    const tkw_entity b = once('B', 300);
    step_until(100, 100);
    assert_ok(tkw_add(world, b, Frozen));
    step_until(1000, 100);
    assert_trace("A@200 A@400 B@600");
}

static tkw_time check_punctual(tkw_ctx *ctx, tkw_entity entity)
{
    const tkw_time deadline = first_delay(ctx, entity);
    assert_in_range(deadline, tkw_now(ctx->world) - ctx->delta + 1, tkw_now(ctx->world));
    assert_true(deadline >= seen.sum);
    seen.sum = deadline;
    return destroy_and_repeat(ctx, entity);
}

TEST(thousands_of_deadlines_fire_on_time_while_their_entities_move)
{
    enum { COUNT = 5000 };
    add_timers(check_punctual);
    for (uint32_t i = 0; i < COUNT; i++)
        repeating('A', 1 + (tkw_time)(scramble(i) >> (i % 24)), TKW_NEVER);
    for (uint32_t step = 0; tkw_now(world) <= UINT32_MAX; step++)
        assert_ok(tkw_step(world, scramble(step) % (uint32_t)MS(50)));
    assert_int_equal(seen.calls, COUNT);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
