#include "world/settle.h"

#include "world/move.h"
#include "world/page.h"
#include "world/report.h"
#include "world/spare.h"
#include "world/split.h"
#include "world/throwaway.h"

/* A page that needs it is reviewed once in this many steps. A row moves at the second review after
 * its set last changed, so effects that come and go never move at all. */
enum { REVIEW_PERIOD = 16 };
#define REVIEW_PATTERN 0x0001000100010001U

/* See is_worth_moving. */
enum { ROWS_PER_CHANGE = 128, PATIENCE = 32 };

enum { BASE_BUDGET = 4096, ADOPTION_COUNT = TW_PAGE_ROWS / 2 };

/* Some rows of a page, and the keys of their sets. */
typedef struct row_keys {
    uint64_t rows[TW_PAGE_WORDS];
    uint32_t count;
    bool alike;      /* then `common` is every row's key */
    uint64_t common; /* the share of the components that they all have */
    uint64_t rest[TW_PAGE_ROWS];
} row_keys;

static void add_column_keys(row_keys *keys, const tw_column *column)
{
    uint64_t some = 0, lacking = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        some |= keys->rows[word] & column->bits[word];
        lacking |= keys->rows[word] & ~column->bits[word];
    }
    const uint64_t key = column->store->key;
    if (!lacking) keys->common += key;
    if (!lacking || !some) return;

    if (keys->alike) memset(keys->rest, 0, sizeof keys->rest);
    keys->alike = false;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        for (uint64_t rows = keys->rows[word] & column->bits[word]; rows; rows &= rows - 1)
            keys->rest[word * 64 + tw_lowest(rows)] += key;
}

static void find_keys(row_keys *keys, const tw_page *page)
{
    keys->count = tw_count_set(keys->rows, TW_PAGE_WORDS);
    keys->alike = true;
    keys->common = TW_EMPTY_SET_KEY;
    for (uint32_t i = 0; keys->count && i < page->column_count; i++)
        if (page->columns[i]->store->key) add_column_keys(keys, page->columns[i]);
}

static uint64_t key_of(const row_keys *keys, uint32_t row)
{
    const uint64_t key = keys->alike ? keys->common : keys->common + keys->rest[row];
    return key ? key : 1;
}

static bool tidy_columns(tkw_world *world, tw_page *page)
{
    bool done = true;
    tw_set(world->touched.at, page->index);
    for (uint32_t i = page->column_count; i-- > 0;) {
        page->columns[i]->quick = NULL;
        if (!page->columns[i]->count)
            tw_column_detach(world, page, i);
        else
            done &= tw_column_reshape(world, page, page->columns[i]);
    }
    return done;
}

/* A page whose rows all belong in one home joins it as it is. */
static bool adopt(tkw_world *world, tw_page *page, tw_home *home)
{
    tw_block_give(world, page->census, page->capacity * sizeof *page->census);
    page->census = NULL;
    memset(page->waiting, 0, sizeof page->waiting);
    if (page->home != home) tw_home_take_page(world, home, page);
    tw_clear(world->newborn.at, page->index);
    if (page->count < TW_PAGE_ROWS) tw_set(world->has_holes.at, page->index);
    return tidy_columns(world, page);
}

static bool plan_homecoming(tkw_world *world, tw_moves *moves, uint32_t row, tw_home *home,
                            uint64_t key)
{
    tw_page *to = home->open;
    if (TW_UNLIKELY(!to))
        to = tw_page_create(world, home, home->page_count ? TW_PAGE_ROWS : TW_SMALLEST_PAGE);
    if (TW_UNLIKELY(!to)) return false;
    const uint32_t to_row = tw_plan_move(world, moves, row, to);
    if (to_row == TW_NO_BIT) return false;
    if (home->shared) tw_census_join(world, to, to_row, key);
    return true;
}

