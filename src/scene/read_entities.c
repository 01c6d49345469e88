/* Reading a scene's entities. */
#include "scene/loader.h"

static const char *const entity_keys[] = {"name", "id",       "prefab", "parent", "owner",
                                          "team", "disabled", "role",   "pairs",  TWS_RECIPE_KEYS,
                                          NULL};

static const struct tie {
    const char *key;
    tkw_status (*make)(tkw_world *world, tkw_entity entity, tkw_entity other);
} ties[] = {{"parent", tkw_attach}, {"owner", tkw_set_owner}, {"team", tkw_set_team}};

static bool index_entity(tws_reader *reader, const twj_place *place, json_t *table, const char *key)
{
    const size_t earlier = tws_index_get(table, key);
    return earlier == TWS_NONE ? tws_index_put(reader, table, key, place->outer->index)
                               : tws_fail(reader, place, TKW_ERROR_NAME,
                                          "entities[%zu] has the %s \"%.60s\" too; choose another",
                                          earlier, place->key, key);
}

static bool index_name(tws_reader *reader, const twj_place *place)
{
    if (!twj_is_given(place)) return true;
    const char *name = tws_read_name(reader, place, "a name in double quotes");
    const tkw_entity holder = name ? tkw_named(reader->world, name) : (tkw_entity){0, 0};
    if (holder.index && !tkw_is_local(holder))
        return tws_fail(reader, place, TKW_ERROR_NAME,
                        "the world already has an entity named \"%.60s\"; choose another name",
                        name);
    return name && index_entity(reader, place, reader->names, name);
}

static bool index_id(tws_reader *reader, const twj_place *place)
{
    char id[TWS_ID_SIZE];
    return !twj_is_given(place) ||
           (tws_read_id(reader, place, id) && index_entity(reader, place, reader->ids, id));
}

bool tws_check_role(tws_loader *loader, const twj_place *place)
{
    tws_reader *reader = &loader->reader;
    if (!twj_is_given(place)) return true;
    const char *role = tws_read_name(reader, place, "a role in double quotes");
    return role && tws_index_put(reader, loader->roles, role, 0) &&
           (json_object_size(loader->roles) <= TWS_MOST_ROLES ||
            tws_fail(reader, place, TKW_ERROR_LIMIT,
                     "a scene can have %d different roles; use fewer", TWS_MOST_ROLES));
}

bool tws_index_entities(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    if (!tws_expect_array(reader, &loader->entity_list, "an array of entities")) return false;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);) {
        const twj_place name = twj_member(&item, "name"), id = twj_member(&item, "id");
        const twj_place children = twj_member(&item, "children"), role = twj_member(&item, "role");
        if (children.json)
            return tws_fail_key(
                reader, &children, TKW_ERROR_NAME,
                "only a prefab has \"children\"; list each among the entities, with "
                "a \"parent\"");
        if (!tws_expect_keys(reader, &item, "an entity, in braces", entity_keys) ||
            !index_name(reader, &name) || !index_id(reader, &id) || !tws_check_role(loader, &role))
            return false;
    }
    loader->entity_count = json_array_size(loader->entity_list.json);
    return true;
}

/* The tree finds each parent once, from the entities that are above it in the file. */
static bool read_parent(tws_loader *loader, const twj_place *place, tws_reference *parent)
{
    if (!tws_is_path(&loader->reader, place))
        return tws_read_reference(&loader->reader, place, parent);
    return tws_need_tree(loader) &&
           tws_refer_to(loader, place, loader->nodes[loader->current].parent, parent);
}

/* A tie to a prefab's child is `late`: it is made just before the entity gets its components. The
 * others are made before any hook runs. */
