/* The main loop, on a time source that only pretends. */
#include <math.h>
#include <string.h>

#include "support/timeline.h"

static struct {
    tkw_time now;
    tkw_time work;      /* what each run of `work` takes */
    tkw_time oversleep; /* added to each sleep */
    tkw_time wake_at;   /* when a sleep is cut short to raise seen.flag, or zero */
    tkw_time last_span;
    int sleeps, wakes;
    int frames_left; /* until `work` stops the loop */
} fake;

static tkw_time fake_now(void *user)
{
    assert_ptr_equal(user, &fake);
    return fake.now;
}

static void fake_sleep(tkw_time span, void *user)
{
    (void)user;
    assert_true(span > 0 && ++fake.sleeps < FUSE);
    fake.last_span = span;
    if (fake.wake_at > fake.now && fake.wake_at - fake.now < span) {
        fake.now = fake.wake_at;
        seen.flag = true;
        tkw_wake(world);
    } else if (span == TKW_NEVER) {
        tkw_stop(world);
    } else {
        fake.now += span + fake.oversleep;
    }
}

static void fake_wake(void *user)
{
    (void)user;
    fake.wakes++;
}

static void reset_fake(void)
{
    memset(&fake, 0, sizeof fake);
}

static tkw_status run_with(tkw_loop_desc desc)
{
    desc.source = (tkw_time_source){fake_now, fake_sleep, fake_wake, &fake};
    return tkw_run(world, &desc);
}

#define run(...) assert_ok(run_with((tkw_loop_desc){__VA_ARGS__}))

static void work(tkw_ctx *ctx)
{
    note_time(ctx);
    fake.now += fake.work;
    if (--fake.frames_left == 0) tkw_stop(ctx->world);
}

static void add_work(int frames, int milliseconds)
{
    reset_fake();
    fake.frames_left = frames;
    fake.work = MS(milliseconds);
    add_system(.update = work);
}

TEST(the_loop_keeps_to_its_frame_rate_and_reports_the_idle_time)
{
    add_work(4, 5);
    run(.frame_rate = 50);
    assert_trace("0/0 20/20 40/20 60/20");
    assert_int_equal(tkw_last_frame(world).measured, MS(20));
    assert_int_equal(tkw_last_frame(world).idle, MS(15));
}

TEST(the_default_rate_is_sixty_wherever_the_source_starts)
{
    add_work(61, 1);
    fake.now = -TKW_HOUR;
    run(.frame_rate = 0);
    assert_int_equal(tkw_now(world), TKW_SECOND);
}

TEST(oversleeping_does_not_lower_the_rate)
{
    add_work(4, 1);
    fake.oversleep = MS(3);
    run(.frame_rate = 50);
    assert_trace("0/0 23/23 43/20 63/20");
}

static void hitch_once(tkw_ctx *ctx)
{
    if (ctx->now == MS(20)) fake.now += TKW_SECOND;
}

TEST(a_long_frame_is_clamped_and_not_made_up_for)
{
    add_work(5, 0);
    add_system(.update = hitch_once);
    run(.frame_rate = 50);
    assert_trace("0/0 20/20 270/250 290/20 310/20");
}

TEST(the_measured_delta_is_from_before_the_clamp)
{
    add_work(2, 700);
    run(.longest_frame = MS(100));
    assert_trace("0/0 100/100");
    assert_int_equal(tkw_last_frame(world).measured, MS(700));
    assert_int_equal(tkw_last_frame(world).idle, 0);
}

TEST(a_suspend_during_a_sleep_is_clamped_too)
{
    add_work(2, 0);
    fake.oversleep = TKW_HOUR;
    run(.frame_rate = 50);
    assert_trace("0/0 270/270");
}

TEST(an_endless_rate_never_sleeps_and_an_endless_frame_is_never_clamped)
{
    add_work(2, 5000);
    run(.frame_rate = INFINITY, .longest_frame = TKW_NEVER);
    assert_trace("0/0 5000/5000");
    assert_int_equal(fake.sleeps, 0);
}

TEST(a_source_that_goes_back_gives_no_negative_delta)
{
    add_work(3, -50);
    run(.frame_rate = 50);
    assert_trace("0/0 20/20 40/20");
}

TEST(a_fixed_phase_that_falls_behind_does_not_end_the_loop)
{
    add_work(3, 100);
    add_phase(.name = "fixed", .fixed = true, .period = MS(1), .max_runs = 1);
    run(.frame_rate = 50);
    assert_int_equal(fake.frames_left, 0);
}

TEST(an_idle_loop_sleeps_until_the_next_deadline_with_no_clamp)
{
    reset_fake();
    add_delayed(.expired = note_expiry);
    add_system(.query.all = TKW_TYPES(Enemy), .each = note_each);
    add_system(.condition = flag_is_set, .update = note_time);
    spawn_lasting('A', 3600000);
    spawn_lasting('B', 5000);
    run(.until_idle = true);
    assert_trace("B@5000 A@3600000");
    assert_in_range(fake.sleeps, 2, 4);
}

