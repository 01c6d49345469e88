/* Finding an owner's action by its label. The table's .labels counts the actions that have each
 * owner and label, so that a label which only one of them has needs no search. */
#ifndef TW_ACTION_LABEL_H
#define TW_ACTION_LABEL_H

#include "action/table.h"

/* Counts an action that has a label. The map must have room. */
void tw_list_label(tw_table *table, uint32_t index);

/* Undoes tw_list_label. */
void tw_unlist_label(tw_table *table, uint32_t index);

/* The first action in an owner's own list, at any depth, that has this label and can run; or zero.
 */
uint32_t tw_find_label(const tw_table *table, uint32_t top, uint64_t label);

#endif
