/* Spawning many entities at once. The values go into rows that no entity has yet, which can be
 * undone if memory runs out. Only then are the handles issued. */
#include "world/bulk.h"

#include "fields/describe.h"
#include "fields/own.h"
#include "world/change.h"
#include "world/entity.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"
#include "world/side.h"
#include "world/store.h"
#include "world/watch.h"

static const void *value_for(const tw_supply *supply, size_t entity)
{
    return supply->values ? (const unsigned char *)supply->values + entity * supply->stride : NULL;
}

static uint32_t rows_for(const tw_page *page, size_t wanted)
{
    return (uint32_t)TW_MIN(page->capacity - page->end, wanted);
}

static bool fill_column(tkw_world *world, tw_page *page, const tw_supply *supply, uint32_t rows,
                        size_t first)
{
    tw_store *store = supply->store;
    const unsigned char *values = value_for(supply, first);
    const size_t size = store->size;
    tw_column *column = tw_column_at(store, page->index);
    const bool dense = page->home ? store->key || store->local
                       : size <= TW_SMALL_VALUE
                           ? store->common_in_newborns || rows > page->capacity / 16
                           : rows > page->capacity / 2;
    if (!column) column = tw_column_attach(world, page, store, dense);
    if (!column || !tw_column_reserve(world, column, rows)) return false;

    if (!column->cells && (values ? supply->stride : !store->type->defaults)) {
        if (size && values) memcpy(column->array + page->end * size, values, rows * size);
        if (size && !values) memset(column->array + page->end * size, 0, rows * size);
        tw_set_range(column->bits, page->end, page->end + rows);
        tw_column_gain(world, column, page->index, rows);
        return true;
    }
    for (uint32_t i = 0; i < rows; i++) {
        void *value = tw_column_insert(world, column, page->index, page->end + i);
        if (values)
            tw_copy(value, values + i * supply->stride, size);
        else
            tw_fill_defaults(value, store->type);
    }
    return true;
}

static bool attach_marks(tkw_world *world, tw_page *page, const tw_store *store)
{
    if (!store->marking_listeners) return true;
    TW_FOR_ROSTER (const tw_listener, listener, store->listeners) {
        tw_store *mark = listener->mark;
        if (mark && !tw_column_at(mark, page->index) && !tw_column_attach(world, page, mark, false))
            return false;
    }
    return true;
}

static bool supplies(const tw_bulk *spawn, const tw_store *store)
{
    for (uint32_t i = 0; i < spawn->supply_count; i++)
        if (spawn->supplies[i].store == store) return true;
    return false;
}

static tw_home *branch_of(tw_home *home, const tw_bulk *spawn)
{
    for (tw_home *branch = home ? home->branches : NULL; branch;) {
        const bool fits = supplies(spawn, branch->tag) != branch->lacks;
        if (fits) home = branch;
        branch = fits ? branch->branches : branch->next_branch;
    }
    return home;
}

static tw_home *root_home_of(tkw_world *world, const tw_bulk *spawn)
{
    uint64_t key = TW_EMPTY_SET_KEY;
    for (uint32_t i = 0; i < spawn->supply_count; i++)
        key += spawn->supplies[i].store->key;
    if (!spawn->homeward || !key) return NULL;
    return spawn->count < TW_FOUNDING_COUNT ? tw_map_get(&world->homes, key)
                                            : tw_home_for(world, key, TW_FOUNDING_COUNT, NULL, 0);
}

/* Only rows past a page's end are taken. A loop may still come to a hole, and until the page is
 * purged the columns still have bits there. */
static tw_page *page_with_room(const tkw_world *world, const tw_home *home)
{
    tw_page *page = home ? home->filling : world->nursery;
    if (home && !page)
        for (page = home->open; page && page->end == page->capacity;)
            page = page->next_open;
    return page && page->end < page->capacity ? page : NULL;
}

