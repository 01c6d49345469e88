/* Finding the faults in a type's description. */
#include <stdarg.h>
#include <stdio.h>

#include "fields/describe.h"
#include "fields/own.h"

enum { MAX_NESTING = 16 };

static bool is_integer(tkw_kind kind)
{
    return kind >= TKW_KIND_I8 && kind <= TKW_KIND_U64;
}

static const char *meaning_fault(const tkw_field *field)
{
    switch (field->meaning) {
    case TKW_MEANS_NUMBER: return NULL;
    case TKW_MEANS_TIME:
        return field->kind == TKW_KIND_I64 ? NULL : "is marked TKW_TIME, so it must be a tkw_time";
    case TKW_MEANS_ANGLE:
        return field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64
                   ? NULL
                   : "is marked TKW_ANGLE, so it must be a float or a double";
    case TKW_MEANS_ENUM:
        if (!is_integer(field->kind))
            return "is marked TKW_ENUM, so it must be an enum or an integer";
        return field->type && field->type->constants
                   ? NULL
                   : "is marked TKW_ENUM, so its type must come from TKW_DESCRIBE_ENUM";
    case TKW_MEANS_LINK_CLEAR:
    case TKW_MEANS_LINK_REMOVE:
    case TKW_MEANS_LINK_DESTROY:
        return field->kind == TKW_KIND_ENTITY && field->size == sizeof(tkw_entity)
                   ? NULL
                   : "is marked TKW_LINK, so it must be one tkw_entity";
    case TKW_MEANS_NODE:
        return field->kind == TKW_KIND_ENTITY && field->size == sizeof(tkw_node)
                   ? NULL
                   : "is marked TKW_NODE, so it must be one tkw_node";
    case TKW_MEANS_NEEDS:
    case TKW_MEANS_WANTS:
        /* A save's pointers may be of another size than this machine's. */
        return field->type &&
                       (field->size == 4 || field->size == 8 || field->size == sizeof(tkw_ref))
                   ? NULL
                   : "is injected, so it must be a TKW_REF or a pointer, and name a type";
    }
    return "has a .meaning that is not a tkw_meaning";
}

static const char *growable_fault(const tkw_field *field)
{
    if (field->size != sizeof(tw_growable) || field->kind == TKW_KIND_SKIP)
        return "is marked growable, so it must be a TKW_ARRAY_OF or a tkw_string";
    return NULL;
}

static const char *field_fault(const tkw_type *type, const tkw_field *field, int depth)
{
    if (field->meaning >= TKW_MEANS_LINK_CLEAR && field->meaning <= TKW_MEANS_WANTS &&
        (depth || field->growable))
        return "is a link, a node or injected, so it must be a component's own field; move it out "
               "of the nested struct";
    if (field->kind <= TKW_KIND_UNKNOWN || field->kind > TKW_KIND_SKIP)
        return "has a type that TKW_FIELDS cannot tell; mark it with TKW_STRUCT, TKW_STRING, "
               "TKW_GROWABLE, TKW_NODE, TKW_NEEDS, TKW_AS or TKW_SKIP";
    if (field->kind == TKW_KIND_STRUCT && (!field->type || !field->type->size))
        return "is marked TKW_STRUCT, so its type must come from TKW_DESCRIBE";
    if (field->offset > type->size || field->size > type->size - field->offset)
        return "lies outside the type; give TKW_FIELDS the same type as the descriptor";
    if (field->growable && growable_fault(field)) return growable_fault(field);
    if (!field->growable && (!field->size || field->size % tw_element_size(field)))
        return "is not a whole number of elements of its kind; check how it is marked";
    for (const tkw_field *other = type->fields; other < field; other++) {
        if (strcmp(other->name, field->name) == 0) return "is listed twice; list it once";
        if (other->offset < field->offset + field->size &&
            field->offset < other->offset + other->size)
            return "overlaps another field; list one member of a union, the largest";
    }
    return meaning_fault(field);
}

/* The most that a compiler could align a field to without being asked. */
static size_t natural_align(const tkw_type *type, const tkw_field *field)
{
    if (field->growable) return _Alignof(tw_growable);
    switch (field->kind) {
    case TKW_KIND_STRUCT: return field->type->align;
    case TKW_KIND_ENTITY: return _Alignof(tkw_entity);
    case TKW_KIND_SKIP: return TW_MIN(field->size & (~field->size + 1), type->align);
    default: return tw_element_size(field);
    }
}

/* Where the last field before `offset` ends. */
static size_t end_before(const tkw_type *type, size_t offset)
{
    size_t end = 0;
    for (const tkw_field *field = type->fields; field->name; field++)
        if (field->offset < offset) end = TW_MAX(end, field->offset + field->size);
    return end;
}

