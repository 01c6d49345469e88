/* The table of actions as a save holds it. See docs/formats.md. */
#ifndef TW_ACTION_STORED_H
#define TW_ACTION_STORED_H

#include "action/table.h"

/* An action as it is hashed and saved, but for its type and value: all that cannot be worked out
 * from the rest. It has no padding. */
typedef struct tw_act_record {
    uint8_t kind, options, way, ease, life, wait, fate, begun;
    uint32_t lanes, first;
    uint64_t clock, order;
    int64_t span, left;
    int64_t moment; /* in a wait for steps, counted from the present one */
    tkw_entity owner, target;
    uint64_t name, label, listener;
    uint64_t from, to; /* the bits of doubles; or first the handle that is waited for */
} tw_act_record;

/* What follows an action's `next`. */
enum { TW_HAS_ACT = 1, TW_HAS_ITS_TYPE = 2, TW_HAS_ITS_VALUE = 4 };

/* `steps` is what a wait for steps is counted from. */
tw_act_record tw_record_of(const tw_act *act, uint64_t clock, int64_t steps);

tkw_status tw_read_table(void *state, tkw_reader *in, const tkw_allocator *allocator);

/* Reads one action, and fits it to what the program has now. It is in no list, and not filed. */
void tw_read_act(tw_table *table, tw_act *act, unsigned has, tkw_reader *in,
                 const tkw_allocator *allocator);

#endif
