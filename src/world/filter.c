#include "world/filter.h"

#include "base/hash.h"
#include "fields/describe.h"
#include "world/side.h"
#include "world/store.h"

bool tw_filter_lists(const tw_filter *filter, uint32_t from, uint32_t to, const tw_store *store)
{
    for (uint32_t term = from; term < to; term++)
        if (filter->terms[term] == store) return true;
    return false;
}

uint64_t tw_filter_hash(const tw_filter *filter)
{
    uint64_t sum = 0;
    for (uint32_t term = 0; term < filter->none_end; term++)
        sum += tw_hash_word(filter->terms[term]->name_hash,
                            (uint64_t)(term >= filter->all_end) + (term >= filter->any_end));
    return sum;
}

typedef struct filter_builder {
    tkw_world *world;
    const char *call;
    tkw_status (*find)(tkw_world *, const char *, const tkw_type *, tw_store **);
    tw_filter *filter;
    tkw_status status;
    uint8_t end;
    int missing; /* types that are not registered */
} filter_builder;

static uint8_t add_terms(filter_builder *builder, const tkw_types *types)
{
    const uint32_t start = builder->end;
    for (int i = 0; i < TKW_MAX_TYPES && types->items[i] && !builder->status; i++) {
        tw_store *store;
        builder->status = builder->find(builder->world, builder->call, types->items[i], &store);
        if (store && store->sources) store = store->sources;
        builder->filter->local_too |= store ? store->local : types->items[i]->local;
        if (!store)
            builder->missing++;
        else if (!builder->status && !tw_filter_lists(builder->filter, start, builder->end, store))
            builder->filter->terms[builder->end++] = store;
    }
    return builder->end;
}

static void build_filter(filter_builder *builder, const tkw_query *query)
{
    static const tkw_query everything;
    if (!query) query = &everything;
    tw_filter *filter = builder->filter;
    filter->hidden = query->disabled_too ? NULL : builder->world->disabled;
    filter->local_only = query->local_only;
    filter->local_too = query->local_too || query->local_only;
    filter->all_end = add_terms(builder, &query->all);
    const bool lacks_required = builder->missing > 0;
    filter->any_end = add_terms(builder, &query->any);
    filter->none_end = add_terms(builder, &query->none);
    filter->impossible = builder->status || lacks_required ||
                         (query->any.items[0] && filter->any_end == filter->all_end);
}

bool tw_filter_resolve(tkw_world *world, const char *call, const tkw_query *query,
                       tw_filter *filter)
{
    filter_builder builder = {
        .world = world, .call = call, .find = tw_find_store, .filter = filter};
    build_filter(&builder, query);
    if (tw_check_read(world, call, NULL, filter->local_too)) return filter->impossible = true;
    filter->local_too |= tw_on_local_side(world);
    return builder.status || !builder.missing;
}

tkw_status tw_query_check(tkw_world *world, const char *call, const tkw_query *query)
{
    tw_filter filter;
    filter_builder builder = {
        .world = world, .call = call, .find = tw_find_store, .filter = &filter};
    build_filter(&builder, query);
    return builder.status ? builder.status : tw_check_read(world, call, NULL, filter.local_too);
}

tkw_status tw_filter_register(tkw_world *world, const char *call, const tkw_query *query,
                              tw_filter *filter)
{
    *filter = (tw_filter){0};
    filter_builder builder = {
        .world = world, .call = call, .find = tw_need_store, .filter = filter};
    build_filter(&builder, query);
    return builder.status;
}

bool tw_filter_add(tw_filter *filter, tw_filter_list list, tw_store *store)
{
    const uint8_t bounds[] = {0, filter->all_end, filter->any_end, filter->none_end};
    if (tw_filter_lists(filter, bounds[list], bounds[list + 1], store)) return true;
    if (filter->none_end == TW_LENGTH(filter->terms)) return false;
    for (uint32_t term = filter->none_end; term > bounds[list + 1]; term--)
        filter->terms[term] = filter->terms[term - 1];
    filter->terms[bounds[list + 1]] = store;
    if (list == TW_REQUIRED) filter->all_end++;
    if (list != TW_EXCLUDED) filter->any_end++;
    filter->none_end++;
    return true;
}

static uint64_t pages_with(const tw_store *store, uint32_t word)
{
    return word < store->pages.count ? store->pages.at[word] : 0;
}

