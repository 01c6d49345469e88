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

/* The page must be empty. */
void tw_page_free(tkw_world *world, tw_page *page);

/* Moves values, so it is for settling only. No live row may lie past the new capacity. */
bool tw_page_resize(tkw_world *world, tw_page *page, uint32_t capacity);

/* Lists the columns in which a row has something, in world->carried, and returns how many. */
static inline uint32_t tw_list_columns(tkw_world *world, const tw_page *page, uint32_t row)
{
    tw_column **list = world->carried.at;
    uint32_t count = 0;
    for (uint32_t i = 0; i < page->column_count; i++) {
        list[count] = page->columns[i];
        count += tw_test(page->columns[i]->bits, row);
    }
    return count;
}

static inline bool tw_is_settled(const tw_page *page, uint32_t row)
{
    return !tw_test(page->changed, row) && !tw_test(page->waiting, row);
}

/* Notes that a row's set of components is no longer the one that it settled with. */
static inline void tw_mark_changed(tkw_world *world, tw_page *page, uint32_t row)
{
    if (!page->home) return;
    if (TW_UNLIKELY(page->census) && tw_is_settled(page, row)) tw_census_leave(world, page, row);
    tw_set(page->changed, row);
    tw_set(world->restless.at, page->index);
}

static inline void tw_row_occupy(tkw_world *world, tw_page *page, uint32_t row, uint32_t entity)
{
    page->entities[row] = entity;
    tw_set(page->alive, row);
    page->count++;
    page->end = TW_MAX(page->end, row + 1);
    world->records.at[entity].place = page->index << TW_ROW_BITS | row;
}

/* Leaves a hole where a row was. Its columns and its census entry are the caller's. */
static inline void tw_row_vacate(tkw_world *world, tw_page *page, uint32_t row)
{
    tw_clear(page->alive, row);
    page->count--;
    if (!page->home) return;
    if (tw_test(world->restless.at, page->index)) {
        tw_clear(page->changed, row);
        tw_clear(page->waiting, row);
    }
    page->first_free = 0;
    tw_set(world->holed.at, page->index);
    if (TW_UNLIKELY(page->count == TW_PAGE_ROWS - 1)) tw_home_open(page);
}

#endif
