/* Spawning many entities at once. The values go into rows that no entity has yet, which can be
 * undone if memory runs out. Only then are the handles issued. */
#include "world/describe.h"
#include "world/entity.h"
#include "world/queue.h"
#include "world/report.h"
#include "world/store.h"
#include "world/watch.h"

static const char spawn_many[] = "tkw_spawn_many";

typedef struct bulk {
    const tkw_spawn_desc *desc;
    tw_store *stores[TKW_MAX_TYPES];
    int type_count;
    tw_page *pages; /* those to fill, linked through next_open, which newborns do not use */
} bulk;

static const void *value_for(const tkw_spawn_desc *desc, int type, size_t entity)
{
    const unsigned char *values = desc->values[type];
    return values ? values + entity * desc->types.items[type]->size : NULL;
}

static bool is_hooked(const tw_store *store)
{
    return store->type->init || store->type->dispose;
}

static uint32_t rows_for(const tw_page *page, size_t wanted)
{
    return (uint32_t)TW_MIN(page->capacity - page->end, wanted);
}

static bool fill_column(tkw_world *world, tw_page *page, tw_store *store, uint32_t rows,
                        const unsigned char *values)
{
    const size_t size = store->size;
    tw_column *column = tw_column_at(store, page->index);
    const bool dense = size <= TW_SMALL_VALUE
                           ? store->common_in_newborns || rows > page->capacity / 16
                           : rows > page->capacity / 2;
    if (!column) column = tw_column_attach(world, page, store, dense);
    if (!column || !tw_column_reserve(world, column, rows)) return false;

    if (!column->cells && (values || !store->type->defaults)) {
        if (size && values) memcpy(column->array + page->end * size, values, rows * size);
        if (size && !values) memset(column->array + page->end * size, 0, rows * size);
        tw_set_range(column->bits, page->end, page->end + rows);
        tw_column_gain(world, column, page->index, rows);
        return true;
    }
    for (uint32_t i = 0; i < rows; i++) {
        void *value = tw_column_insert(world, column, page->index, page->end + i);
        if (values)
            tw_copy(value, values + i * size, size);
        else
            tw_fill_defaults(value, store->type);
    }
    return true;
}

static bool fill_pages(tkw_world *world, bulk *spawn)
{
    tw_page **link = &spawn->pages, *page = world->nursery;
    for (size_t done = 0; done < spawn->desc->count; page = NULL) {
        const size_t left = spawn->desc->count - done;
        if (!page || page->end == page->capacity) page = tw_create_nursery(world, left);
        if (!page) return false;
        *link = page;
        link = &page->next_open;
        *link = NULL;

        const uint32_t rows = rows_for(page, left);
        for (int i = 0; i < spawn->type_count; i++)
            if (!fill_column(world, page, spawn->stores[i], rows, value_for(spawn->desc, i, done)))
                return false;
        done += rows;
    }
    return true;
}

/* Takes a type's values out of the rows that have no entity yet. */
static void unfill(tkw_world *world, const bulk *spawn, const tw_store *store)
{
    for (const tw_page *page = spawn->pages; page; page = page->next_open) {
        tw_column *column = tw_column_at(store, page->index);
        for (uint32_t row = page->end; column && row < page->capacity; row++)
            if (tw_test(column->bits, row)) tw_column_erase(world, column, page->index, row);
    }
}

static void abandon(tkw_world *world, const bulk *spawn)
{
    for (int i = 0; i < spawn->type_count; i++)
        unfill(world, spawn, spawn->stores[i]);
    for (tw_page *page = spawn->pages, *next; page; page = next) {
        next = page->next_open;
        if (page != world->nursery) tw_page_free(world, page);
    }
}

static void issue_handles(tkw_world *world, const bulk *spawn, tkw_entity *handles)
{
    size_t done = 0;
    for (tw_page *page = spawn->pages; page; page = page->next_open) {
        const uint32_t first = page->end, rows = rows_for(page, spawn->desc->count - done);
        if (!first) page->first_spawn = world->spawns;
        for (uint32_t row = first; row < first + rows; row++) {
            const tkw_entity entity = tw_take_handle(world);
            page->entities[row] = entity.index;
            world->records.at[entity.index].place = page->index << TW_ROW_BITS | row;
            if (handles) handles[done + row - first] = entity;
        }
        tw_set_range(page->alive, first, first + rows);
        page->end += rows;
        page->count += rows;
        world->alive += rows;
        world->spawns += rows;
        world->nursery = page;
        done += rows;
    }
}

/* A value with hooks is set on its own. Were it in place from the start, an earlier entity's hook
 * could get it disposed before its own init had run. */
static tkw_status finish_entity(tkw_world *world, const bulk *spawn, tkw_entity entity,
                                size_t index)
{
    if (tw_is_alive(world, entity)) tw_watch_spawned(world, entity);
    for (int i = 0; i < spawn->type_count && tw_is_alive(world, entity); i++) {
        const tw_store *store = spawn->stores[i];
        const void *value = value_for(spawn->desc, i, index);
        tkw_status status = TKW_OK;
        if (!is_hooked(store))
            tw_watch_changed(world, entity, store);
        else if (value)
            status = tkw_set_value(world, entity, store->type, value);
        else
            status = tkw_add_type(world, entity, store->type);
        if (status) return status;
    }
    return TKW_OK;
}

