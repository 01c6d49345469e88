/* What flecs's workloads share. */
#ifndef BENCH_FLECS_WORLD_H
#define BENCH_FLECS_WORLD_H

#include <flecs.h>

#include "subjects/subjects.h"
#include "workloads/kernels.h"

#if FLECS_VERSION_MAJOR != 4 || FLECS_VERSION_MINOR < 1
#error "The benchmark needs flecs 4.1. Put it first in CMAKE_PREFIX_PATH, or leave flecs out."
#endif

/* The trait given to the component that a workload is about. */
typedef enum flecs_storage { IN_TABLES, CAN_TOGGLE, SPARSE, DONT_FRAGMENT } flecs_storage;

typedef struct flecs_peer {
    ecs_world_t *world;
    /* Ascending, so a table's columns are in the order of the components. */
    ecs_entity_t ids[COMPONENT_COUNT];
} flecs_peer;

extern const bench_way flecs_pass_ways[], flecs_system_ways[], flecs_change_ways[];
extern const bench_way flecs_order_ways[], flecs_copy_ways[], flecs_game_ways[];
extern const bench_way flecs_pair_ways[], flecs_search_ways[];

/* The smallest world that flecs makes, with no add-ons. */
flecs_peer peer_new(void);

/* A new component, or with a size of zero a tag. Both get low ids, which flecs finds fastest. */
ecs_entity_t peer_type(const flecs_peer *peer, size_t size, flecs_storage storage);

/* Gives a trait to a component that is not yet in use. */
void peer_store(const flecs_peer *peer, ecs_entity_t id, flecs_storage storage);

/* Spawns the job's entities, and returns flecs's own array of them. */
const ecs_entity_t *peer_bulk(const flecs_peer *peer, const bench_run *run);

/* The same, into .handles. */
void peer_populate(const flecs_peer *peer, bench_run *run);

/* Frees the tables that hold no entity, which flecs otherwise keeps. */
void peer_delete_empty_tables(const flecs_peer *peer);

/* A cached query of up to three terms. Unused ones are zero. */
ecs_query_t *peer_query(const flecs_peer *peer, ecs_id_t first, ecs_id_t second, ecs_id_t third);

/* Runs kernel_move on a query's first two fields. */
void peer_move(const flecs_peer *peer, const ecs_query_t *query);

/* Of the values that a query finds, so not of those toggled off. */
uint64_t peer_checksum(const flecs_peer *peer, ecs_id_t id, size_t size);

/* Adds these components to the run's checksum, and frees the world. */
void peer_finish(const flecs_peer *peer, bench_run *run, unsigned components);

/* Creates the entity in its final table and writes its values in place. With no table, it sets
 * them one by one. */
static inline ecs_entity_t peer_spawn(const flecs_peer *peer, ecs_table_t *table,
                                      const bench_inputs *in, unsigned components, size_t input)
{
    const ecs_entity_t entity = table ? ecs_new_w_table(peer->world, table) : ecs_new(peer->world);
    const ecs_record_t *record = table ? ecs_record_find(peer->world, entity) : NULL;
    int column = 0;
    for (int c = 0; c < COMPONENT_COUNT; c++) {
        if (!set_has(components, c)) continue;
        const size_t size = component_size(c);
        const void *value = input_value(in, c, input);
        if (table)
            memcpy(ecs_record_get_by_column(record, column++, size), value, size);
        else
            ecs_set_id(peer->world, entity, peer->ids[c], size, value);
    }
    return entity;
}

/* The fastest look-up of a Sparse or DontFragment value. Earlier releases of 4.1 may lack it. */
static inline void *peer_sparse_value(const flecs_peer *peer, ecs_entity_t entity, ecs_id_t id,
                                      size_t size)
{
#if FLECS_VERSION_MINOR > 1 || FLECS_VERSION_PATCH >= 6
    return ecs_get_sparse_id(peer->world, entity, id, size);
#else
    (void)size;
    return ecs_get_mut_id(peer->world, entity, id);
#endif
}

#endif
