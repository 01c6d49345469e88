/* Reading prefabs. They may come in any order, so each is read when it is first needed. */
#include <stdio.h>

#include "scene/loader.h"

static const tws_shape empty_shape = {.entities = 1, .levels = 1};

static bool read_prefab(tws_loader *loader, const twj_place *place, const char *name,
                        const char *base_key, tws_shape *shape);

static bool fail_unknown(tws_loader *loader, const twj_place *place, const char *name)
{
    tws_reader *reader = &loader->reader;
    tw_guess guess = {.written = name};
    for (twj_place known = {.outer = &loader->prefab_list}; twj_next(&known);)
        tw_consider(&guess, known.key);
    const char *names[1024];
    const size_t count = tkw_world_prefabs(reader->world, names, TW_LENGTH(names));
    for (size_t i = 0; i < TW_MIN(count, TW_LENGTH(names)); i++)
        tw_consider(&guess, names[i]);
    return tws_fail(reader, place, TKW_ERROR_NAME, "unknown prefab \"%.60s\"; %s", name,
                    tw_advice(&guess, "define it in \"prefabs\""));
}

const char *tws_read_prefab_name(tws_loader *loader, const twj_place *place)
{
    const char *name = tws_read_name(&loader->reader, place, "the name of a prefab");
    if (!name || tws_index_get(loader->prefab_names, name) != TWS_NONE ||
        tkw_prefab_measure(loader->reader.world, name).entities)
        return name;
    return fail_unknown(loader, place, name), NULL;
}

static bool measure_world_prefab(tws_loader *loader, const twj_place *place, const char *name,
                                 tws_shape *shape)
{
    tws_reader *reader = &loader->reader;
    const tkw_prefab_size size = tkw_prefab_measure(reader->world, name);
    if (!size.entities) return fail_unknown(loader, place, name);
    const tws_outline *outline = NULL;
    if (!tws_is_building(loader) && !(outline = tws_world_outline(loader, name))) return false;
    const size_t count =
        tkw_prefab_peek(reader->world, name, loader->inherited, TKW_MAX_PREFAB_COMPONENTS);
    *shape = (tws_shape){.types = tws_keep(reader, count, sizeof *shape->types),
                         .entities = size.entities,
                         .levels = size.levels,
                         .outline = outline};
    for (size_t i = 0; shape->types && i < count; i++) {
        const tkw_type *type = loader->inherited[i].type;
        shape->bytes += type->size + sizeof(void *);
        shape->has_hook |= type->init != NULL;
        if (tkw_group_name(type))
            shape->group_count++;
        else
            shape->types[shape->type_count++] = type;
    }
    return shape->types != NULL;
}

static bool need_prefab(tws_loader *loader, const char *name, tws_prefab *prefab)
{
    if (prefab->progress == TWS_DONE) return true;
    const twj_place place = twj_member(&loader->prefab_list, name);
    prefab->progress = TWS_BEGUN;
    if (!read_prefab(loader, &place, name, "inherits", &prefab->shape)) return false;
    prefab->progress = TWS_DONE;
    return true;
}

bool tws_use_prefab(tws_loader *loader, const twj_place *place, const char **name, tws_shape *shape)
{
    *name = NULL;
    *shape = empty_shape;
    if (!twj_is_given(place)) return true;
    if (!(*name = tws_read_name(&loader->reader, place, "the name of a prefab"))) return false;
    const size_t index = tws_index_get(loader->prefab_names, *name);
    if (index == TWS_NONE) return measure_world_prefab(loader, place, *name, shape);

    tws_prefab *prefab = &loader->prefabs[index];
    if (prefab->progress == TWS_BEGUN)
        return tws_fail(&loader->reader, place, TKW_ERROR_DATA,
                        "prefab \"%.60s\" would be built on itself, which is a cycle; name another",
                        *name);
    if (!need_prefab(loader, *name, prefab)) return false;
    *shape = prefab->shape;
    return true;
}

/* A child that is written in place is a prefab too, named as in "car[2]". */
static bool read_inline_child(tws_loader *loader, const twj_place *place, const char *parent,
                              const char **name, tws_shape *shape)
{
    const size_t size = strlen(parent) + TWS_ID_SIZE;
    char *made =
        tws_spend(&loader->reader, place, size) ? tws_keep(&loader->reader, size, 1) : NULL;
    if (!made) return false;
    snprintf(made, size, "%s[%zu]", parent, place->index);
    *name = made;
    if (tws_index_get(loader->prefab_names, made) != TWS_NONE)
        return tws_fail(&loader->reader, place, TKW_ERROR_NAME,
                        "this child needs the name \"%.100s\"; rename the prefab that has it",
                        made);
    return read_prefab(loader, place, made, "prefab", shape);
}

