/* Types that a load takes from its file. Such a store is *adopted* until the program names the
 * type, which *claims* it: the program's description replaces the file's, and the values are
 * migrated. */
#ifndef TW_PERSIST_ADOPT_H
#define TW_PERSIST_ADOPT_H

#include "world/world.h"

/* Puts in `names` the hash of each type that is injected by pointer. Those cannot be adopted, as
 * the pointer would reach their values without the type being named. False if memory runs out. */
bool tw_list_injected_types(const tkw_world *world, tw_map *names);

/* *store is the world's for a file's type, or NULL. It stays NULL if the type cannot be adopted.
 * `injected` is from tw_list_injected_types. A failure is logged. */
tkw_status tw_adopt(tkw_world *world, const tkw_type *type, const tw_map *injected,
                    tw_store **store);

/* The `claiming` hook. It moves no other type's values, so a system can call it. */
tkw_status tw_claim(tkw_world *world, const char *call, tw_store *store, const tkw_type *type);

/* Whether a store is adopted, and has values that only a save and a load can migrate to `type`. */
bool tw_claim_needs_reload(const tw_store *store, const tkw_type *type);

#endif
