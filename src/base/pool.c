#include "base/pool.h"

/* Slabs double up to the size of a huge page. The first few large blocks get a slab each, as many
 * types never need more. */
enum { SMALLEST_SLAB = 1 << 10, SMALL_SLAB = 256 << 10, LARGEST_SLAB = 2 << 20, FEW_BLOCKS = 3 };

static void *take_memory(const tw_pool *pool, tw_depot_kind kind, const tkw_allocator *allocator,
                         size_t size, size_t align)
{
    align = TW_MAX(align, TW_CACHE_LINE);
    return pool->depot ? tw_depot_take(pool->depot, kind, allocator, size, align)
                       : allocator->alloc(size, align, allocator->user);
}

/* A pool that has been shed is likely to grow through the same sizes again. */
static bool keeps_old_table(const tw_pool *pool)
{
    enum { PLENTY = 4 << 20 };
    return pool->depot && (pool->has_shed || pool->depot->kept[TW_FOR_TABLES].held < PLENTY);
}

bool tw_pool_fit_table(tw_pool *pool, const tkw_allocator *allocator, size_t count)
{
    if (count > UINT32_MAX / 2 || count > SIZE_MAX / 2 / sizeof(void *)) return false;
    const uint32_t room = count ? 1U << tw_log2_up(TW_MAX(count, 8)) : 0;
    void **table = NULL;
    if (room) {
        table = take_memory(pool, TW_FOR_TABLES, allocator, room * sizeof(void *), 1);
        if (!table) return false;
        if (pool->spare.count) memcpy(table, pool->spare.at, pool->spare.count * sizeof(void *));
    }

    const size_t old_size = pool->spare.room * sizeof(void *);
    if (keeps_old_table(pool))
        tw_depot_give(pool->depot, TW_FOR_TABLES, allocator, pool->spare.at, old_size);
    else
        tw_free(allocator, pool->spare.at, old_size);
    pool->spare.at = table;
    pool->spare.room = room;
    return true;
}

/* There are few sizes, so that one pool's slabs suit another: powers of two, and for a single block
 * four sizes in each doubling. */
static size_t next_slab_size(const tw_pool *pool)
{
    const size_t least = TW_MAX(pool->size, (size_t)SMALLEST_SLAB);
    const size_t first = tw_round_up(least, (size_t)1 << (tw_highest(least) - 2));
    if (pool->total < FEW_BLOCKS) return first;
    const size_t largest = pool->small_slabs ? SMALL_SLAB : LARGEST_SLAB;
    const size_t doubled = (size_t)1 << tw_log2_up(TW_MIN(pool->bytes + first, largest));
    return TW_MAX(doubled, first);
}

static bool add_slab(tw_pool *pool, const tkw_allocator *allocator)
{
    const size_t size = next_slab_size(pool);
    const uint32_t count = (uint32_t)(size / pool->size);
    const size_t total = (size_t)pool->total + count;

    if (!TW_MAKE_ROOM(allocator, pool->slabs)) return false;
    if (total > pool->spare.room && !tw_pool_fit_table(pool, allocator, total)) return false;
    unsigned char *start = take_memory(pool, pool->kind, allocator, size, pool->align);
    if (!start) return false;

    while (pool->fresh_count)
        tw_pool_give(pool, pool->fresh + --pool->fresh_count * pool->size);
    TW_PUSH(pool->slabs, ((tw_pool_slab){.start = start, .size = size}));
    pool->fresh = start;
    pool->fresh_count = count;
    pool->total += count;
    pool->bytes += size;
    pool->shed_below = UINT32_MAX;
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
    pool->fresh_count = pool->total = 0;
    pool->bytes = 0;
}

void tw_blocks_init(tw_blocks *blocks)
{
    for (int i = 0; i < TW_BLOCK_CLASSES; i++) {
        const size_t size = (size_t)((uint64_t)1 << (TW_SMALLEST_BLOCK_LOG + i));
        blocks->pools[i] =
            (tw_pool){.size = size, .align = TW_MIN(size, TW_MAX_ALIGN), .kind = TW_FOR_BLOCKS};
    }
}

void tw_blocks_release(tw_blocks *blocks, const tkw_allocator *allocator)
{
    for (int i = 0; i < TW_BLOCK_CLASSES; i++)
        tw_pool_release(&blocks->pools[i], allocator);
}
