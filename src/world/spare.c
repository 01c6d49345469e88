#include "world/spare.h"

#include "world/page.h"

/* Held columns are shed at this many bytes, so that the homes can grow into their memory. */
enum { MOST_HELD = 8 << 20 };

/* A settle that has had to free memory on its way was so large that every pool is worth a look. */
TW_INLINE bool shed_if_due(tkw_world *world, tw_pool *pool)
{
    if (TW_LIKELY(!tw_pool_is_sparse(pool) && !world->depot.freed_now)) return false;
    tw_pool_shed(pool, &world->allocator);
    return true;
}

void tw_shed_spare(tkw_world *world)
{
    if (world->depot.freed_now) world->spare_stores = UINT64_MAX;
    bool shed = shed_if_due(world, &world->column_pool);
    for (; world->spare_stores; world->spare_stores &= world->spare_stores - 1)
        for (uint32_t i = tw_lowest(world->spare_stores); i < world->stores.count; i += 64) {
            shed |= shed_if_due(world, &world->stores.at[i]->values);
            shed |= shed_if_due(world, &world->stores.at[i]->arrays);
        }
    if (!shed) return;

    shed_if_due(world, &world->page_pool);
    shed_if_due(world, &world->home_pool);
    for (uint32_t i = 0; i < TW_BLOCK_CLASSES; i++)
        shed_if_due(world, &world->blocks.pools[i]);
    tw_depot_limit(&world->depot, &world->allocator);
    tw_depot_end_round(&world->depot);
}

/* Takes the columns that the pool has beyond `keep` spare ones. Without memory it leaves them. */
static void hold_columns(tkw_world *world, tw_held_columns *held, uint32_t keep)
{
    tw_pool *pool = &world->column_pool;
    const tkw_allocator *tables =
        tw_recycler_over(&world->depot.kept[TW_FOR_TABLES], &world->allocator);
    if (!TW_RESERVE(tables, *held, (size_t)held->count + pool->spare.count - keep)) return;
    while (pool->spare.count > keep)
        TW_PUSH(*held, tw_pool_take(pool, &world->allocator));
}

static void give_columns(tkw_world *world, tw_held_columns *held)
{
    while (held->count)
        tw_pool_give(&world->column_pool, held->at[--held->count]);
}

void tw_free_mixed_page(tkw_world *world, tw_page *page, tw_held_columns *held)
{
    const uint32_t spare = world->column_pool.spare.count;
    const size_t held_before = held->count * sizeof(tw_column);
    tw_page_free(world, page);
    hold_columns(world, held, spare);

    /* By multiples, since those that a shed leaves are held again, and may be many. */
    if (held->count * sizeof(tw_column) / MOST_HELD == held_before / MOST_HELD) return;
    give_columns(world, held);
    tw_pool_shed(&world->column_pool, &world->allocator);
    tw_depot_limit(&world->depot, &world->allocator);
    hold_columns(world, held, 0);
}

void tw_return_columns(tkw_world *world, tw_held_columns *held)
{
    give_columns(world, held);
    tw_depot_give(&world->depot, TW_FOR_TABLES, &world->allocator, held->at,
                  held->room * sizeof *held->at);
    world->column_pool.shed_below = UINT32_MAX;
}
