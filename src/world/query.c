/* Counting and looping over the matches of a query, while the loop changes the world. */
#include "world/query.h"

#include "world/filter.h"
#include "world/gate.h"
#include "world/local.h"
#include "world/report.h"

#define BEFORE_FIRST_PAGE UINT32_MAX

size_t tkw_count(tkw_world *world, const tkw_query *query)
{
    tw_filter filter;
    tw_filter_resolve(world, "tkw_count", query, &filter);
    return tw_filter_count(world, &filter);
}

/* The filter and the query are large, so they are left to the caller. */
static void begin_loop(tkw_iter *iter, tkw_world *world)
{
    memset(iter, 0, offsetof(tkw_iter, private_.filter));
    iter->private_.world = world;
    iter->private_.changes = world->front.changes;
    iter->private_.iterator_epoch = world->iterator_epoch;
    iter->private_.spawns = world->spawns;
    iter->private_.local_spawns = world->locals.spawns;
    iter->private_.types = world->stores.count;
    iter->private_.page = BEFORE_FIRST_PAGE;
}

tkw_iter tw_filter_iterate(tkw_world *world, const tw_filter *filter)
{
    tkw_iter iter = {.private_.filter = *filter};
    begin_loop(&iter, world);
    return iter;
}

tkw_iter tw_custom_iterate(tkw_world *world, bool (*advance)(tkw_iter *), void *source)
{
    tkw_iter iter = {0};
    begin_loop(&iter, world);
    iter.private_.advance = advance;
    iter.private_.source = source;
    return iter;
}

void tw_begin_query(tkw_iter *iter, tkw_world *world, const char *call, const tkw_query *query)
{
    begin_loop(iter, world);
    iter->private_.unresolved = !tw_filter_resolve(world, call, query, &iter->private_.filter);
    if (iter->private_.unresolved) iter->private_.query = *query;
}

tkw_iter tkw_iterate(tkw_world *world, const tkw_query *query)
{
    tkw_iter iter;
    tw_begin_query(&iter, world, "tkw_iterate", query);
    return iter;
}

/* The rows of local entities are used again between settles, so each has its birth noted. */
TW_INLINE uint64_t match_word(const tkw_iter *iter, const tw_page *page, uint32_t word)
{
    const uint64_t rows = tw_match_word(&iter->private_.filter, page, word);
    return TW_LIKELY(page->index >= TW_LOCAL_PAGES)
               ? rows
               : tw_older_local_rows(iter->private_.world, page, word, rows,
                                     iter->private_.local_spawns);
}

/* Rows stay where they are until the next settle, and newborns only ever take new rows. So a loop
 * stays right by dropping the rows that no longer match from those that it has yet to yield. */
static bool catch_up(tkw_iter *iter, const char *call)
{
    tkw_world *world = iter->private_.world;
    if (iter->private_.iterator_epoch != world->iterator_epoch) {
        tw_fail(world, TKW_ERROR_ARGUMENT,
                "%s: the iterator was used across a step, a settle or a restore, so it has ended; "
                "begin the loop again afterwards",
                call);
        return false;
    }
    iter->private_.changes = world->front.changes;
    if (iter->private_.unresolved && iter->private_.types != world->stores.count) {
        iter->private_.types = world->stores.count;
        iter->private_.unresolved =
            !tw_filter_resolve(world, call, &iter->private_.query, &iter->private_.filter);
    }
    if (iter->private_.rows)
        iter->private_.rows &=
            match_word(iter, world->pages.at[iter->private_.page], iter->private_.word);
    return true;
}

uint32_t tw_older_rows(const tkw_iter *iter, const tw_page *page)
{
    if (page->home) {
        uint32_t end = page->end;
        while (page->births && end &&
               page->births[end - 1] >
                   iter->private_.spawns - iter->private_.world->spawns_at_settle)
            end--;
        return end;
    }
    if (page->index < TW_LOCAL_PAGES) return page->end;
    if (page->first_spawn >= iter->private_.spawns) return 0;
    return (uint32_t)TW_MIN(iter->private_.spawns - page->first_spawn, page->end);
}