static bool plan_homecomings(tkw_world *world, tw_moves *moves, const row_keys *keys,
                             uint64_t *budget)
{
    tw_page *page = moves->from;
    uint16_t rows[TW_PAGE_ROWS];
    const uint32_t count = tw_list_bits(keys->rows, TW_PAGE_WORDS, rows);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = key_of(keys, rows[i]);
        tw_home *home = tw_map_get(&world->homes, key);
        if (!home) home = tw_home_for(world, key, keys->alike && !i ? count : 1, page, rows[i]);
        if (!home) return false;
        home = tw_branch_for(home, page->index, rows[i]);
        if (home == page->home) {
            tw_clear(page->waiting, rows[i]);
            if (home->shared) tw_census_join(world, page, rows[i], key);
        } else if (*budget && plan_homecoming(world, moves, rows[i], home, key)) {
            --*budget;
        } else {
            tw_home_free_if_empty(world, home);
            return !*budget;
        }
    }
    return true;
}

static bool send_rows_home(tkw_world *world, tw_page *page, const row_keys *keys, uint64_t *budget)
{
    if (!keys->count) return true;
    if (keys->alike && keys->count == page->count && page->count >= ADOPTION_COUNT) {
        tw_home *home = tw_home_for(world, key_of(keys, 0), page->count, page, 0);
        if (!home) return false;
        home = tw_branch_for(home, page->index, tw_next_set(page->alive, TW_PAGE_WORDS, 0));
        uint64_t strays[TW_PAGE_WORDS];
        if (!tw_find_strays(home, page, false, strays)) return adopt(world, page, home);
    }
    tw_moves moves;
    tw_moves_begin(&moves, page);
    const bool planned = plan_homecomings(world, &moves, keys, budget);
    return tw_carry_out(world, &moves, true) && planned;
}

static bool house_newborns(tkw_world *world, row_keys *keys, tw_held_columns *held)
{
    uint64_t unlimited = UINT64_MAX;
    TW_FOR_BITS (index, world->newborn.at, world->newborn.count) {
        tw_page *page = world->pages.at[index];
        tw_note_common_types(page);
        memcpy(keys->rows, page->alive, sizeof keys->rows);
        find_keys(keys, page);
        if (!send_rows_home(world, page, keys, &unlimited)) return false;
        if (page->home) continue;
        if (TW_UNLIKELY(tw_is_mixed_burst(world, page)))
            tw_free_mixed_page(world, page, held);
        else
            tw_page_free(world, page);
    }
    return true;
}

/* Begins a new period for the page's tags. Returns whether any was flipped in the last. */
static bool forget_flips(const tw_page *page)
{
    uint64_t some = 0;
    for (uint32_t i = 0; i < page->column_count; i++) {
        tw_column *column = page->columns[i];
        for (uint32_t word = 0; !column->store->size && word < TW_PAGE_WORDS; word++) {
            some |= column->flipped[word];
            column->flipped[word] = 0;
        }
    }
    return some != 0;
}

/* Where many rows keep changing, loops gather whatever is moved, and most of those that would move
 * are about to change again. So they wait, but for one review in several. */
static bool is_worth_moving(const tkw_world *world, const tw_page *page)
{
    return ROWS_PER_CHANGE * tw_count_set(page->changed, TW_PAGE_WORDS) <= TW_PAGE_ROWS ||
           (world->settles / REVIEW_PERIOD + page->index / REVIEW_PERIOD) % PATIENCE == 0;
}

/* The page keeps its `needs_review` bit for as long as any of its rows is unsettled. */
static bool review(tkw_world *world, tw_page *page, row_keys *keys, bool at_once, uint64_t *budget)
{
    const uint64_t moves = at_once || is_worth_moving(world, page) ? UINT64_MAX : 0;
    tw_mark_page(world, page->index, TW_RESHAPED);
    bool unsettled = tw_find_strays(page->home, page, !at_once, keys->rows);
    unsettled |= forget_flips(page);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        page->waiting[word] |= page->changed[word];
        keys->rows[word] = (keys->rows[word] | (page->waiting[word] & moves)) &
                           (at_once ? UINT64_MAX : ~page->changed[word]);
        page->changed[word] = 0;
    }
    find_keys(keys, page);
    world->needs_survey = true;
    if (!send_rows_home(world, page, keys, budget) || !tidy_columns(world, page)) return false;
    if (!unsettled && tw_next_set(page->waiting, TW_PAGE_WORDS, 0) == TW_NO_BIT) {
        tw_clear(world->needs_review.at, page->index);
        world->layout += world->clusters.count > 0;
    }
    return true;
}

