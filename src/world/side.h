/* Sides: whether the callback that is running is shared or local, and what it may therefore do.
 * Outside any callback, a program may do everything. */
#ifndef TW_WORLD_SIDE_H
#define TW_WORLD_SIDE_H

#include "world/world.h"

/* For the outermost local callback. */
void tw_enter_local_side(tkw_world *world);
void tw_leave_local_side(tkw_world *world);

/* Around callbacks. A local one can run inside a shared one, and not the other way about. */
static inline void tw_enter_side(tkw_world *world, bool local)
{
    if (TW_LIKELY(!local))
        world->shared_callbacks++;
    else if (!world->local_callbacks++)
        tw_enter_local_side(world);
}

static inline void tw_leave_side(tkw_world *world, bool local)
{
    if (TW_LIKELY(!local))
        world->shared_callbacks--;
    else if (!--world->local_callbacks)
        tw_leave_local_side(world);
}

static inline bool tw_on_local_side(const tkw_world *world)
{
    return world->guards & TW_IN_LOCAL;
}

static inline bool tw_on_shared_side(const tkw_world *world)
{
    return world->shared_callbacks && !tw_on_local_side(world) && !world->logging;
}

/* Whether an entity's value of a type is local. */
static inline bool tw_is_local_value(const tw_store *store, tkw_entity entity)
{
    return store->local || tw_is_local(entity);
}

/* These log a refusal. `type` may be NULL. */
TW_COLD tkw_status tw_fail_local_read(tkw_world *world, const char *call, const tkw_type *type);
TW_COLD tkw_status tw_fail_shared_change(tkw_world *world, const char *call, const tkw_type *type);

/* Whether the running callback may read, or change, something that is `local` or not. */
static inline tkw_status tw_check_read(tkw_world *world, const char *call, const tkw_type *type,
                                       bool local)
{
    return TW_UNLIKELY(local) && tw_on_shared_side(world) ? tw_fail_local_read(world, call, type)
                                                          : TKW_OK;
}

static inline tkw_status tw_check_write(tkw_world *world, const char *call, const tkw_type *type,
                                        bool local)
{
    return TW_UNLIKELY(tw_on_local_side(world)) && !local ? tw_fail_shared_change(world, call, type)
                                                          : TKW_OK;
}

/* For a value, which may be NULL, that is to be shared: refuses it if it holds a local entity. */
tkw_status tw_check_handles_in(tkw_world *world, const char *call, const tw_store *store,
                               const void *value);

/* Refuses a local entity, for a feature whose state is all shared. `what` is as "timers". */
tkw_status tw_need_shared_entity(tkw_world *world, const char *call, tkw_entity entity,
                                 const char *what);

#endif
