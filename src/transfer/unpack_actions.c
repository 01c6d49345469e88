/* Reading a parcel's actions. Each is checked and fitted to the program as a save's is, and the
 * shape of the lists is checked here. */
#include "action/names.h"
#include "action/stored.h"
#include "action/wait.h"
#include "fields/describe.h"
#include "transfer/unpacking.h"
#include "world/change.h"

/* An entity's own list. It has just one. */
static bool take_own_list(tw_unpacking *unpacking, const tw_act *act)
{
    tkw_world *world = unpacking->world;
    tw_store *owners = world->actions->owners;
    return tw_expect(unpacking->in,
                     act->spec.kind == TKW_ACTION_PARALLEL && !tw_has(world, act->owner, owners)) &&
           tw_unpacking_has_memory(unpacking, tw_add_quietly(world, act->owner, owners));
}

/* A repeat begins with a pattern, which nothing else has, and in which nothing runs. */
static bool fits_in_list(tw_coming_act *list, tw_act *act)
{
    const unsigned kind = list->act.spec.kind;
    const bool is_pattern = act->spec.kind == TW_PATTERN;
    const bool wants_pattern = kind == TKW_ACTION_REPEAT && !list->has_contents;
    list->has_contents = true;
    act->dormant = list->act.dormant || is_pattern;
    return (tw_is_list(kind) || kind == TW_PATTERN) && is_pattern == wants_pattern &&
           tw_same(act->owner, list->act.owner) &&
           (!act->dormant || (act->life == TW_UNSTARTED && !act->wait));
}

static void find_handles(tw_unpacking *unpacking, tw_act *act)
{
    tw_spec *spec = &act->spec;
    const bool is_inside = act->owner.generation == TW_INSIDER;
    act->owner = tw_unpacked_handle(act->owner, unpacking);
    tw_expect(unpacking->in, is_inside && act->owner.index);
    const bool has_target = spec->target.index;
    spec->target = tw_unpacked_handle(spec->target, unpacking);
    if (has_target && !spec->target.index) spec->target = TW_LOST_TARGET;
    if (!spec->definition) return;
    tw_map_entities(spec->definition->type, spec->value, tw_unpacked_handle, unpacking);
    unpacking->has_handles |= tw_holds_handles(spec->definition->type);
}

static uint64_t peek_clock(tkw_reader ahead)
{
    tw_take_space(&ahead, offsetof(tw_act_record, clock));
    return tkw_take_u64(&ahead);
}

static void unpack_act(tw_unpacking *unpacking)
{
    const tw_actions *actions = unpacking->world->actions;
    tkw_reader *in = unpacking->in;
    const uint32_t earlier = unpacking->acts.count;
    TW_PUSH(unpacking->acts, ((tw_coming_act){.act.list = tw_take_u32(in)}));
    tw_coming_act *coming = &unpacking->acts.at[earlier];
    tw_act *act = &coming->act;
    const unsigned has = tw_take_u8(in);
    tw_unpack_clock(unpacking, peek_clock(*in));
    tw_read_act(actions->table, act, has, in, actions->allocator);
    if (!tw_expect(in, act->list <= earlier)) return;
    find_handles(unpacking, act);
    if (act->list)
        tw_expect(in, fits_in_list(&unpacking->acts.at[act->list - 1], act));
    else if (!in->failed)
        take_own_list(unpacking, act);
    if (act->wait && TW_UNPACKING_ROOM(unpacking, unpacking->waits))
        TW_PUSH(unpacking->waits, ((tw_ranked){act->order, coming}));
}

static bool are_all_filled(const tw_unpacking *unpacking)
{
    for (uint32_t i = 0; i < unpacking->acts.count; i++) {
        const tw_coming_act *coming = &unpacking->acts.at[i];
        const unsigned kind = coming->act.spec.kind;
        if ((kind == TKW_ACTION_REPEAT || kind == TW_PATTERN) && !coming->has_contents)
            return false;
    }
    return true;
}

static bool reserve_on_wheel(const tw_actions *actions, const tw_coming_act *coming, size_t waits)
{
    const tkw_allocator *allocator = actions->allocator;
    tw_track *track = tw_track_of(actions->table, &coming->act);
    return tw_wheel_reserve(&track->wheel, allocator, coming->index, track->wheel.count + waits) &&
           (coming->act.spec.kind != TKW_ACTION_TWEEN ||
            (TW_RESERVE(allocator, track->tweens, track->tweens.count + waits) &&
             TW_RESERVE(allocator, track->bindings, track->bindings.count + waits)));
}

/* They will take the free slots in order, and then new ones. */
static bool reserve_actions(tw_unpacking *unpacking)
{
    const tw_actions *actions = unpacking->world->actions;
    tw_table *table = actions->table;
    const uint32_t waits = unpacking->waits.count;
    uint32_t free_index = table->free_index, end = TW_MAX(table->acts.count, 1), labels = 0;
    for (uint32_t i = 0; i < unpacking->acts.count; i++) {
        tw_coming_act *coming = &unpacking->acts.at[i];
        coming->index = free_index ? free_index : end++;
        if (free_index) free_index = tw_see(table, free_index)->next;
        labels += coming->act.spec.label != 0;
        if (coming->act.wait == TW_ON_WHEEL && !reserve_on_wheel(actions, coming, waits))
            return false;
    }
    return tw_reserve_acts(table, actions->allocator, unpacking->acts.count) &&
           tw_map_reserve(&table->labels, actions->allocator, labels) &&
           tw_map_reserve(&table->keys, actions->allocator, waits);
}