uint64_t tw_candidate_pages(const tkw_world *world, const tw_filter *filter, uint32_t word)
{
    if (filter->impossible || !tw_filter_reaches(filter, word * 64)) return 0;
    uint64_t pages = word < TW_LOCAL_PAGES / 64 ? world->locals.pages[word] : world->used.at[word];
    for (uint32_t term = 0; term < filter->all_end; term++)
        pages &= pages_with(filter->terms[term], word);
    uint64_t any = filter->any_end == filter->all_end ? UINT64_MAX : 0;
    for (uint32_t term = filter->all_end; term < filter->any_end; term++)
        any |= pages_with(filter->terms[term], word);
    return pages & any;
}

tw_page *tw_next_page(const tkw_world *world, const tw_filter *filter, uint32_t from)
{
    from = TW_MAX(from, tw_first_word(filter) * 64);
    uint64_t wanted = ~(tw_bit(from) - 1);
    for (uint32_t word = from / 64; word < world->used.count; word++, wanted = UINT64_MAX) {
        const uint64_t pages = tw_candidate_pages(world, filter, word) & wanted;
        if (pages) return world->pages.at[word * 64 + tw_lowest(pages)];
    }
    return NULL;
}

TW_INLINE void keep_rows(uint64_t *restrict rows, const uint64_t *restrict bits, uint32_t count,
                         uint64_t flip)
{
    for (uint32_t word = 0; word < count; word++)
        rows[word] &= bits[word] ^ flip;
}

/* Matches `count` words of a page, from `first`. Where a page has no dead rows, a column's count
 * can show that every row has it, and its bits need not be fetched. */
TW_INLINE void match_words(const tw_filter *filter, const tw_page *page, uint32_t first,
                           uint32_t count, uint64_t *restrict rows)
{
    const uint32_t index = page->index, whole = page->count == page->end ? page->count : UINT32_MAX;
    memcpy(rows, page->alive + first, count * sizeof *rows);
    for (uint32_t term = 0; term < filter->all_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], index);
        if (!column)
            memset(rows, 0, count * sizeof *rows);
        else if (column->count != whole)
            keep_rows(rows, column->bits + first, count, 0);
    }
    for (uint32_t term = filter->any_end; term < filter->none_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], index);
        if (column) keep_rows(rows, column->bits + first, count, UINT64_MAX);
    }
    const tw_column *hidden = filter->hidden ? tw_column_at(filter->hidden, index) : NULL;
    if (hidden) keep_rows(rows, hidden->bits + first, count, UINT64_MAX);
    if (filter->all_end == filter->any_end) return;

    uint64_t any[TW_PAGE_WORDS];
    memset(any, 0, count * sizeof *any);
    for (uint32_t term = filter->all_end; term < filter->any_end; term++) {
        const tw_column *column = tw_column_at(filter->terms[term], index);
        for (uint32_t word = 0; column && word < count; word++)
            any[word] |= column->bits[first + word];
    }
    keep_rows(rows, any, count, 0);
}

void tw_match_page(const tw_filter *filter, const tw_page *page, uint64_t rows[TW_PAGE_WORDS])
{
    match_words(filter, page, 0, TW_PAGE_WORDS, rows);
}

uint64_t tw_match_word(const tw_filter *filter, const tw_page *page, uint32_t word)
{
    uint64_t rows;
    match_words(filter, page, word, 1, &rows);
    return rows;
}

bool tw_match_row(const tw_filter *filter, uint32_t page, uint32_t row, const tw_store *without)
{
    if (!tw_filter_reaches(filter, page)) return false;
    bool any = filter->any_end == filter->all_end;
    for (uint32_t term = 0; term < filter->none_end; term++) {
        const bool has = filter->terms[term] != without && tw_holds(filter->terms[term], page, row);
        if (term < filter->all_end ? !has : term >= filter->any_end && has) return false;
        any |= has && term >= filter->all_end;
    }
    return any;
}

void tw_fetch_entities(const tkw_world *world, const tw_filter *filter, const uint32_t *indices,
                       uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        TW_PREFETCH(&world->records.at[indices[i]]);
    for (uint32_t i = 0; i < count; i++)
        tw_fetch_values(filter, world->records.at[indices[i]].place);
}

size_t tw_filter_count(const tkw_world *world, const tw_filter *filter)
{
    if (filter->impossible) return 0;
    if (!filter->none_end && !(filter->hidden && filter->hidden->columns.count))
        return (size_t)(filter->local_only ? 0 : world->alive) +
               (filter->local_too ? world->locals.alive : 0);

    size_t count = 0;
    uint64_t rows[TW_PAGE_WORDS];
    TW_FOR_PAGES (page, world, filter) {
        if (tw_matches_whole_page(filter, page)) {
            count += page->count;
        } else {
            tw_match_page(filter, page, rows);
            count += tw_count_set(rows, TW_PAGE_WORDS);
        }
    }
    return count;
}
