#include "fields/convert.h"

#include "base/pool.h"
#include "fields/describe.h"
#include "fields/heap_items.h"
#include "fields/number.h"
#include "fields/own.h"

typedef struct migration {
    const tkw_allocator *allocator;
    bool verbatim;
    TW_ARRAY(tw_slab) borrowed; /* the draft, and the items of its growable fields */
    const tkw_type *type;       /* where it failed, and why */
    const tkw_field *field;
    const char *fault;
} migration;

static unsigned char *borrow(migration *work, size_t size, size_t align)
{
    const tkw_allocator *allocator = work->allocator;
    unsigned char *block = TW_MAKE_ROOM(allocator, work->borrowed)
                               ? allocator->alloc(size, align, allocator->user)
                               : NULL;
    if (block) TW_PUSH(work->borrowed, ((tw_slab){block, size}));
    return block ? memset(block, 0, size) : NULL;
}

static tkw_status refuse(migration *work, const char *fault)
{
    work->fault = fault;
    return TKW_ERROR_TYPE;
}

static const tkw_constant *constant_named(const tkw_type *type, const char *name)
{
    for (const tkw_constant *constant = type->constants; constant && constant->name; constant++)
        if (strcmp(constant->name, name) == 0) return constant;
    return NULL;
}

/* A constant is followed by its name. One whose number now has a new name was renamed. */
static bool follow_constant(const tkw_type *type, const tkw_type *old_type, tkw_number *number)
{
    const tkw_constant *old = tw_constant_for(old_type, *number);
    const tkw_constant *same = old ? constant_named(type, old->name) : NULL;
    if (same) *number = tw_whole_number(same->value);
    if (!old || same) return true;
    const tkw_constant *heir = tw_constant_for(type, *number);
    return heir && !constant_named(old_type, heir->name);
}

static tkw_status convert_number(migration *work, const tkw_field *field, void *to,
                                 const tkw_field *old, const void *from)
{
    if ((field->meaning == TKW_MEANS_TIME) != (old->meaning == TKW_MEANS_TIME) &&
        field->kind != old->kind)
        return refuse(work, "has become a tkw_time, or is one no more");
    tkw_number number = tkw_number_read(old->kind, from);
    if (field->meaning == TKW_MEANS_ENUM && old->meaning == TKW_MEANS_ENUM &&
        !follow_constant(field->type, old->type, &number))
        return refuse(work, "holds a constant that its enum no longer has");
    if (field->kind == old->kind && number.is_real)
        return memcpy(to, from, tw_element_size(field)), TKW_OK;
    return tkw_number_write(field->kind, to, number)
               ? TKW_OK
               : refuse(work, "holds a number that no longer fits it exactly");
}

static tkw_status convert_struct(migration *work, const tkw_type *type, unsigned char *to,
                                 const tkw_old_value *old);

static tkw_status convert_element(migration *work, const tkw_field *field, unsigned char *to,
                                  const tkw_field *old, const unsigned char *from)
{
    if (field->kind <= TKW_KIND_F64) return convert_number(work, field, to, old, from);
    if (field->kind == TKW_KIND_ENTITY) return memcpy(to, from, sizeof(tkw_entity)), TKW_OK;
    if (field->type->defaults && tw_is_zero(to, field->type->size))
        memcpy(to, field->type->defaults, field->type->size);
    return convert_struct(work, field->type, to, &(tkw_old_value){old->type, from});
}

static tkw_status convert_text(migration *work, const tkw_field *field, unsigned char *to,
                               const tkw_field *items, const unsigned char *text)
{
    const size_t length = tw_text_length(text, items->size);
    const bool was_full = !items->growable && length == items->size;
    unsigned char *place = field->growable ? borrow(work, length + 1, 1) : to;
    if (!place) return TKW_ERROR_MEMORY;
    if (field->growable)
        memcpy(to, &(tw_growable){place, (uint32_t)length, 0}, sizeof(tw_growable));
    else if (length + !was_full > field->size)
        return refuse(work, "holds text that no longer fits it");
    else
        memset(to, 0, field->size);
    if (length) memcpy(place, text, length);
    return TKW_OK;
}

/* One element, a fixed array and a growable one are all runs of items, so each can become another.
 */
