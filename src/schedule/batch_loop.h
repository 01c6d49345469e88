/* Loops over batches, outside systems. The functions here take a batch that is .in_loop. */
#ifndef TW_SCHEDULE_BATCH_LOOP_H
#define TW_SCHEDULE_BATCH_LOOP_H

#include "schedule/batch.h"

static inline tkw_batch_iter *tw_loop_of(tkw_batch *batch)
{
    return (tkw_batch_iter *)batch;
}

/* Of either kind of batch. The user may have written over the batch's own .count. */
static inline uint32_t tw_batch_count(tkw_batch *batch)
{
    return batch->private_.in_loop ? tw_loop_of(batch)->private_.count : ((tw_batch *)batch)->count;
}

/* The batch's page. NULL, with a message, if the loop is at none, or rows may have moved since. */
tw_page *tw_looped_page(tkw_batch *batch, const char *call);

/* `store` is the type's, or NULL. */
void *tw_looped_values(tkw_batch *batch, tw_store *store, const tkw_type *type, bool writes);
bool tw_looped_has(tkw_batch *batch, const tw_store *store, const tkw_type *type);

tkw_entity tw_looped_entity(tkw_batch *batch, uint32_t index);

#endif
