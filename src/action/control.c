/* The calls that add, end, pause and block actions. */
#include "action/ending.h"
#include "action/plan.h"
#include "schedule/schedule.h"
#include "world/report.h"

static const tkw_action no_action = {0, 0};

static tkw_status check_call(tkw_world *world, const char *call)
{
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tkw_refuse_if_local(world, call);
    return status || !(world->guards & TW_REFUSING) ? status : tw_fail_runaway(world, call, NULL);
}

/* Plans one action, unless the world is being freed. NULL on failure. */
static tw_actions *plan_one(tkw_world *world, const tkw_action_desc *desc,
                            const tw_setting *setting)
{
    if (world->schedule->closing) return NULL;
    if (!desc->kind) {
        tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the action has no .kind", setting->call);
        return NULL;
    }
    tw_actions *actions = tw_need_actions(world);
    if (!actions) return tw_fail_memory(world, setting->call, NULL), NULL;
    return tw_plan(actions, desc, 1, setting) ? NULL : actions;
}

static tkw_action push(tkw_world *world, const char *call, tkw_entity owner,
                       const tkw_action_desc *desc, bool at_front)
{
    if (tw_need_shared_entity(world, call, owner, "actions") || check_call(world, call) ||
        (!tw_is_none(owner) && tw_check_change(world, call, owner)))
        return no_action;
    tw_actions *actions =
        plan_one(world, desc, &(tw_setting){.call = call, .has_owner = owner.index != 0});
    if (!actions || tw_enact_for(actions, call, owner, at_front)) return no_action;
    return tw_action_at(actions->table, actions->plan.at[0].made);
}

tkw_action tkw_act(tkw_world *world, tkw_entity owner, tkw_action_desc action)
{
    return push(world, "tkw_act", owner, &action, false);
}

tkw_action tkw_act_first(tkw_world *world, tkw_entity owner, tkw_action_desc action)
{
    return push(world, "tkw_act_first", owner, &action, true);
}

static tkw_status fail_action(tkw_world *world, const char *call, tkw_action action,
                              tkw_status status, const char *fault)
{
    return tw_fail(world, status, "%s: action %uv%u %s", call, (unsigned)action.index,
                   (unsigned)action.generation, fault);
}

/* *act is NULL if the call has failed, or if `lenient` and there is nothing to do. It may be one
 * that is ending. */
static tkw_status find(tkw_world *world, const char *call, tkw_action action, bool lenient,
                       tw_act **act)
{
    *act = NULL;
    const tkw_status status = check_call(world, call);
    if (status) return status;
    const tw_table *table = world->actions ? world->actions->table : NULL;
    tw_act *found = table && tw_act_of(table, action) ? tw_at(table, action.index) : NULL;
    if (found && found->dormant)
        return fail_action(world, call, action, TKW_ERROR_ARGUMENT,
                           "is in the pattern of a repeat, which cannot change; use the repeat");
    if ((*act = found)) return TKW_OK;

    const bool none = !action.index && !action.generation;
    const bool issued = table && action.index && action.index < table->acts.count &&
                        action.generation &&
                        action.generation <= tw_at(table, action.index)->generation;
    if (lenient && (none || issued)) return TKW_OK;
    if (none)
        return fail_action(world, call, action, TKW_ERROR_HANDLE,
                           "is no action; check for a failed call or a handle that was never set");
    return fail_action(world, call, action, TKW_ERROR_HANDLE,
                       issued ? "has ended; ask tkw_action_get first"
                              : "was never issued by this world");
}

static const char *place_fault(const tw_act *other, tkw_where where)
{
    if ((unsigned)where > TKW_AFTER) return "is given a place that is not a tkw_where";
    if (where < TKW_BEFORE)
        return tw_is_list(other->spec.kind) ? NULL : "is not a list; use TKW_BEFORE or TKW_AFTER";
    return other->list || other->life >= TW_ENDING
               ? NULL
               : "is its owner's own list, which is in no other; use TKW_AT_BACK or TKW_AT_FRONT";
}

static uint32_t previous_for(const tw_table *table, uint32_t index, tkw_where where)
{
    const tw_act *other = tw_at(table, index);
    switch (where) {
    case TKW_AT_BACK: return other->last;
    case TKW_AT_FRONT: return other->spec.kind == TKW_ACTION_REPEAT ? other->first : 0;
    case TKW_BEFORE: return other->previous;
    default: return index;
    }
}

