/* flecs on the workloads that are about pairs. */
#include <flecs.h>

#include "harness/host.h"
#include "subjects/flecs/world.h"

/* Mixes the checksum first, so that it matters which sample found a pair. */
static void sample_pairs(const flecs_peer *peer, bench_run *run, ecs_entity_t relation)
{
    const ecs_entity_t *entities = run->handles;
    run->checksum = checksum_mix(run->checksum);
    for (int i = 0; i < run->in.pair_count; i += PAIR_SAMPLE_STRIDE) {
        const bench_pair pair = run->in.shuffled_pairs[i];
        if (ecs_has_pair(peer->world, entities[pair.source], relation, entities[pair.target]))
            run->checksum += checksum_pair(pair);
    }
}

/* Freeing the world would look for each entity in every DontFragment pair's set, which takes
 * minutes. So the relation goes first, and its sets with it. */
static void finish(const flecs_peer *peer, bench_run *run, ecs_entity_t relation,
                   unsigned components)
{
    if (run->variant == DONT_FRAGMENT) ecs_delete(peer->world, relation);
    peer_finish(peer, run, components);
}

static void change_pairs(const flecs_peer *peer, const bench_run *run, ecs_entity_t relation,
                         bool adding)
{
    const ecs_entity_t *entities = run->handles;
    const bench_pair *pairs = adding ? run->in.shuffled_pairs : run->in.reshuffled_pairs;
    for (int i = 0; i < run->in.pair_count; i++) {
        const ecs_id_t id = ecs_pair(relation, entities[pairs[i].target]);
        (adding ? ecs_add_id : ecs_remove_id)(peer->world, entities[pairs[i].source], id);
    }
}

static void change(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t knows = peer_type(&peer, 0, (flecs_storage)run->variant);
    peer_populate(&peer, run);
    while (run_step(run)) {
        change_pairs(&peer, run, knows, true);
        run_pause(run);
        sample_pairs(&peer, run, knows);
        run_resume(run);
        change_pairs(&peer, run, knows, false);
    }
    sample_pairs(&peer, run, knows);
    finish(&peer, run, knows, 0);
}

/* Moves each entity straight to its last table, so that none is made for the sets on the way. */
static void move_to_tables(const flecs_peer *peer, const bench_run *run, ecs_entity_t relation)
{
    const ecs_entity_t *entities = run->handles;
    const bench_pair *pair = run->in.pairs;
    const int each = run->in.pair_count / run->job.entities;
    ecs_id_t ids[FLECS_ID_DESC_MAX];
    if (each > FLECS_ID_DESC_MAX) host_fail("an entity has too many pairs");
    for (int i = 0; i < run->job.entities; i++) {
        for (int n = 0; n < each; n++)
            ids[n] = ecs_pair(relation, entities[pair++->target]);
        ecs_commit(peer->world, entities[i], NULL, ecs_table_find(peer->world, ids, each),
                   &(ecs_type_t){ids, each}, NULL);
    }
}

static void get(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t relation = peer_type(&peer, sizeof(Weight), (flecs_storage)run->variant);
    const ecs_entity_t *entities = run->handles;
    const bool in_tables = run->variant == IN_TABLES;
    peer_populate(&peer, run);
    if (in_tables) move_to_tables(&peer, run, relation);
    for (int i = 0; i < run->in.pair_count; i++) {
        const bench_pair pair = run->in.pairs[i];
        const Weight weight = weight_for(pair);
        ecs_set_id(peer.world, entities[pair.source], ecs_pair(relation, entities[pair.target]),
                   sizeof weight, &weight);
    }

    const bench_pair *pairs = run->in.reshuffled_pairs;
    while (run_step(run)) {
        uint64_t sum = 0;
        for (int i = 0; i < run->in.pair_count; i++) {
            const ecs_entity_t source = entities[pairs[i].source];
            const ecs_id_t id = ecs_pair(relation, entities[pairs[i].target]);
            sum += first_word(in_tables ? ecs_get_id(peer.world, source, id)
                                        : peer_sparse_value(&peer, source, id, sizeof(Weight)));
        }
        run->checksum += sum;
    }
    finish(&peer, run, relation, 0);
}

static uint64_t count_targets(const flecs_peer *peer, ecs_entity_t source, ecs_entity_t relation)
{
    int count = 0;
    while (ecs_get_target(peer->world, source, relation, count))
        count++;
    return (uint64_t)count;
}

static void hub(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t knows = peer_type(&peer, 0, (flecs_storage)run->variant);
    const ecs_entity_t *targets = run->handles;
    while (run_step(run)) {
        run_pause(run);
        const ecs_entity_t source = ecs_new(peer.world);
        peer_populate(&peer, run);
        run_resume(run);

        for (int i = 0; i < run->job.entities; i++)
            ecs_add_pair(peer.world, source, knows, targets[i]);
        run_pause(run);
        run->checksum = checksum_mix(run->checksum + count_targets(&peer, source, knows));
        run_resume(run);

        for (int i = 0; i < run->job.entities; i++)
            ecs_delete(peer.world, targets[run->in.order[i]]);
        run->checksum += count_targets(&peer, source, knows);
    }
    peer_finish(&peer, run, 0);
}

static void pass(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t knows = peer_type(&peer, 0, (flecs_storage)run->variant);
    peer_populate(&peer, run);
    change_pairs(&peer, run, knows, true);
    peer_delete_empty_tables(&peer);
    ecs_query_t *query = peer_query(&peer, peer.ids[POSITION], peer.ids[VELOCITY], 0);
    while (run_step(run))
        peer_move(&peer, query);
    ecs_query_fini(query);
    sample_pairs(&peer, run, knows);
    finish(&peer, run, knows, 1 << POSITION);
}

/* DontFragment keeps a sparse set for each target, so 1M pairs among 100k entities take 3 to 4 GB.
 * It is the faster form all the same, and tables are the smaller for pairs that do not change.
 *
 * Two rows have no way with tables, which is slower there by far. Each change makes a table: in
 * pairs_change they would take 4 GB, or minutes if the empty ones are deleted as it goes, and in
 * pairs_hub each lists thousands of pairs, which comes to gigabytes and minutes. */
const bench_way flecs_pair_ways[] = {
    {WORK_PAIRS_CHANGE, "DontFragment", change, DONT_FRAGMENT, WAY_TUNED},
    {WORK_PAIRS_GET, "direct to table, ecs_get_id", get, IN_TABLES, 0},
    {WORK_PAIRS_GET, "DontFragment, ecs_get_sparse_id", get, DONT_FRAGMENT, WAY_TUNED},
    {WORK_PAIRS_HUB, "DontFragment", hub, DONT_FRAGMENT, WAY_TUNED},
    {WORK_PAIRS_PASS, "DontFragment", pass, DONT_FRAGMENT, WAY_TUNED},
    {WORK_PAIRS_PASS, "tables", pass, IN_TABLES, WAY_OUTCLASSED},
    {0},
};
