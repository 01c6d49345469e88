/* Filling the holes in homes. */
#include "world/move.h"
#include "world/split.h"

static void trim_end(const tkw_world *world, tw_page *page)
{
    uint32_t words = tw_words_for(page->end);
    while (words && !page->alive[words - 1])
        words--;
    const uint32_t end = words ? (words - 1) * 64 + tw_highest(page->alive[words - 1]) + 1 : 0;
    if (end != page->end) tw_mark_page(world, page->index, TW_RESHAPED);
    page->end = end;
}

/* Plans a row's move within its home, with all that settling knows about it. */
static bool plan_filling(tkw_world *world, tw_moves *moves, uint32_t row, tw_page *to)
{
    const tw_page *from = moves->from;
    const uint32_t to_row = tw_plan_move(world, moves, row, to);
    if (to_row == TW_NO_BIT) return false;

    /* The row's tags may not belong in this branch, and only a review would notice. */
    if (tw_is_split(to->home) && tw_test(world->needs_review.at, from->index))
        tw_ask_for_review(world, to->index);
    if (tw_is_settled(from, row)) {
        if (from->census) to->census[to_row] = from->census[row];
        return true;
    }
    if (tw_test(from->changed, row)) tw_set(to->changed, to_row);
    if (tw_test(from->waiting, row)) tw_set(to->waiting, to_row);
    tw_ask_for_review(world, to->index);
    return true;
}

/* Ranks a home's open pages from the emptiest to the fullest, in world->ranked. */
static uint32_t rank_open_pages(tkw_world *world, const tw_home *home)
{
    uint32_t count = 0;
    for (tw_page *page = home->open; page; page = page->next_open) {
        trim_end(world, page);
        const uint64_t rank = (uint64_t)page->count << 32 | (UINT32_MAX - page->index);
        world->ranked.at[count++] = (tw_ranked){rank, page};
    }
    tw_sort(world->ranked.at, count);
    return count;
}

/* The one page of a home that is not full, once it has no holes. */
static bool finish_last_page(tkw_world *world, tw_page *page)
{
    tw_home *home = page->home;
    tw_clear(world->has_holes.at, page->index);
    if (home->page_count > 1) return true;
    if (home->key && !tw_is_split(home) && page->count < TW_DISSOLVING_COUNT)
        tw_home_dissolve(world, home);
    const uint32_t capacity = tw_capacity_for(2 * (uint64_t)page->count);
    return capacity >= page->capacity || tw_page_resize(world, page, capacity);
}

/* The open pages of one home, ranked from the emptiest. */
typedef struct compaction {
    const tw_ranked *pages;
    uint32_t emptiest, end; /* those outside this range are gone or full */
    uint64_t budget;
} compaction;

/* The fullest page that is not full. */
static tw_page *page_to_fill(tkw_world *world, compaction *work)
{
    tw_page *page = work->pages[work->end - 1].item;
    while (page->count == TW_PAGE_ROWS && work->end - 1 > work->emptiest) {
        tw_clear(world->has_holes.at, page->index);
        page = work->pages[--work->end - 1].item;
    }
    return page;
}

/* Moves the emptiest page's rows, from its last, into the others' holes and then into its own. */
static bool drain(tkw_world *world, compaction *work)
{
    tw_page *from = work->pages[work->emptiest].item;
    tw_moves moves;
    tw_moves_begin(&moves, from);
    bool planned = true;
    for (uint32_t row = from->end; row-- && work->budget && planned;) {
        if (!tw_test(from->alive, row)) continue;
        tw_page *to = page_to_fill(world, work);
        if (to == from && (to->count == to->capacity || tw_first_free_row(to) > row)) break;
        planned = plan_filling(world, &moves, row, to);
        work->budget--;
    }
    const bool carried = tw_carry_out(world, &moves, false);
    trim_end(world, from);
    return planned && carried;
}

static bool compact(tkw_world *world, const tw_home *home, compaction *work)
{
    work->emptiest = 0;
    for (work->end = rank_open_pages(world, home); work->emptiest < work->end; work->emptiest++) {
        if (!drain(world, work)) return false;
        tw_page *page = work->pages[work->emptiest].item;
        if (page->count) return !work->budget || finish_last_page(world, page);
        tw_page_free(world, page);
    }
    return true;
}

bool tw_fill_holes(tkw_world *world, uint64_t budget)
{
    compaction work = {.pages = world->ranked.at, .budget = budget};
    TW_FOR_BITS (index, world->has_holes.at, world->has_holes.count) {
        const tw_page *page = world->pages.at[index];
        if (page->count == TW_PAGE_ROWS)
            tw_clear(world->has_holes.at, index);
        else if (!compact(world, page->home, &work))
            return false;
        if (!work.budget) break;
    }
    return true;
}
