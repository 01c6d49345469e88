/* Moving effects between the lists as steps end, are undone and are confirmed, and telling the
 * listeners. None of it needs memory. */
#include "effects/effect.h"
#include "persist/persist.h"
#include "world/hook.h"
#include "world/side.h"

typedef enum news { HEARD, CANCELLED, CONFIRMED } news;

static void move_first(tw_effect_list *from, tw_effect_list *to)
{
    tw_effect_insert(to, tw_effect_take(from, from->first), NULL);
}

static void add_to_past(tw_effects *effects, tw_effect *effect)
{
    const tw_effect *last = effects->past.last;
    effect->step_rank = last ? last->step_rank + (last->step != effect->step) : 0;
    tw_effect_insert(&effects->past, effect, NULL);
}

static void tell(tkw_world *world, const tw_effect *effect, news what)
{
    const tw_effect_listener *listener = tw_listener_of(world->effects, effect);
    if (!listener) return;
    tkw_effect_notice *const notices[] = {[HEARD] = listener->desc.heard,
                                          [CANCELLED] = listener->desc.cancelled,
                                          [CONFIRMED] = listener->desc.confirmed};
    if (!notices[what]) return;
    tw_enter_hook(world);
    tw_enter_side(world, true);
    notices[what](&(tkw_ctx){.world = world, .user = listener->desc.user, .now = tkw_now(world)},
                  &(tkw_effect){effect->id, effect->step, effect->entity, effect->value});
    tw_leave_side(world, true);
    tw_leave_hook(world);
}

/* False if the list is empty. */
static bool tell_last_news(tkw_world *world, tw_effect_list *list, news what)
{
    tw_effect *effect = tw_effect_take(list, list->first);
    if (!effect) return false;
    tell(world, effect, what);
    tw_effect_free(world, effect);
    return true;
}

static bool tell_unheard(tkw_world *world)
{
    const tw_effect *effect = world->effects->unheard;
    if (!effect) return false;
    world->effects->unheard = effect->next_unheard;
    tell(world, effect, HEARD);
    return true;
}

/* Inside a callback or a reload, the news waits. A listener may make more of it, and an effect is
 * always heard before it is confirmed. */
static void tell_listeners(tkw_world *world)
{
    tw_effects *effects = world->effects;
    if (world->callbacks || world->reloading) return;
    while (tell_last_news(world, &effects->cancelled, CANCELLED) || tell_unheard(world) ||
           tell_last_news(world, &effects->confirmed, CONFIRMED)) {
    }
}

static void confirm_before(tw_effects *effects, uint64_t step)
{
    effects->confirmed_steps = TW_MAX(effects->confirmed_steps, step);
    while (effects->past.first && effects->past.first->step < step)
        move_first(&effects->past, &effects->confirmed);
}

static void confirm_promised(tkw_world *world)
{
    confirm_before(world->effects, TW_MIN(world->effects->promised_steps, tkw_steps(world)));
}

/* This bounds the memory of a program that never confirms. A history that skips steps may reach
 * back without limit, so the number of steps that have effects is bounded too. A history that is
 * only lent to a supervisor does not count, as the program must act alike without it. */
static void confirm_out_of_reach(tkw_world *world)
{
    tw_effects *effects = world->effects;
    const tkw_history history =
        tw_history_is_programs(world) ? tkw_history_get(world) : (tkw_history){0};
    const tkw_snapshot *oldest = history.kept ? tkw_history_snapshot(world, history.back) : NULL;
    const uint64_t now = tkw_steps(world), reach = now - TW_MIN(now, TKW_EFFECT_STEPS);
    confirm_before(effects, oldest ? TW_MIN(reach, tkw_snapshot_steps(oldest)) : reach);

    const uint64_t most_steps = (uint64_t)history.kept + TKW_EFFECT_STEPS;
    const tw_effect_list *past = &effects->past;
    while (past->first && past->last->step_rank - past->first->step_rank >= most_steps)
        confirm_before(effects, past->first->step + 1);
}

