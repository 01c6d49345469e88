#include "pairs/table_part.h"

#include "base/hash.h"

static uint32_t count_slots(const void *state)
{
    return ((const tw_pair_table *)state)->slots.chunks.count * TW_SLOTS_PER_CHUNK;
}

static void get_slot(const void *state, uint32_t slot, void *item)
{
    const tw_slots *slots = &((const tw_pair_table *)state)->slots;
    if (tw_slot_is_used(slots, slot)) tw_copy(item, tw_pair_at(slots, slot), slots->stride);
}

/* The entities before it in its two lists stand for their order. */
static uint64_t term_of(const void *state, const void *item)
{
    const tw_pair_table *table = state;
    const tw_pair *pair = item;
    if (!pair->serial || !table->store) return 0;
    uint32_t before[2];
    for (int end = 0; end < 2; end++)
        before[end] = pair->previous[end] ? tw_opposite(table, pair->previous[end]) : 0;
    const uint64_t hash =
        tw_hash_word(tw_hash_word(0, tkw_bits_of_(pair->entities)), tkw_bits_of_(before));
    return table->store->size
               ? tw_hash_value(hash, table->store->type, tw_pair_value(&table->slots, pair))
               : hash;
}

static void hash_count(const void *state, tkw_writer *out)
{
    const uint32_t count = ((const tw_pair_table *)state)->count;
    if (count) tkw_put_u64(out, count);
}

static tkw_status hold_incoming(tw_pair_table *table, const tkw_allocator *allocator,
                                const tw_pair *pair)
{
    if (!TW_MAKE_ROOM(allocator, table->incoming)) return TKW_ERROR_MEMORY;
    const tw_held_value *from = tw_held_by(pair);
    const tkw_status status = tw_hold_copy(allocator, from->definition, from->value,
                                           &table->incoming.at[table->incoming.count]);
    table->incoming.count += !status;
    return status;
}

static tkw_status prepare(void *state, const tw_restoring *restoring)
{
    tw_pair_table *table = state;
    const tkw_allocator *allocator = restoring->allocator;
    const tw_delta *delta = &restoring->deltas[0];
    table->slots.stride = delta->kind->item_size;
    table->slots.held = delta->kind->held != 0;
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, delta, &buffer) {
        const tw_pair *pair = walk.item;
        if (!pair->serial) continue;
        if (!tw_reserve_slot(&table->slots, allocator, walk.index) ||
            (restoring->world && !(tw_reserve_lists(table, allocator, pair->entities[0]) &&
                                   tw_reserve_lists(table, allocator, pair->entities[1]))))
            return TKW_ERROR_MEMORY;
        const tkw_status status =
            table->slots.held ? hold_incoming(table, allocator, pair) : TKW_OK;
        if (status) return status;
    }
    return !restoring->world || tw_reserve_index(table, allocator) ? TKW_OK : TKW_ERROR_MEMORY;
}

static void abandon(void *state, const tw_restoring *restoring)
{
    tw_pair_table *table = state;
    while (table->incoming.count)
        tw_drop_held(restoring->allocator, table->incoming.at[--table->incoming.count]);
}

static void take_out(tw_pair_table *table, const tw_restoring *restoring, uint32_t slot)
{
    if (restoring->world) tw_forget_pair(table, slot);
    if (table->slots.held)
        tw_drop_held(restoring->allocator, *tw_held_by(tw_pair_at(&table->slots, slot)));
    tw_free_slot(table, slot);
}

static void apply(void *state, const tw_restoring *restoring)
{
    tw_pair_table *table = state;
    tw_slots *slots = &table->slots;
    const tw_delta *delta = &restoring->deltas[0];
    for (uint32_t i = 0; i < delta->group_count * TW_SLOTS_PER_GROUP; i++) {
        const uint32_t slot =
            delta->groups[i / TW_SLOTS_PER_GROUP] * TW_SLOTS_PER_GROUP + i % TW_SLOTS_PER_GROUP;
        if (tw_slot_is_used(slots, slot)) take_out(table, restoring, slot);
    }
    const tw_held_value *value = table->incoming.at;
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, delta, &buffer) {
        if (!((const tw_pair *)walk.item)->serial) continue;
        tw_pair *pair = memcpy(tw_pair_at(slots, walk.index), walk.item, slots->stride);
        if (slots->held) *tw_held_by(pair) = *value++;
        slots->chunks.at[walk.index / TW_SLOTS_PER_CHUNK].used |= tw_bit(walk.index);
        table->count++;
        table->last_serial = TW_MAX(table->last_serial, pair->serial);
        if (restoring->world) tw_learn_pair(table, walk.index);
    }
    table->incoming.count = 0;
}

