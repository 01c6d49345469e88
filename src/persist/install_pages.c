/* Carrying out the plans for pages. Nothing here can fail. */
#include "fields/own.h"
#include "persist/install.h"
#include "world/keeper.h"
#include "world/page.h"

/* A column's own .store is another while a reload changes its type. */
static tw_store *store_of(const tkw_world *world, const tw_column *column)
{
    return world->stores.at[column->store->index];
}

/* Tells a keeper that has an index of the values in some words. */
static void tell_keeper(tkw_world *world, const tw_page *page, const tw_column *column,
                        uint32_t words, bool placed)
{
    const tw_store *store = column->store;
    for (words = store->keeper && store->keeper->expect ? words : 0; words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        for (uint64_t left = column->bits[word] & page->alive[word]; left; left &= left - 1) {
            const uint32_t row = word * 64 + tw_lowest(left);
            (placed ? store->keeper->placed
                    : store->keeper->gone)(world, store, tw_handle(world, page->entities[row]),
                                           tw_value_at(column, row, store->size));
        }
    }
}

static void end_values(tkw_world *world, const tw_page *page, const tw_column *column,
                       uint32_t words)
{
    const tw_store *store = column->store;
    tell_keeper(world, page, column, words, false);
    for (words = store->owns ? words : 0; words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        for (uint64_t left = column->bits[word] & page->alive[word]; left; left &= left - 1)
            tw_own_drop(&world->state->recycler.allocator, store->type,
                        tw_value_at(column, word * 64 + tw_lowest(left), store->size));
    }
}

/* Leaves a page with no list of columns. Those that are to be written over stay in their stores. */
static void clear_page(const tw_install_plan *plan, const tw_page_plan *own)
{
    tkw_world *world = plan->world;
    tw_page *page = own->page;
    TW_FOR_BITS (row, page->alive, page->census && own->restructured ? TW_PAGE_WORDS : 0)
        if (tw_is_settled(page, row)) tw_census_leave(world, page, row);

    for (uint32_t i = 0; i < page->column_count; i++)
        page->columns[i]->former = NULL;
    for (uint32_t i = 0; i < own->column_count; i++) {
        const tw_column_plan *column = &plan->columns.at[own->first_column + i];
        if (column->is_new) continue;
        end_values(world, page, column->column, column->words);
        column->column->former = (tw_image_column *)(uintptr_t)column->from;
    }
    for (; page->column_count; page->column_count--) {
        tw_column *column = page->columns[page->column_count - 1];
        tw_store *store = store_of(world, column);
        if (store->size) store->whole.at[page->index] = 0;
        if (column->former) continue;
        end_values(world, page, column, TW_ALL_WORDS);
        store->columns.at[page->index] = NULL;
        tw_clear(store->pages.at, page->index);
        tw_column_free(world, column);
    }
    world->alive -= page->count;
}

void tw_clear_pages(const tw_install_plan *plan)
{
    for (uint32_t i = plan->pages.count; i-- > 0;)
        clear_page(plan, &plan->pages.at[i]);
}

/* `table` is the address of one of a page's. It gets `fresh`, if that is given or it is not wanted.
 */
static void replace_table(tkw_world *world, void *table, size_t size, void *fresh, bool wanted)
{
    if (wanted && !fresh) return;
    void *old;
    memcpy((void *)&old, table, sizeof old);
    tw_block_give(world, old, size);
    memcpy(table, (const void *)&fresh, sizeof fresh);
}

static void replace_tables(tkw_world *world, const tw_page_plan *plan)
{
    tw_page *page = plan->page;
    const tw_image_page *from = plan->from;
    const size_t rows = page->capacity;
    replace_table(world, (void *)&page->entities, rows * sizeof *page->entities, plan->entities,
                  from);
    replace_table(world, (void *)&page->census, rows * sizeof *page->census, plan->census,
                  from && from->census);
    replace_table(world, (void *)&page->births, rows * sizeof *page->births, plan->births,
                  from && from->has_births);
    replace_table(world, (void *)&page->columns, page->column_room * sizeof(tw_column *),
                  (void *)plan->columns, from);
    if (plan->columns) page->column_room = tw_column_room(plan->column_count);
}

