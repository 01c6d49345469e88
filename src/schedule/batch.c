#include "schedule/batch.h"

#include "schedule/fetch.h"
#include "world/filter.h"

/* Runs that are shorter than this on average cost more to call than to gather. */
enum { SHORTEST_WORTHWHILE_RUN = 24 };

TW_INLINE void call_system(tw_batch *batch, uint32_t count)
{
    const tw_system *system = batch->system;
    const tkw_ctx *ctx = &system->ctx;
    tw_queue *queue = &batch->worker->queue;
    queue->open = false;
    queue->rank = (uint64_t)system->position << 32 | batch->page->index << (TW_ROW_BITS + 1) |
                  batch->ordinal++;
    batch->count = count;
    batch->written = 0;
    batch->seen = (tkw_batch){ctx->world,  ctx->user,  ctx->delta, ctx->dt,  (int)count,
                              ctx->system, ctx->state, NULL,       ctx->now, ctx->arguments};
    const size_t scratch_size = system->desc.scratch_size;
    if (scratch_size)
        batch->seen.scratch = memset(batch->worker->scratch + TW_GATHER_BYTES, 0, scratch_size);
    system->desc.batch(&batch->seen);
    if (TW_UNLIKELY(ctx->world->hearing_stores)) tw_queue_touches(batch);
    if (scratch_size) tw_queue_note(queue, batch->worker->scratch + TW_GATHER_BYTES, scratch_size);
    if (TW_UNLIKELY(batch->decoys)) tw_free_decoys(batch);
}

/* The column behind an access, if these rows have values in it. */
static const tw_column *column_for(const tw_batch *batch, uint32_t access)
{
    const tw_store *store = batch->system->accesses[access].store;
    return store->size && !(batch->absent >> access & 1) ? store->columns.at[batch->page->index]
                                                         : NULL;
}

/* Rows whose values lie side by side. */
static void run_in_place(tw_batch *batch, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = column_for(batch, i);
        batch->values[i] = column ? tw_value_at(column, first, column->store->size) : NULL;
    }
    batch->first_row = first;
    batch->rows = NULL;
    call_system(batch, count);
}

TW_INLINE void copy_either_way(void *packed, void *home, size_t size, bool back)
{
    tw_copy(back ? home : packed, back ? packed : home, size);
}

TW_INLINE void shuttle_sized(const tw_column *column, unsigned char *packed, const uint16_t *rows,
                             uint32_t count, size_t size, bool back)
{
    unsigned char *array = column->array;
    void *const *cells = column->cells;
    if (array) {
        TW_UNROLL
        for (uint32_t i = 0; i < count; i++)
            copy_either_way(packed + i * size, array + rows[i] * size, size, back);
    } else if (count == column->count && column->room != TW_PAGE_ROWS) {
        uint64_t order = column->order;
        for (uint32_t i = 0; i < count; i++, order >>= 4)
            copy_either_way(packed + i * size, cells[order % TW_OWN_CELLS], size, back);
    } else {
        for (uint32_t i = 0; i < count; i++)
            copy_either_way(packed + i * size, cells[tw_cell_index(column, rows[i])], size, back);
    }
}

/* Copies rows' values to a packed array, or back. Common sizes get a loop of their own. */
TW_INLINE void shuttle(const tw_column *column, void *packed, const uint16_t *rows, uint32_t count,
                       bool back)
{
    switch (column->store->size) {
    case 4: shuttle_sized(column, packed, rows, count, 4, back); break;
    case 8: shuttle_sized(column, packed, rows, count, 8, back); break;
    case 12: shuttle_sized(column, packed, rows, count, 12, back); break;
    case 16: shuttle_sized(column, packed, rows, count, 16, back); break;
    case 64: shuttle_sized(column, packed, rows, count, 64, back); break;
    default: shuttle_sized(column, packed, rows, count, column->store->size, back); break;
    }
}

static void run_gathered(tw_batch *batch, const uint16_t *rows, uint32_t count)
{
    const tw_system *system = batch->system;
    size_t used = 0;
    for (uint32_t i = 0; i < system->access_count; i++) {
        const tw_column *column = column_for(batch, i);
        batch->values[i] = column ? batch->worker->scratch + used : NULL;
        if (!column) continue;
        shuttle(column, batch->values[i], rows, count, false);
        used = tw_round_up(used + count * column->store->size, TW_SMALL_VALUE);
    }
    batch->rows = rows;
    call_system(batch, count);
    for (uint32_t i = 0; i < system->write_count; i++)
        if (batch->values[i]) shuttle(column_for(batch, i), batch->values[i], rows, count, true);
}

/* A gather has few misses in flight at a time, so arrays that it will mostly read are fetched whole
 * while the rows are listed. */
static void list_many_rows(const tw_batch *batch, const uint64_t *mask, uint16_t *rows)
{
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = column_for(batch, i);
        if (column && column->store->size <= TW_CACHE_LINE / 4)
            tw_prefetch_bytes(column->array, batch->page->end * column->store->size);
    }
    tw_list_many_bits(mask, TW_PAGE_WORDS, rows);
}

