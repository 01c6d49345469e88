#include "schedule/supervisor.h"

#include "world/report.h"

/* The supervisor's callbacks have the freedom, and the limits, of tkw_after_step's. */
static void set_supervising(tkw_world *world, bool on)
{
    world->after_step = world->schedule->loop->supervising = on;
}

static void notify(tkw_world *world, void (*callback)(void *), void *user)
{
    const bool outer = world->after_step;
    set_supervising(world, true);
    callback(user);
    set_supervising(world, false);
    world->after_step = outer;
}

void tw_warn_of_reload(tkw_world *world)
{
    const tw_supervisor *supervisor = &world->schedule->loop->supervisor;
    if (supervisor->reloading) notify(world, supervisor->reloading, supervisor->user);
}

tkw_pace tw_attend(tkw_world *world, tkw_time slept)
{
    tw_loop *loop = world->schedule->loop;
    if (!tw_is_supervised(world)) return (tkw_pace){.speed = 1};
    atomic_store(&loop->called, false);
    set_supervising(world, true);
    const tkw_pace pace = loop->supervisor.attend(loop->supervisor.user,
                                                  (tw_turn){slept, atomic_load(&loop->stopped)});
    set_supervising(world, false);
    loop->stepping = pace.step;
    return pace;
}

tkw_pace tkw_attend(tkw_world *world)
{
    if (tw_refuse_in_step(world, "tkw_attend")) return (tkw_pace){.speed = 1};
    world->schedule->loop->self_paced = true;
    return tw_attend(world, 0);
}

tkw_pace tw_await_turn(tkw_world *world)
{
    tw_loop *loop = world->schedule->loop;
    if (loop->self_paced || !tw_is_supervised(world)) return (tkw_pace){.speed = 1};
    loop->cleared = true;
    for (;;) {
        const bool stopping = atomic_load(&loop->stopped);
        const tkw_pace pace = tw_attend(world, 0);
        if (pace.speed > 0 || pace.step || stopping) return pace;
        tw_lock(&loop->lock);
        while (!atomic_load(&loop->called) && !atomic_load(&loop->stopped))
            tw_signal_wait(&loop->signal, &loop->lock);
        tw_unlock(&loop->lock);
    }
}

tkw_time tw_at_speed(tkw_time span, double speed)
{
    if (speed >= 1 && speed <= 1) return span;
    const double scaled = (double)span * speed + 0.5;
    return scaled < (double)TKW_NEVER ? (tkw_time)scaled : TKW_NEVER;
}

/* It stands in for the world's stepper, so that a world with no supervisor pays nothing. */
static tkw_status supervised_step(tkw_world *world, tkw_time delta)
{
    tw_loop *loop = world->schedule->loop;
    const double speed = loop->cleared ? 1 : tw_await_turn(world).speed;
    loop->cleared = false;
    if (speed > 0) delta = tw_at_speed(delta, speed);
    tkw_status status = tw_clocks_check(world, "tkw_step", delta);
    if (status) return status;

    const uint64_t start = tw_profile_start(world);
    status = loop->stepper(world, delta);
    set_supervising(world, true);
    loop->supervisor.stepped(loop->supervisor.user, start ? tw_nanoseconds() - start : 0);
    set_supervising(world, false);

    /* A held loop would not otherwise learn that another single step is owed. */
    if (loop->stepping) atomic_store(&loop->called, true);
    return status;
}

void tw_dismiss_supervisor(tkw_world *world)
{
    if (!tw_is_supervised(world)) return;
    tw_loop *loop = world->schedule->loop;
    notify(world, loop->supervisor.dismissed, loop->supervisor.user);
    loop->supervisor = (tw_supervisor){0};
    world->stepper = loop->stepper;
    atomic_store(&loop->called, false);
    loop->cleared = loop->self_paced = false;
    tkw_time_systems_(world, false);
}

tkw_status tkw_supervise_(tkw_world *world, const char *call, const tw_supervisor *supervisor)
{
    const tkw_status status = tw_refuse_in_step(world, call);
    if (status) return status;
    if (!supervisor) {
        tw_dismiss_supervisor(world);
        return TKW_OK;
    }
    if (tw_is_supervised(world))
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: the world already has an inspector; stop that one first", call);
    world->schedule->loop->supervisor = *supervisor;
    world->schedule->loop->stepper = world->stepper;
    world->stepper = supervised_step;
    return TKW_OK;
}

void *tkw_supervisor_(const tkw_world *world)
{
    return world->schedule->loop->supervisor.user;
}

void tkw_time_systems_(tkw_world *world, bool on)
{
    tw_want_timing(world, TW_TIMED_FOR_SUPERVISOR, on);
}
