/* Copying a batch's scattered values side by side, and writing them back. */
#ifndef TW_SCHEDULE_GATHER_H
#define TW_SCHEDULE_GATHER_H

#include "schedule/batch.h"

/* How many rows of so many bytes a worker's scratch has room for. */
static inline uint32_t tw_gather_limit(const tw_system *system, size_t row_bytes)
{
    const size_t room = TW_GATHER_BYTES - TW_PACK_SLACK - system->access_count * TW_SMALL_VALUE;
    return row_bytes * TW_PAGE_ROWS <= room ? TW_PAGE_ROWS : (uint32_t)(room / row_bytes);
}

/* Points the batch's values at copies for the rows in its mask. */
void tw_gather(tw_batch *batch);

/* Writes back those that tkw_write has given out. */
void tw_scatter(tw_batch *batch);

#endif
