/* Emitting effects. All the memory that an effect will need is taken here. */
#include "base/hash.h"
#include "effects/effect.h"
#include "fields/describe.h"
#include "persist/persist.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

static const char call[] = "tkw_emit";

void tw_effect_free(tkw_world *world, tw_effect *effect)
{
    tw_discard_copy(world, effect->store, effect->value);
    tw_pool_give(&world->effects->pool, effect);
}

void tw_effects_free(tkw_world *world, tw_effect_list *list)
{
    while (list->first)
        tw_effect_free(world, tw_effect_take(list, list->first));
}

static tkw_status add_effect(tkw_world *world, const tw_effect_listener *listener,
                             tkw_entity entity, const void *value)
{
    tw_effects *effects = world->effects;
    tw_store *store = listener->store;
    if (!tw_map_reserve(&effects->alike, &world->allocator, effects->fresh_count + 1) ||
        !tw_pool_reserve(&effects->pool, &world->allocator, 1))
        return tw_fail_memory(world, call, store->type);
    void *copy = NULL;
    const tkw_status status =
        store->size ? tw_borrow_copy(world, call, store, value, &copy) : TKW_OK;
    if (status) return status;

    tw_effect *effect = tw_pool_take(&effects->pool, &world->allocator);
    *effect = (tw_effect){.step = tkw_steps(world),
                          .entity = entity,
                          .store = store,
                          .value = copy,
                          .listener = listener->id,
                          .from_set_up = !world->begun};
    tw_effect_insert(&effects->fresh, effect, NULL);
    effects->fresh_count++;
    return TKW_OK;
}

/* Every listener gets the effect, or none does. */
static tkw_status add_for_each(tkw_world *world, const tw_effect_listener *first, tkw_entity entity,
                               const void *value)
{
    tw_effects *effects = world->effects;
    const uint32_t count = effects->fresh_count;
    const tw_effect_listener *listener = first;
    tkw_status status;
    do {
        status = add_effect(world, listener, entity, value);
        listener = listener->after;
    } while (!status && listener != first);
    for (; status && effects->fresh_count > count; effects->fresh_count--)
        tw_effect_free(world, tw_effect_take(&effects->fresh, effects->fresh.last));
    return status;
}

static tkw_status emit_queued(tkw_world *world, tkw_entity entity, const tkw_type *type,
                              const void *value, int64_t extra)
{
    (void)extra;
    return tkw_emit_value(world, entity, type, value);
}

/* It registers no type, as that would show in a save. The second run of a sync test's step emits
 * nothing, as the effects of the first are still there. It still queues, since applying a batch's
 * queue is a turn, and the two runs are compared turn by turn. */
tkw_status tkw_emit_value(tkw_world *world, tkw_entity entity, const tkw_type *type,
                          const void *value)
{
    if (!type) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the type is NULL", call);
    if (world->guards & TW_FROZEN) return tw_fail_runaway(world, call, type);
    if (tw_on_local_side(world))
        return tw_fail_step(world, TKW_ERROR_ACCESS,
                            "%s(%s): a local callback is never replayed, so it needs no effects; "
                            "play it at once",
                            call, tw_type_name(type));
    const tw_effects *effects = world->effects;
    if (!effects || !effects->listeners.count) return TKW_OK;

    tw_store *store = tw_known_store(world, type);
    const tw_effect_listener *first = tw_map_get(
        &effects->first_listeners, store ? store->name_hash : tw_hash_name(tw_type_name(type)));
    if (!first) return TKW_OK;
    const tkw_status status = store ? TKW_OK : tw_find_store(world, call, type, &store);
    if (status) return status;
    if (world->guards & TW_IN_STAGE)
        return tw_queue_effect(world, emit_queued, entity, first->store, value);
    return world->persist->sync.replaying ? TKW_OK : add_for_each(world, first, entity, value);
}
