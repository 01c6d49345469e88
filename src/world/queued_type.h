/* Types that a batch names before the world knows them. The caller's descriptor may be gone, or be
 * another type's, by the time that the command is applied, so the queue keeps a copy. */
#ifndef TW_WORLD_QUEUED_TYPE_H
#define TW_WORLD_QUEUED_TYPE_H

#include "world/queue.h"

/* Checks a descriptor that has no store, and in a batch points *type at the queue's copy. A failure
 * is logged. */
tkw_status tw_check_new_type(tkw_world *world, const tkw_type **type);

/* Once the commands are applied, has the world know the callers' descriptors by their addresses. */
void tw_bind_queued_types(tw_queue *queue);

void tw_queued_types_release(tw_queue *queue);

#endif
