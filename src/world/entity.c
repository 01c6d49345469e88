#include "world/entity.h"

#include "fields/own.h"
#include "world/change.h"
#include "world/filter.h"
#include "world/hook.h"
#include "world/keeper.h"
#include "world/module.h"
#include "world/report.h"
#include "world/series.h"
#include "world/side.h"
#include "world/watch.h"

bool tw_reserve_handles(tkw_world *world, size_t count)
{
    for (uint32_t index = world->free_index; index && count; count--)
        index = world->records.at[index].place & ~TW_FREE;
    const bool room = count <= TW_FREE - world->records.count &&
                      TW_RESERVE(&world->allocator, world->records, world->records.count + count) &&
                      tw_tracker_reserve(&world->record_tracker, &world->allocator,
                                         world->records.room / TW_RECORDS_PER_GROUP);
    tw_publish_records(world);
    return room;
}

tw_page *tw_create_spawning_page(tkw_world *world, tw_home *home, size_t coming)
{
    const uint64_t newborns = TW_MAX(world->spawns - world->spawns_at_settle, world->last_newborns);
    return tw_page_create(world, home, tw_capacity_for(TW_MAX(newborns, coming)));
}

static bool make_room_for_spawn(tkw_world *world)
{
    if (!tw_reserve_handles(world, 1)) return false;
    if (world->nursery && world->nursery->end < world->nursery->capacity) return true;
    tw_page *page = tw_create_spawning_page(world, NULL, 1);
    if (!page) return false;
    if (world->nursery) {
        tw_note_common_types(world->nursery);
        tw_page_publish_if_full(world->nursery);
    }
    page->first_spawn = world->spawns;
    world->nursery = page;
    return true;
}

TW_INLINE tkw_entity spawn(tkw_world *world)
{
    const tkw_entity entity = tw_take_handle(world);
    tw_row_occupy(world, world->nursery, world->nursery->end, entity.index);
    world->alive++;
    world->spawns++;
    return entity;
}

static tkw_entity spawn_local(tkw_world *world, const char *call)
{
    const tkw_entity none = {0, 0};
    if (tw_check_read(world, call, NULL, true)) return none;
    if (world->guards & TW_IN_STAGE) return tw_queue_spawn(world);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, call, NULL), none;
    const tkw_entity entity = tw_make_local_entity(world, call);
    if (entity.index) tw_watch_spawned(world, entity);
    return entity;
}

tkw_entity tkw_spawn_local(tkw_world *world)
{
    return spawn_local(world, "tkw_spawn_local");
}

static TW_NOINLINE tkw_entity spawn_with_care(tkw_world *world)
{
    const tkw_entity none = {0, 0};
    if (tw_on_local_side(world)) return spawn_local(world, "tkw_spawn");
    if (world->guards & TW_IN_STAGE) return tw_queue_spawn(world);
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_spawn", NULL), none;
    if (!make_room_for_spawn(world)) return tw_fail_memory(world, "tkw_spawn", NULL), none;
    const tkw_entity entity = spawn(world);
    tw_watch_spawned(world, entity);
    return entity;
}

tkw_entity tkw_spawn(tkw_world *world)
{
    const tw_page *page = world->nursery;
    if (TW_UNLIKELY(world->guards || world->open_watchers.count || !page ||
                    page->end == page->capacity ||
                    (!world->free_index && world->records.count == world->records.room)))
        return spawn_with_care(world);
    return spawn(world);
}

/* Of the row's stores that call something for a value, the one whose name comes next after
 * `previous`. Going by name keeps the order the same however the page came to be. */
static const tw_store *next_store(const tw_page *page, uint32_t row, const tw_store *previous)
{
    const tw_store *next = NULL;
    TW_FOR_COLUMNS (column, page) {
        const tw_store *store = column->store;
        if ((store->managed || store->listeners.count) && store != previous &&
            tw_test(column->bits, row) &&
            (!previous || strcmp(store->type->name, previous->type->name) > 0) &&
            (!next || strcmp(store->type->name, next->type->name) < 0))
            next = store;
    }
    return next;
}

static void drop_owned_memory(tkw_world *world, const tw_page *page, uint32_t row)
{
    TW_FOR_COLUMNS (column, page) {
        const tw_store *store = column->store;
        if (store->owns && tw_test(column->bits, row))
            tw_own_drop(&world->stage_allocator, store->type,
                        tw_value_at(column, row, store->size));
    }
}

