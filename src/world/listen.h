/* Listeners: hearing of each add, set and remove of a component, once it is done. */
#ifndef TW_WORLD_LISTEN_H
#define TW_WORLD_LISTEN_H

#include "world/world.h"

enum {
    TW_WAS_ADDED = 1,
    TW_WAS_SET = 2,
    TW_WAS_CHANGED = 4,  /* set or touched */
    TW_IS_GOING = 8,     /* before `dispose`, on remove and destroy */
    TW_WAS_REMOVED = 16, /* but not destroyed */

    /* Not an event: it is local, or passes what it hears on to both sides. Any other is not told of
     * local entities. */
    TW_HEARS_LOCAL = 32,
    TW_TO_LOCALS = 64, /* added to an event that only such listeners are to hear */
};

static inline bool tw_hears(const tw_listener *listener, uint32_t events, tkw_entity entity)
{
    return listener && listener->events & events &&
           ((!tw_is_local(entity) && !(events & TW_TO_LOCALS)) ||
            listener->events & TW_HEARS_LOCAL);
}

/* Makes sure that the next `count` calls of tw_listen succeed. False if memory runs out. */
bool tw_reserve_listeners(tkw_world *world, tw_store *store, uint32_t count);

/* Naming the same listener twice running adds it once. False if memory runs out. */
bool tw_listen(tkw_world *world, tw_store *store, tw_listener *listener);

/* Not from inside a listener of the same store. */
void tw_stop_listening(tkw_world *world, tw_store *store, const tw_listener *listener);

void tw_tell_listeners(tkw_world *world, tkw_entity entity, const tw_store *store, uint32_t events);

#endif
