/* Following paths, such as "tank/wheel[2]", through the tree. The steps are tkw_at_path's. */
#include <stdio.h>

#include "scene/loader.h"

typedef struct path_step {
    char name[TWS_LONGEST_STEP + 1];
    size_t rank;
    bool climbs;
} path_step;

static bool begins_with_step(const char *path, const char *step)
{
    const size_t length = strlen(step);
    return strncmp(path, step, length) == 0 && (!path[length] || path[length] == '/');
}

/* Returns what follows the step and its slash, or NULL if it is not well formed. */
static const char *read_step(const char *path, path_step *step)
{
    *step = (path_step){.climbs = begins_with_step(path, "..")};
    for (size_t length = 0; *path && *path != '/' && *path != '['; path++) {
        if (length == TWS_LONGEST_STEP) return NULL;
        if (*path == '\\' && path[1]) path++;
        step->name[length++] = *path;
    }
    if (*path == '[') {
        const char *digits = ++path;
        for (; *path >= '0' && *path <= '9' && step->rank < UINT32_MAX / 10; path++)
            step->rank = 10 * step->rank + (size_t)(*path - '0');
        if (path == digits || *path++ != ']') return NULL;
    } else if (!*step->name) {
        return NULL;
    }
    if (*path == '/') return path + 1;
    return *path ? NULL : path;
}

static bool fail_route(tws_loader *loader, const tws_route *route, tkw_status status,
                       const char *cause, const char *advice)
{
    if (route->prefab)
        return tws_fail(&loader->reader, route->place, status,
                        "prefab \"%.60s\" has a pair at \"%.100s\": %s; %s", route->prefab,
                        route->text, cause, advice);
    return tws_fail(&loader->reader, route->place, status, "path \"%.100s\": %s; %s", route->text,
                    cause, advice);
}

static bool fail_form(tws_loader *loader, const tws_route *route)
{
    return fail_route(loader, route, TKW_ERROR_DATA, "it is not well formed",
                      "write one such as \"tank/wheel[2]\", with up to 255 bytes in a step");
}

/* Sets *node to NULL if no entity has the name. */
static bool find_named(tws_loader *loader, const tws_route *route, const char *name,
                       tws_node **node)
{
    const size_t index = tws_index_get(loader->reader.names, name);
    const tkw_entity entity = tkw_named(loader->reader.world, name);
    *node = index != TWS_NONE && loader->nodes ? &loader->nodes[index] : NULL;
    return index != TWS_NONE || !entity.index || tkw_is_local(entity) ||
           (*node = tws_world_node(loader, route->place, entity)) != NULL;
}

static const char *name_of(const tws_loader *loader, const tws_node *node)
{
    if (node->index == TWS_NONE) return tkw_name(loader->reader.world, node->entity);
    const twj_place item = twj_item(&loader->entity_list, node->index);
    return json_string_value(twj_member(&item, "name").json);
}

static bool fail_child(tws_loader *loader, const tws_route *route, const tws_node *parent,
                       const path_step *step)
{
    tw_guess guess = {.written = step->name};
    size_t count = 0;
    for (const tws_node *child = parent->first_child; child; child = child->next) {
        count += !*step->name || (child->role && strcmp(child->role, step->name) == 0);
        if (child->role && !child->rank) tw_consider(&guess, child->role);
        if (name_of(loader, child)) tw_consider(&guess, name_of(loader, child));
    }
    char cause[160], advice[160];
    if (count) {
        snprintf(cause, sizeof cause, "there is no \"%.60s[%zu]\"", step->name, step->rank);
        snprintf(advice, sizeof advice, "the last is \"%.60s[%zu]\"", step->name, count - 1);
        return fail_route(loader, route, TKW_ERROR_NAME, cause, advice);
    }
    snprintf(cause, sizeof cause, "there is no child \"%.60s\"", step->name);
    snprintf(advice, sizeof advice, "for the entity of that name, write \"/%.60s\"", step->name);
    const bool meant_a_name = route->prefab && parent == route->from &&
                              (tws_index_get(loader->reader.names, step->name) != TWS_NONE ||
                               tkw_named(loader->reader.world, step->name).index);
    return fail_route(loader, route, TKW_ERROR_NAME, cause,
                      meant_a_name ? advice : tw_advice(&guess, "give one that \"role\""));
}

static bool wait_for(tws_loader *loader, const twj_place *place, size_t waiter, size_t maker)
{
    tws_entity *entity = &loader->entities[waiter];
    if (tws_is_building(loader) || (entity->waits && entity->waits->maker == maker)) return true;
    tws_wait *wait = tws_spend(&loader->reader, place, sizeof *wait)
                         ? tws_keep(&loader->reader, 1, sizeof *wait)
                         : NULL;
    if (!wait) return false;
    *wait = (tws_wait){entity->waits, maker};
    entity->waits = wait;
    return true;
}

