#include "base/tracker.h"

/* The room of the hashes stands for that of the marks, so it grows last. */
bool tw_tracker_grow(tw_tracker *tracker, const tkw_allocator *allocator, size_t groups)
{
    const size_t room = (size_t)1 << tw_log2_up(TW_MAX(groups, TW_GROUPS_PER_WORD));
    return TW_RESERVE(allocator, tracker->marks, room / TW_GROUPS_PER_WORD) &&
           TW_RESERVE(allocator, tracker->hashes, room);
}

bool tw_tracker_reach(tw_tracker *tracker, uint32_t groups)
{
    if (groups > tracker->hashes.room) return false;
    while (tracker->hashes.count < tw_round_up(groups, TW_GROUPS_PER_WORD))
        TW_PUSH(tracker->hashes, 0);
    while (tracker->marks.count < tracker->hashes.count / TW_GROUPS_PER_WORD)
        TW_PUSH(tracker->marks, UINT64_MAX);
    return true;
}

uint32_t tw_next_marked(const tw_words *marks, uint32_t from, uint64_t bits)
{
    enum { STRIDE = 8 };
    const uint64_t *at = marks->at;
    for (; from + STRIDE <= marks->count; from += STRIDE) {
        uint64_t some = 0;
        for (size_t i = 0; i < STRIDE; i++)
            some |= at[from + i];
        if (some & bits) break;
    }
    while (from < marks->count && !(at[from] & bits))
        from++;
    return from;
}

void tw_tracker_release(tw_tracker *tracker, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, tracker->marks);
    TW_RELEASE(allocator, tracker->hashes);
    tracker->sum = 0;
}
