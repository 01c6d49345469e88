/* The world's types, with their memory and what else takes any, and its prefabs. */
#include <stdio.h>
#include <stdlib.h>

#include "inspect/place.h"

static json_t *list_traits(const tkw_type *relation)
{
    json_t *json = json_array();
    if (relation->symmetric) twi_push(&json, twi_string("symmetric"));
    if (relation->exclusive) twi_push(&json, twi_string("exclusive"));
    if (relation->acyclic) twi_push(&json, twi_string("acyclic"));
    if (relation->transitive) twi_push(&json, twi_string("transitive"));
    if (relation->destroys_source) twi_push(&json, twi_string("destroys_source"));
    return json;
}

static json_t *describe_footprint(tkw_world *world, const tkw_type *type)
{
    const tkw_footprint footprint = tkw_footprint_of(world, type);
    json_t *json = json_object();
    if (type) twi_set(&json, "name", twi_string(type->name));
    if (type) twi_set(&json, "size", twi_count(type->size));
    twi_set(&json, "count", twi_count(footprint.count));
    twi_set(&json, "used", twi_count(footprint.used));
    twi_set(&json, "reserved", twi_count(footprint.reserved));
    if (type && type->relation) {
        const tkw_entity any = {0, 0};
        twi_set(&json, "relation", list_traits(type));
        twi_set(&json, "pairs", twi_count(tkw_pair_count_type(world, any, type, any)));
    }
    if (footprint.not_a_component) twi_set(&json, "not_a_component", json_true());
    twi_mark_local(&json, type && tkw_type_is_local(world, type));
    return json;
}

static void add_size(const tkw_part_info *part, void *total)
{
    if (!part->resource) *(size_t *)total += part->size;
}

/* The bytes that the whole process has in memory, or null where the system does not say. */
static json_t *describe_resident(void)
{
    static const char key[] = "VmRSS:";
    FILE *file = fopen("/proc/self/status", "r");
    uint64_t kibibytes = 0;
    for (char line[256]; file && fgets(line, sizeof line, file);)
        if (strncmp(line, key, strlen(key)) == 0)
            kibibytes = strtoull(line + strlen(key), NULL, 10);
    if (file) fclose(file);
    return kibibytes ? twi_count(kibibytes * 1024) : json_null();
}

void twi_get_components(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    const tkw_type **types = twi_all_types(request, world);
    json_t *json = json_object(), *components = json_array();
    for (const tkw_type **type = types; type && *type; type++)
        twi_push(&components, describe_footprint(world, *type));
    size_t state = 0;
    twi_visit_state(world, NULL, add_size, &state);
    twi_set(&json, "state", twi_count(state));
    twi_set(&json, "history", twi_count(tkw_history_get(world).bytes));
    twi_set(&json, "process", describe_resident());
    twi_set(&json, "entities", describe_footprint(world, NULL));
    twi_set(&json, "components", components);
    twi_reply(request, json);
    free(types);
}

void twi_get_prefabs(twi_inspector *inspector, twi_request *request)
{
    const size_t count = tkw_world_prefabs(inspector->world, NULL, 0);
    const char **names = twi_allocate(request, count, sizeof *names);
    if (!names) return;
    tkw_world_prefabs(inspector->world, names, count);
    json_t *json = json_object();
    twi_set(&json, "prefabs", twi_strings(names, count));
    twi_reply(request, json);
    free(names);
}
