/* From custom properties to components' fields. The scene library reads each value, so a property
 * takes whatever that field takes in a scene. */
#include <jansson.h>
#include <stdio.h>
#include <tickwork/scene.h>

#include "tiled/level.h"

enum { LONGEST_TYPE_NAME = 255 };

typedef struct setter {
    twt_files *files;
    tkw_entity entity;
    const char *prefab;
    const tw_map *objects;
    const twt_property *property;
} setter;

static void refuse(const setter *work, tkw_status status, const char *cause)
{
    twt_fail(work->files, work->property->node, status, "the property \"%.80s\": %s",
             work->property->name, cause);
}

static bool is_built_in(const tkw_type *type)
{
    return !strncmp(type->name, "tkw.", 4);
}

/* The core's own notes on an entity, such as "tkw.Name", are types that a world does not list. */
static bool is_listed(twt_files *files, const tkw_type *type)
{
    TW_ARRAY(const tkw_type *) types = {0};
    if (!TW_EXTEND(files->arena.allocator, types, tkw_world_types(files->world, NULL, 0)))
        return twt_fail_memory(files);
    tkw_world_types(files->world, types.at, types.count);
    bool found = false;
    for (uint32_t i = 0; i < types.count; i++)
        found |= types.at[i] == type;
    TW_RELEASE(files->arena.allocator, types);
    return found;
}

/* As in a scene, a built-in type needs no "tkw.". */
static const tkw_type *find_type(twt_files *files, const char *name, size_t length)
{
    char whole[LONGEST_TYPE_NAME + sizeof "tkw."];
    if (length > LONGEST_TYPE_NAME) return NULL;
    (void)snprintf(whole, sizeof whole, "tkw.%.*s", (int)length, name);
    const tkw_type *type = tkw_type_find(files->world, whole + 4);
    if (!type) type = tkw_type_find(files->world, whole);
    return type && (!is_built_in(type) || is_listed(files, type)) ? type : NULL;
}

/* The type that a name begins with, whose own name may have dots. `field` becomes the rest. */
static const tkw_type *named_type(twt_files *files, const char *name, const char **field)
{
    for (size_t length = strlen(name); length; length--) {
        if (name[length] && name[length] != '.') continue;
        const tkw_type *type = find_type(files, name, length);
        *field = name[length] ? name + length + 1 : NULL;
        if (type) return type;
    }
    return NULL;
}

/* The prefab's component that has such a field. One of the game's own goes before a built-in one.
 */
static const tkw_type *type_with_field(const setter *work)
{
    tkw_value values[TKW_MAX_PREFAB_COMPONENTS];
    const size_t count =
        tkw_prefab_peek(work->files->world, work->prefab, values, TW_LENGTH(values));
    const char *name = work->property->name;
    for (int built_in = 0; built_in < 2; built_in++) {
        const tkw_type *found = NULL;
        for (size_t i = 0; i < count; i++) {
            const tkw_type *type = values[i].type;
            tkw_path_end end;
            if (is_built_in(type) != built_in || !type->fields ||
                tkw_follow_path(type, values[i].value, name, &end))
                continue;
            if (found)
                refuse(work, TKW_ERROR_NAME,
                       twt_format(work->files, "both %s and %s have such a field; name it as %s.%s",
                                  found->name, type->name, found->name, name));
            found = type;
        }
        if (found) return found;
    }
    return NULL;
}

static const char *quote(twt_files *files, const char *text)
{
    json_t *string = json_string_nocheck(text);
    const size_t room = 6 * strlen(text) + 3;
    char *quoted = string ? twt_take(files, room, 1) : NULL;
    if (quoted) quoted[json_dumpb(string, quoted, room - 1, JSON_ENCODE_ANY)] = 0;
    if (!string) twt_fail_memory(files);
    json_decref(string);
    return quoted ? quoted : "";
}

static const char *reference_json(const setter *work)
{
    double id = 0;
    const bool is_id =
        twt_parse_number(twt_span(work->property->value), &id) && id >= 0 && id <= UINT32_MAX;
    if (!is_id) return quote(work->files, work->property->value); /* an entity's name */
    if (id == 0) return "null";
    const tkw_entity *entity = tw_map_get(work->objects, (uint32_t)id);
    if (entity)
        return twt_format(work->files, "{\"index\": %lu, \"generation\": %lu}",
                          (unsigned long)entity->index, (unsigned long)entity->generation);
    refuse(work, TKW_ERROR_NAME, "the map has no object with that id; choose it again in Tiled");
    return "";
}

