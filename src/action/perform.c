#include "action/perform.h"

#include "action/ending.h"
#include "action/names.h"
#include "action/plan.h"
#include "action/runaway.h"
#include "action/tween.h"
#include "action/wait.h"
#include "fields/own.h"
#include "services/service.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

static void arm(tw_actions *actions, uint32_t index, tw_wait wait)
{
    tw_act *act = tw_at(actions->table, index);
    act->moment = tw_moment_for(actions, act);
    tw_arm(actions->table, index, wait);
}

static void poll(tw_actions *actions, uint32_t index)
{
    arm(actions, index, TW_POLLED);
    if (actions->clock && tw_at(actions->table, index)->moment < actions->clock->state->now &&
        actions->clock ==
            tw_clock_of(actions, tw_track_of(actions->table, tw_at(actions->table, index))))
        tw_poll_soon(actions->table, index);
}

void tw_park(tw_actions *actions, uint32_t index)
{
    arm(actions, index, TW_PARKED);
}

void tw_put_off(tw_actions *actions, uint32_t index, tkw_status status)
{
    tw_park(actions, index);
    if (actions->world->step_failure == status) return;
    tw_fail_step(actions->world, status,
                 "tkw_step: %s, so some actions are put off to the next step",
                 status == TKW_ERROR_MEMORY ? "out of memory" : "the copy hook of a value failed");
}

static bool has_lost_target(const tw_actions *actions, const tw_act *act)
{
    const unsigned kind = act->spec.kind;
    return act->spec.target.index && !tw_is_alive(actions->world, act->spec.target) &&
           (kind > TKW_ACTION_WAIT_FOR || kind == TKW_ACTION_WAIT_UNTIL ||
            (kind == TKW_ACTION_WAIT_EVENT && !(act->spec.options & TW_ANY_TARGET)));
}

/* Logs it if there is none. */
static const tkw_action_type *need_type(const tw_actions *actions, const tw_act *act)
{
    const tkw_action_type *type = tw_type_for(actions, &act->spec);
    if (type && (type->condition || act->spec.kind == TKW_ACTION_CALL)) return type;
    tw_fail_act(actions, act, TKW_ERROR_NAME,
                "this program has no such action type, or one with another state");
    return NULL;
}

static bool inject(const tw_actions *actions, const tw_act *act)
{
    const tkw_action_type *type = need_type(actions, act);
    return type && (!type->state || !type->state->fields ||
                    !tw_inject_into(actions->world, "action", type->name, type->state,
                                    tw_target(act), act->spec.value, false));
}

bool tw_prepare(tw_actions *actions, tw_act *act)
{
    tw_spec *spec = &act->spec;
    if (act->fate == TW_IS_CANCELLED || has_lost_target(actions, act)) return false;
    if (spec->kind == TKW_ACTION_TWEEN) return tw_tween_begin(actions, act);
    if (spec->kind == TKW_ACTION_CALL || spec->kind == TKW_ACTION_WAIT_UNTIL)
        return inject(actions, act);
    if (spec->kind == TKW_ACTION_WAIT_FOR && spec->name)
        spec->other = tw_action_at(
            actions->table,
            tw_find_label(actions->table, *tw_list_of(actions, act->owner), spec->name));
    return true;
}

static bool is_spent(const tw_table *table, const tw_act *list)
{
    return !tw_first_in(table, list) && !(list->spec.options & TW_KEEP_OPEN) &&
           !(list->spec.kind == TKW_ACTION_REPEAT && list->spec.left);
}

/* An endless repeat whose round took no time goes round once a step. */
static void begin_round(tw_actions *actions, uint32_t index)
{
    tw_table *table = actions->table;
    tw_act *repeat = tw_at(table, index);
    const tkw_time moment = tw_moment_for(actions, repeat);
    const bool endless = repeat->spec.left == TKW_FOREVER;
    if (endless && repeat->turn == table->turn && repeat->spec.span == moment) {
        arm(actions, index, TW_POLLED);
        return;
    }
    const tkw_status status = tw_plan_round(actions, repeat->first)
                                  ? tw_enact(actions, index, repeat->last)
                                  : TKW_ERROR_MEMORY;
    if (status) {
        tw_put_off(actions, index, status);
        return;
    }
    repeat = tw_at(table, index);
    repeat->spec.left -= !endless;
    repeat->spec.span = moment;
    tw_note_turn(table, repeat);
}

