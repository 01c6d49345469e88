/* Asking a world's supervisor before a step. */
#ifndef TW_ASSEMBLY_SUPERVISOR_H
#define TW_ASSEMBLY_SUPERVISOR_H

#include "assembly/loop.h"

static inline bool tw_is_supervised(const tkw_world *world)
{
    return TW_UNLIKELY(world->loop->supervisor.attend != NULL);
}

/* Asks for the pace. */
tkw_pace tw_attend(tkw_world *world, tkw_time slept);

/* Waits while the world is held, and clears the next step to run as it is. `slept` is zero, or
 * TKW_NEVER for a loop that skips every wait and so has no speed. */
tkw_pace tw_await_turn(tkw_world *world, tkw_time slept);

/* Around a step. The first waits for the step's turn, and scales its delta by the pace. */
tkw_time tw_supervised_delta(tkw_world *world, tkw_time delta);
void tw_tell_of_step(tkw_world *world, uint64_t nanoseconds);

void tw_warn_of_reload(tkw_world *world);
void tw_dismiss_supervisor(tkw_world *world);

/* A span times a speed, which stops at TKW_NEVER, and is exact at a speed of one. */
tkw_time tw_at_speed(tkw_time span, double speed);

#endif
