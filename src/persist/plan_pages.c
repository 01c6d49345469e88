/* Planning what an install does to pages. A column that has the right shape is written over, in the
 * words that may differ. Any other is made anew, in no page. */
#include "fields/own.h"
#include "persist/install.h"
#include "state/owning_leaf.h"
#include "world/keeper.h"
#include "world/page.h"

static const tw_column *shaped_like(const tw_column *column, const tw_store *store,
                                    const tw_image_column *from, uint32_t capacity)
{
    if (!column || column->store != store) return NULL; /* a reload has given it to the old type */
    if (!store->size) return column;
    if (from->dense) return column->array && column->room == capacity ? column : NULL;
    return column->cells && !memcmp(column->bits, from->bits, sizeof from->bits) ? column : NULL;
}

/* With a cell for each of its bits, if it has cells. */
static tw_column *make_column(tkw_world *world, tw_store *store, const tw_image_column *from,
                              uint32_t capacity)
{
    tw_column *column = tw_column_make(world, store, from->dense ? capacity : 0);
    if (!column || !column->cells) return column;
    if (!tw_column_reserve(world, column, from->count)) return tw_column_free(world, column), NULL;
    TW_FOR_BITS (row, from->bits, TW_PAGE_WORDS) {
        tw_cell_insert(column, row, tw_pool_take(&store->values, &world->allocator));
        tw_set(column->bits, row);
        column->count++;
    }
    return column;
}

static uint32_t words_that_may_differ(const tw_column *column, const tw_image_column *from,
                                      uint32_t page_marks)
{
    const tw_image_column *former = column->former;
    if (!former) return TW_ALL_WORDS;
    uint32_t words = tw_column_marks(column, page_marks, TW_TO_COPY);
    if (former != from && from->is_tag) return TW_ALL_WORDS;
    for (uint32_t word = 0; former != from && word < TW_PAGE_WORDS; word++)
        words |= (uint32_t)(former->leaves[word] != from->leaves[word]) << word;
    return words;
}

/* Values that own memory cost more to copy than to compare. */
static uint32_t words_that_differ(const tw_page_plan *page, const tw_column_plan *plan)
{
    const tw_lodging in = tw_lodging_of(plan->column);
    uint32_t words = plan->words;
    for (uint32_t left = words & ~page->moved; left; left &= left - 1) {
        const uint32_t word = tw_lowest(left);
        if (tw_leaf_matches(plan->from->leaves[word], &in, word,
                            plan->column->bits[word] & page->page->alive[word]))
            words &= ~(1U << word);
    }
    return words;
}

static tkw_status copy_values(tw_install_plan *plan, tw_store *store, const tw_leaf *leaf)
{
    tkw_world *world = plan->world;
    const uint32_t count = leaf ? tw_popcount(leaf->rows) : 0;
    if (!TW_RESERVE(&world->allocator, plan->copies, (size_t)plan->copies.count + count))
        return TKW_ERROR_MEMORY;
    const tkw_allocator *allocator = &world->state->recycler.allocator;
    tw_growables list;
    if (tw_leaf_shares(leaf)) tw_list_growables(&list, store->type);
    for (uint32_t i = 0; i < count; i++) {
        void *copy = tw_pool_take(&store->values, &world->allocator);
        if (!copy) return TKW_ERROR_MEMORY;
        const void *from = leaf->values + i * store->size;
        const tkw_status status = tw_leaf_shares(leaf)
                                      ? tw_items_copy_out(allocator, &list, copy, from)
                                      : tw_own_copy(allocator, store->type, copy, from);
        if (status) return tw_pool_give(&store->values, copy), status;
        TW_PUSH(plan->copies, copy);
    }
    return TKW_OK;
}

