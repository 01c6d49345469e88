/* The overlap system. Where it last saw each collider is simulation state, so that a search gives
 * the same answer after a restore; the grid over that is only a cache. */
#include "2d/collision/grid.h"
#include "2d/collision/systems.h"
#include "2d/common/resource.h"
#include "2d/space/place.h"

typedef struct tw2_solids {
    TKW_ARRAY_OF(tw2_solid) solids;
} tw2_solids;

TKW_DESCRIBE(tw2_solids, .name = "tkw.Solids2D",
             TKW_FIELDS(tw2_solids, TKW_GROWABLE_STRUCT(solids, tw2_solid)));

typedef struct overlap_cache {
    tw2_resource resource;
    tw2_grid grid;
    tw2_placer placer;
    tkw_observer observer;
} overlap_cache;

static void release_cache(void *resource)
{
    overlap_cache *cache = resource;
    tw2_grid_release(&cache->grid, cache->resource.allocator);
    tw2_placer_release(&cache->placer);
}

static const tw2_resource_kind cache_kind = {
    {.name = "tkw.Grid2D"}, sizeof(overlap_cache), release_cache};

/* `state` may be NULL. */
static void build_grid(overlap_cache *cache, const tw2_solids *state)
{
    if (!tw2_grid_build(&cache->grid, cache->resource.allocator, state ? state->solids.items : NULL,
                        state ? state->solids.count : 0))
        tw2_say(cache->resource.world, NULL, TKW_ERROR_MEMORY,
                "out of memory for the grid, so no overlaps are found until the next run");
}

static void gather(overlap_cache *cache, tw2_solids *state)
{
    tkw_world *world = cache->resource.world;
    const tkw_query query = {.all = TKW_TYPES(tkw_collider2d)};
    uint32_t count = 0;
    tw2_placer_begin(&cache->placer);
    if (!tkw_resize(world, &state->solids, tkw_count(world, &query))) {
        for (tkw_iter it = tkw_iterate(world, &query); tkw_next(&it);) {
            tw2_solid *solid = &state->solids.items[count];
            count += tw2_solid_make(solid, tkw_peek(world, it.entity, tkw_collider2d),
                                    tw2_place(&cache->placer, it.entity));
            solid->entity = it.entity;
        }
    }
    tkw_resize(world, &state->solids, count);
}

typedef struct seeker {
    tkw_world *world;
    const tw2_solid *solids, *self;
    tkw_entity *found;
    size_t count, most;
} seeker;

static bool meets(const seeker *by, uint32_t index, tkw_overlap2d *overlap)
{
    const tw2_solid *other = &by->solids[index];
    return other != by->self && tw2_solids_overlap(by->self, other, overlap) &&
           tkw_alive(by->world, other->entity);
}

static bool tell(uint32_t index, void *data)
{
    const seeker *by = data;
    tkw_overlap2d overlap;
    if (!tkw_alive(by->world, by->self->entity)) return false;
    if (meets(by, index, &overlap)) tkw_send(by->world, by->self->entity, tkw_overlap2d, overlap);
    return true;
}

static void find_overlaps(tkw_ctx *ctx)
{
    overlap_cache *cache = ctx->user;
    tw2_solids *state = ctx->state;
    gather(cache, state);
    build_grid(cache, state);
    for (uint32_t i = 0; i < state->solids.count; i++) {
        seeker by = {ctx->world, state->solids.items, &state->solids.items[i], NULL, 0, 0};
        if (by.self->seeks) tw2_grid_search(&cache->grid, by.self, by.self->seeks, tell, &by);
    }
}

static bool collect(uint32_t index, void *data)
{
    seeker *by = data;
    tkw_overlap2d overlap;
    if (!meets(by, index, &overlap)) return true;
    if (by->count < by->most) by->found[by->count] = overlap.other;
    by->count++;
    return true;
}

size_t tkw_overlapping(tkw_world *world, const tkw_collider2d *shape, tkw_entity *found,
                       size_t most)
{
    const overlap_cache *cache = tw2_resource_find(world, &cache_kind);
    const tw2_solids *state = tkw_find(world, tw2_solids, NULL);
    if (!cache || !state) {
        tw2_say(world, NULL, TKW_ERROR_MISSING,
                "tkw_overlapping: there is no grid; give tkw_2d_add TKW_2D_OVERLAPS");
        return 0;
    }
    tw2_solid self;
    if (!shape || !tw2_solid_make(&self, shape, (tkw_matrix){.xx = 1, .yy = 1})) return 0;
    seeker by = {world, state->solids.items, &self, found, 0, found ? most : 0};
    tw2_grid_search(&cache->grid, &self, self.seeks ? self.seeks : UINT32_MAX, collect, &by);
    return by.count;
}

static void rebuild(tkw_ctx *ctx)
{
    build_grid(ctx->user, tkw_find(ctx->world, tw2_solids, NULL));
}

bool tw2_add_overlaps(tw2_setup *setup)
{
    overlap_cache *cache = tw2_resource_need(setup->world, &cache_kind, NULL);
    if (cache && !cache->observer.id)
        cache->observer = tkw_observer_add(
            setup->world, &(tkw_observer_desc){.user = cache, .restored = rebuild});
    if (!cache || !cache->observer.id ||
        !tw2_add_system(setup, (tkw_system_desc){.name = "tkw.Overlaps2D",
                                                 .state = TKW_TYPE_OF(tw2_solids),
                                                 .user = cache,
                                                 .update = find_overlaps}))
        return false;
    cache->placer.world = setup->world;
    build_grid(cache, NULL);
    return true;
}
