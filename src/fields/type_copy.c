/* Copying a descriptor with all that it points to. */
#include "fields/own.h"

/* The same walk runs twice: without a block to measure, then with one to fill it. */
typedef struct copier {
    unsigned char *block;
    size_t used, align; /* the second is the greatest so far */
} copier;

static void *zeros(copier *to, size_t size, size_t align)
{
    const size_t at = tw_round_up(to->used, align);
    to->used = at + size;
    to->align = TW_MAX(to->align, align);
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

static const tkw_old_name *copy_old_names(copier *to, const tkw_old_name *names)
{
    size_t count = 0;
    while (names && names[count].name)
        count++;
    tkw_old_name *copy = copy_bytes(to, names, (count + 1) * sizeof *names, _Alignof(tkw_old_name));
    for (size_t i = 0; i < count; i++) {
        const char *name = copy_text(to, names[i].name), *field = copy_text(to, names[i].field);
        if (copy) copy[i] = (tkw_old_name){name, field};
    }
    return copy;
}

typedef struct defaults_copier {
    copier *to;
    const unsigned char *original;
    unsigned char *copy;
} defaults_copier;

static void copy_items(const tkw_field *field, size_t offset, void *data)
{
    const defaults_copier *work = data;
    if (!field->growable) return;
    tkw_field run;
    const void *items = tkw_items_of(field, work->original + offset, &run);
    items = copy_bytes(work->to, items, run.size + (field->kind == TKW_KIND_STRING),
                       field->kind == TKW_KIND_STRUCT ? field->type->align : sizeof(uint64_t));
    if (!work->copy) return;
    memcpy(work->copy + offset + offsetof(tw_growable, items), &items, sizeof items);
    memset(work->copy + offset + offsetof(tw_growable, room), 0, sizeof(uint32_t));
}

static const void *copy_defaults(copier *to, const tkw_type *type)
{
    if (!type->defaults) /* a value that owns memory needs some to copy from */
        return tw_type_owns(type) ? zeros(to, type->size, type->align) : NULL;
    unsigned char *copy = copy_bytes(to, type->defaults, type->size, type->align);
    tw_visit_fields(type, 0, copy_items, &(defaults_copier){to, type->defaults, copy});
    return copy;
}

static tkw_type *copy_type(copier *to, const tkw_type *type)
{
    tkw_type *copy = copy_bytes(to, type, sizeof *type, _Alignof(tkw_type));
    tkw_type filled = *type;
    filled.clear_padding_ = NULL; /* its code may be unloaded */
    filled.name = copy_text(to, tw_type_name(type));
    filled.c_name = copy_text(to, type->c_name);
    filled.fields = copy_fields(to, type->fields);
    filled.constants = copy_constants(to, type->constants);
    filled.old_names = copy_old_names(to, type->old_names);
    filled.defaults = copy_defaults(to, type);
    if (copy) *copy = filled;
    return copy;
}

static void note_field(const tkw_field *field, size_t offset, void *data)
{
    tw_definition *definition = data;
    definition->has_items |= field->growable && field->kind != TKW_KIND_STRING;
    definition->growables += field->growable;
    if (field->growable && field->kind == TKW_KIND_STRUCT)
        definition->item_align = TW_MAX(definition->item_align, field->type->align);
    if (field->kind != TKW_KIND_F32 && field->kind != TKW_KIND_F64) return;
    definition->has_floats = true;
    definition->aligned_floats &= (offset | definition->type->size) % 4 == 0;
}

tw_definition *tw_definition_make(const tkw_allocator *allocator, const tkw_type *type)
{
    copier to = {.used = sizeof(tw_definition), .align = TW_CACHE_LINE};
    copy_type(&to, type);
    tw_definition *definition = allocator->alloc(to.used, to.align, allocator->user);
    if (!definition) return NULL;
    atomic_init(&definition->holders, 1);
    definition->allocator = *allocator;
    definition->bytes = to.used;
    definition->adopted = definition->has_floats = definition->has_items = false;
    definition->type =
        copy_type(&(copier){(unsigned char *)definition, sizeof *definition, 0}, type);
    definition->plain = tw_is_plain(type);
    definition->aligned_floats = true;
    definition->item_align = definition->growables = 0;
    definition->has_copy_hook = tw_has_copy_hook(type);
    tw_visit_fields(type, 0, note_field, definition);
    return definition;
}

tw_definition *tw_definition_hold(tw_definition *definition)
{
    atomic_fetch_add(&definition->holders, 1);
    return definition;
}

void tw_definition_drop(tw_definition *definition)
{
    const tkw_allocator allocator = definition->allocator;
    if (atomic_fetch_sub(&definition->holders, 1) == 1)
        tw_free(&allocator, definition, definition->bytes);
}
