#include "assembly/due.h"

#include "assembly/loop.h"
#include "assembly/supervisor.h"
#include "schedule/phase.h"
#include "schedule/timing.h"
#include "time/timer.h"
#include "world/hook.h"
#include "world/report.h"

/* All but its condition, which is asked last because it is the user's code. */
static bool can_run(const tw_system *system)
{
    return !system->removed && !system->timing->disabled && !system->desc.passive &&
           !system->phase->passive && !system->clock->state->paused;
}

static tkw_time until_system(const tw_system *system)
{
    const tw_phase *phase = system->phase;
    if (!phase->fixed)
        return tw_clock_step_for(system->clock, tw_time_left(*system->now, tw_next_wake(system)));
    const tkw_time left = tw_time_left(*system->now, tw_next_wake(system));
    const tkw_time due = tw_runs_every_step(system) ? 0 : tw_later(phase->fixed->now, left);
    return tw_clock_step_for(system->clock, tw_phase_span_until(phase, due));
}

static tkw_time until_due(tkw_world *world, bool local_too)
{
    if (world->has_pending || (local_too && world->has_local_pending)) return 0;
    tkw_time until = tw_timers_until_due(world);
    TW_FOR_MODULES (module, world, until_due) {
        const tkw_time step = module->until_due(world);
        until = TW_MIN(until, step);
    }
    tw_enter_hook(world); /* a condition may call this in turn */
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems) {
        const tkw_time step =
            can_run(system) && (local_too || !system->local) ? until_system(system) : TKW_NEVER;
        if (step < until && tw_condition_holds(system, tw_idle_ctx(system))) until = step;
    }
    tw_leave_hook(world);
    return until;
}

tkw_time tkw_until_due(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_until_due")) return TKW_NEVER;
    if (world->guards & TW_TOO_DEEP)
        return tw_fail_runaway(world, "tkw_until_due", NULL), TKW_NEVER;
    return until_due(world, !tw_on_shared_side(world) && !tw_is_replaying(world));
}

bool tw_wants_every_step(tkw_world *world)
{
    TW_FOR_ROSTER (const tw_system, system, world->schedule->systems) {
        if (can_run(system) && !system->phase->fixed && tw_runs_every_step(system) &&
            tw_condition_holds(system, tw_idle_ctx(system)))
            return true;
    }
    TW_FOR_MODULES (module, world, wants_every_step)
        if (module->wants_every_step(world)) return true;
    return false;
}

static bool pays_for_several_runs(const tkw_world *world, tkw_time delta)
{
    TW_FOR_PHASES (phase, world) {
        if (!phase->fixed) continue;
        const tkw_time two_runs = tw_later(phase->period - phase->fixed->owed, phase->period);
        if (tw_clock_step_for(phase->clock, two_runs) <= delta) return true;
    }
    return false;
}

tkw_status(tkw_fast_forward)(tkw_world *world, tkw_time span)
{
    static const char call[] = "tkw_fast_forward";
    tkw_status status = tw_refuse_in_step(world, call);
    if (!status && span != TKW_NEVER) status = tw_clocks_check(world, call, span);
    if (status) return status;

    /* A stop is taken even after a step that failed, or it would end the next call too. */
    for (int stalls = 0; !tkw_take_stop(world) && !status;) {
        if (tw_is_supervised(world)) tw_await_turn(world, TKW_NEVER); /* what is due may change */
        const tkw_time until = until_due(world, false); /* the steps that it takes are state */
        tkw_time delta = TW_MIN(until, span);
        if (delta == TKW_NEVER || (!span && until)) break;

        /* Fixed phases catch up first, or what is due would be followed by runs from its past. */
        if (delta == until && delta > 1 && pays_for_several_runs(world, delta)) delta--;
        stalls = delta ? 0 : stalls + 1;
        if (stalls > TKW_MAX_REPEATS)
            return tw_fail(
                world, TKW_ERROR_LIMIT,
                "%s: %d steps in a row took no time; look for a delay or a timer that repeats "
                "at zero",
                call, TKW_MAX_REPEATS);
        status = tkw_step(world, delta);
        if (status == TKW_ERROR_BEHIND) status = TKW_OK; /* the phase had nothing that could run */
        if (span != TKW_NEVER) span -= delta;
    }
    return status;
}
