/* Settling: bringing entities to their homes. It depends on nothing but the world's own state. */
#ifndef TW_WORLD_SETTLE_H
#define TW_WORLD_SETTLE_H

#include "world/world.h"

/* One step's share. Newborns all go home; other moves are on a budget. */
void tw_settle_some(tkw_world *world);

#endif
