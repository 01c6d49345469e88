#include "base/depot.h"

enum { USUAL_LIMIT = 12 << 20 };

void *tw_depot_take(tw_depot *depot, tw_depot_kind kind, const tkw_allocator *allocator,
                    size_t size, size_t align)
{
    if (!tw_recycler_has(&depot->kept[kind], size)) {
        /* A little more than the size, as the limit also counts what it takes to list a block. */
        const size_t again = TW_MIN(size + size / 8, depot->freed_before);
        depot->freed_before -= again;
        depot->needed_again += TW_MIN(again, SIZE_MAX / 2 - depot->needed_again);
    }
    if (kind == TW_FOR_BLOCKS) align = TW_MIN(size, TW_MAX_ALIGN);
    const tkw_allocator *kept = tw_recycler_over(&depot->kept[kind], allocator);
    return kept->alloc(size, align, kept->user);
}

void tw_depot_give(tw_depot *depot, tw_depot_kind kind, const tkw_allocator *allocator, void *block,
                   size_t size)
{
    tw_free(tw_recycler_over(&depot->kept[kind], allocator), block, size);
}

static size_t held(const tw_depot *depot)
{
    size_t bytes = 0;
    for (int kind = 0; kind < TW_DEPOT_KINDS; kind++)
        bytes += depot->kept[kind].held;
    return bytes;
}

void tw_depot_limit(tw_depot *depot, const tkw_allocator *allocator)
{
    const size_t before = held(depot), limit = USUAL_LIMIT + depot->needed_again;
    for (int kind = 0; kind < TW_DEPOT_KINDS && held(depot) > limit; kind++)
        tw_recycler_free_some(&depot->kept[kind], allocator, held(depot) - limit);
    depot->freed_now += before - held(depot);
}

void tw_depot_release(tw_depot *depot, const tkw_allocator *allocator)
{
    for (int kind = 0; kind < TW_DEPOT_KINDS; kind++)
        tw_recycler_release_through(&depot->kept[kind], allocator);
    *depot = (tw_depot){0};
}
