#include "world/local.h"

#include "world/page.h"
#include "world/report.h"
#include "world/store.h"

_Static_assert(TW_LOCAL_PAGES *TW_PAGE_ROWS == TKW_MAX_LOCAL_ENTITIES, "each has a row of its own");

/* From now on, a shared value that is set must be checked for local entities. */
static void guard_holders(tkw_world *world)
{
    for (uint32_t i = 0; i < world->stores.count; i++)
        if (world->stores.at[i]->holds_entities)
            tw_store_update_reactive(world, world->stores.at[i]);
}

static bool add_row(tkw_world *world)
{
    tw_locals *locals = &world->locals;
    const uint32_t place = locals->records.count;
    if (!TW_MAKE_ROOM(&world->allocator, locals->records) ||
        !TW_MAKE_ROOM(&world->allocator, locals->births) ||
        (place % TW_PAGE_ROWS == 0 && !tw_local_page_create(world, place >> TW_ROW_BITS)))
        return false;
    TW_PUSH(locals->records, ((tw_record){TW_FREE, 1}));
    TW_PUSH(locals->births, 0);
    locals->first_free = place + 1;
    if (!place) guard_holders(world);
    return true;
}

tkw_entity tw_make_local_entity(tkw_world *world, const char *call)
{
    const tkw_entity none = {0, 0};
    tw_locals *locals = &world->locals;
    if (!locals->first_free && locals->records.count == TKW_MAX_LOCAL_ENTITIES)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: a world holds at most %d local entities, with those destroyed since "
                       "its last step",
                       call, TKW_MAX_LOCAL_ENTITIES),
               none;
    if (!locals->first_free && !add_row(world)) return tw_fail_memory(world, call, NULL), none;

    const uint32_t place = locals->first_free - 1, row = place % TW_PAGE_ROWS;
    tw_record *record = &locals->records.at[place];
    locals->first_free = record->place & ~TW_FREE;
    record->place = place;
    locals->births.at[place] = ++locals->spawns;
    locals->alive++;

    tw_page *page = world->pages.at[place >> TW_ROW_BITS];
    page->entities[row] = TW_FIRST_LOCAL + place;
    tw_set(page->alive, row);
    page->count++;
    page->end = TW_MAX(page->end, row + 1);
    return (tkw_entity){TW_FIRST_LOCAL + place, record->generation};
}

void tw_end_local_entity(tkw_world *world, tkw_entity entity)
{
    tw_locals *locals = &world->locals;
    const uint32_t place = entity.index - TW_FIRST_LOCAL, row = place % TW_PAGE_ROWS;
    tw_page *page = world->pages.at[place >> TW_ROW_BITS];
    for (tw_column *column = page->locals; column; column = column->next_local)
        if (tw_test(column->bits, row)) tw_column_erase(world, column, page->index, row);
    tw_clear(page->alive, row);
    page->count--;
    locals->alive--;
    world->front.changes++;

    /* As with a shared one, a slot whose generation has run out is never used again. */
    tw_record *record = &locals->records.at[place];
    record->place = TW_FREE;
    if (record->generation == UINT32_MAX) return;
    *record = (tw_record){TW_FREE | locals->first_ended, record->generation + 1};
    locals->first_ended = place + 1;
}

void tw_reuse_local_rows(tkw_world *world)
{
    tw_locals *locals = &world->locals;
    while (locals->first_ended) {
        const uint32_t ended = locals->first_ended;
        tw_record *record = &locals->records.at[ended - 1];
        locals->first_ended = record->place & ~TW_FREE;
        record->place = TW_FREE | locals->first_free;
        locals->first_free = ended;
    }
}

uint64_t tw_older_local_rows(const tkw_world *world, const tw_page *page, uint32_t word,
                             uint64_t rows, uint64_t spawns)
{
    if (world->locals.spawns == spawns) return rows;
    const uint64_t *births = world->locals.births.at + ((page->index << TW_ROW_BITS) + word * 64);
    for (uint64_t left = rows; left; left &= left - 1)
        if (births[tw_lowest(left)] > spawns) rows &= ~tw_bit(tw_lowest(left));
    return rows;
}

void tw_list_local_column(tw_page *page, tw_column *column)
{
    column->next_local = page->locals;
    page->locals = column->store->columns.at[page->index] = column;
    (column->count ? tw_set : tw_clear)(column->store->pages.at, page->index);
}

/* `link` is what points to it in its page's list. */
static void free_column(tkw_world *world, const tw_page *page, tw_column **link)
{
    tw_column *column = *link;
    *link = column->next_local;
    column->store->columns.at[page->index] = NULL;
    tw_clear(column->store->pages.at, page->index);
    tw_column_free(world, column);
}

void tw_free_local_columns(tkw_world *world, tw_page *page, bool keep_stable)
{
    while (page->locals) {
        if (keep_stable && page->locals->store->stable) page->locals->count = 0;
        free_column(world, page, &page->locals);
    }
}

/* A column that cannot be reshaped, for want of memory, is only slower. */
void tw_tidy_locals(tkw_world *world)
{
    const tw_words *untidy = &world->locals.untidy;
    world->locals.has_untidy = false;
    TW_FOR_BITS (index, untidy->at, untidy->count) {
        tw_page *page = world->pages.at[index];
        tw_clear(untidy->at, index);
        if (!page) continue;
        for (tw_column **link = &page->locals; *link;) {
            if (!(*link)->count) {
                free_column(world, page, link);
                continue;
            }
            (void)tw_column_reshape(world, page, *link);
            link = &(*link)->next_local;
        }
    }
}

void tw_locals_release(tkw_world *world)
{
    TW_RELEASE(&world->allocator, world->locals.records);
    TW_RELEASE(&world->allocator, world->locals.births);
    TW_RELEASE(&world->allocator, world->locals.untidy);
}
