/* Limiting what the actions do in one turn. Work beyond the budget is put off to the next step.
 * That would not end a chain in which actions make more actions and entities, and so it is
 * cancelled.
 *
 * An action's *depth* is one more than that of the action which made it in this turn, and is zero
 * if none did. A repeat's rounds have the repeat's own. */
#ifndef TW_ACTION_RUNAWAY_H
#define TW_ACTION_RUNAWAY_H

#include "action/actions.h"

static inline uint8_t tw_depth_of(const tw_table *table, const tw_act *act)
{
    return act->turn == table->turn ? act->depth : 0;
}

/* For an action that does something in this turn. */
static inline void tw_note_turn(const tw_table *table, tw_act *act)
{
    act->depth = tw_depth_of(table, act);
    act->turn = table->turn;
}

/* The depth of the actions that are about to be made in a list. */
uint8_t tw_depth_for_new(const tw_actions *actions, const tw_act *list);

void tw_budget_begin(tw_actions *actions);

/* Counts one more thing that an action does. The first refusal of a turn is logged. */
bool tw_budget_allows(tw_actions *actions, const tw_act *act);

/* After a turn whose budget found a runaway, cancels all that actions made in it. */
void tw_cut_off_runaway(tw_actions *actions);

#endif
