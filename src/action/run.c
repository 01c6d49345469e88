/* Running actions: starting and stopping those that are marked, and waking those that are due. */
#include "action/ending.h"
#include "action/names.h"
#include "action/perform.h"
#include "action/runaway.h"
#include "action/tween.h"
#include "action/wait.h"
#include "world/hook.h"
#include "world/report.h"

static void begin_turn(tw_actions *actions)
{
    actions->table->turn++;
    actions->in_turn = true;
    tw_budget_begin(actions);
}

static void end_turn(tw_actions *actions)
{
    actions->in_turn = false;
    if (actions->budget.runaway) tw_cut_off_runaway(actions);
}

/* Whether an action can act now. If not, it is parked. Once the budget is spent, only those that
 * have done nothing in this turn can, so a chain that never ends holds up no other. */
static bool admit(tw_actions *actions, uint32_t index)
{
    tw_table *table = actions->table;
    tw_act *act = tw_at(table, index);
    if (act->turn == table->turn && !tw_budget_allows(actions, act)) {
        tw_park(actions, index);
        return false;
    }
    if (!tw_is_list(act->spec.kind) || act->life != TW_GOING) tw_note_turn(table, act);
    if (tw_reserve_wait(table, actions->allocator, index)) return true;
    tw_put_off(actions, index, TKW_ERROR_MEMORY);
    return false;
}

static void set_going(tw_actions *actions, uint32_t index)
{
    tw_table *table = actions->table;
    tw_act *act = tw_at(table, index);
    const bool starts = act->life == TW_UNSTARTED;
    if (starts && act->list && tw_clock_of(actions, tw_track_of(table, act))->state->paused) {
        tw_park(actions, index);
        return;
    }
    if (!admit(actions, index)) return;
    tw_tweens_move_along(actions, act);
    if (starts && !tw_prepare(actions, act)) {
        tw_end_action(actions, index, TW_IS_CANCELLED);
        return;
    }
    act->life = TW_GOING;
    for (uint32_t at = tw_first_in(table, act); at; at = tw_at(table, at)->next) {
        const tw_act *inner = tw_at(table, at);
        if (inner->blocked == TKW_ALL_LANES) break;
        if (!(inner->blocked & inner->spec.lanes)) tw_mark(table, at);
    }
    if (tw_give_signal(actions, index, starts ? TKW_SIGNAL_STARTED : TKW_SIGNAL_RESUMED))
        tw_perform(actions, index);
}

static void halt(tw_actions *actions, uint32_t index)
{
    tw_table *table = actions->table;
    tw_act *act = tw_at(table, index);
    const bool changed = act->spec.kind == TKW_ACTION_TWEEN && tw_tween_catch_up(actions, act);
    tw_disarm(table, index, tw_moment_for(actions, act));
    if (act->life != TW_GOING) return;
    act->life = TW_HALTED;
    for (uint32_t at = act->last; at; at = tw_at(table, at)->previous)
        if (tw_at(table, at)->life == TW_GOING || tw_at(table, at)->wait) tw_mark_first(table, at);

    const tkw_action action = tw_action_at(table, index);
    if (changed) tw_tween_touch(actions, index);
    if (tw_lives(table, action)) tw_give_signal(actions, index, TKW_SIGNAL_PAUSED);
}

static bool may_run(const tw_actions *actions, const tw_act *act)
{
    if (act->spec.options & TW_PAUSED_ITSELF || act->blocked & act->spec.lanes) return false;
    return act->list ? tw_at(actions->table, act->list)->life == TW_GOING
                     : !tw_is_disabled(actions->world, act->owner);
}

/* Brings an action into line with its list, its lanes and its fate. */
static void look_at(tw_actions *actions, uint32_t index)
{
    const tw_act *act = tw_at(actions->table, index);
    tw_note_maker(actions, index);
    if (!may_run(actions, act))
        halt(actions, index);
    else if (act->life == TW_GOING && act->fate)
        tw_end_action(actions, index, act->fate);
    else if (act->life != TW_GOING && !act->wait)
        set_going(actions, index);
    else if (!act->wait && tw_is_list(act->spec.kind))
        tw_perform(actions, index);
}

/* What one action marks is seen to before the next, so a list's actions go depth first. */
static void look_at_marked(tw_actions *actions)
{
    tw_table *table = actions->table;
    while (table->marked || table->queued) {
        tw_ring_splice(table, TW_MARKED, &table->queued, &table->marked);
        const uint32_t index = table->queued;
        tw_unmark(table, index);
        look_at(actions, index);
    }
}

static void take_turn_at_boundary(tkw_world *world)
{
    tw_actions *actions = world->actions;
    if (!actions->table->marked) return;
    begin_turn(actions);
    look_at_marked(actions);
    end_turn(actions);
}

/* What an action waited for has come, at `moment`. Then comes all that follows at that moment. */
static void wake(tw_actions *actions, const tw_clock *clock, uint32_t index, tkw_time moment)
{
    actions->clock = clock;
    actions->moment = TW_MIN(moment, clock->state->now);
    tw_disarm(actions->table, index, moment);
    const tw_act *act = tw_at(actions->table, index);
    tw_note_maker(actions, index);
    tw_tweens_move_along(actions, act);
    const bool ends = !act->spec.left &&
                      (act->spec.kind == TKW_ACTION_WAIT || act->spec.kind == TKW_ACTION_TWEEN);
    if (act->life != TW_GOING)
        look_at(actions, index);
    else if (ends || admit(actions, index))
        tw_perform(actions, index);
    look_at_marked(actions);
    actions->clock = NULL;
}

