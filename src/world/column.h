/* Columns: putting values into a page and taking them out. No other value ever moves for it. */
#ifndef TW_WORLD_COLUMN_H
#define TW_WORLD_COLUMN_H

#include "world/local.h"
#include "world/marks.h"

/* An empty column that is in no page. With `rows` it has an array for so many, and otherwise cells.
 * It is local if its type is. NULL if memory runs out. */
tw_column *tw_column_make(tkw_world *world, tw_store *store, uint32_t rows);

/* Frees one that is in no page, with its cells' values but not what those own. */
void tw_column_free(tkw_world *world, tw_column *column);

/* Gives the page an empty column for the store. With `dense` it gets an array unless the type is
 * stable; without, only if the type is tiny and one can be spared. */
tw_column *tw_column_attach(tkw_world *world, tw_page *page, tw_store *store, bool dense);

/* The same for the first row to gain a type. A column's shape decides where batches begin, so every
 * way of adding must choose it by this, whatever listens to the type. */
tw_column *tw_column_attach_for(tkw_world *world, tw_page *page, tw_store *store, uint32_t row);

/* Where an array with room for so many rows comes from. */
tw_pool *tw_array_pool(tkw_world *world, tw_store *store, uint32_t room);

/* Lengthens a store's tables, up to a page's index. */
bool tw_store_reach_page(tkw_world *world, tw_store *store, uint32_t page);

/* Frees the page's column at `position`, which must be empty. */
void tw_column_detach(tkw_world *world, tw_page *page, uint32_t position);

/* For a type whose values nothing points to. False if memory runs out. */
bool tw_column_to_cells(tkw_world *world, const tw_page *page, tw_column *column);

/* These move values, so they are for settling only. The second turns a column that has become
 * common into an array, and one that has become rare into cells. */
bool tw_column_resize(tkw_world *world, const tw_page *page, tw_column *column, uint32_t capacity);
bool tw_column_reshape(tkw_world *world, const tw_page *page, tw_column *column);

/* Gives a column a cell for every row, in place of its own few. */
bool tw_cells_grow(tkw_world *world, tw_column *column);

/* The reverse, which moves no value and cannot fail. */
void tw_cells_shrink(tkw_world *world, tw_column *column);

/* A window on this has ones for the words after a row's. */
extern const uint8_t tw_later_words[2 * TW_PAGE_WORDS];

TW_INLINE void tw_shift_counts(tw_column *column, uint32_t row, bool adds)
{
    uint64_t counts[2], later[2];
    memcpy(counts, column->before, sizeof counts);
    memcpy(later, tw_later_words + TW_PAGE_WORDS - 1 - row / 64, sizeof later);
    for (int i = 0; i < 2; i++)
        counts[i] = adds ? counts[i] + later[i] : counts[i] - later[i];
    memcpy(column->before, counts, sizeof counts);
}

/* These two leave the row's bit and the count to the caller. */
TW_INLINE void tw_cell_insert(tw_column *column, uint32_t row, void *value)
{
    assert(column->cells && column->count < column->room);
    if (column->room == TW_PAGE_ROWS) {
        column->cells[row] = value;
        return;
    }
    const uint32_t shift = tw_order_shift(column, row);
    const uint64_t earlier = tw_bit(shift) - 1, cell = column->order >> 60;
    column->order = (column->order & earlier) | cell << shift | (column->order & ~earlier) << 4;
    column->own_cells[cell] = value;
    tw_shift_counts(column, row, true);
}

TW_INLINE void *tw_cell_take(tw_column *column, uint32_t row)
{
    if (column->room == TW_PAGE_ROWS) return column->cells[row];
    const uint32_t shift = tw_order_shift(column, row);
    const uint64_t earlier = tw_bit(shift) - 1, cell = (column->order >> shift) % TW_OWN_CELLS;
    column->order = (column->order & earlier) | (column->order >> 4 & ~earlier) | cell << 60;
    tw_shift_counts(column, row, false);
    return column->own_cells[cell];
}

/* Makes sure that tw_column_insert has the memory for `count` more rows. */
static inline bool tw_column_reserve(tkw_world *world, tw_column *column, uint32_t count)
{
    if (!column->cells) return true;
    tw_pool *values = &column->store->values;
    if (column->count + count > column->room && !tw_cells_grow(world, column)) return false;
    return values->spare.count + values->fresh_count >= count ||
           tw_pool_reserve(values, &world->allocator, count);
}

/* Where to mark a row that gains or loses a column, if settling needs to know. */
static inline uint64_t *tw_marks_for(tw_page *page, tw_column *column)
{
    if (!page->home) return NULL;
    if (column->store->key) return page->changed;
    return tw_can_split(column->store) && !page->census ? column->flipped : NULL;
}

/* Makes a column quick if it may be: then a row can gain or lose it with no more than its value, a
 * bit, a count and a mark. Whatever ends one of these conditions must clear column->quick. */
static inline void tw_column_speed_up(tkw_world *world, tw_page *page, tw_column *column)
{
    if (column->store->reactive || !column->count || !tw_is_all_marked(world, column)) return;
    uint64_t *marks = tw_marks_for(page, column);
    if (!marks)
        column->quick = world->unused_marks;
    else if (!page->census && tw_test(world->needs_review.at, page->index))
        column->quick = marks;
}

/* Has settling look at a column's shape. A local one must not bring a review about. */
static inline void tw_ask_for_tidying(tkw_world *world, const tw_column *column, uint32_t page)
{
    (column->local ? tw_note_untidy : tw_ask_for_review)(world, page);
}

/* These count rows whose bits have been set or cleared. */
static inline void tw_column_gain(tkw_world *world, tw_column *column, uint32_t page,
                                  uint32_t count)
{
    if (TW_UNLIKELY(!column->count)) {
        tw_set(column->store->pages.at, page);
        world->layout++;
    }
    column->count += count;
}

static inline void tw_column_lose(tkw_world *world, tw_column *column, uint32_t page,
                                  uint32_t count)
{
    column->count -= count;
    if (column->array && count) column->store->whole.at[page] = 0;
    if (TW_UNLIKELY(!column->count && count)) {
        column->quick = NULL;
        tw_clear(column->store->pages.at, page);
        tw_ask_for_tidying(world, column, page);
        world->layout++;
    }
}

/* Takes out those of `rows` that the column has. `words` has a bit for each of their words that is
 * not zero. With `keep_stable`, a stable value is not freed, because another row's cell points to
 * it. */
void tw_column_erase_rows(tkw_world *world, tw_column *column, uint32_t page, const uint64_t *rows,
                          uint32_t words, bool keep_stable);

/* Returns where the row's value goes, or NULL for a tag. */
TW_INLINE void *tw_column_insert(tkw_world *world, tw_column *column, uint32_t page, uint32_t row)
{
    void *value = NULL;
    if (column->array) {
        value = column->array + row * column->store->size;
    } else if (column->cells) {
        value = tw_pool_take(&column->store->values, &world->allocator);
        tw_cell_insert(column, row, value);
    }
    tw_set(column->bits, row);
    tw_column_gain(world, column, page, 1);
    return value;
}

TW_INLINE void tw_column_erase(tkw_world *world, tw_column *column, uint32_t page, uint32_t row)
{
    if (column->cells) tw_pool_give(&column->store->values, tw_cell_take(column, row));
    tw_clear(column->bits, row);
    tw_column_lose(world, column, page, 1);
}

#endif
