/* The depot: slabs that one pool no longer needs, kept for whichever pool grows next.
 * See "Memory" in docs/architecture.md. */
#ifndef TW_BASE_DEPOT_H
#define TW_BASE_DEPOT_H

#include "base/recycler.h"

/* What a block is used for. The kinds are kept apart, so that a stale pointer to a value does not
 * lead into a pool's own table, a page or a column. */
typedef enum tw_depot_kind {
    TW_FOR_TABLES,
    TW_FOR_BLOCKS, /* of tw_blocks, whose slabs are aligned to their size, as far as TW_MAX_ALIGN */
    TW_FOR_VALUES,
    TW_DEPOT_KINDS
} tw_depot_kind;

/* All zero is an empty one. Its blocks are the allocator's own, so either may free them. */
typedef struct tw_depot {
    tw_recycler kept[TW_DEPOT_KINDS];
    size_t freed_now;    /* bytes that it has freed in this round */
    size_t freed_before; /* and in earlier ones, less those that were needed again */
    size_t needed_again; /* bytes that it keeps on top of its usual limit */
} tw_depot;

/* A block that it has kept, or else a new one. NULL if memory runs out. */
void *tw_depot_take(tw_depot *depot, tw_depot_kind kind, const tkw_allocator *allocator,
                    size_t size, size_t align);

/* Keeps a block, or frees it if there is no memory to list it. NULL is ignored. */
void tw_depot_give(tw_depot *depot, tw_depot_kind kind, const tkw_allocator *allocator, void *block,
                   size_t size);

/* Frees what it has over its limit. */
void tw_depot_limit(tw_depot *depot, const tkw_allocator *allocator);

/* From now on, memory that has to be allocated shows that too much was freed. */
static inline void tw_depot_end_round(tw_depot *depot)
{
    depot->freed_before += TW_MIN(depot->freed_now, SIZE_MAX / 2 - depot->freed_before);
    depot->freed_now = 0;
}

/* Frees every block, and leaves the depot as a new one. */
void tw_depot_release(tw_depot *depot, const tkw_allocator *allocator);

#endif
