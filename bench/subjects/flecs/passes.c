/* flecs on the workloads that only query and read. A cached query is iterated directly, which
 * spares it the cost of a pipeline. */
#include <flecs.h>

#include "subjects/flecs/world.h"

static void move_each_step(const flecs_peer *peer, bench_run *run, ecs_id_t tag)
{
    ecs_query_t *query = peer_query(peer, peer->ids[POSITION], peer->ids[VELOCITY], tag);
    while (run_step(run))
        peer_move(peer, query);
    ecs_query_fini(query);
    peer_finish(peer, run, 1 << POSITION);
}

static void iterate(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t *entities = run->handles;
    peer_populate(&peer, run);
    for (int i = 0; i < run->job.changes; i++)
        ecs_delete(peer.world, entities[run->in.order[i]]);
    move_each_step(&peer, run, 0);
}

static void add_tag(const flecs_peer *peer, const bench_run *run, ecs_entity_t tag, int bit)
{
    const ecs_entity_t *entities = run->handles;
    for (int i = 0; i < run->job.entities; i++) {
        const bool has = set_has(run->in.masks[i], bit);
        if (has || run->variant == CAN_TOGGLE) ecs_add_id(peer->world, entities[i], tag);
        if (run->variant == CAN_TOGGLE) ecs_enable_id(peer->world, entities[i], tag, has);
    }
}

static void tags(bench_run *run)
{
    const flecs_peer peer = peer_new();
    peer_populate(&peer, run);
    for (int bit = 0; bit < TAG_TYPES; bit++)
        add_tag(&peer, run, peer_type(&peer, 0, (flecs_storage)run->variant), bit);
    move_each_step(&peer, run, 0);
}

static void tagged(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t tag = peer_type(&peer, 0, (flecs_storage)run->variant);
    peer_populate(&peer, run);
    add_tag(&peer, run, tag, 0);
    move_each_step(&peer, run, tag);
}

static void skip_tag(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_entity_t tag = peer_type(&peer, 0, IN_TABLES), *entities = run->handles;
    peer_populate(&peer, run);
    for (int i = 0; i < run->in.holder_count; i++)
        ecs_add_id(peer.world, entities[run->in.holders[i]], tag);
    ecs_query_t *query =
        ecs_query_init(peer.world, &(ecs_query_desc_t){.terms = {{.id = peer.ids[POSITION]},
                                                                 {.id = peer.ids[VELOCITY]},
                                                                 {.id = tag, .oper = EcsNot}},
                                                       .cache_kind = EcsQueryCacheAuto});
    while (run_step(run)) {
        const bench_move *moves = run_moves(run, 0, 1);
        for (int i = 0; i < run->job.changes; i++) {
            ecs_remove_id(peer.world, entities[moves[i].from], tag);
            ecs_add_id(peer.world, entities[moves[i].to], tag);
        }
        peer_move(&peer, query);
    }
    ecs_query_fini(query);
    peer_finish(&peer, run, 1 << POSITION);
}

/* Straight into its table, so that no table is made for the sets on the way. */
static void spawn_parts(const flecs_peer *peer, const bench_run *run, const ecs_id_t *parts,
                        unsigned in_tables, size_t number)
{
    const unsigned mask = run->in.masks[number];
    ecs_id_t ids[PART_TYPES];
    int count = 0;
    for (int part = 0; part < PART_TYPES; part++)
        if (set_has(mask & in_tables, part)) ids[count++] = parts[part];
    const ecs_entity_t entity =
        count ? ecs_new_w_table(peer->world, ecs_table_find(peer->world, ids, count))
              : ecs_new(peer->world);
    for (int part = 0; part < PART_TYPES; part++)
        if (set_has(mask, part))
            ecs_set_id(peer->world, entity, parts[part], sizeof(Position),
                       input_part(&run->in, part, number));
}

/* The variant is the storage of the parts that the pass does not use. */
static void combinations(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const unsigned in_tables =
        run->variant == IN_TABLES ? ~0U : 1U << MOVED_PART | 1U << MOVING_PART;
    ecs_id_t parts[PART_TYPES];
    for (int part = 0; part < PART_TYPES; part++)
        parts[part] = peer_type(&peer, sizeof(Position),
                                set_has(in_tables, part) ? IN_TABLES : (flecs_storage)run->variant);
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        spawn_parts(&peer, run, parts, in_tables, i);

    ecs_query_t *query = peer_query(&peer, parts[MOVED_PART], parts[MOVING_PART], 0);
    while (run_step(run))
        peer_move(&peer, query);
    ecs_query_fini(query);
    run->checksum += peer_checksum(&peer, parts[MOVED_PART], sizeof(Position));
    peer_finish(&peer, run, 0);
}

