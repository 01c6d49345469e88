/* A run of values is their own bytes, with padding, skipped fields and addresses as zeros, and then
 * the items of their growable fields. */
#include "state/stored.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "fields/own.h"
#include "world/report.h"

tkw_status tw_make_named(tkw_world *world, const char **name, tw_store *store)
{
    TW_FOR_MODULES (module, world, make_named) {
        const tkw_status status = module->make_named(world, name, store);
        if (status != TKW_ERROR_NAME) return status;
    }
    return TKW_ERROR_NAME;
}

tkw_status tw_fail_damaged(tkw_world *world, const char *what)
{
    return tw_fail(world, TKW_ERROR_DATA, "the save is damaged: %s; use another copy", what);
}

bool tw_fail_read(tkw_reader *in, tkw_status status)
{
    if (status && !in->loading->status) in->loading->status = status;
    return tw_expect(in, !status);
}

bool tw_meet_unknown(tkw_reader *in, const char *kind, const char *name, const char *remedy)
{
    in->loading->has_left_out = true;
    if (in->failed || in->loading->skip_unknown) return !in->failed;
    tkw_world *world = in->loading->world;
    return tw_note_unknown(&in->loading->unknowns, &world->allocator, kind, name, remedy) ||
           tw_fail_read(in, tw_fail(world, TKW_ERROR_MEMORY, "out of memory"));
}

const char *tw_stored_name(tkw_reader *in, uint64_t hash)
{
    const char *name =
        in->loading ? tw_glossary_find(&in->loading->image->glossary->names, hash) : NULL;
    return tw_expect(in, name) ? name : NULL;
}

typedef struct run {
    tkw_writer *out;
    unsigned char *to; /* the first value's bytes */
    size_t size;
    void *const *values;
    size_t count;
} run;

static void copy_field(const tkw_field *field, size_t offset, void *data)
{
    const run *values = data;
    if (field->kind == TKW_KIND_SKIP && !values->out->verbatim) return;
    for (size_t i = 0; i < values->count; i++) {
        unsigned char *to = values->to + i * values->size + offset;
        const unsigned char *from = (const unsigned char *)values->values[i] + offset;
        if (field->growable) {
            tkw_field items;
            tkw_items_of(field, from, &items);
            memcpy(to + offsetof(tw_growable, count),
                   &(uint32_t){(uint32_t)(items.size / tw_element_size(field))}, sizeof(uint32_t));
        } else if (field->kind == TKW_KIND_STRING) {
            memcpy(to, from, tw_text_length(from, field->size));
        } else {
            tw_copy(to, from, field->size);
        }
    }
}

static void put_items(const tkw_field *field, size_t offset, void *data)
{
    const run *value = data;
    tkw_field items;
    if (!field->growable) return;
    void *from = tkw_items_of(field, (const unsigned char *)*value->values + offset, &items);
    const size_t size = items.size + (field->kind == TKW_KIND_STRING);
    unsigned char *to = tw_put_space(value->out, size);
    if (to) memset(to, 0, size);
    if (to && items.size)
        tw_visit_field(&items, 0, copy_field, &(run){value->out, to, 0, &from, 1});
}

/* Raw bytes that a copy hook looks after hold addresses. */
static bool hides_addresses(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && hides_addresses(field->type)) return true;
    return type->copy && !type->fields;
}

void tw_put_values(tkw_writer *out, const tkw_type *type, void *const *values, size_t count)
{
    unsigned char *to = count && type->size ? tw_put_space(out, count * type->size) : NULL;
    if (!to) return;
    if (!out->verbatim && hides_addresses(type)) out->unsaved = type->name;
    if (tw_is_plain(type)) {
        for (size_t i = 0; i < count; i++)
            tw_copy(to + i * type->size, values[i], type->size);
        return;
    }
    memset(to, 0, count * type->size);
    tw_visit_fields(type, 0, copy_field, &(run){out, to, type->size, values, count});
    for (size_t i = 0, end = tw_type_owns(type) ? count : 0; i < end; i++)
        tw_visit_fields(type, 0, put_items, &(run){.out = out, .values = values + i});
}

void tw_put_value_of(tkw_writer *out, uint64_t type_hash, const void *value)
{
    const uint32_t index = tw_image_type_index(out->image, type_hash);
    const tkw_type *type = tw_image_type_of(out->image, index);
    tw_put_u32(out, index);
    if (!value) value = type->defaults;
    unsigned char *zeros = value ? NULL : tw_put_space(out, type->size);
    if (zeros) memset(zeros, 0, type->size);
    if (value) tw_put_values(out, type, &(void *){(void *)(uintptr_t)value}, 1);
}

void tkw_put_value(tkw_writer *out, const tkw_type *type, const void *value)
{
    const uint64_t hash = tw_hash_name(tw_type_name(type));
    const uint32_t index = out->image ? tw_image_type_index(out->image, hash) : TW_NO_BIT;
    if (!out->allocator && type && value)
        out->hash = tw_hash_value(tw_hash_word(out->hash, hash), type, value);
    else if (type && index != TW_NO_BIT &&
             tw_same_layout(tw_image_type_of(out->image, index), type))
        tw_put_value_of(out, hash, value);
    else
        out->unsaved = tw_type_name(type);
}

typedef struct arrival {
    tkw_reader *in;
    unsigned char *value;
} arrival;

