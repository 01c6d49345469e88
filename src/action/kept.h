/* The table of actions as a snapshot has it: each slot, and the few counts of each track. What only
 * leads to actions is left out, and mended for those that a restore changes: the wheels, the keys,
 * the labels and the lists of running tweens. */
#ifndef TW_ACTION_KEPT_H
#define TW_ACTION_KEPT_H

#include "action/table.h"

enum { TW_KEPT_ACTS, TW_KEPT_TRACKS };
enum { TW_TRACKS_PER_GROUP = 4 };

/* A free slot is only its first word. */
typedef struct tw_kept_act {
    uint32_t generation, next;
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
void tw_get_track(const void *state, uint32_t index, void *item);
tkw_status tw_prepare_acts(void *state, const tw_restoring *restoring);
void tw_apply_acts(void *state, const tw_restoring *restoring);
void tw_abandon_acts(void *state, const tw_restoring *restoring);

#endif
