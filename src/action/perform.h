/* What each kind of action does. */
#ifndef TW_ACTION_PERFORM_H
#define TW_ACTION_PERFORM_H

#include "action/actions.h"

/* For one that is about to start, with no callback. False if it must be cancelled instead. */
bool tw_prepare(tw_actions *actions, tw_act *act);

/* For one that is going and not armed, and for which tw_reserve_wait has made room. It acts at the
 * present moment, and then ends or is armed. */
void tw_perform(tw_actions *actions, uint32_t index);

/* Puts it off to the next step of its clock, where it will go on from the present moment. */
void tw_park(tw_actions *actions, uint32_t index);

/* The same, and has the step say why. */
void tw_put_off(tw_actions *actions, uint32_t index, tkw_status status);

#endif
