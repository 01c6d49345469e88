/* Reading the components, tags, groups and actions of an entity or a prefab. */
#include "scene/loader.h"

/* Its values and types are in the loader's arrays. */
typedef struct recipe {
    tws_loader *loader;
    tkw_prefab_desc *desc;
    tws_shape shape;
    size_t value_count, inherited_count;
} recipe;

static bool fail_too_many(tws_reader *reader, const twj_place *place)
{
    return tws_fail(reader, place, TKW_ERROR_LIMIT,
                    "one entity can have %d components, tags and groups",
                    TKW_MAX_PREFAB_COMPONENTS);
}

static bool has_value(const recipe *made, const tkw_type *type)
{
    for (size_t i = 0; i < made->value_count; i++)
        if (made->loader->values[i].type == type) return true;
    return false;
}

static bool add_value(recipe *made, const twj_place *place, const tkw_type *type, const void *value)
{
    tws_reader *reader = &made->loader->reader;
    if (has_value(made, type))
        return tws_fail_key(reader, place, TKW_ERROR_DATA, "%.60s is listed twice; keep one",
                            type->name);
    if (!tws_shape_has(&made->shape, type)) made->shape.types[made->shape.type_count++] = type;
    if (made->shape.type_count + made->shape.group_count > TKW_MAX_PREFAB_COMPONENTS)
        return fail_too_many(reader, place);
    made->shape.has_hook |= type->init != NULL;
    made->loader->values[made->value_count++] = (tkw_value){type, value};
    return true;
}

static const tkw_type *read_plain_type(tws_reader *reader, const twj_place *place, bool from_key)
{
    const tkw_type *type = tws_read_type(reader, place, from_key);
    if (!type || !type->relation) return type;
    (from_key ? tws_fail_key : tws_fail)(reader, place, TKW_ERROR_DATA,
                                         "%.60s is a relation; give it a target in \"pairs\"",
                                         type->name);
    return NULL;
}

static bool read_without(recipe *made, const twj_place *list)
{
    tws_reader *reader = &made->loader->reader;
    if (!tws_expect_array(reader, list, "an array of components and tags")) return false;
    for (twj_place item = {.outer = list}; twj_next(&item);) {
        if (item.index == TKW_MAX_TYPES)
            return tws_fail(reader, &item, TKW_ERROR_LIMIT,
                            "at most %d can be left out; inherit from a smaller prefab",
                            TKW_MAX_TYPES);
        const tkw_type *type = tws_read_type(reader, &item, false);
        if (!type) return false;
        if (!tws_shape_has(&made->shape, type))
            return tws_fail(reader, &item, TKW_ERROR_DATA,
                            "there is no inherited %.60s to leave out; remove this", type->name);
        size_t kept = 0;
        for (size_t i = 0; i < made->shape.type_count; i++)
            if (made->shape.types[i] != type) made->shape.types[kept++] = made->shape.types[i];
        made->shape.type_count = kept;
        made->desc->without.items[item.index] = type;
    }
    return true;
}

/* NULL for the type's defaults. While the scene is being checked, any value will do. */
static const void *inherited_value(const recipe *made, const tkw_type *type)
{
    if (!tws_shape_has(&made->shape, type)) return NULL;
    for (size_t i = 0; i < made->inherited_count; i++)
        if (made->loader->inherited[i].type == type) return made->loader->inherited[i].value;
    return NULL;
}

static bool read_components(recipe *made, const twj_place *components)
{
    tws_reader *reader = &made->loader->reader;
    if (!tws_expect_object(reader, components, "an object, with a key for each component"))
        return false;
    for (twj_place member = {.outer = components}; twj_next(&member);) {
        const tkw_type *type = read_plain_type(reader, &member, true);
        void *value =
            type ? tws_new_value(reader, &member, type, inherited_value(made, type)) : NULL;
        if (!value || !tws_read_value(reader, &member, type, value) ||
            !add_value(made, &member, type, type->size ? value : NULL))
            return false;
    }
    return true;
}

