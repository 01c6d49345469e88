/* Comparing a declaration with the program's own type. They agree if a scene means the same to
 * both, so the order of the fields does not count, nor do hooks, skipped and injected fields. */
#include <stdarg.h>
#include <stdio.h>

#include "scene/declare.h"
#include "scene/kinds.h"

typedef struct comparison {
    char path[160]; /* of the fields that are being compared */
    char difference[320];
} comparison;

/* It returns false, as each function here does when it has found a difference. */
TW_PRINTF(2, 3) static bool differ(comparison *work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): va_start is just above */
    vsnprintf(work->difference, sizeof work->difference, format, arguments);
    va_end(arguments);
    return false;
}

static const tkw_field *declared_field(const tkw_type *type, const char *name)
{
    const tkw_field *field = tws_find_field(type, name);
    return field && tws_is_declared(field) ? field : NULL;
}

static bool same_values(const tkw_type *declared, const unsigned char *a, const tkw_type *own,
                        const unsigned char *b);

/* NULL stands for zeros. */
static const unsigned char *past(const unsigned char *bytes, size_t offset)
{
    return bytes ? bytes + offset : NULL;
}

static bool same_bytes(const unsigned char *a, const unsigned char *b, size_t size, bool is_text)
{
    for (size_t at = 0; at < size; at++) {
        const int byte = a ? a[at] : 0;
        if (byte != (b ? b[at] : 0)) return false;
        if (is_text && !byte) break;
    }
    return true;
}

/* The two fields are of one kind. A declaration has no entities, so those do not count. */
static bool same_field_values(const tkw_field *declared, const unsigned char *a,
                              const tkw_field *own, const unsigned char *b)
{
    size_t count = declared->size / tkw_element_size(declared);
    if (declared->growable) {
        tkw_field a_items = {0}, b_items = {0};
        if (a) a = tkw_items_of(declared, a, &a_items);
        if (b) b = tkw_items_of(own, b, &b_items);
        count = a_items.size / tkw_element_size(declared);
        if (count != b_items.size / tkw_element_size(own)) return false;
    }
    if (declared->kind != TKW_KIND_STRUCT)
        return declared->kind == TKW_KIND_ENTITY ||
               same_bytes(a, b, count * tkw_element_size(own), own->kind == TKW_KIND_STRING);
    for (size_t i = 0; i < count; i++)
        if (!same_values(declared->type, past(a, i * declared->type->size), own->type,
                         past(b, i * own->type->size)))
            return false;
    return true;
}

/* The first declared field whose values differ, or NULL. */
static const tkw_field *first_unlike(const tkw_type *declared, const unsigned char *a,
                                     const tkw_type *own, const unsigned char *b)
{
    for (const tkw_field *field = declared->fields; field->name; field++) {
        const tkw_field *other = tws_is_declared(field) ? declared_field(own, field->name) : NULL;
        if (other &&
            !same_field_values(field, past(a, field->offset), other, past(b, other->offset)))
            return field;
    }
    return NULL;
}

static bool same_values(const tkw_type *declared, const unsigned char *a, const tkw_type *own,
                        const unsigned char *b)
{
    return declared->fields ? !first_unlike(declared, a, own, b)
                            : same_bytes(a, b, declared->size, false);
}

static const tkw_constant *first_missing(const tkw_type *type, const tkw_type *from)
{
    for (const tkw_constant *wanted = type->constants; wanted->name; wanted++) {
        const tkw_constant *found = from->constants;
        while (found->name &&
               (found->value != wanted->value || strcmp(found->name, wanted->name) != 0))
            found++;
        if (!found->name) return wanted;
    }
    return NULL;
}

static bool compare_constants(comparison *work, const tkw_field *declared, const tkw_field *own)
{
    if (declared->meaning != own->meaning)
        return differ(work, "%s is an enum only %s", work->path,
                      own->meaning ? "in the program" : "here");
    const tkw_constant *extra = first_missing(declared->type, own->type);
    const tkw_constant *odd = extra ? extra : first_missing(own->type, declared->type);
    return !odd || differ(work, "%s has the constant %.60s = %lld only %s", work->path, odd->name,
                          (long long)odd->value, extra ? "here" : "in the program");
}

