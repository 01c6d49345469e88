/* One member's deadline: reading and changing it, from outside and from inside callbacks. */
#include "support/timeline.h"

static tkw_system delayed;

#define assert_left(entity, span) assert_int_equal(tkw_deadline_left(world, delayed, entity), span)

/* A plain delayed system with one announced member, A, at time zero. */
static tkw_entity begin_with_one(int milliseconds)
{
    delayed = add_delayed(.name = "fuse", .expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', milliseconds);
    assert_ok(tkw_step(world, 0));
    return a;
}

TEST(the_time_left_counts_down_from_the_announcement)
{
    delayed = add_delayed(.expired = note_expiry);
    const tkw_entity a = spawn_lasting('A', 300);
    assert_left(a, TKW_NEVER);
    step_to(100, 100);
    assert_left(a, MS(200));
    step_to(300, 100);
    assert_left(a, TKW_NEVER);
}

TEST(setting_counts_from_now_and_replaces_the_deadline)
{
    const tkw_entity a = begin_with_one(300);
    step_to(100, 100);
    assert_ok(tkw_deadline_set(world, delayed, a, MS(500)));
    step_to(1000, 100);
    assert_ok(tkw_deadline_set(world, delayed, a, INT64_MIN));
    step_to(2000, 100);
    assert_trace("A@600 A@1100");
}

TEST(setting_goes_behind_an_equal_deadline)
{
    const tkw_entity a = begin_with_one(300);
    spawn_lasting('B', 300);
    step_to(100, 100);
    assert_ok(tkw_deadline_set(world, delayed, a, MS(200)));
    step_to(300, 100);
    assert_trace("B@300 A@300");
}

TEST(extending_moves_the_deadline_either_way_but_not_into_the_past)
{
    const tkw_entity a = begin_with_one(300);
    step_to(100, 100);
    assert_ok(tkw_deadline_extend(world, delayed, a, MS(400)));
    assert_left(a, MS(600));
    assert_ok(tkw_deadline_extend(world, delayed, a, MS(-100)));
    assert_left(a, MS(500));
    assert_ok(tkw_deadline_extend(world, delayed, a, INT64_MIN));
    step_to(200, 100);
    assert_int_equal(seen.ctx.due, MS(100));
}

TEST(a_cancelled_deadline_cannot_be_extended_or_paused)
{
    const tkw_entity a = begin_with_one(300);
    assert_ok(tkw_deadline_cancel(world, delayed, a));
    assert_ok(tkw_deadline_extend(world, delayed, a, MS(1)));
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    assert_false(tkw_deadline_paused(world, delayed, a));
    step_to(1000, 100);
    assert_trace("");
}

TEST(a_paused_deadline_keeps_its_time_left)
{
    const tkw_entity a = begin_with_one(300);
    step_to(100, 100);
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    step_to(500, 100);
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    step_to(1000, 100);
    assert_left(a, MS(200));
    assert_ok(tkw_deadline_pause(world, delayed, a, false));
    step_to(2000, 100);
    assert_trace("A@1200");
}

TEST(a_paused_deadline_stays_paused_when_it_is_set_or_extended)
{
    const tkw_entity a = begin_with_one(300);
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    assert_ok(tkw_deadline_set(world, delayed, a, MS(50)));
    step_to(500, 100);
    assert_ok(tkw_deadline_extend(world, delayed, a, MS(20)));
    step_to(1000, 100);
    assert_true(tkw_deadline_paused(world, delayed, a));
    assert_left(a, MS(70));
}

TEST(a_deadline_can_be_changed_before_the_announcement)
{
    delayed = add_delayed(.expired = note_expiry, .inserted = note_inserted);
    assert_ok(tkw_deadline_set(world, delayed, spawn_lasting('A', 900), MS(100)));
    assert_ok(tkw_deadline_extend(world, delayed, spawn_lasting('B', 100), MS(100)));
    assert_ok(tkw_deadline_pause(world, delayed, spawn_lasting('C', 100), true));
    assert_ok(tkw_deadline_cancel(world, delayed, spawn_lasting('D', 100)));
    assert_trace("");
    step_to(1000, 100);
    assert_trace("+A +B +C +D A@100 B@200");
}

TEST(an_entity_that_leaves_before_its_announcement_takes_its_deadline_with_it)
{
    delayed =
        add_delayed(.expired = note_expiry, .inserted = note_inserted, .removed = note_removed);
    const tkw_entity a = spawn_lasting('A', 900);
    assert_ok(tkw_deadline_set(world, delayed, a, MS(100)));
    assert_ok(tkw_remove(world, a, Lifetime));
    step_to(1000, 100);
    assert_trace("");
}

static void change_when_inserted(tkw_ctx *ctx, tkw_entity entity)
{
    switch (name_of(entity)) {
    case 'A': assert_ok(tkw_deadline_set(world, ctx->system, entity, MS(300))); break;
    case 'B': assert_ok(tkw_deadline_extend(world, ctx->system, entity, MS(100))); break;
    case 'C': assert_ok(tkw_deadline_pause(world, ctx->system, entity, true)); break;
    default: assert_ok(tkw_deadline_cancel(world, ctx->system, entity));
    }
}

TEST(inserted_can_change_the_deadline_that_is_to_come)
{
    delayed = add_delayed(.expired = note_expiry, .inserted = change_when_inserted);
    spawn_lasting('A', 100);
    spawn_lasting('B', 100);
    const tkw_entity c = spawn_lasting('C', 100);
    spawn_lasting('D', 100);
    step_to(1000, 100);
    assert_trace("B@200 A@300");
    assert_left(c, MS(100));
}

static tkw_time change_when_asked(tkw_ctx *ctx, tkw_entity entity)
{
    seen.calls++;
    change_when_inserted(ctx, entity);
    return MS(100);
}

TEST(what_delay_returns_overrides_all_but_a_pause)
{
    add_system(.delay = change_when_asked, .expired = note_expiry);
    for (int i = 0; i < 4; i++)
        spawn_lasting((char)('A' + i), 0);
    step_to(1000, 100);
    assert_trace("A@100 B@100 D@100");
    assert_int_equal(seen.calls, 4);
}

static tkw_time change_when_expired(tkw_ctx *ctx, tkw_entity entity)
{
    note_expiry(ctx, entity);
    change_when_inserted(ctx, entity);
    assert_int_equal(tkw_deadline_paused(world, ctx->system, entity), name_of(entity) == 'C');
    return MS(200);
}

TEST(expired_can_override_or_pause_its_repeat)
{
    delayed = add_delayed(.expired = change_when_expired);
    spawn_lasting('A', 100);
    spawn_lasting('B', 100);
    const tkw_entity c = spawn_lasting('C', 100);
    spawn_lasting('D', 100);
    step_to(400, 100);
    assert_trace("A@100 B@100 C@100 D@100 B@300 A@400");
    assert_left(c, MS(200));
}

static tkw_time change_the_other(tkw_ctx *ctx, tkw_entity entity)
{
    if (name_of(entity) == 'X') change_when_inserted(ctx, seen.other);
    return note_expiry(ctx, entity);
}

TEST(expired_can_change_a_deadline_that_is_due_in_the_same_run)
{
    static const char *const traces[] = {"X@100 A@400", "X@100 B@200", "X@100", "X@100"};
    for (int i = 0; i < 4; i++) {
        reopen_world();
        add_delayed(.expired = change_the_other);
        spawn_lasting('X', 50);
        seen.other = spawn_lasting((char)('A' + i), 60);
        step_to(1000, 100);
        assert_trace(traces[i]);
    }
}

static tkw_time spawn_due_at_once(tkw_ctx *ctx, tkw_entity entity)
{
    if (name_of(entity) == 'A')
        assert_ok(tkw_deadline_set(world, ctx->system, spawn_lasting('B', 900), 0));
    return note_expiry(ctx, entity);
}

TEST(a_deadline_set_during_a_run_waits_for_inserted_and_the_next_run)
{
    add_delayed(.expired = spawn_due_at_once, .inserted = note_inserted);
    spawn_lasting('A', 100);
    step_to(1000, 100);
    assert_trace("+A A@100 +B B@200");
}

static void cancel_when_removed(tkw_ctx *ctx, tkw_entity entity)
{
    assert_left(entity, TKW_NEVER);
    assert_ok(tkw_deadline_cancel(world, ctx->system, entity));
    seen.calls++;
}

TEST(cancelling_for_an_entity_that_has_left_does_nothing)
{
    delayed = add_delayed(.expired = note_expiry, .removed = cancel_when_removed);
    const tkw_entity a = spawn_lasting('A', 100), b = spawn_lasting('B', 100);
    run_steps(1);
    assert_ok(tkw_remove(world, a, Lifetime));
    assert_ok(tkw_destroy(world, b));
    assert_ok(tkw_deadline_cancel(world, delayed, a));
    assert_int_equal(seen.calls, 2);
}

static void set_when_removed(tkw_ctx *ctx, tkw_entity entity)
{
    seen.status = tkw_deadline_set(world, ctx->system, entity, MS(1));
}

TEST(removed_cannot_give_its_entity_a_deadline)
{
    add_delayed(.expired = note_expiry, .removed = set_when_removed);
    const tkw_entity a = spawn_lasting('A', 100), b = spawn_lasting('B', 100);
    run_steps(1);
    assert_ok(tkw_remove(world, a, Lifetime));
    assert_refused(seen.status, TKW_ERROR_ARGUMENT, "does not match");
    assert_ok(tkw_destroy(world, b));
    assert_status(seen.status, TKW_ERROR_HANDLE);
    step_to(1000, 100);
    assert_trace("");
}

static tkw_time destroy_when_asked(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_destroy(ctx->world, entity));
    return MS(1);
}