static tkw_status discard_entity(tkw_world *world, const bulk *spawn, tkw_entity entity,
                                 size_t index)
{
    (void)spawn, (void)index;
    tw_destroy(world, entity);
    return TKW_OK;
}

/* Visits those that are still alive, up to the first failure. Hooks may spawn, even in bulk, but
 * they cannot touch the links of pages that are full. */
static tkw_status visit_entities(tkw_world *world, const bulk *spawn, uint32_t row,
                                 tkw_status (*visit)(tkw_world *, const bulk *, tkw_entity, size_t))
{
    tkw_status status = TKW_OK;
    const tw_page *page = spawn->pages;
    for (size_t i = 0; i < spawn->desc->count && !status; i++, row++) {
        if (row == page->capacity) {
            page = page->next_open;
            row = 0;
        }
        if (tw_test(page->alive, row))
            status = visit(world, spawn, tw_handle(world, page->entities[row]), i);
    }
    return status;
}

static tkw_status spawn_now(tkw_world *world, bulk *spawn)
{
    bool reactive = world->open_watchers.count > 0;
    for (int i = 0; i < spawn->type_count; i++) {
        const tkw_status status =
            tw_need_store(world, spawn_many, spawn->desc->types.items[i], &spawn->stores[i]);
        if (status) return status;
        reactive |= spawn->stores[i]->reactive;
    }
    if (!spawn->desc->count) return TKW_OK;
    if (!tw_reserve_handles(world, spawn->desc->count) || !fill_pages(world, spawn)) {
        abandon(world, spawn);
        return tw_fail_memory(world, spawn_many, NULL);
    }

    /* Filling these in has reserved their memory. */
    for (int i = 0; i < spawn->type_count; i++)
        if (is_hooked(spawn->stores[i])) unfill(world, spawn, spawn->stores[i]);
    const uint32_t first_row = spawn->pages->end;
    issue_handles(world, spawn, spawn->desc->entities);
    const tkw_status status =
        reactive ? visit_entities(world, spawn, first_row, finish_entity) : TKW_OK;
    if (status) visit_entities(world, spawn, first_row, discard_entity);
    return status;
}

static tkw_status spawn_later(tkw_world *world, const bulk *spawn)
{
    const tkw_spawn_desc *desc = spawn->desc;
    tw_queue *queue = tw_own_queue(world, spawn_many);
    if (!queue || queue->logging) return TKW_ERROR_BUSY;
    const tw_queue_mark mark = tw_queue_position(queue);
    tkw_status status = TKW_OK;
    for (size_t i = 0; i < desc->count && !status; i++) {
        const tkw_entity entity = tw_queue_spawn(world);
        if (!entity.index) status = TKW_ERROR_MEMORY;
        for (int type = 0; type < spawn->type_count && !status; type++) {
            const void *value = value_for(desc, type, i);
            status = tw_queue_change(world, value ? TW_SET : TW_ADD, entity,
                                     desc->types.items[type], value);
        }
        if (desc->entities) desc->entities[i] = entity;
    }
    if (status) tw_queue_rewind(queue, mark);
    return status;
}

static tkw_status check_spawn(tkw_world *world, const bulk *spawn)
{
    const tkw_spawn_desc *desc = spawn->desc;
    if (desc->count >= TW_FREE - world->alive)
        return tw_fail(world, TKW_ERROR_LIMIT,
                       "%s: a world holds fewer than 2^31 entities, so %zu more are too many",
                       spawn_many, desc->count);
    for (int i = 0; i < TKW_MAX_TYPES; i++) {
        const tkw_type *type = i < spawn->type_count ? desc->types.items[i] : NULL;
        if (desc->values[i] && (!type || !type->size))
            return tw_fail(
                world, TKW_ERROR_ARGUMENT,
                "%s: .values[%d] is for %s; list the values in the order of .types, with "
                "NULL for a tag",
                spawn_many, i, type ? tw_type_name(type) : "no type");
        for (int earlier = 0; type && earlier < i; earlier++)
            if (strcmp(tw_type_name(type), tw_type_name(desc->types.items[earlier])) == 0)
                return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: %s is in .types twice; list it once",
                               spawn_many, tw_type_name(type));
    }
    return TKW_OK;
}

tkw_status tkw_spawn_many(tkw_world *world, const tkw_spawn_desc *desc)
{
    if (!desc) return tw_fail(world, TKW_ERROR_ARGUMENT, "%s: the descriptor is NULL", spawn_many);
    bulk spawn = {.desc = desc, .type_count = tw_types_length(&desc->types)};
    const tkw_status status = check_spawn(world, &spawn);
    if (status) return status;
    if (world->guards & TW_IN_STAGE) return spawn_later(world, &spawn);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, spawn_many, NULL);
    return spawn_now(world, &spawn);
}
