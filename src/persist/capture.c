#include "persist/capture.h"

#include "persist/persist.h"
#include "schedule/schedule.h"
#include "state/image_glossary.h"
#include "world/home.h"
#include "world/report.h"

static bool has_worlds_types(const tw_capturing *work)
{
    const tkw_world *world = work->world;
    const tw_image_types *types = work->head->types;
    if (types->all.count != world->stores.count) return false;
    for (uint32_t i = 0; work->restructured && i < types->all.count; i++)
        if (types->all.at[i].key != world->stores.at[i]->key ||
            types->all.at[i].common_in_newborns != world->stores.at[i]->common_in_newborns)
            return false;
    return true;
}

/* The old list goes last, as the head's parts point to its types. */
static bool keep_types(const tw_capturing *work)
{
    if (has_worlds_types(work)) return true;
    const tkw_world *world = work->world;
    tw_image *head = work->head;
    tw_image_types *old = head->types;
    head->types = NULL;
    const bool room = tw_image_furnish(head) && tw_image_take_types(head, world);
    tw_piece_retire(work->archive, room ? old : head->types);
    if (!room) return head->types = old, false;
    tw_piece_weigh(work->archive, head->types);
    for (uint32_t i = 0; i < world->stores.count; i++) {
        head->types->all.at[i].key = world->stores.at[i]->key;
        head->types->all.at[i].common_in_newborns = world->stores.at[i]->common_in_newborns;
    }
    return true;
}

static uint32_t shared_page_room(const tkw_world *world)
{
    return TW_MAX(world->pages.count, TW_LOCAL_PAGES) - TW_LOCAL_PAGES;
}

static void list_home(tw_persist *persist, tw_home *home)
{
    home->number = persist->homes.count;
    TW_PUSH(persist->homes, home);
}

bool tw_list_homes(tkw_world *world)
{
    tw_persist *persist = world->persist;
    persist->homes.count = 0;
    if (!TW_RESERVE(&world->allocator, persist->homes,
                    (size_t)shared_page_room(world) + world->clusters.count + world->branches + 1))
        return false;
    list_home(persist, &world->commons);
    for (uint32_t i = 0; i < world->clusters.count; i++)
        list_home(persist, world->clusters.at[i].home);
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        tw_home *home = world->pages.at[index]->home;
        if (!home ||
            (home->number < persist->homes.count && persist->homes.at[home->number] == home))
            continue;
        TW_FOR_TREE (each, tw_root_of(home))
            list_home(persist, each);
    }
    return true;
}

static uint32_t index_of(const tw_page *page)
{
    return page ? page->index : TW_NO_PAGE;
}

static tw_image_place place_of(const tkw_world *world, const tw_page *page)
{
    return (tw_image_place){.home = page->home ? page->home->number : TW_NO_PAGE,
                            .next_open = page->home && page->count < TW_PAGE_ROWS
                                             ? index_of(page->next_open)
                                             : TW_NO_PAGE,
                            .exists = true,
                            .has_holes = tw_test(world->has_holes.at, page->index),
                            .needs_purge = tw_test(world->needs_purge.at, page->index),
                            .needs_review = tw_test(world->needs_review.at, page->index)};
}

static bool draft_layout(tkw_world *world, tw_image_layout *draft)
{
    const tkw_allocator *allocator = &world->allocator;
    const tw_persist *persist = world->persist;
    draft->homes.count = draft->places.count = draft->clusters.count = 0;
    if (!tw_list_homes(world) || !TW_RESERVE(allocator, draft->homes, persist->homes.count) ||
        !TW_RESERVE(allocator, draft->places, shared_page_room(world)) ||
        !TW_EXTEND(allocator, draft->clusters, world->clusters.count))
        return false;
    for (uint32_t i = 0; i < persist->homes.count; i++) {
        const tw_home *home = persist->homes.at[i];
        TW_PUSH(draft->homes, ((tw_image_home){.key = home->key,
                                               .open = index_of(home->open),
                                               .filling = index_of(home->filling),
                                               .parent = home->parent ? home->parent->number : 0,
                                               .tag = home->parent ? home->tag->index : 0,
                                               .lacks = home->lacks,
                                               .wide = home->wide}));
    }
    for (uint32_t i = 0; i < world->clusters.count; i++) {
        const tw_filter *filter = &world->clusters.at[i].filter;
        tw_image_cluster *cluster = &draft->clusters.at[i];
        for (; cluster->count < filter->all_end; cluster->count++)
            cluster->types[cluster->count] = filter->terms[cluster->count]->index;
    }
    TW_FOR_BITS (index, world->used.at, world->used.count) {
        while (TW_LOCAL_PAGES + draft->places.count < index)
            TW_PUSH(draft->places, (tw_image_place){0});
        TW_PUSH(draft->places, place_of(world, world->pages.at[index]));
    }
    return true;
}

#define SAME_ITEMS(a, b) \
    ((a).count == (b).count && (!(a).count || !memcmp((a).at, (b).at, (a).count * sizeof *(a).at)))

static bool keep_layout(const tw_capturing *work)
{
    if (!work->restructured) return true;
    tw_image *head = work->head;
    tw_image_layout *draft = &work->world->persist->layout;
    if (!draft_layout(work->world, draft)) return false;
    if (SAME_ITEMS(draft->homes, head->layout->homes) &&
        SAME_ITEMS(draft->places, head->layout->places) &&
        SAME_ITEMS(draft->clusters, head->layout->clusters))
        return true;
    tw_piece_retire(work->archive, head->layout);
    head->layout = NULL;
    const tkw_allocator *allocator = &work->archive->allocator;
    if (!tw_image_furnish(head) || !TW_ASSIGN(allocator, head->layout->homes, draft->homes) ||
        !TW_ASSIGN(allocator, head->layout->places, draft->places) ||
        !TW_ASSIGN(allocator, head->layout->clusters, draft->clusters))
        return false;
    tw_piece_weigh(work->archive, head->layout);
    return true;
}

