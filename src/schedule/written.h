/* Telling of what a loop over batches has written. A loop can be left at any moment, and its writes
 * must still be heard of. So tkw_write puts a hidden tag on the rows that it gives out, and whoever
 * tells of the writes takes it away: the loop itself, or failing that the next boundary. */
#ifndef TW_SCHEDULE_WRITTEN_H
#define TW_SCHEDULE_WRITTEN_H

#include "state/image.h"

/* Tags those of some rows that are alive. False if some had the tag already, from an outer loop or
 * one that was left. A failure is logged. */
bool tw_note_written(tkw_world *world, tw_store *store, tw_page *page, uint32_t first,
                     uint32_t count);

/* Touches the store's value in those of some rows that are tagged. With `untags`, that is the last
 * of it. */
void tw_tell_of_rows_written(tkw_world *world, const tw_store *store, const tw_page *page,
                             uint32_t first, uint32_t count, bool untags);

/* The same for every row and every store. */
void tw_tell_of_all_written(tkw_world *world, bool local);

extern const tw_module tw_written_module;

#endif