static tw_fate perform_list(tw_actions *actions, uint32_t index)
{
    const tw_act *list = tw_at(actions->table, index);
    if (is_spent(actions->table, list)) return TW_COMPLETES;
    if (list->spec.kind == TKW_ACTION_REPEAT && list->spec.left && list->first == list->last)
        begin_round(actions, index);
    return TW_UNDECIDED;
}

static tw_fate wait_unless(tw_actions *actions, uint32_t index, bool over, tw_wait wait)
{
    if (!over) arm(actions, index, wait);
    return over ? TW_COMPLETES : TW_UNDECIDED;
}

static tw_fate perform_tween(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    if (!act->spec.left) return tw_tween_has_field(actions, act) ? TW_COMPLETES : TW_IS_CANCELLED;
    arm(actions, index, TW_ON_WHEEL);
    tw_tween_armed(actions, index);
    if (tw_tween_show(actions, act)) tw_tween_touch(actions, index);
    return TW_UNDECIDED;
}

static tw_fate ask_condition(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    const tkw_action_type *type = need_type(actions, act);
    if (!type) return TW_IS_CANCELLED;
    tkw_ctx ctx = tw_context(actions, act, type);
    tw_pin(actions, index);
    const bool holds = type->condition(&ctx, tw_action_at(actions->table, index), tw_target(act));
    if (!tw_unpin(actions, index)) return TW_UNDECIDED;
    if (!holds) poll(actions, index);
    return holds ? TW_COMPLETES : TW_UNDECIDED;
}

static tw_fate update(tw_actions *actions, uint32_t index, const tkw_action_type *type)
{
    tw_act *act = tw_at(actions->table, index);
    const tkw_time delta = act->spec.span;
    tkw_ctx ctx = tw_context(actions, act, type);
    ctx.delta = delta;
    ctx.dt = tw_to_dt(delta);
    act->spec.span = 0;
    tw_pin(actions, index);
    const tkw_time answer = type->update(&ctx, tw_action_at(actions->table, index), tw_target(act));
    if (!tw_unpin(actions, index)) return TW_UNDECIDED;

    act = tw_at(actions->table, index);
    if (answer < TKW_DONE / 2) {
        const tw_clock *clock = tw_clock_of(actions, tw_track_of(actions->table, act));
        if (clock == actions->clock)
            actions->moment -= TW_MIN(TW_MIN(answer - TKW_DONE, delta), actions->moment);
        return TW_COMPLETES;
    }
    act->spec.left = TW_MAX(answer, 0);
    if (answer > 0)
        arm(actions, index, TW_ON_WHEEL);
    else
        poll(actions, index);
    return TW_UNDECIDED;
}

static tw_fate perform_call(tw_actions *actions, uint32_t index)
{
    tw_act *act = tw_at(actions->table, index);
    const tkw_action_type *type = need_type(actions, act);
    if (!type) return TW_IS_CANCELLED;
    if (act->spec.left) return wait_unless(actions, index, false, TW_ON_WHEEL);
    const bool starts = !act->begun && type->start;
    act->begun = true;
    if (starts) {
        tkw_ctx ctx = tw_context(actions, act, type);
        tw_pin(actions, index);
        type->start(&ctx, tw_action_at(actions->table, index), tw_target(act));
        if (!tw_unpin(actions, index)) return TW_UNDECIDED;
    }
    return type->update ? update(actions, index, type) : TW_COMPLETES;
}

