#include "world/listen.h"

#include "world/hook.h"
#include "world/store.h"

bool tw_reserve_listeners(tkw_world *world, tw_store *store, uint32_t count)
{
    return tw_roster_reserve(&store->listeners.roster, &world->allocator, count);
}

/* `change` is one, or minus one. */
static void count_listener(tkw_world *world, tw_store *store, const tw_listener *listener,
                           uint32_t change)
{
    const bool local = listener->events & TW_HEARS_LOCAL;
    if (listener->mark) store->marking_listeners += change;
    if (listener->events & TW_IS_GOING) store->going_listeners += change;
    if (listener->events & TW_WAS_CHANGED) store->change_listeners += change;
    if (listener->events & TW_WAS_CHANGED && local) store->local_change_listeners += change;
    if (local) store->local_hearers += change;
    tw_store_update_reactive(world, store);
}

bool tw_listen(tkw_world *world, tw_store *store, tw_listener *listener)
{
    if (store->listeners.count && store->listeners.at[store->listeners.count - 1] == listener)
        return true;
    if (!tw_reserve_listeners(world, store, 1)) return false;
    tw_roster_add(&store->listeners.roster, listener);
    count_listener(world, store, listener, 1);
    return true;
}

void tw_stop_listening(tkw_world *world, tw_store *store, const tw_listener *listener)
{
    if (tw_roster_remove(&store->listeners.roster, listener))
        count_listener(world, store, listener, UINT32_MAX);
}

void tw_tell_listeners(tkw_world *world, tkw_entity entity, const tw_store *store, uint32_t events)
{
    for (uint32_t i = 0; i < store->listeners.count && tw_is_alive(world, entity); i++) {
        const tw_listener *listener = store->listeners.at[i];
        if (!tw_hears(listener, events, entity)) continue;
        if (events != TW_WAS_REMOVED && !tw_has(world, entity, store)) return;
        tw_enter_hook(world);
        listener->heard(listener->data, entity);
        tw_leave_hook(world);
    }
}
