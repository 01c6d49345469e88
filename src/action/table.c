#include "action/table.h"

#include "action/rank.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "state/origin.h"

uint32_t tw_walk_on(const tw_table *table, uint32_t index, uint32_t top)
{
    if (tw_see(table, index)->first) return tw_see(table, index)->first;
    while (index != top && !tw_see(table, index)->next)
        index = tw_see(table, index)->list;
    return index == top ? 0 : tw_see(table, index)->next;
}

bool tw_need_track(tw_table *table, const tkw_allocator *allocator, uint64_t clock, uint32_t *track)
{
    if (tw_find_track(table, clock, track)) return true;
    *track = table->tracks.count;
    if (!tw_map_reserve(&table->clocks, allocator, *track > 0) ||
        !TW_EXTEND(allocator, table->tracks, (size_t)*track + 1))
        return false;
    table->tracks.at[*track].clock = clock;
    if (*track) tw_map_put(&table->clocks, clock)->pair[0] = *track;
    return true;
}

bool tw_reserve_acts(tw_table *table, const tkw_allocator *allocator, size_t count)
{
    const size_t total = TW_MAX(table->acts.count, 1) + count - TW_MIN(count, table->free_count);
    return total <= INT32_MAX && TW_RESERVE(allocator, table->acts, total) &&
           tw_tracker_reserve(&table->marks, allocator, total / TW_ACTS_PER_GROUP + 1) &&
           tw_tracker_reserve(&table->free_marks, allocator, total / TW_FREE_SLOTS_PER_GROUP + 1);
}

uint32_t tw_take_act(const tkw_world *world, tw_table *table, const tw_spec *spec, tkw_entity owner)
{
    uint32_t index = table->free_index, generation = 0;
    if (index) {
        table->free_index = tw_at(table, index)->next;
        table->free_count--;
        generation = tw_at(table, index)->generation;
    } else {
        if (!table->acts.count) TW_PUSH(table->acts, (tw_act){0});
        index = table->acts.count++;
    }
    *tw_at(table, index) = (tw_act){.spec = *spec,
                                    .owner = owner,
                                    .generation = tw_next_generation(world, generation),
                                    .turn = table->turn,
                                    .life = TW_UNSTARTED};
    return index;
}

void tw_give_act(tw_table *table, const tkw_allocator *allocator, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    tw_drop_value(table, allocator, &act->spec);
    *act = (tw_act){.generation = act->generation};
    if (act->generation == UINT32_MAX) return; /* it retires */
    act->next = table->free_index;
    table->free_index = index;
    table->free_count++;
}

tw_pool *tw_value_pool(tw_table *table, const tkw_type *type)
{
    if (!table->values.pools[0].size) tw_blocks_init(&table->values);
    return tw_blocks_pool(&table->values, type->size);
}

tkw_status tw_own_value(tw_table *table, const tkw_allocator *allocator, tw_spec *spec)
{
    if (!spec->definition) return TKW_OK;
    const tkw_type *type = spec->definition->type;
    tw_pool *pool = tw_value_pool(table, type);
    void *copy = tw_pool_take(pool, allocator);
    const tkw_status status =
        copy ? tw_own_copy(allocator, type, copy, spec->value) : TKW_ERROR_MEMORY;
    if (status && copy) tw_pool_give(pool, copy);
    spec->value = status ? NULL : copy;
    spec->definition = status ? NULL : tw_definition_hold(spec->definition);
    return status;
}

void tw_drop_value(tw_table *table, const tkw_allocator *allocator, tw_spec *spec)
{
    if (!spec->definition) return;
    tw_own_drop(allocator, spec->definition->type, spec->value);
    tw_pool_give(tw_value_pool(table, spec->definition->type), spec->value);
    tw_definition_drop(spec->definition);
    spec->value = NULL;
    spec->definition = NULL;
}

void tw_drop_values(tw_table *table, const tkw_allocator *allocator)
{
    for (uint32_t i = 1; i < table->acts.count; i++)
        tw_drop_value(table, allocator, &tw_at(table, i)->spec);
}

