/* What a world keeps outside its entities: services, systems' states, and other parts. */
#include <stdlib.h>

#include "inspect/place.h"
#include "inspect/scrub.h"

enum { BYTES_SHOWN = 512 };

/* Visits the parts of a save that the world could not take as its own, as resources. */
static void visit_unloaded(tkw_world *world, const char *name, tkw_part_visit *visit, void *user)
{
    const size_t count = tkw_saved_parts(world, NULL, 0);
    tkw_saved_part *parts = calloc(count + 1, sizeof *parts);
    if (!parts) return;
    tkw_saved_parts(world, parts, count);
    for (const tkw_saved_part *part = parts; part->name; part++) {
        if (tkw_part_find(world, part->name) || (name && strcmp(name, part->name) != 0)) continue;
        visit(&(tkw_part_info){part->name, part->type, part->type ? part->value : part->bytes,
                               part->type ? part->type->size : part->size, .resource = true},
              user);
    }
    free(parts);
}

void twi_visit_state(tkw_world *world, const char *name, tkw_part_visit *visit, void *user)
{
    (void)tkw_visit_parts(world, NULL, name, visit, user);
    visit_unloaded(world, name, visit, user);
}

static void list_part(const tkw_part_info *part, void *list)
{
    json_t *json = json_object();
    twi_set(&json, "name", twi_string(part->name));
    twi_set(&json, "type", twi_string(part->type ? part->type->name : NULL));
    twi_set(&json, "size", twi_count(part->size));
    twi_mark_local(&json, part->local);
    twi_push(list, json);
}

void twi_list_state(twi_inspector *inspector, twi_request *request)
{
    json_t *json = json_object(), *parts = json_array();
    twi_visit_state(inspector->world, NULL, list_part, &parts);
    twi_set(&json, "parts", parts);
    twi_reply(request, json);
}

/* A window on a part that is only bytes. */
typedef struct excerpt {
    uint32_t from;
    size_t size;
    char digits[2 * BYTES_SHOWN + 1];
} excerpt;

static void take_excerpt(const tkw_part_info *part, void *user)
{
    excerpt *window = user;
    const unsigned char *bytes = part->value;
    window->size = part->size;
    for (size_t i = 0; bytes && i < BYTES_SHOWN && window->from + i < part->size; i++)
        snprintf(window->digits + 2 * i, 3, "%02x", bytes[window->from + i]);
}

static json_t *describe_bytes(tkw_world *world, const twi_place *place, uint32_t from)
{
    excerpt now = {.from = from}, before = {.from = from};
    const tkw_snapshot *previous = place->local ? NULL : twi_step_before(world);
    twi_visit_state(world, place->part, take_excerpt, &now);
    if (previous) (void)tkw_visit_parts(world, previous, place->part, take_excerpt, &before);
    json_t *json = json_object();
    twi_set(&json, "size", twi_count(now.size));
    twi_set(&json, "bytes", twi_string(now.digits));
    if (previous && strcmp(now.digits, before.digits) != 0)
        twi_set(&json, "before", twi_string(before.digits));
    twi_mark_local(&json, place->local);
    return json;
}

void twi_get_state(twi_inspector *inspector, twi_request *request)
{
    twi_place place;
    char from[TWI_LONGEST_TEXT];
    uint32_t offset = 0;
    if (!twi_read_place(request, inspector->world, false, &place) ||
        !twi_text_parameter(request, "from", from) ||
        !twi_number_parameter(request, "offset", 0, UINT32_MAX, &offset))
        return;
    if (*place.field)
        twi_get_value(inspector, request);
    else if (place.type)
        twi_reply(request, twi_describe_fields(inspector, &place, from));
    else
        twi_reply(request, describe_bytes(inspector->world, &place, offset));
}
