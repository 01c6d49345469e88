#include "schedule/timing.h"

#include "schedule/delayed.h"
#include "schedule/local.h"
#include "world/filter.h"
#include "world/report.h"

/* A system that has never slept or been disabled adds nothing to the hash. */
static void hash_timing(const void *state, tkw_writer *out)
{
    static const tw_timing untouched;
    if (memcmp(state, &untouched, sizeof untouched) != 0)
        tkw_put_bytes(out, state, sizeof untouched);
}

static const tkw_part_desc timing_part = {
    .name = "tkw.timing", .size = sizeof(tw_timing), .hash = hash_timing};

void tw_start_interval(const tw_system *system)
{
    if (!system->desc.interval) return;
    system->timing->since = *system->now;
    system->timing->next = tw_later(*system->now, system->desc.interval);
}

bool tw_timing_create(tkw_world *world, tw_system *system)
{
    const tkw_system_desc *desc = &system->desc;
    system->timing = tw_give_part(world, system, TW_TIMING_PART,
                                  tw_part_create(world, &timing_part, system->name, NULL));
    if (!system->timing) return false;
    system->parts[TW_TIMING_PART]->lasting = true;
    system->timing->disabled = desc->disabled;
    system->plain = !desc->interval && !desc->countdown && !desc->delay && !desc->passive &&
                    !desc->condition && !desc->begin;
    tw_start_interval(system);
    return true;
}

bool tw_condition_holds(const tw_system *system, tkw_ctx ctx)
{
    if (!system->desc.condition) return true;
    const char *outer = tw_enter_system(system);
    const bool holds = system->desc.condition(&ctx);
    tw_leave_system(system, outer);
    return holds && !system->removed;
}

/* Moves an interval's next tick past now, keeping to its multiples, and says whether one passed. */
static bool take_tick(const tw_system *system)
{
    tw_timing *timing = system->timing;
    const tkw_time now = *system->now, interval = system->desc.interval;
    if (!interval || timing->next > now) return false;
    timing->next = tw_later(now - (now - timing->next) % interval, interval);
    return true;
}

/* A false condition loses an interval's tick, but only puts off a countdown or a deadline. */
static bool wake_on_time(tw_system *system)
{
    tw_timing *timing = system->timing;
    const tkw_system_desc *desc = &system->desc;
    const tkw_time now = *system->now;
    const bool rung = timing->counting && timing->wake <= now, ticked = take_tick(system);
    bool due = ticked || (!desc->interval && !desc->countdown);
    if (desc->delay)
        due = tw_delays_advance(system);
    else if (timing->counting)
        due = false;
    if (!due && !rung) return false;

    if (rung || ticked) {
        system->ctx.delta = now - timing->since;
        system->ctx.dt = tw_to_dt(system->ctx.delta);
    }
    const bool holds = tw_condition_holds(system, system->ctx);
    if (rung ? holds : ticked) timing->since = now;
    if (rung && holds && timing->wake <= now) timing->counting = false;
    return holds;
}

bool tw_wake_with_care(tw_system *system, const tw_occasion *occasion)
{
    if (system->desc.passive && !occasion->passive_too) return false;
    if (occasion->by_hand ? !tw_condition_holds(system, system->ctx) : !wake_on_time(system))
        return false;
    tw_call(system, system->desc.begin, system->ctx);
    return true; /* even if `begin` removed it, so that `end` is called */
}

bool tw_runs_every_step(const tw_system *system)
{
    const tkw_system_desc *desc = &system->desc;
    if (desc->interval || desc->countdown || desc->delay || system->timing->counting) return false;
    if (desc->update || desc->begin || desc->end) return true;
    return (desc->each || desc->batch) && tw_filter_count(system->ctx.world, &system->filter);
}

tkw_time tw_next_wake(const tw_system *system)
{
    const tw_timing *timing = system->timing;
    const tkw_time deadline =
        system->desc.delay ? tw_wheel_earliest(system->delays.wheel, &system->ctx.world->allocator)
                           : TKW_NEVER;
    if (timing->counting) return TW_MIN(timing->wake, deadline);
    return system->desc.interval ? timing->next : deadline;
}

static tkw_status changeable(tkw_world *world, const char *call, tkw_system handle,
                             tw_system **system)
{
    const tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    *system = tw_system_of(world, call, handle);
    return *system ? tw_check_system_change(world, call, *system) : TKW_ERROR_HANDLE;
}

tkw_status tkw_system_enable(tkw_world *world, tkw_system system, bool enabled)
{
    tw_system *found = NULL;
    const tkw_status status = changeable(world, "tkw_system_enable", system, &found);
    if (status) return status;
    if (enabled && found->timing->disabled) tw_start_interval(found);
    found->timing->disabled = !enabled;
    return TKW_OK;
}

bool tkw_system_enabled(tkw_world *world, tkw_system system)
{
    const tw_system *found = tw_system_of(world, "tkw_system_enabled", system);
    return found && !tw_check_read(world, "tkw_system_enabled", NULL, found->local) &&
           !found->timing->disabled;
}

static tkw_status start_countdown(tkw_world *world, const char *call, tkw_system handle,
                                  tkw_time delay, bool only_sooner)
{
    tw_system *system = NULL;
    tkw_status status = changeable(world, call, handle, &system);
    if (!status) status = tw_check_overflow(world, call, *system->now, delay);
    if (status) return status;

    tw_timing *timing = system->timing;
    delay = TW_MAX(delay, 0);
    const tkw_time wake = tw_later(*system->now, delay);
    if (only_sooner && timing->counting && timing->wake <= wake) return TKW_OK;
    if (!timing->counting && !system->desc.interval) timing->since = *system->now;
    timing->counting = true;
    timing->wake = wake;
    timing->initial = delay;
    return TKW_OK;
}

tkw_status(tkw_countdown_offer)(tkw_world *world, tkw_system system, tkw_time delay)
{
    return start_countdown(world, "tkw_countdown_offer", system, delay, true);
}

tkw_status(tkw_countdown_restart)(tkw_world *world, tkw_system system, tkw_time delay)
{
    return start_countdown(world, "tkw_countdown_restart", system, delay, false);
}

tkw_status tkw_countdown_stop(tkw_world *world, tkw_system system)
{
    tw_system *found = NULL;
    const tkw_status status = changeable(world, "tkw_countdown_stop", system, &found);
    if (!status) found->timing->counting = false;
    return status;
}

tkw_countdown tkw_countdown_get(tkw_world *world, tkw_system system)
{
    const tw_system *found = tw_system_of(world, "tkw_countdown_get", system);
    if (!found || tw_check_read(world, "tkw_countdown_get", NULL, found->local))
        return (tkw_countdown){0};
    const tw_timing *timing = found->timing;
    return (tkw_countdown){timing->counting, timing->initial,
                           timing->counting ? tw_time_left(*found->now, timing->wake) : 0};
}
