/* Changing what an entity has beside its components: its name, its ties and its groups. */
#include <stdlib.h>

#include "inspect/edit.h"

/* One member of the body. A change that fails has logged why, or refused the request. */
typedef struct property {
    const char *key, *verb;
    json_t *(*get)(twi_request *request, tkw_world *world, tkw_entity entity);
    tkw_status (*set)(twi_request *request, tkw_world *world, tkw_entity entity, const json_t *to);
} property;

static tkw_status refuse(twi_request *request, const char *why)
{
    twi_refuse(request, 400, "%s", why);
    return TKW_ERROR_ARGUMENT;
}

static json_t *id_of(tkw_world *world, tkw_entity entity)
{
    json_t *reference = twi_reference(world, entity);
    if (!json_is_object(reference)) return reference;
    json_t *id = json_incref(json_object_get(reference, "id"));
    json_decref(reference);
    return id;
}

static bool read_other(twi_request *request, tkw_world *world, const json_t *id, tkw_entity *other)
{
    *other = (tkw_entity){0, 0};
    if (json_is_null(id)) return true;
    return json_is_string(id) ? twi_read_entity(request, world, json_string_value(id),
                                                json_string_length(id), other)
                              : twi_refuse(request, 400, "give an id such as \"7v1\", or null");
}

static tkw_status set_text(twi_request *request, tkw_world *world, tkw_entity entity,
                           const json_t *to,
                           tkw_status (*set)(tkw_world *, tkw_entity, const char *))
{
    return json_is_string(to) || json_is_null(to)
               ? set(world, entity, json_string_value(to))
               : refuse(request, "a name or a role must be a string, or null");
}

static tkw_status set_tie(twi_request *request, tkw_world *world, tkw_entity entity,
                          const json_t *to, tkw_status (*set)(tkw_world *, tkw_entity, tkw_entity))
{
    tkw_entity other;
    return read_other(request, world, to, &other) ? set(world, entity, other) : TKW_ERROR_ARGUMENT;
}

static tkw_status set_parent(tkw_world *world, tkw_entity child, tkw_entity parent)
{
    return parent.index ? tkw_attach(world, child, parent) : tkw_detach(world, child);
}

static tkw_entity next_sibling(tkw_world *world, tkw_entity entity)
{
    tkw_iter it = tkw_children(world, tkw_parent(world, entity));
    while (tkw_next(&it))
        if (tkw_same(it.entity, entity)) return tkw_next(&it) ? it.entity : (tkw_entity){0, 0};
    return (tkw_entity){0, 0};
}

static tkw_status set_next_sibling(tkw_world *world, tkw_entity child, tkw_entity sibling)
{
    const tkw_entity parent = tkw_parent(world, child);
    return sibling.index ? tkw_attach_before(world, child, sibling)
                         : set_parent(world, child, parent);
}

/* Defines the two functions of a property, from what reads it and what changes it. */
#define PROPERTY(key, as_json, change, setter)                                               \
    static json_t *read_##key(twi_request *request, tkw_world *world, tkw_entity entity)     \
    {                                                                                        \
        (void)request;                                                                       \
        return as_json;                                                                      \
    }                                                                                        \
    static tkw_status write_##key(twi_request *request, tkw_world *world, tkw_entity entity, \
                                  const json_t *to)                                          \
    {                                                                                        \
        return change(request, world, entity, to, setter);                                   \
    }

static tkw_status set_switch(twi_request *request, tkw_world *world, tkw_entity entity,
                             const json_t *to, tkw_status (*set)(tkw_world *, tkw_entity, bool))
{
    return json_is_boolean(to) ? set(world, entity, json_is_true(to))
                               : refuse(request, "\"enabled\" must be true or false");
}

PROPERTY(name, twi_string(tkw_name(world, entity)), set_text, tkw_set_name)
PROPERTY(role, twi_string(tkw_role(world, entity)), set_text, tkw_set_role)
PROPERTY(parent, id_of(world, tkw_parent(world, entity)), set_tie, set_parent)
PROPERTY(before, id_of(world, next_sibling(world, entity)), set_tie, set_next_sibling)
PROPERTY(owner, id_of(world, tkw_owner(world, entity)), set_tie, tkw_set_owner)
PROPERTY(team, id_of(world, tkw_team(world, entity)), set_tie, tkw_set_team)
PROPERTY(enabled, json_boolean(tkw_enabled(world, entity)), set_switch, tkw_enable)

static bool is_listed(const json_t *names, const json_t *name)
{
    for (size_t i = 0; i < json_array_size(names); i++)
        if (json_equal(json_array_get(names, i), name)) return true;
    return false;
}

