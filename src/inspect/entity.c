/* One entity: reading it, and changing its components. */
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

enum { MOST_GROUPS = 64, MOST_REFERRERS = 32 };

/* What "7v1" or "7v1/Position", and the parameter "field", name. */
typedef struct target {
    tkw_entity entity;
    const tkw_type *type;
    char field[TWI_LONGEST_PARAMETER];
} target;

static bool read_target(twi_request *request, tkw_world *world, bool needs_type, target *found)
{
    const size_t length = strcspn(request->rest, "/");
    found->type = NULL;
    if (!twi_read_entity(request, world, request->rest, length, &found->entity) ||
        !twi_parameter(request, "field", found->field))
        return false;
    if (request->rest[length]) {
        found->type = twi_read_type(request, world, request->rest + length + 1);
        if (found->type && found->type->relation)
            return twi_refuse(request, 400,
                              "%.100s is a relation; see the entity's \"pairs\", which cannot be "
                              "changed from here",
                              found->type->name);
        return found->type != NULL;
    }
    return (!needs_type && !*found->field) ||
           twi_refuse(request, 400, "name a component, as in /api/entities/7v1/Position");
}

static bool check_presence(twi_request *request, tkw_world *world, const target *found)
{
    return tkw_has_type(world, found->entity, found->type) ||
           twi_refuse(request, 404, "that entity has no %.100s", found->type->name);
}

/* The scene library's text is sent as it is, since Jansson has no integers from 2^63 up. */
static void write_value(twi_request *request, tkw_world *world, const target *found)
{
    tkw_buffer text = {0};
    tkw_error error;
    const void *value = tkw_get_value(world, found->entity, found->type);
    if (tkw_to_json(world, found->type, value, *found->field ? found->field : NULL, &text, &error))
        twi_refuse_for(request, error.status, &error);
    else
        twi_append(&request->reply, text.bytes, text.size);
    tkw_buffer_free(&text);
}

static json_t *list_groups(tkw_world *world, tkw_entity entity)
{
    const char *groups[MOST_GROUPS];
    const size_t count = tkw_groups_of(world, entity, groups, MOST_GROUPS);
    json_t *json = json_array();
    for (size_t i = 0; i < TW_MIN(count, MOST_GROUPS); i++)
        twi_push(&json, twi_string(groups[i]));
    return json;
}

static json_t *list_referrers(tkw_world *world, tkw_entity entity)
{
    json_t *json = json_array();
    tkw_iter it = tkw_referrers(world, (tkw_key){0}, entity);
    for (int i = 0; i < MOST_REFERRERS && tkw_next(&it); i++)
        twi_push(&json, twi_reference(world, it.entity));
    return json;
}

static json_t *list_components(twi_inspector *inspector, twi_request *request, tkw_entity entity)
{
    const size_t count = tkw_types_of(inspector->world, entity, NULL, 0);
    const tkw_type **types = twi_allocate(request, count, sizeof *types);
    if (!types) return NULL;
    tkw_types_of(inspector->world, entity, types, count);
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        if (!types[i]->relation)
            twi_push(&json, twi_describe_component(inspector, entity, types[i]));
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

static json_t *describe_entity(twi_inspector *inspector, twi_request *request, tkw_entity entity)
{
    tkw_world *world = inspector->world;
    json_t *json = twi_reference(world, entity);
    twi_set(&json, "enabled", json_boolean(tkw_enabled(world, entity)));
    twi_set(&json, "parent", twi_reference(world, tkw_parent(world, entity)));
    twi_set(&json, "owner", twi_reference(world, tkw_owner(world, entity)));
    twi_set(&json, "team", twi_reference(world, tkw_team(world, entity)));
    twi_set(&json, "children", twi_count(tkw_child_count(world, entity)));
    twi_set(&json, "groups", list_groups(world, entity));
    twi_set(&json, "referrers", list_referrers(world, entity));
    twi_set(&json, "components", list_components(inspector, request, entity));
    twi_set(&json, "role", twi_string(tkw_role(world, entity)));
    twi_set(&json, "path", describe_path(request, world, entity));
    twi_set(&json, "pairs", twi_list_pairs(inspector, request, entity));
    return json;
}

void twi_get_entity(twi_inspector *inspector, twi_request *request)
{
    target found;
    if (!read_target(request, inspector->world, false, &found)) return;
    if (!found.type)
        twi_reply(request, describe_entity(inspector, request, found.entity));
    else if (check_presence(request, inspector->world, &found))
        write_value(request, inspector->world, &found);
}

static bool read_target_to_change(twi_inspector *inspector, twi_request *request, target *found)
{
    tkw_world *world = inspector->world;
    return read_target(request, world, true, found) &&
           twi_check_change(inspector, request,
                            twi_is_local_value(world, found->entity, found->type));
}

/* A hook may have removed the component, or destroyed the entity. */
static void confirm_change(twi_request *request, tkw_world *world, const target *found)
{
    tkw_wake(world);
    if (tkw_has_type(world, found->entity, found->type))
        write_value(request, world, found);
    else
        twi_reply(request, json_null());
}

void twi_put_component(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    target found;
    tkw_error error;
    if (!read_target_to_change(inspector, request, &found) ||
        (*found.field && !check_presence(request, world, &found)))
        return;
    if (tkw_set_json(world, found.entity, found.type, *found.field ? found.field : NULL,
                     request->body.at, &error))
        twi_refuse_for(request, error.status, &error);
    else
        confirm_change(request, world, &found);
}

void twi_delete_component(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    target found;
    if (!read_target_to_change(inspector, request, &found) ||
        !check_presence(request, world, &found))
        return;
    const tkw_status status = tkw_remove_type(world, found.entity, found.type);
    if (status)
        twi_refuse_for(request, status, NULL);
    else
        confirm_change(request, world, &found);
}
