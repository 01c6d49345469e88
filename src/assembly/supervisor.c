#include "assembly/supervisor.h"

#include "persist/persist.h"
#include "world/report.h"

/* The supervisor's callbacks have the freedom, and the limits, of tkw_after_step's. */
static void set_supervising(tkw_world *world, bool on)
{
    world->between_steps += on ? 1 : UINT32_MAX;
    world->persist->lent_shows = on;
}

static void notify(tkw_world *world, void (*callback)(void *), void *user)
{
    if (!callback) return;
    set_supervising(world, true);
    callback(user);
    set_supervising(world, false);
}

void tw_warn_of_reload(tkw_world *world)
{
    const tkw_supervisor *supervisor = &world->loop->supervisor;
    notify(world, supervisor->reloading, supervisor->user);
}

tkw_pace tw_attend(tkw_world *world, tkw_time slept)
{
    tw_loop *loop = world->loop;
    if (!tw_is_supervised(world)) return (tkw_pace){.speed = 1};
    atomic_store(&loop->called, false);
    set_supervising(world, true);
    const tkw_pace pace = loop->supervisor.attend(loop->supervisor.user,
                                                  (tkw_turn){slept, atomic_load(&loop->stopped)});
    set_supervising(world, false);
    loop->stepping = pace.step;
    return pace;
}

tkw_pace tkw_attend(tkw_world *world)
{
    if (tw_refuse_in_step(world, "tkw_attend")) return (tkw_pace){.speed = 1};
    world->loop->self_paced = true;
    return tw_attend(world, 0);
}

tkw_pace tw_await_turn(tkw_world *world, tkw_time slept)
{
    tw_loop *loop = world->loop;
    if (loop->self_paced || !tw_is_supervised(world)) return (tkw_pace){.speed = 1};
    loop->cleared = true;
    for (;;) {
        const bool stopping = atomic_load(&loop->stopped);
        const tkw_pace pace = tw_attend(world, slept);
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

tkw_time tw_supervised_delta(tkw_world *world, tkw_time delta)
{
    const double speed = world->loop->cleared ? 1 : tw_await_turn(world, 0).speed;
    world->loop->cleared = false;
    return speed > 0 ? tw_at_speed(delta, speed) : delta;
}

void tw_tell_of_step(tkw_world *world, uint64_t nanoseconds)
{
    tw_loop *loop = world->loop;
    set_supervising(world, true);
    if (loop->supervisor.stepped) loop->supervisor.stepped(loop->supervisor.user, nanoseconds);
    set_supervising(world, false);

    /* A held loop would not otherwise learn that another single step is owed. */
    if (loop->stepping) atomic_store(&loop->called, true);
}

void tw_dismiss_supervisor(tkw_world *world)
{
    if (!tw_is_supervised(world)) return;
    tw_loop *loop = world->loop;
    notify(world, loop->supervisor.dismissed, loop->supervisor.user);
    loop->supervisor = (tkw_supervisor){0};
    atomic_store(&loop->called, false);
    loop->cleared = loop->self_paced = false;
    tkw_time_systems(world, false);
}

tkw_status tkw_supervise(tkw_world *world, const char *call, const tkw_supervisor *supervisor)
{
    const tkw_status status = tw_refuse_in_step(world, call);
    if (status) return status;
    if (!supervisor) {
        tw_dismiss_supervisor(world);
        return TKW_OK;
    }
    if (!supervisor->attend)
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a supervisor needs .attend", call);
    if (tw_is_supervised(world))
        return tw_fail(
            world, TKW_ERROR_LIMIT,
            "%s: the world already has an inspector or another supervisor; stop that one first",
            call);
    world->loop->supervisor = *supervisor;
    return TKW_OK;
}

tkw_supervisor tkw_supervisor_get(const tkw_world *world)
{
    return world->loop->supervisor;
}

void tkw_time_systems(tkw_world *world, bool on)
{
    if (!tkw_refuse_in_batch(world, "tkw_time_systems"))
        tw_want_timing(world, TW_TIMED_FOR_SUPERVISOR, on);
}