/* Callbacks can move the tracks, so each of these finds its own anew. */
static tw_track *track_at(const tw_actions *actions, uint32_t track)
{
    return &actions->table->tracks.at[track];
}

static void wake_due(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    for (;;) {
        tw_wheel *wheel = &track_at(actions, track)->wheel;
        if (!tw_wheel_advance(wheel, actions->allocator, clock->state->now)) break;
        if (!tw_wheel_has_due(wheel)) return;
        const tw_deadline deadline = tw_wheel_take(wheel);
        wake(actions, clock, deadline.id, deadline.due);
    }
    if (actions->world->step_failure != TKW_ERROR_MEMORY)
        tw_fail_step(actions->world, TKW_ERROR_MEMORY,
                     "tkw_step: out of memory, so some actions are put off to the next step");
}

static void begin_step(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    (void)clock;
    tw_track *own = track_at(actions, track);
    own->steps += own->counting > 0;
    tw_ring_splice(actions->table, TW_WAITING, &own->polled, &own->resting);
}

static void wake_sleepers(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    const tw_table *table = actions->table;
    for (uint32_t index; (index = track_at(actions, track)->parked) &&
                         tw_at(table, index)->order < actions->first_order;)
        wake(actions, clock, index, tw_at(table, index)->moment);
    wake_due(actions, clock, track);

    if (!track_at(actions, track)->counting) return;
    const uint64_t key = tw_step_key(track_at(actions, track), track_at(actions, track)->steps);
    for (uint32_t index; (index = tw_first_waiter(table, key)) &&
                         tw_at(table, index)->order < actions->first_order;)
        wake(actions, clock, index, clock->state->now);
}

static void write_tweens(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    tw_tweens_write(actions, track, clock->state->now);
}

static void touch_tweens(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    (void)clock;
    tw_tweens_touch(actions, track);
}

static void wake_polled(tw_actions *actions, const tw_clock *clock, uint32_t track)
{
    for (uint32_t index; (index = track_at(actions, track)->polled);) {
        wake(actions, clock, index, clock->state->now);
        wake_due(actions, clock, track);
    }
}

/* In the order of the clocks, since that of the tracks is not simulation state. */
static void for_each_track(tw_actions *actions,
                           void (*visit)(tw_actions *, const tw_clock *, uint32_t))
{
    const tw_clocks *clocks = actions->world->clocks;
    for (uint32_t i = 0, track, found = 0;
         found < actions->table->tracks.count && i < clocks->all.count; i++) {
        const tw_clock *clock = clocks->all.at[i];
        if (!tw_find_track(actions->table, clock->name_hash, &track)) continue;
        found++;
        if (clock->ticked) visit(actions, clock, track);
    }
}

static void run_in_step(tkw_world *world)
{
    tw_actions *actions = world->actions;
    begin_turn(actions);
    actions->first_order = actions->table->orders;
    tw_tweens_begin_step(actions);
    for_each_track(actions, begin_step);
    look_at_marked(actions);
    for_each_track(actions, wake_sleepers);

    for_each_track(actions, write_tweens);
    actions->tweens_behind = false;
    actions->tweens_ahead = true;
    tw_forget_maker(actions);
    for_each_track(actions, touch_tweens);
    look_at_marked(actions);
    for_each_track(actions, wake_polled);
    actions->tweens_ahead = false;
    end_turn(actions);
    actions->plan.count = 0;
    tw_tidy_names(actions);
}

static void hear_event(tkw_world *world, const tw_store *event, tkw_entity target)
{
    tw_table *table = world->actions->table;
    if (!table->keys.count) return;
    if (target.index) tw_release_waiters(table, tw_event_key(event->name_hash, target));
    tw_release_waiters(table, tw_event_key(event->name_hash, (tkw_entity){0, 0}));
    tw_ask_for_turn(world->actions);
}

static bool awaits_events(const tkw_world *world)
{
    return world->actions->table->keys.count != 0;
}

static tkw_time until_due(tkw_world *world)
{
    tw_actions *actions = world->actions;
    tkw_time until = TKW_NEVER;
    for (uint32_t i = 0; i < actions->table->tracks.count; i++) {
        tw_track *track = track_at(actions, i);
        const tw_clock *clock = tw_clock_of(actions, track);
        const tkw_time due =
            track->parked ? 0 : tw_wheel_earliest(&track->wheel, actions->allocator);
        const tkw_time step = tw_clock_step_for(clock, tw_time_left(clock->state->now, due));
        until = TW_MIN(until, step);
    }
    return until;
}

static bool wants_every_step(const tkw_world *world)
{
    const tw_actions *actions = world->actions;
    for (uint32_t i = 0; i < actions->table->tracks.count; i++) {
        const tw_track *track = track_at(actions, i);
        if ((track->resting || track->counting || track->tweens.count > track->holes) &&
            !tw_clock_of(actions, track)->state->paused)
            return true;
    }
    return false;
}

static bool boundary(tkw_world *world, const tw_rounds *rounds)
{
    (void)rounds;
    take_turn_at_boundary(world);
    return true;
}

const tw_module tw_running_actions_module = {.closing = tw_actions_close,
                                             .clocks_moved = run_in_step,
                                             .boundary = boundary,
                                             .until_due = until_due,
                                             .wants_every_step = wants_every_step,
                                             .event_delivered = hear_event,
                                             .awaits_events = awaits_events,
                                             .trim = tw_actions_trim,
                                             .saving = tw_drop_unused_names,
                                             .name = "actions",
                                             .starts_off = true};
