#include "inspect/request.h"

#include <civetweb.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

void twi_drop_reply(twi_request *request)
{
    json_decref(request->json);
    request->json = NULL;
    twi_release(&request->reply);
}

void twi_reply(twi_request *request, json_t *json)
{
    if (request->status)
        json_decref(json);
    else if (json)
        request->json = json;
    else
        twi_refuse(request, 503, "out of memory");
}

bool twi_refuse(twi_request *request, int status, const char *format, ...)
{
    if (request->status) return false;
    char message[800];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    request->status = status;
    request->type = NULL;
    twi_drop_reply(request);
    request->json = json_object();
    twi_set(&request->json, "error", twi_string(message));
    return false;
}

bool twi_refuse_for(twi_request *request, tkw_status status, const tkw_error *error)
{
    return twi_refuse(request, status == TKW_ERROR_MEMORY ? 503 : 400, "%s",
                      error && *error->message ? error->message : tkw_status_name(status));
}

static bool read_parameter(twi_request *request, const char *name, char *value, size_t size)
{
    *value = 0;
    const int length = mg_get_var(request->query, strlen(request->query), name, value, size);
    if (length == -1 || (length >= 0 && (size_t)length == strlen(value))) return true;
    return twi_refuse(request, 400, "\"%s\" must be under %d bytes, none of them zero", name,
                      (int)size);
}

bool twi_parameter(twi_request *request, const char *name, char value[TWI_LONGEST_PARAMETER])
{
    return read_parameter(request, name, value, TWI_LONGEST_PARAMETER);
}

bool twi_text_parameter(twi_request *request, const char *name, char value[TWI_LONGEST_TEXT])
{
    return read_parameter(request, name, value, TWI_LONGEST_TEXT);
}

bool twi_scan_number(const char **text, uint32_t *number)
{
    const size_t digits = strspn(*text, "0123456789");
    if (!digits || digits > 10) return false;
    const unsigned long long value = strtoull(*text, NULL, 10);
    *text += digits;
    *number = (uint32_t)value;
    return value <= UINT32_MAX;
}

bool twi_number_parameter(twi_request *request, const char *name, uint32_t least, uint32_t most,
                          uint32_t *number)
{
    char value[TWI_LONGEST_PARAMETER];
    const char *rest = value;
    if (!twi_parameter(request, name, value)) return false;
    if (!*value) return true;
    return (twi_scan_number(&rest, number) && !*rest && *number >= least && *number <= most) ||
           twi_refuse(request, 400, "\"%s\" must be a whole number from %" PRIu32 " to %" PRIu32,
                      name, least, most);
}

bool twi_is_among(const char *word, size_t length, const char *words)
{
    while (*words) {
        const size_t size = strcspn(words, ",");
        if (size == length && memcmp(word, words, size) == 0) return true;
        words += size + strspn(words + size, ", ");
    }
    return false;
}

json_t *twi_body_object(twi_request *request, const char *keys)
{
    json_error_t error;
    json_t *body = json_loads(request->body.at, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (!body)
        twi_refuse(request, 400, "the body is not JSON: %s, at byte %d", error.text,
                   error.position);
    else if (!json_is_object(body))
        twi_refuse(request, 400, "the body must be an object, with any of: %s", keys);
    for (void *at = json_object_iter(body); at; at = json_object_iter_next(body, at)) {
        const char *key = json_object_iter_key(at);
        if (!twi_is_among(key, strlen(key), keys))
            twi_refuse(request, 400, "unknown key \"%.60s\"; use any of: %s", key, keys);
    }
    if (!request->status) return body;
    json_decref(body);
    return NULL;
}

bool twi_read_entity(twi_request *request, tkw_world *world, const char *id, size_t length,
                     tkw_entity *entity)
{
    const char *rest = id;
    const int shown = (int)TW_MIN(length, 60);
    if (!twi_scan_number(&rest, &entity->index) || *rest++ != 'v' ||
        !twi_scan_number(&rest, &entity->generation) || rest != id + length)
        return twi_refuse(request, 400,
                          "\"%.*s\" is not an entity's id; write the index and the generation, as "
                          "in 7v1",
                          shown, id);
    return !world || tkw_alive(world, *entity) ||
           twi_refuse(request, 404, "entity %.*s is not alive at step %" PRIu64, shown, id,
                      tkw_steps(world));
}

const tkw_type **twi_all_types(twi_request *request, tkw_world *world)
{
    const size_t count = tkw_world_types(world, NULL, 0);
    const tkw_type **types = twi_allocate(request, count, sizeof *types);
    if (types) tkw_world_types(world, types, count);
    return types;
}

const tkw_type *twi_read_type(twi_request *request, tkw_world *world, const char *name)
{
    /* Only listed types will do, since the library's hidden ones are not for others to set. */
    const tkw_type **types = twi_all_types(request, world), *found = NULL;
    for (const tkw_type **type = types; type && *type; type++)
        if (strcmp((*type)->name, name) == 0) found = *type;
    free(types);
    if (!found)
        twi_refuse(request, 404, "there is no component or tag \"%.100s\"; see /api/components",
                   name);
    return found;
}

void twi_mark_local(json_t **object, bool local)
{
    if (local) twi_set(object, "local", json_true());
}

bool twi_is_local_value(const tkw_world *world, tkw_entity entity, const tkw_type *type)
{
    return tkw_is_local(entity) || tkw_type_is_local(world, type);
}

json_t *twi_reference(tkw_world *world, tkw_entity entity)
{
    return tkw_alive(world, entity) ? twi_reference_at_any_moment(world, entity) : json_null();
}

json_t *twi_reference_at_any_moment(tkw_world *world, tkw_entity entity)
{
    char id[24];
    snprintf(id, sizeof id, "%" PRIu32 "v%" PRIu32, entity.index, entity.generation);
    json_t *json = json_object();
    twi_set(&json, "id", twi_string(id));
    twi_set(&json, "name", twi_string(tkw_name(world, entity)));
    twi_mark_local(&json, tkw_is_local(entity));
    return json;
}

void twi_label(tkw_world *world, tkw_entity entity, char label[TWI_LABEL_SIZE])
{
    const char *name = tkw_name(world, entity);
    if (name)
        (void)snprintf(label, TWI_LABEL_SIZE, "%s", name);
    else
        (void)snprintf(label, TWI_LABEL_SIZE, "#%" PRIu32, entity.index);
}

void *twi_allocate(twi_request *request, size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) twi_refuse(request, 503, "out of memory");
    return block;
}
