#include "world/column.h"

#include "world/page.h"

enum {
    TINY_VALUE = sizeof(void *), /* an array of these is no larger than a table of cells */
    FEW_CELLS = 16,
    MOST_PACKED_CELLS = 64,
};

static tw_pool *array_pool(tkw_world *world, tw_store *store, uint32_t room)
{
    return room == TW_PAGE_ROWS ? &store->arrays
                                : tw_blocks_pool(&world->blocks, room * store->size);
}

static uint32_t cell_room(uint32_t count)
{
    if (count <= FEW_CELLS) return FEW_CELLS;
    return count <= MOST_PACKED_CELLS ? MOST_PACKED_CELLS : TW_PAGE_ROWS;
}

static void give_storage(tkw_world *world, tw_column *column)
{
    if (column->array) tw_pool_give(array_pool(world, column->store, column->room), column->array);
    if (column->cells) tw_block_give(world, column->cells, column->room * sizeof(void *));
    column->array = NULL;
    column->cells = NULL;
}

static bool make_room_for_column(tkw_world *world, tw_page *page, tw_store *store)
{
    if (!TW_EXTEND(&world->allocator, store->columns, (size_t)page->index + 1) ||
        !TW_EXTEND(&world->allocator, store->pages, (size_t)page->index / 64 + 1))
        return false;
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

static bool take_storage(tkw_world *world, const tw_page *page, tw_column *column, bool dense)
{
    tw_store *store = column->store;
    if (!store->size) return true;
    if (!store->type->stable && (dense || store->size <= TINY_VALUE)) {
        column->room = page->capacity;
        column->array = tw_pool_take(array_pool(world, store, column->room), &world->allocator);
        return column->array != NULL;
    }
    column->room = FEW_CELLS;
    column->cells = tw_block_take(world, FEW_CELLS * sizeof(void *));
    return column->cells != NULL;
}

tw_column *tw_column_attach(tkw_world *world, tw_page *page, tw_store *store, bool dense)
{
    if (!make_room_for_column(world, page, store)) return NULL;
    tw_column *column = tw_pool_take(&world->column_pool, &world->allocator);
    if (!column) return NULL;
    *column = (tw_column){.store = store};
    if (!take_storage(world, page, column, dense)) {
        tw_pool_give(&world->column_pool, column);
        return NULL;
    }
    page->columns[page->column_count++] = column;
    store->columns.at[page->index] = column;
    return column;
}

void tw_column_detach(tkw_world *world, tw_page *page, uint32_t position)
{
    tw_column *column = page->columns[position];
    assert(!column->count);
    give_storage(world, column);
    column->store->columns.at[page->index] = NULL;
    page->columns[position] = page->columns[--page->column_count];
    tw_pool_give(&world->column_pool, column);
}

bool tw_cells_grow(tkw_world *world, tw_column *column, uint32_t wanted)
{
    const uint32_t room = cell_room(wanted);
    void **cells = tw_block_take(world, room * sizeof(void *));
    if (!cells) return false;
    uint32_t packed = 0;
    TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS) {
        cells[room == TW_PAGE_ROWS ? row : packed] = column->cells[packed];
        packed++;
    }
    give_storage(world, column);
    column->cells = cells;
    column->room = room;
    return true;
}

TW_INLINE void shift_counts(tw_column *column, uint32_t row, bool adds)
{
    /* A window on this has ones for the later words. Adding it whole makes the loop one
     * instruction. */
    static const uint8_t ones[2 * TW_PAGE_WORDS] = {
        [TW_PAGE_WORDS] = 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1};
    const uint8_t *later = ones + TW_PAGE_WORDS - 1 - row / 64;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        column->before[word] = (uint8_t)(adds ? column->before[word] + later[word]
                                              : column->before[word] - later[word]);
}

void tw_cell_insert(tw_column *column, uint32_t row, void *value)
{
    const uint32_t at = tw_cell_index(column, row);
    if (column->room != TW_PAGE_ROWS) {
        assert(column->count < column->room);
        memmove(column->cells + at + 1, column->cells + at, (column->count - at) * sizeof(void *));
        shift_counts(column, row, true);
    }
    column->cells[at] = value;
}

void *tw_cell_take(tw_column *column, uint32_t row)
{
    const uint32_t at = tw_cell_index(column, row);
    void *value = column->cells[at];
    if (column->room != TW_PAGE_ROWS) {
        memmove(column->cells + at, column->cells + at + 1,
                (column->count - at - 1) * sizeof value);
        shift_counts(column, row, false);
    }
    return value;
}

void tw_column_erase_rows(tkw_world *world, tw_column *column, uint32_t page, const uint64_t *rows,
                          bool keep_stable)
{
    uint64_t going[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        going[word] = column->bits[word] & rows[word];
    if (!column->cells) {
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            column->bits[word] ^= going[word];
        tw_column_lose(world, column, page, tw_count_set(going, TW_PAGE_WORDS));
        return;
    }
    TW_FOR_BITS (row, going, TW_PAGE_WORDS) {
        void *value = tw_cell_take(column, row);
        if (!(keep_stable && column->store->type->stable))
            tw_pool_give(&column->store->values, value);
        tw_clear(column->bits, row);
        tw_column_lose(world, column, page, 1);
    }
}

static bool move_to_array(tkw_world *world, const tw_page *page, tw_column *column, uint32_t room)
{
    tw_store *store = column->store;
    unsigned char *array = tw_pool_take(array_pool(world, store, room), &world->allocator);
    if (!array) return false;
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

static bool move_to_cells(tkw_world *world, tw_column *column)
{
    tw_store *store = column->store;
    if (!tw_pool_reserve(&store->values, &world->allocator, column->count)) return false;
    tw_column pooled = {.store = store, .room = cell_room(column->count)};
    pooled.cells = tw_block_take(world, pooled.room * sizeof(void *));
    if (!pooled.cells) return false;

    TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS) {
        void *value = tw_pool_take(&store->values, &world->allocator);
        tw_copy(value, column->array + row * store->size, store->size);
        tw_cell_insert(&pooled, row, value);
        tw_set(pooled.bits, row);
        pooled.count++;
    }
    give_storage(world, column);
    *column = pooled;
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
    if (column->cells && !store->type->stable &&
        (4 * column->count >= page->capacity || (on_most && store->size <= TW_SMALL_VALUE)))
        return move_to_array(world, page, column, page->capacity);
    if (column->array && 16 * column->count < page->capacity && !on_most &&
        store->size > TINY_VALUE)
        return move_to_cells(world, column);
    return true;
}
