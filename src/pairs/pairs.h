/* Pairs: what a world keeps for each relation, and the changes that the folder's files share.
 *
 * An entity that is at one end of any pair has a hidden tag for that end. So "has a pair to
 * anything" is a query like any other, and a destroy finds the relations that it must look at. */
#ifndef TW_PAIRS_PAIRS_H
#define TW_PAIRS_PAIRS_H

#include "pairs/table.h"

/* One end of a relation, for its tag's listener. */
typedef struct tw_pair_side {
    struct tw_pairs *pairs;
    uint32_t end;
    tw_store *tag; /* both ends of a symmetric relation have the same */
    tw_listener on_going;
} tw_pair_side;

typedef struct tw_pairs {
    tw_pair_table *table; /* its part's state */
    tkw_world *world;
    tw_store *store;
    tw_part *part;
    tw_pair_side sides[2];
    tw_words lent; /* a bit for each group with a value that the program may yet write */
    enum { TW_NONE_LENT, TW_SOME_LENT, TW_ALL_LENT } loans;
    struct tw_pairs *next_unfinished;
    tw_slots old_slots; /* while its type is being changed */
    const tw_sharing *old_sharing;
} tw_pairs;

/* A pair that is on its way out, or whose value is. It lives on the stack. */
typedef struct tw_pair_teardown {
    struct tw_pair_teardown *outer;
    const tw_pairs *pairs;
    uint64_t serial;
    uint32_t told; /* how many of the relation's listeners have had their turn */
    bool disposed;
} tw_pair_teardown;

/* What this folder keeps in a world, once it has a relation. */
typedef struct tw_pairing {
    TW_ARRAY(tw_pairs *) all;
    tw_pairs *unfinished; /* those whose setting up has run out of memory */
    tw_pair_teardown *teardown;

    /* The sources that are to die with their targets. It has room for those of every such pair. */
    TW_ARRAY(tkw_entity) dependents;
    bool destroying;
} tw_pairing;

extern const tw_module tw_pair_module, tw_lent_pairs_module;

/* A pair as it was found. Callbacks may remove it, and give its slot to another. */
typedef struct tw_pair_ref {
    tw_pairs *pairs;
    uint32_t slot;
    uint64_t serial;
    tkw_entity ends[2];
} tw_pair_ref;

static inline tw_pair_ref tw_refer_to_pair(tw_pairs *pairs, uint32_t slot)
{
    const tw_pair *pair = tw_pair_at(&pairs->table->slots, slot);
    return (tw_pair_ref){
        pairs,
        slot,
        pair->serial,
        {tw_handle(pairs->world, pair->entities[0]), tw_handle(pairs->world, pair->entities[1])}};
}

static inline bool tw_pair_is(const tw_pair_table *table, uint32_t slot, uint64_t serial)
{
    return tw_slot_is_used(&table->slots, slot) &&
           tw_pair_at(&table->slots, slot)->serial == serial;
}

static inline bool tw_pair_lasts(const tw_pair_ref *ref)
{
    return tw_pair_is(ref->pairs->table, ref->slot, ref->serial);
}

/* The slot of the pair between two handles, which may be dead, or TW_NO_BIT. */
TW_INLINE uint32_t tw_pair_between(const tw_pairs *pairs, tkw_entity source, tkw_entity target)
{
    const uint32_t slot = tw_find_pair(pairs->table, source.index, target.index);
    return slot != TW_NO_BIT &&
                   tw_handle(pairs->world, source.index).generation == source.generation &&
                   tw_handle(pairs->world, target.index).generation == target.generation
               ? slot
               : TW_NO_BIT;
}

/* For a read. *pairs is NULL if the relation is not registered, which is no failure. */
tkw_status tw_find_pairs(tkw_world *world, const char *call, const tkw_type *type,
                         tw_pairs **pairs);

/* For a macro's call: the relation that a descriptor's key leads to. NULL if the key is not enough,
 * or the relation is local, and then the call goes the way that makes every check. */
