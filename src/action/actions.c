#include "action/actions.h"

#include <stdio.h>

#include "action/ending.h"
#include "action/names.h"
#include "base/hash.h"
#include "fields/describe.h"
#include "state/part.h"
#include "world/hook.h"
#include "world/listen.h"
#include "world/marks.h"
#include "world/report.h"
#include "world/store.h"

static void owner_dies(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)value;
    tw_end_all_of(ctx->world->actions, entity);
}

static const tkw_type owner_type = {.name = TW_ACTION_OWNER,
                                    .size = sizeof(uint32_t),
                                    .align = _Alignof(uint32_t),
                                    .dispose = owner_dies};

static void owner_disabled_or_enabled(void *data, tkw_entity owner)
{
    tw_actions *actions = data;
    const uint32_t *list = tw_list_of(actions, owner);
    if (!list || !*list) return;
    tw_mark_first(actions->table, *list);
    tw_ask_for_turn(actions);
}

tw_actions *tw_need_actions(tkw_world *world)
{
    if (world->actions) return world->actions;
    if (!tw_reserve_listeners(world, world->disabled, 1)) return NULL;
    tw_actions *actions = tw_alloc(&world->allocator, sizeof *actions);
    const tw_part *part = actions ? tw_shared_part_create(world, &tw_table_part, NULL, NULL) : NULL;
    if (!part) {
        tw_free(&world->allocator, actions, sizeof *actions);
        return NULL;
    }
    *actions = (tw_actions){
        .world = world,
        .allocator = &world->allocator,
        .part = part,
        .table = part->state,
        .on_disabling = {TW_WAS_ADDED | TW_WAS_REMOVED, owner_disabled_or_enabled, actions, NULL}};
    (void)tw_listen(world, world->disabled, &actions->on_disabling);
    tw_switch_module(world, &tw_running_actions_module, true);
    return world->actions = actions;
}

bool tw_need_owners(tw_actions *actions, const char *call)
{
    if (!actions->owners)
        actions->owners = tw_hidden_store(actions->world, call, &owner_type, NULL, NULL);
    return actions->owners != NULL;
}

uint32_t *tw_list_of(const tw_actions *actions, tkw_entity owner)
{
    if (tw_is_none(owner)) return &actions->table->world_list;
    return actions->owners ? tw_value_to_write(actions->world, owner, actions->owners) : NULL;
}

const tw_clock *tw_clock_of(const tw_actions *actions, const tw_track *track)
{
    const tw_clock *clock = tw_clock_by_hash(actions->world, track->clock);
    assert(clock); /* none is ever removed, and a load moves actions off those that it lacks */
    return clock;
}

tkw_time tw_moment_for(const tw_actions *actions, const tw_act *act)
{
    const tw_clock *clock = tw_clock_of(actions, tw_track_of(actions->table, act));
    return clock == actions->clock ? actions->moment : clock->state->now;
}

const tkw_action_type *tkw_action_type_find(const tkw_world *world, const char *name)
{
    const tkw_action_type *type =
        world->actions && name ? tw_map_get(&world->actions->type_names, tw_hash_name(name)) : NULL;
    return type && strcmp(type->name, name) == 0 ? type : NULL;
}

const tkw_action_type *tw_type_for(const tw_actions *actions, const tw_spec *spec)
{
    const tkw_action_type *type = tw_map_get(&actions->type_names, spec->name);
    return type && type->state == (spec->definition ? spec->definition->type : NULL) ? type : NULL;
}

static size_t size_of_type(const char *name)
{
    return sizeof(tkw_action_type) + strlen(name) + 1;
}

static bool add_type(tkw_world *world, const tkw_action_type *type)
{
    tw_actions *actions = tw_need_actions(world);
    uint64_t hash;
    if (!actions || !TW_MAKE_ROOM(actions->allocator, actions->types) ||
        !tw_map_reserve(&actions->type_names, actions->allocator, 1) ||
        !tw_glossary_add(&world->state->glossary, actions->allocator, type->name) ||
        !tw_remember(actions, type->name, &hash))
        return false;
    tkw_action_type *copy = tw_alloc(actions->allocator, size_of_type(type->name));
    if (!copy) return false;
    *copy = *type;
    copy->name = memcpy(copy + 1, type->name, strlen(type->name) + 1);
    TW_PUSH(actions->types, copy);
    tw_map_put(&actions->type_names, hash)->pointer = copy;
    return true;
}

static const char *state_fault(const tkw_type *state)
{
    if (!state->size) return "is a tag; leave .state NULL";
    for (const tkw_field *field = state->fields; field && field->name; field++) {
        if (tw_is_injected(field) && field->size != sizeof(tkw_ref))
            return "has an injected pointer, which would dangle; make it a TKW_REF";
        if (field->meaning >= TKW_MEANS_LINK_CLEAR && !tw_is_injected(field))
            return "has a link or a node, which only a component can; use a plain entity";
    }
    return NULL;
}

