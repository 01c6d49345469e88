#include "action/wait.h"

#include "base/hash.h"

static uint64_t key_of_three(uint64_t kind, uint64_t first, uint64_t second)
{
    const uint64_t key = tw_hash_word(tw_hash_word(tw_hash_word(0, kind), first), second);
    return key ? key : 1;
}

uint64_t tw_step_key(const tw_track *track, int64_t steps)
{
    return key_of_three(TKW_ACTION_WAIT_STEPS, track->clock, (uint64_t)steps);
}

uint64_t tw_event_key(uint64_t type, tkw_entity target)
{
    return key_of_three(TKW_ACTION_WAIT_EVENT, type,
                        (uint64_t)target.generation << 32 | target.index);
}

uint64_t tw_action_key(tkw_action action)
{
    return key_of_three(TKW_ACTION_WAIT_FOR, action.index, action.generation);
}

uint64_t tw_tweens_key(const tw_track *track, tkw_entity target)
{
    return key_of_three(TKW_ACTION_TWEEN, track->clock,
                        (uint64_t)target.generation << 32 | target.index);
}

static uint64_t key_of(const tw_table *table, const tw_act *act)
{
    const tw_spec *spec = &act->spec;
    if (spec->kind == TKW_ACTION_TWEEN)
        return tw_tweens_key(tw_track_of(table, act), tw_target(act));
    if (spec->kind == TKW_ACTION_WAIT_FOR) return tw_action_key(spec->other);
    if (spec->kind == TKW_ACTION_WAIT_STEPS)
        return tw_step_key(tw_track_of(table, act), tw_later(act->moment, spec->left));
    return tw_event_key(spec->type,
                        spec->options & TW_ANY_TARGET ? (tkw_entity){0, 0} : tw_target(act));
}

void tw_pack_tweens(const tw_table *table, tw_track *track)
{
    if (track->holes <= track->tweens.count / 4) return;
    uint32_t kept = 0, placed = 0;
    for (uint32_t at = 0; at < track->tweens.count; at++) {
        if (!track->tweens.at[at].act) continue;
        tw_at(table, track->tweens.at[at].act)->tween = kept;
        track->bindings.at[kept] = track->bindings.at[at];
        track->tweens.at[kept++] = track->tweens.at[at];
        placed += at < track->placed;
    }
    track->tweens.count = track->bindings.count = kept;
    track->placed = placed;
    track->holes = 0;
}

bool tw_reserve_wait(tw_table *table, const tkw_allocator *allocator, uint32_t index)
{
    const tw_act *act = tw_at(table, index);
    tw_track *track = tw_track_of(table, act);
    switch (act->spec.kind) {
    case TKW_ACTION_WAIT_STEPS:
    case TKW_ACTION_WAIT_EVENT:
    case TKW_ACTION_WAIT_FOR: return tw_map_reserve(&table->keys, allocator, 1);
    case TKW_ACTION_TWEEN:
        if (track->tweens.count == track->tweens.room) tw_pack_tweens(table, track);
        if (!TW_MAKE_ROOM(allocator, track->tweens) || !TW_MAKE_ROOM(allocator, track->bindings) ||
            !tw_map_reserve(&table->keys, allocator, 1))
            return false;
        break;
    case TKW_ACTION_WAIT:
    case TKW_ACTION_CALL: break;
    default: return true;
    }
    return tw_wheel_reserve(&track->wheel, allocator, index, (size_t)track->wheel.count + 1);
}

static void file_by_key(tw_table *table, uint32_t index)
{
    tw_slot *slot = tw_map_put(&table->keys, key_of(table, tw_at(table, index)));
    tw_ring_push(table, TW_WAITING, &slot->pair[0], index);
}

static tkw_time moved_with(const tw_act *first, const tw_act *act)
{
    return first->shown > act->moment ? first->shown : 0;
}

tkw_time tw_last_moved(const tw_table *table, const tw_act *act)
{
    if (!tw_is_running_tween(act)) return act->shown;
    return moved_with(tw_see(table, tw_first_waiter(table, key_of(table, act))), act);
}

/* A tween that leaves its ring takes its last moment with it, and leaves that of the others. */
static void hand_on_shown(const tw_table *table, uint32_t first, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    if (index == first) tw_at(table, act->rings[TW_WAITING].next)->shown = act->shown;
    act->shown = moved_with(tw_see(table, first), act);
}

static void unfile_by_key(tw_table *table, uint32_t index)
{
    const uint64_t key = key_of(table, tw_at(table, index));
    uint32_t *head = &tw_map_find(&table->keys, key)->pair[0];
    if (tw_is_running_tween(tw_see(table, index))) hand_on_shown(table, *head, index);
    tw_ring_remove(table, TW_WAITING, head, index);
    if (!*head) tw_map_erase(&table->keys, key);
}

static void put_on_wheel(tw_track *track, const tw_act *act, uint32_t index)
{
    const tkw_time due = tw_later(act->moment, act->spec.left);
    if (due != TKW_NEVER)
        tw_wheel_insert(&track->wheel, (tw_deadline){.due = due, .order = act->order, .id = index});
}

