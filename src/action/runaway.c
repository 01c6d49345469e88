#include "action/runaway.h"

#include "action/ending.h"
#include "action/names.h"
#include "base/hash.h"
#include "prefabs/prefab.h"
#include "world/hook.h"
#include "world/report.h"

/* What a turn may do beyond one thing for each action that it began with. */
enum { SPARE_WORK = 1 << 20, WORK_PER_ACTION = 16 };

/* A chain that leaves fewer entities and actions than this behind is only long, and may go on. */
enum { HARMLESS_GROWTH = 1 << 14 };

/* How far up a repeat is looked for. The bound keeps deep nesting from costing its square. */
enum { MOST_LISTS_TO_ROOT = 64 };

static uint64_t count_actions(const tw_table *table)
{
    return table->acts.count - table->free_count;
}

static uint64_t count_population(const tw_actions *actions)
{
    return actions->world->alive + count_actions(actions->table);
}

uint8_t tw_depth_for_new(const tw_actions *actions, const tw_act *list)
{
    if (!actions->in_turn) return 0;
    if (list->spec.kind == TKW_ACTION_REPEAT) return tw_depth_of(actions->table, list);
    return (uint8_t)TW_MIN(actions->depth + 1, UINT8_MAX);
}

/* The outermost repeat around an action, or else the action. */
static uint32_t root_around(const tw_table *table, uint32_t index)
{
    uint32_t list = tw_see(table, index)->list;
    for (int i = 0; list && i < MOST_LISTS_TO_ROOT; i++, list = tw_see(table, list)->list)
        if (tw_see(table, list)->spec.kind == TKW_ACTION_REPEAT) index = list;
    return index;
}

tkw_action tw_root_for_new(const tw_actions *actions, const tw_act *list)
{
    const tw_table *table = actions->table;
    if (list->spec.kind == TKW_ACTION_REPEAT) return list->root;
    if (actions->depth || !tw_act_of(table, actions->cause)) return actions->cause;
    return tw_action_at(table, root_around(table, actions->cause.index));
}

void tw_budget_begin(tw_actions *actions)
{
    actions->budget =
        (tw_budget){.most_work = SPARE_WORK + WORK_PER_ACTION * count_actions(actions->table),
                    .spawn_limit = tw_spawn_limit(actions->world),
                    .population = count_population(actions)};
}

static TW_COLD void spend_budget(tw_actions *actions)
{
    tw_budget *budget = &actions->budget;
    budget->spent = true;
    budget->runaway = (budget->deep || budget->self_spawns > HARMLESS_GROWTH) &&
                      count_population(actions) > budget->population + HARMLESS_GROWTH;
    tw_fail_step(actions->world, TKW_ERROR_LIMIT,
                 "tkw_step: actions have kept %s; look for a chain of them that takes no time",
                 budget->runaway
                     ? "making more actions and entities, so those actions are cancelled"
                     : "making work for each other, so the rest is put off to the next step");
}

static bool spawns_itself(const tw_actions *actions, const char *name)
{
    const tw_prefab *prefab = name ? tw_find_prefab(actions->world, name) : NULL;
    for (uint32_t at = 0; prefab && at < prefab->script.count; at++) {
        const tkw_action_desc *desc = &prefab->script.at[at];
        if (desc->kind == TKW_ACTION_SPAWN && strcmp(desc->name, name) == 0) return true;
    }
    return false;
}

/* A chain can be so wide that it spends the budget before it is deep. Only a turn that has done
 * much work looks for one. */
static TW_COLD void note_late_spawn(tw_actions *actions, const tw_act *act)
{
    const tw_table *table = actions->table;
    if (!spawns_itself(actions, tw_recall(actions, act->spec.name))) return;
    actions->budget.self_spawns++;
    actions->budget.self_spawner =
        tw_depth_of(table, act)
            ? act->root
            : tw_action_at(table, root_around(table, (uint32_t)(act - table->acts.at)));
}

