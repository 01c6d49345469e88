#include "world/page.h"

uint32_t tw_capacity_for(uint64_t rows)
{
    if (rows >= TW_PAGE_ROWS) return TW_PAGE_ROWS;
    return TW_MAX(1U << tw_log2_up(rows), (uint32_t)TW_SMALLEST_PAGE);
}

bool tw_make_room_for_page(tkw_world *world, uint32_t index)
{
    const tkw_allocator *allocator = &world->allocator;
    const size_t pages = (size_t)index + 1, words = (size_t)index / 64 + 1;
    /* `used` grows last, as its length stands for that of the others. */
    return index < TW_MAX_PAGES && TW_RESERVE(allocator, world->page_marks, pages) &&
           TW_EXTEND(allocator, world->page_hashes, pages) &&
           TW_EXTEND(allocator, world->pages, pages) &&
           TW_RESERVE(allocator, world->ranked, pages) &&
           TW_EXTEND(allocator, world->newborn, words) &&
           TW_EXTEND(allocator, world->has_holes, words) &&
           TW_EXTEND(allocator, world->touched, words) &&
           TW_EXTEND(allocator, world->needs_purge, words) &&
           TW_EXTEND(allocator, world->needs_review, words) &&
           TW_EXTEND(allocator, world->locals.untidy, words) &&
           TW_EXTEND(allocator, world->used, words);
}

static void give_row_tables(tkw_world *world, const tw_page *page)
{
    tw_block_give(world, page->entities, page->capacity * sizeof *page->entities);
    tw_block_give(world, page->census, page->capacity * sizeof *page->census);
}

static bool resize_row_tables(tkw_world *world, tw_page *page, uint32_t capacity, bool with_census)
{
    uint32_t *entities = tw_block_take(world, capacity * sizeof *entities);
    tw_census_entry *census =
        entities && with_census ? tw_block_take(world, capacity * sizeof *census) : NULL;
    if (!entities || (with_census && !census)) {
        tw_block_give(world, entities, capacity * sizeof *entities);
        return false;
    }
    if (page->end) memcpy(entities, page->entities, page->end * sizeof *entities);
    if (page->end && census) memcpy(census, page->census, page->end * sizeof *census);
    give_row_tables(world, page);
    page->entities = entities;
    page->census = census;
    page->capacity = capacity;
    return true;
}

static tw_page *make_page(tkw_world *world, uint32_t index, uint32_t capacity, bool with_census)
{
    if (!tw_make_room_for_page(world, index)) return NULL;
    tw_page *page = tw_pool_take(&world->page_pool, &world->allocator);
    if (!page) return NULL;
    *page = (tw_page){.index = index, .free_words = TW_ALL_WORDS};
    if (!resize_row_tables(world, page, capacity, with_census)) {
        tw_pool_give(&world->page_pool, page);
        return NULL;
    }

    world->pages.at[index] = page;
    world->layout++;
    return page;
}

bool tw_local_page_create(tkw_world *world, uint32_t index)
{
    if (!make_page(world, index, TW_PAGE_ROWS, false)) return false;
    tw_set(world->locals.pages, index);
    return true;
}

tw_page *tw_page_create(tkw_world *world, tw_home *home, uint32_t capacity)
{
    const uint32_t first = TW_MAX(world->first_unused_page, TW_LOCAL_PAGES);
    uint32_t index = tw_next_clear(world->used.at, world->used.count, first);
    if (index == TW_NO_BIT) index = TW_MAX(world->used.count * 64, first);
    tw_page *page = make_page(world, index, capacity, home && home->shared);
    if (!page) return NULL;
    world->first_unused_page = index + 1;
    tw_set(world->used.at, index);
    tw_mark_page(world, index, TW_RESHAPED);
    if (home)
        tw_home_take_page(world, home, page);
    else
        tw_set(world->newborn.at, index);
    return page;
}

static void forget_births(tkw_world *world, tw_page *page)
{
    if (page->births && page->home->filling == page) page->home->filling = NULL;
    tw_block_give(world, page->births, page->capacity * sizeof *page->births);
    page->births = NULL;
    tw_clear(world->needs_purge.at, page->index);
}

void tw_page_free(tkw_world *world, tw_page *page)
{
    assert(!page->count);
    forget_births(world, page);
    while (page->column_count)
        tw_column_detach(world, page, page->column_count - 1);
    tw_free_local_columns(world, page, false);
    tw_block_give(world, page->columns, page->column_room * sizeof(tw_column *));
    give_row_tables(world, page);
    if (page->home) tw_home_drop_page(world, page);

    tw_clear(world->used.at, page->index);
    tw_clear(world->newborn.at, page->index);
    tw_clear(world->has_holes.at, page->index);
    tw_clear(world->touched.at, page->index);
    tw_clear(world->needs_review.at, page->index);
    world->pages.at[page->index] = NULL;
    tw_mark_page(world, page->index, TW_RESHAPED);
    world->first_unused_page = TW_MIN(world->first_unused_page, page->index);
    world->layout++;
    tw_pool_give(&world->page_pool, page);
}

void tw_page_purge(tkw_world *world, tw_page *page)
{
    uint64_t dead[TW_PAGE_WORDS];
    uint32_t words = 0;
    for (uint32_t word = 0; word < tw_words_for(page->end); word++) {
        dead[word] = ~page->alive[word];
        words |= (uint32_t)(dead[word] != 0) << word;
        page->changed[word] &= page->alive[word];
        page->waiting[word] &= page->alive[word];
    }
    TW_FOR_COLUMNS (column, page)
        tw_column_erase_rows(world, column, page->index, dead, words, false);
    forget_births(world, page);
    if (page->home) tw_set(world->has_holes.at, page->index);
    tw_set(world->touched.at, page->index);
}

void tw_page_publish(const tw_page *page)
{
    for (uint32_t i = 0; i < page->column_count; i++) {
        tw_column *column = page->columns[i];
        if (!column->store->size) continue;
        const bool whole = column->array && column->count == page->count;
        column->store->whole.at[page->index] =
            whole ? (uintptr_t)column->array -
                        (uintptr_t)page->index * TW_PAGE_ROWS * column->store->size +
                        (column->lent == TW_ALL_WORDS ? TKW_WRITABLE_ : 0)
                  : 0;
        if (whole) column->quick = NULL;
    }
}

void tw_page_withdraw(const tw_page *page)
{
    for (uint32_t i = 0; i < page->column_count; i++)
        if (page->columns[i]->array) page->columns[i]->store->whole.at[page->index] = 0;
}

void tw_note_common_types(const tw_page *page)
{
    for (uint32_t i = 0; i < page->column_count; i++) {
        uint32_t count = 0;
        for (uint32_t word = 0; word < tw_words_for(page->end); word++)
            count += tw_popcount(page->columns[i]->bits[word] & page->alive[word]);
        page->columns[i]->store->common_in_newborns = count >= 4 && 16 * count >= page->count;
    }
}

/* The order makes sure that, after a failure, no array is shorter than the page's capacity. */
bool tw_page_resize(tkw_world *world, tw_page *page, uint32_t capacity)
{
    assert(page->end <= capacity);
    tw_set(world->touched.at, page->index);
    const bool shrinks = capacity < page->capacity, with_census = page->census != NULL;
    if (shrinks && !resize_row_tables(world, page, capacity, with_census)) return false;
    TW_FOR_COLUMNS (column, page)
        if (!tw_column_resize(world, page, column, capacity)) return false;
    return shrinks || resize_row_tables(world, page, capacity, with_census);
}
