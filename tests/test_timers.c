/* Timers: firing, owners, payloads and handles. */
#include <string.h>

#include "support/timeline.h"

/* Notes "7@100": the payload, and the time on the timer's clock. */
static void ring(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer;
    note("%d@%d", ((const Number *)payload)->value, in_ms(ctx->now));
    seen.calls++;
    seen.ctx = *ctx;
    seen.entity = owner;
}

static void add_ringing(void (*fire)(tkw_ctx *, tkw_timer, tkw_entity, const void *))
{
    add_callback(.name = "ring", .fire = fire, .user = &seen, .payload = TKW_TYPE_OF(Number));
}

#define start(number, ...) \
    start_timer(.callback = "ring", .payload = &(Number){number}, __VA_ARGS__)

TEST(a_timer_fires_once_and_knows_how_late_it_is)
{
    add_ringing(ring);
    const tkw_timer timer = start(1, .delay = MS(100));
    step_to(30, 30);
    assert_int_equal(tkw_timer_left(world, timer), MS(70));
    step_to(600, 30);
    assert_trace("1@120");
    assert_int_equal(seen.ctx.due, MS(100));
    assert_int_equal(seen.ctx.late, MS(20));
    assert_ptr_equal(seen.ctx.user, &seen);
    assert_int_equal(tkw_timer_left(world, timer), TKW_NEVER);
}

TEST(a_repeat_does_not_drift)
{
    add_ringing(ring);
    start(1, .delay = MS(100), .repeat = true);
    step_to(420, 30);
    assert_trace("1@120 1@210 1@300 1@420");
}

TEST(a_period_may_differ_from_the_first_delay)
{
    add_ringing(ring);
    start(1, .repeat = true, .period = MS(300));
    step_to(600, 100);
    assert_trace("1@100 1@300 1@600");
}

TEST(timers_fire_by_due_time_then_arming_and_before_any_system)
{
    add_ringing(ring);
    add_system(.phase = TKW_PHASE_INPUT, .update = note_time);
    start(1, .delay = MS(200), .repeat = true);
    start(2, .delay = MS(400));
    start(3, .delay = MS(100));
    step_to(500, 500);
    assert_trace("3@500 1@500 2@500 1@500 500/500");
}

TEST(repeats_past_the_cap_carry_over)
{
    add_ringing(ring);
    start(1, .delay = 1, .repeat = true);
    assert_ok(tkw_step(world, TKW_MAX_REPEATS + 5));
    assert_int_equal(seen.calls, TKW_MAX_REPEATS);
    assert_ok(tkw_step(world, 0));
    assert_int_equal(seen.calls, TKW_MAX_REPEATS + 5);
}

TEST(a_timer_follows_its_clock)
{
    add_ringing(ring);
    assert_ok(tkw_clock_add(world, "fast"));
    assert_ok(tkw_clock_set_scale(world, "fast", 2));
    assert_ok(tkw_clock_pause(world, NULL, true));
    start(1, .delay = 0);
    start(2, .delay = MS(400), .clock = "fast");
    step_to(200, 100);
    assert_trace("2@400");
}

TEST(a_paused_timer_keeps_its_time_left)
{
    add_ringing(ring);
    const tkw_timer timer = start(1, .delay = MS(300));
    step_to(100, 100);
    assert_ok(tkw_timer_pause(world, timer, true));
    step_to(1000, 100);
    assert_true(tkw_timer_paused(world, timer));
    assert_int_equal(tkw_timer_left(world, timer), MS(200));
    assert_ok(tkw_timer_pause(world, timer, false));
    step_to(2000, 100);
    assert_trace("1@1200");
}

static void pause_itself(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    ring(ctx, timer, owner, payload);
    assert_ok(tkw_timer_pause(ctx->world, timer, true));
}

TEST(a_timer_paused_in_its_own_callback_has_fired_once)
{
    add_ringing(pause_itself);
    const tkw_timer repeating = start(1, .delay = MS(100), .repeat = true);
    const tkw_timer single = start(2, .delay = MS(100));
    step_to(1000, 100);
    assert_trace("1@100 2@100");
    assert_int_equal(tkw_timer_left(world, single), TKW_NEVER);
    assert_ok(tkw_timer_pause(world, repeating, false));
    step_to(3000, 1000);
    assert_trace("1@2000");
}