static void gather_rows(tw_batch *batch, const uint64_t *mask, uint32_t count, size_t row_bytes)
{
    uint16_t rows[TW_PAGE_ROWS];
    if (count >= TW_PAGE_ROWS / 8)
        list_many_rows(batch, mask, rows);
    else
        tw_list_bits(mask, TW_PAGE_WORDS, rows);

    const size_t room = TW_GATHER_BYTES - (size_t)batch->system->access_count * TW_SMALL_VALUE;
    const uint32_t most = count * row_bytes <= room ? count : (uint32_t)(room / row_bytes);
    for (uint32_t done = 0; done < count; done += most)
        run_gathered(batch, rows + done, TW_MIN(most, count - done));
}

static bool is_scattered(const uint64_t *mask, uint32_t rows)
{
    uint32_t runs = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        const uint64_t carried = word ? mask[word - 1] >> 63 : 0;
        runs += tw_popcount(mask[word] & ~(mask[word] << 1 | carried));
        if (runs > 1 && rows < runs * SHORTEST_WORTHWHILE_RUN) return true;
    }
    return false;
}

/* Rows that all have the same optional components. */
static void run_like_rows(tw_batch *batch, const uint64_t *mask)
{
    bool may_gather = !batch->system->desc.serial, pooled = false;
    size_t row_bytes = 0;
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = column_for(batch, i);
        if (!column) continue;
        may_gather &= column->store->size <= TW_SMALL_VALUE && !column->store->stable;
        pooled |= column->cells != NULL;
        row_bytes += column->store->size;
    }
    const uint32_t count = tw_count_set(mask, TW_PAGE_WORDS);
    if (may_gather && (pooled || (count > 1 && is_scattered(mask, count)))) {
        gather_rows(batch, mask, count, row_bytes);
        return;
    }
    for (uint32_t first = tw_next_set(mask, TW_PAGE_WORDS, 0), end; first != TW_NO_BIT;
         first = tw_next_set(mask, TW_PAGE_WORDS, end)) {
        end = pooled ? first + 1 : tw_next_clear(mask, TW_PAGE_WORDS, first);
        end = TW_MIN(end, TW_PAGE_ROWS);
        run_in_place(batch, first, end - first);
    }
}

/* Splits rows by each optional access from `access` on. */
static void run_rows(tw_batch *batch, const uint64_t *mask, uint32_t access)
{
    const tw_system *system = batch->system;
    while (access < system->access_count && !system->accesses[access].optional)
        access++;
    if (access == system->access_count) {
        run_like_rows(batch, mask);
        return;
    }
    const tw_column *column = tw_column_at(system->accesses[access].store, batch->page->index);
    for (int lacking = 0; lacking < 2; lacking++) {
        uint64_t part[TW_PAGE_WORDS], some = 0;
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
            const uint64_t having = column ? column->bits[word] : 0;
            some |= part[word] = mask[word] & (lacking ? ~having : having);
        }
        batch->absent = (batch->absent & ~tw_bit(access)) | (lacking ? tw_bit(access) : 0);
        if (some) run_rows(batch, part, access + 1);
    }
}

/* The usual case: one batch of the whole page, straight from its arrays. */
TW_INLINE bool run_whole_page(tw_batch *batch)
{
    const tw_system *system = batch->system;
    const tw_page *page = batch->page;
    if (!page->count || system->optional_count || !tw_matches_whole_page(&system->filter, page))
        return false;
    for (uint32_t i = 0; i < system->access_count; i++)
        if (!(batch->values[i] = system->accesses[i].store->columns.at[page->index]->array))
            return false;
    batch->first_row = 0;
    batch->rows = NULL;
    call_system(batch, page->count);
    return true;
}

static TW_NOINLINE void run_part_of_page(tw_batch *batch)
{
    uint64_t mask[TW_PAGE_WORDS];
    tw_match_page(&batch->system->filter, batch->page, mask);
    run_rows(batch, mask, 0);
    batch->absent = 0;
}

void tw_run_visits(tw_worker *worker, const tw_pass *pass, uint32_t first, uint32_t end)
{
    tw_queue *queue = &worker->queue;
    tw_batch batch;
    batch.worker = worker;
    batch.decoys = NULL;
    batch.absent = 0;
    for (const tw_visit *visit = pass->visits.at + first; first < end; first++, visit++) {
        batch.page = visit->page;
        for (uint32_t at = visit->first; at < visit->end; at++) {
            tw_system *system = pass->visitors.at[at];
            if (!system->active || system->removed) continue;
            const uint64_t start = tw_profile_start(queue->world);
            batch.system = queue->owner = system;
            batch.ordinal = 0;
            if (pass->visits.count > TW_CACHED_PAGES && system->fresh_accesses)
                tw_fetch_for_later_pages(pass, visit, system);
            queue->system = system->name;
            queue->looks_up = &system->looks_up;
            queue->mark = system->mark;
            if (!run_whole_page(&batch)) {
                tw_fetch_for_later_visitors(pass, visit, at);
                run_part_of_page(&batch);
            }
            tw_profile_stop(system, start);
        }
    }
}