bool tw_budget_allows(tw_actions *actions, const tw_act *act)
{
    tw_budget *budget = &actions->budget;
    if (budget->spent) return false;
    const bool deep = act->depth > TW_FREE_ROUNDS;
    budget->deep |= deep;
    if (budget->work > SPARE_WORK / 2 && act->spec.kind == TKW_ACTION_SPAWN)
        note_late_spawn(actions, act);
    if (++budget->work > budget->most_work ||
        (deep && tw_things_made(actions->world) > budget->spawn_limit))
        spend_budget(actions);
    return !budget->spent;
}

static bool can_be_cancelled(const tw_act *act)
{
    return act->life && act->life < TW_ENDING && !act->dormant;
}

/* Gives an action a depth, so that it is cancelled with the chain. */
static void add_to_chain(const tw_table *table, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    act->turn = table->turn;
    act->depth = 1;
}

/* Whether it is a deep action that the budget has stopped. */
static bool is_tip_of_runaway(const tw_table *table, const tw_act *act)
{
    return act->wait == TW_PARKED && tw_depth_of(table, act) > TW_FREE_ROUNDS;
}

/* A hash of what a repeat does, if it spawns and calls nothing; otherwise zero. A call can do
 * something else for each owner, so one that has run away tells nothing of the others. */
static uint64_t spawner_hash(const tw_table *table, const tw_act *repeat)
{
    if (repeat->spec.kind != TKW_ACTION_REPEAT) return 0;
    uint64_t hash = 0;
    bool spawns = false;
    for (uint32_t at = repeat->first; at; at = tw_walk_on(table, at, repeat->first)) {
        const tw_spec *spec = &tw_see(table, at)->spec;
        if (spec->kind == TKW_ACTION_CALL) return 0;
        spawns |= spec->kind == TKW_ACTION_SPAWN;
        hash = tw_hash_word(tw_hash_word(tw_hash_word(hash, spec->kind), spec->type), spec->name);
    }
    return spawns ? hash | 1 : 0;
}

/* The first root uses up the whole budget, so the other instances of its prefab have not run away
 * yet. Each of them would do so in a step of its own. */
static void add_equal_spawners(const tw_table *table, uint64_t spawner)
{
    for (uint32_t index = 1; index < table->acts.count; index++) {
        const tw_act *act = tw_see(table, index);
        if (can_be_cancelled(act) && !tw_depth_of(table, act) &&
            act->spec.kind == TKW_ACTION_REPEAT && root_around(table, index) == index &&
            spawner_hash(table, act) == spawner)
            add_to_chain(table, index);
    }
}

/* Adds a root if it can act again. The first that is a spawner sets `spawner`. */
static void add_root(const tw_table *table, tkw_action root, uint64_t *spawner)
{
    const tw_act *act = tw_lives(table, root) ? tw_see(table, root.index) : NULL;
    if (!act || tw_depth_of(table, act) ||
        (act->spec.kind != TKW_ACTION_REPEAT && act->spec.kind != TKW_ACTION_CALL))
        return;
    add_to_chain(table, root.index);
    if (!*spawner) *spawner = spawner_hash(table, act);
}

static void add_roots(const tw_table *table, const tw_budget *budget)
{
    uint64_t spawner = 0;
    for (uint32_t index = 1; index < table->acts.count; index++)
        if (is_tip_of_runaway(table, tw_see(table, index)))
            add_root(table, tw_see(table, index)->root, &spawner);
    if (budget->self_spawns > HARMLESS_GROWTH) add_root(table, budget->self_spawner, &spawner);
    if (spawner) add_equal_spawners(table, spawner);
}

/* The turn is over, so what a callback makes meanwhile has no depth, and is left for the next. */
void tw_cut_off_runaway(tw_actions *actions)
{
    const tw_table *table = actions->table;
    add_roots(table, &actions->budget);
    for (uint32_t index = 1; index < table->acts.count; index++) {
        const tw_act *act = tw_see(table, index);
        if (can_be_cancelled(act) && tw_depth_of(table, act))
            tw_end_action(actions, index, TW_IS_CANCELLED);
    }
}
