/* The nodes of the hierarchy that a scene will have, and their children by role. */
#include <stdio.h>

#include "scene/loader.h"

enum {
    KEY_SIZE = TWS_LONGEST_STEP + 40,
    NODE_BYTES = 512 /* about what a node takes, with its places in the tables */
};

/* The children in a role that the scene gives a node, or with !listed the others. */
static const char *key_of(char key[KEY_SIZE], const tws_node *node, bool listed, const char *role)
{
    snprintf(key, KEY_SIZE, "%p %d %.*s", (const void *)node, listed, TWS_LONGEST_STEP + 1, role);
    return key;
}

static json_t *siblings(const tws_loader *loader, const tws_node *node, bool listed,
                        const char *role)
{
    char key[KEY_SIZE];
    return json_object_get(loader->node_table, key_of(key, node, listed, role));
}

static bool add_sibling(tws_loader *loader, tws_node *child, const char *role)
{
    char key[KEY_SIZE];
    key_of(key, child->parent, child->index != TWS_NONE, role);
    json_t *list = json_object_get(loader->node_table, key);
    if (!list && json_object_set_new_nocheck(loader->node_table, key, list = json_array()))
        return tws_fail_memory(&loader->reader);
    child->rank = json_array_size(list);
    return json_array_append_new(list, json_integer((json_int_t)(uintptr_t)child)) == 0 ||
           tws_fail_memory(&loader->reader);
}

static bool add_child(tws_loader *loader, tws_node *parent, tws_node *child)
{
    child->parent = parent;
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = child;
    parent->last_child = child;
    return add_sibling(loader, child, "") &&
           (!child->role || add_sibling(loader, child, child->role));
}

static tws_node *new_node(tws_loader *loader, const twj_place *place, tws_node model)
{
    tws_reader *reader = &loader->reader;
    tws_node *node =
        tws_spend(reader, place, NODE_BYTES) ? tws_keep(reader, 1, sizeof *node) : NULL;
    if (!node) return NULL;
    *node = model;
    node->index = TWS_NONE;
    return node;
}

tws_node *tws_sample_node(tws_loader *loader, const twj_place *place, const tws_outline *outline)
{
    return new_node(loader, place, (tws_node){.role = outline->role, .outline = outline});
}

tws_node *tws_world_node(tws_loader *loader, const twj_place *place, tkw_entity entity)
{
    char key[TWS_ID_SIZE];
    snprintf(key, sizeof key, "%u", (unsigned)entity.index);
    tws_node *node = tws_table_get(loader->node_table, key);
    if (node) return node;
    const char *role = tkw_role(loader->reader.world, entity);
    node = new_node(loader, place, (tws_node){.maker = TWS_NONE, .entity = entity, .role = role});
    return node && tws_table_put(&loader->reader, loader->node_table, key, node) ? node : NULL;
}

tws_node *tws_node_of(tws_loader *loader, const twj_place *place, const tws_reference *reference)
{
    if (reference->node) return reference->node;
    return reference->index != TWS_NONE ? &loader->nodes[reference->index]
                                        : tws_world_node(loader, place, reference->entity);
}

static bool add_made_children(tws_loader *loader, const twj_place *place, tws_node *node,
                              const tws_outline *outline)
{
    if (!outline) return true;
    if (!add_made_children(loader, place, node, outline->base)) return false;
    for (size_t i = 0; i < outline->child_count; i++) {
        const tws_node model = {.maker = tws_is_made(node) ? node->maker : node->index,
                                .role = outline->children[i]->role,
                                .outline = outline->children[i]};
        tws_node *child = new_node(loader, place, model);
        if (!child || !add_child(loader, node, child)) return false;
    }
    return true;
}

bool tws_expand(tws_loader *loader, const twj_place *place, tws_node *node)
{
    if (node->expanded) return true;
    node->expanded = true;
    if (!tws_is_worlds(node)) return add_made_children(loader, place, node, node->outline);
    tkw_world *world = loader->reader.world;
    for (tkw_iter it = tkw_children(world, node->entity); tkw_next(&it);) {
        tws_node *child = tws_world_node(loader, place, it.entity);
        if (!child || !add_child(loader, node, child)) return false;
    }
    const tkw_entity parent = tkw_parent(world, node->entity);
    return !parent.index || (node->parent = tws_world_node(loader, place, parent)) != NULL;
}

/* The scene's entities come first among the children of one of its own, and last among others'. */
tws_node *tws_child_of(const tws_loader *loader, const tws_node *node, const char *role,
                       size_t rank)
{
    const bool listed_first = node->index != TWS_NONE;
    const json_t *first = siblings(loader, node, listed_first, role);
    const json_t *found = rank < json_array_size(first)
                              ? json_array_get(first, rank)
                              : json_array_get(siblings(loader, node, !listed_first, role),
                                               rank - json_array_size(first));
    return (tws_node *)(uintptr_t)json_integer_value(found);
}

tkw_entity tws_entity_of(const tws_loader *loader, tws_node *node)
{
    if (!tws_is_building(loader) || node->entity.index) return node->entity;
    if (node->index != TWS_NONE) return loader->reader.handles[node->index];
    tkw_world *world = loader->reader.world;
    size_t before = node->rank;
    if (!tws_is_made(node->parent))
        before += json_array_size(siblings(loader, node->parent, true, node->role));
    for (tkw_iter it = tkw_children(world, tws_entity_of(loader, node->parent)); tkw_next(&it);) {
        const char *role = tkw_role(world, it.entity);
        if (role && strcmp(role, node->role) == 0 && !before--) return node->entity = it.entity;
    }
    return node->entity;
}

static bool describe_entity(tws_loader *loader, const twj_place *item)
{
    const twj_place prefab = twj_member(item, "prefab"), role = twj_member(item, "role");
    const char *name;
    tws_shape shape;
    if (!tws_use_prefab(loader, &prefab, &name, &shape)) return false;
    loader->nodes[item->index] = (tws_node){.index = item->index,
                                            .maker = TWS_NONE,
                                            .role = json_string_value(role.json),
                                            .outline = shape.outline};
    return true;
}

static bool attach_entity(tws_loader *loader, const twj_place *item)
{
    const twj_place place = twj_member(item, "parent");
    if (!twj_is_given(&place)) return true;
    tws_node *parent = NULL;
    tws_reference reference;
    if (tws_is_path(&loader->reader, &place))
        tws_follow(loader, &(tws_route){&place, json_string_value(place.json), .maker = TWS_NONE},
                   &parent);
    else if (tws_read_reference(&loader->reader, &place, &reference))
        parent = tws_node_of(loader, &place, &reference);
    return parent && add_child(loader, parent, &loader->nodes[item->index]);
}

bool tws_need_tree(tws_loader *loader)
{
    if (loader->nodes) return true;
    if (!(loader->nodes = tws_keep(&loader->reader, loader->entity_count, sizeof(tws_node))))
        return false;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);)
        if (!describe_entity(loader, &item)) return false;
    for (twj_place item = {.outer = &loader->entity_list}; twj_next(&item);)
        if (!attach_entity(loader, &item)) return false;
    return true;
}