TEST(extending_fails_if_delay_destroys_the_entity)
{
    delayed = add_system(.delay = destroy_when_asked, .expired = note_expiry);
    assert_status(tkw_deadline_extend(world, delayed, tkw_spawn(world), 1), TKW_ERROR_HANDLE);
    step_to(100, 100);
    assert_trace("");
}

TEST(expired_sees_when_it_was_due_and_how_late_it_is)
{
    begin_with_one(100);
    step_to(120, 30);
    assert_int_equal(seen.ctx.due, MS(100));
    assert_int_equal(seen.ctx.late, MS(20));
}

TEST(deadlines_are_on_the_clock_of_their_system)
{
    assert_ok(tkw_clock_add(world, "slow"));
    assert_ok(tkw_clock_set_scale(world, "slow", 0.5));
    add_delayed(.expired = note_expiry, .clock = "slow");
    spawn_lasting('A', 100);
    step_to(199, 1);
    assert_trace("");
    step_to(200, 1);
    assert_trace("A@100");
}

TEST(a_set_restarts_the_delay_and_a_write_through_a_pointer_does_not)
{
    delayed = add_delayed(.expired = note_expiry, .restarted_by = TKW_TYPES(Lifetime));
    const tkw_entity a = spawn_lasting('A', 300);
    step_to(200, 100);
    assert_ok(tkw_set(world, a, Lifetime, {MS(400)}));
    assert_left(a, MS(400));
    value_of(a, Lifetime).span = MS(1);
    assert_ok(tkw_add(world, a, Lifetime));
    step_to(1000, 100);
    assert_ok(tkw_set(world, a, Lifetime, {MS(100)}));
    step_to(2000, 100);
    assert_trace("A@600 A@1100");
}

