/* Spare memory: how settling passes what storage no longer uses to the world's depot. Only settling
 * does so, as no pointer to a value that has gone, and no reserved block, is in use then. */
#ifndef TW_WORLD_SPARE_H
#define TW_WORLD_SPARE_H

#include "world/world.h"

/* A column has given its values back to `pool`, which is one of its store's. If that has left the
 * pool sparse, the next settle looks at it. */
static inline void tw_note_spare(tkw_world *world, const tw_store *store, const tw_pool *pool)
{
    if (TW_UNLIKELY(tw_pool_is_sparse(pool))) world->spare_stores |= tw_bit(store->index % 64);
}

static inline bool tw_has_spare(const tkw_world *world)
{
    return world->spare_stores || world->depot.freed_now || tw_pool_is_sparse(&world->column_pool);
}

/* Ends a settle after which that is true. */
void tw_shed_spare(tkw_world *world);

/* Free columns that are kept out of their pool for a while. */
typedef TW_ARRAY(void *) tw_held_columns;

/* Newborns of many kinds take far more columns than their homes will. If the homes reused those,
 * a few would stay in every slab, and no slab could be freed. So the first of these frees a page of
 * such newborns and holds its columns back, and the second returns all that are held. */
void tw_free_mixed_page(tkw_world *world, tw_page *page, tw_held_columns *held);
void tw_return_columns(tkw_world *world, tw_held_columns *held);

/* Whether a page of newborns is worth that. */
static inline bool tw_is_mixed_burst(const tkw_world *world, const tw_page *page)
{
    enum { MANY_COLUMNS = 32, MANY_NEWBORNS = 16 * TW_PAGE_ROWS };
    return page->column_count >= MANY_COLUMNS && world->last_newborns >= MANY_NEWBORNS;
}

#endif
