#include "base/memory.h"

#include <stdio.h>

void *tw_alloc(const tkw_allocator *allocator, size_t size)
{
    return allocator->alloc(size, TW_CACHE_LINE, allocator->user);
}

void *tw_alloc_zeroed(const tkw_allocator *allocator, size_t size)
{
    void *block = tw_alloc(allocator, size);
    return block ? memset(block, 0, size) : NULL;
}

void tw_free(const tkw_allocator *allocator, void *block, size_t size)
{
    if (block) allocator->free(block, size, allocator->user);
}

char *tw_string_copy(const tkw_allocator *allocator, const char *text)
{
    const size_t size = strlen(text) + 1;
    char *copy = allocator->alloc(size, 1, allocator->user);
    return copy ? memcpy(copy, text, size) : NULL;
}

char *tw_join_names(const tkw_allocator *allocator, const char *kind, const char *owner,
                    const char *field)
{
    const size_t size =
        strlen(kind) + (owner ? strlen(owner) + 1 : 0) + (field ? strlen(field) + 1 : 0) + 1;
    char *name = allocator->alloc(size, 1, allocator->user);
    if (name)
        (void)snprintf(name, size, "%s%s%s%s%s", kind, owner ? "/" : "", owner ? owner : "",
                       field ? "." : "", field ? field : "");
    return name;
}

void tw_string_free(const tkw_allocator *allocator, char *text)
{
    if (text) tw_free(allocator, text, strlen(text) + 1);
}

static unsigned char *items_of(const void *at)
{
    unsigned char *items;
    memcpy(&items, at, sizeof items);
    return items;
}

bool tw_grow(const tkw_allocator *allocator, void *at, uint32_t *room, size_t count, size_t wanted,
             size_t item_size)
{
    if (wanted > UINT32_MAX) return false;
    uint64_t larger = TW_MAX(*room, 4);
    while (larger < wanted)
        larger *= 2;
    larger = TW_MIN(larger, UINT32_MAX);
    if (larger > SIZE_MAX / item_size) return false;

    unsigned char *items = tw_alloc(allocator, (size_t)larger * item_size);
    if (!items) return false;
    if (count) memcpy(items, items_of(at), count * item_size);
    tw_free(allocator, items_of(at), *room * item_size);
    memcpy(at, &items, sizeof items);
    *room = (uint32_t)larger;
    return true;
}

void tw_shrink(const tkw_allocator *allocator, void *at, uint32_t *room, size_t count,
               uint32_t wanted, size_t item_size)
{
    assert(count <= wanted);
    if (wanted >= *room) return;
    unsigned char *items = NULL;
    if (wanted) {
        items = tw_alloc(allocator, wanted * item_size);
        if (!items) return;
        memcpy(items, items_of(at), count * item_size);
    }
    tw_free(allocator, items_of(at), *room * item_size);
    memcpy(at, &items, sizeof items);
    *room = wanted;
}

bool tw_extend(const tkw_allocator *allocator, void *at, uint32_t *count, uint32_t *room,
               size_t wanted, size_t item_size)
{
    if (wanted > *room && !tw_grow(allocator, at, room, *count, wanted, item_size)) return false;
    memset(items_of(at) + *count * item_size, 0, (wanted - *count) * item_size);
    *count = (uint32_t)wanted;
    return true;
}

bool tw_assign(const tkw_allocator *allocator, void *at, uint32_t *count, uint32_t *room,
               const void *items, uint32_t wanted, size_t item_size)
{
    if (wanted > *room && !tw_grow(allocator, at, room, 0, wanted, item_size)) return false;
    if (wanted) memcpy(items_of(at), items, wanted * item_size);
    *count = wanted;
    return true;
}

void tw_swap_bytes(void *one, void *other, size_t size)
{
    unsigned char piece[256], *a = one, *b = other;
    for (size_t at = 0; at < size; at += sizeof piece) {
        const size_t length = TW_MIN(sizeof piece, size - at);
        memcpy(piece, a + at, length);
        memcpy(a + at, b + at, length);
        memcpy(b + at, piece, length);
    }
}