static void fill_rows(const tw_page_plan *plan)
{
    tw_page *page = plan->page;
    const tw_image_page *from = plan->from;
    page->capacity = from->capacity;
    page->end = from->end;
    page->free_words = TW_ALL_WORDS;
    memcpy(page->alive, from->alive, sizeof page->alive);
    memcpy(page->changed, from->changed, sizeof page->changed);
    memcpy(page->waiting, from->waiting, sizeof page->waiting);
    if (!plan->restructured) return;
    page->count = tw_count_set(page->alive, TW_PAGE_WORDS);
    if (plan->entities && page->count < page->end)
        memset(page->entities, 0, page->end * sizeof *page->entities);
    const size_t size = sizeof *page->entities;
    tw_leaves_copy_out(
        from->entities->leaves,
        &(tw_lodging){.array = (unsigned char *)page->entities, .size = size, .stride = size},
        plan->entities ? TW_ALL_WORDS : plan->moved);
}

/* Returns the next of the plan's copies. */
static void *const *fill_column(tkw_world *world, tw_page *page, const tw_column_plan *plan,
                                void *const *copy)
{
    tw_column *column = plan->column;
    tw_store *store = column->store;
    const tw_image_column *from = plan->from;
    if (column->local)
        tw_list_local_column(page, column);
    else
        store->columns.at[page->index] = page->columns[page->column_count++] = column;
    column->quick = NULL;
    column->count = from->count;
    memcpy(column->bits, from->bits, sizeof column->bits);
    if (!store->size) memcpy(column->flipped, from->flipped, sizeof column->flipped);
    (column->count ? tw_set : tw_clear)(store->pages.at, page->index);
    tw_mark_words(world, column, page->index, plan->words);
    if (column->lent) tw_mark_page(world, page->index, TW_HAS_LOANS);

    const tw_lodging to = tw_lodging_of(column);
    if (store->size && !store->owns) tw_leaves_copy_out(from->leaves, &to, plan->words);
    for (uint32_t words = store->owns ? plan->words : 0; words; words &= words - 1) {
        const uint32_t word = tw_lowest(words);
        for (uint64_t left = column->bits[word] & page->alive[word]; left;
             left &= left - 1, copy++) {
            tw_copy(tw_lodged_at(&to, word * 64 + tw_lowest(left)), *copy, store->size);
            tw_pool_give(&store->values, *copy);
        }
    }
    return copy;
}

static void fetch_column(const tw_column_plan *plan)
{
    tw_prefetch_bytes(plan->from, sizeof *plan->from);
    tw_prefetch_bytes(plan->column, offsetof(tw_column, flipped));
}

void tw_fill_pages(const tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    void *const *copy = plan->copies.at;
    for (uint32_t i = 0; i < plan->pages.count; i++) {
        const tw_page_plan *own = &plan->pages.at[i];
        if (i + 1 < plan->pages.count) {
            tw_prefetch_bytes(own[1].from, sizeof *own->from);
            tw_prefetch_bytes(own[1].page, offsetof(tw_page, first_spawn));
        }
        replace_tables(world, own);
        world->pages.at[own->index] = own->from ? own->page : NULL;
        (own->from ? tw_set : tw_clear)(world->used.at, own->index);
        tw_mark_page(world, own->index, TW_RESHAPED);
        if (!own->from) {
            tw_pool_give(&world->page_pool, own->page);
            continue;
        }
        fill_rows(own);
        world->alive += own->page->count;
        for (uint32_t at = own->first_column; at < own->first_column + own->column_count; at++) {
            if (at + 1 < plan->columns.count) fetch_column(&plan->columns.at[at + 1]);
            copy = fill_column(world, own->page, &plan->columns.at[at], copy);
        }
    }
}

static void join_census(tkw_world *world, tw_page *page, const tw_image_column *keys)
{
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++) {
        const tw_leaf *leaf = keys->leaves[word];
        const uint64_t *key = leaf ? (const void *)leaf->values : NULL;
        for (uint64_t left = leaf ? leaf->rows : 0; left; left &= left - 1)
            tw_census_join(world, page, word * 64 + tw_lowest(left), *key++);
    }
}

void tw_finish_pages(const tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    for (uint32_t i = 0; i < plan->pages.count; i++) {
        const tw_page_plan *own = &plan->pages.at[i];
        if (!own->from) continue;
        if (own->from->census && own->restructured)
            join_census(world, own->page, own->from->census);
        for (uint32_t at = 0; at < own->column_count; at++) {
            const tw_column_plan *column = &plan->columns.at[own->first_column + at];
            tell_keeper(world, own->page, column->column, column->words, true);
        }
        if (own->page->home && !tw_test(world->needs_purge.at, own->index))
            tw_page_publish(own->page);
    }

    /* Every row is older than any loop that begins from now on. */
    TW_FOR_BITS (index, world->needs_purge.at, world->needs_purge.count) {
        const tw_page *page = world->pages.at[index];
        if (page->births) memset(page->births, 0, page->end * sizeof *page->births);
    }
}
