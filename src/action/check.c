/* Checking the description of one action. */
#include <stdio.h>

#include "action/ease.h"
#include "action/names.h"
#include "action/plan.h"
#include "base/maths.h"
#include "events/event.h"
#include "fields/describe.h"
#include "prefabs/prefab.h"
#include "world/report.h"
#include "world/store.h"

typedef struct checking {
    tw_actions *actions;
    tkw_world *world;
    const tkw_action_desc *desc;
    const tw_setting *setting;
    tw_draft *draft;
    tw_spec *spec;
} checking;

/* Logs as `tkw_act: tween(Position.z): ...`. */
static TW_COLD tkw_status refuse(const checking *check, tkw_status status, const char *fault)
{
    const tkw_action_desc *desc = check->desc;
    const char *kind = tkw_action_kind_name(desc->kind);
    const char *type = desc->type ? tw_type_name(desc->type) : "";
    char subject[256];
    if (desc->kind == TKW_ACTION_TWEEN)
        (void)snprintf(subject, sizeof subject, "%s.%s", type, desc->field ? desc->field : "?");
    else if (desc->name || (desc->label && !*type))
        (void)snprintf(subject, sizeof subject, "\"%s\"", desc->name ? desc->name : desc->label);
    else
        (void)snprintf(subject, sizeof subject, "%s", type);
    return tw_fail(check->world, status, "%s: %s%s%s%s: %s", check->setting->call,
                   kind ? kind : "an action", *subject ? "(" : "", subject, *subject ? ")" : "",
                   fault);
}

static tkw_status remember(const checking *check, const char *name, uint64_t *hash)
{
    return tw_remember(check->actions, name, hash)
               ? TKW_OK
               : tw_fail_memory(check->world, check->setting->call, NULL);
}

static bool has_target(const checking *check)
{
    return check->setting->has_owner || check->spec->target.index;
}

static tkw_status need_target(const checking *check)
{
    return has_target(check) ? TKW_OK
                             : refuse(check, TKW_ERROR_ARGUMENT,
                                      "it has no entity to act on; give it an owner or a .target");
}

static tkw_status check_count(const checking *check)
{
    check->spec->left = check->desc->count;
    return check->desc->count < 0
               ? refuse(check, TKW_ERROR_ARGUMENT, "the count is negative; use zero or more")
               : TKW_OK;
}

static tkw_status check_repeat(const checking *check)
{
    check->spec->span = -1;
    if (check->desc->actions && check->desc->actions->kind) return check_count(check);
    return refuse(check, TKW_ERROR_ARGUMENT, "there is nothing to repeat; give it an action");
}

static tkw_status check_span(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    if (desc->span < 0)
        return refuse(check, TKW_ERROR_ARGUMENT, "the span is negative; use zero or more");
    if (desc->elapsed < 0 || desc->elapsed > desc->span)
        return refuse(check, TKW_ERROR_ARGUMENT, ".elapsed must be from zero to the span");
    check->spec->span = desc->span;
    check->spec->left = desc->span == TKW_NEVER ? TKW_NEVER : desc->span - desc->elapsed;
    return TKW_OK;
}

/* Gives the draft the description's value, or the type's defaults. */
static void hold_value(const checking *check, const tw_store *store)
{
    check->spec->type = store->name_hash;
    if (!store->size) return;
    check->draft->source = (void *)(uintptr_t)check->desc->value;
    check->draft->definition = store->definition;
}

static tkw_status check_type(const checking *check, bool is_event, tw_store **store)
{
    const tkw_action_desc *desc = check->desc;
    if (!desc->type) return refuse(check, TKW_ERROR_ARGUMENT, "it needs a .type");
    const tkw_status status = (is_event ? tw_need_channel : tw_need_store)(
        check->world, check->setting->call, desc->type, store);
    if (status) return status;
    if ((*store)->hidden)
        return refuse(check, TKW_ERROR_ARGUMENT, "that type is the library's own; name another");
    if ((*store)->local && (desc->kind == TKW_ACTION_TWEEN || desc->kind == TKW_ACTION_WAIT_EVENT))
        return refuse(
            check, TKW_ERROR_ACCESS,
            "actions are shared, so one cannot depend on a local type; use a local system");
    if (desc->value && !(*store)->size)
        return refuse(check, TKW_ERROR_ARGUMENT, "a tag has no value; leave that NULL");
    check->spec->type = (*store)->name_hash;
    return TKW_OK;
}

