/* Filters: queries in one world's terms, matched against pages and rows. */
#ifndef TW_WORLD_FILTER_H
#define TW_WORLD_FILTER_H

#include "world/world.h"

/* For a read: registers nothing. Returns false if a type is not registered yet, so that the filter
 * must be made again once one is. A faulty query is logged, and matches nothing. */
bool tw_filter_resolve(tkw_world *world, const char *call, const tkw_query *query,
                       tw_filter *filter);

/* Logs and returns a query's fault, if it has one. */
tkw_status tw_query_check(tkw_world *world, const char *call, const tkw_query *query);

/* For a filter that lasts: registers its types. */
tkw_status tw_filter_register(tkw_world *world, const char *call, const tkw_query *query,
                              tw_filter *filter);

/* Adds to the `all` terms. False if there is no room. */
bool tw_filter_require(tw_filter *filter, tw_store *store);

bool tw_filter_lists(const tw_filter *filter, uint32_t from, uint32_t to, const tw_store *store);

/* By the names of its terms, in whatever order they were listed. */
uint64_t tw_filter_hash(const tw_filter *filter);

/* Of the 64 pages in one word, those that may hold a match. */
uint64_t tw_candidate_pages(const tkw_world *world, const tw_filter *filter, uint32_t word);

/* The first such page at or after an index, or NULL. */
tw_page *tw_next_page(const tkw_world *world, const tw_filter *filter, uint32_t from);

#define TW_FOR_PAGES(page, world, filter)                        \
    for (tw_page *page = tw_next_page(world, filter, 0); (page); \
         (page) = tw_next_page(world, filter, (page)->index + 1))

void tw_match_page(const tw_filter *filter, const tw_page *page, uint64_t rows[TW_PAGE_WORDS]);
uint64_t tw_match_word(const tw_filter *filter, const tw_page *page, uint32_t word);

/* Whether a live row would match if it lacked `without`, which may be NULL, and were enabled. */
bool tw_match_row(const tw_filter *filter, uint32_t page, uint32_t row, const tw_store *without);

/* Whether the counts alone show that a candidate page has no holes, and that every row matches. */
static inline bool tw_matches_whole_page(const tw_filter *filter, const tw_page *page)
{
    const tw_column *hidden = filter->hidden ? tw_column_at(filter->hidden, page->index) : NULL;
    if (page->count != page->end || (hidden && hidden->count)) return false;
    for (uint32_t term = 0; term < filter->all_end; term++)
        if (filter->terms[term]->columns.at[page->index]->count != page->count) return false;
    if (TW_LIKELY(filter->all_end == filter->none_end)) return true;

    bool any = filter->all_end == filter->any_end;
    for (uint32_t term = filter->all_end; term < filter->none_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], page->index);
        if (!column || !column->count) continue;
        if (term >= filter->any_end) return false;
        any |= column->count == page->count;
    }
    return any;
}

/* Starts the cache misses of getting the required components of some live entities, by index, so
 * that they overlap. */
void tw_fetch_entities(const tkw_world *world, const tw_filter *filter, const uint32_t *indices,
                       uint32_t count);

size_t tw_filter_count(const tkw_world *world, const tw_filter *filter);
tkw_iter tw_filter_iterate(tkw_world *world, const tw_filter *filter);

/* A loop over something else. `advance` sets .entity, or returns false at the end. */
tkw_iter tw_custom_iterate(tkw_world *world, bool (*advance)(tkw_iter *), void *source);

#endif
