/* Pages: making them, and giving rows to entities and taking them back. */
#ifndef TW_WORLD_PAGE_H
#define TW_WORLD_PAGE_H

#include "world/column.h"
#include "world/home.h"

static inline void *tw_block_take(tkw_world *world, size_t size)
{
    return tw_pool_take(tw_blocks_pool(&world->blocks, size), &world->allocator);
}

static inline void tw_block_give(tkw_world *world, void *block, size_t size)
{
    if (block) tw_pool_give(tw_blocks_pool(&world->blocks, size), block);
}

/* The capacity that suits `rows` rows. */
uint32_t tw_capacity_for(uint64_t rows);

/* An empty page at the lowest unused index. With no home, it is for newborns. */
tw_page *tw_page_create(tkw_world *world, tw_home *home, uint32_t capacity);

/* One of the pages for local entities. False if memory runs out. */
bool tw_local_page_create(tkw_world *world, uint32_t index);

/* Makes room in the world's own tables, up to an index. */
bool tw_make_room_for_page(tkw_world *world, uint32_t index);

/* The page must be empty, and a shared one. */
void tw_page_free(tkw_world *world, tw_page *page);

/* Moves values, so it is for settling only. No live row may lie past the new capacity. */
bool tw_page_resize(tkw_world *world, tw_page *page, uint32_t capacity);

/* Takes what destroyed entities had out of the columns. Until then their bits are harmless, as
 * every match is ANDed with `alive` and their rows are not used again. */
void tw_page_purge(tkw_world *world, tw_page *page);

/* Lists in its stores' `whole` the arrays in which every live row of the page has its value, so
 * that a get needs no bit. The page must be purged, and take no more rows unseen. Settling ends
 * with this for each page that it has touched. A remove takes its array off the list, and is never
 * quick while that is on it. */
void tw_page_publish(const tw_page *page);

/* The same for a page that is being spawned into, so that gets are quick before the first step. */
static inline void tw_page_publish_if_full(const tw_page *page)
{
    if (page->count == page->capacity) tw_page_publish(page);
}

/* Takes all the page's arrays off the list, before it is given rows outside settling. */
void tw_page_withdraw(const tw_page *page);

/* Notes which types are common in a page of newborns, so that the next gives those arrays. */
void tw_note_common_types(const tw_page *page);

static inline bool tw_is_settled(const tw_page *page, uint32_t row)
{
    return !tw_test(page->changed, row) && !tw_test(page->waiting, row);
}

/* Has a row that is in no census look for its home at the page's next review. */
static inline void tw_make_wait(tkw_world *world, tw_page *page, uint32_t row)
{
    tw_set(page->waiting, row);
    tw_mark_page(world, page->index, TW_RESHAPED);
    tw_ask_for_review(world, page->index);
}

/* Notes that a row's set of components is no longer the one that it settled with. */
static inline void tw_mark_changed(tkw_world *world, tw_page *page, uint32_t row)
{
    if (!page->home) return;
    if (TW_UNLIKELY(page->census) && tw_is_settled(page, row)) {
        tw_census_leave(world, page, row);
        tw_mark_page(world, page->index, TW_RESHAPED);
    }
    tw_set(page->changed, row);
    tw_ask_for_review(world, page->index);
}

/* Notes that a row has gained or lost a column. */
static inline void tw_mark_flip(tkw_world *world, tw_page *page, tw_column *column, uint32_t row)
{
    if (TW_UNLIKELY(column->local)) {
        tw_note_untidy(world, page->index);
        return;
    }
    if (TW_UNLIKELY(world->tracked)) tw_mark_value(world, column, page->index << TW_ROW_BITS | row);
    uint64_t *marks = tw_marks_for(page, column);
    if (marks == page->changed) {
        tw_mark_changed(world, page, row);
    } else if (marks) {
        tw_set(marks, row);
        tw_ask_for_review(world, page->index);
    }
}

static inline void tw_row_occupy(tkw_world *world, tw_page *page, uint32_t row, uint32_t entity)
{
    page->entities[row] = entity;
    tw_set(page->alive, row);
    page->count++;
    page->end = TW_MAX(page->end, row + 1);
    world->records.at[entity].place = page->index << TW_ROW_BITS | row;
    tw_mark_row(world, page, row);
}

/* Leaves a hole where a row was. Its columns are the caller's. */
static inline void tw_row_vacate(tkw_world *world, tw_page *page, uint32_t row)
{
    if (TW_UNLIKELY(page->census) && tw_is_settled(page, row)) tw_census_leave(world, page, row);
    tw_clear(page->alive, row);
    tw_mark_row(world, page, row);
    page->free_words |= 1U << row / 64;
    if (TW_UNLIKELY(page->count-- == TW_PAGE_ROWS) && page->home) tw_home_open(page);
}

#endif
