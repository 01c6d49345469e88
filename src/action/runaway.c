#include "action/runaway.h"

#include "action/ending.h"
#include "world/hook.h"
#include "world/report.h"

/* What a turn may do beyond one thing for each action that it began with. */
enum { SPARE_WORK = 1 << 20, WORK_PER_ACTION = 16 };

/* A chain that leaves fewer entities and actions than this behind is only long, and may go on. */
enum { HARMLESS_GROWTH = 1 << 14 };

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
    budget->runaway =
        budget->deep && count_population(actions) > budget->population + HARMLESS_GROWTH;
    tw_fail_step(actions->world, TKW_ERROR_LIMIT,
                 "tkw_step: actions have kept %s; look for a chain of them that takes no time",
                 budget->runaway
                     ? "making more actions and entities, so those actions are cancelled"
                     : "making work for each other, so the rest is put off to the next step");
}

bool tw_budget_allows(tw_actions *actions, const tw_act *act)
{
    tw_budget *budget = &actions->budget;
    if (budget->spent) return false;
    const bool deep = act->depth > TW_FREE_ROUNDS;
    budget->deep |= deep;
    if (++budget->work > budget->most_work ||
        (deep && tw_things_made(actions->world) > budget->spawn_limit))
        spend_budget(actions);
    return !budget->spent;
}

/* The turn is over, so what a callback makes meanwhile has no depth, and is left for the next. */
void tw_cut_off_runaway(tw_actions *actions)
{
    const tw_table *table = actions->table;
    for (uint32_t index = 1; index < table->acts.count; index++) {
        const tw_act *act = tw_see(table, index);
        if (act->life && act->life < TW_ENDING && !act->dormant && tw_depth_of(table, act))
            tw_end(actions, index, TW_IS_CANCELLED);
    }
}
