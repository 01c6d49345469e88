#include "schedule/written.h"

#include "schedule/schedule.h"
#include "state/migrate.h"
#include "world/change.h"
#include "world/filter.h"
#include "world/keeper.h"
#include "world/report.h"
#include "world/store.h"

#define WRITTEN "tkw.Written"

static const char write_call[] = "tkw_write";

static bool make_tag(tkw_world *world, tw_store *store, bool local)
{
    static const tkw_type models[2] = {{.name = WRITTEN},
                                       {.name = "tkw.LocalWritten", .local = true}};
    if (store->written[local]) return true;
    tw_schedule *schedule = world->schedule;
    if (!TW_RESERVE(&world->allocator, schedule->written_tags, (size_t)schedule->written_count + 1))
        return false;
    tw_store *tag = tw_hidden_store(world, write_call, &models[local], store->type->name, NULL);
    if (!tag) return false;
    store->written[local] = tag;
    tag->writes_of = store;
    schedule->written_count++;
    return true;
}

/* The local tag serves wherever nothing shared hears, as another machine may then note nothing. */
static bool side_of(const tw_store *store, const tw_page *page)
{
    return store->local || page->index < TW_LOCAL_PAGES ||
           (store->change_listeners == store->local_change_listeners &&
            !(store->keeper && store->keeper->placed));
}

static void list_tag(tw_schedule *schedule, tw_store *tag)
{
    if (!tag || tag->listed_as_written) return;
    tag->listed_as_written = true;
    TW_PUSH(schedule->written_tags, tag);
}

static void unlist_unused_tags(tw_schedule *schedule)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < schedule->written_tags.count; i++) {
        tw_store *tag = schedule->written_tags.at[i];
        tag->listed_as_written = tw_store_has_values(tag);
        if (tag->listed_as_written) schedule->written_tags.at[kept++] = tag;
    }
    schedule->written_tags.count = kept;
}

bool tw_note_written(tkw_world *world, tw_store *store, tw_page *page, uint32_t first,
                     uint32_t count)
{
    if (world->guards & TW_REFUSING) {
        tw_fail_runaway(world, write_call, store->type);
        return true;
    }
    const bool local = side_of(store, page);
    bool room = make_tag(world, store, local), own = true;
    tw_store *tag = store->written[local];
    for (uint32_t row = first; room && row < first + count; row++) {
        if (!tw_test(page->alive, row)) continue;
        own &= !tw_holds(tag, page->index, row);
        room = tw_add_quietly(world, tw_handle(world, page->entities[row]), tag);
    }
    list_tag(world->schedule, tag);
    *(local ? &world->has_local_pending : &world->has_pending) = true;
    if (!room)
        tw_fail_step(world, TKW_ERROR_MEMORY,
                     "%s(%s): out of memory, so observers and systems will not hear of the write",
                     write_call, store->type->name);
    return own;
}

static void tell_of_write(tkw_world *world, const tw_store *tag, tkw_entity entity, bool untags)
{
    const tw_store *store = tag->writes_of;
    if (untags) tw_remove_quietly(world, entity, tag);
    if (tag->local && !tw_is_local_value(store, entity))
        tw_tell_listeners(world, entity, store, TW_WAS_CHANGED | TW_TO_LOCALS);
    else if (tkw_touch_type(world, entity, store->type) == TKW_ERROR_MEMORY && !world->step_failure)
        world->step_failure = TKW_ERROR_MEMORY;
}

void tw_tell_of_rows_written(tkw_world *world, const tw_store *store, const tw_page *page,
                             uint32_t first, uint32_t count, bool untags)
{
    const tw_store *tag = store->written[side_of(store, page)];
    for (uint32_t row = first; tag && row < first + count; row++)
        if (tw_test(page->alive, row) && tw_holds(tag, page->index, row))
            tell_of_write(world, tag, tw_handle(world, page->entities[row]), untags);
}

/* Of one side's tags that are in use, the one whose name comes next. The order of registration must
 * not show. */
static tw_store *next_tag(const tkw_world *world, bool local, const tw_store *previous)
{
    tw_store *next = NULL;
    for (uint32_t i = 0; i < world->schedule->written_tags.count; i++) {
        tw_store *tag = world->schedule->written_tags.at[i];
        if (tag->local == local && tw_store_has_values(tag) &&
            (!previous || strcmp(tag->type->name, previous->type->name) > 0) &&
            (!next || strcmp(tag->type->name, next->type->name) < 0))
            next = tag;
    }
    return next;
}

void tw_tell_of_all_written(tkw_world *world, bool local)
{
    for (tw_store *tag = next_tag(world, local, NULL); tag; tag = next_tag(world, local, tag)) {
        const tw_filter tagged = tw_holders_of(tag, local);
        for (tkw_iter iter = tw_filter_iterate(world, &tagged); tkw_next(&iter);)
            tell_of_write(world, tag, iter.entity, true);
    }
    unlist_unused_tags(world->schedule);
}

static tkw_status make_named(tkw_world *world, const char **name, tw_store *part_type)
{
    (void)part_type;
    const char *owner = tw_after_prefix(*name, WRITTEN "/");
    if (!owner) return TKW_ERROR_NAME;
    tw_store *store = tw_store_known_as(world, owner);
    if (store && !make_tag(world, store, false)) return tw_fail_memory(world, "loading", NULL);
    *name = store ? store->written[0]->type->name : NULL;
    return TKW_OK;
}

static void restored(tkw_world *world, const tw_image *image)
{
    (void)image;
    for (uint32_t i = 0; world->schedule->written_count && i < world->stores.count; i++)
        list_tag(world->schedule, world->stores.at[i]->written[0]);
}

const tw_module tw_written_module = {.make_named = make_named, .restored = restored};