static void queue_hit(tkw_batch *batch)
{
    if (batch->now == MS(200)) tkw_set(batch->world, tkw_batch_entity(batch, 0), Health, {1});
}

TEST(a_queued_set_of_a_component_outside_the_query_restarts_the_delay)
{
    add_system(.batch = queue_hit);
    add_delayed(.expired = note_expiry, .restarted_by = TKW_TYPES(Health));
    spawn_lasting('A', 300);
    step_to(1000, 100);
    assert_trace("A@500");
}

static tkw_time restart_itself(tkw_ctx *ctx, tkw_entity entity)
{
    assert_true(++seen.calls < FUSE);
    (void)tkw_set(ctx->world, entity, Health, {1});
    return MS(100);
}

TEST(a_delay_that_keeps_restarting_itself_is_stopped)
{
    add_system(.delay = restart_itself, .expired = note_expiry, .restarted_by = TKW_TYPES(Health));
    spawn_lasting('A', 0);
    assert_refused(tkw_step(world, MS(100)), TKW_ERROR_LIMIT, "nested too deep");
    assert_trace("A@100");
}

TEST(a_reload_pauses_while_stunned)
{
    add_delayed(.expired = note_expiry, .paused_by = TKW_TYPES(Frozen));
    const tkw_entity a = spawn_lasting('A', 2000);
    step_to(1900, 50);
    assert_ok(tkw_add(world, a, Frozen));
    step_to(2000, 50);
    assert_ok(tkw_remove(world, a, Frozen));
    step_to(3000, 50);
    assert_trace("A@2100");
}

