#include "workloads/rows.h"

/* clang-format off */

/* Tickwork moves an entity whose set has changed only after up to 32 quiet steps. */
#define STEPS(count) .warm_up = 64, .steps = (count)
#define ONCE .steps = 1
#define MOVING(count) .entities = (count), .components = SET_MOVING
#define FOUR(count) .entities = (count), .components = SET_OF_FOUR
#define QUIET MOVING(1000000), .changes = 10000
#define MILLION_PAIRS .entities = 100000, .changes = 1000000

#define TIME(unit, against, limit) {"", METRIC_MEAN, unit, {{against, limit}}}

/* The further figures, and the bounds, of the rows that aim at the design's weak spots. */
#define BOUNDED(metric) \
    {"", metric, UNIT_US_PER_STEP, {{AGAINST_WORST_PEER, 1}, {AGAINST_BEST_PEER, 3}}}, FOOTPRINT
#define FOOTPRINT \
    {"_memory", METRIC_RESIDENT, UNIT_MB, {{AGAINST_WORST_PEER, 2}}}, \
    {"_snapshot", METRIC_SNAPSHOT, UNIT_US_PER_STEP, {{AGAINST_NOTHING, 0}}}

#define DEADLINE_FIGURES \
    TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 1.0 / 100), \
    {"_worst", METRIC_WORST, UNIT_US_PER_STEP, {{AGAINST_BEST_PEERS_MEAN, 1}}}

#define UNDECLARED "the same, with no group, storage trait or tkw_keep_together"

