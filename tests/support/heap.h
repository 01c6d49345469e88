/* An allocator that counts, checks how it is used, and refuses on request. */
#ifndef SUPPORT_HEAP_H
#define SUPPORT_HEAP_H

#include <stdatomic.h>
#include <tickwork/base.h>

typedef struct test_heap {
    size_t calls, refusals; /* so far */
    size_t blocks, bytes;   /* in use now */
    size_t refuse_from;     /* the first call to refuse, counting from 1. Zero: none */
    size_t refuse_to;       /* the last */
    const char *fault;      /* how the allocator's contract was broken, or NULL */
    atomic_int callers;
} test_heap;

/* Blocks are full of junk, and have the alignment that was asked for and no more. */
tkw_allocator heap_allocator(test_heap *heap);

/* Runs a scenario with `count` calls refused from the first, then from the second, and so on, until
 * it says that none was. Returns how many runs that took. */
size_t refuse_from_each_allocation(bool (*scenario)(size_t first, size_t count), size_t count);

void heap_refuse_all(test_heap *heap);
void heap_refuse_none(test_heap *heap);

#endif
