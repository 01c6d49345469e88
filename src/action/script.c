/* The actions of prefabs, which are kept as descriptions, and those of scenes. */
#include "action/plan.h"
#include "fields/own.h"
#include "prefabs/prefab.h"
#include "schedule/schedule.h"
#include "world/hook.h"
#include "world/report.h"
#include "world/store.h"

enum { TEXTS = 5 };

static const char **text_at(tkw_action_desc *desc, int which)
{
    const char **texts[TEXTS] = {&desc->clock, &desc->label, &desc->listener, &desc->name,
                                 &desc->field};
    return texts[which];
}

static const tkw_type *type_of_value(tkw_world *world, const tkw_action_desc *desc)
{
    tw_store *store = NULL;
    if (desc->kind == TKW_ACTION_CALL || desc->kind == TKW_ACTION_WAIT_UNTIL)
        return desc->value ? tkw_action_type_find(world, desc->name)->state : NULL;
    const bool has_type = desc->kind >= TKW_ACTION_WAIT_EVENT &&
                          desc->kind != TKW_ACTION_WAIT_FOR && desc->kind != TKW_ACTION_DESTROY;
    if (has_type && desc->type) tw_find_store(world, "tkw_prefab_add", desc->type, &store);
    return store ? store->type : NULL;
}

/* Whatever happens, the copy is left fit to release. Its .actions are still the original's. */
static tkw_status append_copy(tkw_world *world, tw_script *script, tkw_action_desc desc)
{
    const tkw_allocator *allocator = &world->allocator;
    TW_PUSH(*script, desc);
    tkw_action_desc *copy = &script->at[script->count - 1];
    copy->type = type_of_value(world, &desc);
    copy->value = NULL;
    bool room = true;
    for (int i = 0; i < TEXTS; i++) {
        const char **text = text_at(copy, i);
        if (*text && !(*text = tw_string_copy(allocator, *text))) room = false;
    }
    if (!room) return TKW_ERROR_MEMORY;
    if (!desc.value || !copy->type) return TKW_OK;

    void *value = allocator->alloc(copy->type->size, copy->type->align, allocator->user);
    const tkw_status status =
        value ? tw_own_copy(allocator, copy->type, value, desc.value) : TKW_ERROR_MEMORY;
    if (status)
        tw_free(allocator, value, copy->type->size);
    else
        copy->value = value;
    return status;
}

static tkw_status append_list(tkw_world *world, tw_script *script, const tkw_action_desc *descs)
{
    tkw_status status = TKW_OK;
    for (; descs->kind && !status; descs++)
        status = append_copy(world, script, *descs);
    TW_PUSH(*script, (tkw_action_desc){0});
    return status;
}

static tw_actions *plan_script(tkw_world *world, const char *call, const tkw_action_desc *descs,
                               tkw_status *status)
{
    tw_actions *actions = tw_need_actions(world);
    const tw_setting setting = {.call = call, .has_owner = true, .in_prefab = true};
    *status =
        actions ? tw_plan(actions, descs, SIZE_MAX, &setting) : tw_fail_memory(world, call, NULL);
    return *status ? NULL : actions;
}

tkw_status tw_script_copy(tkw_world *world, const char *call, tw_prefab *prefab)
{
    const tkw_action_desc *descs = prefab->actions;
    tw_script *script = &prefab->script;
    tkw_status status;
    const tw_actions *actions = plan_script(world, call, descs, &status);
    if (!actions) return status;
    size_t count = 1;
    for (uint32_t at = 0; at < actions->plan.count; at++)
        count += actions->plan.at[at].contents ? 2 : 1;
    if (!TW_RESERVE(&world->allocator, *script, count)) return tw_fail_memory(world, call, NULL);

    prefab->actions = script->at;
    status = append_list(world, script, descs);
    for (uint32_t at = 0; at < script->count && !status; at++) {
        const tkw_action_desc *contents = script->at[at].actions;
        if (!contents) continue;
        script->at[at].actions = script->at + script->count;
        status = append_list(world, script, contents);
    }
    return status ? tw_fail_making(world, call, status) : TKW_OK;
}

void tw_script_drop_value(tkw_world *world, const tkw_type *type, const void *value)
{
    tw_own_drop(&world->allocator, type, (void *)(uintptr_t)value);
    tw_free(&world->allocator, (void *)(uintptr_t)value, type->size);
}

void tw_script_release(tkw_world *world, tw_prefab *prefab)
{
    tw_script *script = &prefab->script;
    for (uint32_t at = 0; at < script->count; at++) {
        tkw_action_desc *desc = &script->at[at];
        for (int i = 0; i < TEXTS; i++)
            tw_string_free(&world->allocator, (char *)(uintptr_t)*text_at(desc, i));
        if (desc->value) tw_script_drop_value(world, desc->type, desc->value);
    }
    TW_RELEASE(&world->allocator, *script);
}

tkw_status tw_script_give(tkw_world *world, const char *call, const tw_prefab *prefab,
                          const tkw_entity *entities, size_t count)
{
    const tkw_action_desc *descs = prefab->actions;
    tkw_status status = TKW_OK;
    if (!descs->kind || world->schedule->closing) return status;
    if (count && tw_need_shared_entity(world, call, entities[0], "a prefab's actions"))
        return TKW_ERROR_ACCESS;
    if (tkw_refuse_if_local(world, call)) return TKW_ERROR_ACCESS;
    tw_actions *actions = plan_script(world, call, descs, &status);
    for (size_t i = 0; i < count && !status; i++)
        if (tw_is_alive(world, entities[i]) && !tw_in_teardown(world, entities[i], NULL))
            status = tw_enact_for(actions, call, entities[i], false);
    return status;
}

static tkw_status check_call(tkw_world *world, const char *call, const tkw_action_desc *desc)
{
    if (tkw_refuse_if_local(world, call)) return TKW_ERROR_ACCESS;
    return desc ? tkw_refuse_in_batch(world, call)
                : tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the description is NULL", call);
}

tkw_status tkw_action_check(tkw_world *world, const tkw_action_desc *desc)
{
    tkw_status status = check_call(world, "tkw_action_check", desc);
    if (!status)
        plan_script(world, "tkw_act", (const tkw_action_desc[]){*desc, {.kind = TKW_ACTION_NONE}},
                    &status);
    return status;
}

tkw_status tkw_act_all(tkw_world *world, const tkw_action_desc *descs)
{
    tkw_status status = check_call(world, "tkw_act_all", descs);
    if (status || !descs->kind || world->schedule->closing) return status;
    tw_actions *actions = plan_script(world, "tkw_act", descs, &status);
    return actions ? tw_enact_for(actions, "tkw_act", (tkw_entity){0, 0}, false) : status;
}
