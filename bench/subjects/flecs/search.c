/* flecs on the workload that joins pairs through variables. */
#include <flecs.h>

#include "harness/host.h"
#include "subjects/flecs/world.h"

/* A way's variant is an order of terms, and any of the flags. flecs matches terms in order. */
enum { AS_WRITTEN, SHIPS_FIRST, PLANETS_FIRST, ORDER_MASK = 3 };
enum { CACHED = 4, DOCKS_DONT_FRAGMENT = 8, ALLIES_DONT_FRAGMENT = 16 };

typedef struct ship_types {
    ecs_entity_t ship, docked_at, ruled_by, allied_with;
} ship_types;

typedef struct solution {
    ecs_entity_t ship, planet, faction;
} solution;

static ecs_entity_t relation_new(const flecs_peer *peer, const bench_run *run, int flag)
{
    return peer_type(peer, 0, run->variant & flag ? DONT_FRAGMENT : IN_TABLES);
}

static ship_types add_ships(const flecs_peer *peer, bench_run *run)
{
    const ship_types types = {.ship = peer_type(peer, 0, IN_TABLES),
                              .docked_at = relation_new(peer, run, DOCKS_DONT_FRAGMENT),
                              .ruled_by = peer_type(peer, 0, IN_TABLES),
                              .allied_with = relation_new(peer, run, ALLIES_DONT_FRAGMENT)};
    ecs_add_id(peer->world, types.docked_at, EcsExclusive);
    ecs_add_id(peer->world, types.ruled_by, EcsExclusive);
    peer_populate(peer, run);

    const ecs_entity_t *entities = run->handles;
    const bench_allegiance *allegiances = run->in.allegiances;
    for (int i = FACTIONS; i < first_ship(&run->job); i++)
        ecs_add_pair(peer->world, entities[i], types.ruled_by, entities[allegiances[i].faction]);
    for (int i = first_ship(&run->job); i < run->job.entities; i++) {
        ecs_add_id(peer->world, entities[i], types.ship);
        ecs_add_pair(peer->world, entities[i], types.docked_at, entities[allegiances[i].planet]);
        ecs_add_pair(peer->world, entities[i], types.allied_with, entities[allegiances[i].faction]);
    }
    peer_delete_empty_tables(peer);
    return types;
}

static ecs_query_t *join_query(const flecs_peer *peer, ship_types types, int variant)
{
    const ecs_term_t ship = {.id = types.ship};
    const ecs_term_t docked = {.first.id = types.docked_at, .second.name = "$planet"};
    const ecs_term_t allied = {.first.id = types.allied_with, .second.name = "$faction"};
    const ecs_term_t ruled = {
        .first.id = types.ruled_by, .src.name = "$planet", .second.name = "$faction"};
    const ecs_term_t orders[][4] = {[AS_WRITTEN] = {ship, docked, ruled, allied},
                                    [SHIPS_FIRST] = {ship, docked, allied, ruled},
                                    [PLANETS_FIRST] = {ruled, docked, allied, ship}};
    ecs_query_desc_t desc = {.cache_kind =
                                 variant & CACHED ? EcsQueryCacheAuto : EcsQueryCacheNone};
    memcpy(desc.terms, orders[variant & ORDER_MASK], sizeof *orders);
    ecs_query_t *query = ecs_query_init(peer->world, &desc);
    if (!query) host_fail("flecs refused a query");
    return query;
}

static size_t list_solutions(const flecs_peer *peer, const ecs_query_t *query, solution *found)
{
    const int planet_variable = ecs_query_find_var(query, "planet");
    const int faction_variable = ecs_query_find_var(query, "faction");
    size_t count = 0;
    for (ecs_iter_t it = ecs_query_iter(peer->world, query); ecs_query_next(&it);) {
        const ecs_entity_t planet = ecs_iter_get_var(&it, planet_variable);
        const ecs_entity_t faction = ecs_iter_get_var(&it, faction_variable);
        for (int i = 0; i < it.count; i++)
            found[count++] = (solution){it.entities[i], planet, faction};
    }
    return count;
}

static void join(bench_run *run)
{
    const flecs_peer peer = peer_new();
    ecs_query_t *query = join_query(&peer, add_ships(&peer, run), run->variant);
    solution *found = host_reserve((size_t)run->job.entities, sizeof *found);
    size_t count = 0;
    while (run_step(run)) {
        count = list_solutions(&peer, query, found);
        run->checksum += count;
    }
    const ecs_id_t position = peer.ids[POSITION];
    for (size_t i = 0; i < count; i++)
        run->checksum += checksum_solution(ecs_get_id(peer.world, found[i].ship, position),
                                           ecs_get_id(peer.world, found[i].planet, position),
                                           ecs_get_id(peer.world, found[i].faction, position));
    ecs_query_fini(query);
    peer_finish(&peer, run, 0);
}

/* Rulers stay in tables. With DontFragment on them, flecs 4.1.6 crashes in most orders of the
 * terms, and is slower in the one that is left. */
const bench_way flecs_search_ways[] = {
    {WORK_SEARCH_JOIN, "tables, planets first", join, PLANETS_FIRST, 0},
    {WORK_SEARCH_JOIN, "tables, ships first", join, SHIPS_FIRST, 0},
    {WORK_SEARCH_JOIN, "tables, as written", join, AS_WRITTEN, 0},
    {WORK_SEARCH_JOIN, "tables, planets first, cached", join, PLANETS_FIRST | CACHED, 0},
    {WORK_SEARCH_JOIN, "tables, ships first, cached", join, SHIPS_FIRST | CACHED, 0},
    {WORK_SEARCH_JOIN, "DontFragment allies", join, ALLIES_DONT_FRAGMENT, WAY_TUNED},
    {WORK_SEARCH_JOIN, "DontFragment allies, cached", join, ALLIES_DONT_FRAGMENT | CACHED,
     WAY_TUNED},
    {WORK_SEARCH_JOIN, "DontFragment docks, cached", join, DOCKS_DONT_FRAGMENT | CACHED,
     WAY_TUNED | WAY_OUTCLASSED},
    {0},
};
