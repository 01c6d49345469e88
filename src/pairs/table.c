#include "pairs/table.h"

#include "fields/own.h"

uint32_t tw_next_pair(const tw_slots *slots, uint32_t from)
{
    uint64_t wanted = ~(tw_bit(from) - 1);
    for (uint32_t chunk = from / TW_SLOTS_PER_CHUNK; chunk < slots->chunks.count;
         chunk++, wanted = UINT64_MAX)
        if (slots->chunks.at[chunk].used & wanted)
            return chunk * TW_SLOTS_PER_CHUNK + tw_lowest(slots->chunks.at[chunk].used & wanted);
    return TW_NO_BIT;
}

static size_t chunk_size(const tw_slots *slots)
{
    return (size_t)TW_SLOTS_PER_CHUNK * slots->stride;
}

bool tw_reserve_slot(tw_slots *slots, const tkw_allocator *allocator, uint32_t slot)
{
    if (slot >= TW_MOST_PAIRS ||
        !TW_EXTEND(allocator, slots->chunks, (size_t)slot / TW_SLOTS_PER_CHUNK + 1))
        return false;
    tw_pair_chunk *chunk = &slots->chunks.at[slot / TW_SLOTS_PER_CHUNK];
    if (!chunk->slots) chunk->slots = tw_alloc_zeroed(allocator, chunk_size(slots));
    return chunk->slots != NULL;
}

static uint32_t hash_of_slot(const tw_pair_table *table, uint32_t slot)
{
    return tw_key_hash(tkw_bits_of_(tw_pair_at(&table->slots, slot)->entities));
}

static void index_slot(const tw_pair_table *table, uint32_t slot)
{
    const uint32_t hash = hash_of_slot(table, slot), mask = table->index.count - 1;
    uint32_t at = hash & mask;
    while (table->index.at[at])
        at = (at + 1) & mask;
    table->index.at[at] = (hash & ~mask) | (slot + 1);
}

/* Each later entry of the run moves back into the gap, unless that is before where it belongs. */
static void unindex_slot(const tw_pair_table *table, uint32_t slot)
{
    uint32_t *entries = table->index.at;
    const uint32_t mask = table->index.count - 1;
    uint32_t gap = hash_of_slot(table, slot) & mask;
    while ((entries[gap] & mask) != slot + 1)
        gap = (gap + 1) & mask;
    for (uint32_t at = (gap + 1) & mask; entries[at]; at = (at + 1) & mask) {
        const uint32_t start = hash_of_slot(table, (entries[at] & mask) - 1);
        if (((at - start) & mask) < ((at - gap) & mask)) continue;
        entries[gap] = entries[at];
        gap = at;
    }
    entries[gap] = 0;
}

static size_t index_length(const tw_pair_table *table)
{
    const uint64_t slots = (uint64_t)table->slots.chunks.count * TW_SLOTS_PER_CHUNK;
    return slots ? (size_t)2 << tw_log2_up(slots) : 0;
}

static bool rebuild_index(tw_pair_table *table, const tkw_allocator *allocator)
{
    const size_t length = index_length(table);
    uint32_t *entries = length ? tw_alloc_zeroed(allocator, length * sizeof *entries) : NULL;
    if (length && !entries) return false;
    TW_RELEASE(allocator, table->index);
    table->index.at = entries;
    table->index.count = table->index.room = (uint32_t)length;
    if (!entries) return true;
    TW_FOR_PAIRS (slot, &table->slots)
        index_slot(table, slot);
    return true;
}

bool tw_reserve_index(tw_pair_table *table, const tkw_allocator *allocator)
{
    const size_t slots = (size_t)table->slots.chunks.count * TW_SLOTS_PER_CHUNK;
    return tw_tracker_reserve(&table->marks, allocator, slots / TW_SLOTS_PER_GROUP) &&
           (2 * slots <= table->index.count || rebuild_index(table, allocator));
}

bool tw_reserve_lists(tw_pair_table *table, const tkw_allocator *allocator, uint32_t entity)
{
    const uint32_t block = tw_head_id(table, entity) / TW_HEADS_PER_BLOCK;
    if (!TW_EXTEND(allocator, table->heads, (size_t)block + 1)) return false;
    if (!table->heads.at[block])
        table->heads.at[block] = tw_alloc_zeroed(allocator, sizeof(tw_head_block));
    return table->heads.at[block] != NULL;
}

