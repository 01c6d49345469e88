/* Reading and editing the value in a place, or one field of it. */
#include <civetweb.h>
#include <stdlib.h>
#include <tickwork/scene.h>

#include "inspect/edit.h"
#include "inspect/place.h"

static bool check_described(twi_request *request, const twi_place *place)
{
    if (place->type) return true;
    return place->part
               ? twi_refuse(request, 400, "%.100s is only bytes, with no fields", place->part)
               : twi_refuse(request, 400, "name a component, as in /api/entities/7v1/Position");
}

static bool check_filled(twi_request *request, tkw_world *world, const twi_place *place)
{
    return twi_is_filled(world, place) ||
           twi_refuse(request, 404, "that entity has no %.100s%s", place->type->name,
                      place->type->relation ? " to that target" : "");
}

/* The scene library's text is sent as it is, since Jansson has no integers from 2^63 up. */
static void write_value(twi_request *request, tkw_world *world, const twi_place *place)
{
    tkw_buffer text = {0};
    tkw_error error;
    if (tkw_to_json(world, place->type, twi_peek(world, place), twi_field_of(place), &text, &error))
        twi_refuse_for(request, error.status, &error);
    else
        twi_append(&request->reply, text.bytes, text.size);
    tkw_buffer_free(&text);
}

void twi_get_value(twi_inspector *inspector, twi_request *request)
{
    twi_place place;
    if (twi_read_place(request, inspector->world, false, &place) &&
        check_described(request, &place) && check_filled(request, inspector->world, &place))
        write_value(request, inspector->world, &place);
}

static bool read_place_to_change(twi_inspector *inspector, twi_request *request, twi_place *place)
{
    return twi_read_place(request, inspector->world, false, place) &&
           check_described(request, place) && twi_check_change(inspector, request, place->local) &&
           (!place->outside ||
            twi_refuse(request, 409, "%.100s is not the world's own, so it cannot be changed",
                       place->part));
}

static bool begin_change(twi_inspector *inspector, twi_request *request, const twi_place *place,
                         const char *verb)
{
    char name[180];
    twi_name_place(inspector->world, place, name, sizeof name);
    return twi_begin_edit(inspector, request, place->local, "%s %s", verb, name);
}

/* The inverse puts back what is there now. In an exclusive relation that would not be enough. */
static bool begin_edit(twi_inspector *inspector, twi_request *request, const twi_place *place,
                       const char *verb)
{
    tkw_world *world = inspector->world;
    if (!begin_change(inspector, request, place, verb)) return false;
    tkw_buffer old = {0};
    tkw_error unused;
    if (!twi_is_filled(world, place)) {
        if (!place->type->exclusive || !tkw_has_type(world, place->entity, place->type))
            twi_set_inverse(inspector, request, "DELETE", NULL, "");
    } else if (!tkw_to_json(world, place->type, twi_peek(world, place), twi_field_of(place), &old,
                            &unused)) {
        twi_set_inverse(inspector, request, "PUT", NULL, old.bytes);
    }
    tkw_buffer_free(&old);
    return true;
}

/* A hook may have removed the component, or destroyed the entity. */
static void confirm(twi_request *request, tkw_world *world, const twi_place *place)
{
    if (twi_is_filled(world, place))
        write_value(request, world, place);
    else
        twi_reply(request, json_null());
}

typedef struct destination {
    tkw_world *world;
    const twi_place *place;
} destination;

static tkw_status store(const void *value, void *user)
{
    const destination *to = user;
    return twi_store(to->world, to->place, value);
}

void twi_put_value(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_place place;
    tkw_error error;
    if (!read_place_to_change(inspector, request, &place) ||
        (*place.field && !check_filled(request, world, &place)) ||
        !begin_edit(inspector, request, &place, twi_is_filled(world, &place) ? "set" : "add"))
        return;
    if (tkw_from_json(world, place.type, twi_peek(world, &place), twi_field_of(&place),
                      request->body.at, store, &(destination){world, &place}, &error))
        twi_refuse_for(request, error.status, &error);
    else
        confirm(request, world, &place);
}

void twi_delete_value(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_place place;
    if (!read_place_to_change(inspector, request, &place) ||
        !check_filled(request, world, &place) || !begin_edit(inspector, request, &place, "remove"))
        return;
    const tkw_status status =
        place.type->relation ? tkw_remove_pair_type(world, place.entity, place.type, place.target)
                             : tkw_remove_type(world, place.entity, place.type);
    if (status)
        twi_refuse_for(request, status, NULL);
    else
        confirm(request, world, &place);
}

