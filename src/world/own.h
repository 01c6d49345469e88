/* Values that own memory: through growable fields, or through copy and drop hooks. */
#ifndef TW_WORLD_OWN_H
#define TW_WORLD_OWN_H

#include "world/world.h"

bool tw_type_owns(const tkw_type *type);

/* Makes `to` a copy of `from`, or with NULL of the defaults, that has memory of its own. After a
 * failure it owns nothing. Nothing is logged. */
tkw_status tw_own_copy(const tkw_allocator *allocator, const tkw_type *type, void *to,
                       const void *from);
void tw_own_drop(const tkw_allocator *allocator, const tkw_type *type, void *value);

/* Such a copy in a block of the store's pool. A failure is logged. */
tkw_status tw_borrow_copy(tkw_world *world, const char *call, tw_store *store, const void *from,
                          void **copy);
void tw_discard_copy(tkw_world *world, tw_store *store, void *copy);

#endif
