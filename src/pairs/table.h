/* The table of one relation's pairs, which is a part.
 *
 * A pair lies in a *slot*, with its value, and never moves. It has two *ends*, and is in a list at
 * each. An index leads from the two entities to the slot. Only the slots are kept in a snapshot,
 * and a restore mends the index and the lists' heads. Which slot a pair has never shows. */
#ifndef TW_PAIRS_TABLE_H
#define TW_PAIRS_TABLE_H

#include "state/image.h"

enum { TW_SOURCE, TW_TARGET };
enum { TW_SLOTS_PER_CHUNK = 64, TW_SLOTS_PER_GROUP = 16, TW_HEADS_PER_BLOCK = 32 };
enum { TW_MOST_PAIRS = 1 << 30 };

/* One end of a pair: twice its slot, plus the end, plus one. Zero is none. */
typedef uint32_t tw_end;

/* Its value follows, or else a tw_held_value. A free slot is all zeros. */
typedef struct tw_pair {
    uint32_t entities[2]; /* by end. In a symmetric relation, the lower index comes first */
    tw_end previous[2], next[2];
    _Alignas(8) uint64_t serial; /* higher for a later one. Only their order is state */
} tw_pair;

typedef struct tw_pair_list {
    tw_end first, last;
    uint32_t count;
    uint32_t first_opposite; /* the entity at the first pair's other end, or zero */
} tw_pair_list;

/* By end, and then by entity. A symmetric relation has both ends in the first. */
typedef struct tw_head_block {
    tw_pair_list lists[2][TW_HEADS_PER_BLOCK];
} tw_head_block;

typedef struct tw_pair_chunk {
    unsigned char *slots; /* may be NULL if none is used */
    uint64_t used;
} tw_pair_chunk;

typedef struct tw_slots {
    TW_ARRAY(tw_pair_chunk) chunks;
    uint32_t stride;
    bool held; /* values lie outside the slots */
} tw_slots;

typedef struct tw_pair_table {
    tw_slots slots;

    /* By open addressing. An entry is a slot plus one, with more of the hash above the mask. It is
     * at least twice as long as the slots, and a copy in a snapshot has neither it nor heads. */
    TW_ARRAY(uint32_t) index;
    TW_ARRAY(tw_head_block *) heads;
    bool symmetric, local;
    uint32_t count;
    uint32_t first_open; /* no earlier chunk has a free slot */
    uint64_t last_serial;
    uint64_t type_hash;    /* of the relation's name */
    const tw_store *store; /* NULL in a snapshot's copy */
    tw_tracker marks;
    TW_ARRAY(tw_held_value) incoming; /* while a restore is planned */
} tw_pair_table;

static inline tw_end tw_end_of(uint32_t slot, uint32_t end)
{
    return 2 * slot + end + 1;
}

static inline uint32_t tw_slot_of(tw_end end)
{
    return (end - 1) / 2;
}

static inline uint32_t tw_which_end(tw_end end)
{
    return (end - 1) % 2;
}

static inline bool tw_slot_is_used(const tw_slots *slots, uint32_t slot)
{
    return slot / TW_SLOTS_PER_CHUNK < slots->chunks.count &&
           slots->chunks.at[slot / TW_SLOTS_PER_CHUNK].used & tw_bit(slot);
}

/* Its chunk must exist. */
static inline tw_pair *tw_pair_at(const tw_slots *slots, uint32_t slot)
{
    return (void *)(slots->chunks.at[slot / TW_SLOTS_PER_CHUNK].slots +
                    (size_t)(slot % TW_SLOTS_PER_CHUNK) * slots->stride);
}

static inline tw_held_value *tw_held_by(const tw_pair *pair)
{
    return (void *)(uintptr_t)(pair + 1); /* NOLINT(performance-no-int-to-ptr) */
}

/* For a relation with no values, it is only not NULL. */
static inline void *tw_pair_value(const tw_slots *slots, const tw_pair *pair)
{
    return slots->held ? tw_held_by(pair)->value : (void *)tw_held_by(pair);
}

/* The first used slot at or after `from`, or TW_NO_BIT. */
uint32_t tw_next_pair(const tw_slots *slots, uint32_t from);

#define TW_FOR_PAIRS(slot, slots)                                     \
    for (uint32_t slot = tw_next_pair(slots, 0); (slot) != TW_NO_BIT; \
         (slot) = tw_next_pair(slots, (slot) + 1))

static inline tw_end tw_end_after(const tw_pair_table *table, tw_end end)
{
    return tw_pair_at(&table->slots, tw_slot_of(end))->next[tw_which_end(end)];
}