/* Does `change` to each group of `names` that is not in `but`. */
static tkw_status change_groups(tkw_world *world, tkw_entity entity, const json_t *names,
                                const json_t *but,
                                tkw_status (*change)(tkw_world *, tkw_entity, const tkw_type *))
{
    tkw_status status = TKW_OK;
    for (size_t i = 0; !status && i < json_array_size(names); i++) {
        if (is_listed(but, json_array_get(names, i))) continue;
        const tkw_type *group = tkw_group(world, json_string_value(json_array_get(names, i)));
        status = group ? change(world, entity, group) : TKW_ERROR_NAME;
    }
    return status;
}

static tkw_status write_groups(twi_request *request, tkw_world *world, tkw_entity entity,
                               const json_t *to)
{
    bool sound = json_is_array(to);
    for (size_t i = 0; i < json_array_size(to); i++)
        sound &= json_string_length(json_array_get(to, i)) > 0;
    if (!sound) return refuse(request, "\"groups\" must be an array of names");
    json_t *now = twi_list_groups(request, world, entity);
    tkw_status status =
        now ? change_groups(world, entity, to, now, tkw_add_type) : TKW_ERROR_MEMORY;
    if (!status) status = change_groups(world, entity, now, to, tkw_remove_type);
    json_decref(now);
    return status;
}

static const property properties[] = {
    {"name", "rename", read_name, write_name},
    {"role", "set the role of", read_role, write_role},
    {"parent", "re-parent", read_parent, write_parent},
    {"before", "move", read_before, write_before},
    {"owner", "set the owner of", read_owner, write_owner},
    {"team", "set the team of", read_team, write_team},
    {"enabled", "switch", read_enabled, write_enabled},
    {"groups", "set the groups of", twi_list_groups, write_groups}};

/* What the body's members are now. A move changes both the parent and the next sibling. */
static json_t *read_old(twi_request *request, tkw_world *world, tkw_entity entity,
                        const json_t *body)
{
    const bool moves = json_object_get(body, "parent") || json_object_get(body, "before");
    json_t *old = json_object();
    for (const property *at = properties; at < properties + TW_LENGTH(properties); at++)
        if (json_object_get(body, at->key) ||
            (moves && (at->get == read_parent || at->get == read_before)))
            twi_set(&old, at->key, at->get(request, world, entity));
    return old;
}

/* What is already so is left alone, since setting it again could change an order. */
static tkw_status apply(twi_request *request, tkw_world *world, tkw_entity entity,
                        const json_t *body)
{
    tkw_status status = TKW_OK;
    for (const property *at = properties; !status && at < properties + TW_LENGTH(properties);
         at++) {
        const json_t *to = json_object_get(body, at->key);
        json_t *now = to ? at->get(request, world, entity) : NULL;
        if (to && !json_equal(now, to)) status = at->set(request, world, entity, to);
        json_decref(now);
    }
    return status;
}

static const char *verb_for(const json_t *body)
{
    for (const property *at = properties; at < properties + TW_LENGTH(properties); at++)
        if (json_object_get(body, at->key)) return at->verb;
    return "edit";
}

static void patch(twi_inspector *inspector, twi_request *request, tkw_entity entity,
                  const json_t *body)
{
    tkw_world *world = inspector->world;
    json_t *old = read_old(request, world, entity, body);
    tkw_error error = {0}, *outer = tkw_divert_errors(world, &error);
    const tkw_status status = old ? apply(request, world, entity, body) : TKW_ERROR_MEMORY;
    if (status && old) (void)apply(request, world, entity, old);
    tkw_divert_errors(world, outer);
    if (status) {
        twi_refuse_for(request, status, &error);
    } else {
        twi_text inverse = {0};
        twi_write_json(&inverse, old);
        if (!inverse.failed) twi_set_inverse(inspector, request, "PATCH", NULL, inverse.at);
        twi_release(&inverse);
        twi_reply(request, twi_reference_at_any_moment(world, entity));
    }
    json_decref(old);
}

void twi_patch_entity(twi_inspector *inspector, twi_request *request)
{
    tkw_entity entity;
    char label[TWI_LABEL_SIZE];
    if (!twi_read_entity(request, inspector->world, request->rest, strlen(request->rest), &entity))
        return;
    twi_label(inspector->world, entity, label);
    json_t *body =
        twi_body_object(request, "name, role, parent, before, owner, team, enabled, groups");
    if (body &&
        twi_begin_edit(inspector, request, tkw_is_local(entity), "%s %s", verb_for(body), label))
        patch(inspector, request, entity, body);
    json_decref(body);
}
