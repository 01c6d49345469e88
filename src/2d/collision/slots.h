/* Lists that are made anew in each run and are simulation state. Each item keeps its *slot* in the
 * stored array for as long as it lasts, so the history pays only for the items that change. A free
 * slot is all zeros. */
#ifndef TW_2D_SLOTS_H
#define TW_2D_SLOTS_H

#include "2d/collision/collect.h"

#define TW2_NO_SLOT UINT32_MAX

/* Memory to work in. All zero is a new one. */
typedef struct tw2_slotter {
    TW_ARRAY(uint32_t) slots; /* for each item of the list: the slot that it had, or TW2_NO_SLOT */
    TW_ARRAY(bool) taken;
    TW_ARRAY(uint32_t) buckets;
} tw2_slotter;

void tw2_slotter_release(tw2_slotter *slotter, const tkw_allocator *allocator);

typedef enum tw2_stored { TW2_NO_MEMORY, TW2_UNCHANGED, TW2_CHANGED } tw2_stored;

/* Makes `array`, which is a TKW_ARRAY_OF, hold the list's items, given the slotter's .slots. If
 * memory runs out, it is left empty. */
tw2_stored tw2_store(tkw_world *world, tw2_slotter *slotter, void *array, const tw2_list *list,
                     size_t item_size);

typedef struct tw2_stored_contacts {
    TKW_ARRAY_OF(tkw_contact2d) contacts;
} tw2_stored_contacts;

/* The same for contacts, whose slots it finds. Of those in the list that are for the same two
 * entities and layers, only the deepest is kept. False if memory runs out. */
bool tw2_store_contacts(tkw_world *world, tw2_slotter *slotter, tw2_stored_contacts *stored,
                        tw2_list *list);

static inline bool tw2_same_entity(tkw_entity a, tkw_entity b)
{
    return a.index == b.index && a.generation == b.generation;
}

static inline bool tw2_same_contact(const tkw_contact2d *a, const tkw_contact2d *b)
{
    return tw2_same_entity(a->other, b->other) && tw2_same_entity(a->entity, b->entity) &&
           a->layers == b->layers;
}

#endif