/* Written with whole numbers, so that no locale can put a comma in it. */
static const char *colour_json(twt_files *files, uint32_t colour)
{
    unsigned long long parts[4];
    for (int i = 0; i < 4; i++)
        parts[i] = (colour >> 8 * i & 255) * 1000000000000ULL / 255;
    return twt_format(files, "{\"r\": %llue-12, \"g\": %llue-12, \"b\": %llue-12, \"a\": %llue-12}",
                      parts[2], parts[1], parts[0], parts[3]);
}

/* Gives a growable array as many items as a list has, for the properties after it to fill in. NULL
 * for any other field. */
static const char *blank_items_json(const setter *work, const tkw_field *field)
{
    if (!field->growable || field->kind == TKW_KIND_STRING) return NULL;
    const char *blank = field->kind == TKW_KIND_STRUCT   ? "{}"
                        : field->kind == TKW_KIND_ENTITY ? "null"
                        : field->kind == TKW_KIND_BOOL   ? "false"
                                                         : "0";
    size_t count = 0;
    TWT_FOR_CHILDREN (item, work->property->node, "item")
        count++;
    const size_t step = strlen(blank) + 1;
    char *json = count ? twt_take(work->files, count * step + 2, 1) : NULL;
    if (!json) return "[]";
    for (size_t i = 0; i < count; i++)
        (void)snprintf(json + i * step, step + 2, "%c%s]", i ? ',' : '[', blank);
    return json;
}

/* NULL if there is nothing to set. */
static const char *value_json(const setter *work, const tkw_field *field)
{
    const char *text = work->property->value;
    const bool is_list = !field->growable ? *text == '[' : field->kind != TKW_KIND_STRING;
    double number;
    uint32_t colour;
    bool flag;
    if (twt_is_list(work->property->node)) return blank_items_json(work, field);
    if (field->kind == TKW_KIND_STRING) return quote(work->files, text);
    if (is_list || *text == '{') return text;
    if (field->kind == TKW_KIND_ENTITY) return reference_json(work);
    if (field->kind == TKW_KIND_STRUCT && twt_is(field->type->name, "tkw.Colour")) {
        if (!*text) return "{}"; /* Tiled's colour that is not set */
        if (twt_parse_colour(text, &colour)) return colour_json(work->files, colour);
    }
    if (field->kind == TKW_KIND_BOOL && twt_parse_flag(text, &flag)) return flag ? "true" : "false";
    return twt_parse_number(twt_span(text), &number) ? text : quote(work->files, text);
}

static void set_field(const setter *work, const tkw_type *type, const char *field)
{
    tkw_world *world = work->files->world;
    const char *json = work->property->value;
    if (field) {
        tkw_path_end end = {0};
        const void *value = tkw_type_is_local(world, type) && !tkw_may_read_local(world)
                                ? NULL
                                : tkw_peek_value(world, work->entity, type);
        json = tkw_follow_path(type, value, field, &end) ? "null" : value_json(work, &end.field);
    }
    tkw_error error;
    if (json && twt_is_ok(work->files) &&
        tkw_set_json(world, work->entity, type, field, json, &error))
        refuse(work, error.status, error.message);
}

/* A flag adds a tag or a component, or takes it away, and so does a class with no members set. */
static void set_whole(const setter *work, const tkw_type *type)
{
    tkw_world *world = work->files->world;
    const char *text = work->property->value;
    bool wanted = true;
    if (*text == '{') {
        set_field(work, type, NULL);
    } else if (*text && !twt_parse_flag(text, &wanted)) {
        refuse(work, TKW_ERROR_DATA,
               "that is a component; make it a bool, or name one of its fields");
    } else {
        const tkw_status status = wanted ? tkw_add_type(world, work->entity, type)
                                         : tkw_remove_type(world, work->entity, type);
        if (status) refuse(work, status, "the component could not be added");
    }
}

/* A map may well have a property "Music" or "Lifetime" that is not meant for our component. */
static bool only_shares_its_name(const twt_property *property, const tkw_type *type)
{
    const char *text = property->value;
    if (twt_is_list(property->node)) return true;
    return is_built_in(type) && *text != '{' && !twt_is(text, "true") && !twt_is(text, "false") &&
           !twt_is(twt_text(property->node, "type"), "class");
}

void twt_set_fields(twt_files *files, tkw_entity entity, const char *prefab,
                    const twt_property *properties, const tw_map *objects)
{
    setter work = {files, entity, prefab, objects, properties};
    for (; work.property && twt_is_ok(files) && tkw_alive(files->world, entity);
         work.property = work.property->next) {
        const char *name = work.property->name, *field;
        const tkw_type *type = named_type(files, name, &field);
        if (type && !field && only_shares_its_name(work.property, type)) type = NULL;
        if (type && !field)
            set_whole(&work, type);
        else if (type)
            set_field(&work, type, field);
        else if (prefab && (type = type_with_field(&work)))
            set_field(&work, type, name);
    }
}
