/* When a system runs: enabling, intervals, countdowns and conditions. */
#ifndef TW_SCHEDULE_TIMING_H
#define TW_SCHEDULE_TIMING_H

#include "schedule/schedule.h"

/* What a phase or a call by hand asks of its systems. */
typedef struct tw_occasion {
    bool own_delta; /* the two below count, rather than each system's clock */
    tkw_time delta;
    float dt;
    bool by_hand;
    bool passive_too;
    void *arguments;
} tw_occasion;

bool tw_timing_create(tkw_world *world, tw_system *system);

/* Counts its interval, if it has one, from now. */
void tw_start_interval(const tw_system *system);

bool tw_wake_with_care(tw_system *system, const tw_occasion *occasion);

/* Decides whether a system runs now. If it does, this has set its ctx and called its `begin`. */
static inline bool tw_wake(tw_system *system, const tw_occasion *occasion)
{
    system->ctx.delta = occasion->own_delta ? occasion->delta : system->clock->delta;
    system->ctx.dt = occasion->own_delta ? occasion->dt : system->clock->dt;
    system->ctx.now = *system->now;
    system->ctx.arguments = occasion->arguments;
    if (system->removed || system->timing->disabled) return false;
    if (!occasion->own_delta && !system->clock->ticked) return false;
    return (system->plain && !system->timing->counting) || tw_wake_with_care(system, occasion);
}

bool tw_condition_holds(const tw_system *system, tkw_ctx ctx);

/* Whether it wants to run at every step, as things stand. */
bool tw_runs_every_step(const tw_system *system);

/* When it is next woken by its interval, countdown or deadlines, in its own time, or TKW_NEVER. */
tkw_time tw_next_wake(const tw_system *system);

#endif
