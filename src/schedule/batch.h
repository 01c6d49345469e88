/* Cutting a page's matching rows into batches, and calling systems with them. */
#ifndef TW_SCHEDULE_BATCH_H
#define TW_SCHEDULE_BATCH_H

#include "schedule/schedule.h"
#include "schedule/workers.h"

enum { TW_GATHER_BYTES = 32 << 10 };

/* A throwaway array that stands in for an undeclared component. */
typedef struct tw_decoy {
    struct tw_decoy *next;
    const tkw_type *type;
    void *values;
    size_t size;
} tw_decoy;

typedef struct tw_batch {
    tkw_batch seen; /* first, so that its address is the batch's; never read back */
    const tw_system *system;
    tw_worker *worker;
    const tw_page *page;
    uint32_t first_row, count;
    const uint16_t *rows; /* if they were gathered */
    uint32_t ordinal;     /* among the system's batches in this page */
    uint64_t absent;      /* a bit for each optional access that these rows lack */
    uint64_t written;     /* a bit for each access that tkw_write has given out */
    tw_decoy *decoys;
    void *values[TW_MAX_ACCESSES];
} tw_batch;

/* Runs some of a pass's visits. The worker's queue must have been entered. */
void tw_run_visits(tw_worker *worker, const tw_pass *pass, uint32_t first, uint32_t end);

/* Queues a touch of each row for each written component whose changes something hears. */
void tw_queue_touches(tw_batch *batch);

void tw_free_decoys(tw_batch *batch);

#endif
