/* Taking the slabs in which no block is in use out of a pool. */
#include "base/pool.h"

static bool lies_in(const tw_pool_slab *slab, const void *block)
{
    return (uintptr_t)block - (uintptr_t)slab->start < slab->size;
}

/* A Shell sort by address, which needs no memory. */
static void sort_slabs(tw_pool *pool)
{
    tw_pool_slab *slabs = pool->slabs.at;
    for (uint32_t gap = pool->slabs.count; gap > 1;) {
        gap = (gap + 1) / 3;
        for (uint32_t i = gap; i < pool->slabs.count; i++) {
            const tw_pool_slab slab = slabs[i];
            uint32_t at = i;
            for (; at >= gap && (uintptr_t)slabs[at - gap].start > (uintptr_t)slab.start; at -= gap)
                slabs[at] = slabs[at - gap];
            slabs[at] = slab;
        }
    }
}

/* The slabs must be sorted. Blocks mostly come back in runs, so `guess` is tried first. */
static tw_pool_slab *slab_of(const tw_pool *pool, const void *block, tw_pool_slab *guess)
{
    if (lies_in(guess, block)) return guess;
    uint32_t low = 0;
    for (uint32_t high = pool->slabs.count; high - low > 1;) {
        const uint32_t middle = low + (high - low) / 2;
        if ((uintptr_t)pool->slabs.at[middle].start <= (uintptr_t)block)
            low = middle;
        else
            high = middle;
    }
    assert(lies_in(&pool->slabs.at[low], block));
    return &pool->slabs.at[low];
}

static uint32_t blocks_in(const tw_pool *pool, const tw_pool_slab *slab)
{
    return (uint32_t)(slab->size / pool->size);
}

/* Sets each slab's .used, and forgets the free blocks of those in which it is zero. */
static void find_unused_slabs(tw_pool *pool)
{
    const bool some_used = tw_pool_used(pool) > 0;
    for (uint32_t i = 0; i < pool->slabs.count; i++)
        pool->slabs.at[i].used = some_used ? blocks_in(pool, &pool->slabs.at[i]) : 0;
    if (!some_used) {
        pool->spare.count = pool->fresh_count = 0;
        return;
    }

    sort_slabs(pool);
    tw_pool_slab *slab = pool->slabs.at;
    for (uint32_t i = 0; i < pool->spare.count; i++) {
        slab = slab_of(pool, pool->spare.at[i], slab);
        slab->used--;
    }
    if (pool->fresh_count) {
        slab = slab_of(pool, pool->fresh, slab);
        slab->used -= pool->fresh_count;
        if (!slab->used) pool->fresh_count = 0;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->spare.count; i++) {
        slab = slab_of(pool, pool->spare.at[i], slab);
        if (slab->used) pool->spare.at[kept++] = pool->spare.at[i];
    }
    pool->spare.count = kept;
}

/* With no depot, they are freed. */
static void drop_unused_slabs(tw_pool *pool, tw_depot *depot, const tkw_allocator *allocator)
{
    find_unused_slabs(pool);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->slabs.count; i++) {
        const tw_pool_slab slab = pool->slabs.at[i];
        if (slab.used) {
            pool->slabs.at[kept++] = slab;
            continue;
        }
        pool->total -= blocks_in(pool, &slab);
        pool->bytes -= slab.size;
        if (depot)
            tw_depot_give(depot, pool->kind, allocator, slab.start, slab.size);
        else
            tw_free(allocator, slab.start, slab.size);
    }
    pool->slabs.count = kept;
}

void tw_pool_shed(tw_pool *pool, const tkw_allocator *allocator)
{
    drop_unused_slabs(pool, pool->depot, allocator);
    pool->has_shed = true;
    pool->shed_below = tw_pool_used(pool) / 2 + 1;
    if (pool->total < pool->spare.room / 4) (void)tw_pool_fit_table(pool, allocator, pool->total);
}

void tw_pool_trim(tw_pool *pool, const tkw_allocator *allocator)
{
    drop_unused_slabs(pool, NULL, allocator);
    TW_SHRINK_TO(allocator, pool->spare, pool->total);
    TW_SHRINK(allocator, pool->slabs);
}
