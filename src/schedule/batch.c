#include "schedule/batch.h"

#include "schedule/fetch.h"
#include "schedule/gather.h"
#include "world/filter.h"
#include "world/gate.h"
#include "world/marks.h"

/* Runs with fewer bytes of values than this, on average, cost more to call than to gather. It must
 * not depend on the processor, as it decides where batches begin. */
enum { SHORTEST_WORTHWHILE_RUN = 640 };

static void mark_written(const tkw_world *world, const tw_batch *batch)
{
    const uint32_t words = batch->mask ? tw_words_of_rows(batch->mask)
                                       : tw_words_of_range(batch->first_row, batch->count);
    for (uint64_t left = batch->seen.private_.written & ~batch->absent; left; left &= left - 1)
        tw_mark_words(world,
                      tw_column_at(batch->system->accesses[tw_lowest(left)], batch->page->index),
                      batch->page->index, words);
}

static TW_NOINLINE void finish_with_care(tw_batch *batch)
{
    tw_queue *queue = &batch->worker->queue;
    if (queue->world->tracked) mark_written(queue->world, batch);
    const size_t scratch_size = batch->system->desc.scratch_size;
    if (queue->world->hearing_stores) tw_queue_touches(batch);
    if (scratch_size) tw_queue_note(queue, batch->worker->scratch + TW_GATHER_BYTES, scratch_size);
    tw_throwaways_free(queue->world, &queue->throwaways);
    tw_queue_close(queue);
}

TW_INLINE void call_system(tw_batch *batch, const tw_system *system)
{
    const tkw_ctx *ctx = &system->ctx;
    tw_queue *queue = &batch->worker->queue;
    tkw_batch *seen = &batch->seen;
    queue->rank = (uint64_t)system->position << 32 | batch->page->index << (TW_ROW_BITS + 1) |
                  batch->ordinal++;
    seen->world = ctx->world;
    seen->user = ctx->user;
    seen->delta = ctx->delta;
    seen->dt = ctx->dt;
    seen->count = (int)batch->count;
    seen->system = ctx->system;
    seen->state = ctx->state;
    seen->scratch = NULL;
    seen->now = ctx->now;
    seen->arguments = ctx->arguments;
    seen->private_.written = 0;
    if (TW_UNLIKELY(system->desc.scratch_size))
        seen->scratch =
            memset(batch->worker->scratch + TW_GATHER_BYTES, 0, system->desc.scratch_size);
    system->desc.batch(seen);
    if (TW_UNLIKELY(queue->open || queue->throwaways || system->desc.scratch_size ||
                    queue->world->hearing_stores || queue->world->tracked))
        finish_with_care(batch);
}

TW_INLINE void call_in_place(tw_batch *batch, const tw_system *system, uint32_t first,
                             uint32_t count)
{
    batch->first_row = first;
    batch->count = count;

    /* The inline tkw_batch_entity knows only shared records. */
    batch->seen.private_.listed = batch->page->index < TW_LOCAL_PAGES ? 0 : count;
    batch->mask = NULL;
    batch->seen.private_.entities = batch->page->entities + first;
    call_system(batch, system);
}

/* Rows whose values lie side by side. */
static void run_in_place(tw_batch *batch, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = tw_batch_column(batch, i);
        batch->values[i] = column ? tw_value_at(column, first, column->store->size) : NULL;
    }
    call_in_place(batch, batch->system, first, count);
}

static void run_gathered(tw_batch *batch, const uint64_t *mask, uint32_t count)
{
    batch->mask = mask;
    batch->count = count;
    batch->listed = false;
    batch->seen.private_.listed = 0;
    tw_gather(batch);
    call_system(batch, batch->system);
    tw_scatter(batch);
}

/* For more rows than the scratch has room for. */
static TW_NOINLINE void gather_in_pieces(tw_batch *batch, const uint64_t *mask, uint32_t most)
{
    uint16_t rows[TW_PAGE_ROWS];
    const uint32_t count = tw_list_bits(mask, TW_PAGE_WORDS, rows);
    for (uint32_t done = 0; done < count; done += most) {
        const uint32_t end = TW_MIN(done + most, count);
        uint64_t piece[TW_PAGE_WORDS] = {0};
        tw_set_range(piece, rows[done], rows[end - 1] + 1U);
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
            piece[word] &= mask[word];
        run_gathered(batch, piece, end - done);
    }
}

