#include "fields/path.h"

#include <stdio.h>
#include <stdlib.h>

#include "fields/describe.h"

static const char *after_name(const char *text, const char *name, const char *ends)
{
    const size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && strchr(ends, text[length]) ? text + length : NULL;
}

static const char *after_any_name(const char *text, const tkw_type *type, const char *field,
                                  const char *ends)
{
    const char *rest = text ? after_name(text, field ? field : type->name, ends) : NULL;
    for (const tkw_old_name *old = type->old_names; text && !rest && old && old->name; old++)
        if (field ? old->field && strcmp(old->field, field) == 0 : !old->field)
            rest = after_name(text, old->name, ends);
    return rest;
}

const char *tw_after_type_name(const char *text, const tkw_type *type, const char *ends)
{
    return after_any_name(text, type, NULL, ends);
}

const char *tw_after_field_name(const char *text, const tkw_type *type, const tkw_field *field,
                                const char *ends)
{
    return after_any_name(text, type, field->name, ends);
}

/* The field that `path` begins with, by its present name or else an old one. A name may have
 * dots and brackets of its own, as TKW_FIELDS(Post, at.x) gives. */
static const tkw_field *field_known_as(const tkw_type *type, const char *path)
{
    const tkw_field *own = tw_field_named(type, path, strcspn(path, ".["));
    for (const tkw_field *field = type->fields; !own && field && field->name; field++)
        if (tw_after_field_name(path, type, field, ".[")) own = field;
    return own;
}

static void go_forward(tkw_path_end *end, size_t bytes)
{
    end->offset += bytes;
    if (end->address) end->address = (const unsigned char *)end->address + bytes;
}

/* Each of these two takes one step along the path, or says what is wrong. */
static const char *go_to_field(tkw_path_end *end, const char **path)
{
    const tkw_field outer = end->field;
    if (outer.kind != TKW_KIND_STRUCT) return "only a struct has fields";
    if (outer.growable || outer.size != outer.type->size)
        return "the field is an array; add an index, as in [0]";
    end->holder = outer.type;
    end->name = *path;
    end->named = field_known_as(outer.type, *path);
    if (!end->named) return "there is no such field; name one that is in TKW_FIELDS";
    end->field = *end->named;
    go_forward(end, end->field.offset);
    *path = tw_after_field_name(*path, outer.type, end->named, ".[");
    return NULL;
}

static const char *go_to_item(tkw_path_end *end, const char **path)
{
    char *after;
    const unsigned long long index = strtoull(*path, &after, 10);
    if (after == *path || *after != ']') return "write an index as in [2]";
    const bool negative = index && memchr(*path, '-', (size_t)(after - *path)); /* it has wrapped */
    if (end->field.growable) {
        if (!end->address) return "a growable array's items have no fixed place";
        const tkw_field header = end->field;
        end->growable = end->address;
        end->address = tkw_items_of(&header, end->growable, &end->field);
        end->offset = 0;
    }
    const size_t size = tw_element_size(&end->field);
    if (negative || index >= end->field.size / size)
        return "there are not so many items; give an index within the array";
    end->field.size = size;
    go_forward(end, (size_t)index * size);
    *path = after + 1;
    return **path == '[' ? "an item is not an array; give one index" : NULL;
}

/* Adds to a present path, unless that is NULL. False if there is no room. */
static bool spell(char *present, const char *text, size_t length)
{
    if (!present) return true;
    const size_t used = strlen(present);
    if (used + length >= TW_LONGEST_PATH) return false;
    (void)snprintf(present + used, TW_LONGEST_PATH - used, "%.*s", (int)length, text);
    return true;
}

static const char *follow(const tkw_type *type, const void *value, const char *path,
                          tkw_path_end *end, char *present)
{
    *end = (tkw_path_end){
        .field = {.name = "", .size = type->size, .kind = TKW_KIND_STRUCT, .type = type},
        .address = value};
    for (char mark = '.'; mark; mark = *path++) {
        const char *start = path;
        if (mark != '.' && mark != '[') return "put a dot before a field's name";
        const char *fault = (mark == '.' ? go_to_field : go_to_item)(end, &path);
        if (fault) return fault;
        const bool fits = mark == '.' ? spell(present, end->named->name, strlen(end->named->name))
                                      : spell(present, start, (size_t)(path - start));
        if (!fits || !spell(present, path, 1)) return "the path is too long";
    }
    return NULL;
}

const char *tkw_follow_path(const tkw_type *type, const void *value, const char *path,
                            tkw_path_end *end)
{
    return type && path && end ? follow(type, value, path, end, NULL)
                               : "the type, the path or the end is NULL";
}

bool tw_present_path(const tkw_type *type, const char *path, char present[TW_LONGEST_PATH])
{
    *present = 0;
    return !follow(type, NULL, path, &(tkw_path_end){0}, present);
}

/* False if it had no such field, or the field was not saved. */
static bool find_old_field(const tkw_old_value *old, const char *path, tkw_path_end *end)
{
    return old && old->value && !tkw_follow_path(old->type, old->value, path, end) &&
           end->field.kind != TKW_KIND_SKIP;
}

const void *tkw_old_field(const tkw_old_value *old, const char *name)
{
    tkw_path_end end;
    return find_old_field(old, name, &end) ? end.address : NULL;
}

double tkw_old_number(const tkw_old_value *old, const char *name)
{
    tkw_path_end end;
    return find_old_field(old, name, &end) && !end.field.growable
               ? tkw_number_to_double(tkw_number_read(end.field.kind, end.address))
               : 0;
}
