/* Actions in a parcel: each entity's whole list, with every list before what is in it. Their times
 * count from the present, as the other world's clocks may read anything. */
#include "action/names.h"
#include "action/stored.h"
#include "action/wait.h"
#include "transfer/packing.h"
#include "world/store.h"

void tw_number_actions(tw_packing *packing, tw_map *numbers)
{
    const tw_actions *actions = packing->world->actions;
    packing->ranking.count = 0;
    for (uint32_t i = 0; actions && actions->owners && i < packing->entities.count; i++) {
        const uint32_t *list =
            tw_value_of(packing->world, packing->entities.at[i], actions->owners);
        for (uint32_t at = list ? *list : 0; at; at = tw_walk_on(actions->table, at, *list)) {
            if (!tw_packing_has_memory(packing, tw_map_reserve(numbers, actions->allocator, 1)))
                return;
            tw_pack_rank(packing, at, NULL);
            tw_map_put(numbers, at)->pair[0] = packing->ranking.count;
        }
    }
}

static uint32_t action_number(const tw_map *numbers, uint32_t index)
{
    const tw_slot *slot = tw_map_find(numbers, index);
    return slot ? slot->pair[0] : 0;
}

/* Charges an action its time so far. Its .moment, and a repeat's .span, become how long ago. */
static void count_from_now(const tw_table *table, tw_act *act, tkw_time now)
{
    tw_spec *spec = &act->spec;
    const tkw_time ago = tw_time_left(act->moment, now);
    spec->left = tw_left_at(table, act, now);
    if (spec->kind == TKW_ACTION_CALL && act->wait && act->wait != TW_PARKED)
        spec->span = tw_later(spec->span, ago);
    if (spec->kind == TKW_ACTION_REPEAT && spec->span >= 0)
        spec->span = tw_time_left(spec->span, now);
    if (spec->kind == TKW_ACTION_WAIT_STEPS && act->wait == TW_BY_KEY)
        spec->left = TW_MAX(spec->left, 1);
    act->moment = act->wait == TW_PARKED ? ago : 0;
}

static void replace_handles(tw_packing *packing, const tw_map *numbers, tw_act *act)
{
    tw_spec *spec = &act->spec;
    act->owner = tw_packed_handle(packing, act->owner);
    if (spec->target.index) {
        spec->target = tw_packed_handle(packing, spec->target);
        if (!spec->target.index) spec->target = TW_LOST_TARGET;
    }
    if (spec->kind != TKW_ACTION_WAIT_FOR) return;
    const bool lives = tw_lives(packing->world->actions->table, spec->other);
    spec->other = (tkw_action){lives ? action_number(numbers, spec->other.index) : 0, 0};
}

static void pack_act(tw_packing *packing, const tw_map *numbers, uint32_t index)
{
    const tw_actions *actions = packing->world->actions;
    tkw_writer *out = &packing->out;
    tw_act act = *tw_see(actions->table, index);
    const tw_clock *clock = tw_clock_of(actions, tw_track_of(actions->table, &act));
    count_from_now(actions->table, &act, clock->state->now);
    replace_handles(packing, numbers, &act);
    act.first = 0;
    tw_pack_name(packing, clock->name);
    tw_pack_name(packing, tw_recall(actions, act.spec.name));
    tw_pack_name(packing, tw_recall(actions, act.spec.label));
    tw_pack_name(packing, tw_recall(actions, act.spec.listener));

    tw_store *store = tw_store_of(actions, &act.spec);
    const bool has_value = store && act.spec.definition;
    tw_put_u32(out, action_number(numbers, act.list));
    tw_put_u8(out, (uint8_t)(TW_HAS_ACT | (store ? TW_HAS_ITS_TYPE : 0) |
                             (has_value ? TW_HAS_ITS_VALUE : 0)));
    const tw_act_record record = tw_record_of(&act, clock->name_hash, 0);
    tkw_put_bytes(out, &record, sizeof record);
    if (store) tw_pack_type(packing, store);
    if (has_value) tw_pack_value(packing, store, act.spec.value);
}

/* The actions that the next boundary is to look at, in its order. Only what has been added or
 * changed since the last boundary is in that ring. */
static void pack_marks(tw_packing *packing, const tw_map *numbers)
{
    const tw_table *table = packing->world->actions->table;
    uint32_t left = 0;
    for (uint32_t i = 0; i < packing->ranking.count; i++)
        left += tw_see(table, (uint32_t)packing->ranking.at[i].rank)->rings[TW_MARKED].next != 0;
    tw_put_u32(&packing->out, left);
    for (uint32_t at = table->marked; left; at = tw_see(table, at)->rings[TW_MARKED].next) {
        const uint32_t number = action_number(numbers, at);
        if (number) tw_put_u32(&packing->out, number);
        left -= number != 0;
    }
}

void tw_pack_actions(tw_packing *packing)
{
    tw_map numbers = {0};
    tw_number_actions(packing, &numbers);
    tw_put_u32(&packing->out, packing->ranking.count);
    for (uint32_t i = 0; i < packing->ranking.count; i++)
        pack_act(packing, &numbers, (uint32_t)packing->ranking.at[i].rank);
    if (packing->ranking.count && !packing->out.failed) pack_marks(packing, &numbers);
    tw_map_release(&numbers, &packing->world->allocator);
}
