#include "2d/collision/collect.h"

#include <stdatomic.h>

typedef struct collection {
    tw2_list *whole, *ahead;
    uint32_t first, end;
    tw2_producer *produce;
    void *data;
    _Atomic size_t turn; /* the tasks before this one have written straight to the whole list */
    _Atomic bool failed;
} collection;

/* On one thread every task is in its turn, so nothing is copied. */
static void run_task(size_t task, void *user)
{
    collection *all = user;
    const bool in_turn = atomic_load(&all->turn) == task;
    tw2_list *target = in_turn ? all->whole : &all->ahead[task], list = *target;
    if (!in_turn) list.count = 0;
    const uint32_t first = all->first + (uint32_t)task * TW2_TASK_SIZE;
    if (!all->produce(first, first + TW_MIN(TW2_TASK_SIZE, all->end - first), &list, all->data))
        atomic_store(&all->failed, true);
    *target = list;
    if (in_turn) atomic_store(&all->turn, task + 1);
}

bool tw2_collect(tkw_world *world, tw2_collector *collector, tw2_list *list, uint32_t first,
                 uint32_t end, tw2_producer *produce, void *data)
{
    const tkw_allocator *allocator = tkw_world_allocator(world);
    const size_t tasks = tw2_task_count(end - first), size = collector->item_size;
    list->count = 0;
    if (!TW_EXTEND(allocator, collector->ahead, tasks)) return false;
    collection all = {list, collector->ahead.at, first, end, produce, data, 0, false};
    if (tasks) tkw_parallel(world, tasks, run_task, &all);
    bool whole = !atomic_load(&all.failed);
    for (size_t task = atomic_load(&all.turn); whole && task < tasks; task++) {
        const tw2_list *part = &all.ahead[task];
        whole = tw2_list_reserve(allocator, list, part->count, size);
        if (!whole || !part->count) continue;
        memcpy((char *)list->at + list->count * size, part->at, part->count * size);
        list->count += part->count;
    }
    if (!whole) list->count = 0;
    return whole;
}

void tw2_collector_release(tw2_collector *collector, const tkw_allocator *allocator)
{
    for (uint32_t i = 0; i < collector->ahead.count; i++)
        tw2_list_release(allocator, &collector->ahead.at[i], collector->item_size);
    TW_RELEASE(allocator, collector->ahead);
}
