#include "action/kept.h"

#include "action/label.h"
#include "action/names.h"
#include "action/wait.h"

_Static_assert(offsetof(tw_spec, definition) - offsetof(tw_spec, value) ==
                   offsetof(tw_held_value, definition),
               "a spec's value is a tw_held_value");
_Static_assert(sizeof(tw_kept_act) * TW_ACTS_PER_GROUP <= TW_LARGEST_GROUP, "a group is too large");

uint32_t tw_count_acts(const void *state)
{
    return ((const tw_table *)state)->acts.count;
}

uint32_t tw_count_tracks(const void *state)
{
    return ((const tw_table *)state)->tracks.count;
}

void tw_get_act(const void *state, uint32_t index, void *item)
{
    const tw_act *act = tw_see(state, index);
    tw_kept_act *kept = item;
    if (!act->life) return;
    kept->clock = tw_track_of(state, act)->clock;
    memcpy(&kept->act, act, sizeof *act);
    kept->act.spec.track = kept->act.tween = 0;
}

void tw_get_free_slot(const void *state, uint32_t index, void *item)
{
    const tw_act *act = tw_see(state, index);
    if (index && !act->life)
        *(tw_kept_free_slot *)item = (tw_kept_free_slot){act->generation, act->next};
}

void tw_get_track(const void *state, uint32_t index, void *item)
{
    const tw_track *track = &((const tw_table *)state)->tracks.at[index];
    *(tw_kept_track *)item = (tw_kept_track){track->clock,  track->counting ? track->steps : 0,
                                             track->polled, track->resting,
                                             track->parked, track->counting};
}

static tw_kept_track kept_track(const tw_restoring *restoring, uint32_t index)
{
    tw_group_buffer buffer;
    const tw_kept_track *group =
        tw_delta_items(&restoring->deltas[TW_KEPT_TRACKS], index / TW_TRACKS_PER_GROUP, &buffer);
    return group[index % TW_TRACKS_PER_GROUP];
}

static uint32_t track_for(const tw_table *table, uint64_t clock)
{
    uint32_t track;
    (void)tw_find_track(table, clock, &track);
    return track;
}

static const tkw_allocator *allocator_for_values(const tw_restoring *restoring)
{
    return restoring->world ? &restoring->world->state->recycler.allocator : restoring->allocator;
}

static bool make_room_to_wait(tw_table *table, const tw_restoring *restoring,
                              const tw_kept_act *kept, uint32_t index)
{
    const tkw_allocator *allocator = restoring->allocator;
    tw_track *track = &table->tracks.at[track_for(table, kept->clock)];
    const size_t coming = ++track->incoming, most = restoring->deltas[TW_KEPT_ACTS].count;
    const size_t tweens = TW_MIN(track->tweens.count + coming, most);
    return tw_wheel_reserve(&track->wheel, allocator, index,
                            TW_MIN(track->wheel.count + coming, most)) &&
           (!tw_is_running_tween(&kept->act) || (TW_RESERVE(allocator, track->tweens, tweens) &&
                                                 TW_RESERVE(allocator, track->bindings, tweens)));
}

static tkw_status copy_value(tw_table *table, const tw_restoring *restoring, tw_spec spec)
{
    if (!spec.definition) return TKW_OK;
    if (!TW_MAKE_ROOM(restoring->allocator, table->incoming)) return TKW_ERROR_MEMORY;
    const tkw_status status = tw_own_value(table, allocator_for_values(restoring), &spec);
    if (!status) TW_PUSH(table->incoming, ((tw_held_value){spec.value, spec.definition}));
    return status;
}

static bool make_tracks(tw_table *table, const tw_restoring *restoring)
{
    for (uint32_t i = 0, track; i < restoring->deltas[TW_KEPT_TRACKS].count; i++)
        if (!tw_need_track(table, restoring->allocator, kept_track(restoring, i).clock, &track))
            return false;
    for (uint32_t i = 0; i < table->tracks.count; i++)
        table->tracks.at[i].incoming = 0;
    return true;
}

tkw_status tw_prepare_acts(void *state, const tw_restoring *restoring)
{
    tw_table *table = state;
    const tkw_allocator *allocator = restoring->allocator;
    const tw_delta *acts = &restoring->deltas[TW_KEPT_ACTS];
    if (!make_tracks(table, restoring) || !TW_RESERVE(allocator, table->acts, acts->count))
        return TKW_ERROR_MEMORY;
    uint32_t labels = 0, keys = 0, tweens = 0;
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, acts, &buffer) {
        const tw_kept_act *kept = walk.item;
        const tw_act *act = &kept->act;
        labels += act->spec.label != 0;
        keys += tw_has_key(act);
        tweens += tw_is_running_tween(act);
        if ((act->wait == TW_ON_WHEEL && !make_room_to_wait(table, restoring, kept, walk.index)) ||
            (restoring->world &&
             !tw_remember_names_of(restoring->world->actions, &act->spec, restoring->image)))
            return TKW_ERROR_MEMORY;
        const tkw_status status = copy_value(table, restoring, act->spec);
        if (status) return status;
    }
    size_t ranked = tweens;
    for (uint32_t i = 0; tweens && i < table->tracks.count; i++)
        ranked += table->tracks.at[i].tweens.count;
    return tw_map_reserve(&table->labels, allocator, labels) &&
                   tw_map_reserve(&table->keys, allocator, keys + (keys > 0)) &&
                   TW_RESERVE(allocator, table->ranked, ranked)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

