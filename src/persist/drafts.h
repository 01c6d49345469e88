/* Migrating the values in a store's columns where they lie. Each first gets a *draft* in the new
 * type, so that a failure changes nothing. */
#ifndef TW_PERSIST_DRAFTS_H
#define TW_PERSIST_DRAFTS_H

#include "world/world.h"

typedef struct tw_drafts {
    tkw_world *world;
    tw_store *store;
    bool only_local;      /* of its columns */
    TW_ARRAY(void *) all; /* a new value for each cell or row, in order of storage */
} tw_drafts;

/* Gives the columns cells, which can hold values of any size. False if memory runs out. */
bool tw_drafts_need_cells(const tw_drafts *drafts);

/* While the store still has the old type. The drafts come from `pool`. A failure is logged. */
tkw_status tw_drafts_make(tw_drafts *drafts, const char *call, const tkw_type *type, tw_pool *pool);

/* One of these follows, and neither frees a block. In the first, each draft is copied over the old
 * value, or else takes its cell. */
void tw_drafts_use(tw_drafts *drafts, const tkw_type *old, bool in_place);
void tw_drafts_drop(tw_drafts *drafts, const tkw_type *type);

#endif
