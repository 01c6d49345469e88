/* Phases. */
#ifndef TW_SCHEDULE_PHASE_H
#define TW_SCHEDULE_PHASE_H

#include "schedule/schedule.h"

/* Adds the built-in ones. */
bool tw_phases_create(tkw_world *world);
void tw_phases_release(tkw_world *world);

/* Logs an unknown name. */
tw_phase *tw_phase_named(tkw_world *world, const char *call, const char *name);

/* Gives a fixed phase the step's time, and returns how many runs that pays for. */
int64_t tw_phase_take_time(tkw_world *world, const tw_phase *phase);

/* How much must pass on a fixed phase's clock for it to run with its own time at `due` or later. */
tkw_time tw_phase_span_until(const tw_phase *phase, tkw_time due);

/* Whether one phase comes after the other. */
bool tw_runs_later(tkw_world *world, const tw_phase *one, const tw_phase *other);

#endif
