/* Unique names: a hidden component, and an index from each name's hash to its entity. Local
 * entities have an index of their own, so that one can never take a name from a shared entity. */
#include "base/hash.h"
#include "services/service.h"
#include "world/change.h"
#include "world/report.h"
#include "world/store.h"

static const char set_name[] = "tkw_set_name";

typedef struct name_value {
    tkw_string text;
} name_value;

static const tkw_type name_model = {
    .name = "tkw.Name",
    .size = sizeof(name_value),
    .align = _Alignof(name_value),
    TKW_FIELDS(name_value, TKW_STRING(text)),
};

static void name_placed(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store;
    uint32_t *pair = tw_map_put(&world->services->named[tw_is_local(entity)],
                                tw_hash_name(((name_value *)value)->text.text))
                         ->pair;
    pair[0] = entity.index;
    pair[1] = entity.generation;
}

static void name_gone(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store;
    tw_map_erase(&world->services->named[tw_is_local(entity)],
                 tw_hash_name(((name_value *)value)->text.text));
}

static bool expect_names(tkw_world *world, uint32_t count)
{
    tw_services *services = world->services;
    return tw_map_reserve(&services->named[0], &world->allocator,
                          services->names_expected += count);
}

static tkw_status welcome_name(tkw_world *world, const void *value)
{
    const char *text = ((const name_value *)value)->text.text;
    if (!text || !*text) return tw_fail_damaged(world, "a name is empty");
    tw_map *named = &world->services->named[0];
    const tw_slot *holder = tw_map_find(named, tw_hash_name(text));
    if (holder)
        return tw_fail(world, TKW_ERROR_NAME,
                       "the name \"%.200s\" is taken by entity %uv%u; rename one of the two", text,
                       (unsigned)holder->pair[0], (unsigned)holder->pair[1]);
    return tw_map_reserve(named, &world->allocator, 1) ? TKW_OK
                                                       : tw_fail_memory(world, "names", NULL);
}

static const tw_keeper name_keeper = {
    .placed = name_placed, .gone = name_gone, .expect = expect_names, .welcome = welcome_name};

static tkw_status make_room_for_name(tkw_world *world, bool local)
{
    tw_services *services = world->services;
    if (!services->names) {
        if (!(services->names = tw_hidden_store(world, set_name, &name_model, NULL, NULL)))
            return TKW_ERROR_MEMORY;
        services->names->keeper = &name_keeper;
        services->names->portable = true;
        tw_store_update_reactive(world, services->names);
    }
    return tw_map_reserve(&services->named[local], &world->allocator, 1)
               ? TKW_OK
               : tw_fail_memory(world, set_name, NULL);
}

static tkw_entity holder_of_hash(const tkw_world *world, const char *name, bool local)
{
    const tw_slot *slot =
        name ? tw_map_find(&world->services->named[local], tw_hash_name(name)) : NULL;
    return slot ? (tkw_entity){slot->pair[0], slot->pair[1]} : (tkw_entity){0, 0};
}

tkw_status tkw_set_name(tkw_world *world, tkw_entity entity, const char *name)
{
    tkw_status status = tw_check_change(world, set_name, entity);
    if (!status) status = tw_check_write(world, set_name, NULL, tw_is_local(entity));
    if (status) return status;
    if (!name || !*name)
        return world->services->names ? tw_take(world, entity, world->services->names->type)
                                      : TKW_OK;

    const tkw_entity holder = holder_of_hash(world, name, tw_is_local(entity));
    if (holder.index && !tw_same(holder, entity))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: the name \"%s\" is taken by entity %uv%u; choose another", set_name,
                       name, (unsigned)holder.index, (unsigned)holder.generation);
    status = make_room_for_name(world, tw_is_local(entity));
    return status
               ? status
               : tw_put(world, entity, world->services->names->type, &(name_value){{.text = name}});
}

const char *tkw_name(const tkw_world *world, tkw_entity entity)
{
    const name_value *name =
        world->services->names ? tw_value_of(world, entity, world->services->names) : NULL;
    return name ? name->text.text : NULL;
}

const tkw_type *tkw_name_type(const tkw_world *world)
{
    return world->services->names ? world->services->names->type : NULL;
}

tkw_entity tw_entity_named(const tkw_world *world, const char *name, bool local_too)
{
    for (int local = 0; name && local <= local_too; local++) {
        const tkw_entity holder = holder_of_hash(world, name, local);
        const char *held = tkw_name(world, holder);
        if (held && strcmp(held, name) == 0) return holder;
    }
    return (tkw_entity){0, 0};
}

tkw_entity tkw_named(const tkw_world *world, const char *name)
{
    return tw_entity_named(world, name, !tw_on_shared_side(world));
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    if (strcmp(*name, name_model.name) == 0) return make_room_for_name(world, false);
    if (strcmp(*name, "tkw.names") != 0) return TKW_ERROR_NAME;
    *name = NULL; /* an empty part that version 1 saves have */
    return TKW_OK;
}

static tkw_status check_names(tkw_world *world, const tw_image *image, tw_map *seen)
{
    TW_FOR_IMAGE (walk, image, world->services->names->index) {
        if (!tw_map_reserve(seen, &world->allocator, 1))
            return tw_fail_memory(world, "names", NULL);
        const char *text = ((const name_value *)walk.value)->text.text;
        if (tw_map_put(seen, tw_hash_name(text))->pair[0]++ || !*text)
            return tw_fail_damaged(world, "a name is empty, or given twice");
    }
    return TKW_OK;
}

static tkw_status check(tkw_world *world, tw_image *image)
{
    tw_map seen = {0};
    const tkw_status status = world->services->names ? check_names(world, image, &seen) : TKW_OK;
    tw_map_release(&seen, &world->allocator);
    return status;
}

static tkw_status restoring(tkw_world *world, const tw_image *image)
{
    (void)image;
    world->services->names_expected = 0;
    return TKW_OK;
}

static void release(tkw_world *world)
{
    for (int local = 0; world->services && local < 2; local++)
        tw_map_release(&world->services->named[local], &world->allocator);
}

static tkw_status merge(tkw_world *world, const tw_merging *merging)
{
    if (merging->finished || !world->services->names) return TKW_OK;
    TW_FOR_IMAGE (walk, merging->image, world->services->names->index) {
        const char *text = ((const name_value *)walk.value)->text.text;
        const tkw_status status =
            holder_of_hash(world, text, false).index
                ? TKW_OK
                : tkw_set_name(world, merging->handles[walk.entity.index], text);
        if (status) return status;
    }
    return TKW_OK;
}

const tw_module tw_name_module = {.release = release,
                                  .make_named = make_named,
                                  .check = check,
                                  .restoring = restoring,
                                  .merge = merge};
