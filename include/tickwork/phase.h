/* Phases: the named sections of a step, each with its own systems. An unknown name is
 * TKW_ERROR_NAME, and NULL means TKW_PHASE_UPDATE. */
#ifndef TICKWORK_PHASE_H
#define TICKWORK_PHASE_H

#include <tickwork/time.h>

/* The phase that runs before TKW_PHASE_UPDATE. Every world has it, on the main clock. */
#define TKW_PHASE_INPUT "input"

/* The phase of a system that names none. Every world has it, on the main clock. */
#define TKW_PHASE_UPDATE "update"

/* The phase that runs after TKW_PHASE_UPDATE. Every world has it, on the main clock. */
#define TKW_PHASE_LATE "late"

/* The phase that runs after TKW_PHASE_LATE. Every world has it, on the main clock. */
#define TKW_PHASE_RENDER "render"

/* A phase's name, its place in the step, and when it runs. */
typedef struct tkw_phase_desc {
    const char *name;
    const char *before, *after; /* the phase that it goes next to; at most one. Neither: last */
    const char *clock;          /* for its systems. NULL: the main one */
    bool passive;               /* it runs only by tkw_phase_run */

    /* A fixed phase runs once for each .period that has passed on its clock, with that as the
     * delta. Its systems live in its own time, which grows by .period with each run, so their
     * deadlines and intervals do not depend on the frame rate. They cannot name a .clock. */
    bool fixed;
    tkw_time period;
    int max_runs; /* in one step; whole periods past that are dropped, and the step returns
                     TKW_ERROR_BEHIND. Zero: 16 */
} tkw_phase_desc;

/* Adds a phase. One added during a step first runs in the next. A name that is taken is
 * TKW_ERROR_NAME. In a batch: refused. */
TKW_API tkw_status tkw_phase_add(tkw_world *world, const tkw_phase_desc *desc);

/* A phase's name, clock and kind, or zeros if there is none, which is not an error. The strings
 * hold until the world is freed. In a batch: allowed. */
TKW_API tkw_phase_desc tkw_phase_get(const tkw_world *world, const char *phase);

/* Runs a phase's systems once, passive ones aside, as tkw_system_run does for one. An unknown phase
 * is TKW_ERROR_NAME. Inside any callback, and in a batch: refused. */
TKW_API tkw_status tkw_phase_run(tkw_world *world, const char *phase, tkw_time delta,
                                 void *arguments);
#define tkw_phase_run(world, phase, delta, ...) \
    tkw_phase_run(world, phase, TKW_WHOLE_TIME_(delta), __VA_ARGS__)

/* How a fixed phase stands, as tkw_phase_progress gives it. */
typedef struct tkw_fixed_step {
    float fraction;   /* of a period that is left over, from 0 to below 1: blend the last two states
                         by this to draw them */
    int runs;         /* in the last step */
    tkw_time dropped; /* in the last step */
} tkw_fixed_step;

/* How a fixed phase stands. For any other, it is zeros and a message. In a batch: allowed. */
TKW_API tkw_fixed_step tkw_phase_progress(tkw_world *world, const char *phase);

#endif
