#include "show.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "paths.h"

const char *short_name(const tkw_world *world, const tkw_type *type)
{
    const char *rest = strncmp(type->name, "tkw.", 4) == 0 ? type->name + 4 : "";
    return *rest && !tkw_type_find(world, rest) ? rest : type->name;
}

bool is_shown(const tkw_field *field)
{
    return field->kind != TKW_KIND_SKIP && field->meaning != TKW_MEANS_NODE &&
           field->meaning != TKW_MEANS_NEEDS && field->meaning != TKW_MEANS_WANTS;
}

void show_entity(text *to, tkw_world *world, tkw_entity entity, bool as_json)
{
    if (!tkw_alive(world, entity)) {
        text_add(to, "%s", as_json ? "null" : "-");
        return;
    }
    const char *name = tkw_name(world, entity);
    text path = {0};
    if (!name && add_path(&path, world, entity)) name = path.bytes;
    if (name && as_json)
        text_add_json(to, name);
    else if (name)
        text_add(to, "%s", name);
    else if (as_json)
        text_add(to, "{\"index\": %" PRIu32 ", \"generation\": %" PRIu32 "}", entity.index,
                 entity.generation);
    else
        text_add(to, "%" PRIu32 "v%" PRIu32, entity.index, entity.generation);
    free(path.bytes);
}

static bool leads_to_entity(held_value held, const char *path, tkw_entity *entity)
{
    tkw_path_end end;
    if (!*path || tkw_follow_path(held.type, held.value, path, &end) ||
        end.field.kind != TKW_KIND_ENTITY || end.field.growable || end.field.size != sizeof *entity)
        return false;
    memcpy(entity, end.address, sizeof *entity);
    return true;
}

void show_value(text *to, held_value held, const char *path, bool as_json)
{
    tkw_entity entity;
    tkw_buffer json = {0};
    if (leads_to_entity(held, path, &entity))
        show_entity(to, held.world, entity, as_json);
    else if (tkw_to_json(held.world, held.type, held.value, *path ? path : NULL, &json, NULL))
        text_add(to, "null");
    else
        text_add(to, "%s", json.bytes);
    tkw_buffer_free(&json);
}
