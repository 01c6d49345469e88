/* The deadline wheel: at most one deadline for each id, taken out in order of due time and then of
 * arming. Arming and cancelling take constant time. See docs/architecture.md. */
#ifndef TW_TIME_WHEEL_H
#define TW_TIME_WHEEL_H

#include <tickwork/part.h>
#include <tickwork/time.h>

#include "base/tracker.h"

enum {
    TW_WHEEL_LEVELS = 7,
    TW_WHEEL_SLOTS = 128, /* in a level; twice as many as fit in one slot of the next */
    TW_CHUNK_DEADLINES = 32,
    TW_ID_BLOCK = 256,
    TW_IDS_PER_GROUP = 8, /* for snapshots and the hash */
    TW_ID_BLOCKS_PER_GROUP = 64,

    /* The buckets that follow the slots. */
    TW_HELD = TW_WHEEL_LEVELS * TW_WHEEL_SLOTS, /* due, but not before the next run */
    TW_SPILLED,                                 /* for the heap, which could not grow */
    TW_PAUSED,
    TW_BUCKETS,
};

/* Why a deadline is paused. It runs on when no reason is left. */
enum { TW_PAUSED_BY_CALL = 1, TW_PAUSED_BY_COMPONENT = 2, TW_PAUSE_REASONS = 3 };

typedef struct tw_deadline {
    tkw_time due; /* while it is paused, the time that was left, which may be negative */
    uint64_t order;
    uint32_t id;
    uint32_t marks; /* its reasons to pause, and above them how often it has fired in this run */
} tw_deadline;

static inline uint32_t tw_pauses(const tw_deadline *deadline)
{
    return deadline->marks & TW_PAUSE_REASONS;
}

typedef struct tw_chunk {
    uint32_t next, bucket;
    tw_deadline deadlines[TW_CHUNK_DEADLINES];
} tw_chunk;

/* Only a bucket's first chunk can be part full. */
typedef struct tw_bucket {
    uint32_t first, count;
} tw_bucket;

/* All zero is an empty one. Only the deadlines and `orders` are simulation state; where each
 * deadline lies never shows. */
typedef struct tw_wheel {
    tkw_time now;
    tkw_time earliest; /* known if it is not zero */
    uint64_t orders;
    uint32_t count;
    uint32_t free_chunk; /* plus one */

    bool running;
    TW_ARRAY(tw_chunk) chunks;
    TW_ARRAY(tw_deadline) heap; /* those due in the current slot, and slots that were searched */
    TW_ARRAY(uint32_t) blocks;  /* for each TW_ID_BLOCK ids, where their places end, or zero */
    TW_ARRAY(uint32_t) places;
    tw_tracker deadline_marks, block_marks;
    uint64_t occupied[TW_BUCKETS / 64 + 1];
    tw_bucket buckets[TW_BUCKETS];
} tw_wheel;

extern const struct tw_shared_part tw_wheel_part;

/* Frees its memory. */
void tw_wheel_release(tw_wheel *wheel, const tkw_allocator *allocator);

/* After this, `id` can be armed, and no call needs memory to keep up to `count` deadlines. */
bool tw_wheel_reserve(tw_wheel *wheel, const tkw_allocator *allocator, uint32_t id, size_t count);

/* The id must have no deadline. During a run, one that is due already waits for the next. */
void tw_wheel_arm(tw_wheel *wheel, uint32_t id, tkw_time due);

/* Puts in a deadline as it is, with its order and pauses. */
void tw_wheel_insert(tw_wheel *wheel, tw_deadline deadline);

/* Arms the repeat of a deadline that this run has taken. It can fire again in the same run, up to
 * TKW_MAX_REPEATS times in all. */
void tw_wheel_repeat(tw_wheel *wheel, const tw_deadline *taken, tkw_time due);

/* The pointer holds until the wheel changes. NULL if the id has no deadline. */
const tw_deadline *tw_wheel_find(const tw_wheel *wheel, uint32_t id);
void tw_wheel_cancel(tw_wheel *wheel, uint32_t id);

/* Has the deadlines of some groups of ids fetched into the cache. */
void tw_wheel_fetch_groups(const void *state, const uint32_t *groups, uint32_t count);

/* Sets why an id's deadline is paused, if it has one. Zero lets it run on from `now`. */
void tw_wheel_set_pauses(tw_wheel *wheel, uint32_t id, uint32_t pauses, tkw_time now);

/* Never negative. TKW_NEVER if the id has no deadline. */
tkw_time tw_wheel_left(const tw_wheel *wheel, uint32_t id, tkw_time now);

/* Moves the wheel on, or after a restore back. False if the heap could not grow; nothing is lost,
 * but nothing can be taken until a later call succeeds. */
bool tw_wheel_advance(tw_wheel *wheel, const tkw_allocator *allocator, tkw_time now);

static inline bool tw_wheel_has_due(const tw_wheel *wheel)
{
    return wheel->heap.count && wheel->heap.at[0].due <= wheel->now &&
           !wheel->buckets[TW_SPILLED].count;
}

/* The ids of up to `most` deadlines that are due and will be taken soon. Returns how many. */
uint32_t tw_wheel_peek(const tw_wheel *wheel, uint32_t *ids, uint32_t most);

/* A run takes the deadlines that are due, one by one. */
void tw_wheel_begin_run(tw_wheel *wheel);
tw_deadline tw_wheel_take(tw_wheel *wheel);
void tw_wheel_end_run(tw_wheel *wheel);

/* The earliest due time of those that are not paused, or TKW_NEVER. */
tkw_time tw_wheel_earliest(tw_wheel *wheel, const tkw_allocator *allocator);

/* Visits the deadlines that have at most `within` left at `now`, paused ones too. */
typedef void tw_deadline_visit(const tw_deadline *deadline, tkw_time left, void *data);
void tw_wheel_visit(const tw_wheel *wheel, tkw_time now, tkw_time within, tw_deadline_visit *visit,
                    void *data);

#endif