const bench_row bench_rows[] = {
    {"iterate_10k", "position += velocity * dt over 10k entities",
     {WORK_ITERATE, MOVING(10000), STEPS(5000)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.05)}},
    {"iterate_100k", "the same over 100k",
     {WORK_ITERATE, MOVING(100000), STEPS(500)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.05)}},
    {"iterate_1m", "the same over 1M",
     {WORK_ITERATE, MOVING(1000000), STEPS(50)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.05)}},
    {"holes", "the same after a random 90% of 100k are destroyed",
     {WORK_ITERATE, MOVING(100000), .changes = 90000, STEPS(5000)},
     {TIME(UNIT_NS_PER_SURVIVOR, AGAINST_FLECS, 1.05)}},
    {"tags", "the same over 10k entities with 1,024 mixes of 10 tags",
     {WORK_TAGS, MOVING(10000), STEPS(2000)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.05)}},
    {"tags_undeclared", UNDECLARED,
     {WORK_TAGS, MOVING(10000), STEPS(2000), .untuned = true},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 0.08)}},
    {"skip_tag", "a pass over 100k entities but the random tenth that have a tag; undeclared",
     {WORK_SKIP_TAG, MOVING(100000), STEPS(500), .untuned = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.1)}},
    {"toggled_tag", "the same, while each step flips the tag on 5% of the entities",
     {WORK_SKIP_TAG, MOVING(100000), .changes = 2500, STEPS(128), .untuned = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 0.5)}},
    {"loop_arrays", "a pass over 100k from outside any system, with tkw_batches; undeclared",
     {WORK_LOOP, MOVING(100000), STEPS(500), .calls = CALLS_BULK, .untuned = true},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.1)}},
    {"loop_entities", "the same with tkw_iterate and two tkw_gets",
     {WORK_LOOP, MOVING(100000), .warm_up = 8, .steps = 64, .untuned = true},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1)}},
    {"small_game", "2,000 entities of 20 kinds; 20 systems with tags and look-ups; 12 changes",
     {WORK_GAME, .entities = 2000, .components = SET_OF_SIX, .changes = 4, .warm_up = 128,
      .steps = 1000, .untuned = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 0.8)}},

    {"seven_systems", "7 light systems over 1M entities of 6 components (68 bytes)",
     {WORK_SEVEN_SYSTEMS, .entities = 1000000, .components = SET_OF_SIX, STEPS(16)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 0.8)}},
    {"seven_systems_2t", "the same on 2 threads",
     {WORK_SEVEN_SYSTEMS, .entities = 1000000, .components = SET_OF_SIX, STEPS(16), .threads = 2},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 0.8)}},

    {"churn_1", "100k entities of 6 kinds; a step replaces 1%, then makes 10 passes",
     {WORK_CHURN, .entities = 100000, .components = SET_OF_SIX, .changes = 1000, STEPS(64)},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 0.4)}},
    {"churn_5", "the same, replacing 5%",
     {WORK_CHURN, .entities = 100000, .components = SET_OF_SIX, .changes = 5000, STEPS(64)},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 0.4)}},
    {"status_1", "10k of 100k carry an effect; a step moves 1% of them, then makes a pass",
     {WORK_STATUS, .entities = 100000, .components = SET_LIVING, .changes = 100, STEPS(512)},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 2)}},
    {"status_1_floor", "the same, where plain C gathers each batch into arrays and scatters it back",
     {WORK_STATUS, .entities = 100000, .components = SET_LIVING, .changes = 100, STEPS(512),
      .floor = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 0)}},
    {"status_5", "status_1, moving 5%",
     {WORK_STATUS, .entities = 100000, .components = SET_LIVING, .changes = 500, STEPS(256)},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 1)}},

    {"spawn", "1M entities of 2 components, one at a time, in a fresh world",
     {WORK_SPAWN, MOVING(1000000), ONCE},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_BEST_PEER, 1 / 1.3)}},
    {"spawn_bulk", "the same from arrays",
     {WORK_SPAWN_BULK, MOVING(1000000), ONCE},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_BEST_PEER, 1 / 1.5)}},
    /* A few survive, to give the checksum something to see. */
    {"destroy", "1M entities in random order",
     {WORK_DESTROY, MOVING(1001000), .changes = 1000000, ONCE},
     {TIME(UNIT_NS_PER_CHANGE, AGAINST_BEST_PEER, 1.0 / 3)}},
    {"add_remove", "add, then remove, a component on 100k that have 6 others, in random order",
     {WORK_ADD_REMOVE, .entities = 100000, .components = SET_OF_SIX, .warm_up = 1, .steps = 8},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1)}},
    {"deferred", "a system queues an add on 100k entities, and the queue is applied",
     {WORK_DEFERRED, MOVING(100000), .warm_up = 1, .steps = 4, .calls = CALLS_BULK},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1)}},
    {"deferred_each", "the same with a tkw_add for each entity, in place of tkw_batch_add",
     {WORK_DEFERRED, MOVING(100000), .warm_up = 1, .steps = 4},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1)}},
    {"get_10k", "read a component of 10k entities by shuffled handles",
     {WORK_GET, MOVING(10000), .warm_up = 8, .steps = 500},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1.1)}},
    {"get_1m", "the same for 1M",
     {WORK_GET, MOVING(1000000), .warm_up = 1, .steps = 3},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1.6)}},
    {"get_10k_floor", "get_10k, where plain C checks each handle against a table of records",
     {WORK_GET, MOVING(10000), .warm_up = 8, .steps = 500, .floor = true},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_PLAIN, 0)}},
    {"get_1m_floor", "the same for 1M",
     {WORK_GET, MOVING(1000000), .warm_up = 1, .steps = 3, .floor = true},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_PLAIN, 0)}},
    {"get_10k_lookup", "get_10k through a tkw_lookup",
     {WORK_GET, MOVING(10000), .warm_up = 8, .steps = 500, .calls = CALLS_LOOKUP},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1.1)}},
    {"get_1m_lookup", "get_1m through a tkw_lookup",
     {WORK_GET, MOVING(1000000), .warm_up = 1, .steps = 3, .calls = CALLS_LOOKUP},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 1.6)}},
    {"get_many", "get_1m through tkw_peek_many, 256 handles at a time",
     {WORK_GET, MOVING(1000000), .warm_up = 1, .steps = 3, .calls = CALLS_BULK},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_ENTT, 0.5)}},

    {"deadlines", "1M repeating delays of 1 to 600 s at 60 Hz; peers scan with vector code",
     {WORK_DEADLINES, .entities = 1000000, STEPS(2400)},
     {DEADLINE_FIGURES}},
    {"deadlines_countdown", "the same; peers count each entity down in the usual way",
     {WORK_DEADLINES, .entities = 1000000, STEPS(240), .untuned = true},
     {DEADLINE_FIGURES}},

    {"actions_asleep", "100k action lists that all wait, and that against 100 of them",
     {WORK_ASLEEP, MOVING(100000), STEPS(20000), .few = 100},
     {TIME(UNIT_US_PER_STEP, AGAINST_NOTHING, 0),
      {"_scaling", METRIC_SCALING, UNIT_OF_FEW, {{AGAINST_NUMBER, 2}}}}},
    {"tweens", "100k running tweens of one float each, with a quadratic ease",
     {WORK_TWEENS, MOVING(100000), STEPS(400)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_PLAIN, 5)}},
    {"tweens_churn", "the same while another entity comes and goes in each step",
     {WORK_TWEENS, MOVING(100000), .changes = 1, STEPS(400)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_PLAIN, 5)}},

    {"ordered", "100k entities by z; a step redraws 1% of the keys, then makes a pass in order",
     {WORK_ORDERED, .entities = 100000, .changes = 1000, .warm_up = 4, .steps = 32},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 0.25)}},
    {"hierarchy", "add parents' offsets down a tree of 100k entities with a fan-out of 4",
     {WORK_HIERARCHY, .entities = 100000, .components = 1 << POSITION, STEPS(200)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.0 / 2)}},

    {"pairs_change", "add, then remove, 1M pairs among 100k entities, in random order",
     {WORK_PAIRS_CHANGE, MILLION_PAIRS, ONCE},
     {TIME(UNIT_NS_PER_PAIR, AGAINST_FLECS, 0.2)}},
    {"pairs_get", "read the values of 1M such pairs, in random order",
     {WORK_PAIRS_GET, MILLION_PAIRS, .warm_up = 1, .steps = 2},
     {TIME(UNIT_NS_PER_PAIR, AGAINST_FLECS, 0.5)}},
    {"pairs_hub", "add 5,000 pairs to one entity, then destroy their targets in random order",
     {WORK_PAIRS_HUB, .entities = 5000, .warm_up = 1, .steps = 4},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 0.1)}},
    {"pairs_pass", "iterate_100k, where each entity has pairs to 3 of 1,000 targets",
     {WORK_PAIRS_PASS, MOVING(100000), .changes = 1000, STEPS(500)},
     {TIME(UNIT_NS_PER_ENTITY, AGAINST_FLECS, 1.05)}},
    {"search_join", "which of 100k ships are docked at one of 1,000 planets that their ally rules",
     {WORK_SEARCH_JOIN, .entities = FACTIONS + 1000 + 100000, .components = 1 << POSITION,
      .changes = 1000, .warm_up = 2, .steps = 16},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1)}},
    {"pairs_memory", "resident bytes for each of 1M pairs with 4 bytes of data, entities included",
     {WORK_PAIRS_GET, MILLION_PAIRS, ONCE},
     {{"", METRIC_RESIDENT, UNIT_BYTES_PER_PAIR, {{AGAINST_FLECS, 0.5}, {AGAINST_NUMBER, 64}}}}},

    {"snapshot", "take and restore a snapshot of 100k entities of 4 components (36 bytes)",
     {WORK_SNAPSHOT, FOUR(100000), .warm_up = 1, .steps = 4},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 1.5)}},
    {"hash", "hash that world when all of it has changed, beside one memcpy of its components",
     {WORK_HASH, FOUR(100000), .warm_up = 2, .steps = 32},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 2)}},
    {"save", "save it to memory",
     {WORK_SAVE, FOUR(100000), .warm_up = 2, .steps = 16},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 8)}},
    {"load", "load that",
     {WORK_LOAD, FOUR(100000), .warm_up = 2, .steps = 16},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 8)}},
    {"replay", "rewind 8 steps of that world, replay them and take one more, with the history on",
     {WORK_REPLAY, FOUR(100000), .warm_up = 2, .steps = 16},
     {TIME(UNIT_US_PER_STEP, AGAINST_NUMBER, 1e6 / 60)}},

    {"quiet_history", "a step with the history on: 10k of 1M entities move, and the rest wait",
     {WORK_QUIET_HISTORY, QUIET, STEPS(128)},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 0.05)}},
    {"quiet_hash", "the same with a hash after each step",
     {WORK_QUIET_HASH, QUIET, STEPS(128)},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 0.1)}},
    {"quiet_rollback", "rewind 8 steps of that world and replay them",
     {WORK_QUIET_ROLLBACK, QUIET, .warm_up = QUIET_HISTORY + 2, .steps = 32},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 1)}},
    {"quiet_memory", "what that world holds with 600 steps of history, beside itself with none",
     {WORK_QUIET_MEMORY, QUIET, .steps = 600, .counts_allocations = true},
     {{"", METRIC_ALLOCATED, UNIT_MB, {{AGAINST_PLAIN, 6}}}}},
    {"net_frame", "a guest's worst frame, which rolls back 8 steps: 10k of 100k entities move",
     {WORK_NET_FRAME, MOVING(100000), .changes = 10000, .warm_up = 2, .steps = 120},
     {{"", METRIC_WORST, UNIT_US_PER_STEP, {{AGAINST_PLAIN, 1}}},
      {"_mean", METRIC_MEAN, UNIT_US_PER_STEP, {{AGAINST_PLAIN, 1}}}}},
    {"regions_2", "a step of the epidemic example on 2 MPI ranks: 400k people in 16 regions",
     {WORK_REGIONS, .entities = 400000, .warm_up = 10, .steps = 100},
     {{"", METRIC_MEAN, UNIT_US_PER_STEP, {{AGAINST_PLAIN, 0.6}}}}},

    {"contacts", "5,000 packed circles move, and their 34,000 overlaps are read as an array",
     {WORK_CONTACTS, .entities = 5000, .warm_up = 4, .steps = 100},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 1.5)}},
    {"contacts_events", "the same, by an event for each overlap",
     {WORK_CONTACT_EVENTS, .entities = 5000, .warm_up = 4, .steps = 100},
     {TIME(UNIT_US_PER_STEP, AGAINST_PLAIN, 3)}},
    {"crowd", "10k solid circles walk about in a tile map",
     {WORK_CROWD, .entities = 10000, .warm_up = 30, .steps = 40},
     {TIME(UNIT_US_PER_STEP, AGAINST_CHIPMUNK, 0.5)}},

    {"sprites", "10k sprites of 16 x 16, a tenth of them rotated, at 1280 x 720 on the CPU",
     {WORK_SPRITES, .entities = 10000, .warm_up = 2, .steps = 30},
     {{"", METRIC_MEAN, UNIT_US_PER_STEP, {{AGAINST_SDL, 1}, {AGAINST_NUMBER, 1e6 / 60}}}}},
    {"sprites_smooth", "the same, with the rotated ones smoothed",
     {WORK_SMOOTH_SPRITES, .entities = 10000, .warm_up = 2, .steps = 30},
     {{"", METRIC_MEAN, UNIT_US_PER_STEP, {{AGAINST_SDL, 1}, {AGAINST_NUMBER, 1e6 / 60}}}}},

    {"dispatch", "100 systems on 8 entities",
     {WORK_DISPATCH, MOVING(8), STEPS(2000)},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.0 / 3)}},
    {"dispatch_2t", "the same on 2 threads",
     {WORK_DISPATCH, MOVING(8), STEPS(2000), .threads = 2},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.0 / 3),
      {"_scaling", METRIC_SCALING, UNIT_OF_ONE_THREAD, {{AGAINST_NUMBER, 1}}}}},
    {"threads", "a system of heavy arithmetic on 500k entities, 2 threads against 1",
     {WORK_HEAVY, MOVING(500000), STEPS(32), .threads = 2},
     {{"", METRIC_SCALING, UNIT_OF_ONE_THREAD, {{AGAINST_NUMBER, 1 / 1.85}}}}},

    {"memory", "resident bytes for each of 1M entities with 16 bytes of data",
     {WORK_SPAWN, MOVING(1000000), ONCE},
     {{"", METRIC_RESIDENT, UNIT_BYTES_PER_ENTITY, {{AGAINST_NUMBER, 32}}}}},
    {"memory_empty", "what an empty world holds from its allocator",
     {WORK_EMPTY_WORLD, ONCE, .counts_allocations = true},
     {{"", METRIC_ALLOCATED, UNIT_KB, {{AGAINST_NUMBER, 64}}}}},

    {"flicker", "100 effects of 64 bytes, each on 1% of 100k, moved every 8 steps; a pass for each",
     {WORK_FLICKER, .entities = 100000, .components = SET_LIVING, .changes = 125, STEPS(16)},
     {TIME(UNIT_US_PER_STEP, AGAINST_BEST_PEER, 1.5), FOOTPRINT}},
    {"combinations", "16 independent components over 100k entities; a pass over two",
     {WORK_COMBINATIONS, MOVING(100000), STEPS(256)},
     {BOUNDED(METRIC_MEAN)}},
    {"combinations_undeclared", UNDECLARED,
     {WORK_COMBINATIONS, MOVING(100000), STEPS(64), .untuned = true},
     {BOUNDED(METRIC_MEAN)}},
    {"half_tagged", "a pass over the random 50% of 1M entities that have a tag",
     {WORK_TAGGED, MOVING(1000000), .changes = 500000, STEPS(64)},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.2), FOOTPRINT}},
    {"half_tagged_undeclared", UNDECLARED,
     {WORK_TAGGED, MOVING(1000000), .changes = 500000, STEPS(32), .untuned = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.2), FOOTPRINT}},
    {"rare_tag", "a pass over the random 0.01% of 1M entities that have a tag",
     {WORK_TAGGED, MOVING(1000000), .changes = 100, STEPS(2000)},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.5), FOOTPRINT}},
    {"rare_tag_undeclared", UNDECLARED,
     {WORK_TAGGED, MOVING(1000000), .changes = 100, STEPS(2000), .untuned = true},
     {TIME(UNIT_US_PER_STEP, AGAINST_FLECS, 1.5), FOOTPRINT}},
    {"mass_change", "the worst step during and after destroying a random half of 1M",
     {WORK_MASS_CHANGE, MOVING(1000000), .changes = 500000, STEPS(256)},
     {BOUNDED(METRIC_WORST),
      {"_after", METRIC_WORST_LATER, UNIT_US_PER_STEP, {{AGAINST_NOTHING, 0}}}}},
    {0},
};