static bool read_tags(recipe *made, const twj_place *list)
{
    tws_reader *reader = &made->loader->reader;
    if (!tws_expect_array(reader, list, "an array of tags")) return false;
    for (twj_place item = {.outer = list}; twj_next(&item);) {
        const tkw_type *type = read_plain_type(reader, &item, false);
        if (type && type->size)
            return tws_fail(reader, &item, TKW_ERROR_DATA,
                            "%.60s has a value, so it is not a tag; move it to \"components\"",
                            type->name);
        if (!type || !add_value(made, &item, type, NULL)) return false;
    }
    return true;
}

/* A group is made only once the scene is known to be good. */
static bool read_group(recipe *made, const twj_place *item)
{
    tws_loader *loader = made->loader;
    tws_reader *reader = &loader->reader;
    const char *name = tws_read_name(reader, item, "the name of a group");
    if (!name || !tws_index_put(reader, loader->groups, name, 0)) return false;
    if (strlen(name) > TWS_LONGEST_GROUP || json_object_size(loader->groups) > TWS_MOST_GROUPS)
        return tws_fail(reader, item, TKW_ERROR_LIMIT,
                        "a scene can have %d groups, with names of up to %d bytes", TWS_MOST_GROUPS,
                        TWS_LONGEST_GROUP);
    if (made->shape.type_count + ++made->shape.group_count > TKW_MAX_PREFAB_COMPONENTS)
        return fail_too_many(reader, item);
    if (!tws_is_building(loader)) return true;

    const tkw_type *group = tkw_group(reader->world, name);
    if (!group) return tws_fail_memory(reader);
    if (!has_value(made, group)) loader->values[made->value_count++] = (tkw_value){group, NULL};
    return true;
}

static bool read_groups(recipe *made, const twj_place *list)
{
    if (!tws_expect_array(&made->loader->reader, list, "an array of names")) return false;
    for (twj_place item = {.outer = list}; twj_next(&item);)
        if (!read_group(made, &item)) return false;
    return true;
}

/* Most instances add no type to their prefab's, and share its list. */
static bool keep_types(const recipe *made, tws_shape *shape)
{
    const size_t count = made->shape.type_count, size = count * sizeof *shape->types;
    const tkw_type **types = shape->types;
    if (count && (count != shape->type_count || memcmp(types, made->shape.types, size) != 0)) {
        if (!(types = tws_keep(&made->loader->reader, count, sizeof *types))) return false;
        memcpy(types, made->shape.types, size);
    }
    *shape = made->shape;
    shape->types = types;
    return true;
}

bool tws_read_recipe(tws_loader *loader, const twj_place *place, tkw_prefab_desc *desc,
                     tws_shape *shape)
{
    tws_reader *reader = &loader->reader;
    recipe made = {.loader = loader, .desc = desc, .shape = *shape};
    made.shape.types = loader->types;
    if (shape->type_count)
        memcpy(loader->types, shape->types, shape->type_count * sizeof *shape->types);
    if (tws_is_building(loader))
        made.inherited_count = tkw_prefab_peek(reader->world, desc->inherits, loader->inherited,
                                               TKW_MAX_PREFAB_COMPONENTS);
    tw_arena_clear(&reader->scratch);

    const uint64_t spent = reader->spent;
    const twj_place without = twj_member(place, "without"), tags = twj_member(place, "tags");
    const twj_place components = twj_member(place, "components"),
                    groups = twj_member(place, "groups");
    const twj_place actions = twj_member(place, "actions");
    if (!read_without(&made, &without) || !read_components(&made, &components) ||
        !read_tags(&made, &tags) || !read_groups(&made, &groups) ||
        !tws_read_actions(loader, &actions, &desc->actions) ||
        !tws_spend(reader, place, made.value_count * sizeof(void *)))
        return false;
    made.shape.bytes += reader->spent - spent;
    loader->values[made.value_count] = (tkw_value){NULL, NULL};
    desc->more_values = loader->values;
    return keep_types(&made, shape);
}
