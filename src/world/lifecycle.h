/* Disabling entities, and destroying them later. */
#ifndef TW_WORLD_LIFECYCLE_H
#define TW_WORLD_LIFECYCLE_H

#include "world/world.h"

bool tw_disabling_create(tkw_world *world);

/* Destroys the entities that were given to tkw_destroy_later. */
void tw_destroy_doomed(tkw_world *world);

#endif
