/* Action lists, flattened, with when each action is expected to start and end if nothing
 * intervenes. TKW_NEVER stands for a moment that cannot be told, as after a wait for an event.
 * Times are real ones, so each action's is divided by the rate of its clock. */
#include "inspect/inspector.h"

enum { MOST_LISTS = 24, MOST_ACTIONS = 64, MOST_AT_TOP = 16, DEEPEST = 32, LANES = 32 };

typedef struct forecast {
    tkw_world *world;
    json_t *actions; /* an array */
    tkw_time within;
    int visited; /* in this one of the owner's actions */
    tkw_entity owner;
    tkw_time doom;    /* when an action destroys the owner, which ends them all */
    tkw_time horizon; /* from when on the forecast has left something out */
    bool partial;
} forecast;

static tkw_time later(tkw_time time, tkw_time span)
{
    return span > TKW_NEVER - time ? TKW_NEVER : time + span;
}

static tkw_time foresee_leaf(forecast *cast, const tkw_action_info *info, tkw_time start,
                             uint32_t lanes)
{
    static const char *const states[] = {"ended", "pending", "running", "paused", "held"};
    const tkw_action_desc *desc = &info->desc;
    const tkw_time end =
        later(start, twi_real_span(info->left, twi_clock_rate(cast->world, desc->clock)));
    if (desc->kind == TKW_ACTION_DESTROY && cast->owner.index &&
        (!desc->target.index || tkw_same(desc->target, cast->owner)))
        cast->doom = TW_MIN(cast->doom, start);
    json_t *json = json_object();
    twi_set(&json, "kind", twi_string(tkw_action_kind_name(desc->kind)));
    twi_set(&json, "label", twi_string(desc->label));
    twi_set(&json, "name", twi_string(desc->name));
    twi_set(&json, "component", twi_string(desc->type ? desc->type->name : NULL));
    twi_set(&json, "field", twi_string(desc->field));
    twi_set(&json, "state", twi_string(states[info->state]));
    twi_set(&json, "lanes", twi_count(lanes));
    twi_set(&json, "start", twi_seconds(start));
    twi_set(&json, "end", twi_seconds(end));
    twi_push(&cast->actions, json);
    return end;
}

/* Ends at `end` the actions from the one at `first` on, and drops those that would begin later. */
static void cut_short(forecast *cast, size_t first, tkw_time end)
{
    const double limit = tkw_to_seconds(end) + 1e-9; /* as their times have been rounded */
    for (size_t i = json_array_size(cast->actions); end != TKW_NEVER && i-- > first;) {
        json_t *action = json_array_get(cast->actions, i);
        const json_t *starts = json_object_get(action, "start"),
                     *ends = json_object_get(action, "end");
        if (json_is_number(starts) && json_number_value(starts) > limit)
            json_array_remove(cast->actions, i);
        else if (json_is_number(starts) && (json_is_null(ends) || json_number_value(ends) > limit))
            json_object_set_new(action, "end", twi_seconds(end));
    }
}

static tkw_time foresee(forecast *cast, const tkw_action_info *info, tkw_time start, uint32_t lanes,
                        int depth);

/* `lanes` is zero in an owner's own list, whose actions each give theirs to all that they hold. */
static tkw_time foresee_list(forecast *cast, tkw_action_kind kind, tkw_action first, tkw_time start,
                             uint32_t lanes, int depth)
{
    const bool in_turn = kind == TKW_ACTION_SERIAL || kind == TKW_ACTION_REPEAT;
    tkw_time end = kind == TKW_ACTION_RACE ? TKW_NEVER : start, blocked[LANES] = {0};
    const size_t listed = json_array_size(cast->actions);
    int count = 0;
    for (tkw_action action = first; action.generation; count++) {
        if (in_turn && end >= cast->doom && cast->doom != TKW_NEVER) return TKW_NEVER;
        if (!lanes) cast->visited = 0;
        if (cast->visited++ >= MOST_ACTIONS || depth > DEEPEST ||
            (!lanes && count == MOST_AT_TOP)) {
            cast->partial = true;
            cast->horizon = TW_MIN(cast->horizon, in_turn ? end : start);
            return TKW_NEVER;
        }
        const tkw_action_info info = tkw_action_get(cast->world, action);
        const uint32_t own = info.desc.lanes ? info.desc.lanes : 1;
        tkw_time begins = in_turn ? end : start;
        for (unsigned lane = 0; lane < LANES; lane++)
            if (own >> lane & 1) begins = TW_MAX(begins, blocked[lane]);
        const tkw_time ends = foresee(cast, &info, begins, lanes ? lanes : own, depth + 1);
        for (unsigned lane = 0; info.desc.blocking && lane < LANES; lane++)
            if (own >> lane & 1) blocked[lane] = ends;
        end = kind == TKW_ACTION_RACE ? TW_MIN(end, ends) : TW_MAX(end, ends);
        action = info.next;
    }
    if (kind == TKW_ACTION_RACE) cut_short(cast, listed, end);
    return end;
}

/* Returns when it ends. */
static tkw_time foresee(forecast *cast, const tkw_action_info *info, tkw_time start, uint32_t lanes,
                        int depth)
{
    const tkw_action_kind kind = info->desc.kind;
    tkw_time end = kind > TKW_ACTION_REPEAT
                       ? foresee_leaf(cast, info, start, lanes)
                       : foresee_list(cast, kind, info->first, start, lanes, depth);
    for (int64_t round = 0; kind == TKW_ACTION_REPEAT && round < info->desc.count; round++) {
        if (end > cast->within || !info->pattern.generation) return TKW_NEVER;
        end = foresee_list(cast, kind, info->pattern, end, lanes, depth);
    }
    return info->state == TKW_ACTION_PAUSED || info->desc.keep_open ? TKW_NEVER : end;
}

static json_t *describe_list(tkw_world *world, tkw_action list, tkw_time within)
{
    const tkw_action_info info = tkw_action_get(world, list);
    forecast cast = {.world = world,
                     .actions = json_array(),
                     .within = within,
                     .owner = info.owner,
                     .doom = TKW_NEVER,
                     .horizon = TKW_NEVER};
    foresee(&cast, &info, 0, 0, 0);
    cut_short(&cast, 0, cast.doom);
    json_t *json = json_object();
    twi_set(&json, "owner", twi_reference(world, info.owner));
    twi_set(&json, "actions", cast.actions);
    twi_set(&json, "partial", json_boolean(cast.partial));
    twi_set(&json, "known_until",
            twi_seconds(cast.horizon <= cast.doom ? cast.horizon : TKW_NEVER));
    return json;
}

void twi_set_lanes(json_t **json, tkw_world *world, tkw_entity owner, tkw_time within)
{
    tkw_action lists[MOST_LISTS] = {tkw_actions_of(world, owner)};
    const size_t count =
        owner.generation ? lists[0].generation != 0 : tkw_world_actions(world, lists, MOST_LISTS);
    json_t *described = json_array();
    for (size_t i = 0; i < TW_MIN(count, MOST_LISTS); i++)
        twi_push(&described, describe_list(world, lists[i], within));
    twi_set(json, "list_count", twi_count(count));
    twi_set(json, "lists", described);
}
