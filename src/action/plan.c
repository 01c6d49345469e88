#include "action/plan.h"

#include "action/names.h"
#include "action/runaway.h"
#include "world/change.h"
#include "world/report.h"

enum { MOST_DRAFTS = 1000000 };

static tw_draft *add_draft(tw_actions *actions, uint32_t list)
{
    if (!TW_MAKE_ROOM(actions->allocator, actions->plan)) return NULL;
    TW_PUSH(actions->plan, (tw_draft){.list = list});
    return &actions->plan.at[actions->plan.count - 1];
}

static tkw_status plan_contents(tw_actions *actions, const tkw_action_desc *descs, size_t most,
                                uint32_t list, const tw_spec *defaults, const tw_setting *setting)
{
    for (size_t i = 0; i < most && descs[i].kind; i++) {
        if (actions->plan.count >= MOST_DRAFTS)
            return tw_fail(actions->world, TKW_ERROR_LIMIT,
                           "%s: the description has over a million actions; split it, or look for "
                           "a list that is in itself",
                           setting->call);
        tw_draft *draft = add_draft(actions, list);
        if (!draft) return tw_fail_memory(actions->world, setting->call, NULL);
        draft->spec = *defaults;
        const tkw_status status = tw_draw_up(actions, &descs[i], setting, draft);
        if (status) return status;
    }
    return TKW_OK;
}

static bool need_track(tw_actions *actions, uint64_t clock, uint32_t *track)
{
    return tw_need_track(actions->table, actions->allocator,
                         clock ? clock : actions->world->clocks->all.at[0]->name_hash, track);
}

tkw_status tw_plan(tw_actions *actions, const tkw_action_desc *descs, size_t most,
                   const tw_setting *setting)
{
    tw_spec defaults = {.lanes = TW_MAX(setting->lanes, 1), .target = setting->target};
    actions->plan.count = 0;
    if (!need_track(actions, setting->clock, &defaults.track))
        return tw_fail_memory(actions->world, setting->call, NULL);
    tkw_status status = plan_contents(actions, descs, most, 0, &defaults, setting);

    for (uint32_t at = 0; !status && at < actions->plan.count; at++) {
        const tw_draft *list = &actions->plan.at[at];
        const tkw_action_desc *contents = list->contents;
        if (!contents) continue;
        defaults = (tw_spec){.lanes = 1, .track = list->spec.track, .target = list->spec.target};
        if (list->spec.kind != TKW_ACTION_REPEAT) {
            status = plan_contents(actions, contents, SIZE_MAX, at + 1, &defaults, setting);
            continue;
        }
        tw_draft *pattern = add_draft(actions, at + 1);
        if (!pattern) return tw_fail_memory(actions->world, setting->call, NULL);
        pattern->spec = defaults;
        pattern->spec.kind = TW_PATTERN;
        pattern->contents = contents;
    }
    if (actions->texts.count) tw_tidy_names(actions);
    return status;
}

bool tw_plan_round(tw_actions *actions, uint32_t pattern)
{
    const tw_table *table = actions->table;
    actions->plan.count = 0;
    for (uint32_t list = 0; list <= actions->plan.count; list++) {
        const uint32_t original = list ? actions->plan.at[list - 1].original : pattern;
        for (uint32_t at = tw_at(table, original)->first; at; at = tw_at(table, at)->next) {
            tw_draft *draft = add_draft(actions, list);
            if (!draft) return false;
            draft->spec = tw_at(table, at)->spec;
            draft->source = draft->spec.value;
            draft->definition = draft->spec.definition;
            draft->original = at;
        }
    }
    return true;
}

/* Room for the plan and a list to hold it, and copies of its values. */
static tkw_status get_ready(tw_actions *actions)
{
    tw_table *table = actions->table;
    uint32_t labels = 0;
    for (uint32_t at = 0; actions->texts.count && at < actions->plan.count; at++)
        labels += actions->plan.at[at].spec.label != 0;
    if (!tw_reserve_acts(table, actions->allocator, (size_t)actions->plan.count + 1) ||
        (labels && !tw_map_reserve(&table->labels, actions->allocator, labels)))
        return TKW_ERROR_MEMORY;
    for (uint32_t at = 0; at < actions->plan.count; at++) {
        tw_draft *draft = &actions->plan.at[at];
        draft->spec.value = draft->source;
        draft->spec.definition = draft->definition;
        const tkw_status status = tw_own_value(table, actions->allocator, &draft->spec);
        if (!status) continue;
        while (at-- > 0)
            tw_drop_value(table, actions->allocator, &actions->plan.at[at].spec);
        return status;
    }
    return TKW_OK;
}

static void make(tw_actions *actions, uint32_t list, uint32_t previous)
{
    tw_table *table = actions->table;
    const tkw_entity owner = tw_at(table, list)->owner;
    const uint8_t depth = tw_depth_for_new(actions, tw_at(table, list));
    const tkw_action root =
        depth ? tw_root_for_new(actions, tw_at(table, list)) : (tkw_action){0, 0};
    for (uint32_t at = 0; at < actions->plan.count; at++) {
        tw_draft *draft = &actions->plan.at[at];
        draft->made = tw_take_act(actions->world, table, &draft->spec, owner);
        tw_at(table, draft->made)->depth = depth;
        tw_at(table, draft->made)->root = root;
        const uint32_t own = draft->list ? actions->plan.at[draft->list - 1].made : list;
        tw_enlist(table, own, draft->list ? tw_at(table, own)->last : previous, draft->made);
        const tw_act *act = tw_see(table, draft->made);
        if (tw_answers_to_label(act)) tw_list_label(table, draft->made);
        if (draft->list) continue;
        previous = draft->made;
        if (tw_at(table, list)->life == TW_GOING && !(act->blocked & act->spec.lanes))
            tw_mark(table, draft->made);
    }
    actions->budget.work += actions->plan.count;
    actions->world->other_work++;
    tw_ask_for_turn(actions);
}

tkw_status tw_enact(tw_actions *actions, uint32_t list, uint32_t previous)
{
    const tkw_status status = get_ready(actions);
    if (!status) make(actions, list, previous);
    return status;
}

tkw_status tw_fail_making(tkw_world *world, const char *call, tkw_status status)
{
    if (status == TKW_ERROR_MEMORY) return tw_fail_memory(world, call, NULL);
    return tw_fail(world, status, "%s: the copy hook of a value failed; nothing was changed", call);
}

tkw_status tw_enact_for(tw_actions *actions, const char *call, tkw_entity owner, bool at_front)
{
    tkw_world *world = actions->world;
    tw_table *table = actions->table;
    tw_spec own = {.kind = TKW_ACTION_PARALLEL, .lanes = 1};
    if (owner.index && !tw_need_owners(actions, call)) return TKW_ERROR_MEMORY;
    const bool room = need_track(actions, 0, &own.track) &&
                      (!owner.index || tw_reserve_quietly(world, owner, actions->owners));
    const tkw_status status = room ? get_ready(actions) : TKW_ERROR_MEMORY;
    if (status) return tw_fail_making(world, call, status);

    if (owner.index) (void)tw_add_quietly(world, owner, actions->owners);
    uint32_t *list = tw_list_of(actions, owner);
    if (!*list) tw_mark(table, *list = tw_take_act(world, table, &own, owner));
    make(actions, *list, at_front ? 0 : tw_at(table, *list)->last);
    return TKW_OK;
}
