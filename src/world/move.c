#include "world/move.h"

/* A stable value stays where it is, and the new row gets a cell that points to it. */
static TW_NOINLINE bool copy_with_care(tkw_world *world, const tw_column *source, uint32_t row,
                                       uint32_t place, bool going_home)
{
    tw_store *store = source->store;
    tw_page *to = world->pages.at[place >> TW_ROW_BITS];
    const uint32_t to_row = place % TW_PAGE_ROWS;
    tw_column *target = tw_column_at(store, to->index);
    if (!target || target->cells) tw_ask_for_tidying(world, source, to->index);
    if (!target) target = tw_column_attach(world, to, store, going_home && !to->home->shared);
    if (!target || !tw_column_reserve(world, target, 1)) return false;

    void *value = tw_value_at(source, row, store->size);
    if (store->stable) {
        tw_cell_insert(target, to_row, value);
        tw_set(target->bits, to_row);
        tw_column_gain(world, target, to->index, 1);
        return true;
    }
    void *copy = tw_column_insert(world, target, to->index, to_row);
    if (copy) tw_copy(copy, value, store->size);
    return true;
}

static bool copy_column(tkw_world *world, const tw_column *source, const tw_moves *moves,
                        bool going_home)
{
    uint16_t rows[TW_PAGE_ROWS];
    uint32_t count = 0;
    for (uint32_t words = moves->words; words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        for (uint64_t left = source->bits[word] & moves->rows[word]; left; left &= left - 1)
            rows[count++] = (uint16_t)(word * 64 + tw_lowest(left));
    }

    const tw_store *store = source->store;
    const unsigned char *array = source->array;
    const size_t size = store->size;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place = moves->places[rows[i]], to_row = place % TW_PAGE_ROWS;
        tw_column *target = tw_column_at(store, place >> TW_ROW_BITS);
        if (TW_UNLIKELY(!target || !target->count || target->cells || source->cells)) {
            if (!copy_with_care(world, source, rows[i], place, going_home)) return false;
            continue;
        }
        target->count++;
        tw_set(target->bits, to_row);
        if (size) tw_copy(target->array + to_row * size, array + rows[i] * size, size);
    }
    return true;
}

/* Empties some rows whose stable values other rows point to. */
static void clear_rows(tkw_world *world, tw_page *page, const uint64_t *rows, uint32_t words)
{
    TW_FOR_COLUMNS (column, page)
        tw_column_erase_rows(world, column, page->index, rows, words, true);
    tw_mark_page(world, page->index, words);
    const bool was_full = page->count == TW_PAGE_ROWS;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        page->alive[word] &= ~rows[word];
        page->changed[word] &= ~rows[word];
        page->waiting[word] &= ~rows[word];
    }
    page->count = tw_count_set(page->alive, TW_PAGE_WORDS);
    page->free_words = TW_ALL_WORDS;
    if (!page->home) return;
    tw_set(world->has_holes.at, page->index);
    if (was_full && page->count < TW_PAGE_ROWS) tw_home_open(page);
}

static void undo_move(tkw_world *world, const tw_moves *moves, uint32_t row)
{
    tw_page *from = moves->from, *to = world->pages.at[moves->places[row] >> TW_ROW_BITS];
    const uint32_t to_row = moves->places[row] % TW_PAGE_ROWS;
    uint64_t rows[TW_PAGE_WORDS] = {0};
    tw_set(rows, to_row);
    if (to->census && tw_is_settled(to, to_row)) tw_census_leave(world, to, to_row);
    clear_rows(world, to, rows, 1U << to_row / 64);
    world->records.at[from->entities[row]].place = from->index << TW_ROW_BITS | row;
    if (from->home) tw_make_wait(world, from, row);
}

bool tw_carry_out(tkw_world *world, const tw_moves *moves, bool going_home)
{
    tw_page *from = moves->from;
    if (!moves->words) return true;
    world->front.changes++;
    tw_set(world->touched.at, from->index);
    TW_FOR_COLUMNS (column, from) {
        if (copy_column(world, column, moves, going_home)) continue;
        TW_FOR_BITS (row, moves->rows, TW_PAGE_WORDS)
            undo_move(world, moves, row);
        return false;
    }
    clear_rows(world, from, moves->rows, moves->words);
    return true;
}
