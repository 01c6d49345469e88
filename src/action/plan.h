/* Making actions. A description, or a repeat's pattern, is first laid out as a plan, breadth first,
 * and all that can fail is done before the table changes. There is one plan at a time. */
#ifndef TW_ACTION_PLAN_H
#define TW_ACTION_PLAN_H

#include "action/actions.h"

/* What the actions at the top of a plan have unless they say otherwise. */
typedef struct tw_setting {
    const char *call;
    uint32_t lanes;
    uint64_t clock; /* zero: the main one */
    tkw_entity target;
    bool has_owner; /* an entity, that is */
    bool in_prefab; /* which may spawn prefabs that are still to be added */
} tw_setting;

/* Plans up to `most` of an array of descriptions. A failure is logged. */
tkw_status tw_plan(tw_actions *actions, const tkw_action_desc *descs, size_t most,
                   const tw_setting *setting);

/* Checks one description and fills in its draft, whose spec comes with its defaults. */
tkw_status tw_draw_up(tw_actions *actions, const tkw_action_desc *desc, const tw_setting *setting,
                      tw_draft *draft);

/* Plans a copy of what is in a pattern. False if memory runs out. */
bool tw_plan_round(tw_actions *actions, uint32_t pattern);

/* Makes the plan's actions and puts them in `list` after `previous`, which is zero for the front.
 * The first is then plan.at[0].made. Nothing is logged. */
tkw_status tw_enact(tw_actions *actions, uint32_t list, uint32_t previous);

/* The same for an owner's own list, which is made if need be. A failure is logged. */
tkw_status tw_enact_for(tw_actions *actions, const char *call, tkw_entity owner, bool at_front);

TW_COLD tkw_status tw_fail_making(tkw_world *world, const char *call, tkw_status status);

#endif
