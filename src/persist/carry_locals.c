/* Carrying local values to the rows that an install gives their entities. A page in which any row
 * changes has its local columns made anew. Each value's next page is such a one too. */
#include "base/hash.h"
#include "persist/install_local.h"
#include "world/page.h"

static bool is_remade(const tw_page_plan *page)
{
    return !page->from || page->moved || page->entities;
}

/* An image may say that a page is purged, or give its dead rows to others. */
static void purge(tkw_world *world, tw_page *page)
{
    uint64_t dead[TW_PAGE_WORDS];
    for (uint32_t word = 0; word < TW_PAGE_WORDS; word++)
        dead[word] = ~page->alive[word];
    for (tw_column *column = page->locals; column; column = column->next_local)
        tw_column_erase_rows(world, column, page->index, dead, TW_ALL_WORDS, false);
}

/* NULL if memory runs out. */
static tw_column *column_for(tw_install_plan *plan, const tw_column *like, uint32_t page)
{
    tkw_world *world = plan->world;
    const uint64_t key = tw_hash_word(0, (uint64_t)page << 32 | like->store->index) | 1;
    const tw_slot *slot = tw_map_find(&plan->carried_places, key);
    if (slot) return plan->carried.at[slot->pair[0]].column;
    if (!tw_map_reserve(&plan->carried_places, &world->allocator, 1) ||
        !TW_MAKE_ROOM(&world->allocator, plan->carried) ||
        !tw_store_reach_page(world, like->store, page))
        return NULL;
    const uint32_t rows = like->array ? tw_image_page_at(plan->image, page)->capacity : 0;
    tw_column *column = tw_column_make(world, like->store, rows);
    if (!column) return NULL;
    tw_map_put(&plan->carried_places, key)->pair[0] = plan->carried.count;
    TW_PUSH(plan->carried, ((tw_carried_column){column, page}));
    return column;
}

/* A stable value stays where it is. Any other is copied, and owns nothing until the plan is carried
 * out. */
static bool carry_value(tkw_world *world, tw_column *to, uint32_t row, void *value)
{
    tw_store *store = to->store;
    if (to->cells) {
        void *cell = store->stable ? value : tw_pool_take(&store->values, &world->allocator);
        if (cell && (to->count < to->room || tw_cells_grow(world, to))) {
            tw_cell_insert(to, row, cell);
        } else {
            if (cell && !store->stable) tw_pool_give(&store->values, cell);
            return false;
        }
    }
    tw_set(to->bits, row);
    to->count++;
    if (value && !store->stable) tw_copy(tw_value_at(to, row, store->size), value, store->size);
    return true;
}

static bool carry_column(tw_install_plan *plan, const tw_page_plan *from, const tw_column *column)
{
    tw_column *to = NULL;
    uint32_t to_page = TW_NO_PAGE;
    TW_FOR_BITS (row, column->bits, TW_PAGE_WORDS) {
        const uint32_t place = from->moved >> row / 64 & 1
                                   ? tw_image_record(plan->image, from->page->entities[row])->place
                                   : from->index << TW_ROW_BITS | row;
        if (place >> TW_ROW_BITS != to_page)
            to = column_for(plan, column, to_page = place >> TW_ROW_BITS);
        if (!to || !carry_value(plan->world, to, place % TW_PAGE_ROWS,
                                tw_value_at(column, row, column->store->size)))
            return false;
    }
    return true;
}

bool tw_plan_locals(tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->pages.count; i++) {
        const tw_page_plan *page = &plan->pages.at[i];
        if (!page->page->locals) continue;
        purge(plan->world, page->page);
        for (const tw_column *column = is_remade(page) ? page->page->locals : NULL; column;
             column = column->next_local)
            if (!carry_column(plan, page, column)) return false;
    }
    return true;
}

void tw_drop_local_plans(tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->carried.count; i++) {
        tw_column *column = plan->carried.at[i].column;
        if (column->store->stable) column->count = 0;
        tw_column_free(plan->world, column);
    }
}

void tw_clear_locals(const tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->pages.count; i++)
        if (is_remade(&plan->pages.at[i]))
            tw_free_local_columns(plan->world, plan->pages.at[i].page, true);
}

void tw_place_locals(const tw_install_plan *plan)
{
    for (uint32_t i = 0; i < plan->carried.count; i++) {
        const tw_carried_column *carried = &plan->carried.at[i];
        tw_list_local_column(plan->world->pages.at[carried->page], carried->column);
        tw_note_untidy(plan->world, carried->page);
    }
}