static void join(const tw_table *table, tw_ring ring, uint32_t previous, uint32_t next)
{
    tw_at(table, previous)->rings[ring].next = next;
    tw_at(table, next)->rings[ring].previous = previous;
}

void tw_ring_push(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t index)
{
    if (*head)
        join(table, ring, tw_at(table, *head)->rings[ring].previous, index);
    else
        *head = index;
    join(table, ring, index, *head);
}

void tw_ring_remove(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    const uint32_t next = act->rings[ring].next;
    join(table, ring, act->rings[ring].previous, next);
    if (*head == index) *head = next == index ? 0 : next;
    act->rings[ring].previous = act->rings[ring].next = 0;
}

void tw_ring_splice(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t *from)
{
    if (!*from) return;
    if (*head) {
        const uint32_t last = tw_at(table, *head)->rings[ring].previous;
        join(table, ring, tw_at(table, *from)->rings[ring].previous, *head);
        join(table, ring, last, *from);
    }
    *head = *from;
    *from = 0;
}

void tw_mark(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_at(table, index);
    if (act->life < TW_ENDING && !act->dormant && !act->rings[TW_MARKED].next)
        tw_ring_push(table, TW_MARKED, &table->marked, index);
}

void tw_mark_first(tw_table *table, uint32_t index)
{
    tw_unmark(table, index);
    tw_mark(table, index);
    if (tw_at(table, index)->rings[TW_MARKED].next) table->marked = index;
}

void tw_unmark(tw_table *table, uint32_t index)
{
    if (!tw_at(table, index)->rings[TW_MARKED].next) return;
    tw_ring_remove(table, TW_MARKED, table->queued == index ? &table->queued : &table->marked,
                   index);
}

/* The lanes that are held up for whatever comes after an action. */
static uint32_t blocked_after(const tw_table *table, uint32_t index)
{
    const tw_act *act = tw_at(table, index);
    if (!index || act->spec.kind == TW_PATTERN) return 0;
    const unsigned list = tw_at(table, act->list)->spec.kind;
    if (list == TKW_ACTION_SERIAL || list == TKW_ACTION_REPEAT) return TKW_ALL_LANES;
    return act->blocked | (act->spec.options & TW_BLOCKING ? act->spec.lanes : 0);
}

/* It stops at the first action for which nothing has changed, so that a long queue costs nothing.
 */
void tw_pass_on_blocks(tw_table *table, uint32_t list, uint32_t previous)
{
    uint32_t index = previous ? tw_at(table, previous)->next : tw_at(table, list)->first;
    for (; index; previous = index, index = tw_at(table, index)->next) {
        tw_act *act = tw_at(table, index);
        const uint32_t blocked = blocked_after(table, previous);
        if (act->blocked == blocked) return;
        const bool was_held = act->blocked & act->spec.lanes, held = blocked & act->spec.lanes;
        act->blocked = blocked;
        if (held != was_held) (held ? tw_mark_first : tw_mark)(table, index);
    }
}

void tw_inherit(const tw_table *table, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    act->dormant = tw_at(table, act->list)->dormant || act->spec.kind == TW_PATTERN;
    act->blocked = blocked_after(table, act->previous);
}

void tw_enlist(tw_table *table, uint32_t list, uint32_t previous, uint32_t index)
{
    tw_act *act = tw_at(table, index), *holder = tw_at(table, list);
    uint32_t *before = previous ? &tw_at(table, previous)->next : &holder->first;
    act->list = list;
    act->previous = previous;
    act->next = *before;
    *before = index;
    *(act->next ? &tw_at(table, act->next)->previous : &holder->last) = index;
    tw_give_rank(table, index);
    tw_inherit(table, index);
    tw_pass_on_blocks(table, list, index);
}

void tw_delist(tw_table *table, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    if (!act->list) return;
    tw_act *list = tw_at(table, act->list);
    *(act->previous ? &tw_at(table, act->previous)->next : &list->first) = act->next;
    *(act->next ? &tw_at(table, act->next)->previous : &list->last) = act->previous;
    if (list->life < TW_ENDING) {
        tw_pass_on_blocks(table, act->list, act->previous);
        if (!tw_first_in(table, list)) tw_mark(table, act->list);
    }
    act->list = act->previous = act->next = 0;
}