static bool read_ties(tws_loader *loader, const twj_place *place, bool late)
{
    loader->moment = TWS_WITH_ENTITY;
    loader->current = place->index;
    tws_reader *reader = &loader->reader;
    const bool building = tws_is_building(loader);
    const tkw_entity entity = building ? reader->handles[place->index] : (tkw_entity){0, 0};
    for (const struct tie *tie = ties; tie < ties + TW_LENGTH(ties); tie++) {
        const twj_place member = twj_member(place, tie->key);
        tws_reference other;
        if (!(tie->make == tkw_attach ? read_parent(loader, &member, &other)
                                      : tws_read_reference(reader, &member, &other)))
            return false;
        const bool is_made = other.node && tws_is_made(other.node);
        if (tie->make == tkw_attach)
            loader->entities[place->index].parent = is_made ? other.node->maker : other.index;
        if (building && is_made == late && other.entity.index &&
            !tws_check(reader, &member, tie->make(reader->world, entity, other.entity)))
            return false;
    }
    return true;
}

static bool read_disabled(tws_loader *loader, const twj_place *place)
{
    tws_reader *reader = &loader->reader;
    const twj_place member = twj_member(place, "disabled");
    bool disabled = false;
    if (twj_is_given(&member) && !tws_read_bool(reader, &member, &disabled)) return false;
    return !tws_is_building(loader) || !disabled ||
           tws_check(reader, &member,
                     tkw_enable(reader->world, reader->handles[place->index], false));
}

static bool read_contents(tws_loader *loader, const twj_place *place, tws_shape *shape)
{
    tws_reader *reader = &loader->reader;
    const twj_place prefab = twj_member(place, "prefab");
    tkw_prefab_desc desc = {0};
    loader->current = place->index;
    if (!tws_use_prefab(loader, &prefab, &desc.inherits, shape) ||
        !tws_spend(reader, place, shape->bytes) || !tws_read_recipe(loader, place, &desc, shape))
        return false;
    return !tws_is_building(loader) ||
           tws_check(reader, place,
                     tkw_prefab_apply(reader->world, reader->handles[place->index], &desc));
}

bool tws_check_entities(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    if (!(loader->entities = tws_keep(reader, loader->entity_count, sizeof(tws_entity))))
        return false;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);) {
        tws_shape *shape = &loader->entities[item.index].shape;
        if (!read_ties(loader, &item, false) || !read_disabled(loader, &item) ||
            !read_contents(loader, &item, shape) || !tws_add_own_needs(loader, &item, shape))
            return false;
        if ((loader->expanded_count += shape->entities) > TWS_MOST_ENTITIES)
            return tws_fail(reader, &item, TKW_ERROR_LIMIT,
                            "by here there are more than %d entities; split the scene",
                            TWS_MOST_ENTITIES);
        if (shape->outline && (loader->pair_count += shape->outline->all_pairs) > TWS_MOST_PAIRS)
            return tws_fail_pair_count(reader, &item);
    }
    return true;
}

bool tws_name_entities(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);) {
        const twj_place name = twj_member(&item, "name");
        if (twj_is_given(&name) &&
            !tws_check(reader, &name,
                       tkw_set_name(reader->world, reader->handles[item.index],
                                    json_string_value(name.json))))
            return false;
        const twj_place role = twj_member(&item, "role");
        if (twj_is_given(&role) &&
            !tws_check(reader, &role,
                       tkw_set_role(reader->world, reader->handles[item.index],
                                    json_string_value(role.json))))
            return false;
        if (!read_ties(loader, &item, false) || !read_disabled(loader, &item)) return false;
    }
    return true;
}

/* A hook may have destroyed one that comes later. */
bool tws_build_entities(tws_loader *loader)
{
    for (size_t i = 0; i < loader->entity_count; i++) {
        const twj_place item = twj_item(&loader->entity_list, loader->order[i]);
        tws_shape shape;
        if (!tkw_alive(loader->reader.world, loader->reader.handles[item.index])) continue;
        if ((loader->entities[item.index].waits && !read_ties(loader, &item, true)) ||
            !read_contents(loader, &item, &shape))
            return false;
    }
    return true;
}