static bool note_births(tkw_world *world, tw_page *page)
{
    if (!page->home || page->births) return true;
    page->births = tw_block_take(world, page->capacity * sizeof *page->births);
    if (!page->births) return false;
    memset(page->births, 0, page->end * sizeof *page->births);
    tw_set(world->needs_purge.at, page->index); /* so that the next settle frees them */
    world->front.changes++;
    tw_mark_page(world, page->index, TW_RESHAPED);
    tw_page_withdraw(page);
    return true;
}

static bool fill_pages(tkw_world *world, tw_bulk *spawn)
{
    tw_home *home = branch_of(root_home_of(world, spawn), spawn);
    tw_page **link = &spawn->pages, *page = page_with_room(world, home);
    for (size_t done = 0; done < spawn->count; page = NULL) {
        const size_t left = spawn->count - done;
        if (!page) page = tw_create_spawning_page(world, home, left);
        if (!page && home) tw_home_free_if_empty(world, home);
        if (!page) return false;
        *link = page;
        link = &page->next_filled;
        *link = NULL;
        if (!note_births(world, page)) return false;

        const uint32_t rows = rows_for(page, left);
        for (uint32_t i = 0; i < spawn->supply_count; i++)
            if (!fill_column(world, page, &spawn->supplies[i], rows, done) ||
                !attach_marks(world, page, spawn->supplies[i].store))
                return false;
        done += rows;
    }
    return true;
}

/* Takes a type's values out of the rows that have no entity yet. */
static void unfill(tkw_world *world, const tw_bulk *spawn, const tw_store *store)
{
    for (const tw_page *page = spawn->pages; page; page = page->next_filled) {
        tw_column *column = tw_column_at(store, page->index);
        for (uint32_t row = page->end; column && row < page->capacity; row++)
            if (tw_test(column->bits, row)) tw_column_erase(world, column, page->index, row);
    }
}

static void abandon(tkw_world *world, const tw_bulk *spawn)
{
    for (uint32_t i = 0; i < spawn->supply_count; i++)
        unfill(world, spawn, spawn->supplies[i].store);
    for (tw_page *page = spawn->pages, *next; page; page = next) {
        next = page->next_filled;
        if (!page->end) tw_page_free(world, page);
    }
}

/* Makes the copies that own memory, and room for any other managed value to pass through. */
static tkw_status make_copies(tkw_world *world, tw_bulk *spawn)
{
    const tw_supply *end = spawn->supplies + spawn->supply_count;
    for (const tw_supply *supply = spawn->supplies; supply < end; supply++) {
        tw_store *store = supply->store;
        spawn->owners += store->owns;
        if (store->managed && !tw_pool_reserve(&store->values, &world->allocator, 1))
            return tw_fail_memory(world, spawn->call, store->type);
    }
    if (!spawn->owners) return TKW_OK;
    if (spawn->count <= SIZE_MAX / sizeof(void *) / spawn->owners)
        spawn->ready =
            tw_alloc_zeroed(&world->allocator, spawn->count * spawn->owners * sizeof(void *));
    if (!spawn->ready) return tw_fail_memory(world, spawn->call, NULL);

    tkw_status status = TKW_OK;
    void **copy = spawn->ready;
    for (size_t i = 0; i < spawn->count && !status; i++)
        for (const tw_supply *supply = spawn->supplies; supply < end && !status; supply++)
            if (supply->store->owns)
                status =
                    tw_borrow_copy(world, spawn->call, supply->store, value_for(supply, i), copy++);
    return status;
}

/* Drops those that no entity has taken. */
static void discard_copies(tkw_world *world, const tw_bulk *spawn)
{
    if (!spawn->ready) return;
    void **copy = spawn->ready;
    for (size_t done = 0; done < spawn->count; done++)
        for (uint32_t i = 0; i < spawn->supply_count; i++)
            if (spawn->supplies[i].store->owns)
                tw_discard_copy(world, spawn->supplies[i].store, *copy++);
    tw_free(&world->allocator, spawn->ready, spawn->count * spawn->owners * sizeof(void *));
}

