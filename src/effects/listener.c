/* Adding and removing the listeners of effects. */
#include "base/hash.h"
#include "effects/effect.h"
#include "world/report.h"
#include "world/store.h"

static const char add_call[] = "tkw_effect_listener_add";

static tkw_status check_desc(tkw_world *world, const tkw_effect_listener_desc *desc)
{
    if (!desc || !desc->type || !(desc->heard || desc->confirmed))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: a listener needs a .type, and .heard or .confirmed", add_call);
    if (desc->cancelled && !desc->heard)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: only what has been heard is cancelled, so .cancelled needs .heard",
                       add_call);
    return TKW_OK;
}

/* It keeps its effects, so those that wait are still cancelled or confirmed. */
static tkw_status replace_callbacks(tkw_world *world, tw_effect_listener *listener,
                                    const tw_store *store, const tkw_effect_listener_desc *desc)
{
    if (!world->reloading)
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is a listener named \"%s\" already; give this one another .name",
                       add_call, desc->name);
    if (store != listener->store)
        return tw_fail(world, TKW_ERROR_TYPE,
                       "%s: a reload cannot give listener \"%s\" another .type; remove it first",
                       add_call, desc->name);
    listener->desc = *desc;
    return TKW_OK;
}

static void free_listener(tkw_world *world, tw_effect_listener *listener)
{
    tw_string_free(&world->allocator, listener->name);
    tw_free(&world->allocator, listener, sizeof *listener);
}

/* With room for it in each map. NULL if memory runs out. */
static tw_effect_listener *create_listener(tkw_world *world, const char *name)
{
    tw_effects *effects = world->effects;
    const tkw_allocator *allocator = &world->allocator;
    const bool room = effects->last_listener < UINT32_MAX &&
                      tw_map_reserve(&effects->listeners, allocator, 1) &&
                      tw_map_reserve(&effects->first_listeners, allocator, 1) &&
                      (!name || tw_map_reserve(&effects->named_listeners, allocator, 1));
    tw_effect_listener *listener = room ? tw_alloc_zeroed(allocator, sizeof *listener) : NULL;
    if (!listener || !name || (listener->name = tw_string_copy(allocator, name))) return listener;
    free_listener(world, listener);
    return NULL;
}

static void link_listener(tw_effects *effects, tw_effect_listener *listener)
{
    tw_map_put(&effects->listeners, listener->id)->pointer = listener;
    if (listener->name)
        tw_map_put(&effects->named_listeners, tw_hash_name(listener->name))->pointer = listener;
    tw_slot *slot = tw_map_put(&effects->first_listeners, listener->store->name_hash);
    if (!slot->pointer) slot->pointer = listener->before = listener;
    listener->after = slot->pointer;
    listener->before = listener->after->before;
    listener->before->after = listener;
    listener->after->before = listener;
}

static void unlink_listener(tw_effects *effects, const tw_effect_listener *listener)
{
    const uint64_t type = listener->store->name_hash;
    tw_map_erase(&effects->listeners, listener->id);
    if (listener->name) tw_map_erase(&effects->named_listeners, tw_hash_name(listener->name));
    listener->before->after = listener->after;
    listener->after->before = listener->before;
    if (listener->after == listener)
        tw_map_erase(&effects->first_listeners, type);
    else if (tw_map_get(&effects->first_listeners, type) == listener)
        tw_map_put(&effects->first_listeners, type)->pointer = listener->after;
}

tkw_effect_listener tkw_effect_listener_add(tkw_world *world, const tkw_effect_listener_desc *desc)
{
    const tkw_effect_listener none = {0};
    tw_store *store;
    if (tkw_refuse_in_batch(world, add_call) || check_desc(world, desc) || !desc ||
        tw_need_store(world, add_call, desc->type, &store) || tw_need_effects(world, add_call))
        return none;
    tw_effects *effects = world->effects;
    tw_effect_listener *listener =
        desc->name ? tw_map_get(&effects->named_listeners, tw_hash_name(desc->name)) : NULL;
    if (listener)
        return replace_callbacks(world, listener, store, desc)
                   ? none
                   : (tkw_effect_listener){listener->id};

    listener = create_listener(world, desc->name);
    if (!listener) return tw_fail_memory(world, add_call, desc->type), none;
    listener->id = ++effects->last_listener;
    listener->store = store;
    listener->desc = *desc;
    store->has_other_use = true;
    if (store->definition->adopted) store->outside_columns = true;
    link_listener(effects, listener);
    return (tkw_effect_listener){listener->id};
}

tkw_status tkw_effect_listener_remove(tkw_world *world, tkw_effect_listener listener)
{
    static const char call[] = "tkw_effect_listener_remove";
    const tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    tw_effect_listener *found =
        world->effects ? tw_map_get(&world->effects->listeners, listener.id) : NULL;
    if (!found)
        return tw_fail(world, TKW_ERROR_HANDLE,
                       "%s: listener %u has been removed, or was never issued by this world", call,
                       (unsigned)listener.id);
    unlink_listener(world->effects, found);
    free_listener(world, found);
    return TKW_OK;
}

void tw_effect_listeners_release(tkw_world *world)
{
    tw_effects *effects = world->effects;
    const tw_map *listeners = &effects->listeners;
    for (uint32_t at = 0; listeners->slots && at <= listeners->mask; at++)
        if (listeners->slots[at].key) free_listener(world, listeners->slots[at].pointer);
    tw_map_release(&effects->listeners, &world->allocator);
    tw_map_release(&effects->first_listeners, &world->allocator);
    tw_map_release(&effects->named_listeners, &world->allocator);
}
