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
    tws_guess guess = {.written = name};
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (tws_is_written(field)) tws_consider(&guess, field->name);
    snprintf(text, size, "%.60s has no field \"%.60s\"; %s", type->name, name,
             tws_advice(&guess, "remove it"));
}

const char *tws_short_name(const tkw_world *world, const tkw_type *type)
{
    const size_t prefix = strlen(TWS_BUILT_IN);
    return strncmp(type->name, TWS_BUILT_IN, prefix) == 0 && type->name[prefix] &&
                   !tkw_type_find(world, type->name + prefix)
               ? type->name + prefix
               : type->name;
}

/* The library is for little-endian machines, where a number's first bytes are its lowest. */
uint64_t tws_load_integer(const tkw_field *field, const void *at)
{
    const size_t size = tkw_element_size(field);
    const uint64_t sign = tws_is_signed(field->kind) ? UINT64_C(1) << (8 * size - 1) : 0;
    uint64_t bits = 0;
    memcpy(&bits, at, size);
    return (bits ^ sign) - sign;
}

void tws_store_integer(const tkw_field *field, void *at, uint64_t bits)
{
    memcpy(at, &bits, tkw_element_size(field));
}
