/* How actions take part in prefabs, restoring, loading and reloading. */
#include "action/actions.h"
#include "action/names.h"
#include "fields/own.h"
#include "prefabs/prefab.h"
#include "state/image.h"
#include "state/migrate.h"
#include "world/report.h"

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    const bool is_owners = strcmp(*name, TW_ACTION_OWNER) == 0;
    if (!is_owners && strcmp(*name, tw_table_part.desc.name) != 0) return TKW_ERROR_NAME;
    tw_actions *actions = tw_need_actions(world);
    if (!actions) return tw_fail_memory(world, "actions", NULL);
    return !is_owners || tw_need_owners(actions, "actions") ? TKW_OK : TKW_ERROR_MEMORY;
}

/* Each entity's note leads to its own list, and each such list has a note. */
static bool are_owners_sound(const tw_store *owners, const tw_image *image, const tw_table *table)
{
    uint32_t lists = 0;
    for (uint32_t at = 1; at < table->acts.count; at++)
        lists += tw_at(table, at)->life && !tw_at(table, at)->list && at != table->world_list;
    for (tw_image_walk walk = {.image = image, .only = owners ? owners->index : 0};
         owners && tw_image_next(&walk);) {
        const uint32_t index = *(const uint32_t *)walk.value;
        if (!index) continue;
        const tw_act *list = index < table->acts.count ? tw_at(table, index) : NULL;
        if (!list || !list->life || list->list || !tw_same(list->owner, walk.entity)) return false;
        lists--;
    }
    return !lists;
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    static const tw_table none;
    const tw_actions *actions = world->actions;
    if (!actions) return TKW_OK;
    const tw_table *table = tw_image_state(image, actions->part);
    if (table && table->marked) image->progress.has_pending = true;
    return are_owners_sound(actions->owners, image, table ? table : &none)
               ? TKW_OK
               : tw_fail_damaged(world, "its action lists do not add up");
}

/* A restore remembers names, whether or not it goes on to succeed. */
static void tidy_up(tkw_world *world)
{
    if (world->actions) tw_tidy_names(world->actions);
}

static void restored(tkw_world *world, const tw_image *image)
{
    (void)image;
    tidy_up(world);
}

static void move_states(const tw_actions *actions, const tkw_type *from, const tkw_type *to)
{
    for (uint32_t i = 0; i < actions->types.count; i++)
        if (actions->types.at[i]->state == from) actions->types.at[i]->state = to;
}

/* Goes through the prefabs' descriptions that name a type. Start with zeros. */
typedef struct script_walk {
    uint32_t prefab, at;
} script_walk;

static tkw_action_desc *next_naming(const tkw_world *world, const tkw_type *type, script_walk *walk)
{
    for (; walk->prefab < world->prefabs->all.count; walk->prefab++, walk->at = 0) {
        const tw_prefab *prefab = world->prefabs->all.at[walk->prefab];
        const tw_script *script = prefab ? &prefab->script : NULL;
        while (script && walk->at < script->count)
            if (script->at[walk->at++].type == type) return &script->at[walk->at - 1];
    }
    return NULL;
}

static tkw_status draft_value(tw_actions *actions, const tkw_type *type, const tkw_old_value *old)
{
    const tkw_allocator *allocator = actions->allocator;
    void *draft = TW_MAKE_ROOM(allocator, actions->migrated)
                      ? allocator->alloc(type->size, type->align, allocator->user)
                      : NULL;
    if (!draft) return tw_fail_memory(actions->world, "tkw_register", type);
    const tkw_status status =
        tw_migrate(actions->world, allocator, type, draft, old, true, (tkw_entity){0, 0});
    if (status)
        tw_free(allocator, draft, type->size);
    else
        TW_PUSH(actions->migrated, draft);
    return status;
}

static tkw_status redefining(tkw_world *world, tw_store *store, const tkw_type *old)
{
    tw_actions *actions = world->actions;
    if (!actions) return TKW_OK;
    move_states(actions, old, store->type);
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < actions->types.count && !status; i++)
        if (actions->types.at[i]->state == store->type)
            status = tw_check_state(world, "tkw_register", actions->types.at[i]);

    script_walk walk = {0};
    for (const tkw_action_desc *desc; !status && (desc = next_naming(world, old, &walk));)
        if (desc->value)
            status = draft_value(actions, store->type, &(tkw_old_value){old, desc->value});
    return status;
}

/* If there is no memory for a field's new name, spawning the prefab says that it is unknown. */
static void rename_field(tkw_world *world, tkw_action_desc *desc)
{
    char path[TW_LONGEST_PATH];
    const bool renamed =
        tw_present_path(desc->type, desc->field, path) && strcmp(path, desc->field) != 0;
    char *copy = renamed ? tw_string_copy(&world->allocator, path) : NULL;
    if (!copy) return;
    tw_string_free(&world->allocator, (char *)(uintptr_t)desc->field);
    desc->field = copy;
}

static void redefined(tkw_world *world, tw_store *store, tw_store *gone, bool kept)
{
    tw_actions *actions = world->actions;
    if (!actions) return;
    if (!kept) move_states(actions, gone->type, store->type);
    for (uint32_t i = 0; !kept && i < actions->migrated.count; i++)
        tw_script_drop_value(world, gone->type, actions->migrated.at[i]);

    script_walk walk = {0};
    uint32_t used = 0;
    for (tkw_action_desc *desc; kept && (desc = next_naming(world, gone->type, &walk));) {
        desc->type = store->type;
        if (desc->kind == TKW_ACTION_TWEEN) rename_field(world, desc);
        if (!desc->value) continue;
        tw_script_drop_value(world, gone->type, desc->value);
        desc->value = actions->migrated.at[used++];
    }
    TW_RELEASE(actions->allocator, actions->migrated);
}

const tw_module tw_action_module = {.release = tw_actions_release,
                                    .prefab_added = tw_script_copy,
                                    .prefab_freed = tw_script_release,
                                    .instantiated = tw_script_give,
                                    .make_named = make_named,
                                    .check = check,
                                    .restored = restored,
                                    .abandoned = tidy_up,
                                    .redefining = redefining,
                                    .redefined = redefined};