/* The lowest is taken, so that the later chunks empty when the need falls. */
static uint32_t first_free_slot(tw_pair_table *table)
{
    const tw_slots *slots = &table->slots;
    while (table->first_open < slots->chunks.count &&
           slots->chunks.at[table->first_open].used == UINT64_MAX)
        table->first_open++;
    const uint32_t chunk = table->first_open;
    return chunk * TW_SLOTS_PER_CHUNK +
           (chunk < slots->chunks.count ? tw_lowest(~slots->chunks.at[chunk].used) : 0);
}

bool tw_reserve_pair(tw_pair_table *table, const tkw_allocator *allocator, uint32_t source,
                     uint32_t target)
{
    return tw_reserve_slot(&table->slots, allocator, first_free_slot(table)) &&
           tw_reserve_index(table, allocator) && tw_reserve_lists(table, allocator, source) &&
           tw_reserve_lists(table, allocator, target);
}

/* An entity that is its own partner is listed once. */
static uint32_t listed_ends(const tw_pair_table *table, const tw_pair *pair)
{
    return table->symmetric && pair->entities[0] == pair->entities[1] ? 1 : 2;
}

/* Where the way on from an end is held, or for no end the way into the list. */
static tw_end *way_on(const tw_pair_table *table, tw_pair_list *list, tw_end end, bool forward)
{
    if (!end) return forward ? &list->first : &list->last;
    tw_mark_pair(table, tw_slot_of(end));
    tw_pair *pair = tw_pair_at(&table->slots, tw_slot_of(end));
    return &(forward ? pair->next : pair->previous)[tw_which_end(end)];
}

uint32_t tw_append_pair(tw_pair_table *table, uint32_t source, uint32_t target)
{
    const uint32_t slot = first_free_slot(table);
    tw_pair *pair = tw_pair_at(&table->slots, slot);
    const uint64_t key = tw_pair_key(table, source, target);
    *pair = (tw_pair){.entities = {(uint32_t)key, (uint32_t)(key >> 32)},
                      .serial = ++table->last_serial};
    for (uint32_t end = 0; end < listed_ends(table, pair); end++) {
        tw_pair_list *list = tw_find_list(table, pair->entities[end], end);
        pair->previous[end] = list->last;
        list->last = *way_on(table, list, list->last, true) = tw_end_of(slot, end);
        if (!list->count++) list->first_opposite = pair->entities[!end];
    }
    table->slots.chunks.at[slot / TW_SLOTS_PER_CHUNK].used |= tw_bit(slot);
    table->count++;
    index_slot(table, slot);
    tw_mark_pair(table, slot);
    return slot;
}

void tw_free_slot(tw_pair_table *table, uint32_t slot)
{
    memset(tw_pair_at(&table->slots, slot), 0, table->slots.stride);
    table->slots.chunks.at[slot / TW_SLOTS_PER_CHUNK].used &= ~tw_bit(slot);
    table->first_open = TW_MIN(table->first_open, slot / TW_SLOTS_PER_CHUNK);
    table->count--;
}

void tw_erase_pair(tw_pair_table *table, uint32_t slot)
{
    const tw_pair *pair = tw_pair_at(&table->slots, slot);
    unindex_slot(table, slot);
    for (uint32_t end = 0; end < listed_ends(table, pair); end++) {
        tw_pair_list *list = tw_find_list(table, pair->entities[end], end);
        *way_on(table, list, pair->previous[end], true) = pair->next[end];
        *way_on(table, list, pair->next[end], false) = pair->previous[end];
        if (!pair->previous[end])
            list->first_opposite = list->first ? tw_opposite(table, list->first) : 0;
        list->count--;
    }
    tw_free_slot(table, slot);
    tw_mark_pair(table, slot);
}

