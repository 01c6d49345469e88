/* The macros' calls on pairs. A key finds the relation with no comparing of names. Whatever needs a
 * check, a message or a queue is left to the public function. */
#include "pairs/pairs.h"

/* NULL too if a change may have to be queued or refused. */
TW_INLINE tw_pairs *pairs_to_change(const tkw_world *world, uint64_t key, const tkw_type *relation)
{
    return world->guards ? NULL : tw_keyed_pairs(world, key, relation);
}

tkw_status tkw_set_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                               const tkw_type *relation, tkw_entity target, const void *value)
{
    tw_pairs *pairs = pairs_to_change(world, key, relation);
    return pairs && value ? tw_put_pair(pairs, "tkw_set_pair", source, target, value)
                          : tkw_set_pair_value(world, source, relation, target, value);
}

tkw_status tkw_add_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                              const tkw_type *relation, tkw_entity target)
{
    tw_pairs *pairs = pairs_to_change(world, key, relation);
    return pairs ? tw_put_pair(pairs, "tkw_add_pair", source, target, NULL)
                 : tkw_add_pair_type(world, source, relation, target);
}

tkw_status tkw_remove_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                 const tkw_type *relation, tkw_entity target)
{
    tw_pairs *pairs = pairs_to_change(world, key, relation);
    if (!pairs || !tw_is_alive(world, source))
        return tkw_remove_pair_type(world, source, relation, target);
    const uint32_t slot = tw_pair_between(pairs, source, target);
    if (slot != TW_NO_BIT) tw_remove_pair(pairs, slot);
    return TKW_OK;
}

tkw_status tkw_touch_pair_type_(uint64_t key, tkw_world *world, tkw_entity source,
                                const tkw_type *relation, tkw_entity target)
{
    tw_pairs *pairs = pairs_to_change(world, key, relation);
    if (!pairs || !tw_is_alive(world, source))
        return tkw_touch_pair_type(world, source, relation, target);
    const uint32_t slot = tw_pair_between(pairs, source, target);
    if (slot != TW_NO_BIT) tw_touch_pair(pairs, slot);
    return TKW_OK;
}

void *tkw_get_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                          const tkw_type *relation, tkw_entity target)
{
    tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_lend_pair(pairs, tw_pair_between(pairs, source, target))
                 : tkw_get_pair_value(world, source, relation, target);
}

const void *tkw_peek_pair_value_(uint64_t key, tkw_world *world, tkw_entity source,
                                 const tkw_type *relation, tkw_entity target)
{
    const tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_value_in_slot(pairs, tw_pair_between(pairs, source, target))
                 : tkw_peek_pair_value(world, source, relation, target);
}

bool tkw_has_pair_type_(uint64_t key, tkw_world *world, tkw_entity source, const tkw_type *relation,
                        tkw_entity target)
{
    const tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_pair_between(pairs, source, target) != TW_NO_BIT
                 : tkw_has_pair_type(world, source, relation, target);
}

size_t tkw_pair_count_type_(uint64_t key, tkw_world *world, tkw_entity source,
                            const tkw_type *relation, tkw_entity target)
{
    const tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_count_pairs(pairs, source, target)
                 : tkw_pair_count_type(world, source, relation, target);
}

tkw_iter tkw_targets_type_(uint64_t key, tkw_world *world, tkw_entity source,
                           const tkw_type *relation)
{
    tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_walk_pairs(pairs, source, TW_SOURCE)
                 : tkw_targets_type(world, source, relation);
}

tkw_iter tkw_sources_type_(uint64_t key, tkw_world *world, const tkw_type *relation,
                           tkw_entity target)
{
    tw_pairs *pairs = tw_keyed_pairs(world, key, relation);
    return pairs ? tw_walk_pairs(pairs, target, TW_TARGET)
                 : tkw_sources_type(world, relation, target);
}