void tw_list_tween(tw_table *table, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    tw_track *track = tw_track_of(table, act);
    const tw_spec *spec = &act->spec;
    act->tween = track->tweens.count;
    TW_PUSH(track->tweens, ((tw_tween){.began = tw_tween_began(act),
                                       .rate = 1 / (double)spec->span,
                                       .from = spec->from,
                                       .change = spec->to - spec->from,
                                       .act = index}));
    TW_PUSH(track->bindings, (tw_binding){0});
}

static void unlist_tween(tw_track *track, const tw_act *act)
{
    track->tweens.at[act->tween] = (tw_tween){0};
    track->bindings.at[act->tween] = (tw_binding){0};
    track->holes++;
}

void tw_file(tw_table *table, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    tw_track *track = tw_track_of(table, act);
    switch (act->wait) {
    case TW_ON_WHEEL:
        put_on_wheel(track, act, index);
        if (act->spec.kind != TKW_ACTION_TWEEN) break;
        tw_list_tween(table, index);
        file_by_key(table, index);
        break;
    case TW_POLLED: tw_ring_push(table, TW_WAITING, &track->resting, index); break;
    case TW_PARKED: tw_ring_push(table, TW_WAITING, &track->parked, index); break;
    default: file_by_key(table, index); track->counting += act->spec.kind == TKW_ACTION_WAIT_STEPS;
    }
}

void tw_arm(tw_table *table, uint32_t index, tw_wait wait)
{
    tw_act *act = tw_at(table, index);
    assert(!act->wait);
    if (wait == TW_BY_KEY && act->spec.kind == TKW_ACTION_WAIT_STEPS) {
        tw_track *track = tw_track_of(table, act);
        act->moment = track->steps = track->counting ? track->steps : 0;
    }
    act->wait = (uint8_t)wait;
    act->order = table->orders++;
    tw_file(table, index);
}

void tw_poll_soon(tw_table *table, uint32_t index)
{
    tw_track *track = tw_track_of(table, tw_at(table, index));
    tw_ring_remove(table, TW_WAITING, &track->resting, index);
    tw_ring_push(table, TW_WAITING, &track->polled, index);
}

static void unfile(tw_table *table, tw_act *act, uint32_t index)
{
    tw_track *track = tw_track_of(table, act);
    if (act->wait == TW_ON_WHEEL) {
        tw_wheel_cancel(&track->wheel, index);
        if (act->spec.kind != TKW_ACTION_TWEEN) return;
        unlist_tween(track, act);
        unfile_by_key(table, index);
    } else if (act->wait == TW_BY_KEY) {
        unfile_by_key(table, index);
        track->counting -= act->spec.kind == TKW_ACTION_WAIT_STEPS;
    } else if (act->wait == TW_PARKED) {
        tw_ring_remove(table, TW_WAITING, &track->parked, index);
    } else {
        tw_ring_remove(table, TW_WAITING, track->polled == index ? &track->polled : &track->resting,
                       index);
    }
}

int64_t tw_left_at(const tw_table *table, const tw_act *act, tkw_time moment)
{
    if (act->wait == TW_BY_KEY && act->spec.kind == TKW_ACTION_WAIT_STEPS)
        moment = tw_track_of(table, act)->steps;
    else if (act->wait != TW_ON_WHEEL)
        return act->spec.left;
    if (act->spec.left == TKW_NEVER) return TKW_NEVER;
    return tw_time_left(tw_time_left(act->moment, moment), act->spec.left);
}

void tw_disarm(tw_table *table, uint32_t index, tkw_time moment)
{
    tw_act *act = tw_at(table, index);
    if (!act->wait) return;
    unfile(table, act, index);
    act->spec.left = tw_left_at(table, act, moment);
    if (act->spec.kind == TKW_ACTION_CALL && act->wait != TW_PARKED)
        act->spec.span = tw_later(act->spec.span, tw_time_left(act->moment, moment));
    act->wait = TW_NOWHERE;
    act->moment = 0;
    act->order = 0;
}

void tw_unindex(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    tw_track *track = tw_track_of(table, act);
    if (act->wait == TW_ON_WHEEL) tw_wheel_cancel(&track->wheel, index);
    if (tw_is_running_tween(act)) unlist_tween(track, act);
    if (tw_has_key(act) && tw_first_waiter(table, key_of(table, act)) == index)
        tw_map_erase(&table->keys, key_of(table, act));
}

/* A ring is in order of arming, so its first is the one that follows no earlier one. */
static void note_if_first(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    if (tw_see(table, act->rings[TW_WAITING].previous)->order >= act->order)
        tw_map_put(&table->keys, key_of(table, act))->pair[0] = index;
}

void tw_reindex(tw_table *table, uint32_t index)
{
    const tw_act *act = tw_see(table, index);
    if (act->wait == TW_ON_WHEEL) put_on_wheel(tw_track_of(table, act), act, index);
    if (!tw_has_key(act)) return;
    note_if_first(table, index);
    note_if_first(table, act->rings[TW_WAITING].next);
}

uint32_t tw_first_waiter(const tw_table *table, uint64_t key)
{
    const tw_slot *slot = table->keys.count ? tw_map_find(&table->keys, key) : NULL;
    return slot ? slot->pair[0] : 0;
}

void tw_release_waiters(tw_table *table, uint64_t key)
{
    for (uint32_t index; (index = tw_first_waiter(table, key));) {
        tw_disarm(table, index, 0);
        tw_at(table, index)->fate = TW_COMPLETES;
        tw_mark(table, index);
    }
}
