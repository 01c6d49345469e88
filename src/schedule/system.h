/* Making and ending systems. */
#ifndef TW_SCHEDULE_SYSTEM_H
#define TW_SCHEDULE_SYSTEM_H

#include "schedule/schedule.h"

/* Checks a descriptor's options, and turns its lists of types into the system's filters and
 * accesses. Logs the first fault. */
tkw_status tw_system_declare(tkw_world *world, tw_system *system, const tkw_system_desc *desc);

/* What its .shape should be. */
uint64_t tw_system_shape(const tw_system *system);

/* Takes a system out of the schedule and frees it, however far its making got. */
void tw_system_free(tkw_world *world, tw_system *system);

/* Ends the systems that have been removed. No callback may be running. */
void tw_finish_removals(tkw_world *world);

extern const tw_module tw_schedule_module;

#endif
