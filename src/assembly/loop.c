#include "assembly/loop.h"

#include "assembly/due.h"
#include "assembly/supervisor.h"
#include "world/report.h"

#define DEFAULT_FRAME_RATE 60
#define DEFAULT_LONGEST_FRAME (TKW_SECOND / 4)

/* The longest that a supervisor waits for a source that cannot be woken. */
#define LONGEST_NAP (TKW_SECOND / 20)

/* A unit is 625/441 ns. */
static tkw_time system_now(void *user)
{
    (void)user;
    const uint64_t nanoseconds = tw_nanoseconds();
    return (tkw_time)(nanoseconds / 625 * 441 + nanoseconds % 625 * 441 / 625);
}

static bool is_interrupted(tw_loop *loop, bool by_wake)
{
    return atomic_load(&loop->stopped) || atomic_load(&loop->called) ||
           (by_wake && atomic_load(&loop->woken));
}

static void system_sleep(tw_loop *loop, tkw_time span, bool by_wake)
{
    tw_lock(&loop->lock);
    if (!is_interrupted(loop, by_wake))
        tw_signal_wait_for(&loop->signal, &loop->lock,
                           (uint64_t)TW_MIN(span, TKW_HOUR) * 625 / 441 + 1);
    tw_unlock(&loop->lock);
}

/* Its times are its own, which run at the supervisor's speed. With none, they are the source's. */
typedef struct runner {
    tkw_world *world;
    tw_loop *loop;
    tkw_time_source source;
    tkw_time period, longest;
    tkw_time stepped;      /* the source's time at the last step */
    tkw_time slot;         /* the earliest time for the next, by the frame rate */
    tkw_time until;        /* from the last step to the next thing due */
    tkw_time idle, chosen; /* in this frame: the time slept, and how much of it was asked for */
    uint64_t steps;        /* the world's count after the last step */
    double speed;
    tkw_time own_mark, source_mark; /* the two times when the speed last changed */
} runner;

/* The source's functions are callbacks like any other. */
static tkw_time read_source(const runner *run)
{
    run->world->callbacks++;
    const tkw_time now = run->source.now(run->source.user);
    run->world->callbacks--;
    return now;
}

static tkw_time own_time(const runner *run, tkw_time source)
{
    const tkw_time passed = tw_at_speed(source - run->source_mark, run->speed);
    return TW_MAX(tw_later(run->own_mark, passed), run->stepped);
}

static tkw_time read_time(const runner *run)
{
    return own_time(run, read_source(run));
}

static tkw_time span_on_source(const runner *run, tkw_time span)
{
    if (span != TKW_NEVER) span = run->speed > 0 ? tw_at_speed(span, 1 / run->speed) : TKW_NEVER;
    const bool deaf = tw_is_supervised(run->world) && run->source.sleep && !run->source.wake;
    return TW_MAX(deaf ? TW_MIN(span, LONGEST_NAP) : span, 1);
}

static void sleep_until(runner *run, tkw_time end, bool by_wake)
{
    for (tkw_time now = read_time(run); now < end && !is_interrupted(run->loop, by_wake);) {
        const tkw_time span = end == TKW_NEVER ? TKW_NEVER : end - now, before = now;
        run->world->callbacks++;
        if (run->source.sleep)
            run->source.sleep(span_on_source(run, span), run->source.user);
        else
            system_sleep(run->loop, span_on_source(run, span), by_wake);
        run->world->callbacks--;
        now = read_time(run);
        run->idle += TW_MAX(now - before, 0);
        run->chosen += TW_MIN(TW_MAX(now - before, 0), span);
    }
}

static tkw_status step(runner *run, tkw_time delta)
{
    atomic_store(&run->loop->woken, false);
    run->loop->cleared = tw_is_supervised(run->world);
    const tkw_status status = tkw_step(run->world, delta);
    run->steps = tkw_steps(run->world);
    return status == TKW_ERROR_BEHIND ? TKW_OK : status;
}

static tkw_status step_frame(runner *run)
{
    const tkw_time now = read_time(run), measured = now - run->stepped;
    const tkw_time delta = TW_MIN(measured, tw_later(run->chosen, run->longest));
    tw_loop *loop = run->loop;
    loop->last = (tkw_frame){1, measured, run->idle};
    loop->total = (tkw_frame){loop->total.count + 1, loop->total.measured + measured,
                              loop->total.idle + run->idle};

    /* Slots follow each other exactly, so oversleeping does not lower the rate. One that has been
     * missed altogether is not made up for. */
    run->slot = tw_later(now - run->slot < run->period ? run->slot : now, run->period);
    run->stepped = now;
    run->idle = run->chosen = 0;
    if (run->until <= run->period || run->until > delta) return step(run, delta);

    /* The wait gets a step of its own, so that what is due does not set systems going with a delta
     * that reaches back over it. */
    const tkw_status status = step(run, run->until - 1);
    return status || atomic_load(&loop->stopped) ? status : step(run, delta - (run->until - 1));
}

/* Whether the supervisor has taken the world to another step than the one that the loop slept
 * after. */
static bool has_jumped(const runner *run)
{
    return tkw_steps(run->world) != run->steps;
}

/* The time that was slept belongs to a future that has been dropped. */
static void start_from_here(runner *run, tkw_time now)
{
    run->steps = tkw_steps(run->world);
    run->stepped = run->slot = now;
    run->idle = run->chosen = run->until = 0;
}

