#include "world/listen.h"

#include "world/hook.h"
#include "world/store.h"

bool tw_listen(tkw_world *world, tw_store *store, tw_listener *listener)
{
    if (!TW_MAKE_ROOM(&world->allocator, store->listeners)) return false;
    TW_PUSH(store->listeners, listener);
    tw_store_update_reactive(world, store);
    return true;
}

void tw_stop_listening(tkw_world *world, tw_store *store, const tw_listener *listener)
{
    for (uint32_t i = store->listeners.count; i-- > 0;)
        if (store->listeners.at[i] == listener) TW_ERASE(store->listeners, i);
    tw_store_update_reactive(world, store);
}

void tw_tell_listeners(tkw_world *world, tkw_entity entity, const tw_store *store, uint32_t events)
{
    for (uint32_t i = 0; i < store->listeners.count && tw_is_alive(world, entity); i++) {
        const tw_listener *listener = store->listeners.at[i];
        if (!(listener->events & events)) continue;
        if (events != TW_WAS_REMOVED && !tw_has(world, entity, store)) return;
        tw_enter_hook(world);
        listener->heard(listener->data, entity);
        tw_leave_hook(world);
    }
}
