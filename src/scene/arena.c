#include "scene/arena.h"

#include "base/memory.h"

enum { CHUNK_SIZE = 16384 };

typedef struct tws_chunk {
    struct tws_chunk *older;
    size_t size;
} tws_chunk;

void *tws_arena_take(tws_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2) return NULL;
    const size_t align = size ? TW_MIN(size & (~size + 1), TW_MAX_ALIGN) : 1;
    size_t at = tw_round_up(arena->used, align);
    if (!arena->newest || at + size > arena->newest->size) {
        at = tw_round_up(sizeof(tws_chunk), align);
        const size_t bytes = TW_MAX(at + size, CHUNK_SIZE);
        tws_chunk *chunk = arena->allocator->alloc(bytes, TW_MAX_ALIGN, arena->allocator->user);
        if (!chunk) return NULL;
        *chunk = (tws_chunk){arena->newest, bytes};
        arena->newest = chunk;
    }
    arena->used = at + size;
    return (unsigned char *)arena->newest + at;
}

static void free_chunks(const tkw_allocator *allocator, tws_chunk *chunk)
{
    for (tws_chunk *older; chunk; chunk = older) {
        older = chunk->older;
        allocator->free(chunk, chunk->size, allocator->user);
    }
}

void tws_arena_clear(tws_arena *arena)
{
    if (!arena->newest) return;
    free_chunks(arena->allocator, arena->newest->older);
    arena->newest->older = NULL;
    arena->used = sizeof(tws_chunk);
}

void tws_arena_release(tws_arena *arena)
{
    free_chunks(arena->allocator, arena->newest);
    arena->newest = NULL;
}
