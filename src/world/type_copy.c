/* Copying a descriptor with all that it points to. */
#include "world/describe.h"
#include "world/own.h"

/* The same walk runs twice: without a block to measure, then with one to fill it. */
typedef struct copier {
    unsigned char *block;
    size_t used;
} copier;

static void *zeros(copier *to, size_t size, size_t align)
{
    const size_t at = tw_round_up(to->used, align);
    to->used = at + size;
    return to->block ? memset(to->block + at, 0, size) : NULL;
}

static void *copy_bytes(copier *to, const void *from, size_t size, size_t align)
{
    if (!from) return NULL;
    void *copy = zeros(to, size, align);
    return copy ? memcpy(copy, from, size) : NULL;
}

static const char *copy_text(copier *to, const char *text)
{
    return text ? copy_bytes(to, text, strlen(text) + 1, 1) : NULL;
}

static tkw_type *copy_type(copier *to, const tkw_type *type);

static const tkw_field *copy_fields(copier *to, const tkw_field *fields)
{
    size_t count = 0;
    while (fields && fields[count].name)
        count++;
    tkw_field *copy = copy_bytes(to, fields, (count + 1) * sizeof *fields, _Alignof(tkw_field));
    for (size_t i = 0; i < count; i++) {
        tkw_field field = fields[i];
        field.name = copy_text(to, field.name);
        field.source = copy_text(to, field.source);

        /* What is injected may inject this type in turn, so only its name is kept. */
        const tkw_type named = {.name = tw_type_name(field.type)};
        if (field.type) field.type = copy_type(to, tw_is_injected(&field) ? &named : field.type);
        if (copy) copy[i] = field;
    }
    return copy;
}

static const tkw_constant *copy_constants(copier *to, const tkw_constant *constants)
{
    size_t count = 0;
    while (constants && constants[count].name)
        count++;
    tkw_constant *copy =
        copy_bytes(to, constants, (count + 1) * sizeof *constants, _Alignof(tkw_constant));
    for (size_t i = 0; i < count; i++) {
        const char *name = copy_text(to, constants[i].name);
        if (copy) copy[i].name = name;
    }
    return copy;
}

static tkw_type *copy_type(copier *to, const tkw_type *type)
{
    tkw_type *copy = copy_bytes(to, type, sizeof *type, _Alignof(tkw_type));
    tkw_type filled = *type;
    filled.name = copy_text(to, tw_type_name(type));
    filled.c_name = copy_text(to, type->c_name);
    filled.fields = copy_fields(to, type->fields);
    filled.constants = copy_constants(to, type->constants);
    filled.defaults = copy_bytes(to, type->defaults, type->size, type->align);
    if (!type->defaults && tw_type_owns(type))
        filled.defaults = zeros(to, type->size, type->align); /* to copy from */
    if (copy) *copy = filled;
    return copy;
}

tkw_type *tw_type_copy(const tkw_allocator *allocator, const tkw_type *type, size_t *bytes)
{
    copier to = {0};
    copy_type(&to, type);
    *bytes = to.used;
    const size_t align = type->size ? TW_MAX(type->align, TW_CACHE_LINE) : TW_CACHE_LINE;
    to = (copier){allocator->alloc(*bytes, align, allocator->user), 0};
    return to.block ? copy_type(&to, type) : NULL;
}