static void get(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const ecs_id_t id = peer.ids[POSITION];
    const int count = run->job.entities;
    peer_store(&peer, id, (flecs_storage)run->variant);
    peer_populate(&peer, run);
    run_shuffle(run, run->in.order, sizeof(ecs_entity_t));
    const ecs_entity_t *shuffled = run->shuffled;
    while (run_step(run)) {
        uint64_t sum = 0;
        if (run->variant == IN_TABLES) {
            for (int i = 0; i < count; i++)
                sum += first_word(ecs_get_id(peer.world, shuffled[i], id));
        } else {
            for (int i = 0; i < count; i++)
                sum += first_word(peer_sparse_value(&peer, shuffled[i], id, sizeof(Position)));
        }
        run->checksum += sum;
    }
    peer_finish(&peer, run, 0);
}

/* The variant says whether to scan rather than count down. */
static void deadlines(bench_run *run)
{
    const flecs_peer peer = peer_new();
    const size_t count = (size_t)run->job.entities;
    int32_t *times = memcpy(run->shuffled, run->in.first_delays, count * sizeof *times);
    Timer *timers = run->handles;
    for (size_t i = 0; i < count; i++)
        timers[i].next_delay = (uint32_t)i;
    const ecs_id_t time = peer_type(&peer, sizeof *times, IN_TABLES);
    const ecs_id_t timer = peer_type(&peer, sizeof *timers, IN_TABLES);
    ecs_bulk_init(peer.world, &(ecs_bulk_desc_t){.count = run->job.entities,
                                                 .ids = {time, timer},
                                                 .data = (void *[]){times, timers}});

    ecs_query_t *query = peer_query(&peer, time, timer, 0);
    bench_alarms alarms = {.delays = run->in.delays};
    while (run_step(run)) {
        alarms.now += TICKS_PER_STEP;
        for (ecs_iter_t it = ecs_query_iter(peer.world, query); ecs_query_next(&it);)
            (run->variant ? kernel_scan : kernel_countdown)(
                ecs_field(&it, int32_t, 0), ecs_field(&it, Timer, 1), it.count, &alarms);
    }
    ecs_query_fini(query);
    run->checksum += alarms.checksum;
    peer_finish(&peer, run, 0);
}

const bench_way flecs_pass_ways[] = {
    {WORK_ITERATE, "a cached query", iterate, 0, 0},
    {WORK_LOOP, "a cached query", iterate, 0, 0},
    {WORK_SKIP_TAG, "tables", skip_tag, 0, 0},
    {WORK_TAGS, "tables", tags, IN_TABLES, WAY_OUTCLASSED},
    {WORK_TAGS, "CanToggle tags", tags, CAN_TOGGLE, WAY_TUNED},
    {WORK_TAGS, "DontFragment tags", tags, DONT_FRAGMENT, WAY_TUNED},
    {WORK_TAGGED, "tables", tagged, IN_TABLES, 0},
    {WORK_TAGGED, "a CanToggle tag", tagged, CAN_TOGGLE, WAY_TUNED | WAY_OUTCLASSED},
    {WORK_TAGGED, "a DontFragment tag", tagged, DONT_FRAGMENT, WAY_TUNED | WAY_OUTCLASSED},
    {WORK_COMBINATIONS, "tables", combinations, IN_TABLES, WAY_OUTCLASSED},
    {WORK_COMBINATIONS, "DontFragment for the other 14", combinations, DONT_FRAGMENT, WAY_TUNED},
    {WORK_GET, "ecs_get_id", get, IN_TABLES, 0},
    {WORK_GET, "Sparse, ecs_get_sparse_id", get, SPARSE, WAY_TUNED},
    {WORK_DEADLINES, "a countdown", deadlines, false, WAY_OUTCLASSED},
    {WORK_DEADLINES, "a vectorised scan", deadlines, true, WAY_TUNED},
    {0},
};