TW_PRINTF(2, 3) static tkw_status fail_type(tkw_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start */
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error->status = TKW_ERROR_TYPE;
}

static tkw_status fail_gap(tkw_error *error, const tkw_type *type, size_t from, size_t to)
{
    return fail_type(
        error,
        "type %s has a gap of %zu bytes at offset %zu that padding cannot explain; list "
        "the missing field in TKW_FIELDS, with TKW_SKIP if it is not state",
        tw_type_name(type), to - from, from);
}

static tkw_status check_gaps(tkw_error *error, const tkw_type *type)
{
    size_t widest = 1;
    for (const tkw_field *field = type->fields; field->name; field++)
        widest = TW_MAX(widest, natural_align(type, field));

    /* Alignment past that of any number was asked for, and could be on any field. */
    const bool asked = type->align > widest && type->align > sizeof(uint64_t);
    for (const tkw_field *field = type->fields; field->name; field++) {
        const size_t end = end_before(type, field->offset);
        const size_t possible = TW_MIN(field->offset & (~field->offset + 1), type->align);
        const size_t align = TW_MAX(natural_align(type, field), asked ? possible : 1);
        if (field->offset > tw_round_up(end, align))
            return fail_gap(error, type, end, field->offset);
    }
    const size_t end = end_before(type, type->size);
    if (type->size > tw_round_up(end, type->align)) return fail_gap(error, type, end, type->size);
    return TKW_OK;
}

static const char *type_fault(const tkw_type *type)
{
    const char *name = type->name ? type->name : type->c_name;
    if (!name || !*name) return "has no name; set .name";
    if (type->migrate && !type->version) return "has .migrate, so it needs a .version above zero";
    if (!type->size)
        return type->fields || type->defaults || type->stable || type->init || type->dispose ||
                       type->copy || type->drop
                   ? "is a tag, which has no value; drop its fields, defaults, hooks and .stable"
                   : NULL;
    if (!type->copy != !type->drop) return "needs both .copy and .drop, or neither";
    if (type->size > TW_MAX_VALUE) return "is larger than 1 MiB; keep the data outside the world";
    if (!type->align || (type->align & (type->align - 1)) || type->align > TW_MAX_ALIGN)
        return "needs an .align that is a power of two, up to 4096";
    if (type->size % type->align) return "needs a .size that is a multiple of its .align";
    return NULL;
}

static const char *relation_fault(const tkw_type *type)
{
    if (!type->relation)
        return tw_relation_traits(type) ? "has a relation's options; define it with TKW_RELATION"
                                        : NULL;
    if (type->symmetric && (type->acyclic || type->destroys_source))
        return "is .symmetric, so its pairs have no direction; drop .acyclic and .destroys_source";
    if (type->saved) return "is a relation, so it cannot be .saved while it is local";
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->meaning >= TKW_MEANS_LINK_CLEAR)
            return "is a relation, so it cannot have links, nodes or injected fields";
    return NULL;
}

static tkw_status check_nested(tkw_error *error, const tkw_type *type, int depth)
{
    const char *fault =
        depth > MAX_NESTING ? "is nested more than 16 deep, or in itself" : type_fault(type);
    if (!fault) fault = relation_fault(type);
    if (fault) return fail_type(error, "type %s %s", tw_type_name(type), fault);
    for (const tkw_old_name *old = type->old_names; old && old->name; old++)
        if (old->field && !tw_field_named(type, old->field, strlen(old->field)))
            return fail_type(
                error,
                "type %s has an old name for the field %s, which it does not list; give "
                "TKW_WAS the present name first",
                tw_type_name(type), old->field);
    if (!type->fields) return TKW_OK;

    for (const tkw_field *field = type->fields; field->name; field++) {
        fault = field_fault(type, field, depth);
        if (fault)
            return fail_type(error, "field %s.%s %s", tw_type_name(type), field->name, fault);
        const tkw_status status = field->type && !tw_is_injected(field)
                                      ? check_nested(error, field->type, depth + 1)
                                      : TKW_OK;
        if (status) return status;
        if (field->growable && field->type && tw_type_owns(field->type))
            return fail_type(
                error,
                "field %s.%s is growable, and so its items cannot own memory; give them "
                "fixed arrays and strings",
                tw_type_name(type), field->name);
    }
    return check_gaps(error, type);
}

bool tw_type_is_sound(const tkw_type *type, tkw_error *error)
{
    return check_nested(error, type, 0) == TKW_OK;
}
