#include "base/spans.h"

#include "base/bits.h"

/* A new span is half the size of its class's others together, up to that of a huge page. */
enum { SMALLEST_SPAN = 2 << 10, LARGEST_SPAN = 2 << 20 };

/* A rewind frees many steps' blocks, and its replay soon needs them again. So an empty span is kept
 * for some rounds, unless the empty ones dwarf the rest. */
enum { IDLE_ROUNDS = 64, MOST_IDLE_TIMES = 16, IDLE_SLACK = 1 << 20, LASTING_SLACK = 1 << 17 };

/* A block that was given back has mostly left the cache, so the next to be taken is fetched. */
enum { MOST_FETCHED = 1024 };

/* Its blocks follow it. */
struct tw_span {
    _Alignas(TW_CACHE_LINE) void *spare; /* each holds the address of the next */
    unsigned char *fresh;                /* the first block that has never been taken */
    size_t bytes, block_size;
    uint32_t used, room;
    uint32_t size_class, index;
    uint64_t emptied; /* the round */
};

static uint32_t class_of(size_t size, size_t *rounded)
{
    if (size <= 1024) {
        *rounded = tw_round_up(size, TW_CACHE_LINE);
        return (uint32_t)(*rounded / TW_CACHE_LINE) - 1;
    }
    const uint32_t shift = tw_highest(size - 1) - 3;
    *rounded = tw_round_up(size, (size_t)1 << shift);
    return 16 + 8 * (shift - 7) + (uint32_t)(*rounded >> shift) - 9;
}

static TW_NOINLINE bool add_span(tw_spans *heap, const tkw_allocator *allocator,
                                 uint32_t size_class, size_t block_size)
{
    tw_size_class *own = &heap->classes[size_class];
    const size_t aim = TW_MIN(TW_MAX(own->bytes / 2, (size_t)SMALLEST_SPAN), (size_t)LARGEST_SPAN);
    const size_t bytes = TW_MAX(aim, sizeof(tw_span) + block_size);
    tw_span *span = TW_MAKE_ROOM(allocator, own->spans) ? tw_alloc(allocator, bytes) : NULL;
    if (!span) return false;
    *span = (tw_span){.fresh = (unsigned char *)(span + 1),
                      .bytes = bytes,
                      .block_size = block_size,
                      .room = (uint32_t)((bytes - sizeof *span) / block_size),
                      .size_class = size_class,
                      .index = own->spans.count};
    TW_PUSH(own->spans, span);
    own->bytes += bytes;
    heap->idle += bytes;
    return true;
}

void *tw_spans_take(tw_spans *heap, const tkw_allocator *allocator, size_t size, tw_span **span)
{
    const uint32_t size_class = class_of(size, &size);
    if (size_class >= TW_SIZE_CLASSES) return NULL;
    tw_size_class *own = &heap->classes[size_class];
    while (own->first_open < own->spans.count &&
           own->spans.at[own->first_open]->used == own->spans.at[own->first_open]->room)
        own->first_open++;
    if (own->first_open == own->spans.count && !add_span(heap, allocator, size_class, size))
        return NULL;

    tw_span *open = *span = own->spans.at[own->first_open];
    if (!open->used++) heap->idle -= open->bytes;
    heap->used += size;
    void *block = open->spare;
    if (block) {
        memcpy((void *)&open->spare, block, sizeof open->spare);
        tw_prefetch_bytes(open->spare, TW_MIN(size, MOST_FETCHED));
        return block;
    }
    open->fresh += size;
    return open->fresh - size;
}

void tw_spans_give(tw_spans *heap, tw_span *span, void *block)
{
    tw_size_class *own = &heap->classes[span->size_class];
    memcpy(block, (const void *)&span->spare, sizeof span->spare);
    span->spare = block;
    own->first_open = TW_MIN(own->first_open, span->index);
    heap->used -= span->block_size;
    if (--span->used) return;
    span->spare = NULL;
    span->fresh = (unsigned char *)(span + 1);
    span->emptied = heap->round;
    heap->idle += span->bytes;
}

size_t tw_span_block_size(const tw_span *span)
{
    return span->block_size;
}

static void free_idle_spans(tw_spans *heap, const tkw_allocator *allocator, uint64_t rounds)
{
    for (tw_size_class *own = heap->classes; own < heap->classes + TW_SIZE_CLASSES; own++) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < own->spans.count; i++) {
            tw_span *span = own->spans.at[i];
            if (span->used || heap->round - span->emptied < rounds) {
                own->spans.at[span->index = kept++] = span;
                continue;
            }
            own->bytes -= span->bytes;
            heap->idle -= span->bytes;
            tw_free(allocator, span, span->bytes);
        }
        own->spans.count = kept;
        own->first_open = 0;
        if (!kept) TW_RELEASE(allocator, own->spans);
    }
}

void tw_spans_end_round(tw_spans *heap, const tkw_allocator *allocator)
{
    heap->round++;
    if (heap->idle / MOST_IDLE_TIMES > heap->used + IDLE_SLACK / MOST_IDLE_TIMES)
        free_idle_spans(heap, allocator, 0);
    else if (heap->round % IDLE_ROUNDS == 0 && heap->idle > LASTING_SLACK)
        free_idle_spans(heap, allocator, IDLE_ROUNDS);
}

void tw_spans_trim(tw_spans *heap, const tkw_allocator *allocator)
{
    free_idle_spans(heap, allocator, 0);
}
