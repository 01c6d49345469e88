/* A value as a flat list of fields, each with what an editor needs, and with its values at other
 * moments where those differ. The values are written as in a scene. Beside the list are its shapes:
 * the arrays, colours and the like that several fields make up, or that have none. */
#include <stdio.h>
#include <tickwork/scene.h>

#include "inspect/place.h"
#include "inspect/scrub.h"

enum {
    MOST_ITEMS = 64,      /* of one array */
    MOST_IN_ARRAY = 256,  /* fields, after which an array begins no further item */
    MOST_FIELDS = 8192,   /* in all */
    LONGEST_VALUE = 60000 /* which still fits in a request */
};

typedef struct walk {
    twi_inspector *inspector;
    tkw_world *world;
    const twi_place *place;
    const char *from;
    json_t *fields, *shapes;              /* arrays */
    const void *value, *before, *present; /* the last two may be NULL */
    char path[TWI_LONGEST_PARAMETER];
    size_t written;
    bool partial;
} walk;

const char *twi_kind_name(const tkw_field *field)
{
    static const char *const names[] = {"bytes", "bool", "i8",  "u8",  "i16", "u16",    "i32",
                                        "u32",   "i64",  "u64", "f32", "f64", "entity", "string"};
    switch (field->meaning) {
    case TKW_MEANS_TIME: return "time";
    case TKW_MEANS_ANGLE: return "angle";
    case TKW_MEANS_ENUM: return "enum";
    default: return names[field->kind];
    }
}

/* Empty if that value has no such field, as when its array is shorter. */
static tkw_buffer text_of(tkw_world *world, const tkw_type *type, const void *value,
                          const char *path)
{
    tkw_buffer text = {0};
    tkw_error unused;
    if (value && tkw_to_json(world, type, value, *path ? path : NULL, &text, &unused))
        tkw_buffer_free(&text);
    return text;
}

/* Jansson would refuse a whole float from 2^63 up as an integer, and take -0 for 0. */
static json_t *parse_value(const char *text)
{
    json_t *json = json_loads(text, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, NULL);
    if (!json_is_real(json)) {
        json_decref(json);
        return json_loads(text, JSON_DECODE_ANY, NULL);
    }
    const double number = json_real_value(json);
    json_decref(json);
    return twi_number(number);
}

/* JavaScript would round a 64-bit integer, so one is written as a string. So is the beginning of a
 * text that is too long, which this cuts. */
static json_t *value_of(const tkw_field *field, tkw_buffer *text)
{
    const bool wide = field->kind == TKW_KIND_I64 || field->kind == TKW_KIND_U64;
    if (!text->bytes) return json_null();
    if (text->size > LONGEST_VALUE) {
        text->bytes[LONGEST_VALUE] = 0;
        return twi_string(text->bytes + 1);
    }
    if (wide && field->meaning != TKW_MEANS_TIME && *text->bytes != '"')
        return twi_string(text->bytes);
    return parse_value(text->bytes);
}

json_t *twi_field_value(tkw_world *world, const tkw_type *type, const void *value, const char *path)
{
    tkw_path_end end;
    if (!value || tkw_follow_path(type, value, path, &end)) return json_null();
    tkw_buffer text = text_of(world, type, value, path);
    json_t *json = value_of(&end.field, &text);
    tkw_buffer_free(&text);
    return json;
}

static void set_other(json_t **json, const walk *at, const char *key, const tkw_field *field,
                      const void *other, const char *own)
{
    tkw_buffer text = text_of(at->world, at->place->type, other, at->path);
    if (other && (!text.bytes || strncmp(text.bytes, own, LONGEST_VALUE) != 0))
        twi_set(json, key, value_of(field, &text));
    tkw_buffer_free(&text);
}

static json_t *list_constants(const tkw_type *type)
{
    json_t *json = json_array();
    for (const tkw_constant *constant = type->constants; constant->name; constant++)
        twi_push(&json, twi_string(constant->name));
    return json;
}

static json_t *reference_at(tkw_world *world, const unsigned char *bytes)
{
    tkw_entity entity;
    memcpy(&entity, bytes, sizeof entity);
    return twi_reference(world, entity);
}

static json_t *describe_leaf(const walk *at, const tkw_field *field, const unsigned char *bytes,
                             tkw_buffer *text)
{
    json_t *json = json_object();
    twi_set(&json, "path", twi_string(at->path));
    twi_set(&json, "kind", twi_string(twi_kind_name(field)));
    twi_set(&json, "value", value_of(field, text));
    set_other(&json, at, "before", field, at->before, text->bytes);
    set_other(&json, at, "present", field, at->present, text->bytes);
    if (text->size > LONGEST_VALUE) twi_set(&json, "cut", twi_count(text->size));
    if (field->kind == TKW_KIND_ENTITY) twi_set(&json, "target", reference_at(at->world, bytes));
    if (field->meaning == TKW_MEANS_ENUM) twi_set(&json, "constants", list_constants(field->type));
    return json;
}

static void write_leaf(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    tkw_buffer text = text_of(at->world, at->place->type, at->value, at->path);
    at->partial |= !text.bytes || text.size > LONGEST_VALUE;
    at->written += text.bytes != NULL;
    if (text.bytes) twi_push(&at->fields, describe_leaf(at, field, bytes, &text));
    tkw_buffer_free(&text);
}

/* "at" is the index of the field that it comes before. */
static json_t *begin_shape(const walk *at, const char *kind)
{
    json_t *json = json_object();
    twi_set(&json, "path", twi_string(at->path));
    twi_set(&json, "kind", twi_string(kind));
    twi_set(&json, "at", twi_count(at->written));
    return json;
}

