#include "persist/drafts.h"

#include "fields/own.h"
#include "state/migrate.h"
#include "world/column.h"
#include "world/report.h"

/* Goes through the rows that have a store's type, dead ones too. Start with zeros. */
typedef struct holder_walk {
    uint32_t page, next_row;
    tw_column *column;
    uint32_t row;
    tkw_entity entity; /* no entity if the row is dead */
} holder_walk;

static tw_column *column_at(const tw_drafts *drafts, uint32_t page)
{
    tw_column *column = drafts->store->columns.at[page];
    return column && (column->local || !drafts->only_local) ? column : NULL;
}

static bool next_holder(const tw_drafts *drafts, holder_walk *walk)
{
    for (; walk->page < drafts->store->columns.count; walk->page++, walk->next_row = 0) {
        walk->column = column_at(drafts, walk->page);
        if (!walk->column || walk->next_row == TW_PAGE_ROWS) continue;
        walk->row = tw_next_set(walk->column->bits, TW_PAGE_WORDS, walk->next_row);
        if (walk->row == TW_NO_BIT) continue;
        const tw_page *page = drafts->world->pages.at[walk->page];
        walk->entity = tw_test(page->alive, walk->row)
                           ? tw_handle(drafts->world, page->entities[walk->row])
                           : (tkw_entity){0, 0};
        walk->next_row = walk->row + 1;
        return true;
    }
    return false;
}

bool tw_drafts_need_cells(const tw_drafts *drafts)
{
    tkw_world *world = drafts->world;
    for (uint32_t page = 0; page < drafts->store->columns.count; page++) {
        tw_column *column = column_at(drafts, page);
        if (column && !tw_column_to_cells(world, world->pages.at[page], column)) return false;
    }
    return true;
}

tkw_status tw_drafts_make(tw_drafts *drafts, const char *call, const tkw_type *type, tw_pool *pool)
{
    tkw_world *world = drafts->world;
    const tw_store *store = drafts->store;
    for (holder_walk walk = {0}; store->size && next_holder(drafts, &walk);) {
        void *draft = TW_MAKE_ROOM(&world->allocator, drafts->all)
                          ? tw_pool_take(pool, &world->allocator)
                          : NULL;
        if (!draft) return tw_fail_memory(world, call, store->type);
        const tkw_old_value old = {store->type, tw_value_at(walk.column, walk.row, store->size)};
        const tkw_status status = walk.entity.index ? tw_migrate(world, &world->allocator, type,
                                                                 draft, &old, false, walk.entity)
                                                    : TKW_OK;
        if (status) return status;
        TW_PUSH(drafts->all, draft);
    }
    return TKW_OK;
}

void tw_drafts_drop(tw_drafts *drafts, const tkw_type *type)
{
    holder_walk walk = {0};
    for (uint32_t i = 0; i < drafts->all.count && next_holder(drafts, &walk); i++)
        if (walk.entity.index && tw_type_owns(type))
            tw_own_drop(&drafts->world->allocator, type, drafts->all.at[i]);
    TW_RELEASE(&drafts->world->allocator, drafts->all);
}

void tw_drafts_use(tw_drafts *drafts, const tkw_type *old, bool in_place)
{
    holder_walk walk = {0};
    const bool owns = tw_type_owns(old);
    for (uint32_t i = 0; i < drafts->all.count && next_holder(drafts, &walk); i++) {
        void *value = tw_value_at(walk.column, walk.row, old->size);
        if (walk.entity.index && owns) tw_own_drop(&drafts->world->allocator, old, value);
        if (!in_place)
            walk.column->cells[tw_cell_index(walk.column, walk.row)] = drafts->all.at[i];
        else if (walk.entity.index)
            memcpy(value, drafts->all.at[i], old->size);
    }
    TW_RELEASE(&drafts->world->allocator, drafts->all);
}
