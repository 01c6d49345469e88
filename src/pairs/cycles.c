/* Finding cycles, for relations that may have none. */
#include "pairs/pairs.h"

/* A search in breadth from one entity, which follows one pair at a time. */
typedef struct front {
    TW_ARRAY(uint32_t) found;
    tw_map seen;
    uint32_t next; /* of those found */
    tw_end at;
} front;

static bool note(front *search, const tkw_allocator *allocator, uint32_t entity)
{
    if (tw_map_find(&search->seen, entity)) return true;
    if (!tw_map_reserve(&search->seen, allocator, 1) || !TW_MAKE_ROOM(allocator, search->found))
        return false;
    tw_map_put(&search->seen, entity);
    TW_PUSH(search->found, entity);
    return true;
}

/* The entity that the next pair leads to, or zero if there are no more. */
static uint32_t follow(const tw_pair_table *table, front *search, uint32_t end)
{
    while (!search->at && search->next < search->found.count)
        search->at = tw_list_at(table, search->found.at[search->next++], end).first;
    if (!search->at) return 0;
    const uint32_t entity = tw_opposite(table, search->at);
    search->at = tw_end_after(table, search->at);
    return entity;
}

/* The searches from the two entities take turns, so the cost is that of the smaller side. */
tkw_status tw_leads_to(const tw_pairs *pairs, uint32_t from, uint32_t to, bool *leads)
{
    const tw_pair_table *table = pairs->table;
    const tkw_allocator *allocator = &pairs->world->allocator;
    *leads = from == to;
    if (*leads || !tw_list_at(table, from, TW_SOURCE).count ||
        !tw_list_at(table, to, TW_TARGET).count)
        return TKW_OK;
    front fronts[2] = {0};
    bool room =
        note(&fronts[TW_SOURCE], allocator, from) && note(&fronts[TW_TARGET], allocator, to);
    for (uint32_t end = 0, entity; room && !*leads && (entity = follow(table, &fronts[end], end));
         end ^= 1) {
        *leads = tw_map_find(&fronts[!end].seen, entity) != NULL;
        room = note(&fronts[end], allocator, entity);
    }
    for (int end = 0; end < 2; end++) {
        TW_RELEASE(allocator, fronts[end].found);
        tw_map_release(&fronts[end].seen, allocator);
    }
    return room ? TKW_OK : TKW_ERROR_MEMORY;
}

/* Takes away each entity that nothing leads to any more. The pairs that are left are in cycles. */
bool tw_find_cycle(const tw_pair_table *table, const tkw_allocator *allocator, bool *found)
{
    TW_ARRAY(uint32_t) ready = {0};
    tw_map followed = {0}; /* by target, how many of the pairs to it have gone */
    const bool room = TW_RESERVE(allocator, ready, 2 * (size_t)table->count) &&
                      tw_map_reserve(&followed, allocator, table->count);
    uint32_t left = table->count;
    TW_FOR_PAIRS (slot, &table->slots) {
        const tw_pair *pair = tw_pair_at(&table->slots, slot);
        const uint32_t source = pair->entities[TW_SOURCE];
        if (room && !pair->previous[TW_SOURCE] && !tw_list_at(table, source, TW_TARGET).count)
            TW_PUSH(ready, source);
    }
    while (ready.count)
        for (tw_end end = tw_list_at(table, ready.at[--ready.count], TW_SOURCE).first; end;
             end = tw_end_after(table, end), left--) {
            const uint32_t target = tw_opposite(table, end);
            if (++tw_map_put(&followed, target)->pair[0] ==
                tw_list_at(table, target, TW_TARGET).count)
                TW_PUSH(ready, target);
        }
    *found = left > 0;
    TW_RELEASE(allocator, ready);
    tw_map_release(&followed, allocator);
    return room;
}
