#include "schedule/changes.h"

#include "world/change.h"
#include "world/column.h"
#include "world/filter.h"
#include "world/rename.h"
#include "world/report.h"
#include "world/store.h"

enum { MARKS_LEFT_ALONE = 16 };

static const tkw_type mark_models[2] = {{.name = "tkw.Changed"},
                                        {.name = "tkw.LocalChanged", .local = true}};

static void mark_entity(void *data, tkw_entity entity)
{
    const tw_system *system = data;
    tkw_world *world = system->ctx.world;
    if (system->removed || (world->running == system->name && tw_same(world->own_change, entity)))
        return;
    if (!tw_add_quietly(world, entity, system->mark))
        tw_fail_step(world, TKW_ERROR_MEMORY, "out of memory, so system \"%s\" will miss a change",
                     system->name);
}

static void unmark_if_none_left(void *data, tkw_entity entity)
{
    const tw_system *system = data;
    tkw_world *world = system->ctx.world;
    if (!tw_match_row(&system->changed, tw_page_of(world, entity.index)->index,
                      tw_row_of(world, entity.index), NULL))
        tw_remove_quietly(world, entity, system->mark);
}

static void unmark(tkw_world *world, const tw_filter *filter, const tw_store *mark)
{
    uint64_t rows[TW_PAGE_WORDS];
    TW_FOR_PAGES (page, world, filter) {
        tw_match_page(filter, page, rows);
        tw_column_erase_rows(world, mark->columns.at[page->index], page->index, rows, TW_ALL_WORDS,
                             false);
    }
    world->front.changes++;
}

static void unmark_all(tkw_world *world, tw_store *mark)
{
    const tw_filter marked = tw_holders_of(mark, true);
    unmark(world, &marked, mark);
}

/* A store is never freed, so the tag of a system that has ended is renamed for a new one. That
 * makes older snapshots slower to restore, so a few tags are left alone. */
static bool reuse_spare_mark(tkw_world *world, const tw_system *system)
{
    const tw_spare_marks *spares = &world->schedule->spare_marks[system->local];
    if (tw_roster_size(&spares->roster) <= MARKS_LEFT_ALONE) return true;
    char *name =
        tw_join_names(&world->allocator, mark_models[system->local].name, system->name, NULL);
    bool room = name != NULL;
    if (room && !tw_store_named(world, name)) {
        tw_store *spare = spares->at[spares->count - 1];
        unmark_all(world, spare); /* a restore may have brought it back */
        room = tw_rename_tag(world, spare, name);
    }
    tw_string_free(&world->allocator, name);
    return room;
}

/* NULL on failure, which is logged. */
static tw_store *take_mark(tkw_world *world, const char *call, const tw_system *system)
{
    tw_roster *spares = &world->schedule->spare_marks[system->local].roster;
    if (!tw_roster_reserve(spares, &world->allocator, world->schedule->systems.count + 1) ||
        !reuse_spare_mark(world, system))
        return tw_fail_memory(world, call, NULL), NULL;
    tw_store *mark = tw_hidden_store(world, call, &mark_models[system->local], system->name, NULL);
    if (mark && !mark->marks_for++) tw_roster_remove(spares, mark);
    return mark;
}

tkw_status tw_changes_create(tkw_world *world, tw_system *system)
{
    static const char call[] = "tkw_system_add";
    if (!system->changed.none_end) return TKW_OK;
    system->changed.hidden = NULL;
    tw_store *mark = system->mark = take_mark(world, call, system);
    if (!mark) return TKW_ERROR_MEMORY;
    if (!tw_filter_require(&system->filter, mark))
        return tw_fail(world, TKW_ERROR_ARGUMENT,
                       "%s: system \"%s\" cannot have .changed too, as 48 types are the limit",
                       call, system->name);

    system->on_change = (tw_listener){TW_WAS_ADDED | TW_WAS_CHANGED | tw_side_events(system),
                                      mark_entity, system, mark};
    system->on_loss =
        (tw_listener){TW_WAS_REMOVED | tw_side_events(system), unmark_if_none_left, system, NULL};
    bool room = true;
    for (uint32_t term = 0; term < system->changed.none_end && room; term++)
        room = tw_listen(world, system->changed.terms[term], &system->on_change) &&
               tw_listen(world, system->changed.terms[term], &system->on_loss);
    for (tkw_iter iter = tw_filter_iterate(world, &system->changed); room && tkw_next(&iter);)
        room = tw_reserve_quietly(world, iter.entity, mark);
    return room ? TKW_OK : tw_fail_memory(world, call, NULL);
}

void tw_mark_all(tkw_world *world, const tw_system *system)
{
    if (!system->mark) return;
    for (tkw_iter iter = tw_filter_iterate(world, &system->changed); tkw_next(&iter);)
        (void)tw_add_quietly(world, iter.entity, system->mark);
}

void tw_unmark_members(tkw_world *world, const tw_system *system)
{
    if (system->mark) unmark(world, &system->filter, system->mark);
}

void tw_changes_release(tkw_world *world, tw_system *system)
{
    if (!system->mark) return;
    for (uint32_t term = 0; term < system->changed.none_end; term++) {
        tw_stop_listening(world, system->changed.terms[term], &system->on_change);
        tw_stop_listening(world, system->changed.terms[term], &system->on_loss);
    }

    /* A newer system of the same name has the same tag. */
    if (--system->mark->marks_for) return;
    unmark_all(world, system->mark);
    tw_roster_add(&world->schedule->spare_marks[system->local].roster, system->mark);
}
