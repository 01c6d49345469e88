#include "subjects/flecs/world.h"

#include <flecs.h>
#include <stdlib.h>

#include "harness/host.h"

const char flecs_version[] =
    BENCH_VERSION(FLECS_VERSION_MAJOR, FLECS_VERSION_MINOR, FLECS_VERSION_PATCH);

flecs_peer peer_new(void)
{
    flecs_peer peer = {.world = ecs_mini()};
    for (int c = 0; c < COMPONENT_COUNT; c++)
        peer.ids[c] = peer_type(&peer, component_size(c), IN_TABLES);
    return peer;
}

void peer_store(const flecs_peer *peer, ecs_entity_t id, flecs_storage storage)
{
    const ecs_entity_t traits[] = {0, EcsCanToggle, EcsSparse, EcsDontFragment};
    if (traits[storage]) ecs_add_id(peer->world, id, traits[storage]);
}

ecs_entity_t peer_type(const flecs_peer *peer, size_t size, flecs_storage storage)
{
    const ecs_component_desc_t desc = {
        .entity = ecs_new_low_id(peer->world),
        .type = {.size = (ecs_size_t)size, .alignment = _Alignof(float)}};
    if (size) ecs_component_init(peer->world, &desc);
    peer_store(peer, desc.entity, storage);
    return desc.entity;
}

const ecs_entity_t *peer_bulk(const flecs_peer *peer, const bench_run *run)
{
    void *values[COMPONENT_COUNT];
    ecs_bulk_desc_t desc = {.count = run->job.entities, .data = values};
    int listed = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++) {
        if (!set_has(run->job.components, c)) continue;
        desc.ids[listed] = peer->ids[c];
        /* flecs only reads the values, but does not say so in the type. */
        values[listed++] = (void *)(uintptr_t)run->in.values[c];
    }
    return ecs_bulk_init(peer->world, &desc);
}

void peer_populate(const flecs_peer *peer, bench_run *run)
{
    memcpy(run->handles, peer_bulk(peer, run), (size_t)run->job.entities * sizeof(ecs_entity_t));
}

/* The first call only marks a table as empty, and the second deletes it. */
void peer_delete_empty_tables(const flecs_peer *peer)
{
    for (int call = 0; call < 2; call++)
        ecs_delete_empty_tables(peer->world,
                                &(ecs_delete_empty_tables_desc_t){.delete_generation = 1});
}

ecs_query_t *peer_query(const flecs_peer *peer, ecs_id_t first, ecs_id_t second, ecs_id_t third)
{
    const ecs_query_desc_t desc = {.terms = {{.id = first}, {.id = second}, {.id = third}},
                                   .cache_kind = EcsQueryCacheAuto};
    ecs_query_t *query = ecs_query_init(peer->world, &desc);
    if (!query) host_fail("flecs refused a query");
    return query;
}

void peer_move(const flecs_peer *peer, const ecs_query_t *query)
{
    for (ecs_iter_t it = ecs_query_iter(peer->world, query); ecs_query_next(&it);)
        kernel_move(ecs_field(&it, Position, 0), ecs_field(&it, Velocity, 1), it.count,
                    STEP_SECONDS);
}

uint64_t peer_checksum(const flecs_peer *peer, ecs_id_t id, size_t size)
{
    ecs_query_t *query = ecs_query_init(peer->world, &(ecs_query_desc_t){.terms = {{.id = id}}});
    uint64_t sum = 0;
    for (ecs_iter_t it = ecs_query_iter(peer->world, query); ecs_query_next(&it);) {
        if (!it.row_fields)
            sum += checksum_values(ecs_field_w_size(&it, size, 0), size, (size_t)it.count);
        for (int i = 0; i < it.count && it.row_fields; i++)
            sum += checksum_values(ecs_field_at_w_size(&it, size, 0, i), size, 1);
    }
    ecs_query_fini(query);
    return sum;
}

void peer_finish(const flecs_peer *peer, bench_run *run, unsigned components)
{
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (set_has(components, c))
            run->checksum += peer_checksum(peer, peer->ids[c], component_size(c));
    ecs_fini(peer->world);
}

/* flecs's allocator is global and is not told a block's size when it frees it. */
static bench_run *counted_run;

typedef union block_header {
    ecs_size_t size;
    max_align_t alignment;
} block_header;

static void *counted_realloc(void *block, ecs_size_t size)
{
    block_header *header = block ? (block_header *)block - 1 : NULL;
    counted_run->allocated_bytes += size - (header ? header->size : 0);
    header = realloc(header, sizeof *header + (size_t)size);
    if (!header) host_fail("out of memory");
    header->size = size;
    return header + 1;
}

static void *counted_malloc(ecs_size_t size)
{
    return counted_realloc(NULL, size);
}

static void *counted_calloc(ecs_size_t size)
{
    return memset(counted_malloc(size), 0, (size_t)size);
}

static void counted_free(void *block)
{
    if (!block) return;
    block_header *header = (block_header *)block - 1;
    counted_run->allocated_bytes -= header->size;
    free(header);
}

static void empty_world(bench_run *run)
{
    ecs_os_set_api_defaults();
    /* ecs_os_set_api keeps ecs_mini from resetting these, but does nothing after a first world. */
    const ecs_os_api_t usual = ecs_os_api;
    ecs_os_api.malloc_ = counted_malloc;
    ecs_os_api.calloc_ = counted_calloc;
    ecs_os_api.realloc_ = counted_realloc;
    ecs_os_api.free_ = counted_free;
    ecs_os_set_api(&ecs_os_api);
    counted_run = run;

    ecs_world_t *world = ecs_mini();
    while (run_step(run))
        continue;
    ecs_fini(world);
    ecs_os_api = usual;
    counted_run = NULL;
}

static const bench_way ways[] = {
    {WORK_EMPTY_WORLD, "ecs_mini", empty_world, 0, 0},
    {0},
};

const bench_way *const flecs_ways[] = {flecs_pass_ways,
                                       flecs_system_ways,
                                       flecs_change_ways,
                                       flecs_order_ways,
                                       flecs_copy_ways,
                                       flecs_game_ways,
                                       flecs_pair_ways,
                                       flecs_search_ways,
                                       ways,
                                       NULL};