static void issue_handles(tkw_world *world, const tw_bulk *spawn, tkw_entity *handles)
{
    size_t done = 0;
    for (tw_page *page = spawn->pages; page; page = page->next_filled) {
        const uint32_t first = page->end, rows = rows_for(page, spawn->count - done);
        if (!first) page->first_spawn = world->spawns;
        for (uint32_t row = first; row < first + rows; row++) {
            const tkw_entity entity = tw_take_handle(world);
            page->entities[row] = entity.index;
            world->records.at[entity.index].place = page->index << TW_ROW_BITS | row;
            tw_mark_row(world, page, row);
            if (page->births)
                page->births[row] =
                    (uint32_t)(world->spawns - world->spawns_at_settle) + row - first + 1;
            if (handles) handles[done + row - first] = entity;
        }
        tw_set_range(page->alive, first, first + rows);
        page->end += rows;
        page->count += rows;
        world->alive += rows;
        world->spawns += rows;
        *(page->home ? &page->home->filling : &world->nursery) = page;
        if (page->home && page->count == TW_PAGE_ROWS) tw_home_close(page);
        tw_page_publish_if_full(page);
        done += rows;
    }
}

/* A managed value is set on its own. Were it in place from the start, an earlier entity's hook
 * could get it disposed before its own init had run. */
static tkw_status finish_entity(tkw_world *world, const tw_bulk *spawn, tkw_entity entity,
                                size_t index)
{
    tw_watch_spawned(world, entity);
    tkw_status status = spawn->begin ? spawn->begin(world, entity, index, spawn->data) : TKW_OK;
    const tw_supply *end = spawn->supplies + spawn->supply_count;
    size_t copy = index * spawn->owners;
    for (const tw_supply *supply = spawn->supplies; supply < end && !status; supply++)
        if (supply->store->managed && tw_is_alive(world, entity))
            status =
                tw_put_ready(world, entity, supply->store->type, value_for(supply, index),
                             supply->store->owns && spawn->ready ? &spawn->ready[copy++] : NULL);
    for (const tw_supply *supply = spawn->supplies; supply < end && !status; supply++)
        if (supply->store->reactive && !supply->store->managed)
            tw_tell_of_put(world, entity, supply->store, true, supply->values != NULL);
    return status;
}

static tkw_status discard_entity(tkw_world *world, const tw_bulk *spawn, tkw_entity entity,
                                 size_t index)
{
    (void)spawn, (void)index;
    tw_destroy(world, entity);
    return TKW_OK;
}

/* Visits those that are still alive, up to the first failure. Hooks may spawn, even in bulk, but
 * they cannot touch the links of pages that are full. */
static tkw_status visit_entities(tkw_world *world, const tw_bulk *spawn, uint32_t row,
                                 tkw_status (*visit)(tkw_world *, const tw_bulk *, tkw_entity,
                                                     size_t))
{
    tkw_status status = TKW_OK;
    const tw_page *page = spawn->pages;
    for (size_t i = 0; i < spawn->count && !status; i++, row++) {
        if (row == page->capacity) {
            page = page->next_filled;
            row = 0;
        }
        if (tw_test(page->alive, row))
            status = visit(world, spawn, tw_handle(world, page->entities[row]), i);
    }
    return status;
}

static tkw_status make_local_one(tkw_world *world, const tw_bulk *spawn, tkw_entity *entity,
                                 size_t index)
{
    if (!(*entity = tw_make_local_entity(world, spawn->call)).index)
        return world->locals.records.count == TKW_MAX_LOCAL_ENTITIES ? TKW_ERROR_LIMIT
                                                                     : TKW_ERROR_MEMORY;
    for (const tw_supply *supply = spawn->supplies; supply < spawn->supplies + spawn->supply_count;
         supply++) {
        if (supply->store->managed ||
            tw_put_quietly(world, *entity, supply->store, value_for(supply, index)))
            continue;
        tw_end_local_entity(world, *entity);
        return tw_fail_memory(world, spawn->call, supply->store->type);
    }
    return TKW_OK;
}

