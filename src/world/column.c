#include "world/column.h"

#include "world/gate.h"
#include "world/page.h"
#include "world/spare.h"

#define FIRST_ORDER 0xfedcba9876543210U

enum { LENT_BYTES_PER_ENTITY = 32 };

const uint8_t tw_later_words[2 * TW_PAGE_WORDS] = {
    [TW_PAGE_WORDS] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};

tw_pool *tw_array_pool(tkw_world *world, tw_store *store, uint32_t room)
{
    return room == TW_PAGE_ROWS ? &store->arrays
                                : tw_blocks_pool(&world->blocks, room * store->size);
}

static void give_storage(tkw_world *world, tw_column *column)
{
    if (column->array)
        tw_pool_give(tw_array_pool(world, column->store, column->room), column->array);
    if (column->cells && column->room > TW_OWN_CELLS)
        tw_block_give(world, column->cells, column->room * sizeof(void *));
    if (column->cells)
        tw_note_spare(world, column->store, &column->store->values);
    else if (column->room == TW_PAGE_ROWS)
        tw_note_spare(world, column->store, &column->store->arrays);
    column->array = NULL;
    column->cells = NULL;
    column->has_word_hashes = false;
}

bool tw_store_reach_page(tkw_world *world, tw_store *store, uint32_t page)
{
    if (store->size && page >= store->whole.count) {
        tw_shut_gates(world);
        if (!TW_EXTEND(&world->allocator, store->whole, (size_t)page + 1)) return false;
        tw_note_whole_table(store);
    }
    return TW_EXTEND(&world->allocator, store->pages, (size_t)page / 64 + 1) &&
           TW_EXTEND(&world->allocator, store->columns, (size_t)page + 1);
}

static bool make_room_for_column(tkw_world *world, tw_page *page, tw_store *store)
{
    if (!tw_store_reach_page(world, store, page->index)) return false;
    if (page->column_count < page->column_room) return true;

    const uint32_t room = page->column_room ? 2 * page->column_room : 8;
    tw_column **columns = tw_block_take(world, room * sizeof(tw_column *));
    if (!columns) return false;
    if (page->columns) memcpy(columns, page->columns, page->column_count * sizeof(tw_column *));
    tw_block_give(world, page->columns, page->column_room * sizeof(tw_column *));
    page->columns = columns;
    page->column_room = room;
    return true;
}

/* A burst of adds is fastest into arrays, so a tiny type gets them on trust, up to an allowance
 * between two settles. A review takes back those that stay nearly empty. */
static bool can_spare_array(tkw_world *world, const tw_store *store, const tw_page *page)
{
    if (store->size > TW_TINY_VALUE ||
        world->lent_bytes > LENT_BYTES_PER_ENTITY * (uint64_t)world->alive)
        return false;
    world->lent_bytes += store->size * page->capacity;
    return true;
}

tw_column *tw_column_make(tkw_world *world, tw_store *store, uint32_t rows)
{
    tw_column *column = tw_pool_take(&world->column_pool, &world->allocator);
    if (!column) return NULL;
    const bool lent = store->size && !store->local && (store->always_lent || !world->tracked);
    *column = (tw_column){.store = store,
                          .order = FIRST_ORDER,
                          .marks = UINT32_MAX,
                          .lent = lent ? TW_ALL_WORDS : 0,
                          .local = store->local};
    if (!store->size) return column;
    column->room = rows ? rows : TW_OWN_CELLS;
    if (!rows)
        column->cells = column->own_cells;
    else if (!(column->array = tw_pool_take(tw_array_pool(world, store, rows), &world->allocator)))
        return tw_pool_give(&world->column_pool, column), NULL;
    return column;
}

void tw_column_free(tkw_world *world, tw_column *column)
{
    TW_FOR_BITS (row, column->bits, column->cells && column->count ? TW_PAGE_WORDS : 0)
        tw_pool_give(&column->store->values, tw_value_at(column, row, 0));
    give_storage(world, column);
    tw_pool_give(&world->column_pool, column);
}

/* It gets no array on trust, as that would use up the allowance of the shared ones. */
static tw_column *attach_local(tkw_world *world, tw_page *page, tw_store *store, bool dense)
{
    dense = dense && store->size && !store->stable;
    tw_column *column = tw_store_reach_page(world, store, page->index)
                            ? tw_column_make(world, store, dense ? page->capacity : 0)
                            : NULL;
    if (!column) return NULL;
    column->local = true;
    column->lent = 0;
    tw_list_local_column(page, column);
    tw_note_untidy(world, page->index);
    return column;
}

tw_column *tw_column_attach(tkw_world *world, tw_page *page, tw_store *store, bool dense)
{
    if (store->local || page->index < TW_LOCAL_PAGES)
        return attach_local(world, page, store, dense);
    if (!make_room_for_column(world, page, store)) return NULL;
    dense = store->size && !store->stable && (dense || can_spare_array(world, store, page));
    tw_column *column = tw_column_make(world, store, dense ? page->capacity : 0);
    if (!column) return NULL;
    page->columns[page->column_count++] = column;
    store->columns.at[page->index] = column;
    tw_mark_page(world, page->index, TW_RESHAPED | (column->lent ? TW_HAS_LOANS : 0));
    return column;
}

