/* The entities that are tied to one: its children, what it owns, its lists, and so on. */
#include <stdlib.h>

#include "inspect/inspector.h"

#define UNCOUNTED SIZE_MAX

/* A list that is empty is left out. Returns its items, which the list keeps. */
static json_t *add_tie(json_t **ties, tkw_world *world, const char *name, tkw_iter loop,
                       size_t count, uint32_t most)
{
    json_t *items = json_array();
    size_t seen = 0;
    for (; (count == UNCOUNTED || seen < most) && tkw_next(&loop); seen++)
        if (seen < most) twi_push(&items, twi_reference(world, loop.entity));
    if (!seen) {
        json_decref(items);
        return NULL;
    }
    json_t *json = json_object();
    twi_set(&json, "name", twi_string(name));
    twi_set(&json, "count", twi_count(count == UNCOUNTED ? seen : count));
    twi_set(&json, "items", items);
    twi_push(ties, json);
    return *ties ? items : NULL;
}

static void add_lists(json_t **ties, tkw_world *world, const tkw_type *type, tkw_entity owner,
                      uint32_t most)
{
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        if (field->meaning != TKW_MEANS_NODE) continue;
        char name[TWI_LONGEST_PARAMETER];
        const tkw_list list = {{type, field->offset}, owner};
        snprintf(name, sizeof name, "%s.%s", type->name, field->name);
        add_tie(ties, world, name, tkw_list_forward(world, list), tkw_list_count(world, list),
                most);
    }
}

void twi_set_ties(json_t **json, twi_request *request, tkw_world *world, tkw_entity entity,
                  uint32_t most)
{
    json_t *ties = json_array();
    json_t *referrers = add_tie(&ties, world, "referrers",
                                tkw_referrers(world, (tkw_key){0}, entity), UNCOUNTED, most);
    twi_set(json, "referrers", referrers ? json_incref(referrers) : json_array());
    add_tie(&ties, world, "children", tkw_children(world, entity), tkw_child_count(world, entity),
            most);
    add_tie(&ties, world, "owned", tkw_owned_by(world, entity), UNCOUNTED, most);
    add_tie(&ties, world, "members", tkw_team_members(world, entity), UNCOUNTED, most);
    const tkw_type **types = twi_all_types(request, world);
    for (const tkw_type **type = types; type && *type; type++)
        add_lists(&ties, world, *type, entity, most);
    free(types);
    twi_set(json, "ties", ties);
}
