/* Looking at actions. Nothing here changes anything. */
#include "action/actions.h"
#include "action/names.h"
#include "action/wait.h"
#include "base/hash.h"

const char *tkw_action_kind_name(tkw_action_kind kind)
{
    static const char *const names[] = {
        "none",       "serial",     "parallel",   "race",     "repeat", "wait",
        "wait_steps", "wait_event", "wait_until", "wait_for", "tween",  "call",
        "set",        "add",        "remove",     "send",     "spawn",  "destroy"};
    _Static_assert(TW_LENGTH(names) == TW_PATTERN, "every kind has a name");
    return (unsigned)kind < TW_LENGTH(names) ? names[kind] : NULL;
}

tkw_action_desc tkw_action_with(tkw_action_desc action, tkw_action_desc options)
{
    if (options.lanes) action.lanes = options.lanes;
    if (options.clock) action.clock = options.clock;
    if (options.label) action.label = options.label;
    if (options.listener) action.listener = options.listener;
    if (!tw_is_none(options.target)) action.target = options.target;
    action.blocking |= options.blocking;
    action.paused |= options.paused;
    action.keep_open |= options.keep_open;
    action.attach |= options.attach;
    return action;
}

size_t tkw_world_action_types(const tkw_world *world, const char **names, size_t most)
{
    const size_t count = world->actions ? world->actions->types.count : 0;
    for (size_t i = 0; names && i < most && i < count; i++)
        names[i] = world->actions->types.at[i]->name;
    return count;
}

tkw_action tkw_actions_of(const tkw_world *world, tkw_entity owner)
{
    const uint32_t *list = world->actions ? tw_list_of(world->actions, owner) : NULL;
    return list ? tw_action_at(world->actions->table, *list) : (tkw_action){0, 0};
}

size_t tkw_world_actions(const tkw_world *world, tkw_action *lists, size_t most)
{
    const tw_table *table = world->actions ? world->actions->table : NULL;
    size_t count = 0;
    for (uint32_t index = 1; table && index < table->acts.count; index++) {
        const tw_act *act = tw_see(table, index);
        if (act->list || !act->life || act->life >= TW_ENDING) continue;
        if (lists && count < most) lists[count] = tw_action_at(table, index);
        count++;
    }
    return count;
}

tkw_action tkw_action_find(const tkw_world *world, tkw_entity owner, const char *label)
{
    const tkw_action list = tkw_actions_of(world, owner);
    if (!list.index || !label) return (tkw_action){0, 0};
    const tw_table *table = world->actions->table;
    return tw_action_at(table, tw_find_label(table, list.index, tw_hash_name(label)));
}

static tkw_action_state state_of(const tw_act *act)
{
    if (act->life >= TW_ENDING) return TKW_ACTION_ENDED;
    if (act->spec.options & TW_PAUSED_ITSELF) return TKW_ACTION_PAUSED;
    if (act->life == TW_UNSTARTED) return TKW_ACTION_PENDING;
    return act->life == TW_HALTED ? TKW_ACTION_HELD : TKW_ACTION_RUNNING;
}

static void describe(const tw_actions *actions, const tw_act *act, int64_t left,
                     tkw_action_desc *desc)
{
    const tw_spec *spec = &act->spec;
    const tw_store *store = tw_store_of(actions, spec);
    *desc = (tkw_action_desc){.kind = spec->kind,
                              .lanes = spec->lanes,
                              .blocking = spec->options & TW_BLOCKING,
                              .paused = spec->options & TW_PAUSED_ITSELF,
                              .clock = tw_clock_of(actions, tw_track_of(actions->table, act))->name,
                              .target = spec->target,
                              .label = tw_recall(actions, spec->label),
                              .listener = tw_recall(actions, spec->listener),
                              .keep_open = spec->options & TW_KEEP_OPEN,
                              .type = store ? store->type : NULL,
                              .value = spec->value,
                              .any_target = spec->options & TW_ANY_TARGET,
                              .attach = spec->options & TW_ATTACH};
    *(spec->kind == TKW_ACTION_TWEEN ? &desc->field : &desc->name) = tw_recall(actions, spec->name);
    if (spec->kind == TKW_ACTION_REPEAT || spec->kind == TKW_ACTION_WAIT_STEPS) desc->count = left;
    if (spec->kind == TKW_ACTION_WAIT_FOR && !desc->name) desc->other = spec->other;
    if (spec->kind != TKW_ACTION_WAIT && spec->kind != TKW_ACTION_TWEEN) return;
    desc->span = spec->span;
    desc->elapsed = spec->span - left;
    if (spec->kind == TKW_ACTION_WAIT) return;
    desc->way = spec->way;
    desc->ease = spec->ease;
    desc->from = spec->from;
    *(spec->way == TKW_WAY_BY ? &desc->by : &desc->to) = spec->to;
}

static tkw_time time_left(const tw_actions *actions, const tw_act *act, int64_t left)
{
    const unsigned kind = act->spec.kind;
    if (kind == TKW_ACTION_WAIT || kind == TKW_ACTION_TWEEN) return left;
    if (kind != TKW_ACTION_CALL) return kind > TKW_ACTION_CALL ? 0 : TKW_NEVER;
    const tkw_action_type *type = tw_type_for(actions, &act->spec);
    if (!type || !type->update) return 0;
    return left ? left : TKW_NEVER;
}

static tkw_action first_that_lives(const tw_table *table, uint32_t index)
{
    while (index && tw_see(table, index)->life >= TW_ENDING)
        index = tw_see(table, index)->next;
    return tw_action_at(table, index);
}

tkw_action_info tkw_action_get(const tkw_world *world, tkw_action action)
{
    const tw_actions *actions = world->actions;
    const tw_act *act = actions ? tw_act_of(actions->table, action) : NULL;
    if (!act || act->spec.kind == TW_PATTERN) return (tkw_action_info){0};
    const tw_table *table = actions->table;
    const int64_t left = tw_left_at(table, act, tw_moment_for(actions, act));
    const tw_act *list = tw_see(table, act->list);
    const uint32_t first = tw_first_in(table, act);
    tkw_action_info info = {
        .state = state_of(act),
        .left = time_left(actions, act, left),
        .owner = act->owner,
        .list = tw_action_at(table, list->spec.kind == TW_PATTERN ? list->list : act->list),
        .next = first_that_lives(table, act->next),
        .first = first_that_lives(table, first),
        .pattern =
            first_that_lives(table, first != act->first ? tw_see(table, act->first)->first : 0)};
    describe(actions, act, left, &info.desc);
    return info;
}
