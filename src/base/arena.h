/* Memory that is taken piece by piece and given back all at once. */
#ifndef TW_BASE_ARENA_H
#define TW_BASE_ARENA_H

#include <tickwork/base.h>

/* It starts with only .allocator set. */
typedef struct tw_arena {
    const tkw_allocator *allocator;
    struct tw_arena_chunk *newest;
    size_t used; /* of that chunk */
} tw_arena;

/* Aligned for any type of which `size` is a multiple, and not zeroed. NULL if there is no memory.
 */
void *tw_arena_take(tw_arena *arena, size_t size);

/* The same, filled with a copy of `bytes`. */
void *tw_arena_copy(tw_arena *arena, const void *bytes, size_t size);

/* The first keeps a chunk for what is taken next. */
void tw_arena_clear(tw_arena *arena);
void tw_arena_release(tw_arena *arena);

#endif
