/* Marks: where storage may have been written since it was last copied into a snapshot, and since it
 * was last hashed. They go by *word*: the 64 rows that one word of a page's bitsets stands for.
 *
 * The library marks what it writes. A pointer that it gives to the program can be written through
 * at any time until it expires, so that word is *lent* until then, and counts as marked throughout.
 *
 * Nothing is marked in a world that has never been copied or hashed, where everything counts as
 * marked and lent. */
#ifndef TW_WORLD_MARKS_H
#define TW_WORLD_MARKS_H

#include "world/world.h"

/* A page's marks. Below these is a bit for each word in which an entity has come, gone or moved. */
enum {
    TW_COLUMN_MARKED = 1 << TW_PAGE_WORDS, /* one of its columns has marks of its own */
    TW_RESHAPED = 2 << TW_PAGE_WORDS,      /* its bitsets or its columns' shapes may have changed */
    TW_HAS_LOANS = 4 << TW_PAGE_WORDS,     /* only the end of the loans clears this */
    TW_STRUCTURE = TW_ALL_WORDS | TW_RESHAPED,
    TW_ALL_PAGE_MARKS = TW_STRUCTURE | TW_COLUMN_MARKED | TW_HAS_LOANS,
};

enum { TW_RECORDS_PER_GROUP = 64 };

/* A page that the marks do not reach counts as having them all. */
static inline void tw_mark_page(const tkw_world *world, uint32_t page, uint32_t marks)
{
    if (TW_UNLIKELY(page < world->page_marks.count))
        world->page_marks.at[page] |= tw_for_both(marks);
}

/* An entity has come to a row, or left it. */
static inline void tw_mark_row(const tkw_world *world, const tw_page *page, uint32_t row)
{
    if (TW_LIKELY(!world->tracked)) return;
    tw_mark_page(world, page->index, 1U << row / 64);
    tw_mark_group(&world->record_tracker, page->entities[row] / TW_RECORDS_PER_GROUP);
}

/* A bit for each word that some rows lie in. */
static inline uint32_t tw_words_of_range(uint32_t first, uint32_t count)
{
    return (2U << (first + count - 1) / 64) - (1U << first / 64);
}

uint32_t tw_words_of_rows(const uint64_t rows[TW_PAGE_WORDS]);

/* A worker may call it for a page that it is visiting. */
static inline void tw_mark_words(const tkw_world *world, tw_column *column, uint32_t page,
                                 uint32_t words)
{
    column->marks |= words << TW_PAGE_WORDS | words;
    tw_mark_page(world, page, TW_COLUMN_MARKED);
}

/* Whether a column can be written with no further mark. */
static inline bool tw_is_all_marked(const tkw_world *world, const tw_column *column)
{
    return TW_LIKELY(!world->tracked) || column->marks == UINT32_MAX;
}

/* These two mark or lend one row's word at first. A column that is asked again and again is marked
 * or lent whole, which opens its quick paths. */
void tw_mark_value(const tkw_world *world, tw_column *column, uint32_t place);
void tw_lend_value(const tkw_world *world, tw_column *column, uint32_t place);

void tw_lend_words(const tkw_world *world, tw_column *column, uint32_t page, uint32_t words);

/* tw_value_of, for a value that may be written until the next settle. In a stage it is read-only,
 * unless the system is .serial. */
static inline void *tw_value_to_write(const tkw_world *world, tkw_entity entity,
                                      const tw_store *store)
{
    if (!tw_is_alive(world, entity)) return NULL;
    const uint32_t place = tw_place_of(world, entity.index);
    tw_column *column = tw_holding(store, place);
    if (!column) return NULL;
    if (TW_UNLIKELY(world->tracked) && !column->local) tw_lend_value(world, column, place);
    return tw_value_at(column, place % TW_PAGE_ROWS, store->size);
}

/* For a live entity's value, if it has one, that is written now through an address found earlier.
 */
static inline void tw_mark_value_of(const tkw_world *world, uint32_t entity, const tw_store *store)
{
    const uint32_t place = tw_place_of(world, entity);
    tw_column *column = tw_column_at(store, place >> TW_ROW_BITS);
    if (column) tw_mark_words(world, column, place >> TW_ROW_BITS, 1U << place % TW_PAGE_ROWS / 64);
}

/* Every pointer but those that last has expired. */
void tw_end_loans(tkw_world *world);

/* For a change that marks nothing itself. */
static inline void tw_mark_everything(tkw_world *world)
{
    world->page_marks.count = 0;
}

/* ---- For those that read the marks ---- */

/* Has the marks reach every page that the world has room for. */
void tw_reach_marks(tkw_world *world);

/* The same, for one that is going to clear them. */
void tw_start_reading_marks(tkw_world *world);

/* The first page at or after `from` that has marks for a purpose, or TW_NO_BIT. */
uint32_t tw_next_marked_page(const tkw_world *world, tw_purpose purpose, uint32_t from);

#define TW_FOR_MARKED_PAGES(index, world, purpose)                                      \
    for (uint32_t index = tw_next_marked_page(world, purpose, 0); (index) != TW_NO_BIT; \
         (index) = tw_next_marked_page(world, purpose, (index) + 1))

static inline uint32_t tw_page_marks(const tkw_world *world, uint32_t page, tw_purpose purpose)
{
    return (uint32_t)(world->page_marks.at[page] >> purpose) & TW_ALL_PAGE_MARKS;
}

/* The words of a column that are marked or lent, given its page's marks. */
static inline uint32_t tw_column_marks(const tw_column *column, uint32_t page_marks,
                                       tw_purpose purpose)
{
    return (column->marks >> purpose / 2 | column->lent | page_marks) & TW_ALL_WORDS;
}

/* Clears the marks of a page, which may have gone, and those of its columns. */
void tw_clear_marks(tkw_world *world, uint32_t page, tw_purpose purpose);

#endif