static bool review_pages(tkw_world *world, row_keys *keys, bool at_once, uint64_t budget)
{
    const uint64_t due = at_once ? UINT64_MAX : REVIEW_PATTERN << world->settles % REVIEW_PERIOD;
    for (uint32_t word = 0; word < world->needs_review.count; word++)
        for (uint64_t pages = world->needs_review.at[word] & due; pages; pages &= pages - 1) {
            if (at_once && !budget) return true;
            if (!review(world, world->pages.at[word * 64 + tw_lowest(pages)], keys, at_once,
                        &budget))
                return false;
        }
    return true;
}

static bool has_any(const tw_words *pages)
{
    return tw_next_set(pages->at, pages->count, 0) != TW_NO_BIT;
}

/* All at once, it still goes in rounds, so that the pages that one empties serve the next. Tags are
 * surveyed only between waves of moves. */
static bool move_rows(tkw_world *world, bool at_once, uint64_t newborns)
{
    const uint64_t budget =
        BASE_BUDGET + (at_once ? world->alive / 32 : world->alive / 256 + 2 * newborns);
    TW_FOR_BITS (index, world->needs_purge.at, world->needs_purge.count) {
        tw_page_purge(world, world->pages.at[index]);
        world->needs_survey = true;
    }
    world->needs_survey |= newborns > 0;
    row_keys keys;
    tw_held_columns held = {0};
    const bool housed = house_newborns(world, &keys, &held);
    if (TW_UNLIKELY(held.at)) tw_return_columns(world, &held);
    if (!housed) return false;
    const bool surveys =
        at_once ? !has_any(&world->needs_review) : world->settles % REVIEW_PERIOD == 0;
    if (surveys && (world->needs_survey || has_any(&world->needs_review)) && !tw_survey(world))
        return false;
    return review_pages(world, &keys, at_once, budget) &&
           tw_fill_holes(world, at_once ? UINT64_MAX : budget);
}

static bool settle(tkw_world *world, bool at_once)
{
    const uint64_t newborns = world->spawns - world->spawns_at_settle;
    world->spawns_at_settle = world->spawns;
    world->last_newborns = newborns;
    world->lent_bytes = 0;
    world->nursery = NULL;
    world->homes_changed = true;
    const bool done = move_rows(world, at_once, newborns);
    TW_FOR_BITS (index, world->touched.at, world->touched.count) {
        if (world->pages.at[index]->home) tw_page_publish(world->pages.at[index]);
        tw_clear(world->touched.at, index);
        tw_mark_page(world, index, TW_RESHAPED);
    }
    if (TW_UNLIKELY(world->locals.has_untidy)) tw_tidy_locals(world);
    if (TW_UNLIKELY(tw_has_spare(world))) tw_shed_spare(world);
    return done;
}

static void end_iterators(tkw_world *world)
{
    if (TW_UNLIKELY(world->throwaways)) tw_throwaways_free(world, &world->throwaways);
    if (TW_UNLIKELY(world->marks_were_read)) tw_end_loans(world);
    if (TW_UNLIKELY(world->locals.first_ended)) tw_reuse_local_rows(world);
    world->settles++;
    world->iterator_epoch++;
    world->front.changes++;
    world->idle_changes++;
}

static bool has_work(const tkw_world *world)
{
    return world->needs_survey || has_any(&world->needs_review) || has_any(&world->has_holes);
}

void tw_settle_some(tkw_world *world)
{
    const bool rested = world->rested_at == tw_contents_version(world) &&
                        world->spawns == world->spawns_at_settle && !world->last_newborns &&
                        !world->lent_bytes;
    end_iterators(world);
    if (!rested && !settle(world, false))
        tw_fail_step(
            world, TKW_ERROR_MEMORY,
            "tkw_step: out of memory while settling; the rest is put off to the next step");
    else if (rested || !has_work(world))
        world->rested_at = tw_contents_version(world);
}

tkw_status tkw_settle(tkw_world *world)
{
    const tkw_status status = tw_refuse_in_callback(world, "tkw_settle");
    if (status) return status;
    end_iterators(world);

    /* Founding, splitting or dissolving a home leaves rows to be moved in another round. */
    do {
        if (!settle(world, true))
            return tw_fail(world, TKW_ERROR_MEMORY,
                           "tkw_settle: out of memory; the world is whole, but not yet settled");
    } while (has_work(world));
    return TKW_OK;
}