/* The entity's components cannot change while its teardown lasts, and all of them can be read until
 * the last callback has returned. */
static void tear_down(tkw_world *world, tkw_entity entity)
{
    tw_teardown frame;
    tw_begin_teardown(world, &frame, entity, NULL);
    TW_CALL_HOOK(world, dying, world, entity);
    tw_watch_destroying(world, entity);

    const tw_page *page = tw_page_of(world, entity.index);
    const uint32_t row = tw_row_of(world, entity.index);
    const tw_store *first = next_store(page, row, NULL);
    for (const tw_store *store = first; store; store = next_store(page, row, store)) {
        tw_teardown own = {.entity = entity, .store = store},
                    *begun = tw_in_teardown(world, entity, store);
        tw_run_removal_callbacks(world, begun ? begun : &own);
    }
    for (const tw_store *store = first; store; store = next_store(page, row, store))
        tw_tell_keeper_of_removal(world, entity, store);
    if (first) drop_owned_memory(world, page, row);
    tw_end_teardown(world, &frame);
}

TW_INLINE void destroy(tkw_world *world, tkw_entity entity)
{
    tw_record *record = &world->records.at[entity.index];
    tw_page *page = world->pages.at[record->place >> TW_ROW_BITS];
    tw_row_vacate(world, page, record->place % TW_PAGE_ROWS);
    if (!tw_test(world->needs_purge.at, page->index)) tw_set(world->needs_purge.at, page->index);
    world->alive--;
    world->front.changes++;

    /* A slot whose generation has run out is never used again. */
    if (TW_UNLIKELY(record->generation == UINT32_MAX)) {
        record->place = TW_FREE;
        return;
    }
    *record = (tw_record){TW_FREE | world->free_index, record->generation + 1};
    world->free_index = entity.index;
}

static bool has_reactions(const tkw_world *world)
{
    return world->teardown_stores || world->open_watchers.count;
}

void tw_destroy(tkw_world *world, tkw_entity entity)
{
    if (has_reactions(world)) tear_down(world, entity);
    if (TW_UNLIKELY(tw_is_local(entity)))
        tw_end_local_entity(world, entity);
    else
        destroy(world, entity);
}

static TW_NOINLINE tkw_status destroy_with_care(tkw_world *world, tkw_entity entity)
{
    if (world->guards & TW_IN_STAGE) return tw_queue_known(NULL, world, entity, TW_DESTROY, NULL);
    if (tw_in_teardown(world, entity, NULL)) return TKW_OK;
    if (world->guards & TW_REFUSING) return tw_fail_runaway(world, "tkw_destroy", NULL);
    if (!tw_is_alive(world, entity)) return tw_fail_handle(world, "tkw_destroy", NULL, entity);
    if (tw_check_write(world, "tkw_destroy", NULL, tw_is_local(entity))) return TKW_ERROR_ACCESS;
    tw_destroy(world, entity);
    return TKW_OK;
}

/* The usual case calls nothing, so it saves no registers, and more calls' cache misses overlap.
 * The page is tested for the two cases in which tw_row_vacate makes a call. */
tkw_status tkw_destroy(tkw_world *world, tkw_entity entity)
{
    if (TW_UNLIKELY(world->guards || has_reactions(world) || entity.index >= world->records.count ||
                    !tw_is_alive(world, entity)))
        return destroy_with_care(world, entity);
    const tw_page *page = world->pages.at[world->records.at[entity.index].place >> TW_ROW_BITS];
    if (TW_UNLIKELY(page->census || page->count == TW_PAGE_ROWS))
        return destroy_with_care(world, entity);
    destroy(world, entity);
    return TKW_OK;
}

void tw_destroy_everything(tkw_world *world)
{
    tw_rounds rounds = {0};
    while ((world->alive || world->locals.alive) && has_reactions(world)) {
        for (tkw_iter iter =
                 tkw_iterate(world, &(tkw_query){.disabled_too = true, .local_too = true});
             tkw_next(&iter);) {
            tw_destroy(world, iter.entity);
            tw_round_check(world, &rounds);
        }
        tw_round_done(world, &rounds);
    }
    tw_rounds_end(world);
}

bool tkw_alive(const tkw_world *world, tkw_entity entity)
{
    return tw_is_alive(world, entity);
}

bool tkw_same(tkw_entity a, tkw_entity b)
{
    return tw_same(a, b);
}