/* The core follows a prefab's paths while it makes the instance, so each step must be there by
 * then. */
static bool check_timing(tws_loader *loader, const tws_route *route, const tws_node *from,
                         const tws_node *to)
{
    if (route->maker == TWS_NONE) return true;
    const bool attached_late = tws_is_made(from) && !tws_is_made(to) && from->parent != to;
    if (attached_late || (to->maker == route->maker && !to->born))
        return fail_route(loader, route, TKW_ERROR_NAME, "that entity is not there yet",
                          "move the pair to a prefab or an entity that holds both its ends");

    /* An entity is attached to a prefab's child only when its own turn comes. */
    if (tws_is_made(to) && from->parent == to && from->index != TWS_NONE &&
        from->index != route->maker && !wait_for(loader, route->place, route->maker, from->index))
        return false;
    return !tws_is_made(to) || to->maker == route->maker ||
           wait_for(loader, route->place, route->maker, to->maker);
}

static bool take_step(tws_loader *loader, const tws_route *route, const path_step *step,
                      tws_node **node)
{
    tws_node *from = *node;
    if (!tws_expand(loader, route->place, from)) return false;
    if (step->climbs) {
        if (!(*node = from->parent))
            return fail_route(loader, route, TKW_ERROR_NAME, "it goes above the root",
                              "remove a \"..\"");
    } else {
        if (!find_named(loader, route, step->name, node)) return false;
        if (step->rank || !*node || (*node)->parent != from)
            *node = tws_child_of(loader, from, step->name, step->rank);
        if (!*node) return route->may_miss || fail_child(loader, route, from, step);
    }
    return check_timing(loader, route, from, *node);
}

bool tws_follow(tws_loader *loader, const tws_route *route, tws_node **end)
{
    const char *rest = route->text;
    path_step step;
    tws_node *node = *rest == '/' ? NULL : route->from;
    *end = NULL;
    if (!node) {
        rest = read_step(rest + (*rest == '/'), &step);
        if (!rest || step.rank) return fail_form(loader, route);
        if (!find_named(loader, route, step.name, &node)) return false;
        if (!node)
            return route->may_miss || tws_fail_entity(&loader->reader, route->place, step.name);
    }
    while (node && *rest) {
        if (!(rest = read_step(rest, &step))) return fail_form(loader, route);
        if (!take_step(loader, route, &step, &node)) return false;
    }
    *end = node;
    return true;
}

const char *tws_after_dot(const char *path)
{
    return begins_with_step(path, ".") ? path + 1 + (path[1] == '/') : path;
}

static bool is_relative(const char *path)
{
    return begins_with_step(path, ".") || begins_with_step(path, "..");
}

bool tws_is_path(const tws_reader *reader, const twj_place *place)
{
    const char *text = json_string_value(place->json);
    return text && (strchr(text, '/') || is_relative(text)) &&
           tws_index_get(reader->names, text) == TWS_NONE && !tkw_named(reader->world, text).index;
}

bool tws_refer_to(tws_loader *loader, const twj_place *place, tws_node *node,
                  tws_reference *reference)
{
    *reference = (tws_reference){.index = TWS_NONE};
    if (!node) return true;
    *reference = (tws_reference){node->index, tws_entity_of(loader, node), node};
    if (!tws_is_made(node) || loader->moment == TWS_AFTER_ENTITIES) return true;
    if (loader->moment == TWS_BEFORE_ENTITIES)
        return tws_fail(&loader->reader, place, TKW_ERROR_DATA,
                        "this leads to a prefab's child, and a prefab's values are read before "
                        "there is any; use a pair");
    if (node->maker == loader->current)
        return tws_fail(&loader->reader, place, TKW_ERROR_DATA,
                        "this leads to a child from the entity's own prefab, which is made after "
                        "the entity is whole; use a pair");
    return wait_for(loader, place, loader->current, node->maker);
}

bool tws_read_path(tws_loader *loader, const twj_place *place, tws_reference *reference)
{
    /* The tree needs the prefabs, so they are checked once more when it is there. */
    if (loader->moment == TWS_BEFORE_ENTITIES && !loader->nodes)
        return loader->prefabs_have_paths = true;
    if (!tws_need_tree(loader)) return false;
    tws_route route = {place, json_string_value(place->json), .maker = TWS_NONE};
    if (is_relative(route.text)) {
        if (loader->current == TWS_NONE)
            return fail_route(loader, &route, TKW_ERROR_DATA, "there is no entity to start from",
                              "begin with a name");
        route.from = &loader->nodes[loader->current];
        route.text = tws_after_dot(route.text);
    }
    tws_node *node;
    return tws_follow(loader, &route, &node) && tws_refer_to(loader, place, node, reference);
}
