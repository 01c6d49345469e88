/* Waking and stopping the loop from another thread. A lost wake hangs; nothing here is timed. */
#include <math.h>

#include "base/thread.h"
#include "support/timeline.h"

enum { LETTERS = 200 };

static struct {
    tw_mutex lock;
    tw_signal emptied;
    bool full;
} mailbox;

static bool has_mail(tkw_ctx *ctx)
{
    (void)ctx;
    tw_lock(&mailbox.lock);
    const bool full = mailbox.full;
    tw_unlock(&mailbox.lock);
    return full;
}

static void take_mail(tkw_ctx *ctx)
{
    (void)ctx;
    seen.calls++;
    tw_lock(&mailbox.lock);
    mailbox.full = false;
    tw_signal_all(&mailbox.emptied);
    tw_unlock(&mailbox.lock);
}

static void post_and_stop(void *target)
{
    for (int i = 0; i < LETTERS; i++) {
        tw_lock(&mailbox.lock);
        mailbox.full = true;
        tkw_wake(target);
        while (mailbox.full)
            tw_signal_wait(&mailbox.emptied, &mailbox.lock);
        tw_unlock(&mailbox.lock);
    }
    tkw_stop(target);
}

TEST(no_wake_is_lost_and_a_stop_ends_the_wait)
{
    tw_mutex_init(&mailbox.lock);
    tw_signal_init(&mailbox.emptied);
    add_system(.condition = has_mail, .update = take_mail);

    tw_thread thread;
    assert_true(tw_thread_start(&thread, post_and_stop, world));
    const tkw_status status = tkw_run(world, &(tkw_loop_desc){.frame_rate = INFINITY});
    tw_thread_join(&thread);
    assert_ok(status);
    assert_int_equal(seen.calls, LETTERS);
    tw_signal_release(&mailbox.emptied);
    tw_mutex_release(&mailbox.lock);
}

static void stop(void *target)
{
    tkw_stop(target);
}

TEST(a_world_may_be_freed_as_soon_as_a_stop_has_ended_its_loop)
{
    for (int i = 0; i < 50; i++) {
        tw_thread thread;
        assert_true(tw_thread_start(&thread, stop, world));
        const tkw_status status = tkw_run(world, NULL);
        reopen_world();
        tw_thread_join(&thread);
        assert_ok(status);
    }
}

TEST(the_loop_on_the_system_clock_reaches_a_deadline)
{
    add_delayed(.expired = note_expiry);
    spawn_lasting('A', 20);
    assert_ok(tkw_run(world, &(tkw_loop_desc){.until_idle = true}));
    assert_int_equal(seen.ctx.due, MS(20));
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
