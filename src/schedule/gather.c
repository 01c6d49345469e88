#include "schedule/gather.h"

_Static_assert((int)TW_MASK_WORDS == (int)TW_PAGE_WORDS, "a packer takes a page's rows");

static void shuttle_array(tw_batch *batch, const tw_column *column, void *packed, bool back)
{
    const tw_packer *packer = batch->worker->pool->packer;
    const size_t size = column->store->size;
    const uint32_t words = tw_words_for(batch->page->end);
    if (size < 64 && packer->sizes >> size & 1 && batch->count * packer->sparsest >= 64 * words)
        (back ? packer->unpack
              : packer->pack)(&(tw_pack_plan){packed, column->array, batch->mask, words, size});
    else if (back)
        tw_unpack_listed(packed, column->array, tw_batch_rows(batch), batch->count, size);
    else
        tw_pack_listed(packed, column->array, tw_batch_rows(batch), batch->count, size);
}

static void shuttle_cells(tw_batch *batch, const tw_column *column, void *packed, bool back)
{
    void *values[TW_PAGE_ROWS];
    const uint32_t count = batch->count;
    if (count == column->count && column->room != TW_PAGE_ROWS) {
        uint64_t order = column->order;
        for (uint32_t i = 0; i < count; i++, order >>= 4)
            values[i] = column->own_cells[order % TW_OWN_CELLS];
    } else if (column->room == TW_PAGE_ROWS) {
        const uint16_t *rows = tw_batch_rows(batch);
        for (uint32_t i = 0; i < count; i++)
            values[i] = column->cells[rows[i]];
    } else {
        const uint16_t *rows = tw_batch_rows(batch);
        for (uint32_t i = 0; i < count; i++)
            values[i] = column->cells[tw_cell_index(column, rows[i])];
    }
    if (back)
        tw_unpack_scattered(packed, values, count, column->store->size);
    else
        tw_pack_scattered(packed, values, count, column->store->size);
}

static void shuttle(tw_batch *batch, const tw_column *column, void *packed, bool back)
{
    if (column->array)
        shuttle_array(batch, column, packed, back);
    else
        shuttle_cells(batch, column, packed, back);
}

/* A packer may overwrite what follows an array, which is filled after it. */
void tw_gather(tw_batch *batch)
{
    size_t used = 0;
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = tw_batch_column(batch, i);
        batch->values[i] = column ? batch->worker->scratch + used : NULL;
        if (!column) continue;
        shuttle(batch, column, batch->values[i], false);
        used = tw_round_up(used + batch->count * column->store->size, TW_SMALL_VALUE);
    }
}

void tw_scatter(tw_batch *batch)
{
    for (uint64_t left = batch->seen.private_.written & ~batch->absent; left; left &= left - 1)
        shuttle(batch, tw_batch_column(batch, tw_lowest(left)), batch->values[tw_lowest(left)],
                true);
}
