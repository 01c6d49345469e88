/* Systems with .changed. Each has a tag of its own, which a change adds and its run takes away, so
 * finding what has changed is a query like any other. */
#ifndef TW_SCHEDULE_CHANGES_H
#define TW_SCHEDULE_CHANGES_H

#include "schedule/schedule.h"

/* These do nothing for another system. The first makes sure of the memory for the second, which
 * marks every entity that has one of the types. */
tkw_status tw_changes_create(tkw_world *world, tw_system *system);
void tw_mark_all(tkw_world *world, const tw_system *system);
void tw_changes_release(tkw_world *world, tw_system *system);

/* After a batch system's run. */
void tw_unmark_members(tkw_world *world, const tw_system *system);

#endif
