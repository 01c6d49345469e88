#include "base/recycler.h"

enum { SLACK = 1 << 16, ENTRY_COST = 64, USUAL_ALIGN = 16 };

/* Takes out the first block of a size that has one. */
static void *unlist(tw_recycler *recycler, tw_slot *slot)
{
    const uint32_t first = slot->pair[0];
    tw_kept_block *kept = &recycler->kept.at[first - 1];
    slot->pair[0] = kept->next;
    kept->next = recycler->first_unused;
    recycler->first_unused = first;
    recycler->held -= (size_t)slot->key + ENTRY_COST;
    return kept->block;
}

static void *take_block(size_t size, size_t align, void *user)
{
    tw_recycler *recycler = user;
    recycler->asked += size + ENTRY_COST;
    tw_slot *slot = tw_map_find(&recycler->sizes, size);
    if (slot && slot->pair[0]) {
        void *block = unlist(recycler, slot);
        if ((uintptr_t)block % align == 0) return block;
        tw_free(recycler->source, block, size);
    }

    /* So that a string's block will suit an array of the same size later. */
    align = TW_MAX(align, TW_MIN(size & (~size + 1), USUAL_ALIGN));
    return recycler->source->alloc(size, align, recycler->source->user);
}

static void keep_block(void *block, size_t size, void *user)
{
    tw_recycler *recycler = user;
    if (!block || !size || !tw_map_reserve(&recycler->sizes, recycler->source, 1) ||
        !(recycler->first_unused || TW_MAKE_ROOM(recycler->source, recycler->kept))) {
        tw_free(recycler->source, block, size);
        return;
    }
    const uint32_t entry = recycler->first_unused ? recycler->first_unused : ++recycler->kept.count;
    if (recycler->first_unused) recycler->first_unused = recycler->kept.at[entry - 1].next;
    uint32_t *first = tw_map_put(&recycler->sizes, size)->pair;
    recycler->kept.at[entry - 1] = (tw_kept_block){block, *first};
    *first = entry;
    recycler->held += size + ENTRY_COST;
}

const tkw_allocator *tw_recycler_over(tw_recycler *recycler, const tkw_allocator *source)
{
    recycler->allocator = (tkw_allocator){take_block, keep_block, recycler};
    recycler->source = source;
    return &recycler->allocator;
}

void tw_recycler_init(tw_recycler *recycler, const tkw_allocator *source)
{
    *recycler = (tw_recycler){0};
    (void)tw_recycler_over(recycler, source);
}

void tw_recycler_trim(tw_recycler *recycler)
{
    if (recycler->held > 2 * recycler->asked + SLACK) tw_recycler_release(recycler);
    recycler->asked = 0;
}

void tw_recycler_free_some(tw_recycler *recycler, const tkw_allocator *allocator, size_t bytes)
{
    const size_t left = recycler->held - TW_MIN(bytes, recycler->held);
    for (uint32_t at = 0; recycler->held > left; at++) {
        tw_slot *slot = &recycler->sizes.slots[at];
        while (slot->pair[0] && recycler->held > left)
            tw_free(allocator, unlist(recycler, slot), (size_t)slot->key);
    }
}

void tw_recycler_release_through(tw_recycler *recycler, const tkw_allocator *allocator)
{
    tw_recycler_free_some(recycler, allocator, SIZE_MAX);
    tw_map_release(&recycler->sizes, allocator);
    TW_RELEASE(allocator, recycler->kept);
    recycler->first_unused = 0;
    recycler->asked = 0;
}

void tw_recycler_release(tw_recycler *recycler)
{
    tw_recycler_release_through(recycler, recycler->source);
}
