#include "action/label.h"

#include "action/rank.h"
#include "base/hash.h"

static uint64_t label_key(tkw_entity owner, uint64_t label)
{
    return tw_hash_word(label, (uint64_t)owner.generation << 32 | owner.index) | 1;
}

static uint64_t label_key_of(const tw_table *table, uint32_t index)
{
    return label_key(tw_see(table, index)->owner, tw_see(table, index)->spec.label);
}

/* Puts one heap under the top of another, and returns that top. */
static uint32_t put_under(const tw_table *table, uint32_t top, uint32_t child)
{
    const uint32_t next = tw_see(table, top)->heap.child;
    if (next) tw_at(table, next)->heap.previous = child;
    tw_at(table, child)->heap.next = next;
    tw_at(table, child)->heap.previous = top;
    tw_at(table, top)->heap.child = child;
    return top;
}

/* Returns the top. Either may be zero. */
static uint32_t merge_heaps(const tw_table *table, uint32_t a, uint32_t b)
{
    if (!a || !b) return a ? a : b;
    return tw_comes_before(table, a, b) ? put_under(table, a, b) : put_under(table, b, a);
}

/* Takes the first from a row of siblings, as a heap of its own. Zero if there is none. */
static uint32_t take_sibling(const tw_table *table, uint32_t *row)
{
    const uint32_t first = *row;
    if (!first) return 0;
    tw_act *act = tw_at(table, first);
    *row = act->heap.next;
    act->heap.previous = act->heap.next = 0;
    return first;
}

/* First in pairs, and then from the last pair back, which keeps the heap shallow. */
static uint32_t merge_siblings(const tw_table *table, uint32_t row)
{
    uint32_t pairs = 0, top = 0;
    while (row) {
        const uint32_t first = take_sibling(table, &row);
        const uint32_t pair = merge_heaps(table, first, take_sibling(table, &row));
        tw_at(table, pair)->heap.next = pairs;
        pairs = pair;
    }
    while (pairs)
        top = merge_heaps(table, top, take_sibling(table, &pairs));
    return top;
}

void tw_list_label(tw_table *table, uint32_t index)
{
    uint32_t *top = &tw_map_put(&table->labels, label_key_of(table, index))->pair[0];
    *top = merge_heaps(table, *top, index);
}

void tw_list_label_last(tw_table *table, uint32_t index)
{
    uint32_t *top = &tw_map_put(&table->labels, label_key_of(table, index))->pair[0];
    *top = *top ? put_under(table, *top, index) : index;
}

void tw_unlist_label(tw_table *table, uint32_t index)
{
    const uint64_t key = label_key_of(table, index);
    uint32_t *top = &tw_map_find(&table->labels, key)->pair[0];
    const tw_act *act = tw_see(table, index);
    if (act->heap.previous) {
        tw_act *previous = tw_at(table, act->heap.previous);
        *(previous->heap.child == index ? &previous->heap.child : &previous->heap.next) =
            act->heap.next;
        if (act->heap.next) tw_at(table, act->heap.next)->heap.previous = act->heap.previous;
    }
    *top = merge_heaps(table, *top == index ? 0 : *top, merge_siblings(table, act->heap.child));
    if (!*top) tw_map_erase(&table->labels, key);
}

static bool is_top_of_heap(const tw_act *act)
{
    return tw_answers_to_label(act) && !act->heap.previous;
}

void tw_unindex_label(tw_table *table, uint32_t index)
{
    if (is_top_of_heap(tw_see(table, index)))
        tw_map_erase(&table->labels, label_key_of(table, index));
}

void tw_reindex_label(tw_table *table, uint32_t index)
{
    if (is_top_of_heap(tw_see(table, index)))
        tw_map_put(&table->labels, label_key_of(table, index))->pair[0] = index;
}

uint32_t tw_find_label(const tw_table *table, uint32_t top, uint64_t label)
{
    const tw_slot *slot =
        top ? tw_map_find(&table->labels, label_key(tw_see(table, top)->owner, label)) : NULL;
    return slot ? slot->pair[0] : 0;
}
