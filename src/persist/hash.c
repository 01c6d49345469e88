/* The world's hash. Columns and parts are summed, so the order in which they were made, and the
 * types that are registered but unused, do not count. A column is hashed one field at a time. */
#include "base/hash.h"

#include "fields/describe.h"
#include "persist/persist.h"
#include "world/report.h"

typedef struct column_hasher {
    const tw_column *column;
    size_t size;
    uint32_t count;
    const uint16_t *rows; /* NULL if they are the first of an array */
    uint64_t hash;
} column_hasher;

static const unsigned char *value_of(const column_hasher *hasher, uint32_t index)
{
    return tw_value_at(hasher->column, hasher->rows ? hasher->rows[index] : index, hasher->size);
}

TW_INLINE void gather(const column_hasher *hasher, size_t offset, void *to, size_t size)
{
    const unsigned char *first = hasher->rows ? NULL : hasher->column->array + offset;
    const size_t stride = hasher->size, count = hasher->count;
    for (size_t i = 0; first && i < count; i++)
        memcpy((unsigned char *)to + i * size, first + i * stride, size);
    for (uint32_t i = 0; !first && i < count; i++)
        memcpy((unsigned char *)to + i * size, value_of(hasher, i) + offset, size);
}

static void hash_field(const tkw_field *field, size_t offset, void *data)
{
    column_hasher *hasher = data;
    const uint32_t count = hasher->count;
    union {
        uint32_t narrow[TW_PAGE_ROWS];
        uint64_t wide[TW_PAGE_ROWS];
    } packed;
    const bool packs = !field->growable && field->kind < TKW_KIND_STRING &&
                       (field->size == 4 || field->size == 8) &&
                       (field->kind != TKW_KIND_F32 || field->size == 4);
    if (!packs) {
        for (uint32_t i = 0; field->kind != TKW_KIND_SKIP && i < count; i++)
            hasher->hash = tw_hash_field(hasher->hash, field, value_of(hasher, i) + offset);
        return;
    }
    if (field->size == 4)
        gather(hasher, offset, packed.narrow, 4);
    else
        gather(hasher, offset, packed.wide, 8);
    for (uint32_t i = 0; field->kind == TKW_KIND_F32 && i < count; i++)
        packed.narrow[i] =
            (packed.narrow[i] & INT32_MAX) > 0x7f800000 ? INT32_MAX : packed.narrow[i];
    for (uint32_t i = 0; field->kind == TKW_KIND_F64 && i < count; i++)
        if ((packed.wide[i] & INT64_MAX) > 0x7ff0000000000000) packed.wide[i] = INT64_MAX;
    hasher->hash = tw_checksum(hasher->hash, &packed, count * field->size);
}

static uint64_t hash_column(const tw_page *page, const tw_column *column)
{
    const tw_store *store = column->store;
    uint64_t mask[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        mask[word] = column->bits[word] & page->alive[word];
    const uint32_t count = tw_count_set(mask, TW_PAGE_WORDS);
    if (!count) return 0;

    const uint64_t hash =
        tw_checksum(tw_hash_word(store->name_hash, page->index), mask, sizeof mask);
    if (!store->size) return hash;
    uint16_t rows[TW_PAGE_ROWS];
    column_hasher hasher = {column, store->size, count, NULL, hash};
    if (!column->array || count < page->end) {
        tw_list_bits(mask, TW_PAGE_WORDS, rows);
        hasher.rows = rows;
    }
    tw_visit_fields(store->type, 0, hash_field, &hasher);
    return hasher.hash;
}

uint64_t tw_hash_world(const tkw_world *world)
{
    /* The records hold every handle, every row's place and the order of the free list. */
    uint64_t hash =
        tw_checksum(world->free_index, world->records.at, world->records.count * sizeof(tw_record));
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        for (uint32_t i = 0; i < page->column_count; i++)
            hash += hash_column(page, page->columns[i]);
    }
    TW_FOR_ROSTER (const tw_part, part, world->state->parts)
        hash += tw_part_hash(part, part->state);
    return tw_hash_word(hash, 0);
}

uint64_t tkw_hash(tkw_world *world)
{
    return tkw_refuse_in_batch(world, "tkw_hash") ? 0 : tw_hash_world(world);
}