static tkw_status plan_column(tw_install_plan *plan, tw_page_plan *page,
                              const tw_image_column *from, uint32_t marks)
{
    tkw_world *world = plan->world;
    tw_store *store = world->stores.at[from->type];
    tw_column *own = store->local ? NULL : tw_column_at(store, page->index);
    tw_column_plan column = {from, own, TW_ALL_WORDS, false};
    if (shaped_like(own, store, from, page->from->capacity)) {
        column.words = words_that_may_differ(own, from, marks);
        if (store->owns) column.words = words_that_differ(page, &column);
    } else {
        column.is_new = true;
        if (!tw_store_reach_page(world, store, page->index) ||
            !(column.column = make_column(world, store, from, page->from->capacity)))
            return TKW_ERROR_MEMORY;
    }
    TW_PUSH(plan->columns, column);
    page->column_count++;

    if (store->keeper && store->keeper->expect && column.words &&
        !store->keeper->expect(world, from->count))
        return TKW_ERROR_MEMORY;
    tkw_status status = TKW_OK;
    for (uint32_t left = store->owns ? column.words : 0; left && !status; left &= left - 1)
        status = copy_values(plan, store, from->leaves[tw_lowest(left)]);
    return status;
}

/* False if memory runs out. */
static bool take_table(tkw_world *world, bool wanted, size_t size, void *table)
{
    void *block = wanted ? tw_block_take(world, size) : NULL;
    memcpy(table, (const void *)&block, sizeof block);
    return block || !wanted;
}

static bool take_tables(tkw_world *world, tw_page_plan *plan)
{
    const tw_page *page = plan->page;
    const tw_image_page *from = plan->from;
    const size_t rows = from->capacity;
    const bool resizes = rows != page->capacity;
    return take_table(world, resizes, rows * sizeof *plan->entities, (void *)&plan->entities) &&
           take_table(world, from->census && (resizes || !page->census),
                      rows * sizeof *plan->census, (void *)&plan->census) &&
           take_table(world, from->has_births && (resizes || !page->births),
                      rows * sizeof *plan->births, (void *)&plan->births) &&
           take_table(world, from->column_count > page->column_room,
                      tw_column_room(from->column_count) * sizeof(tw_column *),
                      (void *)&plan->columns);
}

/* Gives each of a page's columns its .former, if that is known. */
static void find_formers(const tw_install_plan *plan, const tw_page *page,
                         const tw_image_page *former)
{
    for (uint32_t i = 0; i < page->column_count; i++)
        page->columns[i]->former = NULL;
    for (uint32_t i = 0; former && i < former->column_count; i++) {
        tw_column *column =
            tw_column_at(plan->world->stores.at[former->columns[i]->type], page->index);
        if (column) column->former = former->columns[i];
    }
}

static bool has_same_structure(const tw_image_page *a, const tw_image_page *b)
{
    return a &&
           (a == b || (a->capacity == b->capacity && a->entities == b->entities &&
                       a->census == b->census && !memcmp(a->alive, b->alive, sizeof a->alive)));
}

static tkw_status plan_page(tw_install_plan *plan, uint32_t index)
{
    tkw_world *world = plan->world;
    const tw_image_page *from = tw_image_page_at(plan->image, index);
    tw_page *own = index < world->pages.count ? world->pages.at[index] : NULL;
    if (!own && !from) return TKW_OK;
    const uint32_t marks = tw_page_marks(world, index, TW_TO_COPY);
    const tw_image_page *former = plan->head ? tw_image_page_at(plan->head, index) : NULL;
    if (!TW_MAKE_ROOM(&world->allocator, plan->pages)) return TKW_ERROR_MEMORY;
    tw_page_plan *page = &plan->pages.at[plan->pages.count++];
    *page = (tw_page_plan){.from = from,
                           .page = own,
                           .index = index,
                           .moved = marks & TW_ALL_WORDS,
                           .first_column = plan->columns.count,
                           .restructured = !own || !from || marks & TW_STRUCTURE ||
                                           !has_same_structure(former, from)};
    plan->restructured |= page->restructured;
    if (!from) return TKW_OK;

    if (!own) {
        if (!(page->page = tw_pool_take(&world->page_pool, &world->allocator)))
            return TKW_ERROR_MEMORY;
        *page->page = (tw_page){.index = index};
        page->is_new = true;
    }
    for (uint32_t i = 0; i < from->column_count; i++)
        TW_PREFETCH(from->columns[i]);
    if (!take_tables(world, page) || !TW_RESERVE(&world->allocator, plan->columns,
                                                 (size_t)plan->columns.count + from->column_count))
        return TKW_ERROR_MEMORY;
    find_formers(plan, page->page, former);
    tkw_status status = TKW_OK;
    for (uint32_t i = 0; i < from->column_count && !status; i++)
        status = plan_column(plan, page, from->columns[i], marks);
    return status;
}

