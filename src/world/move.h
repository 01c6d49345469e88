/* Moving rows, which only settling does. Rows of one page are first given their new places, and
 * then carried there column by column. */
#ifndef TW_WORLD_MOVE_H
#define TW_WORLD_MOVE_H

#include "world/page.h"

typedef struct tw_moves {
    tw_page *from;
    uint64_t rows[TW_PAGE_WORDS];
    uint32_t words;                /* a bit for each word of `rows` that is not zero */
    uint32_t places[TW_PAGE_ROWS]; /* by row */
} tw_moves;

static inline void tw_moves_begin(tw_moves *moves, tw_page *from)
{
    moves->from = from;
    moves->words = 0;
    memset(moves->rows, 0, sizeof moves->rows);
}

/* The page must not be full. */
static inline uint32_t tw_first_free_row(tw_page *page)
{
    while (TW_UNLIKELY(page->alive[tw_lowest(page->free_words)] == UINT64_MAX))
        page->free_words &= page->free_words - 1;
    const uint32_t word = tw_lowest(page->free_words);
    return word * 64 + tw_lowest(~page->alive[word]);
}

/* Gives a row that is in no census the first free row of `to`, which is not full and may be its
 * own page. It is marked as settled there. Returns the new row, or TW_NO_BIT if memory runs out. */
static inline uint32_t tw_plan_move(tkw_world *world, tw_moves *moves, uint32_t row, tw_page *to)
{
    if (TW_UNLIKELY(to->count == to->capacity) && !tw_page_resize(world, to, 2 * to->capacity))
        return TW_NO_BIT;
    const uint32_t to_row = tw_first_free_row(to);
    tw_row_occupy(world, to, to_row, moves->from->entities[row]);
    to->free_words &= ~((uint32_t)(to->alive[to_row / 64] == UINT64_MAX) << to_row / 64);
    if (TW_UNLIKELY(to->count == TW_PAGE_ROWS)) tw_home_close(to);
    tw_set(world->touched.at, to->index);
    tw_set(moves->rows, row);
    moves->words |= 1U << row / 64;
    moves->places[row] = to->index << TW_ROW_BITS | to_row;
    return to_row;
}

/* `going_home` says that the rows' components are the ones that their new pages are for. If memory
 * runs out, every row stays where it was. */
bool tw_carry_out(tkw_world *world, const tw_moves *moves, bool going_home);

/* Fills holes from the emptiest pages, with at most `budget` moves. */
bool tw_fill_holes(tkw_world *world, uint64_t budget);

#endif
