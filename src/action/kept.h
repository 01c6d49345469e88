/* The table of actions as a snapshot has it: each slot, and the few counts of each track. What only
 * leads to actions is left out, and mended for those that a restore changes: the wheels, the keys,
 * the labels and the lists of running tweens. */
#ifndef TW_ACTION_KEPT_H
#define TW_ACTION_KEPT_H

#include "action/table.h"

enum { TW_KEPT_ACTS, TW_KEPT_TRACKS, TW_KEPT_FREE_SLOTS };
enum { TW_TRACKS_PER_GROUP = 4 };

/* Free slots have a section of their own, so that a table that has been large costs only this for
 * each. A slot is zeros in the section that it is not in. */
typedef struct tw_kept_free_slot {
    uint32_t generation, next;
} tw_kept_free_slot;

typedef struct tw_kept_act {
    uint64_t clock; /* in place of its .track */
    tw_act act;
} tw_kept_act;

typedef struct tw_kept_track {
    uint64_t clock;
    int64_t steps;
    uint32_t polled, resting, parked, counting;
} tw_kept_track;

/* The callbacks of the part's tw_sharing. */
uint32_t tw_count_acts(const void *state);
uint32_t tw_count_tracks(const void *state);
void tw_get_act(const void *state, uint32_t index, void *item);
void tw_get_free_slot(const void *state, uint32_t index, void *item);
void tw_get_track(const void *state, uint32_t index, void *item);
tkw_status tw_prepare_acts(void *state, const tw_restoring *restoring);
void tw_apply_acts(void *state, const tw_restoring *restoring);
void tw_abandon_acts(void *state, const tw_restoring *restoring);

#endif
