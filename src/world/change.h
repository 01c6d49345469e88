/* Changing and getting one entity's components, with all that this can involve: checks, queueing,
 * new columns, hooks and watchers. The public calls come here unless they find a quick way. */
#ifndef TW_WORLD_CHANGE_H
#define TW_WORLD_CHANGE_H

#include "world/world.h"

/* A set, or with no value an add. */
tkw_status tw_put(tkw_world *world, tkw_entity entity, const tkw_type *type, const void *value);
tkw_status tw_take(tkw_world *world, tkw_entity entity, const tkw_type *type);
void *tw_get(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* Like memmove. They return TKW_OK, so that a quick way can end with a jump to them. */
tkw_status tw_move_bytes(void *to, const void *from, size_t size);

TW_INLINE tkw_status tw_move_value(void *to, const void *from, size_t size)
{
    return tw_copy_small(to, from, size) ? TKW_OK : tw_move_bytes(to, from, size);
}

#endif
