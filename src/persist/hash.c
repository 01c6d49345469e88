/* The world's hash. Columns and parts are summed, so the order in which they were made, and the
 * types that are registered but unused, do not count. */
#include "base/hash.h"

#include "world/describe.h"
#include "world/part.h"
#include "world/report.h"

static uint64_t hash_column(const tw_page *page, const tw_column *column)
{
    const tw_store *store = column->store;
    uint64_t rows[TW_PAGE_WORDS], some = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        some |= rows[word] = column->bits[word] & page->alive[word];
    if (!some) return 0;

    uint64_t hash = tw_hash_bytes(tw_hash_word(store->name_hash, page->index), rows, sizeof rows);
    if (!store->size) return hash;
    TW_FOR_BITS (row, rows, TW_PAGE_WORDS)
        hash = tw_hash_value(hash, store->type, tw_value_at(column, row, store->size));
    return hash;
}

uint64_t tkw_hash(tkw_world *world)
{
    if (tw_refuse_in_batch(world, "tkw_hash")) return 0;

    /* The records hold every handle, every row's place and the order of the free list. */
    uint64_t hash = tw_hash_bytes(world->free_index, world->records.at,
                                  world->records.count * sizeof(tw_record));
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        for (uint32_t i = 0; i < page->column_count; i++)
            hash += hash_column(page, page->columns[i]);
    }
    for (uint32_t i = 0; i < world->parts.count; i++)
        hash += tw_part_hash(world->parts.at[i], world->parts.at[i]->state);
    return tw_hash_word(hash, 0);
}
