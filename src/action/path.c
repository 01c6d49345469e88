#include "action/path.h"

#include <stdio.h>
#include <stdlib.h>

#include "action/actions.h"
#include "world/describe.h"
#include "world/migrate.h"

static bool is_number(const tkw_field *field)
{
    return field->kind >= TKW_KIND_I8 && field->kind <= TKW_KIND_F64 &&
           field->meaning <= TKW_MEANS_ANGLE;
}

const char *tkw_follow_path_(const tkw_type *type, const char *path, tw_path_end *end)
{
    for (end->offset = 0;; path++) {
        const size_t length = strcspn(path, ".[");
        const tkw_field *field = tw_field_named(type, path, length);
        *end = (tw_path_end){field, end->offset, type, path};
        if (!field) return "there is no such field; name one that is in TKW_FIELDS";
        if (field->growable || !(is_number(field) || field->kind == TKW_KIND_STRUCT)) break;
        const size_t size = tw_element_size(field);
        end->offset += field->offset;
        path += length;
        if (*path == '[') {
            char *after;
            const unsigned long long index = strtoull(path + 1, &after, 10);
            if (after == path + 1 || *after != ']' || index >= field->size / size)
                return "the index is not a number within the array";
            end->offset += (size_t)index * size;
            path = after + 1;
        } else if (field->size != size) {
            return "the field is an array; add an index, as in [0]";
        }
        if (is_number(field) && !*path) return NULL;
        if (is_number(field) || *path != '.') break;
        type = field->type;
    }
    return "the field is not a number, a time or an angle; use a set or a call";
}

/* The field that `path` begins with, by its present name or else an old one. */
static const tkw_field *field_known_as(const tkw_type *type, const char *path)
{
    const tkw_field *own = tw_field_named(type, path, strcspn(path, ".["));
    for (const tkw_field *field = type->fields; !own && field && field->name; field++)
        if (tw_after_field_name(path, type, field, ".[")) own = field;
    return own;
}

const char *tw_present_path(const tkw_type *type, const char *path, char buffer[TW_LONGEST_PATH])
{
    tw_path_end end;
    if (!tkw_follow_path_(type, path, &end)) return path;
    size_t length = 0;
    for (const tkw_type *holder = type; *path;) {
        const tkw_field *field = holder ? field_known_as(holder, path) : NULL;
        if (!field) return NULL;
        path += strcspn(path, ".[");
        const size_t rest = strcspn(path, ".") + (strchr(path, '.') != NULL);
        if (length + strlen(field->name) + rest >= TW_LONGEST_PATH) return NULL;
        length += (size_t)snprintf(buffer + length, TW_LONGEST_PATH - length, "%s%.*s", field->name,
                                   (int)rest, path);
        path += rest;
        holder = field->kind == TKW_KIND_STRUCT ? field->type : NULL;
    }
    return length && !tkw_follow_path_(type, buffer, &end) ? buffer : NULL;
}