/* One item to put into a growable array, or to take out. */
typedef struct resizing {
    tkw_field items;
    const unsigned char *old;
    size_t offset; /* of the array, in the value */
    size_t index;
    bool inserts;
} resizing;

static bool read_resizing(twi_request *request, const twi_place *place, const void *value,
                          resizing *work)
{
    tkw_path_end end;
    if (tkw_follow_path(place->type, value, place->field, &end) || !end.field.growable ||
        end.field.kind == TKW_KIND_STRING)
        return twi_refuse(request, 400, "\"field\" must be the path of a growable array");
    work->old = tkw_items_of(&end.field, end.address, &work->items);
    work->offset = end.offset;

    json_t *body = twi_body_object(request, "insert, remove");
    const json_t *given = json_object_iter_value(json_object_iter(body));
    const json_int_t index =
        json_object_size(body) == 1 && json_is_integer(given) ? json_integer_value(given) : -1;
    const size_t count = work->items.size / tkw_element_size(&work->items);
    work->inserts = json_object_get(body, "insert") != NULL;
    work->index = (size_t)index;
    json_decref(body);
    return (index >= 0 && (uint64_t)index < count + work->inserts) ||
           twi_refuse(request, 400,
                      "give \"insert\" or \"remove\" an index; the array has %lu items",
                      (unsigned long)count);
}

/* The other items are copied as bytes, so that none is changed by being written and read. */
static tkw_status resize(tkw_world *world, const twi_place *place, const resizing *work)
{
    const size_t size = tkw_element_size(&work->items), whole = work->items.size;
    const size_t head = work->index * size, rest = work->inserts ? head : head + size;
    unsigned char *items = calloc(whole + size, 1), *value = malloc(place->type->size);
    tkw_status status = TKW_ERROR_MEMORY;
    if (items && value) {
        const tkw_type *item = work->items.kind == TKW_KIND_STRUCT ? work->items.type : NULL;
        if (head) memcpy(items, work->old, head);
        if (item && item->defaults) memcpy(items + head, item->defaults, size);
        if (whole > rest)
            memcpy(items + head + work->inserts * size, work->old + rest, whole - rest);
        const uint32_t count = (uint32_t)((work->inserts ? whole + size : whole - size) / size);
        const TKW_ARRAY_OF(unsigned char) array = {items, count, 0};
        memcpy(value, twi_peek(world, place), place->type->size);
        memcpy(value + work->offset, &array, sizeof array);
        status = twi_store(world, place, value);
    }
    free(items);
    free(value);
    return status;
}

/* Only that item is taken out or put back, since the others may change in the meantime. */
static void set_inverse_resizing(twi_inspector *inspector, const twi_request *request,
                                 const twi_place *place, const resizing *work)
{
    char body[48], item[TWI_LONGEST_PARAMETER + 24], encoded[3 * sizeof item];
    const unsigned long index = (unsigned long)work->index;
    snprintf(body, sizeof body, "{\"%s\": %lu}", work->inserts ? "remove" : "insert", index);
    if (work->inserts) {
        twi_set_inverse(inspector, request, "POST", NULL, body);
        return;
    }

    /* Of two parameters with one name, the first counts. */
    snprintf(item, sizeof item, "%s[%lu]", place->field, index);
    (void)mg_url_encode(item, encoded, sizeof encoded);
    twi_text query = {0};
    const char *const pieces[] = {"field=", encoded, "&", request->query};
    for (size_t i = 0; i < TW_LENGTH(pieces); i++)
        twi_append_string(&query, pieces[i]);
    tkw_world *world = inspector->world;
    tkw_buffer old = {0};
    tkw_error unused;
    if (!query.failed &&
        !tkw_to_json(world, place->type, twi_peek(world, place), item, &old, &unused)) {
        twi_set_inverse(inspector, request, "POST", NULL, body);
        twi_set_inverse(inspector, &(twi_request){.path = request->path, .query = query.at}, "PUT",
                        NULL, old.bytes);
    }
    tkw_buffer_free(&old);
    twi_release(&query);
}

void twi_resize_value(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_place place;
    resizing work = {0};
    if (!read_place_to_change(inspector, request, &place) ||
        !check_filled(request, world, &place) ||
        !read_resizing(request, &place, twi_peek(world, &place), &work) ||
        !begin_change(inspector, request, &place,
                      work.inserts ? "add an item to" : "remove an item from"))
        return;
    set_inverse_resizing(inspector, request, &place, &work);
    tkw_error error = {0}, *outer = tkw_divert_errors(world, &error);
    const tkw_status status = resize(world, &place, &work);
    tkw_divert_errors(world, outer);
    if (status)
        twi_refuse_for(request, status, &error);
    else
        confirm(request, world, &place);
}
