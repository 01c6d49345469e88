/* Cutting a page's matching rows into batches, and calling systems with them. */
#ifndef TW_SCHEDULE_BATCH_H
#define TW_SCHEDULE_BATCH_H

#include "base/pack.h"
#include "schedule/schedule.h"
#include "schedule/workers.h"
#include "world/throwaway.h"

enum { TW_GATHER_BYTES = 32 << 10 };

/* A system's batch. */
typedef struct tw_batch {
    tkw_batch seen; /* first, so that its address is the batch's. Only .private_ is read back */
    const tw_system *system;
    tw_worker *worker;
    tw_page *page;
    uint32_t first_row, count;
    uint32_t ordinal; /* among the system's batches in this page */
    uint64_t absent;  /* a bit for each optional access that these rows lack */
    void *values[TW_MAX_ACCESSES];

    const uint64_t *mask; /* its rows, if they were gathered */
    bool listed;          /* `rows` has them too */
    uint16_t rows[TW_PAGE_ROWS + TW_LIST_SLACK];
} tw_batch;

/* Runs some of a pass's visits. The worker's queue must have been entered. `alone` says that no
 * other worker is running. */
void tw_run_visits(tw_worker *worker, const tw_pass *pass, uint32_t first, uint32_t end,
                   bool alone);

/* Queues a touch of each row for each written component whose changes something hears. */
void tw_queue_touches(tw_batch *batch);

/* Makes or queues one change to the entities of either kind of batch that `which` picks. */
tkw_status tw_batch_change(tkw_batch *batch, const char *call, tw_operation operation,
                           const tkw_type *type, const bool *which, const void *value);

/* The column behind an access, if these rows have values in it. */
static inline const tw_column *tw_batch_column(const tw_batch *batch, uint32_t access)
{
    const tw_store *store = batch->system->accesses[access];
    return store->size && !(batch->absent >> access & 1) ? store->columns.at[batch->page->index]
                                                         : NULL;
}

/* The rows of a gathered batch. They are listed only if something needs that. */
static inline const uint16_t *tw_batch_rows(tw_batch *batch)
{
    if (!batch->listed)
        batch->worker->pool->packer->list(batch->mask, tw_words_for(batch->page->end), batch->count,
                                          batch->rows);
    batch->listed = true;
    return batch->rows;
}

static inline uint32_t tw_batch_row(tw_batch *batch, uint32_t index)
{
    return batch->mask ? tw_batch_rows(batch)[index] : batch->first_row + index;
}

#endif
