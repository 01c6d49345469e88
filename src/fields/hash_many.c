/* Small values in which every byte counts are hashed as they lie. Any others go field by field. */
#include "fields/hash_many.h"

#include "base/bulk_hash.h"

enum { LARGEST_WHOLE = 256 }; /* bytes in a value */

typedef struct values {
    const unsigned char *first;
    const void *const *each;
    size_t size;
    uint32_t count;
    uint64_t hash;
    tw_field_hasher *hasher;
    unsigned char *copy; /* in which NaNs are made alike */
} values;

static const unsigned char *value_at(const values *all, size_t index)
{
    return all->first ? all->first + index * all->size : all->each[index];
}

/* NaNs are told by their bits, so that -ffast-math cannot remove the test. */
TW_INLINE void make_nan_plain(unsigned char *at, size_t size)
{
    const uint64_t magnitude = size == 4 ? INT32_MAX : INT64_MAX;
    uint64_t bits = 0;
    memcpy(&bits, at, size);
    if ((bits & magnitude) > (size == 4 ? 0x7f800000U : 0x7ff0000000000000U))
        memcpy(at, &magnitude, size);
}

static void make_nans_plain(const tkw_field *field, size_t offset, void *data)
{
    const values *all = data;
    for (size_t at = 0; field->kind == TKW_KIND_F32 && at < field->size; at += 4)
        for (size_t i = 0; i < all->count; i++)
            make_nan_plain(all->copy + i * all->size + offset + at, 4);
    for (size_t at = 0; field->kind == TKW_KIND_F64 && at < field->size; at += 8)
        for (size_t i = 0; i < all->count; i++)
            make_nan_plain(all->copy + i * all->size + offset + at, 8);
}

static TW_NOINLINE uint64_t hash_copy(const tw_definition *definition, values *all)
{
    unsigned char copy[TW_MOST_HASHED * LARGEST_WHOLE];
    if (all->first) memcpy(copy, all->first, all->count * all->size);
    for (size_t i = 0; !all->first && i < all->count; i++)
        tw_copy(copy + i * all->size, all->each[i], all->size);
    all->copy = copy;
    if (definition->has_floats) tw_visit_fields(definition->type, 0, make_nans_plain, all);
    all->copy = NULL;
    return tw_bulk_hash(0, copy, all->count * all->size);
}

/* `all` is a copy, so that a store to `to` does not have it read again. */
TW_INLINE void gather_sized(values all, size_t offset, unsigned char *to, size_t size)
{
    if (all.first) {
        TW_UNROLL
        for (size_t i = 0; i < all.count; i++)
            memcpy(to + i * size, all.first + i * all.size + offset, size);
    } else {
        for (size_t i = 0; i < all.count; i++)
            memcpy(to + i * size, value_at(&all, i) + offset, size);
    }
}

static void gather(const values *all, size_t offset, unsigned char *to, size_t size)
{
    switch (size) {
    case 1: gather_sized(*all, offset, to, 1); break;
    case 2: gather_sized(*all, offset, to, 2); break;
    case 4: gather_sized(*all, offset, to, 4); break;
    case 8: gather_sized(*all, offset, to, 8); break;
    default: gather_sized(*all, offset, to, size);
    }
}

/* For a field of up to 8 bytes, which with `real` is one number. */
static uint64_t hash_side_by_side(const values *all, size_t offset, size_t size, bool real)
{
    unsigned char packed[TW_MOST_HASHED * 8];
    gather(all, offset, packed, size);
    bool may_have_nan = false;
    const uint64_t hash =
        tw_bulk_hash_floats(all->hash, packed, all->count * size, real ? &may_have_nan : NULL);
    if (!may_have_nan) return hash;
    for (size_t i = 0; i < all->count; i++)
        size == 4 ? make_nan_plain(packed + i * 4, 4) : make_nan_plain(packed + i * 8, 8);
    return tw_bulk_hash(all->hash, packed, all->count * size);
}

static void hash_field(const tkw_field *field, size_t offset, void *data)
{
    values *all = data;
    if (field->kind == TKW_KIND_SKIP) return;
    const bool real = field->kind == TKW_KIND_F32 || field->kind == TKW_KIND_F64;
    const bool is_bytes = !field->growable && field->kind < TKW_KIND_STRING;
    if (is_bytes && field->size <= 8 && (!real || field->size == tw_element_size(field))) {
        all->hash = hash_side_by_side(all, offset, field->size, real);
        return;
    }
    for (size_t i = 0; i < all->count; i++)
        all->hash = is_bytes && !real
                        ? tw_bulk_hash(all->hash, value_at(all, i) + offset, field->size)
                        : all->hasher(all->hash, field, value_at(all, i) + offset);
}

uint64_t tw_hash_many(const tw_definition *definition, const void *first, const void *const *each,
                      uint32_t count)
{
    values all = {.first = first,
                  .each = each,
                  .size = definition->type->size,
                  .count = count,
                  .hasher = tw_hash_field};
    if (!definition->plain || !definition->aligned_floats || all.size > LARGEST_WHOLE) {
        tw_visit_fields(definition->type, 0, hash_field, &all);
        return all.hash;
    }
    bool may_have_nan = false;
    bool *watch = definition->has_floats ? &may_have_nan : NULL;
    const uint64_t hash = first ? tw_bulk_hash_floats(0, first, count * all.size, watch) : 0;
    return first && !may_have_nan ? hash : hash_copy(definition, &all);
}

uint64_t tw_hash_many_with(tw_field_hasher *hasher, const tkw_type *type, const void *first,
                           uint32_t count)
{
    values all = {.first = first, .size = type->size, .count = count, .hasher = hasher};
    tw_visit_fields(type, 0, hash_field, &all);
    return all.hash;
}