/* Rows that all have the same optional components. */
static void run_like_rows(tw_batch *batch, const uint64_t *mask)
{
    const tw_spread spread =
        batch->worker->pool->packer->measure(mask, tw_words_for(batch->page->end));
    if (!spread.count) return;
    bool may_gather = !batch->system->desc.serial, pooled = false;
    size_t row_bytes = 0;
    for (uint32_t i = 0; i < batch->system->access_count; i++) {
        const tw_column *column = tw_batch_column(batch, i);
        if (!column) continue;
        may_gather &= column->store->size <= TW_SMALL_VALUE && !column->store->stable;
        pooled |= column->cells != NULL;
        row_bytes += column->store->size;
    }
    const bool scattered =
        spread.runs > 1 && spread.count * row_bytes < (size_t)spread.runs * SHORTEST_WORTHWHILE_RUN;
    if (may_gather && spread.count > 1 && (pooled || scattered)) {
        const uint32_t most = tw_gather_limit(batch->system, row_bytes);
        if (spread.count <= most)
            run_gathered(batch, mask, spread.count);
        else
            gather_in_pieces(batch, mask, most);
        return;
    }
    for (uint32_t left = spread.count, end = 0; left;) {
        const uint32_t first = tw_next_set(mask, TW_PAGE_WORDS, end);
        if (pooled)
            end = first + 1;
        else
            end = spread.runs == 1 ? first + left : tw_next_clear(mask, TW_PAGE_WORDS, first);
        end = TW_MIN(end, TW_PAGE_ROWS);
        run_in_place(batch, first, end - first);
        left -= end - first;
    }
}

/* Splits rows by each of some optional accesses. */
static void run_rows(tw_batch *batch, const uint64_t *mask, uint64_t optional)
{
    if (!optional) {
        run_like_rows(batch, mask);
        return;
    }
    const uint32_t access = tw_lowest(optional);
    const tw_column *column = tw_column_at(batch->system->accesses[access], batch->page->index);
    for (int lacking = !column; lacking < 2; lacking++) {
        uint64_t part[TW_PAGE_WORDS], some = 0;
        for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
            const uint64_t having = column ? column->bits[word] : 0;
            some |= part[word] = mask[word] & (lacking ? ~having : having);
        }
        batch->absent = (batch->absent & ~tw_bit(access)) | (lacking ? tw_bit(access) : 0);
        if (some) run_rows(batch, part, optional & (optional - 1));
    }
}

static TW_NOINLINE void run_part_of_page(tw_batch *batch)
{
    _Alignas(TW_CACHE_LINE) uint64_t mask[TW_PAGE_WORDS];
    batch->absent = 0;
    tw_match_page(&batch->system->filter, batch->page, mask);
    if (TW_UNLIKELY(batch->system->search != NULL))
        batch->system->search_calls->narrow(batch->system, batch->page, mask);
    run_rows(batch, mask, batch->system->optional);
}

/* Points the batch at the arrays of a page whose rows all match. False if they lack an array, or
 * differ in an optional access. */
TW_INLINE bool take_whole_arrays(tw_batch *batch, const tw_system *system, const tw_page *page)
{
    const uint32_t index = page->index, accesses = system->access_count;
    batch->absent = 0;
    for (uint32_t i = 0; i < accesses; i++) {
        const tw_store *store = system->accesses[i];
        if (TW_LIKELY(index < store->whole.count && store->whole.at[index])) {
            batch->values[i] = tw_whole_value(store, index << TW_ROW_BITS);
            continue;
        }
        const tw_column *column = tw_column_at(store, index);
        if (TW_UNLIKELY(!column || !column->count)) {
            batch->absent |= tw_bit(i);
            batch->values[i] = NULL;
        } else if (column->count == page->count && !column->cells) {
            batch->values[i] = column->array;
        } else {
            return false;
        }
    }
    return true;
}

