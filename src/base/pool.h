/* Pools of equal blocks that never move. Giving a block back cannot fail, and does not write to
 * it, so a stale pointer to a value cannot damage the pool. */
#ifndef TW_BASE_POOL_H
#define TW_BASE_POOL_H

#include "base/bits.h"
#include "base/depot.h"

typedef struct tw_slab {
    unsigned char *start;
    size_t size;
} tw_slab;

typedef struct tw_pool_slab {
    unsigned char *start;
    size_t size;
    uint32_t used; /* scratch: how many of its blocks are in use */
} tw_pool_slab;

typedef struct tw_pool {
    TW_ARRAY(void *) spare; /* has room for every block */
    unsigned char *fresh;   /* the part of the newest slab that has never been used */
    uint32_t fresh_count, total;
    size_t size, align;
    TW_ARRAY(tw_pool_slab) slabs;
    size_t bytes;    /* in the slabs */
    tw_depot *depot; /* through which it shares slabs with other pools, or NULL */
    tw_depot_kind kind;
    bool has_shed;
    bool small_slabs;    /* so that the few blocks that outlast a burst hold back little */
    uint32_t shed_below; /* it is not worth shedding again until fewer blocks are in use */
} tw_pool;

/* Makes sure that the next `count` blocks can be taken, until the pool is shed or trimmed. */
bool tw_pool_reserve(tw_pool *pool, const tkw_allocator *allocator, size_t count);

/* Frees every block, and leaves the pool fit for use. */
void tw_pool_release(tw_pool *pool, const tkw_allocator *allocator);

/* Gives the list of spare blocks room for `count`, which is at least the pool's total. */
bool tw_pool_fit_table(tw_pool *pool, const tkw_allocator *allocator, size_t count);

/* Passes the slabs in which no block is in use to the pool's depot. It reads every spare entry. */
void tw_pool_shed(tw_pool *pool, const tkw_allocator *allocator);

/* Frees those slabs instead. */
void tw_pool_trim(tw_pool *pool, const tkw_allocator *allocator);

static inline uint32_t tw_pool_used(const tw_pool *pool)
{
    return pool->total - pool->spare.count - pool->fresh_count;
}

/* Whether enough has been given back to pay for shedding. */
static inline bool tw_pool_is_sparse(const tw_pool *pool)
{
    enum { FEW_BYTES = 4 << 10 };
    const uint32_t used = tw_pool_used(pool);
    if (pool->spare.count / 2 < used || used >= pool->shed_below) return false;

    /* Once it has been shed it keeps no remnant, so each wave needs the same slabs as the last. */
    return (pool->total - used) * pool->size >= (pool->has_shed && !used ? 1 : FEW_BYTES);
}

static inline void *tw_pool_take(tw_pool *pool, const tkw_allocator *allocator)
{
    if (pool->spare.count) return pool->spare.at[--pool->spare.count];
    if (!pool->fresh_count && !tw_pool_reserve(pool, allocator, 1)) return NULL;
    pool->fresh_count--;
    pool->fresh += pool->size;
    return pool->fresh - pool->size;
}

static inline void tw_pool_give(tw_pool *pool, void *block)
{
    TW_PUSH(pool->spare, block);
}

/* Blocks of any size, from a pool for each power of two. A block is aligned to its size rounded
 * up, as far as TW_MAX_ALIGN. */
enum { TW_SMALLEST_BLOCK_LOG = 6, TW_BLOCK_CLASSES = 28 };

typedef struct tw_blocks {
    tw_pool pools[TW_BLOCK_CLASSES];
} tw_blocks;

void tw_blocks_init(tw_blocks *blocks);
void tw_blocks_release(tw_blocks *blocks, const tkw_allocator *allocator);

static inline tw_pool *tw_blocks_pool(tw_blocks *blocks, size_t size)
{
    const uint32_t log = TW_MAX(tw_log2_up(size), TW_SMALLEST_BLOCK_LOG);
    assert(log < TW_SMALLEST_BLOCK_LOG + TW_BLOCK_CLASSES);
    return &blocks->pools[log - TW_SMALLEST_BLOCK_LOG];
}

#endif
