#include "action/path.h"

#include <stdlib.h>

#include "world/describe.h"

static const tkw_field *field_named(const tkw_type *type, const char *name, size_t length)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (strncmp(field->name, name, length) == 0 && !field->name[length]) return field;
    return NULL;
}

static bool is_number(const tkw_field *field)
{
    return field->kind >= TKW_KIND_I8 && field->kind <= TKW_KIND_F64 &&
           field->meaning <= TKW_MEANS_ANGLE;
}

const char *tkw_follow_path_(const tkw_type *type, const char *path, tw_path_end *end)
{
    for (end->offset = 0;; path++) {
        const size_t length = strcspn(path, ".[");
        const tkw_field *field = field_named(type, path, length);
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
