/* Finding and registering the store of a type. */
#ifndef TW_WORLD_STORE_H
#define TW_WORLD_STORE_H

#include "world/world.h"

/* For a read. *store is NULL if the type is not registered, which is no failure. In a batch it
 * changes nothing. Elsewhere it may claim an adopted store; see persist/adopt.c. */
tkw_status tw_find_store(tkw_world *world, const char *call, const tkw_type *type,
                         tw_store **store);

/* For a write that may be queued. *store is also NULL if it is not ready for values of the type. */
tkw_status tw_find_store_to_queue(tkw_world *world, const char *call, const tkw_type *type,
                                  tw_store **store);

/* For a write: registers the type if need be. */
tkw_status tw_need_store(tkw_world *world, const char *call, const tkw_type *type,
                         tw_store **store);

/* The same, but the world does not remember the descriptor's address. */
tkw_status tw_store_like(tkw_world *world, const char *call, const tkw_type *type,
                         tw_store **store);

/* The same as the first, and makes the type local. Nothing may rely on its being shared. */
tkw_status tw_need_local_store(tkw_world *world, const char *call, const tkw_type *type);

/* For a type that the world only points to. One that is too large to hold gets a tag's store. */
tkw_status tw_need_resource_store(tkw_world *world, const char *call, const tkw_type *type,
                                  tw_store **store);

/* If the world knows `copy` by its address, it comes to know `original` too, and never follows it.
 */
void tw_bind_original(tkw_world *world, const tkw_type *original, const tkw_type *copy);

/* Gives a store its type, and empty pools for it. */
void tw_store_define(tkw_world *world, tw_store *store, tw_definition *definition);

/* Forgets the addresses of the program's descriptors, which a reload may reuse. */
void tw_forget_addresses(tkw_world *world);

/* A store of the library's own, named model->name, "/", `owner`, "." and `field`, as far as those
 * are given. It does not count towards an entity's set, and is local if the model is. NULL on
 * failure, which is logged. */
tw_store *tw_hidden_store(tkw_world *world, const char *call, const tkw_type *model,
                          const char *owner, const char *field);

tw_store *tw_store_named(const tkw_world *world, const char *name);

/* To be called when a store's keeper, watchers or listeners have changed. */
void tw_store_update_reactive(tkw_world *world, tw_store *store);

/* Whether a change to its values may call something shared. */
static inline bool tw_has_shared_hearers(const tw_store *store)
{
    return tw_roster_size(&store->watchers.roster) + tw_roster_size(&store->listeners.roster) >
           store->local_hearers;
}

/* For an adopted store: whether the world may hold any. */
bool tw_store_has_values(const tw_store *store);

/* Makes none of its columns quick. */
void tw_store_slow_down(const tw_store *store);

void tw_stores_release(tkw_world *world);

/* A copy of a value, with memory of its own, in a block of the store's pool. A failure is logged.
 */
tkw_status tw_borrow_copy(tkw_world *world, const char *call, tw_store *store, const void *from,
                          void **copy);
void tw_discard_copy(tkw_world *world, tw_store *store, void *copy);

#endif