/* Takes the pace from the supervisor, and says whether to step now. */
static bool may_step(runner *run, tkw_time end)
{
    if (!tw_is_supervised(run->world)) return true;
    const bool asleep = run->until > run->period && !has_jumped(run);
    const tkw_time slept = asleep ? read_time(run) - run->stepped : 0;
    const tkw_pace pace = tw_attend(run->world, slept);
    const tkw_time source = read_source(run);
    tkw_time now = own_time(run, source);
    if (has_jumped(run) && (pace.speed > 0 || pace.step)) {
        start_from_here(run, now);
        end = now;
    }
    if (pace.step) {
        const tkw_time frame = run->period ? run->period : TKW_SECOND / DEFAULT_FRAME_RATE;
        now = TW_MAX(now, tw_later(run->stepped, frame));
        run->until = 0;
    }
    run->own_mark = now;
    run->source_mark = source;
    run->speed = pace.speed;
    if (!(pace.speed > 0)) return pace.step;
    return now >= run->slot && (now >= end || atomic_load(&run->loop->woken));
}

static tkw_status run_frames(runner *run, bool until_idle)
{
    tw_await_turn(run->world, 0);
    run->stepped = run->own_mark = run->source_mark = read_source(run);
    run->slot = tw_later(run->stepped, run->period);
    if (tkw_take_stop(run->world)) return TKW_OK;

    /* No frame leads up to the first step, so it is not counted as one. */
    run->loop->last = (tkw_frame){0};
    tkw_status status = step(run, 0);
    while (!status && !atomic_load(&run->loop->stopped)) {
        const tkw_time until = tw_wants_every_step(run->world) ? 0 : tkw_until_due(run->world);
        const bool held = !(run->speed > 0);
        if (until == TKW_NEVER && until_idle && !held && !atomic_load(&run->loop->woken)) break;
        const tkw_time end = until == TKW_NEVER ? TKW_NEVER : tw_later(run->stepped, until);
        run->until = until;
        sleep_until(run, held ? TKW_NEVER : run->slot, false);
        sleep_until(run, end, true);
        if (!atomic_load(&run->loop->stopped) && may_step(run, end)) status = step_frame(run);
    }
    if (atomic_load(&run->loop->stopped)) tw_attend(run->world, 0); /* so that it hears of that */
    tkw_take_stop(run->world);
    return status;
}

static const char *loop_fault(const tkw_loop_desc *desc)
{
    if (!(desc->frame_rate >= 0))
        return ".frame_rate is negative or not a number; use zero for the default";
    if (desc->longest_frame < 0) return ".longest_frame is negative; use zero for the default";
    if (!desc->source.now != !desc->source.sleep || (desc->source.wake && !desc->source.now))
        return "a .source needs both .now and .sleep";
    return NULL;
}

static void publish_source(tw_loop *loop, tkw_time_source source)
{
    tw_lock(&loop->lock);
    loop->source = source;
    tw_unlock(&loop->lock);
}

tkw_status tkw_run(tkw_world *world, const tkw_loop_desc *desc)
{
    const tkw_loop_desc given = desc ? *desc : (tkw_loop_desc){0};
    tkw_status status = tw_refuse_in_step(world, "tkw_run");
    if (status) return status;
    const char *fault = loop_fault(&given);
    if (fault) return tw_fail(world, TKW_ERROR_ARGUMENT, "tkw_run: %s", fault);

    runner run = {
        .world = world,
        .speed = 1,
        .loop = world->loop,
        .source = given.source.now ? given.source : (tkw_time_source){.now = system_now},
        .period = tkw_seconds(1 / (given.frame_rate > 0 ? given.frame_rate : DEFAULT_FRAME_RATE)),
        .longest = given.longest_frame ? given.longest_frame : DEFAULT_LONGEST_FRAME};
    publish_source(run.loop, run.source);
    status = run_frames(&run, given.until_idle);
    publish_source(run.loop, (tkw_time_source){0});
    return status;
}

/* The flag is set under the lock, so the loop cannot return and free the world in the meantime. */
static void interrupt(tw_loop *loop, _Atomic bool *flag)
{
    tw_lock(&loop->lock);
    atomic_store(flag, true);
    tw_signal_all(&loop->signal);
    if (loop->source.wake) loop->source.wake(loop->source.user);
    tw_unlock(&loop->lock);
}

void tkw_wake(tkw_world *world)
{
    interrupt(world->loop, &world->loop->woken);
}

void tkw_ask_attention(tkw_world *world)
{
    interrupt(world->loop, &world->loop->called);
}

void tkw_stop(tkw_world *world)
{
    interrupt(world->loop, &world->loop->stopped);
}

bool tkw_take_stop(tkw_world *world)
{
    _Atomic bool *stopped = &world->loop->stopped;
    return atomic_load(stopped) && atomic_exchange(stopped, false);
}

tkw_frame tkw_last_frame(const tkw_world *world)
{
    return world->loop->last;
}

static bool create(tkw_world *world)
{
    tw_loop *loop = world->loop = tw_alloc_zeroed(&world->allocator, sizeof *loop);
    if (!loop) return false;
    tw_mutex_init(&loop->lock);
    tw_signal_init(&loop->signal);
    return true;
}

static void release(tkw_world *world)
{
    tw_loop *loop = world->loop;
    if (!loop) return;
    publish_source(loop, (tkw_time_source){0}); /* waits for a tkw_stop that is still returning */
    TW_RELEASE(&world->allocator, loop->waiting_calls);
    tw_signal_release(&loop->signal);
    tw_mutex_release(&loop->lock);
    tw_free(&world->allocator, loop, sizeof *loop);
}

const tw_module tw_loop_module = {
    .create = create, .release = release, .reloading = tw_warn_of_reload};
