/* A component as a flat list of fields, each with what an editor needs, and with its values at
 * other moments where those differ. The values are written as in a scene. */
#include <stdio.h>
#include <tickwork/scene.h>

#include "inspect/inspector.h"

enum { MOST_FIELDS = 256, MOST_ITEMS = 64, LONGEST_VALUE = 4096 };

typedef struct walk {
    tkw_world *world;
    json_t *fields; /* an array */
    const tkw_type *type;
    const void *value, *before, *present; /* the last two may be NULL */
    char path[TWI_LONGEST_PARAMETER];
    int written;
    bool partial;
} walk;

static const char *kind_name(const tkw_field *field)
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
static tkw_buffer text_of(const walk *at, const void *value)
{
    tkw_buffer text = {0};
    tkw_error unused;
    if (value &&
        tkw_to_json(at->world, at->type, value, *at->path ? at->path : NULL, &text, &unused))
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

/* JavaScript would round a 64-bit integer, so one is written as a string. */
static json_t *value_of(const tkw_field *field, const char *text)
{
    const bool wide = field->kind == TKW_KIND_I64 || field->kind == TKW_KIND_U64;
    if (!text) return json_null();
    if (wide && field->meaning != TKW_MEANS_TIME && *text != '"') return twi_string(text);
    return parse_value(text);
}

static void set_other(json_t **json, const walk *at, const char *key, const tkw_field *field,
                      const void *other, const char *own)
{
    tkw_buffer text = text_of(at, other);
    if (other && (!text.bytes || strcmp(text.bytes, own) != 0))
        twi_set(json, key, value_of(field, text.bytes));
    tkw_buffer_free(&text);
}

static json_t *list_constants(const tkw_type *type)
{
    json_t *json = json_array();
    for (const tkw_constant *constant = type->constants; constant->name; constant++)
        twi_push(&json, twi_string(constant->name));
    return json;
}

static json_t *describe_leaf(const walk *at, const tkw_field *field, const unsigned char *bytes,
                             const char *text)
{
    json_t *json = json_object();
    twi_set(&json, "path", twi_string(at->path));
    twi_set(&json, "kind", twi_string(kind_name(field)));
    twi_set(&json, "value", value_of(field, text));
    set_other(&json, at, "before", field, at->before, text);
    set_other(&json, at, "present", field, at->present, text);
    if (field->kind == TKW_KIND_ENTITY) {
        tkw_entity entity;
        memcpy(&entity, bytes, sizeof entity);
        twi_set(&json, "target", twi_reference(at->world, entity));
    } else if (field->meaning == TKW_MEANS_ENUM) {
        twi_set(&json, "constants", list_constants(field->type));
    }
    return json;
}

static void write_leaf(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    tkw_buffer text = text_of(at, at->value);
    if (text.bytes && text.size <= LONGEST_VALUE) {
        at->written++;
        twi_push(&at->fields, describe_leaf(at, field, bytes, text.bytes));
    } else {
        at->partial = true;
    }
    tkw_buffer_free(&text);
}

static void walk_struct(walk *at, const tkw_type *type, const unsigned char *bytes);

static void walk_element(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    if (at->written == MOST_FIELDS || strlen(at->path) + 1 == sizeof at->path)
        at->partial = true;
    else if (field->kind == TKW_KIND_STRUCT)
        walk_struct(at, field->type, bytes);
    else
        write_leaf(at, field, bytes);
}

static void walk_field(walk *at, const tkw_field *field, const unsigned char *bytes)
{
    const size_t size = tkw_element_size(field), length = strlen(at->path);
    size_t count = field->size / size;
    if (field->kind == TKW_KIND_STRING || (count == 1 && !field->growable)) {
        walk_element(at, field, bytes);
        return;
    }
    if (field->growable) {
        TKW_ARRAY_OF(const unsigned char) array;
        memcpy(&array, bytes, sizeof array);
        bytes = array.items;
        count = bytes ? array.count : 0;
    }
    at->partial |= count > MOST_ITEMS;
    for (size_t i = 0; i < TW_MIN(count, MOST_ITEMS); i++) {
        snprintf(at->path + length, sizeof at->path - length, "[%u]", (unsigned)i);
        walk_element(at, field, bytes + i * size);
    }
}

static void walk_struct(walk *at, const tkw_type *type, const unsigned char *bytes)
{
    if (!type->fields) {
        if (type->size && !type->copy) write_leaf(at, &(tkw_field){0}, bytes);
        return;
    }
    const size_t length = strlen(at->path);
    for (const tkw_field *field = type->fields; field->name; field++) {
        if (field->kind == TKW_KIND_SKIP || field->meaning >= TKW_MEANS_NODE) continue;
        snprintf(at->path + length, sizeof at->path - length, "%s%s", length ? "." : "",
                 field->name);
        walk_field(at, field, bytes + field->offset);
    }
}

const tkw_snapshot *twi_step_before(const tkw_world *world)
{
    const bool kept = tkw_snapshot_steps(tkw_history_snapshot(world, 0)) == tkw_steps(world);
    return tkw_history_snapshot(world, kept);
}

json_t *twi_describe_component(twi_inspector *inspector, tkw_entity entity, const tkw_type *type)
{
    tkw_world *world = inspector->world;

    /* A local value has no other moments, as snapshots hold nothing local. */
    const bool local = twi_is_local_value(world, entity, type);
    const tkw_snapshot *before = local ? NULL : twi_step_before(world);
    const tkw_snapshot *present = local ? NULL : inspector->present;
    walk at = {.world = world,
               .fields = json_array(),
               .type = type,
               .value = tkw_get_value(world, entity, type),
               .before = tkw_snapshot_get_value(before, entity, type),
               .present = tkw_snapshot_get_value(present, entity, type)};
    if (at.value) walk_struct(&at, type, at.value);
    json_t *json = json_object();
    twi_set(&json, "name", twi_string(type->name));
    twi_set(&json, "size", twi_count(type->size));
    twi_set(&json, "fields", at.fields);
    twi_set(&json, "partial", json_boolean(at.partial));
    twi_set(&json, "added", json_boolean(before && at.value && !at.before));
    twi_mark_local(&json, local);
    return json;
}
