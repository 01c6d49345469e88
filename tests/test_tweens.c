/* Tweens and their curves. */
#include <math.h>

#include "base/hash.h"
#include "base/maths.h"
#include "support/acting.h"

typedef struct {
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    float angle;
    int64_t i64;
    uint64_t u64;
    double f64;
    tkw_time time;
    Position corners[2];
} Numbers;

TKW_COMPONENT(Numbers, TKW_FIELDS(Numbers, i8, u8, i16, u16, i32, u32, TKW_ANGLE(angle), i64, u64,
                                  f64, TKW_TIME(time), TKW_STRUCT(corners, Position)));

TEST(a_tween_ends_exactly_on_its_target)
{
    const tkw_entity e = set_stage();
    const tkw_action tween = act(e, TKW_TWEEN_TO(Position, x, 100, TKW_SECOND));
    static const int expected[] = {30, 60, 90, 100, 100};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        step_ms(300);
        assert_x(e, expected[i]);
    }
    assert_ended(tween);
}

TEST(an_end_that_is_not_given_is_the_value_at_the_start)
{
    const tkw_entity e = set_stage();
    act(e,
        TKW_SERIAL(TKW_SET(Position, {10, 0}), TKW_TWEEN_FROM(Position, x, 50, MS(100)),
                   TKW_TWEEN_BY(Position, x, -30, MS(100)), TKW_TWEEN(Position, x, 4, 8, MS(100)),
                   TKW_TWEEN_TO(Position, x, 0, MS(100), .elapsed = MS(75)),
                   TKW_TWEEN_TO(Position, x, 9, 0)));
    step_ms(0);
    assert_x(e, 50);
    static const int expected[] = {30, 10, -5, 4, 6, 2, 9};
    for (size_t i = 0; i < LENGTH(expected); i++) {
        step_ms(50);
        assert_x(e, expected[i]);
    }
}

TEST(any_number_can_be_tweened_and_integers_round_and_stop_at_their_limits)
{
    const tkw_entity e = spawn_with(Numbers);
    assert_ok(tkw_set(world, e, Numbers, {.i8 = -100, .i16 = -3, .i64 = -8, .u64 = 8}));
    act(e,
        TKW_PARALLEL(
            TKW_TWEEN_BY(Numbers, i8, -40, MS(4)), TKW_TWEEN_TO(Numbers, u8, 400, MS(4)),
            TKW_TWEEN_TO(Numbers, i16, 0, MS(4)), TKW_TWEEN(Numbers, u16, 6, -2, MS(4)),
            TKW_TWEEN_TO(Numbers, i32, 5, MS(4)), TKW_TWEEN_TO(Numbers, u32, 8e9, MS(4)),
            TKW_TWEEN_BY(Numbers, i64, -1e30, MS(4)), TKW_TWEEN_BY(Numbers, u64, 1e30, MS(4)),
            TKW_TWEEN_TO(Numbers, f64, 0.1, MS(4)), TKW_TWEEN_TO(Numbers, time, TKW_SECOND, MS(4)),
            TKW_TWEEN_TO(Numbers, angle, 3, MS(4)), TKW_TWEEN_TO(Numbers, corners[1].y, 7, MS(4))));
    step_ms(1);
    Numbers got = value_of(e, Numbers);
    assert_true(got.i8 == -110 && got.u8 == 100 && got.i16 == -2 && got.u16 == 4 && got.i32 == 1);
    assert_true(got.u32 == 2000000000 && got.time == MS(250));
    assert_exactly(got.corners[1].y, 1.75);
    step_ms(3);
    got = value_of(e, Numbers);
    assert_true(got.i8 == INT8_MIN && got.u8 == UINT8_MAX && !got.i16 && !got.u16 && got.i32 == 5);
    assert_true(got.u32 == UINT32_MAX && got.i64 == INT64_MIN && got.u64 == UINT64_MAX);
    assert_exactly(got.f64, 0.1);
    assert_exactly(got.angle, 3);
    assert_exactly(got.corners[0].y + got.corners[1].x, 0);
}

