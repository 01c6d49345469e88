/* An index of the running tweens by target, clock and field, which lasts for one step.
 *
 * Before an action acts within a step, the tweens of its target are moved to its moment. Usually
 * that is a look at each clock and a write for each of a few tweens. A step in which it has cost
 * more than indexing every tween would builds this index. From then on only the clocks that the
 * target has tweens on are looked at, and only the last tween of each field is written. The fields
 * get the same values either way, so without the memory for an index a step is only slower. */
#ifndef TW_ACTION_TWEEN_INDEX_H
#define TW_ACTION_TWEEN_INDEX_H

#include "action/table.h"

/* A target has a list of its tracks, in the order of their clocks. Each of those has a list of
 * fields, and each field has a list of its tweens, with the last to be armed first. */
typedef struct tw_index_node {
    uint32_t next;
    uint32_t first; /* of a track's fields, or of a field's tweens */
    uint32_t item;  /* the index of a track, or of a tween */
    uint64_t order; /* the place of a track's clock, or a tween's order of arming */
} tw_index_node;

typedef struct tw_tween_index {
    TW_ARRAY(tw_index_node) nodes; /* zero is never used */
    tw_map keys;                   /* to a node, or from a clock to its place */
    uint64_t looks;                /* at clocks and tweens, in this step */
    uint64_t most_looks;           /* before the index is built */
    bool ready;
} tw_tween_index;

/* Empties it for a new step. */
void tw_index_reset(tw_tween_index *index);

/* Notes the place of a clock, before any tween is added. False if memory runs out. */
bool tw_index_add_clock(tw_tween_index *index, const tkw_allocator *allocator, uint64_t clock,
                        uint32_t place);

/* Adds a running tween. Those of one track must come in order of arming. False if memory runs out.
 */
bool tw_index_add_tween(tw_tween_index *index, const tkw_allocator *allocator,
                        const tw_table *table, uint32_t tween, const tw_binding *binding);

/* The node of the first track that a target has had tweens on, or zero. */
uint32_t tw_index_first_track(const tw_tween_index *index, tkw_entity target);

/* The tween of a field's node that shows at `moment`, or zero. Drops those that have stopped. */
uint32_t tw_index_showing(tw_tween_index *index, const tw_table *table, uint32_t field,
                          tkw_time moment);

/* Frees its memory. */
void tw_index_release(tw_tween_index *index, const tkw_allocator *allocator);

#endif
