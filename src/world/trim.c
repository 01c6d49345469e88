/* tkw_trim: giving spare memory back to the allocator. */
#include "world/gate.h"
#include "world/module.h"
#include "world/report.h"

/* Counts what passes between the world and its allocator. */
typedef struct meter {
    const tkw_allocator *source;
    size_t taken, freed;
} meter;

static void *metered_alloc(size_t size, size_t align, void *user)
{
    meter *counts = user;
    void *block = counts->source->alloc(size, align, counts->source->user);
    if (block) counts->taken += size;
    return block;
}

static void metered_free(void *block, size_t size, void *user)
{
    meter *counts = user;
    counts->freed += size;
    tw_free(counts->source, block, size);
}

static void trim_store(tw_store *store, const tkw_allocator *allocator)
{
    tw_pool_trim(&store->values, allocator);
    tw_pool_trim(&store->arrays, allocator);
    while (store->columns.count && !store->columns.at[store->columns.count - 1])
        store->columns.count--;
    store->whole.count = TW_MIN(store->whole.count, store->columns.count);
    TW_SHRINK(allocator, store->columns);
    TW_SHRINK(allocator, store->whole);
    tw_note_whole_table(store);
}

static void trim_storage(tkw_world *world, const tkw_allocator *allocator)
{
    tw_depot_release(&world->depot, allocator);
    tw_shut_gates(world);
    for (uint32_t i = 0; i < world->stores.count; i++)
        trim_store(world->stores.at[i], allocator);
    tw_pool_trim(&world->page_pool, allocator);
    tw_pool_trim(&world->column_pool, allocator);
    tw_pool_trim(&world->home_pool, allocator);
    for (uint32_t i = 0; i < TW_BLOCK_CLASSES; i++)
        tw_pool_trim(&world->blocks.pools[i], allocator);

    tw_map_shrink(&world->homes, allocator);
    tw_map_shrink(&world->census, allocator);
    TW_SHRINK_TO(allocator, world->ranked, TW_MAX(world->pages.count, world->stores.count));
    TW_SHRINK(allocator, world->records);
    tw_publish_records(world);
}

size_t tkw_trim(tkw_world *world)
{
    if (tw_refuse_in_callback(world, "tkw_trim")) return 0;
    meter counts = {.source = &world->allocator};
    const tkw_allocator allocator = {metered_alloc, metered_free, &counts};
    trim_storage(world, &allocator);
    TW_CALL_HOOK(world, trim, world, &allocator);
    return counts.freed - counts.taken;
}