TEST(the_curves_have_their_usual_values)
{
    static const double in_at_three_quarters[] = {0.5625, 0.421875, 0.316406, 0.237305, 0.617317,
                                                  0.176,  0.338562, 0.182590, 0.088,    0.527344};
    for (int curve = 0; curve < 10; curve++) {
        const tkw_ease in = (tkw_ease)(1 + 3 * curve);
        const double value = tkw_ease_at(in, 0.75);
        assert_true(fabs(value - in_at_three_quarters[curve]) < 1e-4);
        assert_exactly(tkw_ease_at(in + 1, 0.25), 1 - value);
        assert_exactly(tkw_ease_at(in + 2, 0.375), value / 2);
        assert_exactly(tkw_ease_at(in + 2, 0.625), 1 - value / 2);
    }
    assert_string_equal(tkw_ease_name(TKW_EASE_IN_OUT_BACK), "in_out_back");
    assert_exactly(tkw_ease_at((tkw_ease)31, 0.3), 0.3);
}

TEST(every_curve_is_unbroken_from_zero_to_one_and_has_the_same_bits_everywhere)
{
    uint64_t hash = 0;
    for (tkw_ease ease = 0; tkw_ease_name(ease); ease++) {
        double last = 0;
        for (int i = -1; i <= 2001; i++) {
            const double value = tkw_ease_at(ease, i / 2000.0);
            assert_true(fabs(value - last) < 0.04);
            hash = tw_hash_word(hash, tw_bits_of(last = value));
        }
        assert_exactly(last, 1);
        assert_exactly(tkw_ease_at(ease, (double)NAN), 0);
    }
    assert_int_equal(hash, 0x1dee9e1c7ef817a4U);
}

TEST(tweens_of_mixed_curves_follow_their_own)
{
    enum { COUNT = 2 * (TKW_EASE_IN_OUT_BOUNCE + 1) };
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Position));
    for (int i = 0; i < COUNT; i++)
        act(entities[i], TKW_TWEEN_TO(Position, x, 1, 1024, .ease = (tkw_ease)(i / 2)));
    for (int step = 1; step <= 8; step++) {
        assert_ok(tkw_step(world, 128));
        for (int i = 0; i < COUNT; i++)
            assert_x(entities[i], (float)tkw_ease_at((tkw_ease)(i / 2), step / 8.0));
    }
}

TEST(tweens_follow_their_values_as_storage_moves_them)
{
    enum { COUNT = 3000, STEPS = 64 };
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Position));
    for (int i = 0; i < COUNT; i++)
        act(entities[i], TKW_TWEEN(Position, x, i, i + STEPS, MS(STEPS)));
    for (int step = 1; step < STEPS; step++) {
        for (uint32_t i = 0; step < 16 && i < 200; i++) {
            const tkw_entity e = entities[scramble((uint32_t)step * 200 + i) % COUNT];
            if (tkw_alive(world, e))
                assert_ok(i % 2 ? tkw_destroy(world, e) : tkw_add(world, e, Velocity));
        }
        step_ms(1);
        for (int i = 0; i < COUNT; i++)
            if (tkw_alive(world, entities[i])) assert_x(entities[i], i + step);
    }
}

TEST(among_many_tweens_just_those_whose_values_have_gone_are_cancelled)
{
    enum { COUNT = 200 };
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Position));
    tkw_action tweens[COUNT];
    for (int i = 0; i < COUNT; i++)
        tweens[i] = act(NO_ENTITY, TKW_TWEEN_TO(Position, x, 100, MS(100), .target = entities[i]));
    step_ms(10);
    step_ms(10);
    assert_ok(tkw_remove(world, entities[70], Position));
    assert_ok(tkw_destroy(world, entities[130]));
    const tkw_entity heir = spawn_with(Position, Number); /* of its index, and then of its row */
    step_ms(10);
    for (int i = 0; i < COUNT; i++)
        assert_state(tweens[i], i == 70 || i == 130 ? TKW_ACTION_ENDED : TKW_ACTION_RUNNING);
    assert_x(entities[131], 30);
    assert_x(heir, 0);
}

TEST(a_tween_whose_component_goes_is_cancelled_and_its_list_goes_on)
{
    const tkw_entity e = set_stage();
    for (int step = 10; step <= 1000; step *= 100) {
        assert_ok(tkw_add(world, e, Position));
        act(e, TKW_SERIAL(TKW_TWEEN_TO(Position, x, 1, MS(100), HEARD("t")), TKW_ADD(Frozen)));
        step_ms(10);
        assert_ok(tkw_remove(world, e, Position));
        step_ms(step);
        assert_trace("t:started t:cancelled t:finished");
        assert_true(tkw_has(world, e, Frozen));
        assert_ok(tkw_remove(world, e, Frozen));
    }
}

