/* Filters: queries in one world's terms, matched against pages and rows. */
#ifndef TW_WORLD_FILTER_H
#define TW_WORLD_FILTER_H

#include "world/world.h"

/* For a read: registers nothing. Returns false if a type is not registered yet, so that the filter
 * must be made again once one is. A faulty query is logged, and matches nothing. */
bool tw_filter_resolve(tkw_world *world, const char *call, const tkw_query *query,
                       tw_filter *filter);

/* Matches the entities that have a type, enabled or not. */
static inline tw_filter tw_holders_of(tw_store *store, bool local_too)
{
    return (tw_filter){
        .terms = {store}, .all_end = 1, .any_end = 1, .none_end = 1, .local_too = local_too};
}

/* Whether a filter matches entities on a page's side. */
static inline bool tw_filter_reaches(const tw_filter *filter, uint32_t page)
{
    return TW_LIKELY(page >= TW_LOCAL_PAGES) ? !filter->local_only : filter->local_too;
}

/* The first word of pages that can hold a match. */
static inline uint32_t tw_first_word(const tw_filter *filter)
{
    return filter->local_too ? 0 : TW_LOCAL_PAGES / 64;
}

/* Logs and returns a query's fault, if it has one. */
tkw_status tw_query_check(tkw_world *world, const char *call, const tkw_query *query);

/* For a filter that lasts: registers its types. Whether it may be .local_too is for the caller to
 * check. */
tkw_status tw_filter_register(tkw_world *world, const char *call, const tkw_query *query,
                              tw_filter *filter);

typedef enum tw_filter_list { TW_REQUIRED, TW_ALTERNATIVE, TW_EXCLUDED } tw_filter_list;

/* Adds to one of a filter's lists, unless it is there. False if there is no room. */
bool tw_filter_add(tw_filter *filter, tw_filter_list list, tw_store *store);

static inline bool tw_filter_require(tw_filter *filter, tw_store *store)
{
    return tw_filter_add(filter, TW_REQUIRED, store);
}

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

typedef enum tw_coverage { TW_NO_ROW, TW_SOME_ROWS, TW_EVERY_ROW } tw_coverage;

static inline uint64_t tw_all_terms(const tw_filter *filter)
{
    return tw_bit(filter->none_end) - 1;
}

/* What the counts alone show of a candidate page. `terms` has a bit for each term to look at, and
 * may leave out only required ones. TW_EVERY_ROW also says that the page has no holes. */
TW_INLINE tw_coverage tw_coverage_of(const tw_filter *filter, uint64_t terms, const tw_page *page)
{
    const uint32_t count = page->count;
    if (TW_UNLIKELY(count != page->end || !count)) return count ? TW_SOME_ROWS : TW_NO_ROW;
    const tw_column *hidden = filter->hidden ? tw_column_at(filter->hidden, page->index) : NULL;
    if (TW_UNLIKELY(hidden) && hidden->count == count) return TW_NO_ROW;
    bool every = !hidden || !hidden->count, any = filter->all_end == filter->any_end;
    for (; terms; terms &= terms - 1) {
        const uint32_t term = tw_lowest(terms);
        const tw_column *column = tw_column_at(filter->terms[term], page->index);
        const uint32_t having = column ? column->count : 0;
        if (term < filter->all_end)
            every &= having == count;
        else if (term < filter->any_end)
            any |= having == count;
        else if (having == count)
            return TW_NO_ROW;
        else
            every &= !having;
    }
    return every && any ? TW_EVERY_ROW : TW_SOME_ROWS;
}

static inline bool tw_matches_whole_page(const tw_filter *filter, const tw_page *page)
{
    return tw_coverage_of(filter, tw_all_terms(filter), page) == TW_EVERY_ROW;
}

/* Starts the cache misses of getting the required components at a place, which may be a free one.
 * It leaves out those that are not in whole arrays. */
TW_INLINE void tw_fetch_values(const tw_filter *filter, uint32_t place)
{
    for (uint32_t term = 0; term < filter->all_end; term++) {
        const tw_store *store = filter->terms[term];
        const uint32_t page = place >> TW_ROW_BITS;
        if (page < store->whole.count && store->whole.at[page])
            TW_PREFETCH(tw_whole_value(store, place));
    }
}

/* The same for some shared entities, by index, so that their misses overlap. */
void tw_fetch_entities(const tkw_world *world, const tw_filter *filter, const uint32_t *indices,
                       uint32_t count);

size_t tw_filter_count(const tkw_world *world, const tw_filter *filter);
tkw_iter tw_filter_iterate(tkw_world *world, const tw_filter *filter);

/* A loop over something else. `advance` sets .entity, or returns false at the end. */
tkw_iter tw_custom_iterate(tkw_world *world, bool (*advance)(tkw_iter *), void *source);

#endif
