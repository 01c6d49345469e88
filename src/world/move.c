#include "world/move.h"

#include "world/page.h"

static bool prepare_column(tkw_world *world, tw_page *to, const tw_column *source, bool at_home)
{
    tw_column *target = tw_column_at(source->store, to->index);
    if (TW_LIKELY(target && !target->cells)) return true;

    /* The page's next review will see whether the column has the right shape. */
    tw_set(world->restless.at, to->index);
    if (!target) target = tw_column_attach(world, to, source->store, at_home);
    return target && tw_column_reserve(world, target, 1);
}

TW_INLINE void move_value(tkw_world *world, tw_column *source, const tw_page *from, uint32_t row,
                          const tw_page *to, uint32_t to_row)
{
    const tw_store *store = source->store;
    tw_column *target = store->columns.at[to->index];
    if (TW_UNLIKELY(source->cells && target->cells)) {
        /* Only the cell moves, which is what keeps stable values in place. */
        void *value = tw_cell_take(source, row);
        tw_column_lose(world, source, from->index, row);
        tw_cell_insert(target, to_row, value);
        tw_set(target->bits, to_row);
        tw_column_gain(world, target, to->index, 1);
        return;
    }
    void *value = tw_column_insert(world, target, to->index, to_row);
    if (value) tw_copy(value, tw_value_at(source, row, store->size), store->size);
    tw_column_erase(world, source, from->index, row);
}

uint32_t tw_move_row(tkw_world *world, tw_page *from, uint32_t row, tw_page *to, bool at_home)
{
    if (to->count == to->capacity && !tw_page_resize(world, to, 2 * to->capacity)) return TW_NO_BIT;
    const uint32_t count = tw_list_columns(world, from, row);
    tw_column *const *columns = world->carried.at;
    for (uint32_t i = 0; i < count; i++)
        if (!prepare_column(world, to, columns[i], at_home)) return TW_NO_BIT;

    const uint32_t to_row = tw_next_clear(to->alive, TW_PAGE_WORDS, to->first_free);
    for (uint32_t i = 0; i < count; i++)
        move_value(world, columns[i], from, row, to, to_row);
    tw_row_vacate(world, from, row);
    tw_row_occupy(world, to, to_row, from->entities[row]);
    to->first_free = to_row + 1;
    if (to->count == TW_PAGE_ROWS) tw_home_close(to);
    return to_row;
}

static void trim_end(tw_page *page)
{
    uint32_t words = tw_words_for(page->end);
    while (words && !page->alive[words - 1])
        words--;
    page->end = words ? (words - 1) * 64 + tw_highest(page->alive[words - 1]) + 1 : 0;
}

/* Moves the last row of `from` within its home, with all that settling knows about it. */
static bool move_last_row(tkw_world *world, tw_page *from, tw_page *to)
{
    const uint32_t row = from->end - 1;
    const bool changed = tw_test(from->changed, row), waiting = tw_test(from->waiting, row);
    const uint32_t to_row = tw_move_row(world, from, row, to, false);
    if (to_row == TW_NO_BIT) return false;

    if (changed) tw_set(to->changed, to_row);
    if (waiting) tw_set(to->waiting, to_row);
    if (changed || waiting)
        tw_set(world->restless.at, to->index);
    else if (from->census)
        to->census[to_row] = from->census[row];
    trim_end(from);
    return true;
}

/* Ranks a home's open pages from the emptiest to the fullest, in world->ranked. */
static uint32_t rank_open_pages(tkw_world *world, const tw_home *home)
{
    uint32_t count = 0;
    for (tw_page *page = home->open; page; page = page->next_open) {
        trim_end(page);
        const uint64_t rank = (uint64_t)page->count << 32 | (UINT32_MAX - page->index);
        world->ranked.at[count++] = (tw_ranked){rank, page};
    }
    tw_sort(world->ranked.at, count);
    return count;
}

/* The one page of a home that is not full, once it has no holes. */
static bool finish_last_page(tkw_world *world, tw_page *page)
{
    const tw_home *home = page->home;
    tw_clear(world->holed.at, page->index);
    if (home->page_count > 1) return true;
    if (home->key && page->count < TW_DISSOLVING_COUNT) tw_home_dissolve(world, page);
    const uint32_t capacity = tw_capacity_for(2 * (uint64_t)page->count);
    return capacity >= page->capacity || tw_page_resize(world, page, capacity);
}

static bool compact(tkw_world *world, const tw_home *home, uint64_t *budget)
{
    uint32_t emptiest = 0, fullest = rank_open_pages(world, home);
    while (emptiest < fullest) {
        tw_page *from = world->ranked.at[emptiest].item, *to = world->ranked.at[fullest - 1].item;
        if (!from->count) {
            tw_page_free(world, from);
            emptiest++;
        } else if (to->count == TW_PAGE_ROWS) {
            tw_clear(world->holed.at, to->index);
            fullest--;
        } else if (from == to && from->end == from->count) {
            return finish_last_page(world, from);
        } else if (!*budget) {
            return true;
        } else {
            if (!move_last_row(world, from, to)) return false;
            --*budget;
        }
    }
    return true;
}

bool tw_fill_holes(tkw_world *world, uint64_t budget)
{
    TW_FOR_BITS (index, world->holed.at, world->holed.count) {
        const tw_page *page = world->pages.at[index];
        if (page->count == TW_PAGE_ROWS)
            tw_clear(world->holed.at, index);
        else if (!compact(world, page->home, &budget))
            return false;
        if (!budget) break;
    }
    return true;
}