TEST(a_fixed_phase_alone_sets_the_pace)
{
    reset_fake();
    fake.frames_left = 3;
    add_phase(.name = "fixed", .fixed = true, .period = TKW_SECOND);
    add_system(.phase = "fixed", .update = work);
    run(.frame_rate = 1000);
    assert_int_equal(fake.now, 3 * TKW_SECOND);
    assert_in_range(fake.sleeps, 3, 6);
}

static tkw_time become_enemy(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_add(ctx->world, entity, Enemy));
    return TKW_NEVER;
}

static void work_on(tkw_ctx *ctx, tkw_entity entity)
{
    (void)entity;
    work(ctx);
}

TEST(a_system_that_a_deadline_sets_going_is_not_given_the_wait_as_its_delta)
{
    reset_fake();
    fake.frames_left = 2;
    add_delayed(.expired = become_enemy);
    add_system(.query.all = TKW_TYPES(Enemy), .each = work_on);
    spawn_lasting('A', 5000);
    run(.frame_rate = 50);
    assert_trace("5000/0 5020/20");
}

TEST(a_paused_game_lets_the_loop_sleep_for_ever)
{
    add_work(0, 0);
    assert_ok(tkw_clock_pause(world, NULL, true));
    run(.frame_rate = 50);
    assert_int_equal(fake.last_span, TKW_NEVER);
    assert_trace("");
}

static void take_mail(tkw_ctx *ctx)
{
    note("mail@%d", in_ms(ctx->now));
    seen.flag = false;
}

TEST(a_wake_cuts_the_wait_short_and_the_deadline_still_fires_on_time)
{
    reset_fake();
    fake.wake_at = MS(1234);
    add_system(.condition = flag_is_set, .update = take_mail);
    add_delayed(.expired = note_expiry);
    spawn_lasting('A', 5000);
    run(.until_idle = true);
    assert_trace("mail@1234 A@5000");
    assert_int_equal(fake.wakes, 1);
    tkw_wake(world);
    assert_int_equal(fake.wakes, 1);
}

TEST(a_wake_does_not_beat_the_frame_rate)
{
    add_work(2, 0);
    fake.wake_at = MS(5);
    run(.frame_rate = 50);
    assert_trace("0/0 20/20");
}

TEST(a_stop_before_the_loop_ends_it_with_no_step_and_only_once)
{
    add_work(1, 0);
    tkw_stop(world);
    run(.frame_rate = 50);
    assert_trace("");
    run(.frame_rate = 50);
    assert_trace("0/0");
}

static void read_undeclared(tkw_batch *batch)
{
    (void)tkw_read(batch, Health);
}

TEST(a_step_that_fails_ends_the_loop_and_takes_its_stop_with_it)
{
    add_work(1, 0);
    const tkw_system faulty = add_system(.batch = read_undeclared);
    tkw_spawn(world);
    assert_refused(run_with((tkw_loop_desc){0}), TKW_ERROR_ACCESS, "Health");
    assert_ok(tkw_system_remove(world, faulty));
    fake.frames_left = 1;
    run(.frame_rate = 50);
    assert_trace("0/0 0/0");
}

static void note_frames(tkw_frame frames, void *user)
{
    assert_ptr_equal(user, &seen);
    note("%d:%d:%d", (int)frames.count, in_ms(frames.measured), in_ms(frames.idle));
}

static void work_quietly(tkw_ctx *ctx)
{
    fake.now += MS(5);
    if (ctx->now == MS(2000)) tkw_stop(ctx->world);
}

TEST(the_frame_rate_system_reports_exact_sums_while_the_game_is_paused)
{
    reset_fake();
    add_system(.clock = TKW_CLOCK_REAL, .update = work_quietly);
    assert_ok(tkw_clock_pause(world, NULL, true));
    assert_true(tkw_report_frame_rate(world, TKW_SECOND, note_frames, &seen).id);
    run(.frame_rate = 50);
    assert_trace("50:1000:750 50:1000:750");
}

TEST(the_frame_rate_system_does_not_keep_the_loop_awake)
{
    reset_fake();
    assert_true(tkw_report_frame_rate(world, TKW_SECOND, note_frames, &seen).id);
    add_delayed(.expired = note_expiry);
    spawn_lasting('A', 5000);
    run(.until_idle = true);
    assert_trace("1:5000:5000 A@5000");
}

TEST(a_faulty_loop_is_refused)
{
    assert_refused(run_with((tkw_loop_desc){.frame_rate = -1}), TKW_ERROR_ARGUMENT, ".frame_rate");
    assert_refused(run_with((tkw_loop_desc){.frame_rate = NAN}), TKW_ERROR_ARGUMENT, ".frame_rate");
    assert_refused(run_with((tkw_loop_desc){.longest_frame = -1}), TKW_ERROR_ARGUMENT,
                   ".longest_frame");
    assert_refused(tkw_run(world, &(tkw_loop_desc){.source.now = fake_now}), TKW_ERROR_ARGUMENT,
                   ".sleep");
    assert_false(tkw_report_frame_rate(world, 0, NULL, NULL).id);
    assert_logged_once(TKW_ERROR_ARGUMENT, "above zero");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