static void mark_place(const tkw_world *world, tw_record record)
{
    if (!(record.place & TW_FREE))
        tw_mark_page(world, record.place >> TW_ROW_BITS, 1U << record.place % TW_PAGE_ROWS / 64);
}

/* A row is to have another entity just where a record differs. */
static void mark_moves(const tw_install_plan *plan)
{
    const tkw_world *world = plan->world;
    const tw_record none = {TW_FREE, 0};
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, &plan->records, &buffer) {
        const tw_record was = walk.index < world->records.count ? world->records.at[walk.index]
                                                                : none,
                        next =
                            walk.index < plan->records.count ? *(const tw_record *)walk.item : none;
        if (was.place == next.place && was.generation == next.generation) continue;
        mark_place(world, was);
        mark_place(world, next);
    }
}

/* It does no harm if the plan is then dropped, and otherwise the next snapshot needs it. */
bool tw_mark_differences(const tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    if (!plan->head) tw_mark_everything(world);
    if (!tw_make_room_for_page(world, tw_image_page_end(plan->image) - 1)) return false;
    tw_reach_marks(world);
    if (plan->head) {
        mark_moves(plan);
        TW_FOR_DIFFERENCES (index, &plan->head->pages, &plan->image->pages)
            tw_mark_page(world, index, TW_COLUMN_MARKED);
    }
    return true;
}

tkw_status tw_plan_pages(tw_install_plan *plan)
{
    TW_FOR_MARKED_PAGES (index, plan->world, TW_TO_COPY) {
        const tkw_status status = plan_page(plan, index);
        if (status) return status;
    }
    return TKW_OK;
}

static void drop_columns(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    uint32_t copy = 0;
    for (uint32_t i = 0; i < plan->columns.count; i++) {
        const tw_column_plan *column = &plan->columns.at[i];
        tw_store *store = column->column->store;
        for (uint32_t left = store->owns ? column->words : 0; left; left &= left - 1) {
            const tw_leaf *leaf = column->from->leaves[tw_lowest(left)];
            for (uint32_t n = leaf ? tw_popcount(leaf->rows) : 0; n && copy < plan->copies.count;
                 n--) {
                tw_own_drop(&world->state->recycler.allocator, store->type, plan->copies.at[copy]);
                tw_pool_give(&store->values, plan->copies.at[copy++]);
            }
        }
        if (column->is_new) tw_column_free(world, column->column);
    }
}

void tw_drop_page_plans(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    drop_columns(plan);
    for (uint32_t i = 0; i < plan->pages.count; i++) {
        const tw_page_plan *page = &plan->pages.at[i];
        if (!page->from) continue;
        const size_t rows = page->from->capacity;
        tw_block_give(world, page->entities, rows * sizeof *page->entities);
        tw_block_give(world, page->census, rows * sizeof *page->census);
        tw_block_give(world, page->births, rows * sizeof *page->births);
        tw_block_give(world, (void *)page->columns,
                      tw_column_room(page->from->column_count) * sizeof(tw_column *));
        if (page->is_new) tw_pool_give(&world->page_pool, page->page);
    }
}