/* Adds what they come to to `sum`. */
static bool read_children(tws_loader *loader, const twj_place *list, tkw_prefab_desc *desc,
                          tws_shape *sum, tws_outline *outline)
{
    tws_reader *reader = &loader->reader;
    if (!tws_expect_array(reader, list, "an array of prefabs")) return false;
    const char **names = tws_keep(reader, json_array_size(list->json) + 1, sizeof *names);
    outline->children = tws_keep(reader, json_array_size(list->json), sizeof *outline->children);
    if (!(desc->more_children = names) || !outline->children) return false;
    for (twj_place item = {.outer = list}; twj_next(&item);) {
        tws_shape child = empty_shape;
        if (!(json_is_string(item.json)
                  ? tws_use_prefab(loader, &item, &names[item.index], &child)
                  : read_inline_child(loader, &item, desc->name, &names[item.index], &child)))
            return false;
        if (!tws_add_child_needs(loader, &item, sum, &child)) return false;
        if (child.outline) {
            outline->children[outline->child_count++] = child.outline;
            outline->all_pairs += child.outline->all_pairs;
            outline->has_hook |= child.outline->has_hook;
        }
        sum->entities += child.entities;
        sum->bytes += child.bytes;
        sum->levels = TW_MAX(sum->levels, child.levels + 1);
        sum->depth = TW_MAX(sum->depth, child.depth);
        if (sum->entities > TKW_MAX_PREFAB_ENTITIES || sum->levels > TKW_MAX_PREFAB_LEVELS ||
            sum->bytes > TWS_MOST_BYTES)
            return tws_fail(reader, &item, TKW_ERROR_LIMIT,
                            "with this child the prefab has more than %d entities, %d levels or "
                            "%d GiB of values",
                            TKW_MAX_PREFAB_ENTITIES, TKW_MAX_PREFAB_LEVELS,
                            (int)(TWS_MOST_BYTES >> 30));
    }
    return true;
}

static bool fail_depth(tws_reader *reader, const twj_place *place)
{
    return tws_fail(reader, place, TKW_ERROR_LIMIT,
                    "prefabs are built on each other more than %d deep", TWS_MOST_PREFAB_DEPTH);
}

static bool check_name(tws_loader *loader, const twj_place *place, const char *name)
{
    tws_reader *reader = &loader->reader;
    if (!*name) return tws_fail_key(reader, place, TKW_ERROR_NAME, "a prefab needs a name");
    return loader->replace_prefabs || !tkw_prefab_measure(reader->world, name).entities ||
           tws_fail_key(reader, place, TKW_ERROR_NAME,
                        "the world already has a prefab \"%.60s\"; rename this one, or load with "
                        ".replace_prefabs",
                        name);
}

static bool read_prefab(tws_loader *loader, const twj_place *place, const char *name,
                        const char *base_key, tws_shape *shape)
{
    tws_reader *reader = &loader->reader;
    const char *const keys[] = {base_key, TWS_RECIPE_KEYS, "children", "pairs", "role", NULL};
    if (!tws_expect_keys(reader, place, "a prefab", keys) || !check_name(loader, place, name))
        return false;
    if (++loader->prefab_depth > TWS_MOST_PREFAB_DEPTH) return fail_depth(reader, place);

    /* The world keeps a list of children for each prefab, inherited ones included. */
    tkw_prefab_desc desc = {.name = name, .replace = loader->replace_prefabs};
    const twj_place base = twj_member(place, base_key), children = twj_member(place, "children");
    tws_outline *outline = tws_keep(reader, 1, sizeof *outline);
    if (!outline || !tws_use_prefab(loader, &base, &desc.inherits, shape)) return false;
    const twj_place role = twj_member(place, "role");
    if (!tws_check_role(loader, &role)) return false;
    desc.role = json_string_value(role.json);
    if (!desc.role && !place->key) desc.role = desc.inherits; /* a child that is written in place */
    *outline =
        (tws_outline){.name = name, .role = desc.role ? desc.role : name, .base = shape->outline};
    if (outline->base) {
        outline->all_pairs = outline->base->all_pairs;
        outline->has_hook = outline->base->has_hook;
    }
    shape->outline = outline;
    if (!tws_spend(reader, place, (shape->entities + shape->type_count) * 2 * sizeof(void *)) ||
        !read_children(loader, &children, &desc, shape, outline) ||
        !tws_read_recipe(loader, place, &desc, shape))
        return false;
    outline->has_hook |= shape->has_hook;
    if (!tws_read_prefab_pairs(loader, place, &desc, outline)) return false;
    loader->prefab_depth--;
    if (++shape->depth > TWS_MOST_PREFAB_DEPTH) return fail_depth(reader, place);
    return !tws_is_building(loader) ||
           tws_check(reader, place, tkw_prefab_add(reader->world, &desc));
}

bool tws_read_prefabs(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    const twj_place *list = &loader->prefab_list;
    loader->moment = TWS_BEFORE_ENTITIES;
    loader->current = TWS_NONE;
    if (!tws_expect_object(reader, list, "an object, with a key for each prefab") ||
        !(loader->prefabs = tws_keep(reader, json_object_size(list->json), sizeof(tws_prefab))))
        return false;
    size_t count = 0;
    for (twj_place member = {.outer = list}; twj_next(&member);)
        if (!tws_index_put(reader, loader->prefab_names, member.key, count++)) return false;
    count = 0;
    for (twj_place member = {.outer = list}; twj_next(&member);)
        if (!need_prefab(loader, member.key, &loader->prefabs[count++])) return false;
    return true;
}