bool tw_rank_pairs(const tw_pair_table *table, const tkw_allocator *allocator, bool by_serial,
                   tw_ranking *ranking)
{
    if (!TW_RESERVE(allocator, *ranking, table->count)) return false;
    bool sorted = true;
    TW_FOR_PAIRS (slot, &table->slots) {
        tw_pair *pair = tw_pair_at(&table->slots, slot);
        const uint64_t rank =
            by_serial ? pair->serial : (uint64_t)pair->entities[0] << 32 | pair->entities[1];
        sorted &= !ranking->count || ranking->at[ranking->count - 1].rank < rank;
        TW_PUSH(*ranking, ((tw_ranked){rank, pair}));
    }
    if (!sorted) tw_sort(ranking->at, ranking->count);
    return true;
}

static bool list_values(const void *state, const tkw_allocator *allocator, tw_ranking *ranking,
                        uint64_t *type_hash)
{
    const tw_pair_table *table = state;
    *type_hash = table->type_hash;
    if (!tw_rank_pairs(table, allocator, false, ranking)) return false;
    for (uint32_t i = 0; i < ranking->count; i++)
        ranking->at[i].item = tw_pair_value(&table->slots, ranking->at[i].item);
    return true;
}

#define PAIRS_PART(room, held_at)                                                          \
    {                                                                                      \
        .desc = {.name = TW_PAIRS_PART,                                                    \
                 .size = sizeof(tw_pair_table),                                            \
                 .write = tw_write_pairs,                                                  \
                 .read = tw_read_pairs,                                                    \
                 .drop = tw_pair_table_release,                                            \
                 .hash = hash_count},                                                      \
        .sharing = {.sections = {{.item_size = sizeof(tw_pair) + (room),                   \
                                  .group_items = TW_SLOTS_PER_GROUP,                       \
                                  .count = count_slots,                                    \
                                  .get = get_slot,                                         \
                                  TW_SECTION_TRACKED(tw_pair_table, marks),                \
                                  .hashed = true,                                          \
                                  .term = term_of,                                         \
                                  .held = (held_at)},                                      \
                                 TW_SECTION_MEMBERS(tw_pair_table, type_hash, type_hash)}, \
                    .prepare = prepare,                                                    \
                    .apply = apply,                                                        \
                    .abandon = abandon,                                                    \
                    .list_pairs = list_values},                                            \
    }

/* A snapshot may outlast its world and so its relations. That is why the kinds are a fixed few. */
static const tw_shared_part inline_kinds[] = {PAIRS_PART(0, 0), PAIRS_PART(8, 0), PAIRS_PART(16, 0),
                                              PAIRS_PART(32, 0), PAIRS_PART(96, 0)};
static const tw_shared_part held_kind = PAIRS_PART(sizeof(tw_held_value), sizeof(tw_pair));

const tw_shared_part *tw_pairs_part_for(const tw_store *store)
{
    if (store->owns || (store->size && store->type->align > _Alignof(tw_pair))) return &held_kind;
    for (size_t i = 0; i < TW_LENGTH(inline_kinds); i++)
        if (sizeof(tw_pair) + store->size <= inline_kinds[i].sharing.sections[0].item_size)
            return &inline_kinds[i];
    return &held_kind;
}

tw_slots tw_slots_for(const tw_store *store)
{
    const tw_section *section = &tw_pairs_part_for(store)->sharing.sections[0];
    return (tw_slots){.stride = section->item_size, .held = section->held != 0};
}

void tw_set_up_table(tw_pair_table *table, const tw_store *store)
{
    if (!table->slots.chunks.at) table->slots = tw_slots_for(store);
    table->symmetric = store->type->symmetric;
    table->local = store->local;
    table->type_hash = store->name_hash;
    table->store = store;
}
