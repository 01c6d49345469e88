/* Bringing a stored value up to the program's present description of its type. */
#ifndef TW_STATE_MIGRATE_H
#define TW_STATE_MIGRATE_H

#include "fields/path.h"
#include "state/part.h"

/* Makes `to` a value of `type`, with memory of its own, from one of an old type. Skipped fields are
 * carried only if `verbatim`. A failure is logged, naming `entity` if there is one, and leaves `to`
 * owning nothing. */
tkw_status tw_migrate(tkw_world *world, const tkw_allocator *allocator, const tkw_type *type,
                      void *to, const tkw_old_value *old, bool verbatim, tkw_entity entity);

/* The store with this name, or else the one that once had it. */
tw_store *tw_store_known_as(const tkw_world *world, const char *name);

#endif
