/* Running a step. */
#ifndef TW_SCHEDULE_STEP_H
#define TW_SCHEDULE_STEP_H

#include "world/world.h"

/* The step itself, which tkw_step has checked. */
tkw_status tw_run_step(tkw_world *world, tkw_time delta);

#endif