/* The index of the entity at the pair's other end. */
static inline uint32_t tw_opposite(const tw_pair_table *table, tw_end end)
{
    return tw_pair_at(&table->slots, tw_slot_of(end))->entities[!tw_which_end(end)];
}

/* A local table interleaves the two ranges of indices. In a shared one, a local entity's is past
 * every block. */
static inline uint32_t tw_head_id(const tw_pair_table *table, uint32_t entity)
{
    return table->local ? tw_interleaved(entity) : entity;
}

/* NULL if its block does not exist. */
static inline tw_pair_list *tw_find_list(const tw_pair_table *table, uint32_t entity, uint32_t end)
{
    const uint32_t id = tw_head_id(table, entity), block = id / TW_HEADS_PER_BLOCK;
    return block < table->heads.count && table->heads.at[block]
               ? &table->heads.at[block]->lists[table->symmetric ? 0 : end][id % TW_HEADS_PER_BLOCK]
               : NULL;
}

/* The pairs that have an entity at one end. */
static inline tw_pair_list tw_list_at(const tw_pair_table *table, uint32_t entity, uint32_t end)
{
    const tw_pair_list *list = tw_find_list(table, entity, end);
    return list ? *list : (tw_pair_list){0};
}

static inline uint64_t tw_pair_key(const tw_pair_table *table, uint32_t source, uint32_t target)
{
    return table->symmetric && target < source ? (uint64_t)source << 32 | target
                                               : (uint64_t)target << 32 | source;
}

static inline uint32_t tw_key_hash(uint64_t key)
{
    key *= 0x9e3779b97f4a7c15U;
    return (uint32_t)(((key ^ key >> 32) * 0xd6e8feb86659fd93U) >> 32);
}

/* The slot of a pair, or TW_NO_BIT. */
TW_INLINE uint32_t tw_find_pair(const tw_pair_table *table, uint32_t source, uint32_t target)
{
    if (!table->count) return TW_NO_BIT;
    const uint64_t key = tw_pair_key(table, source, target);
    const uint32_t hash = tw_key_hash(key), mask = table->index.count - 1;
    for (uint32_t at = hash & mask, entry; (entry = table->index.at[at]); at = (at + 1) & mask)
        if ((entry ^ hash) <= mask &&
            tkw_bits_of_(tw_pair_at(&table->slots, (entry & mask) - 1)->entities) == key)
            return (entry & mask) - 1;
    return TW_NO_BIT;
}

static inline void tw_mark_pair(const tw_pair_table *table, uint32_t slot)
{
    tw_mark_group(&table->marks, slot / TW_SLOTS_PER_GROUP);
}

/* These are false if memory runs out, and change nothing that shows. The first makes a slot's
 * chunk, the second lets the index and the marks reach every chunk, and the third makes an entity's
 * lists. */
bool tw_reserve_slot(tw_slots *slots, const tkw_allocator *allocator, uint32_t slot);
bool tw_reserve_index(tw_pair_table *table, const tkw_allocator *allocator);
bool tw_reserve_lists(tw_pair_table *table, const tkw_allocator *allocator, uint32_t entity);

/* All three, for the next tw_append_pair. */
bool tw_reserve_pair(tw_pair_table *table, const tkw_allocator *allocator, uint32_t source,
                     uint32_t target);

/* Makes a pair the last at both its ends, and returns its slot. Its value is zeros. */
uint32_t tw_append_pair(tw_pair_table *table, uint32_t source, uint32_t target);

/* Takes a pair out of its lists and the index, and frees its slot. The value is the caller's. */
void tw_erase_pair(tw_pair_table *table, uint32_t slot);

/* For a restore, which writes whole slots: these tell the index and the heads that a slot's pair is
 * about to go, or has come. */
void tw_forget_pair(tw_pair_table *table, uint32_t slot);
void tw_learn_pair(tw_pair_table *table, uint32_t slot);

/* Makes a slot zeros, and free. */
void tw_free_slot(tw_pair_table *table, uint32_t slot);

/* A copy of a value, or with NULL of the defaults, in a block of its own. Nothing is logged. */
tkw_status tw_hold_copy(const tkw_allocator *allocator, tw_definition *definition, const void *from,
                        tw_held_value *held);
void tw_drop_held(const tkw_allocator *allocator, tw_held_value held);

/* With their values. */
void tw_slots_release(tw_slots *slots, const tkw_allocator *allocator);
void tw_pair_table_release(void *table, const tkw_allocator *allocator);

/* Frees the chunks and the heads that hold nothing, and shortens the index to suit. */
void tw_pair_table_trim(tw_pair_table *table, const tkw_allocator *allocator);

#endif
