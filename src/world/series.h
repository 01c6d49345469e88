/* Series: one queued change to many entities. A system mostly changes the rows of its batch in
 * order, so a series holds runs of places, and is applied to a word of rows at a time. No row moves
 * or is used again before the next settle, so a place stands for its entity until then. */
#ifndef TW_WORLD_SERIES_H
#define TW_WORLD_SERIES_H

#include "world/command.h"

/* Whether a change can be part of a series. `store` is NULL for a destroy. */
static inline bool tw_suits_series(const tw_queue *queue, const tw_store *store, const void *value)
{
    return !queue->mark && !(value && store && (store->owns || store->holds_entities));
}

/* Begins a series that is still empty. With `each`, every entity brings its own value. Otherwise
 * they all get `value`, which may be NULL. False, with a message, if memory runs out. */
bool tw_series_begin(tw_queue *queue, tw_operation operation, const tw_store *store, bool each,
                     const void *value);

/* Adds the entities at `count` places in a row. In a series with a value for each, `count` is one.
 * False, with a message, if memory runs out. */
bool tw_series_add(tw_queue *queue, uint32_t place, uint32_t count, const void *value);

/* Finishes the open series, if there is one, so that something else can follow it. */
void tw_series_end(tw_queue *queue);

/* tw_queue_change for a known store, or NULL for a destroy. It is quick if the change continues the
 * open series. */
tkw_status tw_queue_known(const tw_store *store, tkw_world *world, tkw_entity entity,
                          tw_operation operation, const void *value);

void tw_series_apply(tkw_world *world, tw_command *command);

#endif
