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
    if (request->rest[length])
        return (found->type = twi_read_type(request, world, request->rest + length + 1)) != NULL;
    return (!needs_type && !*found->field) ||
           twi_refuse(request, 400, "name a component, as in /api/entities/7v1/Position");
}

static bool check_presence(twi_request *request, tkw_world *world, const target *found)
{
    return tkw_has_type(world, found->entity, found->type) ||
           twi_refuse(request, 404, "that entity has no %.100s", found->type->name);
}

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

static void write_relations(twi_text *json, tkw_world *world, tkw_entity entity)
{
    twi_reference(json, "parent", world, tkw_parent(world, entity));
    twi_reference(json, "owner", world, tkw_owner(world, entity));
    twi_reference(json, "team", world, tkw_team(world, entity));
    twi_count(json, "children", tkw_child_count(world, entity));

    const char *groups[MOST_GROUPS];
    const size_t count = tkw_groups_of(world, entity, groups, MOST_GROUPS);
    twi_open(json, "groups", '[');
    for (size_t i = 0; i < TW_MIN(count, MOST_GROUPS); i++)
        twi_string(json, NULL, groups[i]);
    twi_close(json, ']');

    twi_open(json, "referrers", '[');
    tkw_iter it = tkw_referrers(world, (tkw_key){0}, entity);
    for (int i = 0; i < MOST_REFERRERS && tkw_next(&it); i++)
        twi_reference(json, NULL, world, it.entity);
    twi_close(json, ']');
}

static void write_entity(twi_inspector *inspector, twi_request *request, tkw_entity entity)
{
    tkw_world *world = inspector->world;
    twi_text *json = &request->reply;
    const size_t count = tkw_types_of(world, entity, NULL, 0);
    const tkw_type **types = twi_allocate(request, count, sizeof *types);
    if (!types) return;
    tkw_types_of(world, entity, types, count);

    twi_open(json, NULL, '{');
    twi_identity(json, world, entity);
    twi_bool(json, "enabled", tkw_enabled(world, entity));
    write_relations(json, world, entity);
    twi_open(json, "components", '[');
    for (size_t i = 0; i < count; i++) {
        twi_open(json, NULL, '{');
        twi_string(json, "name", types[i]->name);
        twi_count(json, "size", types[i]->size);
        twi_write_fields(inspector, json, entity, types[i]);
        twi_close(json, '}');
    }
    twi_close(json, ']');
    twi_close(json, '}');
    free(types);
}

void twi_get_entity(twi_inspector *inspector, twi_request *request)
{
    target found;
    if (!read_target(request, inspector->world, false, &found)) return;
    if (!found.type)
        write_entity(inspector, request, found.entity);
    else if (check_presence(request, inspector->world, &found))
        write_value(request, inspector->world, &found);
}

/* A hook may have removed the component, or destroyed the entity. */
static void confirm_change(twi_request *request, tkw_world *world, const target *found)
{
    tkw_wake(world);
    if (tkw_has_type(world, found->entity, found->type))
        write_value(request, world, found);
    else
        twi_raw(&request->reply, NULL, "null");
}

void twi_put_component(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    target found;
    tkw_error error;
    if (!read_target(request, world, true, &found) ||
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
    if (!read_target(request, world, true, &found) || !check_presence(request, world, &found))
        return;
    const tkw_status status = tkw_remove_type(world, found.entity, found.type);
    if (status)
        twi_refuse_for(request, status, NULL);
    else
        confirm_change(request, world, &found);
}
