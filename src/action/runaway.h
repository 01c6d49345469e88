/* Limiting what the actions do in one turn. Work beyond the budget is put off to the next step.
 * That would not end a chain in which actions make more actions and entities, and so it is
 * cancelled.
 *
 * An action's *depth* is one more than that of the action which made it in this turn, and is zero
 * if none did. A repeat's rounds have the repeat's own.
 *
 * An action that has a depth also has a *root*: the action of no depth that began its chain, or the
 * outermost repeat around that one. The root of a runaway is cancelled too, since it would begin
 * the chain again in the next step. */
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

/* Notes the action that is being seen to, as the maker of any that are made next. */
static inline void tw_note_maker(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_see(actions->table, index);
    actions->depth = tw_depth_of(actions->table, act);
    actions->cause = actions->depth ? act->root : (tkw_action){index, act->generation};
}

/* For callbacks that run on behalf of no one action. */
static inline void tw_forget_maker(tw_actions *actions)
{
    actions->depth = 0;
    actions->cause = (tkw_action){0, 0};
}

/* The depth of the actions that are about to be made in a list. */
uint8_t tw_depth_for_new(const tw_actions *actions, const tw_act *list);

/* The root of those actions, if they have a depth. */
tkw_action tw_root_for_new(const tw_actions *actions, const tw_act *list);

void tw_budget_begin(tw_actions *actions);

/* Counts one more thing that an action does. The first refusal of a turn is logged. */
bool tw_budget_allows(tw_actions *actions, const tw_act *act);

/* After a turn whose budget found a runaway, cancels all that actions made in it, and the runaway's
 * roots. */
void tw_cut_off_runaway(tw_actions *actions);

#endif
