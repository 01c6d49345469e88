/* The allocator of a world that names none. */
#define _DEFAULT_SOURCE /* NOLINT: for posix_memalign, MAP_ANONYMOUS and madvise */

#include <stdlib.h>

#include "base/memory.h"

#if defined(_WIN32)
#include <malloc.h>

static void *heap_alloc(size_t size, size_t align)
{
    return _aligned_malloc(size, align);
}

#define heap_free _aligned_free
#else

static void *heap_alloc(size_t size, size_t align)
{
    void *block;
    return posix_memalign(&block, TW_MAX(align, sizeof block), size) == 0 ? block : NULL;
}

#define heap_free free
#endif

#if defined(__linux__)
#include <sys/mman.h>

/* Large blocks are mapped directly, so that freeing one returns it to the system. The largest ask
 * for huge pages, which spare most page faults and TLB misses. */
enum { MAPPED_SIZE = 256 << 10, HUGE_PAGE = 2 << 20 };

static size_t mapped_size(size_t size)
{
    return size < HUGE_PAGE ? size : tw_round_up(size, HUGE_PAGE);
}

static void *map_block(size_t size)
{
    if (size > SIZE_MAX / 2) return NULL;
    size = mapped_size(size);
    const size_t slack = size < HUGE_PAGE ? 0 : HUGE_PAGE;
    char *start =
        mmap(NULL, size + slack, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) return NULL;
    if (!slack) return start;

    const size_t lead = tw_round_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
    if (lead) munmap(start, lead);
    munmap(start + lead + size, slack - lead);
#ifdef MADV_HUGEPAGE
    madvise(start + lead, size, MADV_HUGEPAGE);
#endif
    return start + lead;
}
#endif

static void *system_alloc(size_t size, size_t align, void *user)
{
    (void)user;
#if defined(__linux__)
    if (size >= MAPPED_SIZE) return map_block(size);
#endif
    return heap_alloc(size, align);
}

static void system_free(void *block, size_t size, void *user)
{
    (void)user;
    (void)size;
#if defined(__linux__)
    if (size >= MAPPED_SIZE) {
        munmap(block, mapped_size(size));
        return;
    }
#endif
    heap_free(block);
}

const tkw_allocator tw_system_allocator = {system_alloc, system_free, NULL};