static void replace_itself(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    assert_ok(tkw_timer_cancel(ctx->world, timer));
    start(((const Number *)payload)->value + 1, .delay = 0);
    ring(ctx, timer, owner, payload);
}

TEST(a_timer_started_by_a_callback_waits_for_the_next_step_even_in_the_same_slot)
{
    add_ringing(replace_itself);
    start(1, .delay = MS(10), .repeat = true);
    step_to(300, 100);
    assert_trace("1@100 2@200 3@300");
}

static void start_a_crowd(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    if (!seen.calls) {
        assert_ok(tkw_clock_add(ctx->world, "new"));
        for (int i = 0; i < 1000; i++)
            start(2, .clock = i % 2 ? "new" : TKW_CLOCK_REAL);
    }
    ring(ctx, timer, owner, payload);
}

TEST(a_payload_holds_while_its_callback_adds_clocks_and_timers)
{
    add_ringing(start_a_crowd);
    start(1, .delay = 0);
    run_steps(1);
    assert_trace("1@1");
    run_steps(1);
    assert_int_equal(seen.calls, 1001);
}

TEST(an_ended_handle_never_reaches_the_heir_of_its_slot)
{
    add_ringing(ring);
    const tkw_timer old = start(1, .delay = MS(100));
    assert_ok(tkw_timer_cancel(world, old));
    start(2, .delay = MS(100));
    assert_ok(tkw_timer_cancel(world, old));
    assert_refused(tkw_timer_pause(world, old, true), TKW_ERROR_HANDLE, "has ended");
    assert_int_equal(tkw_timer_left(world, old), TKW_NEVER);
    step_to(100, 100);
    assert_trace("2@100");
}

TEST(cancelling_no_timer_is_fine_and_a_forged_one_is_refused)
{
    assert_ok(tkw_timer_cancel(world, (tkw_timer){0, 0}));
    assert_refused(tkw_timer_cancel(world, (tkw_timer){7, 1}), TKW_ERROR_HANDLE, "never issued");
    assert_false(tkw_timer_paused(world, (tkw_timer){7, 1}));
}

TEST(timers_end_with_their_owner)
{
    add_ringing(ring);
    const tkw_entity doomed = tkw_spawn(world), survivor = tkw_spawn(world);
    start(1, .delay = MS(100), .owner = doomed);
    const tkw_timer middle = start(2, .delay = MS(100), .owner = doomed);
    assert_ok(tkw_timer_pause(world, start(3, .delay = MS(100), .owner = doomed), true));
    assert_ok(tkw_timer_cancel(world, middle));
    start(4, .delay = MS(100), .owner = survivor);
    assert_ok(tkw_settle(world));
    assert_ok(tkw_destroy(world, doomed));
    step_to(500, 100);
    assert_trace("4@100");
    assert_same(seen.entity, survivor);
}

static void destroy_owner(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    assert_ok(tkw_destroy(ctx->world, owner));
    ring(ctx, timer, owner, payload);
}

TEST(a_callback_that_destroys_the_owner_ends_its_other_timers)
{
    add_ringing(destroy_owner);
    const tkw_entity owner = tkw_spawn(world);
    start(1, .delay = MS(10), .repeat = true, .owner = owner);
    start(2, .delay = MS(20), .owner = owner);
    step_to(200, 100);
    assert_trace("1@100");
}

static void start_for_leaver(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx;
    assert_int_equal(start(1, .owner = entity).index, 0);
}

TEST(an_entity_that_is_being_destroyed_cannot_take_a_timer)
{
    add_ringing(ring);
    add_system(.removed = start_for_leaver);
    const tkw_entity owner = tkw_spawn(world);
    run_steps(1);
    assert_ok(tkw_destroy(world, owner));
    run_steps(1);
    assert_trace("");
}

static void keep_health(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)ctx, (void)timer, (void)owner;
    note("%d", payload ? ((const Health *)payload)->points : -1);
}