static tkw_status spawn(tw_actions *actions, const tw_act *act, tw_store *store)
{
    tkw_world *world = actions->world;
    const tkw_entity target = tw_target(act);
    const bool attach = act->spec.options & TW_ATTACH;
    tkw_entity instance;
    tkw_instance_desc desc = {
        .prefab = tw_recall(actions, act->spec.name), .count = 1, .entities = &instance};
    void *copy = NULL;
    tkw_status status = TKW_OK;
    if (store && store->size && !act->spec.value) {
        const void *own = tw_value_of(world, target, store);
        if (!own)
            return tw_fail_act(actions, act, TKW_ERROR_MISSING,
                               "the entity lacks the component to copy; add it first");
        if ((status = tw_borrow_copy(world, "tkw_instantiate", store, own, &copy))) return status;
    }
    if (store) desc.values[0] = (tkw_value){store->type, copy ? copy : act->spec.value};
    status = tkw_instantiate_many(world, &desc);
    tw_discard_copy(world, store, copy);
    if (status || !attach || !tw_is_alive(world, instance)) return status;
    status = tw_is_alive(world, target) ? tkw_attach(world, instance, target) : TKW_ERROR_HANDLE;
    if (status && tw_is_alive(world, instance)) tkw_destroy(world, instance);
    return status;
}

static tkw_status change(tw_actions *actions, const tw_act *act)
{
    tkw_world *world = actions->world;
    tw_store *store = tw_store_of(actions, &act->spec);
    const tkw_entity target = tw_target(act);
    if (act->spec.kind == TKW_ACTION_SPAWN && (store || !act->spec.type))
        return spawn(actions, act, store);
    if (!store) return tw_fail_act(actions, act, TKW_ERROR_NAME, "this program has no such type");
    switch (act->spec.kind) {
    case TKW_ACTION_SEND: return tkw_send_value(world, target, store->type, act->spec.value);
    case TKW_ACTION_REMOVE: return tkw_remove_type(world, target, store->type);
    default:
        return act->spec.value ? tkw_set_value(world, target, store->type, act->spec.value)
                               : tkw_add_type(world, target, store->type);
    }
}

/* A change that finds no memory has changed nothing, so it is tried again. */
static tw_fate perform_change(tw_actions *actions, uint32_t index)
{
    tw_pin(actions, index);
    const tkw_status status = change(actions, tw_at(actions->table, index));
    if (!tw_unpin(actions, index)) return TW_UNDECIDED;
    if (status != TKW_ERROR_MEMORY) return status ? TW_IS_CANCELLED : TW_COMPLETES;
    tw_put_off(actions, index, status);
    return TW_UNDECIDED;
}

/* It completes first, with the lists that it was the last of, so that they are not cancelled. */
static void perform_destroy(tw_actions *actions, uint32_t index)
{
    const tw_table *table = actions->table;
    const tkw_entity target = tw_target(tw_at(table, index));
    while (index) {
        const tkw_action list = tw_action_at(table, tw_at(table, index)->list);
        tw_end_action(actions, index, TW_COMPLETES);
        const tw_act *holder = tw_lives(table, list) ? tw_at(table, list.index) : NULL;
        index = holder && (holder->fate || is_spent(table, holder)) ? list.index : 0;
    }
    if (tw_is_alive(actions->world, target)) tkw_destroy(actions->world, target);
}

static tw_fate perform(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    const tw_spec *spec = &act->spec;
    if (act->fate) return act->fate;
    if (tw_is_list(spec->kind)) return perform_list(actions, index);
    if (has_lost_target(actions, act)) return TW_IS_CANCELLED;
    switch (spec->kind) {
    case TKW_ACTION_WAIT: return wait_unless(actions, index, !spec->left, TW_ON_WHEEL);
    case TKW_ACTION_WAIT_STEPS: return wait_unless(actions, index, !spec->left, TW_BY_KEY);
    case TKW_ACTION_WAIT_EVENT: return wait_unless(actions, index, false, TW_BY_KEY);
    case TKW_ACTION_WAIT_FOR:
        return wait_unless(actions, index, !tw_lives(actions->table, spec->other), TW_BY_KEY);
    case TKW_ACTION_WAIT_UNTIL: return ask_condition(actions, index);
    case TKW_ACTION_TWEEN: return perform_tween(actions, index);
    case TKW_ACTION_CALL: return perform_call(actions, index);
    case TKW_ACTION_DESTROY: return perform_destroy(actions, index), TW_UNDECIDED;
    default: return perform_change(actions, index);
    }
}

void tw_perform(tw_actions *actions, uint32_t index)
{
    const tw_fate fate = perform(actions, index);
    if (fate) tw_end_action(actions, index, fate);
}