static tkw_status check_change(const checking *check)
{
    const tkw_action_kind kind = check->desc->kind;
    const bool is_event = kind == TKW_ACTION_SEND || kind == TKW_ACTION_WAIT_EVENT;
    tw_store *store = NULL;
    const tkw_status status = check_type(check, is_event, &store);
    if (status || !store) return status;
    if (kind == TKW_ACTION_SET || kind == TKW_ACTION_SEND) hold_value(check, store);
    return is_event ? TKW_OK : need_target(check);
}

static const char *tween_fault(const tkw_action_desc *desc, const tkw_type *type)
{
    tkw_path_end end;
    if (!desc->field) return "it needs a .field";
    if (desc->span == TKW_NEVER) return "it would never end; give it a span";
    if ((unsigned)desc->ease >= TW_EASES) return ".ease is not a tkw_ease";
    if ((unsigned)desc->way > TKW_WAY_BETWEEN) return ".way is not a tkw_way";
    if (!tw_is_finite(desc->to - desc->from) || !tw_is_finite(desc->by))
        return "a value is infinite or not a number";
    return tw_follow_tween_path(type, desc->field, &end);
}

static tkw_status check_tween(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    tw_store *store = NULL;
    tkw_status status = check_type(check, false, &store);
    if (status || !store) return status;
    const char *fault = tween_fault(desc, store->type);
    if (fault) return refuse(check, TKW_ERROR_ARGUMENT, fault);
    if ((status = check_span(check)) || (status = need_target(check))) return status;
    check->spec->way = (uint8_t)desc->way;
    check->spec->ease = (uint8_t)desc->ease;
    check->spec->from = desc->from;
    check->spec->to = desc->way == TKW_WAY_BY ? desc->by : desc->to;
    return remember(check, desc->field, &check->spec->name);
}

static tkw_status check_call(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    const tkw_action_type *type = tkw_action_type_find(check->world, desc->name);
    if (!type)
        return refuse(check, TKW_ERROR_NAME,
                      "there is no such action type; add it with tkw_action_register");
    if (desc->kind == TKW_ACTION_WAIT_UNTIL && !type->condition)
        return refuse(check, TKW_ERROR_ARGUMENT, "its type has no .condition; give it one");
    if (desc->kind == TKW_ACTION_CALL && !type->start && !type->update && !type->finish)
        return refuse(check, TKW_ERROR_ARGUMENT,
                      "its type has no .start, .update or .finish; give it one");
    if (!type->state && (desc->value || desc->type))
        return refuse(check, TKW_ERROR_ARGUMENT,
                      "it has a value, but its type has no .state; register it with one");

    const tw_store *state = type->state ? tw_known_store(check->world, type->state) : NULL;
    tw_store *given = NULL;
    const tkw_status status =
        desc->type ? tw_find_store(check->world, check->setting->call, desc->type, &given) : TKW_OK;
    if (status) return status;
    if (desc->type && given != state) {
        char fault[256];
        (void)snprintf(fault, sizeof fault, "its state is a %s, not a %s; give it that",
                       type->state->name, tw_type_name(desc->type));
        return refuse(check, TKW_ERROR_TYPE, fault);
    }
    if (state) hold_value(check, state);
    return remember(check, desc->name, &check->spec->name);
}

static tkw_status check_spawn(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    if (!desc->name || (!check->setting->in_prefab && !tw_find_prefab(check->world, desc->name)))
        return refuse(check, TKW_ERROR_NAME,
                      "there is no such prefab; add it with tkw_prefab_add, or load its scene");
    tw_store *store = NULL;
    tkw_status status = desc->type || desc->value ? check_type(check, false, &store) : TKW_OK;
    if (!status && (desc->attach || (store && store->size && !desc->value)))
        status = need_target(check);
    if (!status && store && desc->value) hold_value(check, store);
    return status ? status : remember(check, desc->name, &check->spec->name);
}

