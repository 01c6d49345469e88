#include "scene/field.h"

#include <stdio.h>

#include "base/compiler.h"
#include "scene/format.h"

static const tkw_field *field_named(const tkw_type *type, const char *name)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (strcmp(field->name, name) == 0) return field;
    return NULL;
}

const tkw_field *tws_find_field(const tkw_type *type, const char *name)
{
    const tkw_field *field = field_named(type, name);
    for (const tkw_old_name *old = type->old_names; !field && old && old->name; old++)
        if (old->field && strcmp(old->name, name) == 0) field = field_named(type, old->field);
    return field;
}

void tws_explain_field(const tkw_type *type, const char *name, char *text, size_t size)
{
    const tkw_field *found = tws_find_field(type, name);
    if (found) {
        snprintf(text, size, "%.60s.%.60s %s", type->name, found->name,
                 found->meaning == TKW_MEANS_NODE ? "is a list's node; fill the list in \"lists\""
                 : found->meaning == TKW_MEANS_NUMBER ? "is marked TKW_SKIP; leave it out"
                                                      : "is injected; leave it out");
        return;
    }
    tw_guess guess = {.written = name};
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (tws_is_written(field)) tw_consider(&guess, field->name);
    snprintf(text, size, "%.60s has no field \"%.60s\"; %s", type->name, name,
             tw_advice(&guess, "remove it"));
}

const char *tws_short_name(const tkw_world *world, const tkw_type *type)
{
    const size_t prefix = strlen(TWS_BUILT_IN);
    return strncmp(type->name, TWS_BUILT_IN, prefix) == 0 && type->name[prefix] &&
                   !tkw_type_find(world, type->name + prefix)
               ? type->name + prefix
               : type->name;
}

/* True, with the reason, if the path's last name is not that of a field that scenes have. */
static bool explain_name(const tkw_path_end *end, char *why, size_t size)
{
    if (!end->holder || (end->named && tws_is_written(end->named))) return false;
    char name[128];
    snprintf(name, sizeof name, "%.*s", (int)TW_MIN(strcspn(end->name, ".["), 100), end->name);
    tws_explain_field(end->holder, name, why, size);
    return true;
}

bool tws_follow_path(const tkw_type *type, const void *value, const char *path, tkw_path_end *end,
                     char *why, size_t size)
{
    const char *fault = tkw_follow_path(type, value, path, end);
    if (explain_name(end, why, size)) return false;
    if (end->named && end->named->kind == TKW_KIND_STRING && strchr(end->name, '['))
        fault = "text has no items";
    if (fault) snprintf(why, size, "%s", fault);
    return !fault;
}

bool tws_is_one_number(const tkw_field *field)
{
    return field->kind >= TKW_KIND_I8 && field->kind <= TKW_KIND_F64 &&
           field->meaning <= TKW_MEANS_ANGLE && !field->growable &&
           field->size == tkw_element_size(field);
}

tkw_number tws_constant_number(const tkw_field *field, const tkw_constant *constant)
{
    return tkw_number_read(field->kind == TKW_KIND_U64 ? TKW_KIND_U64 : TKW_KIND_I64,
                           &constant->value);
}
