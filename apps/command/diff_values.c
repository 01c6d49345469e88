/* Comparing two values field by field. Their types may be two versions of one, so fields are
 * matched by name, and compared as they are shown. */
#include <stdlib.h>
#include <string.h>

#include "diff.h"

typedef struct descent {
    comparison *work;
    const held_value *sides;
    const char *what;
    text path;
} descent;

/* What one side has at the path. */
typedef struct shape {
    bool exists, is_array;
    size_t count;           /* of an array's items */
    const tkw_type *fields; /* of a single struct that has some */
} shape;

static shape shape_at(held_value held, const char *path)
{
    if (!held.type) return (shape){0};
    if (!*path) return (shape){.exists = true, .fields = held.type->fields ? held.type : NULL};
    tkw_path_end end;
    if (tkw_follow_path(held.type, held.value, path, &end) || !is_shown(&end.field))
        return (shape){0};
    if (end.field.kind == TKW_KIND_STRING) return (shape){.exists = true};
    tkw_field items = end.field;
    if (end.field.growable) tkw_items_of(&end.field, end.address, &items);
    const size_t count = items.size / tkw_element_size(&end.field);
    if (end.field.growable || count > 1) return (shape){true, true, count, NULL};
    const bool has_fields = items.kind == TKW_KIND_STRUCT && items.type->fields;
    return (shape){.exists = true, .fields = has_fields ? items.type : NULL};
}

static void diff_at_path(descent *down);

static bool has_field(const tkw_type *type, const char *name)
{
    for (const tkw_field *field = type->fields; field->name; field++)
        if (strcmp(field->name, name) == 0) return true;
    return false;
}

/* A file can give a field a name that would lead a path elsewhere. */
static bool fits_in_path(const tkw_type *type, const tkw_field *field)
{
    tkw_path_end end;
    return *field->name && !tkw_follow_path(type, NULL, field->name, &end) && end.named == field;
}

static void diff_fields(descent *down, const shape shapes[2])
{
    const size_t length = down->path.length;
    for (int side = 0; side < 2; side++)
        for (const tkw_field *field = shapes[side].fields->fields; field->name; field++) {
            if (!fits_in_path(shapes[side].fields, field) ||
                (side && has_field(shapes[0].fields, field->name)))
                continue;
            text_add(&down->path, "%s%s", length ? "." : "", field->name);
            diff_at_path(down);
            text_cut(&down->path, length);
        }
}

static void diff_items(descent *down, const shape shapes[2])
{
    const size_t length = down->path.length;
    for (size_t i = 0; i < shapes[0].count || i < shapes[1].count; i++) {
        text_add(&down->path, "[%zu]", i);
        diff_at_path(down);
        text_cut(&down->path, length);
    }
}

static void report_whole(const descent *down, const shape shapes[2])
{
    text what = {0}, shown[2] = {0};
    text_add(&what, "%s%s%s", down->what, down->path.length ? "." : "", down->path.bytes);
    for (int side = 0; side < 2; side++) {
        if (!shapes[side].exists) continue;
        text_cut(&shown[side], 0);
        if (down->sides[side].type->size || shapes[!side].exists)
            show_value(&shown[side], down->sides[side], down->path.bytes, false);
    }
    report(down->work, what.bytes, shown[0].bytes, shown[1].bytes);
    free(what.bytes);
    free(shown[0].bytes);
    free(shown[1].bytes);
}

/* An entity is the same by its name or its handle, whatever has become of its path. */
static bool is_same_json(const descent *down)
{
    tkw_buffer json[2] = {0};
    bool same = true;
    for (int side = 0; side < 2; side++) {
        const held_value held = down->sides[side];
        same &= !tkw_to_json(held.world, held.type, held.value,
                             down->path.length ? down->path.bytes : NULL, &json[side], NULL);
    }
    same = same && strcmp(json[0].bytes, json[1].bytes) == 0;
    tkw_buffer_free(&json[0]);
    tkw_buffer_free(&json[1]);
    return same;
}

static void diff_at_path(descent *down)
{
    const shape shapes[2] = {shape_at(down->sides[0], down->path.bytes),
                             shape_at(down->sides[1], down->path.bytes)};
    if (shapes[0].exists && shapes[1].exists && is_same_json(down)) return;
    if (shapes[0].fields && shapes[1].fields)
        diff_fields(down, shapes);
    else if (shapes[0].is_array && shapes[1].is_array)
        diff_items(down, shapes);
    else
        report_whole(down, shapes);
}

void diff_values(comparison *work, const char *what, const held_value sides[2])
{
    descent down = {work, sides, what, {0}};
    text_cut(&down.path, 0);
    diff_at_path(&down);
    free(down.path.bytes);
}
