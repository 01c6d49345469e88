#include "schedule/written.h"

#include "schedule/schedule.h"
#include "state/migrate.h"
#include "world/change.h"
#include "world/filter.h"
#include "world/report.h"
#include "world/store.h"

#define WRITTEN "tkw.Written"

static const char write_call[] = "tkw_write";

static bool make_tag(tkw_world *world, tw_store *store)
{
    if (store->written) return true;
    tw_schedule *schedule = world->schedule;
    if (!TW_RESERVE(&world->allocator, schedule->written_stores,
                    (size_t)schedule->written_tags + 1))
        return false;
    store->written =
        tw_hidden_store(world, write_call, &(tkw_type){.name = WRITTEN}, store->type->name, NULL);
    schedule->written_tags += store->written != NULL;
    return store->written != NULL;
}

static void list_as_written(tw_schedule *schedule, tw_store *store)
{
    if (!store->written || store->listed_as_written) return;
    store->listed_as_written = true;
    TW_PUSH(schedule->written_stores, store);
}

static bool has_tagged_rows(const tw_store *store)
{
    return tw_next_set(store->written->pages.at, store->written->pages.count, 0) != TW_NO_BIT;
}

static void unlist_untagged(tw_schedule *schedule)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < schedule->written_stores.count; i++) {
        tw_store *store = schedule->written_stores.at[i];
        store->listed_as_written = has_tagged_rows(store);
        if (store->listed_as_written) schedule->written_stores.at[kept++] = store;
    }
    schedule->written_stores.count = kept;
}

bool tw_note_written(tkw_world *world, tw_store *store, tw_page *page, uint32_t first,
                     uint32_t count)
{
    if (world->guards & TW_REFUSING) {
        tw_fail_runaway(world, write_call, store->type);
        return true;
    }
    bool room = make_tag(world, store), own = true;
    for (uint32_t row = first; room && row < first + count; row++) {
        if (!tw_test(page->alive, row)) continue;
        own &= !tw_holds(store->written, page->index, row);
        room = tw_add_quietly(world, tw_handle(world, page->entities[row]), store->written);
    }
    list_as_written(world->schedule, store);
    world->schedule->has_written = world->has_pending = true;
    if (!room)
        tw_fail_step(world, TKW_ERROR_MEMORY,
                     "%s(%s): out of memory, so observers and systems will not hear of the write",
                     write_call, store->type->name);
    return own;
}

static void tell_of_write(tkw_world *world, const tw_store *store, tkw_entity entity, bool untags)
{
    if (untags) tw_remove_quietly(world, entity, store->written);
    if (tkw_touch_type(world, entity, store->type) == TKW_ERROR_MEMORY && !world->step_failure)
        world->step_failure = TKW_ERROR_MEMORY;
}

void tw_tell_of_rows_written(tkw_world *world, const tw_store *store, const tw_page *page,
                             uint32_t first, uint32_t count, bool untags)
{
    for (uint32_t row = first; store->written && row < first + count; row++)
        if (tw_test(page->alive, row) && tw_holds(store->written, page->index, row))
            tell_of_write(world, store, tw_handle(world, page->entities[row]), untags);
}

/* Of the stores with tagged rows, the one whose name comes next. The order of registration must
 * not show. */
static const tw_store *next_written(const tkw_world *world, const tw_store *previous)
{
    const tw_store *next = NULL;
    for (uint32_t i = 0; i < world->schedule->written_stores.count; i++) {
        const tw_store *store = world->schedule->written_stores.at[i];
        if (has_tagged_rows(store) &&
            (!previous || strcmp(store->type->name, previous->type->name) > 0) &&
            (!next || strcmp(store->type->name, next->type->name) < 0))
            next = store;
    }
    return next;
}

void tw_tell_of_all_written(tkw_world *world)
{
    world->schedule->has_written = false;
    for (const tw_store *store = next_written(world, NULL); store;
         store = next_written(world, store)) {
        const tw_filter tagged = {
            .terms = {store->written}, .all_end = 1, .any_end = 1, .none_end = 1};
        for (tkw_iter iter = tw_filter_iterate(world, &tagged); tkw_next(&iter);)
            tell_of_write(world, store, iter.entity, true);
    }
    unlist_untagged(world->schedule);
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *part_type)
{
    (void)part_type;
    const char *owner = tw_after_prefix(*name, WRITTEN "/");
    if (!owner) return TKW_ERROR_NAME;
    tw_store *store = tw_store_known_as(world, owner);
    if (store && !make_tag(world, store)) return tw_fail_memory(world, "loading", NULL);
    *name = store ? store->written->type->name : NULL;
    return TKW_OK;
}

static void restored(tkw_world *world, const tw_image *image)
{
    (void)image;
    for (uint32_t i = 0; world->schedule->written_tags && i < world->stores.count; i++)
        list_as_written(world->schedule, world->stores.at[i]);
    world->schedule->has_written = true;
}

const tw_module tw_written_module = {.make_named = make_named, .restored = restored};
