#include "base/agenda.h"

/* A rank is a key, plus this if the item must wait for the next round. */
#define NEXT_ROUND ((uint64_t)1 << 32)

void tw_agenda_add(tw_agenda *agenda, uint32_t key, void *item)
{
    assert(agenda->heap.count < agenda->heap.room);
    const uint64_t rank = key > agenda->reached ? key : key + NEXT_ROUND;
    tw_ranked *heap = agenda->heap.at;
    size_t at = agenda->heap.count++;
    for (; at && heap[(at - 1) / 2].rank > rank; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = (tw_ranked){rank, item};
}

static void drop_first(tw_agenda *agenda)
{
    tw_ranked *heap = agenda->heap.at;
    const size_t count = --agenda->heap.count;
    size_t at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].rank < heap[child].rank;
        if (heap[child].rank >= heap[count].rank) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
}

void *tw_agenda_take(tw_agenda *agenda)
{
    if (agenda->heap.count && agenda->heap.at[0].rank < NEXT_ROUND) {
        const tw_ranked first = agenda->heap.at[0];
        drop_first(agenda);
        agenda->reached = (uint32_t)first.rank;
        return first.item;
    }
    for (uint32_t i = 0; i < agenda->heap.count; i++)
        agenda->heap.at[i].rank -= NEXT_ROUND;
    agenda->reached = 0;
    return NULL;
}
