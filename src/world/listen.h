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
};

/* Makes sure that the next `count` calls of tw_listen succeed. False if memory runs out. */
bool tw_reserve_listeners(tkw_world *world, tw_store *store, uint32_t count);

/* Naming the same listener twice running adds it once. False if memory runs out. */
bool tw_listen(tkw_world *world, tw_store *store, tw_listener *listener);

/* Not from inside a listener of the same store. */
void tw_stop_listening(tkw_world *world, tw_store *store, const tw_listener *listener);

void tw_tell_listeners(tkw_world *world, tkw_entity entity, const tw_store *store, uint32_t events);

#endif
