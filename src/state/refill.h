/* Refilling a part that has sections, from an image's pieces or from another state. */
#ifndef TW_STATE_REFILL_H
#define TW_STATE_REFILL_H

#include "state/image.h"

typedef struct tw_part_refill {
    tw_part *part;
    uint32_t first_group; /* in the list */
    tw_delta deltas[TW_MOST_SECTIONS];

    /* For a part that is one growable array. The program may point to its items, so they move to a
     * larger block only once nothing can fail. */
    tw_growable larger;
    size_t item_size;
} tw_part_refill;

/* What it is refilled from, and what that takes. */
typedef struct tw_refill_source {
    const tw_kept_part *kept;
    const void *state;        /* if there is no .kept */
    const tw_kept_part *head; /* what the part's marks are relative to, or NULL */
} tw_refill_source;

/* Does all that can fail. One of the other two must follow, even after a failure. `context` needs
 * no .deltas. */
tkw_status tw_refill_prepare(tw_part_refill *refill, tw_refill_source source, tw_restoring context,
                             tw_group_list *list);
void tw_refill_apply(tw_part_refill *refill, tw_restoring context, const tw_group_list *list);
void tw_refill_abandon(tw_part_refill *refill, tw_restoring context);

/* All that at once. */
tkw_status tw_refill_now(tw_part *part, tw_refill_source source, tw_restoring context);

#endif
