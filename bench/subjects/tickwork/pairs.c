/* Tickwork on the workloads that are about pairs and searches. */
#include "harness/host.h"
#include "subjects/tickwork/world.h"

TKW_RELATION_TAG(Knows);
TKW_RELATION(Weight, TKW_FIELDS(Weight, amount));

TKW_TAG(Ship);
TKW_RELATION_TAG(DockedAt, .exclusive = true);
TKW_RELATION_TAG(RuledBy, .exclusive = true);
TKW_RELATION_TAG(AlliedWith);

static void add_pairs(tkw_world *world, const bench_run *run)
{
    const tkw_entity *entities = run->handles;
    const bench_pair *pairs = run->in.shuffled_pairs;
    for (int i = 0; i < run->in.pair_count; i++)
        tkw_add_pair(world, entities[pairs[i].source], Knows, entities[pairs[i].target]);
    tkw_settle(world);
}

static void remove_pairs(tkw_world *world, const bench_run *run)
{
    const tkw_entity *entities = run->handles;
    const bench_pair *pairs = run->in.reshuffled_pairs;
    for (int i = 0; i < run->in.pair_count; i++)
        tkw_remove_pair(world, entities[pairs[i].source], Knows, entities[pairs[i].target]);
    tkw_settle(world);
}

/* Mixes the checksum first, so that it matters which sample found a pair. */
static void sample_pairs(tkw_world *world, bench_run *run)
{
    const tkw_entity *entities = run->handles;
    run->checksum = checksum_mix(run->checksum);
    for (int i = 0; i < run->in.pair_count; i += PAIR_SAMPLE_STRIDE) {
        const bench_pair pair = run->in.shuffled_pairs[i];
        if (tkw_has_pair(world, entities[pair.source], Knows, entities[pair.target]))
            run->checksum += checksum_pair(pair);
    }
}

static void change(bench_run *run)
{
    tkw_world *world = world_populated(run);
    while (run_step(run)) {
        add_pairs(world, run);
        run_pause(run);
        sample_pairs(world, run);
        run_resume(run);
        remove_pairs(world, run);
    }
    sample_pairs(world, run);
    tkw_world_free(world);
}

static void get(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    for (int i = 0; i < run->in.pair_count; i++) {
        const bench_pair pair = run->in.shuffled_pairs[i];
        const Weight weight = weight_for(pair);
        tkw_set_pair(world, entities[pair.source], Weight, entities[pair.target], weight);
    }
    tkw_settle(world);

    const bench_pair *pairs = run->in.reshuffled_pairs;
    while (run_step(run)) {
        uint64_t sum = 0;
        for (int i = 0; i < run->in.pair_count; i++)
            sum += first_word(
                tkw_get_pair(world, entities[pairs[i].source], Weight, entities[pairs[i].target]));
        run->checksum += sum;
    }
    tkw_world_free(world);
}

static uint64_t count_targets(tkw_world *world, tkw_entity source)
{
    return tkw_pair_count(world, source, Knows, (tkw_entity){0});
}

static void hub(bench_run *run)
{
    tkw_world *world = world_new(run);
    const tkw_entity *targets = run->handles;
    while (run_step(run)) {
        run_pause(run);
        const tkw_entity source = tkw_spawn(world);
        world_populate(world, run);
        tkw_settle(world);
        run_resume(run);

        for (int i = 0; i < run->job.entities; i++)
            tkw_add_pair(world, source, Knows, targets[i]);
        run_pause(run);
        run->checksum = checksum_mix(run->checksum + count_targets(world, source));
        run_resume(run);

        for (int i = 0; i < run->job.entities; i++)
            tkw_destroy(world, targets[run->in.order[i]]);
        tkw_settle(world);
        run->checksum += count_targets(world, source);
    }
    tkw_world_free(world);
}

static void pass(bench_run *run)
{
    tkw_world *world = world_populated(run);
    add_pairs(world, run);
    world_add_move(world, (tkw_types){0});
    while (run_step(run))
        world_step(world);
    sample_pairs(world, run);
    world_finish(world, run, 1 << POSITION);
}

static tkw_world *world_of_ships(bench_run *run)
{
    tkw_world *world = world_populated(run);
    const tkw_entity *entities = run->handles;
    const bench_allegiance *allegiances = run->in.allegiances;
    for (int i = FACTIONS; i < first_ship(&run->job); i++)
        tkw_add_pair(world, entities[i], RuledBy, entities[allegiances[i].faction]);
    for (int i = first_ship(&run->job); i < run->job.entities; i++) {
        tkw_add(world, entities[i], Ship);
        tkw_add_pair(world, entities[i], DockedAt, entities[allegiances[i].planet]);
        tkw_add_pair(world, entities[i], AlliedWith, entities[allegiances[i].faction]);
    }
    tkw_settle(world);
    return world;
}

typedef struct solution {
    tkw_entity ship, planet, faction;
} solution;

static void join(bench_run *run)
{
    tkw_world *world = world_of_ships(run);
    tkw_search *search = tkw_search_new(
        world,
        "Ship, DockedAt($this, $planet), RuledBy($planet, $faction), AlliedWith($this, $faction)",
        NULL);
    solution *found = host_reserve((size_t)run->job.entities, sizeof *found);
    size_t count = 0;
    while (run_step(run)) {
        count = 0;
        for (tkw_iter it = tkw_search_iterate(search); tkw_next(&it);)
            found[count++] =
                (solution){it.entity, tkw_variable(&it, "planet"), tkw_variable(&it, "faction")};
        run->checksum += count;
    }
    for (size_t i = 0; i < count; i++)
        run->checksum += checksum_solution(tkw_get(world, found[i].ship, Position),
                                           tkw_get(world, found[i].planet, Position),
                                           tkw_get(world, found[i].faction, Position));
    tkw_search_free(search);
    tkw_world_free(world);
}

const bench_way tickwork_pair_ways[] = {
    {WORK_PAIRS_CHANGE, "tkw_add_pair, tkw_remove_pair", change, 0, 0},
    {WORK_PAIRS_GET, "tkw_get_pair", get, 0, 0},
    {WORK_PAIRS_HUB, "tkw_add_pair, tkw_destroy", hub, 0, 0},
    {WORK_PAIRS_PASS, "a batch system", pass, 0, 0},
    {WORK_SEARCH_JOIN, "a search from text", join, 0, 0},
    {0},
};