TEST(a_tween_of_a_component_that_is_not_there_says_so)
{
    act(set_stage(), TKW_SERIAL(TKW_TWEEN_TO(Health, points, 1, MS(100)), SAY("a")));
    step_ms(10);
    assert_logged_once(TKW_ERROR_MISSING, "tween(Health.points)", "entity 1v1", "add it first");
    assert_trace("a@0");
}

TEST(cancelling_leaves_the_field_and_completing_puts_it_on_the_target)
{
    const tkw_entity e = set_stage();
    const tkw_action x = act(e, TKW_TWEEN_TO(Position, x, 100, MS(100)));
    const tkw_action y = act(e, TKW_TWEEN_TO(Position, y, 100, MS(100)));
    step_ms(25);
    assert_ok(tkw_action_cancel(world, x));
    assert_ok(tkw_action_complete(world, y));
    assert_exactly(value_of(e, Position).y, 100);
    step_ms(25);
    assert_x(e, 25);
}

TEST(a_tween_that_loses_a_race_does_not_undo_what_the_winner_wrote)
{
    const tkw_entity e = set_stage();
    act(e, TKW_RACE(TKW_TWEEN_TO(Position, x, 100, MS(100)),
                    TKW_SERIAL(TKW_WAIT(MS(30)), TKW_SET(Position, {-1, 0}))));
    step_to(40, 20);
    assert_x(e, -1);
}

TEST(of_two_tweens_of_one_field_the_later_to_start_shows)
{
    const tkw_entity e = set_stage();
    act(e, TKW_TWEEN(Position, x, 0, 100, MS(100)));
    act(e, TKW_TWEEN(Position, x, 0, -100, MS(100)));
    step_ms(50);
    assert_x(e, -50);
}

static void note_x(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity;
    note("%g", (double)((const Position *)value)->x);
}

TEST(a_tweens_writes_are_changes)
{
    const tkw_entity e = named('A', set_stage());
    add_system(.changed = TKW_TYPES(Position), .each = note_each);
    step_ms(0);
    assert_trace(":A");
    tkw_observer_add(world, &(tkw_observer_desc){TKW_TYPE_OF(Position), .changed = note_x});
    act(e, TKW_TWEEN(Position, x, 10, 30, MS(20)));
    step_to(40, 10);
    assert_trace("10 20 :A 30 :A");
}

/* Runs `later` beside a tween that takes x from 0 to 64 in 400 ms, at several step lengths. */
static void assert_x_at_600(tkw_action_desc later, double expected)
{
    static const int steps[] = {1, 40, 150, 200, 300, 600};
    for (size_t i = 0; i < 4 * LENGTH(steps); i++) {
        reopen_world();
        const tkw_entity e = set_stage(), owner = i & 1 ? tkw_spawn(world) : e;
        if (i & 2) act(e, later);
        act(owner, TKW_TWEEN(Position, x, 0, 64, MS(400), .target = e));
        if (!(i & 2)) act(e, later);
        step_to(600, steps[i / 4]);
        assert_x(e, expected);
    }
}

TEST(a_tween_starts_from_its_fields_value_at_its_own_moment)
{
    const tkw_action_desc wait = TKW_WAIT(MS(200));
    assert_x_at_600(TKW_SERIAL(wait, TKW_TWEEN_TO(Position, x, 0, MS(800))), 16);
    assert_x_at_600(TKW_SERIAL(wait, TKW_TWEEN_BY(Position, x, 8, MS(800))), 36);
    assert_x_at_600(TKW_SERIAL(wait, TKW_TWEEN_FROM(Position, x, 8, MS(800))), 20);
    assert_x_at_600(TKW_SERIAL(TKW_WAIT(MS(400)), TKW_TWEEN_TO(Position, x, 0, MS(400))), 32);
}

TEST(a_write_counts_for_a_tweens_start_until_the_running_tween_moves_on)
{
    const tkw_action_desc set = TKW_SET(Position, {100, 0}), wait = TKW_WAIT(MS(100));
    const tkw_action_desc by = TKW_TWEEN_BY(Position, x, 8, MS(800));
    assert_x_at_600(TKW_SERIAL(wait, wait, set, by), 104);
    assert_x_at_600(TKW_SERIAL(wait, set, wait, by), 36);
    assert_x_at_600(TKW_SERIAL(wait, TKW_TWEEN_TO(Position, x, 100, MS(100)), by), 104);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
