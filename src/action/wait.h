/* Filing an action under what it waits for, so that nothing has to look at it until then. */
#ifndef TW_ACTION_WAIT_H
#define TW_ACTION_WAIT_H

#include "action/table.h"

/* After this, the action can be armed once in any way that its kind has. */
bool tw_reserve_wait(tw_table *table, const tkw_allocator *allocator, uint32_t index);

/* The action's .moment must be set. One that is polled waits for the next step. */
void tw_arm(tw_table *table, uint32_t index, tw_wait wait);

/* The same, by the .wait and the .order that it has. Those of one ring must come in order. */
void tw_file(tw_table *table, uint32_t index);

/* Has one that has just been armed as polled wait only for the end of this step. */
void tw_poll_soon(tw_table *table, uint32_t index);

/* Takes it out of whatever it waits for, and charges it the time or the steps up to `moment`. */
void tw_disarm(tw_table *table, uint32_t index, tkw_time moment);

/* What would be left of it after that. */
int64_t tw_left_at(const tw_table *table, const tw_act *act, tkw_time moment);

static inline bool tw_is_running_tween(const tw_act *act)
{
    return act->wait == TW_ON_WHEEL && act->spec.kind == TKW_ACTION_TWEEN;
}

/* Whether it is in the ring of a key. */
static inline bool tw_has_key(const tw_act *act)
{
    return act->wait == TW_BY_KEY || tw_is_running_tween(act);
}

/* For a restore, which puts back actions with their rings. The first takes one out of the wheel,
 * the keys and the running tweens, and the second puts one into the first two of those. Running
 * tweens must then be listed in order of arming. */
void tw_unindex(tw_table *table, uint32_t index);
void tw_reindex(tw_table *table, uint32_t index);
void tw_list_tween(tw_table *table, uint32_t index);

uint64_t tw_step_key(const tw_track *track, int64_t steps);
uint64_t tw_event_key(uint64_t type, tkw_entity target);
uint64_t tw_action_key(tkw_action action);

/* A track's running tweens of one entity are filed under this too, in the order of their arming. */
uint64_t tw_tweens_key(const tw_track *track, tkw_entity target);

/* The first that waits under a key, or zero. */
uint32_t tw_first_waiter(const tw_table *table, uint64_t key);

/* The last moment within a step that a tween was moved to, or zero. The running tweens under one
 * key move together, so only the first of them has that moment as its .shown. */
tkw_time tw_last_moved(const tw_table *table, const tw_act *act);

/* Marks all that wait under a key as due to complete. */
void tw_release_waiters(tw_table *table, uint64_t key);

/* Closes the holes among a track's tweens, if they are many. */
void tw_pack_tweens(const tw_table *table, tw_track *track);

/* The moment at which a tween that is armed would have begun, had it never stopped. */
static inline tkw_time tw_tween_began(const tw_act *act)
{
    return act->moment - (act->spec.span - act->spec.left);
}

#endif
