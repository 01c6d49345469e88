#include "base/sort.h"

static void sift(tw_ranked *heap, size_t count, size_t at, tw_ranked item)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].rank > heap[child].rank;
        if (heap[child].rank <= item.rank) break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

void tw_sort(tw_ranked *items, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && items[sorted - 1].rank <= items[sorted].rank)
        sorted++;
    if (sorted >= count) return;

    for (size_t at = count / 2; at-- > 0;)
        sift(items, count, at, items[at]);
    while (count-- > 1) {
        const tw_ranked last = items[count];
        items[count] = items[0];
        sift(items, count, 0, last);
    }
}