static void tell_heads(const tw_pair_table *table, uint32_t slot, bool comes)
{
    const tw_pair *pair = tw_pair_at(&table->slots, slot);
    for (uint32_t end = 0; end < listed_ends(table, pair); end++) {
        tw_pair_list *list = tw_find_list(table, pair->entities[end], end);
        if (!pair->previous[end]) {
            list->first = comes ? tw_end_of(slot, end) : 0;
            list->first_opposite = comes ? pair->entities[!end] : 0;
        }
        if (!pair->next[end]) list->last = comes ? tw_end_of(slot, end) : 0;
        list->count += comes ? 1 : UINT32_MAX;
    }
}

void tw_forget_pair(tw_pair_table *table, uint32_t slot)
{
    unindex_slot(table, slot);
    tell_heads(table, slot, false);
}

void tw_learn_pair(tw_pair_table *table, uint32_t slot)
{
    index_slot(table, slot);
    tell_heads(table, slot, true);

    /* The next pairs' shares of the hash depend on this one, even if their own bytes stay. */
    const tw_pair *pair = tw_pair_at(&table->slots, slot);
    for (int end = 0; end < 2; end++)
        if (pair->next[end]) tw_mark_pair(table, tw_slot_of(pair->next[end]));
}

tkw_status tw_hold_copy(const tkw_allocator *allocator, tw_definition *definition, const void *from,
                        tw_held_value *held)
{
    const tkw_type *type = definition->type;
    void *value = allocator->alloc(type->size, type->align, allocator->user);
    const tkw_status status = value ? tw_own_copy(allocator, type, value, from) : TKW_ERROR_MEMORY;
    if (status) tw_free(allocator, value, type->size);
    *held = status ? (tw_held_value){0} : (tw_held_value){value, tw_definition_hold(definition)};
    return status;
}

void tw_drop_held(const tkw_allocator *allocator, tw_held_value held)
{
    if (!held.definition) return;
    tw_own_drop(allocator, held.definition->type, held.value);
    tw_free(allocator, held.value, held.definition->type->size);
    tw_definition_drop(held.definition);
}

void tw_slots_release(tw_slots *slots, const tkw_allocator *allocator)
{
    if (slots->held)
        TW_FOR_PAIRS (slot, slots)
            tw_drop_held(allocator, *tw_held_by(tw_pair_at(slots, slot)));
    for (uint32_t i = 0; i < slots->chunks.count; i++)
        tw_free(allocator, slots->chunks.at[i].slots, chunk_size(slots));
    TW_RELEASE(allocator, slots->chunks);
}

void tw_pair_table_release(void *table, const tkw_allocator *allocator)
{
    tw_pair_table *own = table;
    tw_slots_release(&own->slots, allocator);
    for (uint32_t i = 0; i < own->heads.count; i++)
        tw_free(allocator, own->heads.at[i], sizeof(tw_head_block));
    TW_RELEASE(allocator, own->heads);
    TW_RELEASE(allocator, own->index);
    TW_RELEASE(allocator, own->incoming);
}

static void trim_heads(tw_pair_table *table, const tkw_allocator *allocator)
{
    static const tw_head_block empty;
    uint32_t end = 0;
    for (uint32_t i = 0; i < table->heads.count; i++) {
        tw_head_block **block = &table->heads.at[i];
        if (*block && memcmp(*block, &empty, sizeof empty) == 0) {
            tw_free(allocator, *block, sizeof empty);
            *block = NULL;
        }
        if (*block) end = i + 1;
    }
    table->heads.count = end;
    TW_SHRINK(allocator, table->heads);
}

void tw_pair_table_trim(tw_pair_table *table, const tkw_allocator *allocator)
{
    tw_slots *slots = &table->slots;
    uint32_t end = 0;
    for (uint32_t i = 0; i < slots->chunks.count; i++) {
        tw_pair_chunk *chunk = &slots->chunks.at[i];
        if (chunk->used) {
            end = i + 1;
            continue;
        }
        tw_free(allocator, chunk->slots, chunk_size(slots));
        chunk->slots = NULL;
    }
    slots->chunks.count = end;
    table->first_open = 0;
    TW_SHRINK(allocator, slots->chunks);
    if (index_length(table) < table->index.count) (void)rebuild_index(table, allocator);
    trim_heads(table, allocator);
    TW_RELEASE(allocator, table->incoming);
}
