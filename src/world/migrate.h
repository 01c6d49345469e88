/* Converting a value from one description of its type to another, field by field. */
#ifndef TW_WORLD_MIGRATE_H
#define TW_WORLD_MIGRATE_H

#include "world/world.h"

/* Makes `to` a value of `type`, with memory of its own, from one of `old_type`. Skipped fields are
 * carried only if `verbatim`. A failure is logged, naming `entity` if there is one, and leaves `to`
 * owning nothing. */
tkw_status tw_migrate(tkw_world *world, const tkw_allocator *allocator, const tkw_type *type,
                      void *to, const tkw_old_value *old, bool verbatim, tkw_entity entity);

/* What follows the type's name in `text`, or one of its old names, if that is the end or one of the
 * characters of `ends`. Otherwise NULL. The second does the same for one of the type's fields. */
const char *tw_after_type_name(const char *text, const tkw_type *type, const char *ends);
const char *tw_after_field_name(const char *text, const tkw_type *type, const tkw_field *field,
                                const char *ends);

/* The store with this name, or else the one that once had it. */
tw_store *tw_store_known_as(const tkw_world *world, const char *name);

#endif
