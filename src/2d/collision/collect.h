/* Filling one list from tasks on all threads, in the order of the tasks. */
#ifndef TW_2D_COLLECT_H
#define TW_2D_COLLECT_H

#include <tickwork/2d.h>

#include "base/memory.h"

/* How many shapes or bodies one task takes. */
enum { TW2_TASK_SIZE = 256 };

/* A growable array of items whose size its user knows. */
typedef struct tw2_list {
    void *at;
    uint32_t count, room;
} tw2_list;

/* Adds to `list` what belongs to the inputs from `first` to `end`. False if memory runs out. */
typedef bool tw2_producer(uint32_t first, uint32_t end, tw2_list *list, void *data);

/* The lists of tasks that run ahead of their turn. All zero but for .item_size is a new one. */
typedef struct tw2_collector {
    size_t item_size;
    TW_ARRAY(tw2_list) ahead;
} tw2_collector;

/* Replaces `list` with what the inputs from `first` to `end` produce. If memory runs out, it is
 * left empty. */
bool tw2_collect(tkw_world *world, tw2_collector *collector, tw2_list *list, uint32_t first,
                 uint32_t end, tw2_producer *produce, void *data);
void tw2_collector_release(tw2_collector *collector, const tkw_allocator *allocator);

static inline bool tw2_list_reserve(const tkw_allocator *allocator, tw2_list *list, size_t more,
                                    size_t item_size)
{
    return TW_LIKELY(list->count + more <= list->room) ||
           tw_grow(allocator, &list->at, &list->room, list->count, list->count + more, item_size);
}

/* The new last item, or NULL if memory runs out. */
static inline void *tw2_list_add(const tkw_allocator *allocator, tw2_list *list, size_t item_size)
{
    if (!tw2_list_reserve(allocator, list, 1, item_size)) return NULL;
    return (char *)list->at + list->count++ * item_size;
}

static inline void tw2_list_release(const tkw_allocator *allocator, tw2_list *list,
                                    size_t item_size)
{
    tw_free(allocator, list->at, list->room * item_size);
    *list = (tw2_list){0};
}

static inline uint32_t tw2_task_count(uint32_t inputs)
{
    return inputs / TW2_TASK_SIZE + (inputs % TW2_TASK_SIZE != 0);
}

#endif