/* Points a growable field at its items in the file. */
static void find_items(const tkw_field *field, size_t offset, void *data)
{
    const arrival *at = data;
    if (!field->growable) return;
    tw_growable array;
    memcpy(&array, at->value + offset, sizeof array);
    const bool is_text = field->kind == TKW_KIND_STRING;
    const unsigned char *items =
        tw_take_space(at->in, (uint64_t)array.count * tw_element_size(field) + is_text);
    const bool sound = tw_expect(at->in, items && (!is_text || !items[array.count]));
    array = (tw_growable){sound ? (void *)(uintptr_t)items : NULL, sound ? array.count : 0, 0};
    memcpy(at->value + offset, &array, sizeof array);
}

static void take_same(const tw_loading *loading, const tkw_type *type, const unsigned char *from,
                      void *const *to, size_t count)
{
    const bool plain = tw_is_plain(type);
    for (size_t i = 0; i < count; i++) {
        tw_copy(to[i], from + i * type->size, type->size);
        if (!plain) tw_tidy_as_loaded(loading, type, to[i], type->size);
    }
}

static bool has_callback(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_STRUCT && has_callback(field->type)) return true;
    return type->migrate != NULL;
}

/* A callback may follow the old value's pointers, so it gets one whose items are aligned. */
static tkw_status convert(tw_loading *loading, const tw_stored_type *stored, void *to,
                          unsigned char *old, tkw_entity entity)
{
    const tkw_allocator *temporary = &loading->world->state->recycler.allocator;
    const tkw_type *type = stored->store->type;
    const bool realigns = stored->grows && !stored->same && has_callback(type);
    void *aligned = realigns ? old + stored->type->size : old;
    if (realigns && tw_own_copy(temporary, stored->type, aligned, old))
        return tw_fail(loading->world, TKW_ERROR_MEMORY, "out of memory");
    const tkw_status status =
        tw_migrate(loading->world, &loading->image->allocator, type, to,
                   &(tkw_old_value){stored->type, aligned}, loading->verbatim, entity);
    if (realigns) tw_own_drop(temporary, stored->type, aligned);
    return status;
}

static unsigned char *scratch_for(tkw_reader *in, const tkw_type *type)
{
    tw_loading *loading = in->loading;
    const size_t align = TW_MAX(type->align, 1) * (type->size != 0);
    if (TW_RESERVE(&loading->world->allocator, loading->scratch, 2 * type->size + align + 1))
        return loading->scratch.at + (align ? -(uintptr_t)loading->scratch.at % align : 0);
    tw_fail_read(in, tw_fail(loading->world, TKW_ERROR_MEMORY, "out of memory"));
    return NULL;
}

size_t tw_take_values(tkw_reader *in, const tw_stored_type *stored, void *const *to, size_t count,
                      const tkw_entity *entities)
{
    const size_t size = stored->type->size;
    const unsigned char *from = tw_take_space(in, count * size);
    if (to && !stored->store->size) to = NULL;
    if (!from || !count || (!to && !stored->grows)) return from ? count : 0;
    if (to && stored->same && !stored->store->owns)
        return take_same(in->loading, stored->store->type, from, to, count), count;

    unsigned char *old = scratch_for(in, stored->type);
    for (size_t i = 0; old && i < count; i++) {
        memcpy(old, from + i * size, size);
        if (stored->grows) tw_visit_fields(stored->type, 0, find_items, &(arrival){in, old});
        if (in->failed ||
            (to && !tw_fail_read(in, convert(in->loading, stored, to[i], old,
                                             entities ? entities[i] : (tkw_entity){0, 0}))))
            return i;
    }
    return old ? count : 0;
}

const tw_stored_type *tw_take_type(tkw_reader *in)
{
    const unsigned char *start = in->at;
    const uint32_t index = tw_take_u32(in);
    if (!tw_expect(in, in->loading && index < in->loading->type_count)) return NULL;
    const tw_stored_type *stored = &in->loading->types[index];
    tw_digest *digest = &in->loading->digest;
    if (digest->next && digest->next <= start) {
        digest->hash = tw_checksum(tw_hash_word(digest->hash, tw_hash_name(stored->type->name)),
                                   digest->next, (size_t)(start - digest->next));
        digest->next = in->at;
    }
    return stored;
}

tw_store *tw_peek_store(tkw_reader *in)
{
    tkw_reader ahead = *in;
    const tw_stored_type *stored = tw_take_type(&ahead);
    if (!tw_expect(in, stored) || !stored) return NULL;
    if (!stored->store) tw_meet_unknown(in, "type", stored->type->name, "register it");
    if (stored->store) stored->store->outside_columns = true;
    return stored->store;
}

bool tkw_take_value(tkw_reader *in, const tkw_type *type, void *value)
{
    const tw_stored_type *stored = tw_take_type(in);
    if (!stored) return false;
    if (stored->store) stored->store->outside_columns = true;
    if (value &&
        (!type || !stored->store || strcmp(stored->store->type->name, tw_type_name(type)) != 0 ||
         !tw_same_layout(stored->store->type, type)))
        return tw_fail_read(
            in, tw_fail(in->loading->world, TKW_ERROR_TYPE,
                        "the save has a %.200s where this program takes a %s; register that, "
                        "with the other among its TKW_OLD_NAMES",
                        stored->type->name, tw_type_name(type)));
    return tw_take_values(in, stored, value ? &value : NULL, 1, NULL) == 1;
}