void tw_unpack_actions(tw_unpacking *unpacking)
{
    tkw_world *world = unpacking->world;
    tkw_reader *in = unpacking->in;
    const uint32_t count = tw_take_count32(in, 5 + sizeof(tw_act_record));
    if (!count ||
        !tw_unpacking_has_memory(unpacking,
                                 tw_need_actions(world) &&
                                     TW_RESERVE(&world->allocator, unpacking->acts, count)) ||
        !tw_fail_read(in, tw_need_owners(world->actions, "actions") ? TKW_OK : TKW_ERROR_MEMORY))
        return;
    for (uint32_t i = 0; i < count && !in->failed; i++)
        unpack_act(unpacking);
    unpacking->marks.left = tw_take_count32(in, sizeof(uint32_t)) * sizeof(uint32_t);
    unpacking->marks.at = tw_take_space(in, unpacking->marks.left);
    if (tw_expect(in, are_all_filled(unpacking)))
        tw_unpacking_has_memory(unpacking, reserve_actions(unpacking));
}

void tw_undo_actions(tw_unpacking *unpacking)
{
    tw_actions *actions = unpacking->world->actions;
    for (uint32_t i = 0; i < unpacking->acts.count; i++)
        tw_drop_value(actions->table, actions->allocator, &unpacking->acts.at[i].act.spec);
    if (unpacking->acts.count) tw_tidy_names(actions);
}

static tkw_time now_for(const tw_actions *actions, const tw_act *act)
{
    return tw_clock_of(actions, tw_track_of(actions->table, act))->state->now;
}

static void enter_act(const tw_unpacking *unpacking, const tw_coming_act *coming)
{
    const tw_actions *actions = unpacking->world->actions;
    tw_table *table = actions->table;
    const uint32_t index =
        tw_take_act(unpacking->world, table, &coming->act.spec, coming->act.owner);
    assert(index == coming->index);
    tw_act *act = tw_at(table, index);
    act->life = coming->act.life;
    act->fate = coming->act.fate;
    act->begun = coming->act.begun;
    if (act->spec.kind == TKW_ACTION_REPEAT && act->spec.span >= 0)
        act->spec.span = TW_MAX(now_for(actions, act) - act->spec.span, -1);
    if (coming->act.list) {
        const uint32_t list = unpacking->acts.at[coming->act.list - 1].index;
        tw_enlist(table, list, tw_see(table, list)->last, index);
    } else {
        *tw_list_of(actions, act->owner) = index;
    }
    if (tw_answers_to_label(act)) tw_list_label(table, index);
}

/* A wait for an action that stayed behind is over, as if that had ended. */
static void find_awaited(const tw_unpacking *unpacking, tw_coming_act *coming)
{
    tw_table *table = unpacking->world->actions->table;
    tw_act *act = tw_at(table, coming->index);
    const uint32_t at = act->spec.other.index - 1;
    act->spec.other =
        tw_action_at(table, at < unpacking->acts.count ? unpacking->acts.at[at].index : 0);
    if (act->spec.other.index || coming->act.wait != TW_BY_KEY) return;
    coming->act.wait = TW_NOWHERE;
    act->fate = TW_COMPLETES;
}

static void mark_actions(tw_unpacking *unpacking)
{
    tw_table *table = unpacking->world->actions->table;
    while (unpacking->marks.left) {
        const uint32_t at = tw_take_u32(&unpacking->marks) - 1;
        if (at < unpacking->acts.count) tw_mark(table, unpacking->acts.at[at].index);
    }
    for (uint32_t i = 0; i < unpacking->acts.count; i++) {
        const tw_act *act = tw_see(table, unpacking->acts.at[i].index);
        if (act->fate && act->life == TW_GOING) tw_mark(table, unpacking->acts.at[i].index);
    }
}

static void arm_act(const tw_actions *actions, const tw_coming_act *coming)
{
    tw_act *act = tw_at(actions->table, coming->index);
    const tkw_time ago = coming->act.wait == TW_PARKED ? coming->act.moment : 0;
    act->moment = TW_MAX(now_for(actions, act) - ago, 0);
    tw_arm(actions->table, coming->index, coming->act.wait);
}

void tw_start_actions(tw_unpacking *unpacking)
{
    if (!unpacking->acts.count) return;
    tw_actions *actions = unpacking->world->actions;
    for (uint32_t i = 0; i < unpacking->acts.count; i++)
        enter_act(unpacking, &unpacking->acts.at[i]);
    for (uint32_t i = 0; i < unpacking->acts.count; i++) {
        tw_coming_act *coming = &unpacking->acts.at[i];
        if (coming->act.spec.kind == TKW_ACTION_WAIT_FOR) find_awaited(unpacking, coming);
    }
    mark_actions(unpacking);
    tw_sort(unpacking->waits.at, unpacking->waits.count);
    for (uint32_t i = 0; i < unpacking->waits.count; i++) {
        const tw_coming_act *coming = unpacking->waits.at[i].item;
        if (coming->act.wait) arm_act(actions, coming);
    }
    tw_ask_for_turn(actions);
    tw_tidy_names(actions);
}
