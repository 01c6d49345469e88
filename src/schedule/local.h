/* What the schedule checks of local systems and types. */
#ifndef TW_SCHEDULE_LOCAL_H
#define TW_SCHEDULE_LOCAL_H

#include "schedule/schedule.h"

/* For a system that has been declared: refuses what its side may not do, and has a local one's
 * filters reach local entities. */
tkw_status tw_fit_to_side(tkw_world *world, tw_system *system);

/* Whether the running callback may change a system's timing, deadlines or existence. */
static inline tkw_status tw_check_system_change(tkw_world *world, const char *call,
                                                const tw_system *system)
{
    return tw_check_write(world, call, NULL, system->local);
}

#endif
