#include "fields/describe.h"

#include "base/hash.h"
#include "fields/own.h"

const char *tw_type_name(const tkw_type *type)
{
    if (type && type->name) return type->name;
    return type && type->c_name ? type->c_name : "(unnamed)";
}

size_t tw_element_size(const tkw_field *field)
{
    switch (field->kind) {
    case TKW_KIND_I16:
    case TKW_KIND_U16: return 2;
    case TKW_KIND_I32:
    case TKW_KIND_U32:
    case TKW_KIND_F32: return 4;
    case TKW_KIND_I64:
    case TKW_KIND_U64:
    case TKW_KIND_F64:
    case TKW_KIND_ENTITY: return 8;
    case TKW_KIND_STRUCT: return field->type->size;
    default: return 1;
    }
}

bool tw_holds_entities(const tkw_type *type)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->kind == TKW_KIND_ENTITY ||
            (field->kind == TKW_KIND_STRUCT && tw_holds_entities(field->type)))
            return true;
    return false;
}

bool tw_is_plain(const tkw_type *type)
{
    size_t covered = type->fields ? 0 : type->size;
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (!field->growable &&
            (field->kind == TKW_KIND_STRUCT
                 ? tw_is_plain(field->type)
                 : field->kind > TKW_KIND_BOOL && field->kind <= TKW_KIND_ENTITY))
            covered += field->size;
    return covered == type->size;
}

void tw_visit_fields(const tkw_type *type, size_t offset, tkw_field_visit *visit, void *data)
{
    if (!type->fields) {
        visit(&(tkw_field){.name = "", .size = type->size, .kind = TKW_KIND_U8}, offset, data);
        return;
    }
    for (const tkw_field *field = type->fields; field->name; field++)
        tw_visit_field(field, offset + field->offset, visit, data);
}

void tw_visit_field(const tkw_field *field, size_t offset, tkw_field_visit *visit, void *data)
{
    if (field->kind != TKW_KIND_STRUCT || field->growable) {
        visit(field, offset, data);
        return;
    }
    for (size_t at = 0; at < field->size; at += field->type->size)
        tw_visit_fields(field->type, offset + at, visit, data);
}

void tkw_visit_fields(const tkw_type *type, tkw_field_visit *visit, void *user)
{
    if (type && type->size && visit) tw_visit_fields(type, 0, visit, user);
}

size_t tkw_element_size(const tkw_field *field)
{
    return field ? tw_element_size(field) : 0;
}

void *tkw_items_of(const tkw_field *field, const void *address, tkw_field *items)
{
    tw_growable array;
    memcpy(&array, address, sizeof array);
    *items = *field;
    items->growable = false;
    if (!array.items)
        items->size = 0;
    else
        items->size = field->kind == TKW_KIND_STRING ? strlen(array.items)
                                                     : array.count * tw_element_size(field);
    return array.items;
}

typedef struct entity_mapper {
    unsigned char *value;
    tw_mapping *map;
    void *data;
} entity_mapper;

static void map_field(const tkw_field *field, size_t offset, void *data)
{
    const entity_mapper *mapper = data;
    if (field->growable) {
        tkw_field items;
        entity_mapper inner = {tkw_items_of(field, mapper->value + offset, &items), mapper->map,
                               mapper->data};
        if (items.size) tw_visit_field(&items, 0, map_field, &inner);
        return;
    }
    size_t end = field->kind == TKW_KIND_ENTITY ? field->size : 0;
    if (tw_is_injected(field) && field->kind != TKW_KIND_SKIP) end = sizeof(tkw_entity);
    for (size_t at = offset; at < offset + end; at += sizeof(tkw_entity)) {
        tkw_entity entity;
        memcpy(&entity, mapper->value + at, sizeof entity);
        const tkw_entity mapped = mapper->map(entity, mapper->data);
        if (memcmp(&mapped, &entity, sizeof entity) != 0) /* the value may be read-only */
            memcpy(mapper->value + at, &mapped, sizeof mapped);
    }
}

void tw_map_entities(const tkw_type *type, void *value, tw_mapping *map, void *data)
{
    tw_visit_fields(type, 0, map_field, &(entity_mapper){value, map, data});
}

const tkw_field *tw_field_named(const tkw_type *type, const char *name, size_t length)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (strncmp(field->name, name, length) == 0 && !field->name[length]) return field;
    return NULL;
}

const tkw_field *tw_field_at(const tkw_type *type, size_t offset)
{
    for (const tkw_field *field = type->fields; field && field->name; field++)
        if (field->offset == offset) return field;
    return NULL;
}

typedef struct value_hasher {
    const unsigned char *value;
    uint64_t hash;
} value_hasher;

/* NaNs are told by their bits, so that a user's -ffast-math cannot remove the test. */
static uint64_t float_bits(const unsigned char *at, size_t size)
{
    const uint64_t infinity = size == 4 ? 0x7f800000U : 0x7ff0000000000000U;
    const uint64_t magnitude = size == 4 ? 0x7fffffffU : 0x7fffffffffffffffU;
    uint64_t bits = 0;
    memcpy(&bits, at, size == 4 ? 4 : 8);
    return (bits & magnitude) > infinity ? magnitude : bits;
}

