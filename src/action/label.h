/* Finding an owner's action by its label. The actions that share an owner and a label form a
 * pairing heap, in the order of a walk of the owner's list. The table's .labels leads to the top of
 * each heap. Actions never change places, so a heap stays in order. */
#ifndef TW_ACTION_LABEL_H
#define TW_ACTION_LABEL_H

#include "action/table.h"

/* Whether it belongs in a heap: it has a label, and can run. */
static inline bool tw_answers_to_label(const tw_act *act)
{
    return act->spec.label && !act->dormant && act->life < TW_ENDING;
}

/* Adds such an action, once it is in its list. The map must have room. */
void tw_list_label(tw_table *table, uint32_t index);

/* The same, for one that comes after all that have been added. */
void tw_list_label_last(tw_table *table, uint32_t index);

/* Takes one out, while it and the others are still in their lists. */
void tw_unlist_label(tw_table *table, uint32_t index);

/* For a restore, which puts back actions with their heaps: takes any action out of the map. */
void tw_unindex_label(tw_table *table, uint32_t index);

/* Undoes tw_unindex_label. The map must have room. */
void tw_reindex_label(tw_table *table, uint32_t index);

/* The first action in an owner's own list, at any depth, that has this label and can run; or zero.
 */
uint32_t tw_find_label(const tw_table *table, uint32_t top, uint64_t label);

#endif
