/* An allocator that keeps freed blocks for the next request of the same size. It is what lets a
 * warm snapshot or restore copy strings and arrays without calling the real one. Its blocks are
 * that allocator's own, so either may free them. */
#ifndef TW_BASE_RECYCLER_H
#define TW_BASE_RECYCLER_H

#include "base/map.h"

typedef struct tw_kept_block {
    void *block;
    uint32_t next; /* plus one */
} tw_kept_block;

typedef struct tw_recycler {
    tkw_allocator allocator;
    const tkw_allocator *source;
    tw_map sizes; /* to the first that is kept, plus one */
    TW_ARRAY(tw_kept_block) kept;
    uint32_t first_unused; /* plus one */
    size_t held, asked;    /* bytes; the second since the last trim */
} tw_recycler;

/* It must stay where it is, and so must `source`. */
void tw_recycler_init(tw_recycler *recycler, const tkw_allocator *source);

/* For one that starts as zeros and may be moved: this readies it where it is now. */
const tkw_allocator *tw_recycler_over(tw_recycler *recycler, const tkw_allocator *source);

/* Ends a round of use. What is kept is freed if it is far more than the round asked for. */
void tw_recycler_trim(tw_recycler *recycler);
void tw_recycler_release(tw_recycler *recycler);

/* The same through another allocator, which passes the blocks on to its source. */
void tw_recycler_release_through(tw_recycler *recycler, const tkw_allocator *allocator);

/* Frees blocks until .held has fallen by `bytes`, or none is left. */
void tw_recycler_free_some(tw_recycler *recycler, const tkw_allocator *allocator, size_t bytes);

/* Whether it has kept a block of this size. */
static inline bool tw_recycler_has(const tw_recycler *recycler, size_t size)
{
    const tw_slot *slot = tw_map_find(&recycler->sizes, size);
    return slot && slot->pair[0];
}

#endif
