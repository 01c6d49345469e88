/* Sorting that allocates nothing, which qsort does not promise. */
#ifndef TW_BASE_SORT_H
#define TW_BASE_SORT_H

#include "base/memory.h"

typedef struct tw_ranked {
    uint64_t rank;
    void *item;
} tw_ranked;

typedef TW_ARRAY(tw_ranked) tw_ranking;

/* By ascending rank. It is not stable, so ranks should differ. */
void tw_sort(tw_ranked *items, size_t count);

#endif
