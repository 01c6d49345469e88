/* One value, or one field of it, to and from JSON. */
#include "scene/field.h"
#include "scene/read_value.h"
#include "scene/writer.h"

/* Follows a path within a value, through fields that scenes have. */
static bool follow(tws_call *call, const tkw_type *type, const void *value, const char *path,
                   tkw_path_end *end)
{
    char why[400];
    if (tws_follow_path(type, value, path, end, why, sizeof why)) return true;
    return tws_fail_call(call, TKW_ERROR_NAME, "field \"%.100s\": %s", path, why);
}

/* The same, within a scratch copy of a value. The items of a growable array on the way are still
 * the world's, so they are copied too. NULL on failure. */
static void *follow_to_write(tws_reader *reader, const tkw_type *type, void *value,
                             const char *path, tkw_path_end *end)
{
    if (!follow(reader->call, type, value, path, end)) return NULL;
    char *part = tws_scratch(reader, &reader->root, strlen(path) + 1);
    if (!part) return NULL;
    for (const char *index = strchr(path, '['); index; index = strchr(index + 1, '[')) {
        const size_t length = (size_t)(index - path);
        memcpy(part, path, length);
        part[length] = 0;
        (void)tkw_follow_path(type, value, part, end);
        if (!end->field.growable) continue;
        tkw_field items;
        const void *shared = tkw_items_of(&end->field, end->address, &items);
        void *own = tws_scratch(reader, &reader->root, items.size);
        if (!own) return NULL;
        memcpy(own, shared, items.size);
        memcpy((char *)(uintptr_t)end->address + offsetof(tws_growable, items), &own, sizeof own);
    }
    (void)tkw_follow_path(type, value, path, end);
    return (void *)(uintptr_t)end->address;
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
    tkw_path_end end;
    if (!field)
        tws_write_value(&writer, type, value);
    else if (follow(&call, type, value, field, &end))
        tws_write_field(&writer, &end.field, end.address);
    if (call.error.status) tws_empty(&writer.out);
    *json = writer.out;
    return tws_end_call(&call, error);
}

/* What a value is read over, and what then stores it. */
typedef struct edit {
    const char *call, *field, *json;
    const void *base;
    tkw_value_use *use;
    void *user;
} edit;

static bool read_and_use(tws_reader *reader, const tkw_type *type, const edit *work)
{
    const twj_place *root = &reader->root;
    void *value = tws_new_value(reader, root, type, work->base);
    if (!value) return false;
    if (work->field) {
        tkw_path_end end;
        void *at = follow_to_write(reader, type, value, work->field, &end);
        if (!at || !tws_read_field(reader, root, &end.field, at)) return false;
    } else if (!tws_read_value(reader, root, type, value)) {
        return false;
    }
    const tkw_status status = work->use(value, work->user);
    return !status || tws_fail_call(reader->call, status, "%s: %s", work->call,
                                    tws_core_message(reader->call, status));
}

static void carry_out(tws_call *call, const tkw_type *type, const edit *work)
{
    const char *json = work->json ? work->json : "";
    tws_reader reader;
    if (tws_open_reader(&reader, call, NULL, json, strlen(json)) && tws_parse(&reader))
        read_and_use(&reader, type, work);
    tws_close_reader(&reader);
}

tkw_status tkw_from_json(tkw_world *world, const tkw_type *type, const void *base,
                         const char *field, const char *json, tkw_value_use *use, void *user,
                         tkw_error *error)
{
    static const char name[] = "tkw_from_json";
    tws_call call;
    if (!tws_begin_call(&call, world, name) || !(type = known_type(&call, name, type)))
        return tws_end_call(&call, error);
    if (use)
        carry_out(&call, type, &(edit){name, field, json, base, use, user});
    else
        tws_fail_call(&call, TKW_ERROR_ARGUMENT, "%s: `use` is NULL", name);
    return tws_end_call(&call, error);
}

typedef struct holder {
    tkw_world *world;
    tkw_entity entity;
    const tkw_type *type;
} holder;

static tkw_status set_component(const void *value, void *user)
{
    const holder *to = user;
    return to->type->size ? tkw_set_value(to->world, to->entity, to->type, value)
                          : tkw_add_type(to->world, to->entity, to->type);
}

tkw_status tkw_set_json(tkw_world *world, tkw_entity entity, const tkw_type *type,
                        const char *field, const char *json, tkw_error *error)
{
    static const char name[] = "tkw_set_json";
    tws_call call;
    if (!tws_begin_call(&call, world, name) || !(type = known_type(&call, name, type)))
        return tws_end_call(&call, error);
    const bool local = tkw_is_local(entity) || tkw_type_is_local(world, type);
    if (local && !tkw_may_read_local(world))
        tws_fail_call(&call, TKW_ERROR_ACCESS,
                      "tkw_set_json: it reads the value, and a shared callback cannot read a local "
                      "one; use tkw_set");
    else
        carry_out(&call, type,
                  &(edit){name, field, json, tkw_get_value(world, entity, type), set_component,
                          &(holder){world, entity, type}});
    return tws_end_call(&call, error);
}
