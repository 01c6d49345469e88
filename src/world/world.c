#include "world/world.h"

#include "world/home.h"
#include "world/local.h"
#include "world/report.h"
#include "world/store.h"
#include "world/throwaway.h"

static void *locked_alloc(size_t size, size_t align, void *user)
{
    tkw_world *world = user;
    tw_lock(&world->allocator_lock);
    void *block = world->allocator.alloc(size, align, world->allocator.user);
    tw_unlock(&world->allocator_lock);
    return block;
}

static void locked_free(void *block, size_t size, void *user)
{
    tkw_world *world = user;
    tw_lock(&world->allocator_lock);
    world->allocator.free(block, size, world->allocator.user);
    tw_unlock(&world->allocator_lock);
}

tkw_world *tw_world_create(const tkw_world_desc *desc)
{
    const tkw_allocator *allocator =
        desc->allocator.alloc ? &desc->allocator : &tw_system_allocator;
    tkw_world *world = tw_alloc_zeroed(allocator, sizeof *world);
    if (!world) return NULL;

    world->allocator = *allocator;
    world->stage_allocator = (tkw_allocator){locked_alloc, locked_free, world};
    world->log = desc->log ? desc->log : tw_log_to_stderr;
    world->user = desc->user;
    world->commons.shared = true;
    world->page_pool = (tw_pool){.size = sizeof(tw_page), .depot = &world->depot};
    world->column_pool =
        (tw_pool){.size = sizeof(tw_column), .depot = &world->depot, .small_slabs = true};
    world->home_pool = (tw_pool){.size = sizeof(tw_home), .depot = &world->depot};
    tw_blocks_init(&world->blocks);
    for (int i = 0; i < TW_BLOCK_CLASSES; i++)
        world->blocks.pools[i].depot = &world->depot;
    tw_mutex_init(&world->allocator_lock);
    tw_mutex_init(&world->log_lock);

    if (!TW_MAKE_ROOM(allocator, world->records)) {
        tw_world_release(world);
        return NULL;
    }
    TW_PUSH(world->records, ((tw_record){.place = TW_FREE})); /* index zero is never issued */
    tw_publish_records(world);
    return world;
}

void tw_world_release(tkw_world *world)
{
    const tkw_allocator allocator = world->allocator;
    tw_throwaways_free(world, &world->throwaways);
    tw_stores_release(world);
    tw_homes_release(world);
    tw_locals_release(world);
    TW_RELEASE(&allocator, world->records);
    TW_RELEASE(&allocator, world->pages);
    TW_RELEASE(&allocator, world->used);
    TW_RELEASE(&allocator, world->newborn);
    TW_RELEASE(&allocator, world->has_holes);
    TW_RELEASE(&allocator, world->needs_purge);
    TW_RELEASE(&allocator, world->needs_review);
    TW_RELEASE(&allocator, world->touched);
    TW_RELEASE(&allocator, world->page_marks);
    TW_RELEASE(&allocator, world->page_hashes);
    tw_tracker_release(&world->record_tracker, &allocator);
    TW_RELEASE(&allocator, world->ranked);
    TW_RELEASE(&allocator, world->announcers[0].heap);
    TW_RELEASE(&allocator, world->announcers[1].heap);
    tw_roster_release(&world->open_watchers.roster, &allocator);
    tw_roster_release(&world->watchers.roster, &allocator);
    tw_pool_release(&world->page_pool, &allocator);
    tw_pool_release(&world->column_pool, &allocator);
    tw_blocks_release(&world->blocks, &allocator);
    tw_depot_release(&world->depot, &allocator);
    tw_mutex_release(&world->allocator_lock);
    tw_mutex_release(&world->log_lock);
    tw_free(&allocator, world, sizeof *world);
}

const tkw_allocator *tkw_world_allocator(const tkw_world *world)
{
    return &world->stage_allocator;
}
