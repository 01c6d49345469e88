/* Finding and registering the store of a type. */
#ifndef TW_WORLD_STORE_H
#define TW_WORLD_STORE_H

#include "world/world.h"

/* For a read. *store is NULL if the type is not registered, which is no failure. It changes
 * nothing, so batches can use it. */
tkw_status tw_find_store(tkw_world *world, const char *call, const tkw_type *type,
                         tw_store **store);

/* For a write: registers the type if need be. */
tkw_status tw_need_store(tkw_world *world, const char *call, const tkw_type *type,
                         tw_store **store);

/* To be called when a store's watchers or listeners have changed. */
void tw_store_update_reactive(tkw_world *world, tw_store *store);

/* Makes none of its columns quick. */
void tw_store_slow_down(const tw_store *store);

void tw_stores_release(tkw_world *world);

#endif