/* Local entities take whatever rows are free, so they are made one by one. */
static tkw_status spawn_locals(tkw_world *world, const tw_bulk *spawn)
{
    if (spawn->count > TKW_MAX_LOCAL_ENTITIES - world->locals.alive)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: a world holds at most %d local entities, so %zu more are too many",
                       spawn->call, TKW_MAX_LOCAL_ENTITIES, spawn->count);
    const size_t size = spawn->count * sizeof(tkw_entity);
    tkw_entity *made = tw_block_take(world, size);
    if (!made) return tw_fail_memory(world, spawn->call, NULL);
    tkw_status status = TKW_OK;
    size_t count = 0;
    while (count < spawn->count && !(status = make_local_one(world, spawn, &made[count], count)))
        count++;
    while (status && count)
        tw_end_local_entity(world, made[--count]);
    if (count && spawn->entities) memcpy(spawn->entities, made, size);
    for (size_t i = 0; i < count && !status; i++)
        if (tw_is_alive(world, made[i])) status = finish_entity(world, spawn, made[i], i);
    for (size_t i = 0; i < count && status; i++)
        if (tw_is_alive(world, made[i])) tw_destroy(world, made[i]);
    tw_block_give(world, made, size);
    return status;
}

static tkw_status check_sides(tkw_world *world, const tw_bulk *spawn)
{
    tkw_status status = tw_check_read(world, spawn->call, NULL, spawn->local);
    for (uint32_t i = 0; i < spawn->supply_count && !spawn->local; i++) {
        const tw_supply *supply = &spawn->supplies[i];
        if (supply->store->local || !supply->store->holds_entities) continue;
        for (size_t at = 0; !status && at < (supply->stride ? spawn->count : 1); at++)
            status = tw_check_handles_in(world, spawn->call, supply->store, value_for(supply, at));
    }
    return status;
}

tkw_status tw_spawn_bulk(tkw_world *world, tw_bulk *spawn)
{
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, spawn->call, NULL);
    spawn->local |= tw_on_local_side(world);
    if ((spawn->local || world->locals.records.count) && check_sides(world, spawn))
        return TKW_ERROR_ACCESS;
    if (spawn->count >= TW_FREE - world->alive)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: a world holds fewer than 2^31 entities, so %zu more are too many",
                       spawn->call, spawn->count);
    bool reactive = world->open_watchers.count || spawn->begin;
    for (uint32_t i = 0; i < spawn->supply_count; i++) {
        const tw_store *store = spawn->supplies[i].store;
        if (store->sources) return tw_fail_relation(world, spawn->call, store->type);
        reactive |= store->reactive;
    }
    tkw_status status = TKW_OK;
    if (reactive) TW_TRY_HOOK(status, world, order_supplies, world, spawn);
    if (status || !spawn->count) return status;
    spawn->pages = NULL;
    spawn->ready = NULL;
    spawn->owners = 0;
    if (spawn->local) return spawn_locals(world, spawn);
    if (!tw_reserve_handles(world, spawn->count) || !fill_pages(world, spawn)) {
        abandon(world, spawn);
        return tw_fail_memory(world, spawn->call, NULL);
    }
    status = make_copies(world, spawn);
    if (status) {
        discard_copies(world, spawn);
        abandon(world, spawn);
        return status;
    }

    /* Filling these in has reserved their memory. */
    for (uint32_t i = 0; i < spawn->supply_count; i++)
        if (spawn->supplies[i].store->managed) unfill(world, spawn, spawn->supplies[i].store);
    const uint32_t first_row = spawn->pages->end;
    issue_handles(world, spawn, spawn->entities);
    if (reactive) status = visit_entities(world, spawn, first_row, finish_entity);
    if (status) visit_entities(world, spawn, first_row, discard_entity);
    discard_copies(world, spawn);
    return status;
}

void tw_put_hooks_last(tw_supply *supplies, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        const tw_supply supply = supplies[i];
        if (supply.store->type->init) continue;
        uint32_t at = i;
        for (; at && supplies[at - 1].store->type->init; at--)
            supplies[at] = supplies[at - 1];
        supplies[at] = supply;
    }
}
