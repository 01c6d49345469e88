/* The entity that a user means by some text, and the way to it in the tree. */
#include "inspect/inspector.h"

enum { DEEPEST = 1000 };

bool twi_scan_handle(const char *text, tkw_entity *handle)
{
    const bool marked = *text == '#';
    *handle = (tkw_entity){0, 0};
    text += marked;
    if (!twi_scan_number(&text, &handle->index)) return false;
    if (!*text || strcmp(text, "v") == 0) return marked;
    return *text++ == 'v' && twi_scan_number(&text, &handle->generation) && !*text;
}

/* A name comes first, since one may look like an id. */
static tkw_entity entity_meant(tkw_world *world, const char *text)
{
    tkw_entity entity = tkw_named(world, text);
    if (entity.index) return entity;
    if (!twi_scan_handle(text, &entity)) return tkw_at_path(world, (tkw_entity){0, 0}, text);
    return entity.generation ? entity : tkw_entity_at(world, entity.index);
}

/* Its value of "from" in the list of its parent's children, or of the roots. */
static uint32_t place_of(tkw_world *world, tkw_entity entity)
{
    const tkw_entity parent = tkw_parent(world, entity);
    if (!parent.index) return entity.index;
    uint32_t place = 0;
    for (tkw_iter it = tkw_children(world, parent); tkw_next(&it) && !tkw_same(it.entity, entity);)
        place++;
    return place;
}

static json_t *list_way(tkw_world *world, tkw_entity entity)
{
    json_t *way = json_array();
    for (int depth = 0; entity.index && depth < DEEPEST; depth++) {
        json_t *json = twi_reference(world, entity);
        twi_set(&json, "place", twi_count(place_of(world, entity)));
        twi_push(&way, json);
        entity = tkw_parent(world, entity);
    }
    return way;
}

void twi_find(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    char text[TWI_LONGEST_TEXT], id[TWI_LONGEST_PARAMETER];
    tkw_entity entity = {0, 0};
    if (!twi_text_parameter(request, "text", text) || !twi_parameter(request, "id", id) ||
        (*id && !twi_read_entity(request, world, id, strlen(id), &entity)))
        return;
    if (!*id) entity = entity_meant(world, text);
    if (!tkw_alive(world, entity)) {
        twi_refuse(request, 404,
                   "no entity is \"%.100s\"; give a name, a path, or an id such as #7 or 7v1",
                   text);
        return;
    }
    json_t *json = twi_reference(world, entity);
    twi_set(&json, "way", list_way(world, entity));
    twi_reply(request, json);
}
