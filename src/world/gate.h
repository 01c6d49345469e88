/* Gates: what lets a get be made inline; see tkw_gate_. A get that finds its gate shut takes a
 * call, which opens it. A loop points the gates of its query's types at each word that it enters.
 */
#ifndef TW_WORLD_GATE_H
#define TW_WORLD_GATE_H

#include "world/world.h"

static inline void tw_fill_gate(tkw_gate_ *gate, uint64_t key, const tw_store *store)
{
    gate->arrays = store->arrays_to_get;
    gate->arrays.count += key;
}

static inline bool tw_is_open(const tkw_gate_ *gate, uint64_t key)
{
    return gate->arrays.count - key <= TW_MAX_PAGES;
}

/* For a get outside a stage. */
static inline void tw_open_gate(tkw_world *world, const tkw_type *type, uint64_t key,
                                tw_store *store)
{
    const uint32_t shortcut = (uint32_t)tkw_shortcut_index_(type), index = shortcut % TKW_GATES_;
    tw_fill_gate(&world->front.gates[index], key, store);
    tw_set(world->open_gates, index);
    store->shortcut = shortcut;
}

/* No gate points at the cursor's word any more, and each loop takes a call before it moves the
 * cursor again. To the rest of the world this is no change. */
static inline void tw_release_cursor(tkw_world *world)
{
    world->front.changes++;
    world->cursor_changes++;
}

/* To be called before a stage, before a descriptor is bound or forgotten, and before any store's
 * table of whole arrays moves or changes in length. */
static inline void tw_shut_gates(tkw_world *world)
{
    tw_release_cursor(world);
    for (uint32_t word = 0; word < TKW_GATES_ / 64; word++)
        for (uint64_t *left = &world->open_gates[word]; *left; *left &= *left - 1)
            world->front.gates[word * 64 + tw_lowest(*left)].arrays.count = 0;
}

/* The key by which macros name a store, or zero if it has lost its shortcut. */
static inline uint64_t tw_key_in_macros(const tkw_world *world, const tw_store *store)
{
    const tkw_shortcut_ *shortcut = &world->front.shortcuts[store->shortcut];
    return shortcut->store == store ? shortcut->key : 0;
}

/* Points a type's gate at the cursor's word, in a column that each of the loop's rows has. A local
 * value is left to the call, which checks who is asking. */
static inline void tw_point_gate(tkw_world *world, const tw_column *column, uint32_t word)
{
    const tw_store *store = column->store;
    const uint64_t key = tw_key_in_macros(world, store), read_only = !(column->lent >> word & 1);
    if (!column->array || column->local || !key) return;
    tkw_gate_ *gate = &world->front.gates[store->shortcut % TKW_GATES_];
    gate->word_key = (key + world->front.changes) ^ read_only << 63;
    gate->word = (uintptr_t)(column->array + (size_t)word * 64 * store->size);
}

/* Lets the inline gets find a type during a stage, or stops that. No thread may be running a batch
 * that does not have the type in its .looks_up. */
static inline void tw_open_to_batches(tkw_world *world, tw_store *store, bool open)
{
    tkw_gate_ *gate = &world->front.gates[store->shortcut % TKW_GATES_];
    const uint64_t key = open ? tw_key_in_macros(world, store) : 0;
    if (key)
        tw_fill_gate(gate, key, store);
    else
        gate->arrays.count = 0;
}

#endif
