/* Stages: neighbouring batch systems, run page by page on the workers. */
#ifndef TW_SCHEDULE_STAGE_H
#define TW_SCHEDULE_STAGE_H

#include "schedule/timing.h"

/* Runs the batch systems from `first` up to `end` in the schedule's order: a whole stage, or one
 * system. Then it applies what they queued, and announces. */
void tw_run_stage(tkw_world *world, uint32_t first, uint32_t end, const tw_occasion *occasion);

#endif