/* clang-format on */

int row_figure_count(const bench_row *row)
{
    int count = 0;
    while (count < MAX_FIGURES && row->figures[count].suffix)
        count++;
    return count;
}

bench_job job_shrink(bench_job job)
{
    enum { ENTITIES = 4000, PAIRED_ENTITIES = 500, MOST_STEPS = 40 };
    /* flecs makes a table or a sparse set for nearly every pair. */
    const bool paired = job.workload == WORK_PAIRS_CHANGE || job.workload == WORK_PAIRS_GET ||
                        job.workload == WORK_PAIRS_HUB;
    const int factor = job.entities / (paired ? PAIRED_ENTITIES : ENTITIES);
    if (factor > 1) {
        job.entities /= factor;
        job.changes = (job.changes + factor - 1) / factor;
    }
    /* With few entities, deadlines need all their steps for a fair number to fire. */
    if (job.steps > MOST_STEPS && job.workload != WORK_DEADLINES) job.steps = MOST_STEPS;
    return job;
}

const char *unit_name(bench_unit unit)
{
    switch (unit) {
    case UNIT_US_PER_STEP: return "us/step";
    case UNIT_BYTES_PER_ENTITY: return "B/entity";
    case UNIT_NS_PER_PAIR: return "ns/pair";
    case UNIT_BYTES_PER_PAIR: return "B/pair";
    case UNIT_KB: return "KB";
    case UNIT_MB: return "MB";
    case UNIT_OF_ONE_THREAD: return "x 1 thread";
    case UNIT_OF_FEW: return "x few";
    default: return "ns/entity";
    }
}

double unit_divisor(bench_unit unit, const bench_job *job)
{
    switch (unit) {
    case UNIT_NS_PER_SURVIVOR: return job->entities - job->changes;
    case UNIT_NS_PER_PAIR:
    case UNIT_BYTES_PER_PAIR:
    case UNIT_NS_PER_CHANGE: return job->changes;
    case UNIT_US_PER_STEP: return 1000;
    case UNIT_KB: return 1024;
    case UNIT_MB: return 1024 * 1024;
    case UNIT_OF_ONE_THREAD:
    case UNIT_OF_FEW: return 1;
    default: return job->entities;
    }
}
