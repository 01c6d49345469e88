#include "base/arena.h"

#include "base/memory.h"

enum { ARENA_CHUNK_SIZE = 16384 };

typedef struct tw_arena_chunk {
    struct tw_arena_chunk *older;
    size_t size;
} tw_arena_chunk;

void *tw_arena_take(tw_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2) return NULL;
    const size_t align = size ? TW_MIN(size & (~size + 1), TW_MAX_ALIGN) : 1;
    size_t at = tw_round_up(arena->used, align);
    if (!arena->newest || at + size > arena->newest->size) {
        at = tw_round_up(sizeof(tw_arena_chunk), align);
        const size_t bytes = TW_MAX(at + size, ARENA_CHUNK_SIZE);
        tw_arena_chunk *chunk =
            arena->allocator->alloc(bytes, TW_MAX_ALIGN, arena->allocator->user);
        if (!chunk) return NULL;
        *chunk = (tw_arena_chunk){arena->newest, bytes};
        arena->newest = chunk;
    }
    arena->used = at + size;
    return (unsigned char *)arena->newest + at;
}

static void free_arena_chunks(const tkw_allocator *allocator, tw_arena_chunk *chunk)
{
    for (tw_arena_chunk *older; chunk; chunk = older) {
        older = chunk->older;
        allocator->free(chunk, chunk->size, allocator->user);
    }
}

void tw_arena_clear(tw_arena *arena)
{
    if (!arena->newest) return;
    free_arena_chunks(arena->allocator, arena->newest->older);
    arena->newest->older = NULL;
    arena->used = sizeof(tw_arena_chunk);
}

void tw_arena_release(tw_arena *arena)
{
    free_arena_chunks(arena->allocator, arena->newest);
    arena->newest = NULL;
}

void *tw_arena_copy(tw_arena *arena, const void *bytes, size_t size)
{
    void *copy = tw_arena_take(arena, size);
    if (copy && size) memcpy(copy, bytes, size);
    return copy;
}
