/* Telling systems of the entities that join and leave them. */
#ifndef TW_SCHEDULE_MEMBERS_H
#define TW_SCHEDULE_MEMBERS_H

#include "schedule/schedule.h"

/* Starts watching, if the system has a callback that needs it. False if memory runs out. */
bool tw_members_create(tkw_world *world, tw_system *system);

void tw_announce_pending(tkw_world *world);

/* Announces every pending member, and those that the announcements make pending. */
static inline void tw_boundary(tkw_world *world)
{
    if (world->has_pending | world->has_local_pending) tw_announce_pending(world);
}

#endif
