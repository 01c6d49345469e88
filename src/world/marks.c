#include "world/marks.h"

#include "fields/growables.h"
#include "world/module.h"
#include "world/queue.h"

/* How often a column is asked for single rows before it is taken whole. */
enum { FEW_ASKS = 4 };

uint32_t tw_words_of_rows(const uint64_t rows[TW_PAGE_WORDS])
{
    uint32_t words = 0;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        words |= (uint32_t)(rows[word] != 0) << word;
    return words;
}

static uint32_t words_for_ask(tw_column *column, uint32_t place)
{
    if (column->asks == FEW_ASKS) return TW_ALL_WORDS;
    column->asks++;
    return 1U << place % TW_PAGE_ROWS / 64;
}

void tw_mark_value(const tkw_world *world, tw_column *column, uint32_t place)
{
    tw_mark_words(world, column, place >> TW_ROW_BITS, words_for_ask(column, place));
}

/* Batches that run side by side may only read what they look up. */
static bool may_lend(const tkw_world *world)
{
    if (!(world->guards & TW_IN_STAGE)) return true;
    const tw_queue *queue = tw_current_queue(world);
    return queue && queue->serial;
}

void tw_lend_words(const tkw_world *world, tw_column *column, uint32_t page, uint32_t words)
{
    if (!world->tracked || !may_lend(world) || !column->store->size || column->local) return;
    column->lent |= (uint16_t)words;
    tw_mark_page(world, page, TW_HAS_LOANS);
    uintptr_t *origin = &column->store->whole.at[page];
    if (*origin && column->lent == TW_ALL_WORDS) *origin |= TKW_WRITABLE_;
}

void tw_lend_value(const tkw_world *world, tw_column *column, uint32_t place)
{
    if (may_lend(world))
        tw_lend_words(world, column, place >> TW_ROW_BITS, words_for_ask(column, place));
}

static bool has_items(const tw_page *page, const tw_column *column, const tw_growables *growables,
                      uint32_t word)
{
    for (uint64_t left = column->bits[word] & page->alive[word]; left; left &= left - 1)
        if (tw_may_have_items(
                growables, tw_value_at(column, word * 64 + tw_lowest(left), column->store->size)))
            return true;
    return false;
}

/* Those of some words that can be written through pointers that last. A growable array has such a
 * pointer only while it has items, and to give it some takes a mark or a loan. */
static uint32_t lasting_words(const tw_page *page, const tw_column *column, uint32_t words)
{
    const tw_store *store = column->store;
    if (!store->always_lent || !words) return 0;
    if (store->stable || store->definition->has_copy_hook) return words;
    tw_growables growables;
    tw_list_growables(&growables, store->type);
    for (uint32_t left = words; left; left &= left - 1)
        if (!has_items(page, column, &growables, tw_lowest(left)))
            words &= ~(1U << tw_lowest(left));
    return words;
}

/* Returns whether some of its loans last. */
static bool end_loans_of(const tkw_world *world, const tw_page *page)
{
    bool lasting = false;
    for (uint32_t i = 0; i < page->column_count; i++) {
        tw_column *column = page->columns[i];
        if (!column->lent) continue;
        const uint32_t words = lasting_words(page, column, column->lent);
        lasting |= words != 0;
        if (words == column->lent) continue;
        tw_mark_words(world, column, page->index, column->lent & ~words);
        column->lent = (uint16_t)words;
        column->store->whole.at[page->index] &= ~(uintptr_t)TKW_WRITABLE_;
    }
    return lasting;
}

/* Until the marks are read again, a loan that has expired does no harm, and saves lending again. */
void tw_end_loans(tkw_world *world)
{
    world->marks_were_read = false;
    const tw_words *marks = &world->page_marks;
    for (uint32_t index = TW_LOCAL_PAGES;
         (index = tw_next_marked(marks, index, TW_HAS_LOANS)) < marks->count; index++) {
        const tw_page *page = index < world->pages.count ? world->pages.at[index] : NULL;
        if (!page || !end_loans_of(world, page)) marks->at[index] &= ~tw_for_both(TW_HAS_LOANS);
    }
}

void tw_reach_marks(tkw_world *world)
{
    TW_CALL_HOOK(world, reading_marks, world);
    while (world->page_marks.count < world->page_hashes.count)
        TW_PUSH(world->page_marks, tw_for_both(TW_ALL_PAGE_MARKS));
}

void tw_start_reading_marks(tkw_world *world)
{
    tw_reach_marks(world);
    world->tracked = world->marks_were_read = true;
}

uint32_t tw_next_marked_page(const tkw_world *world, tw_purpose purpose, uint32_t from)
{
    const uint32_t index = tw_next_marked(&world->page_marks, TW_MAX(from, TW_LOCAL_PAGES),
                                          (uint64_t)TW_ALL_PAGE_MARKS << purpose);
    return index < world->page_marks.count ? index : TW_NO_BIT;
}

void tw_clear_marks(tkw_world *world, uint32_t page, tw_purpose purpose)
{
    const uint32_t marks = tw_page_marks(world, page, purpose);
    world->page_marks.at[page] &= ~((uint64_t)(TW_ALL_PAGE_MARKS & ~TW_HAS_LOANS) << purpose);
    const tw_page *own = page < world->pages.count ? world->pages.at[page] : NULL;
    for (uint32_t i = 0; own && i < own->column_count; i++) {
        tw_column *column = own->columns[i];
        if (column->store->always_lent) {
            column->lent |= (uint16_t)lasting_words(
                own, column, tw_column_marks(column, marks, purpose) & ~(uint32_t)column->lent);
            if (column->lent) tw_mark_page(world, page, TW_HAS_LOANS);
        }
        if (!(column->marks | column->asks)) continue;
        column->marks &= ~((uint32_t)TW_ALL_WORDS << purpose / 2);
        column->asks = 0;
        column->quick = NULL;
    }
}
