/* The names in systems' .before and .after, filed under the system that they name, which need not
 * exist yet. They let a new system be checked without ordering all the others. */
#ifndef TW_SCHEDULE_CONSTRAINT_H
#define TW_SCHEDULE_CONSTRAINT_H

#include "schedule/schedule.h"

/* The schedule's .mentions must have room for each name. */
void tw_list_constraints(tkw_world *world, tw_system *system);

/* It is harmless if they were never listed. */
void tw_unlist_constraints(tkw_world *world, tw_system *system);

/* Whether a system that has just been listed makes no cycle, and keeps to the order of the phases.
 * It logs nothing; tw_check_order says what is wrong. */
bool tw_fits_order(tkw_world *world, tw_system *system);

#endif
