/* The public calls on one pair: their checks, and their queueing in a batch. */
#include "fields/describe.h"
#include "pairs/pairs.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"

tkw_status tw_fail_no_relation(tkw_world *world, const char *call, const tkw_type *type)
{
    return type ? tw_fail(world, TKW_ERROR_TYPE,
                          "%s(%s): it is not a relation; define it with TKW_RELATION or "
                          "TKW_RELATION_TAG",
                          call, tw_type_name(type))
                : tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the type is NULL", call);
}

tkw_status tw_find_pairs(tkw_world *world, const char *call, const tkw_type *type, tw_pairs **pairs)
{
    *pairs = NULL;
    if (TW_UNLIKELY(!type || !type->relation)) return tw_fail_no_relation(world, call, type);
    tw_store *store = tw_known_store(world, type);
    tkw_status status = store ? TKW_OK : tw_find_store(world, call, type, &store);
    if (!status) status = tw_check_read(world, call, type, store ? store->local : type->local);
    if (!status && store) *pairs = store->pairs;
    return status;
}

/* As a queued call: `target` is a handle's bits. */
static tkw_status put(tkw_world *world, tkw_entity source, const tkw_type *type, const void *value,
                      int64_t target)
{
    const char *call = value ? "tkw_set_pair" : "tkw_add_pair";
    if (!type || !type->relation) return tw_fail_no_relation(world, call, type);
    if (world->guards & TW_IN_STAGE)
        return tw_queue_pair(world, call, put, source, tw_entity_of((uint64_t)target), type, value);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    tw_store *store;
    const tkw_status status = tw_need_store(world, call, type, &store);
    if (status) return status;
    return store->pairs
               ? tw_put_pair(store->pairs, call, source, tw_entity_of((uint64_t)target), value)
               : tw_fail_no_relation(world, call, type);
}

tkw_status tkw_set_pair_value(tkw_world *world, tkw_entity source, const tkw_type *relation,
                              tkw_entity target, const void *value)
{
    if (!value)
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "tkw_set_pair(%s): the value is NULL; use tkw_add_pair for none, or for the "
                       "defaults",
                       tw_type_name(relation));
    return put(world, source, relation, value, (int64_t)tkw_bits_of_(&target));
}

tkw_status tkw_add_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                             tkw_entity target)
{
    return put(world, source, relation, NULL, (int64_t)tkw_bits_of_(&target));
}

/* For a change to a pair that may be absent, in which case *pairs is NULL. In a batch, that queues
 * `again`. */
static tkw_status find_to_change(tkw_world *world, const char *call, tw_queued_call *again,
                                 const tkw_entity ends[2], const tkw_type *type, tw_pairs **pairs,
                                 uint32_t *slot)
{
    *pairs = NULL;
    if (!type || !type->relation) return tw_fail_no_relation(world, call, type);
    if (world->guards & TW_IN_STAGE)
        return tw_is_provisional(ends[1]) || tw_is_alive(world, ends[1])
                   ? tw_queue_pair(world, call, again, ends[0], ends[1], type, NULL)
                   : TKW_OK;
    if (!tw_is_alive(world, ends[0])) return tw_fail_handle(world, call, type, ends[0]);
    tw_store *store;
    tkw_status status = tw_find_store(world, call, type, &store);
    if (!store || !store->pairs) return status;
    if ((*slot = tw_pair_between(store->pairs, ends[0], ends[1])) == TW_NO_BIT) return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, type);
    if (!(status = tw_check_write(world, call, type, store->local))) *pairs = store->pairs;
    return status;
}

static tkw_status take(tkw_world *world, tkw_entity source, const tkw_type *type, const void *value,
                       int64_t target)
{
    (void)value;
    const tkw_entity ends[2] = {source, tw_entity_of((uint64_t)target)};
    tw_pairs *pairs;
    uint32_t slot = 0;
    const tkw_status status =
        find_to_change(world, "tkw_remove_pair", take, ends, type, &pairs, &slot);
    if (pairs) tw_remove_pair(pairs, slot);
    return status;
}

tkw_status tkw_remove_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                tkw_entity target)
{
    return take(world, source, relation, NULL, (int64_t)tkw_bits_of_(&target));
}

static tkw_status touch(tkw_world *world, tkw_entity source, const tkw_type *type,
                        const void *value, int64_t target)
{
    (void)value;
    const tkw_entity ends[2] = {source, tw_entity_of((uint64_t)target)};
    tw_pairs *pairs;
    uint32_t slot = 0;
    const tkw_status status =
        find_to_change(world, "tkw_touch_pair", touch, ends, type, &pairs, &slot);
    if (pairs) tw_touch_pair(pairs, slot);
    return status;
}

tkw_status tkw_touch_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                               tkw_entity target)
{
    return touch(world, source, relation, NULL, (int64_t)tkw_bits_of_(&target));
}

/* TW_NO_BIT if there is none. */
TW_INLINE uint32_t find(tkw_world *world, const char *call, tkw_entity source, const tkw_type *type,
                        tkw_entity target, tw_pairs **pairs)
{
    (void)tw_find_pairs(world, call, type, pairs);
    return *pairs ? tw_pair_between(*pairs, source, target) : TW_NO_BIT;
}

void *tkw_get_pair_value(tkw_world *world, tkw_entity source, const tkw_type *relation,
                         tkw_entity target)
{
    tw_pairs *pairs;
    const uint32_t slot = find(world, "tkw_get_pair", source, relation, target, &pairs);
    return tw_lend_pair(pairs, slot);
}

const void *tkw_peek_pair_value(tkw_world *world, tkw_entity source, const tkw_type *relation,
                                tkw_entity target)
{
    tw_pairs *pairs;
    const uint32_t slot = find(world, "tkw_peek_pair", source, relation, target, &pairs);
    return tw_value_in_slot(pairs, slot);
}

bool tkw_has_pair_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                       tkw_entity target)
{
    tw_pairs *pairs;
    return find(world, "tkw_has_pair", source, relation, target, &pairs) != TW_NO_BIT;
}

size_t tw_count_pairs(const tw_pairs *pairs, tkw_entity source, tkw_entity target)
{
    if (tw_is_none(source) && tw_is_none(target)) return pairs->table->count;
    if (!tw_is_none(source) && !tw_is_none(target))
        return tw_pair_between(pairs, source, target) != TW_NO_BIT;
    const uint32_t end = tw_is_none(source) ? TW_TARGET : TW_SOURCE;
    const tkw_entity entity = end == TW_TARGET ? target : source;
    return tw_is_alive(pairs->world, entity) ? tw_list_at(pairs->table, entity.index, end).count
                                             : 0;
}

size_t tkw_pair_count_type(tkw_world *world, tkw_entity source, const tkw_type *relation,
                           tkw_entity target)
{
    tw_pairs *pairs;
    (void)tw_find_pairs(world, "tkw_pair_count", relation, &pairs);
    return pairs ? tw_count_pairs(pairs, source, target) : 0;
}