static void write_node(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    tkw_node node;
    memcpy(&node, bytes, sizeof node);
    const tkw_list list = {{at->place->type, field->offset}, node.owner};
    json_t *json = begin_shape(at, "node");
    twi_set(&json, "count", twi_count(node.self.index ? tkw_list_count(at->world, list) : 0));
    twi_set(&json, "owner", twi_reference(at->world, node.owner));
    twi_set(&json, "previous", twi_reference(at->world, node.previous));
    twi_set(&json, "next", twi_reference(at->world, node.next));
    twi_push(&at->shapes, json);
}

static void write_injected(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    json_t *json = begin_shape(at, "injected");
    twi_set(&json, "type", twi_string(field->type->name ? field->type->name : field->type->c_name));
    twi_set(&json, "owner",
            field->kind == TKW_KIND_SKIP ? json_null() : reference_at(at->world, bytes));
    twi_push(&at->shapes, json);
}

static void walk_struct(walk *at, const tkw_type *type, const unsigned char *bytes);

static void walk_element(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    if (at->written >= MOST_FIELDS || strlen(at->path) + 1 == sizeof at->path)
        at->partial = true;
    else if (field->kind == TKW_KIND_STRUCT)
        walk_struct(at, field->type, bytes);
    else
        write_leaf(at, field, bytes);
}

/* The number after "TYPE/PATH:" in the parameter "from". */
static size_t first_item(const walk *at, size_t count)
{
    char key[2 * TWI_LONGEST_PARAMETER];
    const int length = snprintf(key, sizeof key, "%.200s/%s:", at->place->type->name, at->path);
    for (const char *rest = at->from; *rest; rest += strspn(rest, ",")) {
        uint32_t first;
        if (strncmp(rest, key, (size_t)length) == 0) {
            rest += length;
            return count && twi_scan_number(&rest, &first) ? TW_MIN(first, count - 1) : 0;
        }
        rest += strcspn(rest, ",");
    }
    return 0;
}

static void walk_array(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    tkw_field items = *field;
    if (field->growable) bytes = tkw_items_of(field, bytes, &items);
    const size_t size = tkw_element_size(field), count = items.size / size;
    const size_t first = first_item(at, count), length = strlen(at->path), start = at->written;
    json_t *json = begin_shape(at, "array");
    twi_push(&at->shapes, json_incref(json)); /* before those of its items */
    size_t shown = 0;
    for (; first + shown < count && shown < MOST_ITEMS && at->written - start < MOST_IN_ARRAY;
         shown++) {
        snprintf(at->path + length, sizeof at->path - length, "[%u]", (unsigned)(first + shown));
        walk_element(at, field, bytes + (first + shown) * size);
    }
    at->partial |= shown < count;
    twi_set(&json, "growable", json_boolean(field->growable));
    twi_set(&json, "count", twi_count(count));
    twi_set(&json, "from", twi_count(first));
    twi_set(&json, "shown", twi_count(shown));
    json_decref(json);
}

static void walk_field(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    if (field->meaning == TKW_MEANS_NODE)
        write_node(at, field, bytes);
    else if (field->meaning > TKW_MEANS_NODE)
        write_injected(at, field, bytes);
    else if (field->kind == TKW_KIND_SKIP)
        return;
    else if (field->kind == TKW_KIND_STRING ||
             (!field->growable && field->size == tkw_element_size(field)))
        walk_element(at, field, bytes);
    else
        walk_array(at, field, bytes);
}

static void walk_struct(walk *at, const tkw_type *type, const unsigned char *bytes)
{
    if (!type->fields) {
        if (type->size && !type->copy) write_leaf(at, &(tkw_field){0}, bytes);
        return;
    }
    if (type->name && strcmp(type->name, "tkw.Colour") == 0)
        twi_push(&at->shapes, begin_shape(at, "colour"));
    const size_t length = strlen(at->path);
    for (const tkw_field *field = type->fields; field->name; field++) {
        snprintf(at->path + length, sizeof at->path - length, "%s%s", length ? "." : "",
                 field->name);
        walk_field(at, field, bytes + field->offset);
    }
}

/* A part's value in a snapshot holds only for a call, so these two nest. */
static void with_present(const void *present, void *user)
{
    walk *at = user;
    at->present = present;
    if (at->value) walk_struct(at, at->place->type, at->value);
}

static void with_before(const void *before, void *user)
{
    walk *at = user;
    at->before = before;
    twi_look_back(at->world, at->place, at->inspector->present, with_present, at);
}

json_t *twi_describe_fields(twi_inspector *inspector, const twi_place *place, const char *from)
{
    tkw_world *world = inspector->world;
    const tkw_snapshot *before = place->local || place->outside ? NULL : twi_step_before(world);
    walk at = {
        inspector, world, place, from, json_array(), json_array(), .value = twi_peek(world, place)};
    twi_look_back(world, place, before, with_before, &at);
    json_t *json = json_object();
    twi_set(&json, "name", twi_string(place->type->name));
    twi_set(&json, "size", twi_count(place->type->size));
    twi_set(&json, "fields", at.fields);
    twi_set(&json, "shapes", at.shapes);
    twi_set(&json, "partial", json_boolean(at.partial));
    twi_set(&json, "added", json_boolean(before && at.value && !at.before));
    if (place->outside) twi_set(&json, "read_only", json_true());
    twi_mark_local(&json, place->local);
    return json;
}