void tw_abandon_acts(void *state, const tw_restoring *restoring)
{
    tw_table *table = state;
    for (; table->incoming.count; table->incoming.count--) {
        const tw_held_value *held = &table->incoming.at[table->incoming.count - 1];
        tw_drop_value(table, allocator_for_values(restoring),
                      &(tw_spec){.value = held->value, .definition = held->definition});
    }
}

static void take_out(tw_table *table, const tw_restoring *restoring, uint32_t index)
{
    tw_act *act = tw_at(table, index);
    tw_unindex_label(table, index);
    if (act->wait) tw_unindex(table, index);
    tw_drop_value(table, allocator_for_values(restoring), &act->spec);
}

static void put_in(tw_table *table, const tw_kept_act *kept, uint32_t index, uint32_t *next_value)
{
    tw_act *act = memcpy(tw_at(table, index), &kept->act, sizeof *act);
    if (!act->life) return;
    act->spec.track = track_for(table, kept->clock);
    if (act->spec.definition) act->spec.value = table->incoming.at[(*next_value)++].value;
    tw_reindex_label(table, index);
    if (tw_is_running_tween(act)) TW_PUSH(table->ranked, ((tw_ranked){act->order, act}));
}

static void put_free_slots(tw_table *table, const tw_delta *slots)
{
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, slots, &buffer) {
        if (walk.index >= slots->count || tw_see(table, walk.index)->life) continue;
        const tw_kept_free_slot *kept = walk.item;
        tw_act *act = tw_at(table, walk.index);
        act->generation = kept->generation;
        act->next = kept->next;
    }
}

/* Whether a slot is free now and afterwards. If it differs, put_free_slots sees to that. */
static bool stays_free(const tw_table *table, const tw_delta_walk *walk, uint32_t old_count)
{
    return walk->index < old_count && !tw_see(table, walk->index)->life &&
           !((const tw_kept_act *)walk->item)->act.life;
}

/* With those that are running still, in order of arming. */
static void relist_tweens(tw_table *table)
{
    for (uint32_t i = 0; i < table->tracks.count; i++) {
        tw_track *track = &table->tracks.at[i];
        for (uint32_t at = 0; at < track->tweens.count; at++) {
            tw_act *act = &table->acts.at[track->tweens.at[at].act];
            if (track->tweens.at[at].act) TW_PUSH(table->ranked, ((tw_ranked){act->order, act}));
        }
        track->tweens.count = track->bindings.count = track->holes = track->placed = 0;
    }
    tw_sort(table->ranked.at, table->ranked.count);
    for (uint32_t i = 0; i < table->ranked.count; i++)
        tw_list_tween(table, (uint32_t)((tw_act *)table->ranked.at[i].item - table->acts.at));
    table->ranked.count = 0;
}

static void put_track(tw_track *track, tw_kept_track kept)
{
    track->steps = kept.steps;
    track->polled = kept.polled;
    track->resting = kept.resting;
    track->parked = kept.parked;
    track->counting = kept.counting;
}

void tw_apply_acts(void *state, const tw_restoring *restoring)
{
    tw_table *table = state;
    const tw_delta *acts = &restoring->deltas[TW_KEPT_ACTS];
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, acts, &buffer)
        if (walk.index < table->acts.count) take_out(table, restoring, walk.index);
    const uint32_t old_count = table->acts.count;
    table->acts.count = acts->count;
    uint32_t next_value = 0;
    TW_FOR_DELTA (walk, acts, &buffer)
        if (walk.index < acts->count && !stays_free(table, &walk, old_count))
            put_in(table, walk.item, walk.index, &next_value);
    put_free_slots(table, &restoring->deltas[TW_KEPT_FREE_SLOTS]);
    table->incoming.count = 0;
    TW_FOR_DELTA (walk, acts, &buffer)
        if (walk.index < acts->count && tw_see(table, walk.index)->wait)
            tw_reindex(table, walk.index);
    if (table->ranked.count) relist_tweens(table);

    for (uint32_t i = 0; i < table->tracks.count; i++)
        put_track(&table->tracks.at[i], (tw_kept_track){0});
    for (uint32_t i = 0; i < restoring->deltas[TW_KEPT_TRACKS].count; i++) {
        const tw_kept_track kept = kept_track(restoring, i);
        put_track(&table->tracks.at[track_for(table, kept.clock)], kept);
    }
}
