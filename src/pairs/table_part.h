/* A table of pairs as a part: its sections, its hash, and its bytes in a save. */
#ifndef TW_PAIRS_TABLE_PART_H
#define TW_PAIRS_TABLE_PART_H

#include "pairs/table.h"

#define TW_PAIRS_PART "tkw.pairs"

/* The kind of part whose slots suit a relation's values. */
const tw_shared_part *tw_pairs_part_for(const tw_store *store);

/* No chunks, and that kind's layout. */
tw_slots tw_slots_for(const tw_store *store);

/* Has a table know its relation. Its slots must be empty or of that layout. */
void tw_set_up_table(tw_pair_table *table, const tw_store *store);

/* Each pair, by its serial or by its two entities, in ascending order. The items are the pairs.
 * False if memory runs out. */
bool tw_rank_pairs(const tw_pair_table *table, const tkw_allocator *allocator, bool by_serial,
                   tw_ranking *ranking);

void tw_write_pairs(const void *state, tkw_writer *out);
tkw_status tw_read_pairs(void *state, tkw_reader *in, const tkw_allocator *allocator);

#endif