static tkw_status check_watch(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    const tw_table *table = check->actions->table;
    const tkw_action other = desc->other;
    if (desc->name && other.index)
        return refuse(check, TKW_ERROR_ARGUMENT, "it has both .other and .name; give it one");
    if (other.index && (other.index >= table->acts.count ||
                        other.generation > tw_at(table, other.index)->generation))
        return refuse(check, TKW_ERROR_HANDLE, "the other action was never issued by this world");
    check->spec->other = other;
    return remember(check, desc->name, &check->spec->name);
}

static tkw_status check_kind(const checking *check)
{
    switch (check->desc->kind) {
    case TKW_ACTION_SERIAL:
    case TKW_ACTION_PARALLEL:
    case TKW_ACTION_RACE: return TKW_OK;
    case TKW_ACTION_REPEAT: return check_repeat(check);
    case TKW_ACTION_WAIT: return check_span(check);
    case TKW_ACTION_WAIT_STEPS: return check_count(check);
    case TKW_ACTION_WAIT_FOR: return check_watch(check);
    case TKW_ACTION_TWEEN: return check_tween(check);
    case TKW_ACTION_WAIT_UNTIL:
    case TKW_ACTION_CALL: return check_call(check);
    case TKW_ACTION_WAIT_EVENT:
    case TKW_ACTION_SET:
    case TKW_ACTION_ADD:
    case TKW_ACTION_REMOVE:
    case TKW_ACTION_SEND: return check_change(check);
    case TKW_ACTION_SPAWN: return check_spawn(check);
    case TKW_ACTION_DESTROY: return need_target(check);
    default: return refuse(check, TKW_ERROR_ARGUMENT, ".kind is not a tkw_action_kind");
    }
}

static tkw_status check_options(const checking *check)
{
    const tkw_action_desc *desc = check->desc;
    const char *call = check->setting->call;
    if (!tw_is_list(desc->kind) && (desc->actions || desc->keep_open))
        return refuse(check, TKW_ERROR_ARGUMENT, "only a list has .actions and .keep_open");
    const tkw_action_type *listener = tkw_action_type_find(check->world, desc->listener);
    if (desc->listener && (!listener || !listener->signal))
        return tw_fail(check->world, TKW_ERROR_NAME,
                       "%s: the listener \"%s\" is not an action type with a .signal; add it with "
                       "tkw_action_register",
                       call, desc->listener);
    if (!tw_is_none(desc->target)) {
        if (tw_need_shared_entity(check->world, call, desc->target, "actions"))
            return TKW_ERROR_ACCESS;
        if (!check->setting->in_prefab && !tw_is_alive(check->world, desc->target))
            return tw_fail_handle(check->world, call, NULL, desc->target);
        check->spec->target = desc->target;
    }
    if (!desc->clock) return TKW_OK;
    const tw_clock *clock = tw_clock_named(check->world, call, desc->clock);
    if (!clock) return TKW_ERROR_NAME;
    return tw_need_track(check->actions->table, check->actions->allocator, clock->name_hash,
                         &check->spec->track)
               ? TKW_OK
               : tw_fail_memory(check->world, call, NULL);
}

tkw_status tw_draw_up(tw_actions *actions, const tkw_action_desc *desc, const tw_setting *setting,
                      tw_draft *draft)
{
    tw_spec *spec = &draft->spec;
    const checking check = {actions, actions->world, desc, setting, draft, spec};
    spec->kind = (uint8_t)desc->kind;
    spec->options = (uint8_t)(desc->blocking * TW_BLOCKING | desc->paused * TW_PAUSED_ITSELF |
                              desc->keep_open * TW_KEEP_OPEN | desc->any_target * TW_ANY_TARGET |
                              desc->attach * TW_ATTACH);
    if (desc->lanes) spec->lanes = desc->lanes;
    draft->contents = desc->actions;
    tkw_status status = check_options(&check);
    if (!status) status = check_kind(&check);
    if (!status) status = remember(&check, desc->label, &spec->label);
    return status ? status : remember(&check, desc->listener, &spec->listener);
}