TW_INLINE tw_pairs *tw_keyed_pairs(const tkw_world *world, uint64_t key, const tkw_type *type)
{
    tw_store *store;
    return tw_keyed_store(world, key, type, &store) && type->relation && !store->local
               ? store->pairs
               : NULL;
}

/* How many pairs lead from one entity to another. No entity stands for any. */
size_t tw_count_pairs(const tw_pairs *pairs, tkw_entity source, tkw_entity target);

/* Logs that a type is not a relation. */
TW_COLD tkw_status tw_fail_no_relation(tkw_world *world, const char *call, const tkw_type *type);

/* A set, or with no value an add, outside a stage. */
tkw_status tw_put_pair(tw_pairs *pairs, const char *call, tkw_entity source, tkw_entity target,
                       const void *value);

/* Removes a pair, with its callbacks. If they are running already, it does nothing. */
void tw_remove_pair(tw_pairs *pairs, uint32_t slot);

/* Runs the hook and the observers of a pair that was added quietly, if it is still there. */
void tw_announce_pair(const tw_pair_ref *ref);

/* The next relation after `previous`, or the first after NULL, in which an entity is a source; or
 * with no entity, the next of all. They go by name, as their order of registration must not show.
 */
tw_pairs *tw_next_relation(const tkw_world *world, const tw_pairs *previous, tkw_entity source);

/* Tells of a write through a pointer. */
void tw_touch_pair(tw_pairs *pairs, uint32_t slot);

/* Begins a loop over the entities at the other end of those pairs that have one at `end`. */
tkw_iter tw_walk_pairs(tw_pairs *pairs, tkw_entity entity, uint32_t end);

/* The listener of an end's tag, whose data is the side. */
void tw_remove_pairs_at(void *side, tkw_entity entity);

/* Makes room among the dependents for `more` pairs than there are. */
bool tw_reserve_dependents(tkw_world *world, size_t more);

/* Notes that the program may write a pair's value until the next step. */
void tw_note_pair_loan(tw_pairs *pairs, uint32_t slot);

/* The value in a slot, which may be TW_NO_BIT. NULL if there is no pair, or it has no value. */
TW_INLINE void *tw_value_in_slot(const tw_pairs *pairs, uint32_t slot)
{
    if (slot == TW_NO_BIT || !pairs->store->size) return NULL;
    return tw_pair_value(&pairs->table->slots, tw_pair_at(&pairs->table->slots, slot));
}

/* The same, for the program to write until the next step. */
TW_INLINE void *tw_lend_pair(tw_pairs *pairs, uint32_t slot)
{
    void *value = tw_value_in_slot(pairs, slot);
    if (value && pairs->loans != TW_ALL_LENT) tw_note_pair_loan(pairs, slot);
    return value;
}

/* Whether a chain of pairs leads from one entity to another, or they are the same. */
tkw_status tw_leads_to(const tw_pairs *pairs, uint32_t from, uint32_t to, bool *leads);

/* Sets *found if a table, which has its heads, has a cycle. False if memory runs out. */
bool tw_find_cycle(const tw_pair_table *table, const tkw_allocator *allocator, bool *found);

/* ---- The module's hooks ---- */

tkw_status tw_name_pairs(tkw_world *world, const char **name, tw_store *store);
tkw_status tw_check_pairs(tkw_world *world, tw_image *image);
void tw_extract_pairs(const tkw_world *world, tw_image *image, const tkw_entity *handles);
tkw_status tw_merge_pairs(tkw_world *world, const tw_merging *merging);
tkw_status tw_clone_pairs(tkw_world *world, tkw_entity original, tkw_entity clone);
tkw_status tw_pairs_redefining(tkw_world *world, tw_store *store, const tkw_type *old);
void tw_pairs_redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept);

#define TW_SOURCE_TAG "tkw.Source"
#define TW_TARGET_TAG "tkw.Target"

#endif
