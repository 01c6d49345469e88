/* A loop takes its rows from an ordinary iterator, and cuts them into runs whose values lie side by
 * side. It holds no memory, and gives out only addresses in storage. */
#include "schedule/batch_loop.h"

#include "fields/describe.h"
#include "schedule/written.h"
#include "world/filter.h"
#include "world/marks.h"
#include "world/query.h"
#include "world/report.h"

tkw_batch_iter tkw_batches(tkw_world *world, const tkw_query *query)
{
    tkw_batch_iter iter;
    iter.batch = (tkw_batch){.world = world, .private_ = {.world = world, .in_loop = true}};
    tw_begin_query(&iter.private_.rows, world, "tkw_batches", query);
    iter.private_.page = iter.private_.first = iter.private_.count = 0;
    iter.private_.absent = iter.private_.shared = 0;
    return iter;
}

static const tw_filter *filter_of(const tkw_batch_iter *iter)
{
    return &iter->private_.rows.private_.filter;
}

static bool is_current(const tkw_batch_iter *iter)
{
    return iter->private_.count && iter->private_.rows.private_.iterator_epoch ==
                                       iter->batch.private_.world->iterator_epoch;
}

/* The callbacks may do anything but settle, so the page stays. */
static void tell_of_writes(tkw_batch_iter *iter)
{
    tkw_world *world = iter->batch.private_.world;
    for (uint64_t left = iter->batch.private_.written; left && is_current(iter); left &= left - 1)
        tw_tell_of_rows_written(world, filter_of(iter)->terms[tw_lowest(left)],
                                world->pages.at[iter->private_.page], iter->private_.first,
                                iter->private_.count,
                                !(iter->private_.shared >> tw_lowest(left) & 1));
    iter->batch.private_.written = iter->private_.shared = 0;
}

/* Notes which optional terms a row lacks. Returns whether its values are all in arrays. */
static bool take_shape(tkw_batch_iter *iter, uint32_t page, uint32_t row)
{
    const tw_filter *filter = filter_of(iter);
    bool in_arrays = true;
    iter->private_.absent = 0;
    for (uint32_t term = 0; term < filter->any_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], page);
        if (column && (term < filter->all_end || tw_test(column->bits, row)))
            in_arrays &= !column->cells;
        else
            iter->private_.absent |= tw_bit(term);
    }
    return in_arrays;
}

/* Those of a word's rows that have just the optional terms that the batch has. */
static uint64_t like_rows(const tkw_batch_iter *iter, uint32_t word, uint64_t rows)
{
    const tw_filter *filter = filter_of(iter);
    for (uint32_t term = filter->all_end; term < filter->any_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], iter->private_.page);
        const uint64_t having = column ? column->bits[word] : 0;
        rows &= iter->private_.absent >> term & 1 ? ~having : having;
    }
    return rows;
}

/* Takes all of a shared page from the iterator, if it is one batch. */
TW_INLINE bool take_page(tkw_batch_iter *iter, const tw_page *page)
{
    tkw_iter *rows = &iter->private_.rows;
    const tw_filter *filter = filter_of(iter);
    if (filter->all_end != filter->any_end || !tw_matches_whole_page(filter, page)) return false;
    for (uint32_t term = 0; term < filter->all_end; term++)
        if (filter->terms[term]->columns.at[page->index]->cells) return false;
    const uint32_t end = tw_older_rows(rows, page);
    if (!end) return false;
    rows->private_.page = iter->private_.page = page->index;
    rows->private_.word = (end - 1) / 64;
    rows->private_.rows = 0;
    iter->private_.first = 0;
    iter->private_.count = end;
    iter->private_.absent = 0;
    return true;
}

/* After a full page, the next in the world is likely to match whole too. */
TW_INLINE bool take_next_page(tkw_batch_iter *iter)
{
    const tkw_world *world = iter->batch.private_.world;
    const uint32_t next = iter->private_.page + 1;
    return iter->private_.count == TW_PAGE_ROWS && next > TW_LOCAL_PAGES &&
           iter->private_.rows.private_.changes == world->front.changes &&
           next < world->pages.count && world->pages.at[next] &&
           take_page(iter, world->pages.at[next]);
}

/* Takes from the iterator the run that begins at its next row, and returns the run's end. */
static uint32_t take_run(tkw_batch_iter *iter, const tw_page *page, uint32_t first)
{
    tkw_iter *rows = &iter->private_.rows;
    if (!take_shape(iter, page->index, first)) {
        rows->private_.rows &= rows->private_.rows - 1;
        return first + 1;
    }
    for (uint64_t before = tw_bit(first) - 1;; before = 0) {
        const uint32_t word = rows->private_.word;
        const uint64_t others = ~(like_rows(iter, word, rows->private_.rows) | before);
        if (others) {
            rows->private_.rows &= ~(tw_bit(tw_lowest(others)) - 1);
            return word * 64 + tw_lowest(others);
        }
        rows->private_.rows = 0;
        if (!tw_enter_word(rows, page, word + 1)) return (word + 1) * 64;
    }
}

/* It leaves a count of zero at the end. */
static TW_NOINLINE void find_batch(tkw_batch_iter *iter)
{
    tkw_iter *rows = &iter->private_.rows;
    iter->private_.count = 0;
    if (!tw_refill(rows, "tkw_next_batch")) return;
    const tw_page *page = rows->private_.world->pages.at[rows->private_.page];
    const uint32_t first = rows->private_.word * 64 + tw_lowest(rows->private_.rows);
    if (!first && page->index >= TW_LOCAL_PAGES && take_page(iter, page)) return;
    iter->private_.page = page->index;
    iter->private_.first = first;
    iter->private_.count = take_run(iter, page, first) - first;
}

