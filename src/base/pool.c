#include "base/pool.h"

/* Slabs double up to the size of a huge page. */
enum { SMALLEST_SLAB = 1 << 10, LARGEST_SLAB = 2 << 20 };

static bool add_slab(tw_pool *pool, const tkw_allocator *allocator)
{
    const size_t last = pool->slabs.count ? pool->slabs.at[pool->slabs.count - 1].size : 0;
    const size_t aim = TW_MIN(TW_MAX(2 * last, (size_t)SMALLEST_SLAB), (size_t)LARGEST_SLAB);
    const size_t size = TW_MAX(aim, pool->size);
    const uint32_t count = (uint32_t)(size / pool->size);

    if (!TW_MAKE_ROOM(allocator, pool->slabs)) return false;
    if (!TW_RESERVE(allocator, pool->spare, (size_t)pool->total + count)) return false;
    unsigned char *start =
        allocator->alloc(size, TW_MAX(pool->align, TW_CACHE_LINE), allocator->user);
    if (!start) return false;

    while (pool->fresh_count)
        tw_pool_give(pool, pool->fresh + --pool->fresh_count * pool->size);
    TW_PUSH(pool->slabs, ((tw_slab){start, size}));
    pool->fresh = start;
    pool->fresh_count = count;
    pool->total += count;
    return true;
}

bool tw_pool_reserve(tw_pool *pool, const tkw_allocator *allocator, size_t count)
{
    while ((size_t)pool->spare.count + pool->fresh_count < count)
        if (!add_slab(pool, allocator)) return false;
    return true;
}

void tw_pool_release(tw_pool *pool, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < pool->slabs.count; i++)
        tw_free(allocator, pool->slabs.at[i].start, pool->slabs.at[i].size);
    TW_RELEASE(allocator, pool->slabs);
    TW_RELEASE(allocator, pool->spare);
    *pool = (tw_pool){.size = pool->size, .align = pool->align};
}

void tw_blocks_init(tw_blocks *blocks)
{
    for (int i = 0; i < TW_BLOCK_CLASSES; i++) {
        const size_t size = (size_t)((uint64_t)1 << (TW_SMALLEST_BLOCK_LOG + i));
        blocks->pools[i] = (tw_pool){.size = size, .align = TW_MIN(size, TW_MAX_ALIGN)};
    }
}

void tw_blocks_release(tw_blocks *blocks, const tkw_allocator *allocator)
{
    for (int i = 0; i < TW_BLOCK_CLASSES; i++)
        tw_pool_release(&blocks->pools[i], allocator);
}