/* A newborn page's first row is a fair guess at the rest. */
tw_column *tw_column_attach_for(tkw_world *world, tw_page *page, tw_store *store, uint32_t row)
{
    return tw_column_attach(world, page, store,
                            !page->home && (!row || store->common_in_newborns) &&
                                store->size <= TW_SMALL_VALUE);
}

void tw_column_detach(tkw_world *world, tw_page *page, uint32_t position)
{
    tw_column *column = page->columns[position];
    assert(!column->count);
    column->store->columns.at[page->index] = NULL;
    if (column->store->whole.count > page->index) column->store->whole.at[page->index] = 0;
    memmove(page->columns + position, page->columns + position + 1,
            (--page->column_count - position) * sizeof(tw_column *));
    tw_mark_page(world, page->index, TW_RESHAPED);
    tw_column_free(world, column);
}

bool tw_cells_grow(tkw_world *world, tw_column *column)
{
    void **cells = tw_block_take(world, TW_PAGE_ROWS * sizeof(void *));
    if (!cells) return false;
    TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS)
        cells[row] = column->cells[tw_cell_index(column, row)];
    column->cells = cells;
    column->room = TW_PAGE_ROWS;
    return true;
}

void tw_cells_shrink(tkw_world *world, tw_column *column)
{
    uint32_t count = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        column->before[word] = (uint8_t)count;
        for (uint64_t left = column->bits[word]; left; left &= left - 1)
            column->own_cells[count++] = column->cells[word * 64 + tw_lowest(left)];
    }
    give_storage(world, column);
    column->cells = column->own_cells;
    column->room = TW_OWN_CELLS;
    column->order = FIRST_ORDER;
}

void tw_column_erase_rows(tkw_world *world, tw_column *column, uint32_t page, const uint64_t *rows,
                          uint32_t words, bool keep_stable)
{
    for (; words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        uint64_t going = column->bits[word] & rows[word];
        if (!column->cells) {
            if (!column->array) column->flipped[word] &= ~rows[word];
            column->bits[word] ^= going;
            if (going) tw_column_lose(world, column, page, tw_popcount(going));
            continue;
        }
        for (; going; going &= going - 1) {
            const uint32_t row = word * 64 + tw_lowest(going);
            void *value = tw_cell_take(column, row);
            if (!(keep_stable && column->store->stable))
                tw_pool_give(&column->store->values, value);
            tw_clear(column->bits, row);
            tw_column_lose(world, column, page, 1);
        }
    }
}

static bool move_to_array(tkw_world *world, const tw_page *page, tw_column *column, uint32_t room)
{
    tw_store *store = column->store;
    unsigned char *array = tw_pool_take(tw_array_pool(world, store, room), &world->allocator);
    if (!array) return false;
    world->front.changes++;
    if (column->array) {
        memcpy(array, column->array, page->end * store->size);
    } else {
        TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS) {
            void *value = tw_value_at(column, row, store->size);
            tw_copy(array + row * store->size, value, store->size);
            tw_pool_give(&store->values, value);
        }
    }
    give_storage(world, column);
    column->array = array;
    column->room = room;
    return true;
}

static bool move_to_cells(tkw_world *world, const tw_page *page, tw_column *column)
{
    tw_store *store = column->store;
    if (!tw_pool_reserve(&store->values, &world->allocator, column->count)) return false;
    void **cells = tw_block_take(world, TW_PAGE_ROWS * sizeof(void *));
    if (!cells) return false;
    world->front.changes++;
    TW_FOR_BITS (row, column->bits, tw_words_for(page->end))
        cells[row] = memcpy(tw_pool_take(&store->values, &world->allocator),
                            column->array + row * store->size, store->size);
    give_storage(world, column);
    column->cells = cells;
    column->room = TW_PAGE_ROWS;
    return true;
}

bool tw_column_to_cells(tkw_world *world, const tw_page *page, tw_column *column)
{
    if (!column->array) return true;
    if (!move_to_cells(world, page, column)) return false;
    column->store->whole.at[page->index] = 0;
    column->quick = NULL;
    tw_mark_page(world, page->index, TW_RESHAPED);
    if (column->count <= TW_FEW_CELLS) tw_cells_shrink(world, column);
    return true;
}

bool tw_column_resize(tkw_world *world, const tw_page *page, tw_column *column, uint32_t capacity)
{
    return !column->array || column->room == capacity ||
           move_to_array(world, page, column, capacity);
}

bool tw_column_reshape(tkw_world *world, const tw_page *page, tw_column *column)
{
    const tw_store *store = column->store;
    const bool on_most = 2 * column->count > page->count;
    if (column->cells && !store->stable &&
        (4 * column->count >= page->capacity || (on_most && store->size <= TW_SMALL_VALUE)))
        return move_to_array(world, page, column, page->capacity);
    if (column->array && 16 * column->count < page->capacity && !on_most &&
        (store->size > TW_TINY_VALUE || column->count <= TW_OWN_CELLS / 4) &&
        !move_to_cells(world, page, column))
        return false;
    if (column->cells && column->room == TW_PAGE_ROWS && column->count <= TW_FEW_CELLS)
        tw_cells_shrink(world, column);
    return true;
}
