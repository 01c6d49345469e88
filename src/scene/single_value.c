/* One value, or one field of it, to and from JSON. */
#include <stdlib.h>

#include "scene/field.h"
#include "scene/read_value.h"
#include "scene/writer.h"

/* Where a path has led so far. A whole value is a field that holds one struct. */
typedef struct spot {
    tws_call *call;
    const char *path;
    tkw_field field;
    const unsigned char *at;
    tws_reader *reader; /* to write there, so that a growable array on the way is copied */
} spot;

static bool fail_path(const spot *here, const char *why)
{
    return tws_fail_call(here->call, TKW_ERROR_NAME, "field \"%.100s\": %s", here->path, why);
}

static bool go_to_field(spot *here, const char **path)
{
    const tkw_field *outer = &here->field;
    if (outer->kind != TKW_KIND_STRUCT || outer->growable || outer->size != outer->type->size)
        return fail_path(here, "only a struct has fields");
    char name[256], why[400];
    const size_t length = strcspn(*path, ".[");
    snprintf(name, sizeof name, "%.*s", (int)TW_MIN(length, sizeof name), *path);
    *path += length;

    const tkw_field *field = tws_find_field(outer->type, name);
    if (!field || !tws_is_written(field)) {
        tws_explain_field(outer->type, name, why, sizeof why);
        return fail_path(here, why);
    }
    here->field = *field;
    here->at += field->offset;
    return true;
}

/* With a reader, the value is its scratch copy. */
static void *writable(const spot *here)
{
    return (void *)(uintptr_t)here->at;
}

static bool enter_growable(spot *here)
{
    assert(here->at);
    tws_growable array;
    memcpy(&array, here->at, sizeof array);
    here->field.size = array.items ? array.count * tkw_element_size(&here->field) : 0;
    here->field.growable = false;
    if (here->reader && here->field.size) {
        void *items = tws_scratch(here->reader, &here->reader->root, here->field.size);
        if (!items) return false;
        array.items = memcpy(items, array.items, here->field.size);
        memcpy(writable(here), &array, sizeof array);
    }
    here->at = array.items;
    return true;
}

static bool go_to_item(spot *here, const char **path)
{
    const size_t digits = strspn(*path, "0123456789");
    if (!digits || (*path)[digits] != ']') return fail_path(here, "write an index as in [2]");
    const unsigned long long index = strtoull(*path, NULL, 10);
    *path += digits + 1;
    if (here->field.kind == TKW_KIND_STRING) return fail_path(here, "text has no items");
    if (here->field.growable && !enter_growable(here)) return false;

    const size_t size = tkw_element_size(&here->field);
    if (index >= here->field.size / size) return fail_path(here, "there are not so many items");
    here->field.size = size;
    here->at += index * size;
    return true;
}

static bool follow(spot *here, const tkw_type *type, const void *value)
{
    here->field = (tkw_field){.size = type->size, .kind = TKW_KIND_STRUCT, .type = type};
    here->at = value;
    const char *path = here->path;
    for (bool good = go_to_field(here, &path); good;) {
        const char mark = *path++;
        if (!mark) return true;
        good = mark == '.'   ? go_to_field(here, &path)
               : mark == '[' ? go_to_item(here, &path)
                             : fail_path(here, "put a dot before a field's name");
    }
    return false;
}

/* The world's copy, whose description has been checked. */
static const tkw_type *known_type(tws_call *call, const char *name, const tkw_type *type)
{
    const tkw_status status = tkw_register_type(call->world, type);
    if (!status) return tkw_type_find(call->world, type->name ? type->name : type->c_name);
    tws_fail_call(call, status, "%s: %s", name, tws_core_message(call, status));
    return NULL;
}

tkw_status tkw_to_json(tkw_world *world, const tkw_type *type, const void *value, const char *field,
                       tkw_buffer *json, tkw_error *error)
{
    static const char name[] = "tkw_to_json";
    tws_call call;
    tws_empty(json);
    if (!tws_begin_call(&call, world, name) || !(type = known_type(&call, name, type)))
        return tws_end_call(&call, error);
    if (!json || (!value && type->size)) {
        tws_fail_call(&call, TKW_ERROR_ARGUMENT, "%s: the value or the buffer is NULL", name);
        return tws_end_call(&call, error);
    }

    tws_writer writer = {.call = &call, .source = name, .out = *json};
    spot here = {.call = &call, .path = field};
    if (!field)
        tws_write_value(&writer, type, value);
    else if (follow(&here, type, value))
        tws_write_field(&writer, &here.field, here.at);
    if (call.error.status) tws_empty(&writer.out);
    *json = writer.out;
    return tws_end_call(&call, error);
}

static bool set_value(tws_reader *reader, tkw_entity entity, const tkw_type *type,
                      const char *field)
{
    const twj_place *root = &reader->root;
    void *value = tws_new_value(reader, root, type, tkw_get_value(reader->world, entity, type));
    spot here = {.call = reader->call, .path = field, .reader = reader};
    if (!value || !(field ? follow(&here, type, value) &&
                                tws_read_field(reader, root, &here.field, writable(&here))
                          : tws_read_value(reader, root, type, value)))
        return false;
    const tkw_status status = type->size ? tkw_set_value(reader->world, entity, type, value)
                                         : tkw_add_type(reader->world, entity, type);
    return !status || tws_fail_call(reader->call, status, "tkw_set_json: %s",
                                    tws_core_message(reader->call, status));
}

tkw_status tkw_set_json(tkw_world *world, tkw_entity entity, const tkw_type *type,
                        const char *field, const char *json, tkw_error *error)
{
    static const char name[] = "tkw_set_json";
    tws_call call;
    if (!tws_begin_call(&call, world, name) || !(type = known_type(&call, name, type)))
        return tws_end_call(&call, error);
    if (!json) json = "";
    tws_reader reader;
    if (tws_open_reader(&reader, &call, NULL, json, strlen(json)) && tws_parse(&reader))
        set_value(&reader, entity, type, field);
    tws_close_reader(&reader);
    return tws_end_call(&call, error);
}
