/* All about one entity. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/place.h"

enum { DEFAULT_LISTED = 32, MOST_LISTED = 10000 };

json_t *twi_list_groups(twi_request *request, tkw_world *world, tkw_entity entity)
{
    const size_t count = tkw_groups_of(world, entity, NULL, 0);
    const char **groups = twi_allocate(request, count, sizeof *groups);
    if (!groups) return NULL;
    tkw_groups_of(world, entity, groups, count);
    json_t *json = twi_strings(groups, count);
    free(groups);
    return json;
}

static json_t *list_components(twi_inspector *inspector, twi_request *request, tkw_entity entity,
                               const char *from)
{
    const size_t count = tkw_types_of(inspector->world, entity, NULL, 0);
    const tkw_type **types = twi_allocate(request, count, sizeof *types);
    if (!types) return NULL;
    tkw_types_of(inspector->world, entity, types, count);
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++) {
        const twi_place place = {entity, .type = types[i],
                                 .local = twi_is_local_value(inspector->world, entity, types[i])};
        if (!types[i]->relation) twi_push(&json, twi_describe_fields(inspector, &place, from));
    }
    free(types);
    return json;
}

/* Null if no ancestor has a name. */
static json_t *describe_path(twi_request *request, tkw_world *world, tkw_entity entity)
{
    const size_t length = tkw_path_of(world, entity, NULL, 0);
    char *path = twi_allocate(request, length, 1);
    if (!path) return NULL;
    tkw_path_of(world, entity, path, length + 1);
    json_t *json = twi_string(length ? path : NULL);
    free(path);
    return json;
}

/* As text, since a browser would round the number. */
static json_t *describe_identity(const tkw_world *world, tkw_entity entity)
{
    char text[24];
    const uint64_t identity = tkw_identity(world, entity);
    (void)snprintf(text, sizeof text, "%#" PRIx64, identity);
    return twi_string(identity ? text : NULL);
}

static void describe_entity(twi_inspector *inspector, twi_request *request, tkw_entity entity)
{
    tkw_world *world = inspector->world;
    char from[TWI_LONGEST_TEXT];
    uint32_t listed = DEFAULT_LISTED;
    if (!twi_text_parameter(request, "from", from) ||
        !twi_number_parameter(request, "listed", 1, MOST_LISTED, &listed))
        return;
    json_t *json = twi_reference(world, entity);
    twi_set(&json, "enabled", json_boolean(tkw_enabled(world, entity)));
    twi_set(&json, "parent", twi_reference(world, tkw_parent(world, entity)));
    twi_set(&json, "owner", twi_reference(world, tkw_owner(world, entity)));
    twi_set(&json, "team", twi_reference(world, tkw_team(world, entity)));
    twi_set(&json, "children", twi_count(tkw_child_count(world, entity)));
    twi_set(&json, "groups", twi_list_groups(request, world, entity));
    twi_set_ties(&json, request, world, entity, listed);
    twi_set(&json, "components", list_components(inspector, request, entity, from));
    twi_set(&json, "role", twi_string(tkw_role(world, entity)));
    twi_set(&json, "identity", describe_identity(world, entity));
    twi_set(&json, "path", describe_path(request, world, entity));
    twi_set(&json, "pairs", twi_list_pairs(inspector, request, entity));
    twi_reply(request, json);
}

void twi_get_entity(twi_inspector *inspector, twi_request *request)
{
    twi_place place;
    if (!twi_read_place(request, inspector->world, false, &place)) return;
    if (place.type || *place.field)
        twi_get_value(inspector, request);
    else
        describe_entity(inspector, request, place.entity);
}
