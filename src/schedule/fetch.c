#include "schedule/fetch.h"

static void fetch_columns(const tw_system *system, uint32_t page)
{
    for (uint32_t i = 0; i < system->access_count; i++) {
        const tw_store *store = system->accesses[i];
        tw_prefetch_bytes(tw_column_at(store, page), sizeof(tw_column));
    }
}

static void fetch_values(const tw_system *system, const tw_page *page, bool arrays_too)
{
    for (uint32_t i = 0; i < system->access_count; i++) {
        const tw_column *column = tw_column_at(system->accesses[i], page->index);
        if (column && arrays_too && column->store->size <= TW_CACHE_LINE)
            tw_prefetch_bytes(column->array, page->end * column->store->size);
        if (column && column->cells && column->room == TW_PAGE_ROWS &&
            column->count <= 2 * TW_OWN_CELLS)
            TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS)
                TW_PREFETCH(column->cells + row);
        if (!column || !column->cells || column->room != TW_OWN_CELLS) continue;
        uint64_t order = column->order;
        for (uint32_t left = column->count; left; left--, order >>= 4)
            TW_PREFETCH(column->cells[order % TW_OWN_CELLS]);
    }
}

/* Rare values lie all over memory, and a page has too few of each type to hide the wait for them.
 * So while one system picks through a page, the columns of later ones are fetched, and then their
 * values. Where many will pick through it, they will touch most of an array between them. */
void tw_fetch_for_later_visitors(const tw_pass *pass, const tw_visit *visit, uint32_t at)
{
    enum { COLUMNS_AHEAD = 4, VALUES_AHEAD = 2, MANY = 16 };
    const uint32_t left = visit->end - at;
    if (at == visit->first && left > MANY) fetch_values(pass->visitors.at[at], visit->page, true);
    if (left > COLUMNS_AHEAD)
        fetch_columns(pass->visitors.at[at + COLUMNS_AHEAD], visit->page->index);
    if (left > VALUES_AHEAD) fetch_values(pass->visitors.at[at + VALUES_AHEAD], visit->page, false);
}

/* The processor finds a page's arrays by itself, but not the columns that lead to them. A whole
 * page is run without reading those. */
void tw_fetch_for_later_pages(const tw_pass *pass, const tw_visit *visit, const tw_system *system)
{
    if (pass->visits.at + pass->visits.count - visit <= TW_PAGES_AHEAD) return;
    for (uint64_t fresh = system->fresh_accesses; fresh; fresh &= fresh - 1)
        TW_PREFETCH(tw_column_at(system->accesses[tw_lowest(fresh)], visit[TW_PAGES_AHEAD].index));
}