tkw_status tw_check_state(tkw_world *world, const char *call, const tkw_action_type *type)
{
    const char *fault = state_fault(type->state);
    return fault ? tw_fail(world, TKW_ERROR_TYPE, "%s: the state of \"%s\", %s, %s", call,
                           type->name, type->state->name, fault)
                 : TKW_OK;
}

tkw_status tkw_action_register(tkw_world *world, const tkw_action_type *type)
{
    static const char call[] = "tkw_action_register";
    tkw_status status = tkw_refuse_in_batch(world, call);
    if (status) return status;
    if (!type || !type->name || !*type->name ||
        !(type->start || type->update || type->finish || type->condition || type->signal))
        return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: a type needs a .name and a callback", call);
    tkw_action_type *old =
        world->actions ? tw_map_get(&world->actions->type_names, tw_hash_name(type->name)) : NULL;
    if (old && (!world->reloading || strcmp(old->name, type->name) != 0))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: there is already an action type \"%s\"; choose another name", call,
                       type->name);

    tkw_action_type own = *type;
    tw_store *state;
    if (type->state) {
        if ((status = tw_need_store(world, call, type->state, &state))) return status;
        own.state = state->type;
        state->has_other_use = true;
        if ((status = tw_check_state(world, call, &own))) return status;
    }
    if (!old) return add_type(world, &own) ? TKW_OK : tw_fail_memory(world, call, NULL);
    if (old->state != own.state)
        return tw_fail(
            world, TKW_ERROR_TYPE,
            "%s: a reload cannot give \"%s\" another type of state; change that type, or "
            "use another name",
            call, type->name);
    own.name = old->name;
    *old = own;
    return TKW_OK;
}

void tw_pin(tw_actions *actions, uint32_t index)
{
    tw_at(actions->table, index)->pins++;
    tw_enter_hook(actions->world);
}

bool tw_unpin(tw_actions *actions, uint32_t index)
{
    tw_leave_hook(actions->world);
    tw_act *act = tw_at(actions->table, index);
    const bool lives = act->life < TW_ENDING;
    if (!--act->pins && act->life == TW_GONE)
        tw_give_act(actions->table, actions->allocator, index);
    return lives;
}

tkw_ctx tw_context(const tw_actions *actions, const tw_act *act, const tkw_action_type *type)
{
    const tw_clock *clock = tw_clock_of(actions, tw_track_of(actions->table, act));
    const tkw_time now = clock->state->now, due = clock == actions->clock ? actions->moment : now;
    return (tkw_ctx){.world = actions->world,
                     .user = type->user,
                     .state = act->spec.value,
                     .now = now,
                     .due = due,
                     .late = now - due};
}

bool tw_give_signal(tw_actions *actions, uint32_t index, tkw_signal signal)
{
    const tw_act *act = tw_at(actions->table, index);
    const tkw_action_type *type =
        act->spec.listener ? tw_map_get(&actions->type_names, act->spec.listener) : NULL;
    if (!type || !type->signal || act->dormant) return act->life < TW_ENDING;
    tkw_ctx ctx = tw_context(actions, act, type);
    ctx.state = NULL;
    tw_pin(actions, index);
    type->signal(&ctx, tw_action_at(actions->table, index), tw_target(act), signal);
    return tw_unpin(actions, index);
}

tkw_status tw_fail_act(const tw_actions *actions, const tw_act *act, tkw_status status,
                       const char *what)
{
    const char *name = tw_recall(actions, act->spec.name);
    const tw_store *store = tw_store_of(actions, &act->spec);
    const bool is_tween = store && act->spec.kind == TKW_ACTION_TWEEN;
    if (!name) name = store && !is_tween ? store->type->name : "?";
    char whose[48] = "the world";
    if (tw_target(act).index)
        (void)snprintf(whose, sizeof whose, "entity %uv%u", (unsigned)tw_target(act).index,
                       (unsigned)tw_target(act).generation);
    return tw_fail(actions->world, status, "action %s(%s%s%s) on %s was cancelled: %s",
                   tkw_action_kind_name(act->spec.kind), is_tween ? store->type->name : "",
                   is_tween ? "." : "", name, whose, what);
}

void tw_actions_close(tkw_world *world)
{
    tw_end_all_of(world->actions, (tkw_entity){0, 0});
}

void tw_actions_release(tkw_world *world)
{
    tw_actions *actions = world->actions;
    if (!actions) return;
    const tkw_allocator *allocator = actions->allocator;
    for (uint32_t i = 0; i < actions->types.count; i++)
        tw_free(allocator, actions->types.at[i], size_of_type(actions->types.at[i]->name));
    for (uint32_t i = 0; actions->texts.slots && i <= actions->texts.mask; i++)
        if (actions->texts.slots[i].key) tw_string_free(allocator, actions->texts.slots[i].pointer);
    TW_RELEASE(allocator, actions->types);
    TW_RELEASE(allocator, actions->plan);
    tw_index_release(&actions->tween_index, allocator);
    tw_map_release(&actions->type_names, allocator);
    tw_map_release(&actions->texts, allocator);
    tw_free(allocator, actions, sizeof *actions);
}