static bool keep_glossary(const tw_capturing *work)
{
    return tw_image_keep_glossary(work->head, &work->world->state->glossary, work->trusts);
}

static tkw_status keep_records(const tw_capturing *work)
{
    tkw_world *world = work->world;
    tw_image *head = work->head;
    if (work->follows) {
        const tw_live_section records = tw_live_records(world);
        const tkw_status status = tw_section_keep(work->archive, &world->allocator, &head->records,
                                                  records, work->trusts);
        head->records_hash = world->record_tracker.sum;
        return status;
    }
    head->records.count = world->records.count;
    if (work->borrows)
        head->flat_records = (tw_records){world->records.at, world->records.count, 0};
    else if (!tw_image_reserve_records(head, world->records.count) ||
             !TW_ASSIGN(work->archive->tables, head->flat_records, world->records))
        return TKW_ERROR_MEMORY;
    return TKW_OK;
}

static tkw_status bring_up_to_date(tw_capturing *work)
{
    tkw_world *world = work->world;
    tw_image *head = work->head;
    world->begun = true;
    work->restructured = !work->trusts || world->homes_changed;
    head->filled = false;
    head->follows = work->follows;
    tkw_status status = tw_image_furnish(head) ? tw_capture_pages(work) : TKW_ERROR_MEMORY;
    if (!status && !(keep_types(work) && keep_layout(work) && keep_glossary(work)))
        status = TKW_ERROR_MEMORY;
    if (!status) status = keep_records(work);
    if (!status) status = tw_capture_parts(work);
    head->progress = (tw_progress){.steps = world->schedule->steps,
                                   .settles = world->settles,
                                   .stages = world->stages,
                                   .newborns = world->spawns - world->spawns_at_settle,
                                   .last_newborns = world->last_newborns,
                                   .lent_bytes = world->lent_bytes,
                                   .free_index = world->free_index,
                                   .nursery = index_of(world->nursery),
                                   .census_sets = world->census.count,
                                   .has_pending = world->has_pending};
    head->filled = !status;
    return status;
}

static tkw_status report(tkw_world *world, const char *call, tkw_status status)
{
    if (!status) return TKW_OK;
    return status == TKW_ERROR_MEMORY
               ? tw_fail_memory(world, call, NULL)
               : tw_fail(world, status, "%s: a copy hook failed; nothing was changed", call);
}

static tkw_status capture_apart(tw_capturing work, const char *call, tw_image **image)
{
    work.head = tw_image_new_brief(work.world);
    work.archive = work.head ? work.head->archive : NULL;
    const tkw_status status = work.head ? bring_up_to_date(&work) : TKW_ERROR_MEMORY;
    if (status) tw_image_free(work.head);
    *image = status ? NULL : work.head;
    return report(work.world, call, status);
}

tkw_status tw_capture(tkw_world *world, const char *call, unsigned how, tw_image **image)
{
    return capture_apart((tw_capturing){.world = world,
                                        .borrows = how & TW_BORROWING,
                                        .portable = how & TW_PORTABLE,
                                        .saved_too = how & TW_SAVED_LOCALS},
                         call, image);
}

tkw_status tw_capture_to_migrate(tkw_world *world, const char *call, const tkw_type *type,
                                 tw_image **image)
{
    return capture_apart((tw_capturing){.world = world, .borrows = true, .migrating = type}, call,
                         image);
}

static tkw_status take_version(tkw_world *world, tw_image *head, tw_image *snapshot)
{
    tw_archive *archive = head->archive;
    tw_lock(&archive->lock);
    archive->recycles = true;
    if (!tw_image_is_of(head, world)) tw_image_empty(head);
    const tkw_status status = bring_up_to_date(&(tw_capturing){
        .world = world, .head = head, .archive = archive, .follows = true, .trusts = head->filled});
    world->homes_changed = false;
    if (status)
        tw_image_empty(head);
    else
        tw_snapshot_fill(snapshot, head);
    tw_spans_end_round(&archive->spans, &archive->source);
    if (archive->spans.round % TW_ROUNDS_PER_TRIM == 0) tw_recycler_trim(&archive->recycler);
    tw_unlock(&archive->lock);
    return status;
}

tkw_status tw_snapshot_into(tkw_world *world, const char *call, tw_image **snapshot)
{
    tw_persist *persist = world->persist;
    if (!*snapshot && (*snapshot = tw_alloc(&world->allocator, sizeof **snapshot)))
        **snapshot = (tw_image){.allocator = world->allocator};
    if (!*snapshot) return tw_fail_memory(world, call, NULL);
    tw_snapshot_empty(*snapshot, (*snapshot)->head != persist->head);
    if (!persist->head && !(persist->head = tw_image_new(&world->allocator)))
        return tw_fail_memory(world, call, NULL);
    return report(world, call, take_version(world, persist->head, *snapshot));
}

void tw_distrust_marks(tkw_world *world)
{
    tw_mark_everything(world);
    TW_FOR_ROSTER (tw_part, part, world->state->parts)
        tw_part_touch_all(part);
}