static tkw_status convert_field(migration *work, const tkw_field *field, unsigned char *to,
                                const tkw_field *old, const unsigned char *from)
{
    if (field->kind == TKW_KIND_SKIP || old->kind == TKW_KIND_SKIP) {
        if (work->verbatim && field->kind == old->kind && field->size == old->size)
            memcpy(to, from, field->size);
        return TKW_OK;
    }
    if (field->kind != old->kind && (field->kind > TKW_KIND_F64 || old->kind > TKW_KIND_F64))
        return refuse(work, "has become another kind of thing");
    tkw_field items = *old;
    if (old->growable) from = tkw_items_of(old, from, &items);
    items.growable = old->growable;
    if (field->kind == TKW_KIND_STRING) return convert_text(work, field, to, &items, from);

    const size_t size = tw_element_size(field), old_size = tw_element_size(old);
    size_t count = items.size / old_size;
    if (field->growable) {
        unsigned char *place =
            count ? borrow(work, count * size, TW_MIN(size & (~size + 1), TW_MAX_ALIGN)) : NULL;
        if (count && !place) return TKW_ERROR_MEMORY;
        memcpy(to, &(tw_growable){place, (uint32_t)count, 0}, sizeof(tw_growable));
        to = place;
    } else if (count > field->size / size) {
        count = field->size / size;
        if (!tw_is_zero(from + count * old_size, items.size - count * old_size))
            return refuse(work, "holds more items than it now has room for");
    }
    tkw_status status = TKW_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = convert_element(work, field, to + i * size, old, from + i * old_size);
    return status;
}

static const tkw_field *field_called(const tkw_type *type, const char *name)
{
    return tw_field_named(type, name, strlen(name));
}

/* A name that has passed to another field is that one's, unless the old type had both. */
static const tkw_field *old_field_for(const tkw_type *type, const tkw_field *field,
                                      const tkw_type *old_type)
{
    const tkw_field *own = field_called(old_type, field->name), *former = NULL;
    for (const tkw_old_name *old = type->old_names; old && old->name; old++) {
        if (!old->field) continue;
        if (!former && strcmp(old->field, field->name) == 0)
            former = field_called(old_type, old->name);
        if (strcmp(old->name, field->name) == 0 && !field_called(old_type, old->field)) own = NULL;
    }
    return own ? own : former;
}

/* With a callback to finish the job, a field that cannot be converted keeps its default. */
static tkw_status convert_fields(migration *work, const tkw_type *type, unsigned char *to,
                                 const tkw_old_value *old, bool assisted)
{
    unsigned char *defaults = assisted ? borrow(work, type->size, 1) : NULL;
    if (assisted && !defaults) return TKW_ERROR_MEMORY;
    if (assisted) memcpy(defaults, to, type->size);
    for (const tkw_field *field = type->fields; field->name; field++) {
        const tkw_field *source = old_field_for(type, field, old->type);
        if (!source) continue;
        const tkw_status status = convert_field(work, field, to + field->offset, source,
                                                (const unsigned char *)old->value + source->offset);
        if (assisted && status == TKW_ERROR_TYPE) {
            memcpy(to + field->offset, defaults + field->offset, field->size);
            work->type = NULL;
        } else if (status) {
            if (!work->type) work->field = field;
            return status;
        }
    }
    return TKW_OK;
}

/* Bytes with no description are good only for a type of the same size that any bytes suit. */
static tkw_status convert_bytes(migration *work, const tkw_type *type, unsigned char *to,
                                const tkw_old_value *old, bool assisted)
{
    const bool fits = type->size == old->type->size && (tw_is_plain(type) || !type->fields) &&
                      (!old->type->fields || tw_is_plain(old->type)) &&
                      (work->verbatim || !type->copy);
    if (fits) memcpy(to, old->value, type->size);
    return fits || assisted ? TKW_OK : refuse(work, "has changed, and had or has no TKW_FIELDS");
}

static tkw_status convert_struct(migration *work, const tkw_type *type, unsigned char *to,
                                 const tkw_old_value *old)
{
    const bool assisted = type->migrate && old->type->version < type->version;
    tkw_status status = TKW_OK;
    if (old->type->version > type->version)
        status = TKW_ERROR_VERSION;
    else if (old->type->size)
        status = (type->fields && old->type->fields ? convert_fields
                                                    : convert_bytes)(work, type, to, old, assisted);
    if (!status && assisted && (status = type->migrate(to, old))) work->fault = NULL;
    if (status && !work->type) work->type = type;
    return status;
}

tkw_status tw_convert(tw_conversion *job, const tkw_type *type, void *to, const tkw_old_value *old)
{
    migration work = {.allocator = job->scratch, .verbatim = job->verbatim};
    const bool owns = tw_type_owns(type);
    unsigned char *draft = owns ? borrow(&work, type->size, type->align) : to;
    if (draft) tw_fill_defaults(draft, type);
    tkw_status status = draft ? convert_struct(&work, type, draft, old) : TKW_ERROR_MEMORY;
    if (!status && owns) status = tw_own_copy(job->allocator, type, to, draft);
    if (draft && owns) tw_free_heap_items(type, draft); /* a `migrate` in C++ may have made some */
    for (uint32_t i = 0; i < work.borrowed.count; i++)
        tw_free(work.allocator, work.borrowed.at[i].start, work.borrowed.at[i].size);
    TW_RELEASE(work.allocator, work.borrowed);
    job->type = work.type;
    job->field = work.field;
    job->fault = work.fault;
    return status;
}
