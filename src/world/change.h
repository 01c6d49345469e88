/* Changing one entity's components, with all that this can involve: checks, queueing,
 * new columns, hooks and watchers. The public calls come here unless they find a quick way. */
#ifndef TW_WORLD_CHANGE_H
#define TW_WORLD_CHANGE_H

#include "world/queue.h"

/* A set, or with no value an add. */
tkw_status tw_put(tkw_world *world, tkw_entity entity, const tkw_type *type, const void *value);

/* The same outside a stage, given in *ready a copy of the value from tw_borrow_copy. It takes that
 * if it needs it. */
tkw_status tw_put_ready(tkw_world *world, tkw_entity entity, const tkw_type *type,
                        const void *value, void **ready);

tkw_status tw_take(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* The same for a live entity that has it, outside a stage. It is never refused. */
void tw_remove_value(tkw_world *world, tkw_entity entity, const tw_store *store);

/* Makes the public call for a destroy, a set, an add, a remove or a touch. */
TW_INLINE tkw_status tw_change(tkw_world *world, tw_operation operation, tkw_entity entity,
                               const tkw_type *type, const void *value)
{
    switch (operation) {
    case TW_DESTROY: return tkw_destroy(world, entity);
    case TW_ADD: return tkw_add_type(world, entity, type);
    case TW_REMOVE: return tkw_remove_type(world, entity, type);
    case TW_TOUCH: return tkw_touch_type(world, entity, type);
    default: return tkw_set_value(world, entity, type, value);
    }
}

/* For the library's own notes on a live entity: with no checks, and nothing is called or logged.
 * The first makes sure of the memory for the next two, which keep a value that is there. */
bool tw_reserve_quietly(tkw_world *world, tkw_entity entity, tw_store *store);
bool tw_add_quietly(tkw_world *world, tkw_entity entity, tw_store *store);
bool tw_put_quietly(tkw_world *world, tkw_entity entity, tw_store *store, const void *value);
void tw_remove_quietly(tkw_world *world, tkw_entity entity, const tw_store *store);

/* Tells watchers and listeners of a value that is in place. */
void tw_tell_of_put(tkw_world *world, tkw_entity entity, const tw_store *store, bool added,
                    bool set);

/* The ends of a value's life: whichever of its listeners and `dispose` the frame has not called
 * yet, and then its keeper. A callback that destroys the entity finishes the first for it. */
void tw_run_removal_callbacks(tkw_world *world, tw_teardown *frame);
void tw_tell_keeper_of_removal(tkw_world *world, tkw_entity entity, const tw_store *store);

/* Like memmove. They return TKW_OK, so that a quick way can end with a jump to them. */
tkw_status tw_move_bytes(void *to, const void *from, size_t size);

TW_INLINE tkw_status tw_move_value(void *to, const void *from, size_t size)
{
    return tw_copy_small(to, from, size) ? TKW_OK : tw_move_bytes(to, from, size);
}

#endif
