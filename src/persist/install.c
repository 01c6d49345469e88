#include "persist/install.h"

#include "persist/install_local.h"
#include "persist/persist.h"
#include "schedule/schedule.h"
#include "world/module.h"
#include "world/report.h"

static bool plan_records(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    const tw_image *image = plan->image;
    plan->records = (tw_delta){.kept = image->flat_records.at ? NULL : &image->records,
                               .source = &image->flat_records};
    const bool room = tw_delta_list(&plan->records, tw_live_records(world),
                                    plan->head ? &plan->head->records : NULL, &world->allocator,
                                    &plan->record_groups) &&
                      tw_delta_reserve(&plan->records, &world->records, &world->allocator);
    plan->records.groups = plan->record_groups.at;
    tw_publish_records(world);
    return room;
}

static tkw_status make_plan(tw_install_plan *plan, tkw_world *world, const tw_image *image)
{
    const tw_image *head = world->persist->head;
    plan->world = world;
    plan->image = image;
    plan->head = image->head == head && head->filled && tw_image_is_of(head, world) ? head : NULL;
    plan->restructured = false;
    plan->pages.count = plan->columns.count = plan->copies.count = 0;
    plan->refills.count = plan->swaps.count = plan->record_groups.count = plan->groups.count = 0;
    plan->carried.count = 0;
    if (plan->carried_places.count) tw_map_refill(&plan->carried_places, &(tw_map){0});
    if (!plan_records(plan) || !tw_mark_differences(plan)) return TKW_ERROR_MEMORY;
    const bool moves_locals = plan->locals != TW_LEAVE_LOCALS;
    if (moves_locals) tw_end_locals(plan);
    tkw_status status = TKW_OK;
    TW_TRY_HOOK(status, world, restoring, world, image);
    if (!status) status = tw_plan_pages(plan);
    if (!status && moves_locals && !tw_plan_locals(plan)) status = TKW_ERROR_MEMORY;
    if (!status) status = tw_plan_parts(plan);
    return status || tw_plan_homes(plan) ? status : TKW_ERROR_MEMORY;
}

/* The count of spawns only rises, and every row is older than any loop that begins from now on. */
static void restore_progress(tkw_world *world, const tw_progress *progress)
{
    world->schedule->steps = progress->steps;
    world->settles = progress->settles;
    world->stages = progress->stages;
    world->spawns_at_settle = world->spawns + TW_PAGE_ROWS;
    world->spawns = world->spawns_at_settle + progress->newborns;
    world->last_newborns = progress->last_newborns;
    world->lent_bytes = progress->lent_bytes;
    world->free_index = progress->free_index;
    world->has_pending = progress->has_pending;
    TW_FOR_BITS (index, world->newborn.at, world->newborn.count)
        world->pages.at[index]->first_spawn = 0;
    if (world->nursery) world->nursery->first_spawn = world->spawns - world->nursery->end;
    world->first_unused_page = 0;
    world->needs_survey = true;
    world->iterator_epoch++;
    world->front.changes++;
    world->layout++;
}

static void carry_out(tw_install_plan *plan)
{
    tkw_world *world = plan->world;
    world->schedule->frontier = TW_MAX(world->schedule->frontier, world->schedule->steps);
    world->persist->epoch++;
    if (plan->locals != TW_LEAVE_LOCALS) tw_clear_locals(plan);
    tw_clear_pages(plan);
    tw_delta_put(&plan->records, &world->records, &world->record_tracker);
    tw_publish_records(world);
    tw_fill_pages(plan);
    tw_place_locals(plan);
    tw_place_homes(plan);
    tw_finish_pages(plan);
    restore_progress(world, &plan->image->progress);
    tw_place_parts(plan);
}

tkw_status tw_install(tkw_world *world, const tw_image *image, tw_local_fate locals)
{
    tw_install_plan *plan = &world->persist->plan;
    plan->locals = locals;
    const tkw_status status = make_plan(plan, world, image);
    if (status) {
        tw_drop_local_plans(plan);
        tw_drop_page_plans(plan);
        tw_drop_part_plans(plan);
    } else {
        carry_out(plan);
    }
    if (locals != TW_LEAVE_LOCALS) tw_offer_to_locals(plan);
    if (world->persist->epoch % TW_ROUNDS_PER_TRIM == 0 || !plan->head)
        tw_recycler_trim(&world->state->recycler);
    if (status)
        return tw_fail(world, status, "%s; nothing was changed",
                       status == TKW_ERROR_MEMORY ? "out of memory" : "a copy hook failed");
    TW_CALL_HOOK(world, restored, world, image);
    return TKW_OK;
}

void tw_plan_release(tw_install_plan *plan, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, plan->pages);
    TW_RELEASE(allocator, plan->columns);
    TW_RELEASE(allocator, plan->copies);
    TW_RELEASE(allocator, plan->refills);
    TW_RELEASE(allocator, plan->swaps);
    TW_RELEASE(allocator, plan->record_groups);
    TW_RELEASE(allocator, plan->groups);
    TW_RELEASE(allocator, plan->carried);
    tw_map_release(&plan->carried_places, allocator);
}
