/* Memory that is taken piece by piece and given back all at once. */
#ifndef TW_SCENE_ARENA_H
#define TW_SCENE_ARENA_H

#include <tickwork/base.h>

/* It starts with only .allocator set. */
typedef struct tws_arena {
    const tkw_allocator *allocator;
    struct tws_chunk *newest;
    size_t used; /* of that chunk */
} tws_arena;

/* Aligned for any type of which `size` is a multiple, and not zeroed. NULL if there is no memory.
 */
void *tws_arena_take(tws_arena *arena, size_t size);

/* The first keeps a chunk for what is taken next. */
void tws_arena_clear(tws_arena *arena);
void tws_arena_release(tws_arena *arena);

#endif