static void hash_field(const tkw_field *field, size_t offset, void *data)
{
    value_hasher *hasher = data;
    const unsigned char *bytes = hasher->value + offset;
    if (field->growable) {
        tkw_field items;
        value_hasher inner = {tkw_items_of(field, bytes, &items), 0};
        if (items.size) tw_visit_field(&items, 0, hash_field, &inner);
        hasher->hash = tw_hash_word(tw_hash_word(hasher->hash, items.size), inner.hash);
    } else if (field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64) {
        const size_t size = tw_element_size(field);
        for (size_t at = 0; at < field->size; at += size)
            hasher->hash = tw_hash_word(hasher->hash, float_bits(bytes + at, size));
    } else if (field->kind == TKW_KIND_STRING) {
        const size_t length = tw_text_length(bytes, field->size);
        hasher->hash = tw_hash_bytes(tw_hash_word(hasher->hash, length), bytes, length);
    } else if (field->kind != TKW_KIND_SKIP) {
        hasher->hash = tw_hash_bytes(hasher->hash, bytes, field->size);
    }
}

uint64_t tw_hash_value(uint64_t hash, const tkw_type *type, const void *value)
{
    value_hasher hasher = {value, hash};
    tw_visit_fields(type, 0, hash_field, &hasher);
    return hasher.hash;
}

uint64_t tw_hash_field(uint64_t hash, const tkw_field *field, const void *bytes)
{
    value_hasher hasher = {bytes, hash};
    tw_visit_field(field, 0, hash_field, &hasher);
    return hasher.hash;
}

typedef struct value_copier {
    unsigned char *to;
    const unsigned char *from;
} value_copier;

static void copy_field(const tkw_field *field, size_t offset, void *data)
{
    unsigned char *to = ((value_copier *)data)->to + offset;
    const unsigned char *from = ((value_copier *)data)->from + offset;
    if (field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64) {
        const size_t size = tw_element_size(field);
        for (size_t at = 0; at < field->size; at += size)
            memcpy(to + at, &(uint64_t){float_bits(from + at, size)}, size);
    } else if (field->kind != TKW_KIND_SKIP) {
        memcpy(to, from,
               field->kind == TKW_KIND_STRING ? tw_text_length(from, field->size) : field->size);
    }
}

void tw_copy_fields(void *to, const tkw_type *type, const void *value)
{
    tw_visit_fields(type, 0, copy_field, &(value_copier){to, value});
}

static bool same_constants(const tkw_constant *a, const tkw_constant *b)
{
    if (!a || !b) return a == b;
    for (; a->name && b->name; a++, b++)
        if (a->value != b->value || strcmp(a->name, b->name) != 0) return false;
    return a->name == b->name;
}

static bool same_injection(const tkw_field *a, const tkw_field *b)
{
    return strcmp(tw_type_name(a->type), tw_type_name(b->type)) == 0 &&
           strcmp(a->source ? a->source : "", b->source ? b->source : "") == 0;
}

bool tw_same_layout(const tkw_type *checked, const tkw_type *other)
{
    const tkw_field *a = checked->fields, *b = other->fields;
    if (checked->size != other->size || checked->version != other->version ||
        !same_constants(checked->constants, other->constants))
        return false;
    if (!a || !b) return a == b;
    for (; a->name && b->name; a++, b++) {
        if (a->offset != b->offset || a->size != b->size || a->kind != b->kind ||
            a->meaning != b->meaning || strcmp(a->name, b->name) != 0)
            return false;
        if (a->growable != b->growable || !a->type != !b->type) return false;
        if (a->type &&
            !(tw_is_injected(a) ? same_injection(a, b) : tw_same_layout(a->type, b->type)))
            return false;
    }
    return a->name == b->name;
}

const char *tw_type_difference(const tkw_type *checked, const tkw_type *other)
{
    if (checked->size != other->size) return "size";
    if (checked->size && checked->align != other->align) return "alignment";
    if (checked->version != other->version) return ".version";
    if (!tw_same_layout(checked, other)) return "fields";
    if (checked->stable != other->stable) return ".stable";
    if (checked->local != other->local || checked->saved != other->saved) return ".local or .saved";
    if (tw_relation_traits(checked) != tw_relation_traits(other))
        return "what kind of relation each is";
    if (checked->init != other->init || checked->dispose != other->dispose ||
        checked->copy != other->copy || checked->drop != other->drop ||
        checked->migrate != other->migrate)
        return "hooks";
    const void *either = checked->defaults ? checked->defaults : other->defaults;
    if (either && !(checked->defaults && other->defaults) && !tw_type_owns(checked) &&
        !tw_is_zero(either, checked->size))
        return "defaults";
    if (checked->defaults && other->defaults &&
        tw_hash_value(0, checked, checked->defaults) != tw_hash_value(0, checked, other->defaults))
        return "defaults";
    return NULL;
}
