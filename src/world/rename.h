/* Giving one of the library's own tags another name, so that its store can be used again. */
#ifndef TW_WORLD_RENAME_H
#define TW_WORLD_RENAME_H

#include "world/world.h"

/* The name must be free, and no entity may have the tag. Older snapshots are from then on restored
 * by name, as after a reload. False if memory runs out, and then nothing has changed. */
bool tw_rename_tag(tkw_world *world, tw_store *tag, const char *name);

#endif
