/* Unique names: a hidden component, and an index from each name's hash to its entity. */
#include "base/hash.h"
#include "services/services.h"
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

static tkw_status copy_index(void *to, const void *from, const tkw_allocator *allocator)
{
    return tw_map_assign(to, from, allocator) ? TKW_OK : TKW_ERROR_MEMORY;
}

/* The index says nothing that the components do not, so a load makes it anew. */
static void write_nothing(const void *state, tkw_writer *out)
{
    (void)state, (void)out;
}

static tkw_status read_nothing(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    (void)state, (void)in, (void)allocator;
    return TKW_OK;
}

static void drop_index(void *state, const tkw_allocator *allocator)
{
    tw_map_release(state, allocator);
}

static const tkw_part_desc index_part = {
    .name = "tkw.names",
    .size = sizeof(tw_map),
    .copy = copy_index,
    .write = write_nothing,
    .read = read_nothing,
    .drop = drop_index,
};

static void name_placed(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store;
    uint32_t *pair =
        tw_map_put(world->services->named, tw_hash_name(((name_value *)value)->text.text))->pair;
    pair[0] = entity.index;
    pair[1] = entity.generation;
}

static void name_gone(tkw_world *world, const tw_store *store, tkw_entity entity, void *value)
{
    (void)store, (void)entity;
    tw_map_erase(world->services->named, tw_hash_name(((name_value *)value)->text.text));
}

static const tw_keeper name_keeper = {.placed = name_placed, .gone = name_gone};

static tkw_status make_room_for_name(tkw_world *world)
{
    tw_services *services = world->services;
    if (!services->names) {
        if (!(services->names = tw_hidden_store(world, set_name, &name_model, NULL, NULL)))
            return TKW_ERROR_MEMORY;
        services->names->keeper = &name_keeper;
        services->names->portable = true;
        tw_store_update_reactive(world, services->names);
    }
    const tw_part *part = services->named ? NULL : tw_part_create(world, &index_part, NULL, NULL);
    if (part) services->named = part->state;
    return services->named && tw_map_reserve(services->named, &world->allocator, 1)
               ? TKW_OK
               : tw_fail_memory(world, set_name, NULL);
}

static tkw_entity holder_of_hash(const tkw_world *world, const char *name)
{
    const tw_slot *slot = name && world->services->named
                              ? tw_map_find(world->services->named, tw_hash_name(name))
                              : NULL;
    return slot ? (tkw_entity){slot->pair[0], slot->pair[1]} : (tkw_entity){0, 0};
}

tkw_status tkw_set_name(tkw_world *world, tkw_entity entity, const char *name)
{
    tkw_status status = tw_check_change(world, set_name, entity);
    if (status) return status;
    if (!name || !*name)
        return world->services->names ? tw_take(world, entity, world->services->names->type)
                                      : TKW_OK;

    const tkw_entity holder = holder_of_hash(world, name);
    if (holder.index && !tw_same(holder, entity))
        return tw_fail(world, TKW_ERROR_NAME,
                       "%s: the name \"%s\" is taken by entity %uv%u; choose another", set_name,
                       name, (unsigned)holder.index, (unsigned)holder.generation);
    status = make_room_for_name(world);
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

tkw_entity tkw_named(const tkw_world *world, const char *name)
{
    const tkw_entity holder = holder_of_hash(world, name);
    const char *held = tkw_name(world, holder);
    return name && held && strcmp(held, name) == 0 ? holder : (tkw_entity){0, 0};
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *store)
{
    (void)store;
    const bool own = strcmp(*name, name_model.name) == 0 || strcmp(*name, index_part.name) == 0;
    return own ? make_room_for_name(world) : TKW_ERROR_NAME;
}

static tkw_status make_index(tkw_world *world, tw_image *image)
{
    if (!world->services->names) return TKW_OK;
    const tkw_status status = make_room_for_name(world);
    if (status) return status;
    const tw_part *part = tw_part_named(world, index_part.name);
    if (!tw_image_state(image, part)) (void)tw_image_add_part(image, part);
    tw_map *index = tw_image_state(image, part);
    TW_FOR_IMAGE (walk, image, world->services->names->index) {
        if (!index || !tw_map_reserve(index, &image->allocator, 1))
            return tw_fail_memory(world, "names", NULL);
        const char *text = ((const name_value *)walk.value)->text.text;
        uint32_t *pair = tw_map_put(index, tw_hash_name(text))->pair;
        if (pair[0] || !*text) return tw_fail_damaged(world, "a name is empty, or given twice");
        pair[0] = walk.entity.index;
        pair[1] = walk.entity.generation;
    }
    return TKW_OK;
}

static tkw_status merge(tkw_world *world, const tw_merging *merging)
{
    if (merging->finished || !world->services->names) return TKW_OK;
    TW_FOR_IMAGE (walk, merging->image, world->services->names->index) {
        const char *text = ((const name_value *)walk.value)->text.text;
        const tkw_status status =
            holder_of_hash(world, text).index
                ? TKW_OK
                : tkw_set_name(world, merging->handles[walk.entity.index], text);
        if (status) return status;
    }
    return TKW_OK;
}

const tw_module tw_name_module = {.make_named = make_named, .check = make_index, .merge = merge};
