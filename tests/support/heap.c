#include "support/heap.h"

#include <stdlib.h>
#include <string.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HEAP_POISONS
#endif
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(HEAP_POISONS)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)(address), (void)(size))
#endif

enum { JUNK = 0xA5, LARGEST_ALIGNMENT = 4096 };

/* No test needs a block this large, and the sanitizers abort where malloc would refuse. */
static const size_t largest_block = (size_t)1 << 30;

/* Lies just before its block. */
typedef struct {
    void *allocation;
    size_t size;
} block_header;

static void *place_block(size_t size, size_t align)
{
    const size_t total = sizeof(block_header) + 2 * align + size;
    unsigned char *allocation = malloc(total);
    if (!allocation) return NULL;

    /* An odd multiple of the alignment, so that asking for too little is noticed. */
    unsigned char *block = allocation + sizeof(block_header);
    block += (3 * align - (uintptr_t)block % (2 * align)) % (2 * align);

    const block_header header = {allocation, size};
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, JUNK, size);
    ASAN_POISON_MEMORY_REGION(allocation, total);
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return block;
}

static void enter(test_heap *heap)
{
    if (atomic_fetch_add_explicit(&heap->callers, 1, memory_order_relaxed) != 0)
        heap->fault = "called from two threads at once";
}

/* Relaxed, or the count would hide the races of its callers from ThreadSanitizer. */
static void leave(test_heap *heap)
{
    atomic_fetch_sub_explicit(&heap->callers, 1, memory_order_relaxed);
}

static bool refuses(const test_heap *heap, size_t size)
{
    if (size > largest_block) return true;
    return heap->refuse_from && heap->calls >= heap->refuse_from && heap->calls <= heap->refuse_to;
}

static void *heap_alloc(size_t size, size_t align, void *user)
{
    test_heap *heap = user;
    void *block = NULL;
    enter(heap);
    heap->calls++;
    if (size == 0) {
        heap->fault = "asked for no bytes";
    } else if (align == 0 || (align & (align - 1)) != 0 || align > LARGEST_ALIGNMENT) {
        heap->fault = "asked for an alignment that is not a power of two up to 4096";
    } else if (refuses(heap, size)) {
        heap->refusals++;
    } else {
        block = place_block(size, align);
        heap->blocks++;
        heap->bytes += size;
    }
    leave(heap);
    return block;
}

static void heap_free(void *block, size_t size, void *user)
{
    test_heap *heap = user;
    if (!block) {
        heap->fault = "asked to free NULL";
        return;
    }
    enter(heap);
    block_header header;
    unsigned char *before = (unsigned char *)block - sizeof header;
    ASAN_UNPOISON_MEMORY_REGION(before, sizeof header);
    memcpy(&header, before, sizeof header);
    if (header.size != size) heap->fault = "freed a block with another size than it was given";
    heap->blocks--;
    heap->bytes -= header.size;
    free(header.allocation);
    leave(heap);
}

tkw_allocator heap_allocator(test_heap *heap)
{
    return (tkw_allocator){heap_alloc, heap_free, heap};
}

void heap_refuse_all(test_heap *heap)
{
    heap->refuse_from = heap->calls + 1;
    heap->refuse_to = SIZE_MAX;
}

void heap_refuse_none(test_heap *heap)
{
    heap->refuse_from = 0;
}

size_t refuse_from_each_allocation(bool (*scenario)(size_t first, size_t count), size_t count)
{
    size_t first = 1;
    while (scenario(first, count))
        first++;
    return first;
}
