/* The hash of a world, and the same hash of a snapshot.
 *
 * It is a sum, over the parts and over each word of each column. So the order in which those were
 * made does not count, nor do types that are registered but unused, and a change costs only its own
 * term. */
#include "base/hash.h"

#include "persist/persist.h"
#include "world/page.h"
#include "world/report.h"

/* `values` is their hash, or zero for a tag. */
static uint64_t term_of(uint64_t name_hash, uint32_t page, uint32_t word, uint64_t rows,
                        uint64_t values)
{
    const uint64_t place =
        name_hash + ((uint64_t)page * TW_PAGE_WORDS + word) * 0x9e3779b97f4a7c15U;
    return tw_hash_word(tw_hash_word(place, rows), values);
}

static uint64_t total_of(uint64_t records, uint32_t free_index, uint64_t sum)
{
    return tw_hash_word(tw_hash_word(records, free_index), sum);
}

static uint64_t hash_word(const tw_page *page, const tw_column *column, const tw_lodging *in,
                          uint32_t word)
{
    const uint64_t rows = column->bits[word] & page->alive[word];
    if (!rows) return 0;
    return term_of(column->store->name_hash, page->index, word, rows,
                   in->size ? tw_lodged_hash(in, word, rows) : 0);
}

static uint64_t hash_column(const tw_page *page, const tw_column *column)
{
    const tw_lodging in = tw_lodging_of(column);
    uint64_t sum = 0;
    for (uint32_t word = 0; word < tw_words_for(page->end); word++)
        sum += hash_word(page, column, &in, word);
    return sum;
}

/* A column with an array keeps each word's term, where others have their cells or their flips. */
static void rehash_column(const tw_page *page, tw_column *column, uint32_t words)
{
    if (!column->array) {
        column->hash = hash_column(page, column);
        return;
    }
    if (!column->has_word_hashes) words = TW_ALL_WORDS;
    column->has_word_hashes = true;
    const tw_lodging in = tw_lodging_of(column);
    for (; words; words &= words - 1)
        column->word_hashes[tw_lowest(words)] = hash_word(page, column, &in, tw_lowest(words));
    column->hash = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        column->hash += column->word_hashes[word];
}

static void rehash_page(tkw_world *world, uint32_t index)
{
    const tw_page *page = index < world->pages.count ? world->pages.at[index] : NULL;
    const uint32_t marks = tw_page_marks(world, index, TW_TO_HASH);
    uint64_t sum = 0;
    for (uint32_t i = 0; page && i < page->column_count; i++) {
        tw_column *column = page->columns[i];
        const uint32_t words = tw_column_marks(column, marks, TW_TO_HASH);
        if (words) rehash_column(page, column, words);
        sum += column->hash;
    }
    world->pages_hash += sum - world->page_hashes.at[index];
    world->page_hashes.at[index] = sum;
    tw_clear_marks(world, index, TW_TO_HASH);
}

static uint64_t hash_pages(const tkw_world *world)
{
    uint64_t sum = 0;
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        const tw_page *page = world->pages.at[index];
        for (uint32_t i = 0; i < page->column_count; i++)
            sum += hash_column(page, page->columns[i]);
    }
    return sum;
}

/* The records hold every handle, every row's place and the order of the free list. */
uint64_t tw_hash_afresh(const tkw_world *world)
{
    uint64_t sum = hash_pages(world);
    TW_FOR_ROSTER (const tw_part, part, world->state->parts)
        sum += tw_part_hash(part, part->state);
    const tw_live_section records = {&tw_record_section, &world->records, NULL};
    return total_of(tw_section_hash(records), world->free_index, sum);
}

uint64_t tkw_hash(tkw_world *world)
{
    if (tkw_refuse_in_batch(world, "tkw_hash")) return 0;

    /* A hook runs in the middle of a change, which may have marked what it has yet to write. */
    if (world->hook_depth || world->guards) return tw_hash_afresh(world);
    tw_start_reading_marks(world);
    TW_FOR_MARKED_PAGES (index, world, TW_TO_HASH)
        rehash_page(world, index);
    uint64_t sum = world->pages_hash;
    TW_FOR_ROSTER (tw_part, part, world->state->parts)
        sum += tw_part_rehash(part);
    return total_of(tw_section_hash(tw_live_records(world)), world->free_index, sum);
}

/* Threads that race to keep a hash keep the same one. */
static uint64_t kept(const _Atomic uint64_t *hash)
{
    return atomic_load_explicit(hash, memory_order_relaxed);
}

static uint64_t keep(const _Atomic uint64_t *place, uint64_t hash)
{
    atomic_store_explicit((_Atomic uint64_t *)(uintptr_t)place, hash, memory_order_relaxed);
    return hash;
}

static uint64_t hash_image_column(const tw_image *image, const tw_image_page *page, uint32_t index,
                                  const tw_image_column *column)
{
    if (kept(&column->hash)) return kept(&column->hash);
    const tw_definition *definition = image->types->all.at[column->type].definition;
    const uint64_t name_hash = tw_hash_name(definition->type->name);
    uint64_t sum = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        const uint64_t rows = column->bits[word] & page->alive[word];
        if (rows)
            sum += term_of(name_hash, index, word, rows,
                           column->is_tag ? 0 : tw_leaf_hash(column->leaves[word], definition));
    }
    return column->is_tag ? sum : keep(&column->hash, sum);
}

static uint64_t hash_image_page(const tw_image *image, uint32_t index)
{
    const tw_image_page *page = tw_image_page_at(image, index);
    if (!page || kept(&page->hash)) return page ? kept(&page->hash) : 0;
    uint64_t sum = 0;
    for (uint32_t i = 0; i < page->column_count; i++)
        sum += hash_image_column(image, page, index, page->columns[i]);
    return keep(&page->hash, sum);
}

uint64_t tkw_snapshot_hash(const tkw_snapshot *snapshot)
{
    if (!snapshot || !snapshot->filled) return 0;
    uint64_t sum = 0;
    for (uint32_t index = TW_LOCAL_PAGES; index < tw_image_page_end(snapshot); index++)
        sum += hash_image_page(snapshot, index);
    for (uint32_t i = 0; i < snapshot->parts->all.count; i++)
        sum += tw_image_part_hash(snapshot, i);
    return total_of(snapshot->records_hash, snapshot->progress.free_index, sum);
}