static bool compare_layouts(comparison *work, const tkw_type *declared, const tkw_type *own,
                            bool with_defaults);

static bool compare_field(comparison *work, const tkw_field *declared, const tkw_field *own)
{
    char here[TWS_KIND_SIZE], there[TWS_KIND_SIZE];
    if (strcmp(tws_name_kind(declared, here), tws_name_kind(own, there)) != 0)
        return differ(work, "%s is %s here, and %s in the program", work->path, here, there);
    if (declared->meaning == TKW_MEANS_ENUM || own->meaning == TKW_MEANS_ENUM)
        return compare_constants(work, declared, own);

    /* Only a growable array's new items start as the nested type's own defaults. */
    return own->kind != TKW_KIND_STRUCT ||
           compare_layouts(work, declared->type, own->type, own->growable);
}

static bool is_declared_as(const tkw_type *declared, const tkw_type *own, const tkw_field *field)
{
    for (const tkw_old_name *old = own->old_names; old && old->name; old++)
        if (old->field && declared_field(declared, old->name) &&
            declared_field(own, old->name) == field)
            return true;
    return declared_field(declared, field->name) != NULL;
}

static bool compare_fields(comparison *work, const tkw_type *declared, const tkw_type *own)
{
    const size_t length = strlen(work->path);
    for (const tkw_field *field = declared->fields; field->name; field++) {
        if (!tws_is_declared(field)) continue;
        const tkw_field *other = declared_field(own, field->name);
        if (!other) {
            tws_explain_field(own, field->name, work->difference, sizeof work->difference);
            return false;
        }
        snprintf(work->path + length, sizeof work->path - length, ".%.40s", field->name);
        if (!compare_field(work, field, other)) return false;
        work->path[length] = 0;
    }
    char kind[TWS_KIND_SIZE];
    for (const tkw_field *field = own->fields; field && field->name; field++)
        if (tws_is_declared(field) && !is_declared_as(declared, own, field))
            return differ(work, "%s.%.60s, of kind %s, is only in the program", work->path,
                          field->name, tws_name_kind(field, kind));
    return true;
}

static const char *form_of(const tkw_type *type)
{
    if (!type->size) return "no value";
    return tws_is_raw(type) ? "bytes with no field list" : "fields";
}

static bool compare_layouts(comparison *work, const tkw_type *declared, const tkw_type *own,
                            bool with_defaults)
{
    if (strcmp(form_of(declared), form_of(own)) != 0)
        return differ(work, "%s has %s here, and %s in the program", work->path, form_of(declared),
                      form_of(own));
    if (!declared->fields && declared->size != own->size)
        return differ(work, "%s has %zu bytes here, and %zu in the program", work->path,
                      declared->size, own->size);
    if (declared->fields && !compare_fields(work, declared, own)) return false;
    if (!with_defaults || same_values(declared, declared->defaults, own, own->defaults))
        return true;
    const tkw_field *field =
        declared->fields ? first_unlike(declared, declared->defaults, own, own->defaults) : NULL;
    return differ(work, "%s%s%.60s has another default in the program", work->path,
                  field ? "." : "", field ? field->name : "");
}

static bool compare_traits(comparison *work, const tkw_type *declared, const tkw_type *own)
{
    if (declared->relation != own->relation)
        return differ(work, "it is a relation only %s", own->relation ? "in the program" : "here");
    for (const tws_trait *trait = tws_traits(); trait->name; trait++)
        if (tws_has_trait(declared, trait) != tws_has_trait(own, trait))
            return differ(work, "it has \"%s\" only %s", trait->name,
                          tws_has_trait(own, trait) ? "in the program" : "here");
    return true;
}

bool tws_compare_types(tws_reader *reader, const twj_place *place, const tkw_type *declared,
                       const tkw_type *own)
{
    comparison work;
    snprintf(work.path, sizeof work.path, "%.60s", declared->name);
    return (compare_traits(&work, declared, own) && compare_layouts(&work, declared, own, true)) ||
           tws_fail_key(reader, place, TKW_ERROR_TYPE,
                        "this does not agree with the program's %.60s: %s", own->name,
                        work.difference);
}
