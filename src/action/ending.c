#include "action/ending.h"

#include "action/tween.h"
#include "action/wait.h"

static void stop(tw_actions *actions, uint32_t index, tw_fate fate)
{
    tw_table *table = actions->table;
    tw_act *act = tw_at(table, index);
    if (act->spec.kind == TKW_ACTION_TWEEN && act->life != TW_UNSTARTED)
        act->changed =
            fate == TW_COMPLETES ? tw_tween_arrive(actions, act) : tw_tween_catch_up(actions, act);
    if (act->wait) tw_disarm(table, index, tw_moment_for(actions, act));
    tw_unmark(table, index);
    if (tw_answers_to_label(act)) tw_unlist_label(table, index);
    act->life = TW_ENDING;
    act->fate = (uint8_t)fate;
    if (table->keys.count) tw_release_waiters(table, tw_action_key(tw_action_at(table, index)));
}

/* Those that an outer call is ending are left to it. */
static uint32_t first_not_ending(tw_table *table, uint32_t index)
{
    while (index && tw_at(table, index)->life >= TW_ENDING) {
        const uint32_t next = tw_at(table, index)->next;
        tw_delist(table, index);
        index = next;
    }
    return index;
}

static void append(const tw_table *table, tw_ending *ending, uint32_t index)
{
    *(ending->first ? &tw_at(table, ending->last)->rings[TW_WAITING].next : &ending->first) = index;
    ending->last = index;
}

void tw_doom(tw_actions *actions, tw_ending *ending, uint32_t index, tw_fate fate)
{
    tw_table *table = actions->table;
    const tw_act *top = tw_at(table, index);
    ending->owner = top->owner;
    if (!top->list) {
        *tw_list_of(actions, top->owner) = 0;
    } else if (fate == TW_COMPLETES && tw_at(table, top->list)->spec.kind == TKW_ACTION_RACE) {
        tw_at(table, top->list)->fate = TW_COMPLETES;
        tw_mark_first(table, top->list);
    }

    stop(actions, index, fate);
    for (uint32_t list = index, at = top->first;;) {
        if ((at = first_not_ending(table, at))) {
            stop(actions, at, TW_IS_CANCELLED);
            list = at;
            at = tw_at(table, at)->first;
            continue;
        }
        append(table, ending, list);
        if (list == index) return;
        at = tw_at(table, list)->next;
        list = tw_at(table, list)->list;
    }
}

static void call_finish(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    const tkw_action_type *type = act->begun ? tw_type_for(actions, &act->spec) : NULL;
    if (!type || !type->finish) return;
    tkw_ctx ctx = tw_context(actions, act, type);
    tw_pin(actions, index);
    type->finish(&ctx, tw_action_at(actions->table, index), tw_target(act),
                 act->fate == TW_COMPLETES);
    tw_unpin(actions, index);
}

/* One callback at a time, so that one which destroys the owner can go on from where this is. */
static void tell_the_rest(tw_actions *actions, tw_ending *ending)
{
    tw_table *table = actions->table;
    for (uint32_t index; (index = ending->first);) {
        tw_act *act = tw_at(table, index);
        const int told = act->told++;
        if (told == 0 && (act->changed || act->begun)) {
            (act->changed ? tw_tween_touch : call_finish)(actions, index);
        } else if (told == 1) {
            tw_give_signal(actions, index,
                           act->fate == TW_COMPLETES ? TKW_SIGNAL_COMPLETED : TKW_SIGNAL_CANCELLED);
        } else if (told == 2) {
            tw_give_signal(actions, index, TKW_SIGNAL_FINISHED);
        } else if (told > 2 || !act->spec.listener) {
            ending->first = act->rings[TW_WAITING].next;
            tw_delist(table, index);
            act->life = TW_GONE;
            if (!act->pins) tw_give_act(table, actions->allocator, index);
        }
    }
}

void tw_tell(tw_actions *actions, tw_ending *ending)
{
    ending->outer = actions->endings;
    actions->endings = ending;
    tell_the_rest(actions, ending);
    actions->endings = ending->outer;
    tw_ask_for_turn(actions);
}

void tw_end_action(tw_actions *actions, uint32_t index, tw_fate fate)
{
    tw_ending ending = {0};
    tw_doom(actions, &ending, index, fate);
    tw_tell(actions, &ending);
}

void tw_end_all_of(tw_actions *actions, tkw_entity owner)
{
    for (tw_ending *ending = actions->endings; ending; ending = ending->outer)
        if (tw_same(ending->owner, owner)) tell_the_rest(actions, ending);
    const uint32_t *list = tw_list_of(actions, owner);
    if (list && *list) tw_end_action(actions, *list, TW_IS_CANCELLED);
    tw_ask_for_turn(actions);
}