TEST(a_payload_is_a_copy_or_the_defaults_or_null)
{
    char name[] = "health";
    add_callback(.name = name, .fire = keep_health, .payload = TKW_TYPE_OF(Health));
    add_callback(.name = "none", .fire = keep_health);
    name[0] = '?';
    Health health = {7};
    start_timer(.callback = "health", .payload = &health);
    health.points++;
    start_timer(.callback = "health");
    start_timer(.callback = "none");
    run_steps(1);
    assert_trace("7 100 -1");
}

typedef struct {
    int8_t small;
    int64_t large;
} Padded;
TKW_COMPONENT(Padded, TKW_FIELDS(Padded, small, large));

static uint64_t hash_with_timer(tkw_time delay, int8_t small, int padding)
{
    reopen_world();
    add_callback(.name = "padded", .fire = keep_health, .payload = TKW_TYPE_OF(Padded));
    Padded payload;
    memset(&payload, padding, sizeof payload);
    payload.small = small;
    payload.large = 0;
    start_timer(.callback = "padded", .delay = delay, .payload = &payload);
    return tkw_hash(world);
}

TEST(the_hash_has_due_times_and_payloads_but_no_padding)
{
    const uint64_t hash = hash_with_timer(5, 1, 0);
    assert_int_equal(hash_with_timer(5, 1, 0xff), hash);
    assert_int_not_equal(hash_with_timer(6, 1, 0), hash);
    assert_int_not_equal(hash_with_timer(5, 2, 0), hash);
}

TEST(registering_a_callback_leaves_the_hash_alone)
{
    const uint64_t hash = tkw_hash(world);
    add_ringing(ring);
    assert_int_equal(tkw_hash(world), hash);
}

#define assert_not_started(...) assert_int_equal(start_timer(__VA_ARGS__).index, 0)

TEST(a_repeating_timer_with_a_period_of_zero_is_refused)
{
    add_ringing(ring);
    assert_not_started(.callback = "ring", .repeat = true);
    assert_logged_once(TKW_ERROR_ARGUMENT, "\"ring\"", "period of zero");
}

TEST(a_timer_past_the_end_of_time_is_refused)
{
    add_ringing(ring);
    run_steps(1);
    assert_not_started(.callback = "ring", .delay = TKW_NEVER - 1);
    assert_logged_once(TKW_ERROR_LIMIT, "overflow");
    assert_not_started(.callback = "ring", .repeat = true, .period = TKW_NEVER - 1);
    assert_logged_once(TKW_ERROR_LIMIT, "overflow");
}

TEST(a_faulty_timer_is_refused)
{
    add_callback(.name = "bare", .fire = keep_health);
    assert_int_equal(tkw_timer_start(world, NULL).index, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".callback");
    assert_not_started(.callback = "bell");
    assert_logged_once(TKW_ERROR_NAME, "\"bell\"", "tkw_timer_register");
    assert_not_started(.callback = "bare", .clock = "moon");
    assert_logged_once(TKW_ERROR_NAME, "\"moon\"");
    assert_not_started(.callback = "bare", .delay = -1);
    assert_logged_once(TKW_ERROR_ARGUMENT, "negative");
    assert_not_started(.callback = "bare", .period = 1);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".repeat");
    assert_not_started(.callback = "bare", .payload = &seen);
    assert_logged_once(TKW_ERROR_ARGUMENT, ".payload");
    assert_not_started(.callback = "bare", .owner = {5, 1});
    assert_logged_once(TKW_ERROR_HANDLE, "never issued");
}

#define try_callback(...) tkw_timer_register(world, &(tkw_timer_callback){__VA_ARGS__})

TEST(a_faulty_callback_is_refused)
{
    add_ringing(ring);
    assert_refused(try_callback(.name = "ring", .fire = ring), TKW_ERROR_NAME, "already");
    assert_refused(try_callback(.name = "mute"), TKW_ERROR_ARGUMENT, ".fire");
    assert_refused(try_callback(.name = "big", .fire = ring, .payload = TKW_TYPE_OF(Grid)),
                   TKW_ERROR_ARGUMENT, "Grid", "48 bytes");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