bool tkw_next_batch(tkw_batch_iter *iter)
{
    if (TW_UNLIKELY(iter->batch.private_.written)) tell_of_writes(iter);
    if (!take_next_page(iter)) find_batch(iter);
    iter->batch.world = iter->batch.private_.world;
    iter->batch.count = (int)iter->private_.count;
    return iter->private_.count != 0;
}

tw_page *tw_looped_page(tkw_batch *batch, const char *call)
{
    const tkw_batch_iter *iter = tw_loop_of(batch);
    tkw_world *world = batch->private_.world;
    if (TW_LIKELY(is_current(iter))) return world->pages.at[iter->private_.page];
    tw_fail(world, TKW_ERROR_ARGUMENT,
            "%s: the loop has no batch; one holds from tkw_next_batch until the next, or a step, a "
            "settle or a restore",
            call);
    return NULL;
}

/* The filter's number of terms if the store is not one of them. */
static uint32_t find_term(const tw_filter *filter, const tw_store *store)
{
    uint32_t term = 0;
    while (term < filter->none_end && filter->terms[term] != store)
        term++;
    return term;
}

static bool names(const tkw_types *types, const tkw_type *type)
{
    for (int i = 0; i < tw_types_length(types); i++)
        if (types->items[i] == type) return true;
    return false;
}

/* A type that was not registered when the loop last looked is in the query, but not the filter. */
static bool is_unresolved(const tkw_batch_iter *iter, const tkw_type *type, bool or_excluded)
{
    const tkw_query *query = &iter->private_.rows.private_.query;
    return iter->private_.rows.private_.unresolved &&
           (names(&query->any, type) || (or_excluded && names(&query->none, type)));
}

/* It lasts until the next settle, or inside a system's batch until that ends. */
static TW_COLD void *give_throwaway(tkw_batch *batch, const tkw_type *type)
{
    tkw_world *world = batch->private_.world;
    const uint32_t count = TW_MAX(tw_batch_count(batch), 1);
    if (!(world->guards & TW_IN_STAGE))
        return tw_throwaway_for(world, &world->throwaways, type, count, NULL);
    tw_queue *queue = tw_current_queue(world);
    return queue ? tw_throwaway_for(world, &queue->throwaways, type, count, NULL) : NULL;
}

static TW_COLD bool may_access_in_stage(tkw_world *world, const tw_store *store,
                                        const tkw_type *type, bool writes)
{
    if (!writes) return tw_may_look_up(world, "tkw_read", type, store);
    tw_fail_step(world, TKW_ERROR_ACCESS,
                 "tkw_write(%s) in a loop inside a batch, where it may only read; use tkw_read, or "
                 "another kind of system",
                 tw_type_name(type));
    return false;
}

void *tw_looped_values(tkw_batch *batch, tw_store *store, const tkw_type *type, bool writes)
{
    tkw_batch_iter *iter = tw_loop_of(batch);
    tkw_world *world = batch->private_.world;
    const char *call = writes ? "tkw_write" : "tkw_read";
    tw_page *page = tw_looped_page(batch, call);
    if (!page) return give_throwaway(batch, type);
    const uint32_t term = find_term(filter_of(iter), store);
    if (TW_UNLIKELY(term >= filter_of(iter)->any_end)) {
        if (is_unresolved(iter, type, false)) return NULL;
        tw_fail(world, TKW_ERROR_ACCESS,
                "%s(%s): the loop's query does not ask for it; add it to .all or .any", call,
                tw_type_name(type));
        return give_throwaway(batch, type);
    }
    if (!store->size || iter->private_.absent >> term & 1) return NULL;
    if (TW_UNLIKELY(world->guards & TW_IN_STAGE) &&
        !may_access_in_stage(world, store, type, writes))
        return give_throwaway(batch, type);

    const uint32_t first = iter->private_.first;
    tw_column *column = store->columns.at[page->index];
    if (writes && tw_check_write(world, call, type, column->local))
        return give_throwaway(batch, type);
    if (TW_UNLIKELY(column->cells && !tw_test(column->bits, first)))
        return give_throwaway(batch, type); /* the loop has removed it, and its cell has gone */
    if (TW_UNLIKELY(writes && world->tracked))
        tw_lend_words(world, column, page->index, tw_words_of_range(first, iter->private_.count));
    if (TW_UNLIKELY(writes && store->hears_changes) && !(batch->private_.written >> term & 1)) {
        batch->private_.written |= tw_bit(term);
        if (!tw_note_written(world, store, page, first, iter->private_.count))
            iter->private_.shared |= tw_bit(term);
    }
    return tw_value_at(column, first, store->size);
}

bool tw_looped_has(tkw_batch *batch, const tw_store *store, const tkw_type *type)
{
    const tkw_batch_iter *iter = tw_loop_of(batch);
    const tw_filter *filter = filter_of(iter);
    const uint32_t term = find_term(filter, store);
    if (term < filter->any_end) return !(iter->private_.absent >> term & 1);
    if (term == filter->none_end && !is_unresolved(iter, type, true))
        tw_fail(batch->private_.world, TKW_ERROR_ACCESS,
                "tkw_batch_has(%s): the loop's query does not name it; add it to .any, or ask "
                "tkw_has of each entity",
                tw_type_name(type));
    return false;
}

tkw_entity tw_looped_entity(tkw_batch *batch, uint32_t index)
{
    const tw_page *page = tw_looped_page(batch, "tkw_batch_entity");
    const uint32_t row = tw_loop_of(batch)->private_.first + index;
    if (!page || !tw_test(page->alive, row)) return (tkw_entity){0, 0};
    return tw_handle(batch->private_.world, page->entities[row]);
}
