/* Loops over one entity's pairs, which survive whatever is removed on the way. A list is in order
 * of serial, so a loop can find its place again from any earlier pair that is still there. */
#include "pairs/pairs.h"
#include "world/filter.h"

/* What a loop keeps in its iterator: .root is the entity, .page its end, .spawns the last serial
 * that it may yield, and .serial that of the pair that it has just yielded. */
typedef struct bookmark {
    tw_end current, next, earlier;
    uint64_t next_serial, earlier_serial;
} bookmark;

_Static_assert(sizeof(bookmark) <= sizeof(tkw_query), "it takes the place of the query");

static uint64_t serial_at(const tw_pair_table *table, tw_end end)
{
    return end ? tw_pair_at(&table->slots, tw_slot_of(end))->serial : 0;
}

static bool is_there(const tw_pair_table *table, tw_end end, uint64_t serial)
{
    return end && tw_pair_is(table, tw_slot_of(end), serial);
}

static tw_end find_next(const tkw_iter *iter, const tw_pair_table *table, const bookmark *mark)
{
    if (is_there(table, mark->current, iter->private_.serial))
        return tw_end_after(table, mark->current);
    if (is_there(table, mark->next, mark->next_serial)) return mark->next;
    if (mark->current && !mark->next) return 0;
    tw_end end = is_there(table, mark->earlier, mark->earlier_serial)
                     ? mark->earlier
                     : tw_list_at(table, iter->private_.root.index, iter->private_.page).first;
    while (end && serial_at(table, end) <= iter->private_.serial)
        end = tw_end_after(table, end);
    return end;
}

static bool advance(tkw_iter *iter)
{
    const tw_pairs *pairs = iter->private_.source;
    const tw_pair_table *table = pairs->table;
    if (!tw_is_alive(pairs->world, iter->private_.root)) return false;
    bookmark mark;
    memcpy(&mark, &iter->private_.query, sizeof mark);
    const tw_end end = find_next(iter, table, &mark);
    if (!end || serial_at(table, end) > iter->private_.spawns) return false;

    const tw_pair *pair = tw_pair_at(&table->slots, tw_slot_of(end));
    const tw_end next = pair->next[tw_which_end(end)], earlier = pair->previous[tw_which_end(end)];
    mark = (bookmark){end, next, earlier, serial_at(table, next), serial_at(table, earlier)};
    memcpy(&iter->private_.query, &mark, sizeof mark);
    iter->private_.serial = pair->serial;
    iter->entity = tw_handle(pairs->world, tw_opposite(table, end));
    return true;
}

tkw_iter tw_walk_pairs(tw_pairs *pairs, tkw_entity entity, uint32_t end)
{
    tkw_iter iter = tw_custom_iterate(pairs->world, advance, pairs);
    iter.private_.root = entity;
    iter.private_.page = end;
    iter.private_.spawns = pairs->table->last_serial;
    return iter;
}

static tkw_iter begin(tkw_world *world, const char *call, const tkw_type *type, tkw_entity entity,
                      uint32_t end)
{
    tw_pairs *pairs;
    (void)tw_find_pairs(world, call, type, &pairs);
    return pairs ? tw_walk_pairs(pairs, entity, end) : (tkw_iter){0};
}

tkw_iter tkw_targets_type(tkw_world *world, tkw_entity source, const tkw_type *relation)
{
    return begin(world, "tkw_targets", relation, source, TW_SOURCE);
}

tkw_iter tkw_sources_type(tkw_world *world, const tkw_type *relation, tkw_entity target)
{
    return begin(world, "tkw_sources", relation, target, TW_TARGET);
}
