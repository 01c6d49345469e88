/* Tweens: finding their fields, and writing them. */
#ifndef TW_ACTION_TWEEN_H
#define TW_ACTION_TWEEN_H

#include "action/actions.h"

/* A step moves the tweens only after it has woken the actions that are due. So before one of those
 * acts, this moves the tweens of its target to the moment that it acts at. It runs no callback. */
void tw_tweens_move_along(tw_actions *actions, const tw_act *act);

/* Notes that the clocks have moved on, and the tweens have not. */
void tw_tweens_begin_step(tw_actions *actions);

/* For each tween that has just been put on the wheel. */
void tw_tween_armed(tw_actions *actions, uint32_t index);

/* Fixes both ends of a tween that is starting. False, and logs why, if its field is not there. */
bool tw_tween_begin(const tw_actions *actions, tw_act *act);

bool tw_tween_has_field(const tw_actions *actions, const tw_act *act);

/* Each of these writes a tween's field, and returns whether that changed it. The first is for one
 * that has just been armed. The second is for one that stops between the ends of two steps, and
 * leaves alone a field that something else has written. */
bool tw_tween_show(const tw_actions *actions, const tw_act *act);
bool tw_tween_catch_up(const tw_actions *actions, const tw_act *act);
bool tw_tween_arrive(const tw_actions *actions, const tw_act *act);

/* Tells whatever wants to know of such a change. */
void tw_tween_touch(tw_actions *actions, uint32_t index);

/* Moves a track's running tweens to `now`, and marks those that have lost their fields as
 * cancelled. The second then tells of the changes. */
void tw_tweens_write(tw_actions *actions, uint32_t track, tkw_time now);
void tw_tweens_touch(tw_actions *actions, uint32_t track);

#endif