TEST(a_deadline_runs_only_once_every_reason_to_pause_has_gone)
{
    delayed = add_delayed(.expired = note_expiry, .paused_by = TKW_TYPES(Frozen, Health));
    const tkw_entity a = spawn_lasting('A', 100);
    assert_ok(tkw_add(world, a, Frozen));
    step_to(200, 100);
    assert_ok(tkw_add(world, a, Health));
    assert_ok(tkw_remove(world, a, Frozen));
    assert_ok(tkw_deadline_pause(world, delayed, a, false));
    step_to(400, 100);
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    assert_ok(tkw_remove(world, a, Health));
    step_to(600, 100);
    assert_ok(tkw_deadline_pause(world, delayed, a, false));
    step_to(1000, 100);
    assert_trace("A@700");
}

static tkw_time freeze_and_repeat(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_add(ctx->world, entity, Frozen));
    note_expiry(ctx, entity);
    return MS(100);
}

TEST(a_component_added_by_expired_pauses_the_repeat)
{
    delayed = add_delayed(.expired = freeze_and_repeat, .paused_by = TKW_TYPES(Frozen));
    const tkw_entity a = spawn_lasting('A', 100);
    step_to(1000, 100);
    assert_trace("A@100");
    assert_left(a, MS(100));
}

TEST(deadlines_are_in_the_hash)
{
    const tkw_entity a = begin_with_one(300);
    const uint64_t before = tkw_hash(world);
    assert_ok(tkw_deadline_pause(world, delayed, a, true));
    assert_int_not_equal(tkw_hash(world), before);
    assert_ok(tkw_deadline_pause(world, delayed, a, false));
    assert_int_equal(tkw_hash(world), before);
    assert_ok(tkw_deadline_extend(world, delayed, a, 1));
    assert_int_not_equal(tkw_hash(world), before);
}

TEST(a_deadline_past_the_end_of_time_is_refused)
{
    const tkw_entity a = begin_with_one(300);
    step_to(100, 100);
    assert_refused(tkw_deadline_set(world, delayed, a, TKW_NEVER - 1), TKW_ERROR_LIMIT, "overflow");
    assert_refused(tkw_deadline_extend(world, delayed, a, TKW_NEVER - MS(300)), TKW_ERROR_LIMIT,
                   "overflow");
    assert_left(a, MS(200));
    assert_ok(tkw_deadline_extend(world, delayed, a, TKW_NEVER));
    assert_left(a, TKW_NEVER);
}

TEST(a_change_needs_a_delayed_system_and_a_live_entity_that_matches)
{
    const tkw_entity a = begin_with_one(300);
    const tkw_system plain = add_system(.name = "plain", .update = note_update);
    assert_refused(tkw_deadline_set(world, plain, a, 1), TKW_ERROR_ARGUMENT, "\"plain\"", ".delay");
    assert_refused(tkw_deadline_cancel(world, (tkw_system){0}, a), TKW_ERROR_HANDLE, "no system");
    assert_refused(tkw_deadline_set(world, delayed, tkw_spawn(world), 1), TKW_ERROR_ARGUMENT,
                   "does not match", "\"fuse\"");
    assert_ok(tkw_destroy(world, a));
    assert_refused(tkw_deadline_cancel(world, delayed, a), TKW_ERROR_HANDLE, "dead");
    assert_left(a, TKW_NEVER);
    assert_false(tkw_deadline_paused(world, delayed, a));
}

TEST(options_that_could_never_work_are_refused)
{
    assert_not_added(.update = note_update, .paused_by = TKW_TYPES(Frozen));
    assert_logged_once(TKW_ERROR_ARGUMENT, "no .delay");
    assert_not_added(.delay = lifetime_of, .expired = note_expiry,
                     .restarted_by = TKW_TYPES(Frozen));
    assert_logged_once(TKW_ERROR_ARGUMENT, "Frozen", ".restarted_by");
    assert_not_added(.query.all = TKW_TYPES(Frozen), .delay = lifetime_of, .expired = note_expiry,
                     .paused_by = TKW_TYPES(Frozen));
    assert_logged_once(TKW_ERROR_ARGUMENT, "Frozen", ".paused_by");
}

static void arm_a_newcomer(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed)
{
    (void)elapsed;
    if (seen.calls++) return;
    assert_ok(tkw_destroy(ctx->world, entity));
    assert_ok(tkw_deadline_set(ctx->world, ctx->system, spawn_lasting('B', 0), 0));
}

TEST(a_deadline_that_is_due_before_its_entity_is_announced_waits_for_that)
{
    add_delayed(.charge = arm_a_newcomer, .inserted = note_inserted, .expired = note_expiry);
    spawn_lasting('A', 0);
    step_to(30, 10);
    assert_trace("+A +B B@20");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
