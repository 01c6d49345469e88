/* Marked pages are often far apart, and each leads through several cache misses in turn. So a group
 * of them is fetched level by level before it is captured, and the misses of one level overlap. */
#include "persist/capture.h"
#include "world/page.h"

enum { MOST_COLUMNS = 8, MOST_WORDS = 2, MOST_BYTES = 512 };

static void fetch_page(const tw_page *page, const tw_image_page *copy)
{
    tw_prefetch_bytes(page, offsetof(tw_page, first_spawn));
    tw_prefetch_bytes(copy, sizeof *copy + sizeof(tw_image_column *));
}

static void fetch_lists(const tw_page *page, const tw_image_page *copy)
{
    TW_PREFETCH(page->columns);
    TW_PREFETCH(copy->entities);
}

/* The two may have other columns by now, which only makes the fetch useless. */
static uint32_t columns_in(const tw_page *page, const tw_image_page *copy)
{
    return TW_MIN(TW_MIN(page->column_count, copy->column_count), (uint32_t)MOST_COLUMNS);
}

static void fetch_marks(const tw_page *page, const tw_image_page *copy)
{
    for (uint32_t i = 0; i < columns_in(page, copy); i++)
        TW_PREFETCH(&page->columns[i]->marks);
}

static void fetch_columns(const tw_page *page, const tw_image_page *copy)
{
    for (uint32_t i = 0; i < columns_in(page, copy); i++) {
        const tw_column *column = page->columns[i];
        if (!tw_column_marks(column, 0, TW_TO_COPY)) continue;
        tw_prefetch_bytes(column, offsetof(tw_column, flipped));
        tw_prefetch_bytes(copy->columns[i], sizeof(tw_image_column));
    }
}

/* The processor follows longer runs by itself. */
static void fetch_leaves(const tw_page *page, const tw_image_page *copy)
{
    for (uint32_t i = 0; i < columns_in(page, copy); i++) {
        const tw_column *column = page->columns[i];
        const tw_image_column *kept = copy->columns[i];
        const uint32_t words = tw_column_marks(column, 0, TW_TO_COPY);
        if (!words || tw_popcount(words) > MOST_WORDS || !kept || kept->is_tag) continue;
        const size_t whole = (size_t)column->store->size * 64, bytes = TW_MIN(whole, MOST_BYTES);
        tw_prefetch_bytes(kept->leaves[tw_lowest(words)], sizeof(tw_leaf) + bytes);
        if (column->array) tw_prefetch_bytes(column->array + tw_lowest(words) * whole, bytes);
    }
}

TW_INLINE void fetch_level(const tw_page_group *group,
                           void (*fetch)(const tw_page *, const tw_image_page *))
{
    for (uint32_t i = 0; i < group->count; i++)
        if (group->pages[i] && group->copies[i]) fetch(group->pages[i], group->copies[i]);
}

void tw_fetch_pages(const tw_page_group *group)
{
    fetch_level(group, fetch_page);
    fetch_level(group, fetch_lists);
    fetch_level(group, fetch_marks);
    fetch_level(group, fetch_columns);
    fetch_level(group, fetch_leaves);
}