/* Takes the fresh effects out of the world. Those of the set-up are the first. */
static tw_effect_list take_fresh(tw_effects *effects, tw_effect_list *from_set_up)
{
    tw_effect_list fresh = effects->fresh;
    effects->fresh = (tw_effect_list){0};
    effects->fresh_count = 0;
    while (fresh.first && fresh.first->from_set_up)
        move_first(&fresh, from_set_up);
    return fresh;
}

/* Gives an id to each effect that has none, and adds it to the chain that ends at `end`. Returns
 * the new end. */
static tw_effect **chain_unheard(tw_effects *effects, const tw_effect_list *list, tw_effect **end)
{
    for (tw_effect *effect = list->first; effect; effect = effect->next) {
        if (effect->id) continue;
        effect->id = ++effects->last_id;
        *end = effect;
        end = &effect->next_unheard;
    }
    return end;
}

void tw_effects_step_ended(tkw_world *world)
{
    tw_effects *effects = world->effects;
    const uint64_t step = tkw_steps(world) - 1;
    tw_effect_list from_set_up = {0}, old = {0}, fresh = take_fresh(effects, &from_set_up);
    if (step < effects->confirmed_steps) tw_effects_free(world, &fresh);
    while (effects->rewound.first && effects->rewound.first->step <= step)
        move_first(&effects->rewound, &old);
    tw_match_effects(world, &old, &fresh);

    chain_unheard(effects, &fresh, chain_unheard(effects, &from_set_up, &effects->unheard));
    while (old.first)
        move_first(&old, &effects->cancelled);
    while (from_set_up.first)
        move_first(&from_set_up, &effects->confirmed);
    while (fresh.first)
        add_to_past(effects, tw_effect_take(&fresh, fresh.first));
    confirm_promised(world);
    confirm_out_of_reach(world);
    tell_listeners(world);
}

/* What was emitted since the last step is undone with the other changes since then. */
static void drop_fresh(tkw_world *world)
{
    tw_effects *effects = world->effects;
    for (; effects->fresh.last && !effects->fresh.last->from_set_up; effects->fresh_count--)
        tw_effect_free(world, tw_effect_take(&effects->fresh, effects->fresh.last));
}

void tw_effects_restored(tkw_world *world, const struct tkw_snapshot *image)
{
    (void)image;
    tw_effects *effects = world->effects;
    if (effects->migrating || world->persist->sync.replaying) return;
    drop_fresh(world);
    const uint64_t now = tkw_steps(world);
    tw_effect_list *past = &effects->past, *rewound = &effects->rewound;
    while (past->last && past->last->step >= now)
        tw_effect_insert(rewound, tw_effect_take(past, past->last), rewound->first);
    while (rewound->first && rewound->first->step < now)
        add_to_past(effects, tw_effect_take(rewound, rewound->first));
}

/* The coming steps are new ones, so nothing that was said of their numbers holds. */
void tw_effects_replay_ended(tkw_world *world)
{
    tw_effects *effects = world->effects;
    while (effects->rewound.first)
        move_first(&effects->rewound, &effects->cancelled);
    effects->promised_steps = TW_MIN(effects->promised_steps, tkw_steps(world));
    effects->confirmed_steps = TW_MIN(effects->confirmed_steps, tkw_steps(world));
    tell_listeners(world);
}

/* Nothing says that the loaded world's earlier steps were the ones that ran here. */
void tw_effects_loaded(tkw_world *world)
{
    tw_effects *effects = world->effects;
    for (; effects->fresh.first && effects->fresh.first->from_set_up; effects->fresh_count--)
        tw_effect_free(world, tw_effect_take(&effects->fresh, effects->fresh.first));
    while (effects->past.first)
        move_first(&effects->past, &effects->cancelled);
    tw_effects_replay_ended(world);
}

tkw_status tkw_confirm_steps(tkw_world *world, uint64_t steps)
{
    static const char call[] = "tkw_confirm_steps";
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (!status) status = tw_need_effects(world, call);
    if (status) return status;
    world->effects->promised_steps = TW_MAX(world->effects->promised_steps, steps);
    confirm_promised(world);
    tell_listeners(world);
    return TKW_OK;
}
