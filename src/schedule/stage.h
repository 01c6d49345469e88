/* Stages: neighbouring batch systems, run page by page on the workers. */
#ifndef TW_SCHEDULE_STAGE_H
#define TW_SCHEDULE_STAGE_H

#include "schedule/timing.h"
#include "world/gate.h"
#include "world/queue.h"

/* Between these two the world's structure is read-only, and each get is checked. */
static inline void tw_begin_stage(tkw_world *world)
{
    world->message_count = 0;
    world->entered_queue = tw_entered_queue;
    world->guards |= TW_IN_STAGE;
    tw_shut_gates(world);
}

static inline void tw_end_stage(tkw_world *world)
{
    world->guards &= ~(uint32_t)TW_IN_STAGE;
    tw_release_cursor(world);
}

/* Runs the batch systems from `first` up to `end` in the schedule's order: a whole stage, or one
 * system. Then it applies what they queued, and announces. */
void tw_run_stage(tkw_world *world, uint32_t first, uint32_t end, const tw_occasion *occasion);

#endif
