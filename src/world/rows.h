/* Changing a run of rows at once, where nothing has to hear of each. */
#ifndef TW_WORLD_ROWS_H
#define TW_WORLD_ROWS_H

#include "world/queue.h"

typedef struct tw_rows_change {
    tw_operation operation;
    tw_store *store;
    tw_page *page;
    uint32_t first, count;
    const unsigned char *values; /* for a set */
    size_t stride;               /* zero: every row gets the same */
} tw_rows_change;

/* Adds, sets or removes a type on those of the rows that are alive. False if that has to be done
 * one entity at a time, in which case no entity has changed. */
bool tw_change_rows(tkw_world *world, const tw_rows_change *change);

#endif
