/* Reading intrusive lists. */
#include <stdio.h>

#include "scene/field.h"
#include "scene/loader.h"

/* "Item.slot". A type's name may have dots of its own. */
static bool read_node(tws_reader *reader, const twj_place *place, tkw_key *node)
{
    static const char wanted[] = "a component and its TKW_NODE field, as in \"Item.slot\"";
    const char *text = tws_read_name(reader, place, wanted),
               *dot = text ? strrchr(text, '.') : NULL;
    if (!dot) return tws_fail_kind(reader, place, wanted), false;
    char *name = tws_keep(reader, (size_t)(dot - text) + 1, 1);
    if (!name) return false;
    const tkw_type *type = tws_find_type(reader, memcpy(name, text, (size_t)(dot - text)));
    const tkw_field *field = type ? tws_find_field(type, dot + 1) : NULL;
    if (!field || field->meaning != TKW_MEANS_NODE)
        return tws_fail_kind(reader, place, wanted), false;
    *node = (tkw_key){type, field->offset};
    return true;
}

/* `linked` is the set of nodes that are in a list so far. */
static bool check_member(tws_loader *loader, const twj_place *item, tkw_key node, size_t index,
                         json_t *linked)
{
    tws_reader *reader = &loader->reader;
    if (index == TWS_NONE || !tws_shape_has(&loader->entities[index].shape, node.type))
        return tws_fail(reader, item, TKW_ERROR_MISSING,
                        "a member must be one of this scene's entities, with its %.60s",
                        node.type->name);
    char key[3 * TWS_ID_SIZE];
    snprintf(key, sizeof key, "%zu %zu %zu", index,
             tws_index_get(reader->type_names, node.type->name), node.offset);
    return tws_index_get(linked, key) == TWS_NONE
               ? tws_index_put(reader, linked, key, 0)
               : tws_fail(reader, item, TKW_ERROR_DATA,
                          "this entity is in such a list already; list it once");
}

static bool read_list(tws_loader *loader, const twj_place *place, json_t *linked)
{
    static const char *const keys[] = {"node", "owner", "members", NULL};
    tws_reader *reader = &loader->reader;
    const twj_place node = twj_member(place, "node"), owner = twj_member(place, "owner");
    const twj_place members = twj_member(place, "members");
    tkw_list list = {0};
    tws_reference reference;
    if (!tws_expect_keys(reader, place, "a list, in braces", keys) ||
        !read_node(reader, &node, &list.node) || !tws_read_reference(reader, &owner, &reference) ||
        !tws_expect_array(reader, &members, "an array of entities"))
        return false;
    list.owner = reference.entity;

    for (twj_place item = {.outer = &members}; twj_next(&item);) {
        if (!tws_read_reference(reader, &item, &reference)) return false;
        if (!tws_is_building(loader)) {
            if (!check_member(loader, &item, list.node, reference.index, linked)) return false;
        } else if (tkw_alive(reader->world, reference.entity) &&
                   !tws_check(reader, &item,
                              tkw_list_push_back(reader->world, list, reference.entity))) {
            return false;
        }
    }
    return true;
}

bool tws_read_lists(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    const twj_place lists = twj_member(&reader->root, "lists");
    json_t *linked = json_object();
    bool good =
        linked ? tws_expect_array(reader, &lists, "an array of lists") : tws_fail_memory(reader);
    for (twj_place item = {.outer = &lists}; good && twj_next(&item);)
        good = read_list(loader, &item, linked);
    json_decref(linked);
    return good;
}
