/* Ending actions. All that ends together is first stopped and put in a chain, with no callback. The
 * chain is then told, so a callback never finds a list that is half cancelled. */
#ifndef TW_ACTION_ENDING_H
#define TW_ACTION_ENDING_H

#include "action/actions.h"

/* A chain of one owner's actions. It lives on the stack. */
typedef struct tw_ending {
    struct tw_ending *outer;
    tkw_entity owner;
    uint32_t first, last;
} tw_ending;

/* Adds an action that has not ended, after all that is in it, which is cancelled. */
void tw_doom(tw_actions *actions, tw_ending *ending, uint32_t index, tw_fate fate);
void tw_tell(tw_actions *actions, tw_ending *ending);

/* Both of those. */
void tw_end_action(tw_actions *actions, uint32_t index, tw_fate fate);

/* Cancels an owner's list, and tells those of its actions that outer calls have still to. */
void tw_end_all_of(tw_actions *actions, tkw_entity owner);

#endif
