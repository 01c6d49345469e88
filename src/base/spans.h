/* A heap of blocks of any size that gives memory back. Blocks of one size class are cut from
 * *spans*, oldest span first, so that the later and larger ones empty when the need falls. */
#ifndef TW_BASE_SPANS_H
#define TW_BASE_SPANS_H

#include "base/memory.h"

typedef struct tw_span tw_span;

typedef struct tw_size_class {
    TW_ARRAY(tw_span *) spans;
    uint32_t first_open; /* no earlier span has a free block */
    size_t bytes;
} tw_size_class;

/* One for each multiple of 64 up to 1 KiB, and then eight for each doubling up to 128 MiB. */
enum { TW_SIZE_CLASSES = 16 + 8 * 17 };

/* All zero is an empty one. */
typedef struct tw_spans {
    tw_size_class classes[TW_SIZE_CLASSES];
    size_t used, idle; /* bytes: in blocks that are taken, and in spans that are empty */
    uint64_t round;
} tw_spans;

/* A block that is aligned to a cache line, and the span to give it back to. NULL on failure. */
void *tw_spans_take(tw_spans *heap, const tkw_allocator *allocator, size_t size, tw_span **span);
void tw_spans_give(tw_spans *heap, tw_span *span, void *block);

/* That of each of a span's blocks, which may be more than was asked for. */
size_t tw_span_block_size(const tw_span *span);

/* Ends a round of use, and frees the spans that have lain empty for many. */
void tw_spans_end_round(tw_spans *heap, const tkw_allocator *allocator);

/* Frees every empty span. After the last block has been given back, that is everything. */
void tw_spans_trim(tw_spans *heap, const tkw_allocator *allocator);

#endif