TW_INLINE bool enter_word(tkw_iter *iter, const tw_page *page, uint32_t word, uint32_t end)
{
    uint64_t rows = match_word(iter, page, word);
    if (word == end / 64) rows &= tw_bit(end) - 1;
    if (!rows) return false;
    iter->private_.page = page->index;
    iter->private_.word = word;
    iter->private_.rows = rows;
    iter->private_.indices = page->entities + (size_t)word * 64;
    return true;
}

bool tw_enter_word(tkw_iter *iter, const tw_page *page, uint32_t word)
{
    const uint32_t end = tw_older_rows(iter, page);
    return word * 64 < end && enter_word(iter, page, word, end);
}

static bool find_rows(tkw_iter *iter)
{
    const tkw_world *world = iter->private_.world;
    const tw_filter *filter = &iter->private_.filter;
    const bool begun = iter->private_.page != BEFORE_FIRST_PAGE;
    const tw_page *page =
        begun ? world->pages.at[iter->private_.page] : tw_next_page(world, filter, 0);
    uint32_t word = begun ? iter->private_.word + 1 : 0;

    for (; page; page = tw_next_page(world, filter, page->index + 1), word = 0) {
        for (const uint32_t end = tw_older_rows(iter, page); word * 64 < end; word++) {
            if (enter_word(iter, page, word, end)) return true;
            if (!word && tw_coverage_of(filter, tw_all_terms(filter), page) == TW_NO_ROW) break;
        }
    }
    return false;
}

bool tw_refill(tkw_iter *iter, const char *call)
{
    const tkw_world *world = iter->private_.world;
    if (world && (iter->private_.changes == world->front.changes || catch_up(iter, call)) &&
        (iter->private_.advance ? iter->private_.advance(iter)
                                : iter->private_.rows || find_rows(iter)))
        return true;
    iter->entity = (tkw_entity){0, 0};
    iter->private_.world = NULL;
    iter->private_.rows = 0;
    return false;
}

/* In a stage, other threads are reading the world's cursor, so a loop moves one that nothing reads.
 * A word with few rows is not worth pointing the gates at. */
static void take_cursor(tkw_iter *iter)
{
    enum { FEW_ROWS = 2 };
    static _Thread_local tkw_cursor_ unread;
    tkw_world *world = iter->private_.world;
    if (world->guards & TW_IN_STAGE) {
        iter->private_.cursor = &unread;
        return;
    }
    tw_release_cursor(world);
    iter->private_.changes = world->front.changes;
    iter->private_.cursor = &world->front.cursor;
    if (iter->private_.page < TW_LOCAL_PAGES || tw_popcount(iter->private_.rows) <= FEW_ROWS)
        return;
    const tw_filter *filter = &iter->private_.filter;
    for (uint32_t term = 0; term < filter->all_end; term++)
        tw_point_gate(world, filter->terms[term]->columns.at[iter->private_.page],
                      iter->private_.word);
}

bool(tkw_next)(tkw_iter *iter)
{
    if (!iter->private_.rows || iter->private_.changes != iter->private_.world->front.changes) {
        if (!tw_refill(iter, "tkw_next")) return false;
        if (iter->private_.advance) return true;
        take_cursor(iter);
    }
    const uint64_t rows = iter->private_.rows;
    iter->private_.rows = rows & (rows - 1);
    iter->entity = tw_handle(iter->private_.world, iter->private_.indices[tw_lowest(rows)]);
    *iter->private_.cursor = (tkw_cursor_){tkw_bits_of_(&iter->entity), tw_lowest(rows)};

    /* The inline call knows only shared records, and this brings it here again. */
    if (tw_is_local(iter->entity)) iter->private_.changes--;
    return true;
}

tkw_entity tkw_first(tkw_iter iter)
{
    return tkw_next(&iter) ? iter.entity : (tkw_entity){0};
}

tkw_status tkw_destroy_all(tkw_world *world, const tkw_query *query)
{
    tkw_status status = tw_query_check(world, "tkw_destroy_all", query);
    if (status) return status;
    for (tkw_iter iter = tkw_iterate(world, query); !status && tkw_next(&iter);)
        status = tkw_destroy(world, iter.entity);
    return status;
}
