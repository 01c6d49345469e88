/* Rosters: pointers in the order in which they were added, of which any can be taken out in
 * constant time on average.
 *
 * One that is taken out leaves a hole, which is NULL. The last item is never a hole, so .count is
 * zero only if the roster is empty. The holes are closed once they are the majority, so nothing may
 * be taken out during a walk, except what was added last.
 */
#ifndef TW_BASE_ROSTER_H
#define TW_BASE_ROSTER_H

#include "base/map.h"

/* All zero is an empty one. */
typedef struct tw_roster {
    unsigned char *at;
    uint32_t count, room; /* with the holes */
    uint32_t holes;
    tw_map places; /* an item's address to its index */
} tw_roster;

/* A roster of pointers to T. Read it through .at and .count, and change it through .roster. */
#define TW_ROSTER(T)        \
    union {                 \
        tw_roster roster;   \
        struct {            \
            T *const *at;   \
            uint32_t count; \
        };                  \
    }

/* Makes room for `extra` more items. False if memory runs out. */
bool tw_roster_reserve(tw_roster *roster, const tkw_allocator *allocator, uint32_t extra);

/* There must be room, and the item must not be in the roster. */
void tw_roster_add(tw_roster *roster, const void *item);

/* Returns whether the item was in the roster. */
bool tw_roster_remove(tw_roster *roster, const void *item);

/* Closes every hole now. */
void tw_roster_pack(tw_roster *roster);

void tw_roster_release(tw_roster *roster, const tkw_allocator *allocator);

/* How many items it has, without the holes. */
static inline uint32_t tw_roster_size(const tw_roster *roster)
{
    return roster->count - roster->holes;
}

/* NULL for a hole. */
static inline void *tw_roster_item(const tw_roster *roster, uint32_t index)
{
    void *item;
    memcpy((void *)&item, roster->at + index * sizeof item, sizeof item);
    return item;
}

/* The first item at or after *index, which is moved past it. NULL after the last. */
static inline void *tw_roster_next(const tw_roster *roster, uint32_t *index)
{
    while (*index < roster->count) {
        void *item = tw_roster_item(roster, (*index)++);
        if (TW_LIKELY(item)) return item;
    }
    return NULL;
}

/* Visits each item of a TW_ROSTER in order, with those that the body adds. `break` works. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define TW_FOR_ROSTER(T, item, list)                                               \
    for (uint32_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0) \
        for (T * item; (item = tw_roster_next(&(list).roster, &item##_index));)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
