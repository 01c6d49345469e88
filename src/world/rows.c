#include "world/rows.h"

#include "fields/describe.h"
#include "world/page.h"

/* Fills an array with one value, by copying what has been filled so far. */
static void repeat_value(unsigned char *to, const void *value, size_t size, size_t count)
{
    tw_copy(to, value, size);
    for (size_t done = 1; done < count; done *= 2)
        memcpy(to + done * size, to, TW_MIN(done, count - done) * size);
}

static void fill_rows(const tw_column *column, const tw_rows_change *change, const uint64_t *rows)
{
    const size_t size = change->store->size;
    const unsigned char *values = change->values ? change->values : change->store->type->defaults;
    for (uint32_t first = tw_next_set(rows, TW_PAGE_WORDS, 0), end; first != TW_NO_BIT;
         first = tw_next_set(rows, TW_PAGE_WORDS, end)) {
        end = TW_MIN(tw_next_clear(rows, TW_PAGE_WORDS, first), TW_PAGE_ROWS);
        unsigned char *to = column->array + first * size;
        if (!values)
            memset(to, 0, (end - first) * size);
        else if (change->stride)
            memcpy(to, values + (first - change->first) * size, (end - first) * size);
        else
            repeat_value(to, values, size, end - first);
    }
}

static void mark_rows(tkw_world *world, tw_page *page, tw_column *column, const uint64_t *rows)
{
    uint64_t *marks = tw_marks_for(page, column);
    world->front.changes++;
    tw_mark_words(world, column, page->index, tw_words_of_rows(rows));
    if (!marks) return;
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        marks[word] |= rows[word];
    tw_ask_for_review(world, page->index);
}

static bool put_rows(tkw_world *world, const tw_rows_change *change, const uint64_t *rows)
{
    tw_page *page = change->page;
    tw_column *column = tw_column_at(change->store, page->index);
    if (!column)
        column =
            tw_column_attach_for(world, page, change->store, tw_next_set(rows, TW_PAGE_WORDS, 0));
    if (!column || column->cells) return false;

    uint64_t gaining[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        gaining[word] = rows[word] & ~column->bits[word];
        column->bits[word] |= rows[word];
    }
    tw_mark_words(world, column, page->index, tw_words_of_rows(rows));
    if (column->array) fill_rows(column, change, change->operation == TW_SET ? rows : gaining);
    const uint32_t gained = tw_count_set(gaining, TW_PAGE_WORDS);
    if (!gained) return true;
    tw_column_gain(world, column, page->index, gained);
    mark_rows(world, page, column, gaining);
    return true;
}

static void take_rows(tkw_world *world, const tw_rows_change *change, uint64_t *rows)
{
    tw_column *column = tw_column_at(change->store, change->page->index);
    uint64_t some = 0;
    for (uint32_t word = 0; column && word < TW_PAGE_WORDS; word++)
        some |= rows[word] &= column->bits[word];
    if (!some) return;
    tw_column_erase_rows(world, column, change->page->index, rows, TW_ALL_WORDS, false);
    mark_rows(world, change->page, column, rows);
}

bool tw_change_rows(tkw_world *world, const tw_rows_change *change)
{
    const tw_operation operation = change->operation;
    const tw_page *page = change->page;
    if ((operation != TW_SET && operation != TW_ADD && operation != TW_REMOVE) || world->guards ||
        change->store->reactive || change->store->sources || (page->census && change->store->key))
        return false;
    uint64_t rows[TW_PAGE_WORDS] = {0}, some = 0;
    tw_set_range(rows, change->first, change->first + change->count);
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        some |= rows[word] &= page->alive[word];
    if (!some) return true;
    if (operation != TW_REMOVE) return put_rows(world, change, rows);
    take_rows(world, change, rows);
    return true;
}
