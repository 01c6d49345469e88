#include "base/recycler.h"

enum { SLACK = 1 << 16, ENTRY_COST = 64, USUAL_ALIGN = 16 };

static void *take_block(size_t size, size_t align, void *user)
{
    tw_recycler *recycler = user;
    recycler->asked += size + ENTRY_COST;
    tw_slot *slot = tw_map_find(&recycler->sizes, size);
    const uint32_t first = slot ? slot->pair[0] : 0;
    tw_kept_block *kept = first ? &recycler->kept.at[first - 1] : NULL;
    if (kept) {
        slot->pair[0] = kept->next;
        kept->next = recycler->first_unused;
        recycler->first_unused = first;
        recycler->held -= size + ENTRY_COST;
        if ((uintptr_t)kept->block % align == 0) return kept->block;
        tw_free(recycler->source, kept->block, size);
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

void tw_recycler_release(tw_recycler *recycler)
{
    for (uint32_t at = 0; recycler->sizes.slots && at <= recycler->sizes.mask; at++) {
        const tw_slot *slot = &recycler->sizes.slots[at];
        for (uint32_t entry = slot->pair[0]; entry; entry = recycler->kept.at[entry - 1].next)
            tw_free(recycler->source, recycler->kept.at[entry - 1].block, (size_t)slot->key);
    }
    tw_map_release(&recycler->sizes, recycler->source);
    TW_RELEASE(recycler->source, recycler->kept);
    tw_recycler_init(recycler, recycler->source);
}
