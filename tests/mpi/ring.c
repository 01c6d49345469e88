#include "mpi/ring.h"

enum { CELLS = RING_REGIONS * RING_CELLS };

typedef struct {
    int64_t sent;
} Tally;

TKW_COMPONENT(Runner, TKW_FIELDS(Runner, cell, pings, ticks));
TKW_DESCRIBE(Ping, TKW_FIELDS(Ping, weight));
TKW_DESCRIBE(Tally, TKW_FIELDS(Tally, sent));
TKW_TAG(Child);

static int on_ring(int region)
{
    return (region + RING_REGIONS) % RING_REGIONS;
}

static int list_neighbours(int region, int neighbours[TKW_MAX_NEIGHBOURS], void *user)
{
    (void)user;
    neighbours[0] = on_ring(region - 1);
    neighbours[1] = on_ring(region + 1);
    return 2;
}

/* One that stays is seen from both sides, and one that leaves from where it was. */
static void locate(tkw_placement *placement)
{
    const int from = placement->region;
    placement->region = ((const Runner *)placement->position)->cell / RING_CELLS;
    placement->viewers[0] = from;
    placement->viewer_count =
        from == placement->region ? list_neighbours(from, placement->viewers, NULL) : 1;
}

static void run(tkw_ctx *ctx, tkw_entity entity)
{
    const ring_rules *rules = ctx->user;
    if (rules->resting) return;
    const int move = (int)tkw_random_below(tkw_world_rng(ctx->world), 2 * RING_CELLS + 1);
    Runner *runner = tkw_get(ctx->world, entity, Runner);
    runner->cell = (runner->cell + move - RING_CELLS + rules->leap + CELLS) % CELLS;
}

static void ping_mirrors(tkw_ctx *ctx)
{
    const ring_rules *rules = ctx->user;
    const tkw_query mirrors = {.all = TKW_TYPES(tkw_mirror), .disabled_too = true};
    for (tkw_iter iter = tkw_iterate(ctx->world, &mirrors); !rules->resting && tkw_next(&iter);)
        if (!tkw_region_send_value(ctx->world, iter.entity, TKW_TYPE_OF(Ping), &(Ping){1}))
            tkw_find(ctx->world, Tally, NULL)->sent++;
}

static void hear_ping(tkw_ctx *ctx, tkw_entity entity, const void *ping)
{
    if (entity.index) tkw_get(ctx->world, entity, Runner)->pings += ((const Ping *)ping)->weight;
}

static void tick(tkw_ctx *ctx, tkw_timer timer, tkw_entity owner, const void *payload)
{
    (void)timer, (void)payload;
    tkw_get(ctx->world, owner, Runner)->ticks++;
}

static void misbehave(tkw_batch *batch)
{
    const ring_rules *rules = batch->user;
    if (rules->faulty_region && rules->faulty_region == tkw_region_of(batch->world))
        (void)tkw_write(batch, Runner);
}

static tkw_status set_up(tkw_world *world, int region, void *user)
{
    (void)region;
    const tkw_system_desc systems[] = {
        {.name = "run", .query.all = TKW_TYPES(Runner), .each = run, .user = user},
        {.name = "ping", .update = ping_mirrors, .user = user},
        {.name = "misbehave", .reads = TKW_TYPES(Runner), .batch = misbehave, .user = user}};
    const tkw_observer_desc hearing = {.type = TKW_TYPE_OF(Ping), .received = hear_ping};
    const tkw_service_desc tally = {.type = TKW_TYPE_OF(Tally), .value = &(Tally){0}};
    bool fine = tkw_observer_add(world, &hearing).id && tkw_service_add(world, &tally) &&
                !tkw_timer_register(world, &(tkw_timer_callback){.name = "tick", .fire = tick});
    for (int i = 0; i < 3; i++)
        fine &= tkw_system_add(world, &systems[i]).id != 0;
    return fine ? tkw_register(world, Child) : TKW_ERROR_MEMORY;
}

static tkw_status populate(tkw_world *world, int region, void *user)
{
    (void)user;
    for (int i = 0; i < RUNNERS_EACH; i++) {
        const tkw_entity runner = tkw_spawn(world), child = tkw_spawn(world);
        const tkw_timer_desc timer = {"tick", TKW_SECOND, .repeat = true, .owner = runner};
        if (tkw_set(world, runner, Runner, {.cell = region * RING_CELLS + i % RING_CELLS}) ||
            tkw_add(world, child, Child) || tkw_attach(world, child, runner) ||
            !tkw_timer_start(world, &timer).index)
            return TKW_ERROR_MEMORY;
    }
    return TKW_OK;
}

tkw_regions_desc ring_desc(ring_rules *rules)
{
    return (tkw_regions_desc){.count = RING_REGIONS,
                              .neighbours = list_neighbours,
                              .set_up = set_up,
                              .populate = populate,
                              .located.all = TKW_TYPES(Runner),
                              .locate = locate,
                              .mirrored = TKW_TYPES(Runner),
                              .events = TKW_TYPES(Ping),
                              .user = rules};
}

void ring_play(tkw_regions *regions, int steps)
{
    for (int i = 0; i < steps; i++)
        tkw_regions_step(regions, TKW_SECOND);
}

static void measure(tkw_world *world, int region, double *shares, void *user)
{
    (void)user;
    for (tkw_iter iter = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(Runner)});
         tkw_next(&iter);) {
        const Runner *runner = tkw_peek(world, iter.entity, Runner);
        shares[RING_RUNNERS] += runner->cell / RING_CELLS == region;
        shares[RING_CHILDREN] += (double)tkw_child_count(world, iter.entity);
        shares[RING_HEARD] += runner->pings;
        shares[RING_TICKS] += runner->ticks;
    }
    shares[RING_SENT] = (double)tkw_find(world, Tally, NULL)->sent;
    shares[RING_UNEVEN] = (const double[]){1e17, 1, 1, 1, -1e17, 1, 1}[region];
}

void ring_sum(tkw_regions *regions, double sums[RING_SUMS])
{
    tkw_regions_sum(regions, measure, sums, RING_SUMS);
}