TW_INLINE void begin_visit(tw_batch *batch, tw_system *system)
{
    tw_queue *queue = &batch->worker->queue;
    batch->system = queue->owner = system;
    batch->seen.private_.stores = system->accesses;
    batch->seen.private_.writable = system->write_count;
    batch->seen.private_.readable = system->access_count;
    queue->system = system->name;
    queue->looks_up = &system->looks_up;
    queue->mark = system->mark;
    queue->serial = system->desc.serial;
}

/* False if the page's rows are not all one batch. */
TW_INLINE bool run_whole_page(tw_batch *batch, const tw_system *system, const tw_page *page,
                              tw_coverage coverage)
{
    batch->ordinal = 0;
    if (coverage != TW_EVERY_ROW || system->search || !take_whole_arrays(batch, system, page))
        return false;
    call_in_place(batch, system, 0, page->count);
    return true;
}

TW_INLINE void open_look_ups(tkw_world *world, const tw_system *system, bool alone, bool open)
{
    for (uint32_t term = 0; TW_UNLIKELY(term < system->looks_up.none_end) && alone; term++)
        tw_open_to_batches(world, system->looks_up.terms[term], open);
}

/* A pass of one system begins its turn once. */
static void run_one_system(tw_batch *batch, const tw_pass *pass, const tw_visit *visit,
                           const tw_visit *end, bool alone)
{
    tkw_world *world = batch->worker->queue.world;
    tw_system *system = pass->visitors.at[0];
    if (!system->active || system->removed) return;
    const uint64_t start = tw_profile_start(world);
    begin_visit(batch, system);
    open_look_ups(world, system, alone, true);
    for (; visit < end; visit++) {
        const tw_page *page = batch->page = visit->page;
        if (end - visit > TW_PAGES_AHEAD) TW_PREFETCH(visit[TW_PAGES_AHEAD].page);
        const tw_coverage coverage = tw_coverage_of(&system->filter, system->other_terms, page);
        if (coverage == TW_NO_ROW || run_whole_page(batch, system, page, coverage)) continue;
        if (pass->visits.count > TW_CACHED_PAGES) tw_fetch_for_later_pages(pass, visit, system);
        run_part_of_page(batch);
    }
    open_look_ups(world, system, alone, false);
    tw_profile_stop(system, start);
}

static void run_many_systems(tw_batch *batch, const tw_pass *pass, const tw_visit *visit,
                             const tw_visit *end, bool alone)
{
    tkw_world *world = batch->worker->queue.world;
    const bool fetches = pass->visits.count > TW_CACHED_PAGES;
    for (; visit < end; visit++) {
        const tw_page *page = batch->page = visit->page;
        if (end - visit > TW_PAGES_AHEAD) TW_PREFETCH(visit[TW_PAGES_AHEAD].page);
        for (uint32_t at = visit->first; at < visit->end; at++) {
            tw_system *system = pass->visitors.at[at];
            if (!system->active || system->removed) continue;
            const tw_coverage coverage = tw_coverage_of(&system->filter, system->other_terms, page);
            if (coverage == TW_NO_ROW) continue;
            const uint64_t start = tw_profile_start(world);
            begin_visit(batch, system);
            open_look_ups(world, system, alone, true);
            if (!run_whole_page(batch, system, page, coverage)) {
                if (fetches) {
                    tw_fetch_for_later_pages(pass, visit, system);
                    tw_fetch_for_later_visitors(pass, visit, at);
                }
                run_part_of_page(batch);
            }
            open_look_ups(world, system, alone, false);
            tw_profile_stop(system, start);
        }
    }
}

void tw_run_visits(tw_worker *worker, const tw_pass *pass, uint32_t first, uint32_t end, bool alone)
{
    if (first == end) return;
    tw_batch batch;
    batch.worker = worker;
    batch.seen.private_.world = worker->queue.world;
    batch.seen.private_.values = batch.values;
    batch.seen.private_.in_loop = false;
    if (pass->planned_systems == 1)
        run_one_system(&batch, pass, pass->visits.at + first, pass->visits.at + end, alone);
    else
        run_many_systems(&batch, pass, pass->visits.at + first, pass->visits.at + end, alone);
}
