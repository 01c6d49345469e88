/* A tracker: which groups of a table's items have been written since they were last copied into a
 * snapshot, and since they were last hashed. */
#ifndef TW_BASE_TRACKER_H
#define TW_BASE_TRACKER_H

#include "base/bits.h"
#include "base/memory.h"

/* The two that read marks. Each has half of every word of them, and begins at this bit. */
typedef enum tw_purpose { TW_TO_COPY = 0, TW_TO_HASH = 32 } tw_purpose;

enum { TW_GROUPS_PER_WORD = 32 };

/* Some marks, in both halves. */
static inline uint64_t tw_for_both(uint32_t marks)
{
    return (uint64_t)marks << TW_TO_HASH | marks;
}

/* The groups that it does not reach count as marked. So all zero is one in which everything is
 * marked, and a table that is never copied or hashed pays one comparison for each write. */
typedef struct tw_tracker {
    tw_words marks;
    tw_words hashes; /* by group, as of its last hashing */
    uint64_t sum;    /* of those */
} tw_tracker;

static inline void tw_mark_group(const tw_tracker *tracker, uint32_t group)
{
    if (TW_UNLIKELY(group / TW_GROUPS_PER_WORD < tracker->marks.count))
        tracker->marks.at[group / TW_GROUPS_PER_WORD] |= tw_for_both(1)
                                                         << group % TW_GROUPS_PER_WORD;
}

static inline void tw_mark_all_groups(tw_tracker *tracker)
{
    tracker->marks.count = 0;
}

/* Whether tw_tracker_reach would have nothing to do. */
static inline bool tw_tracker_reaches(const tw_tracker *tracker, uint32_t groups)
{
    return (uint64_t)tracker->marks.count * TW_GROUPS_PER_WORD >=
           TW_MAX(groups, tracker->hashes.count);
}

/* Makes room for so many groups. A table does so as it grows, as the hash may not allocate. */
bool tw_tracker_grow(tw_tracker *tracker, const tkw_allocator *allocator, size_t groups);

static inline bool tw_tracker_reserve(tw_tracker *tracker, const tkw_allocator *allocator,
                                      size_t groups)
{
    return groups <= tracker->hashes.room || tw_tracker_grow(tracker, allocator, groups);
}

/* Has it reach so many groups, and any that it ever has. False if it has no room for them. */
bool tw_tracker_reach(tw_tracker *tracker, uint32_t groups);

/* The first word at or after `from` that has one of `bits`, or else the number of words. */
uint32_t tw_next_marked(const tw_words *marks, uint32_t from, uint64_t bits);

/* Notes a group's new hash. */
static inline void tw_tracker_rehash(tw_tracker *tracker, uint32_t group, uint64_t hash)
{
    tracker->sum += hash - tracker->hashes.at[group];
    tracker->hashes.at[group] = hash;
}

void tw_tracker_release(tw_tracker *tracker, const tkw_allocator *allocator);

#endif