tkw_action tkw_action_insert(tkw_world *world, tkw_where where, tkw_action other,
                             tkw_action_desc action)
{
    static const char call[] = "tkw_action_insert";
    tw_act *near;
    if (find(world, call, other, false, &near) || !near) return no_action;
    const char *fault = place_fault(near, where);
    if (fault) return fail_action(world, call, other, TKW_ERROR_ARGUMENT, fault), no_action;
    const tw_table *table = world->actions->table;
    const uint32_t list = where < TKW_BEFORE ? other.index : near->list;
    if (!list || tw_at(table, list)->life >= TW_ENDING)
        return tw_fail_quietly(world, TKW_ERROR_HANDLE), no_action;
    if (near->owner.index && tw_check_change(world, call, near->owner)) return no_action;

    const tw_setting setting = {.call = call,
                                .lanes = where < TKW_BEFORE ? 0 : near->spec.lanes,
                                .clock = tw_track_of(table, near)->clock,
                                .target = near->spec.target,
                                .has_owner = near->owner.index != 0};
    tw_actions *actions = plan_one(world, &action, &setting);
    if (!actions) return no_action;
    const tkw_status status = tw_enact(actions, list, previous_for(table, other.index, where));
    if (status) return tw_fail_making(world, call, status), no_action;
    return tw_action_at(table, actions->plan.at[0].made);
}

static tkw_status end(tkw_world *world, const char *call, tkw_action action, tw_fate fate)
{
    tw_act *act;
    const tkw_status status = find(world, call, action, true, &act);
    if (act && act->life < TW_ENDING) tw_end_action(world->actions, action.index, fate);
    return status;
}

tkw_status tkw_action_cancel(tkw_world *world, tkw_action action)
{
    return end(world, "tkw_action_cancel", action, TW_IS_CANCELLED);
}

tkw_status tkw_action_complete(tkw_world *world, tkw_action action)
{
    return end(world, "tkw_action_complete", action, TW_COMPLETES);
}

static void set_option(tw_actions *actions, uint32_t index, unsigned option, bool on)
{
    tw_act *act = tw_at(actions->table, index);
    if (act->life >= TW_ENDING || !(act->spec.options & option) == !on) return;
    act->spec.options ^= (uint8_t)option;
    if (option == TW_PAUSED_ITSELF)
        (on ? tw_mark_first : tw_mark)(actions->table, index);
    else if (act->list)
        tw_pass_on_blocks(actions->table, act->list, index);
    tw_ask_for_turn(actions);
}

static tkw_status set_one(tkw_world *world, const char *call, tkw_action action, unsigned option,
                          bool on)
{
    tw_act *act;
    const tkw_status status = find(world, call, action, false, &act);
    if (act) set_option(world->actions, action.index, option, on);
    return status;
}

tkw_status tkw_action_pause(tkw_world *world, tkw_action action, bool paused)
{
    return set_one(world, "tkw_action_pause", action, TW_PAUSED_ITSELF, paused);
}

tkw_status tkw_action_block(tkw_world *world, tkw_action action, bool blocking)
{
    return set_one(world, "tkw_action_block", action, TW_BLOCKING, blocking);
}

/* With no option, it cancels. */
static tkw_status set_lanes(tkw_world *world, const char *call, tkw_action list, uint32_t lanes,
                            unsigned option, bool on)
{
    tw_act *holder;
    const tkw_status status = find(world, call, list, !option || !list.index, &holder);
    if (!holder) return status;
    if (!tw_is_list(holder->spec.kind))
        return fail_action(world, call, list, TKW_ERROR_ARGUMENT,
                           "is not a list; use its list, or tkw_actions_of");
    tw_actions *actions = world->actions;
    tw_ending ending = {0};
    for (uint32_t at = tw_first_in(actions->table, holder); at;
         at = tw_at(actions->table, at)->next) {
        const tw_act *act = tw_at(actions->table, at);
        if (!(act->spec.lanes & lanes) || act->life >= TW_ENDING) continue;
        if (option)
            set_option(actions, at, option, on);
        else
            tw_doom(actions, &ending, at, TW_IS_CANCELLED);
    }
    tw_tell(actions, &ending);
    return TKW_OK;
}

tkw_status tkw_lanes_cancel(tkw_world *world, tkw_action list, uint32_t lanes)
{
    return set_lanes(world, "tkw_lanes_cancel", list, lanes, 0, false);
}

tkw_status tkw_lanes_pause(tkw_world *world, tkw_action list, uint32_t lanes, bool paused)
{
    return set_lanes(world, "tkw_lanes_pause", list, lanes, TW_PAUSED_ITSELF, paused);
}

tkw_status tkw_lanes_block(tkw_world *world, tkw_action list, uint32_t lanes, bool blocking)
{
    return set_lanes(world, "tkw_lanes_block", list, lanes, TW_BLOCKING, blocking);
}
