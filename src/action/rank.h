/* Telling which of two actions comes first, without walking their list. The actions of a list have
 * ranks that rise from the first one's, and may wrap around. */
#ifndef TW_ACTION_RANK_H
#define TW_ACTION_RANK_H

#include "action/table.h"

/* The gap between neighbours, where there is room for it. */
#define TW_RANK_STEP (UINT64_C(1) << 32)

/* For an action that has just been linked into a list. It may change the ranks of others. */
void tw_give_rank(const tw_table *table, uint32_t index);

/* Whether tw_walk_on reaches `a` before `b`. It climbs the lists that they are in. */
bool tw_comes_before(const tw_table *table, uint32_t a, uint32_t b);

#endif
