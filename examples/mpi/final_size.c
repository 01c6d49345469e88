/* An ensemble of well-mixed SIR epidemics, against the share that theory says will fall ill.
 *
 *     mpirun -n 4 final_size [CSV [JOURNAL]]
 *
 * Each ill person meets others at random, and recovers after a random time. If R0 is how many they
 * meet on average and s is the share who begin susceptible, the share z who ever fall ill solves
 * z = 1 - s exp(-R0 z). The program fails if the mean of its runs is further from that than chance
 * allows. */
#include <stdio.h>
#include <tickwork/mpi.h>

enum { PEOPLE = 2000, FIRST_CASES = 40, SEEDS = 40, DISEASES = 3 };

#define LN_2 0.6931471805599453

typedef struct Disease {
    double r0;
} Disease;

typedef struct Toll {
    double share, days;
} Toll;

TKW_DESCRIBE(Disease, TKW_FIELDS(Disease, r0));
TKW_DESCRIBE(Toll, TKW_FIELDS(Toll, share, days));
TKW_TAG(Susceptible);
TKW_TAG(Infectious);

typedef struct Town {
    double r0;
    tkw_entity people[PEOPLE];
} Town;

/* A second stands for a day. The library's logarithm is the same on every machine. */
static tkw_time exponential(tkw_world *world, double mean)
{
    const double chance = 1 - (double)tkw_random_float(tkw_world_rng(world));
    return tkw_seconds(-mean * LN_2 * tkw_log2(chance));
}

static void infect(tkw_world *world, tkw_entity person)
{
    if (!tkw_has(world, person, Susceptible)) return;
    tkw_remove(world, person, Susceptible);
    tkw_add(world, person, Infectious);
}

static tkw_time until_meeting(tkw_ctx *ctx, tkw_entity person)
{
    (void)person;
    return exponential(ctx->world, 7 / ((const Town *)ctx->user)->r0);
}

static tkw_time meet(tkw_ctx *ctx, tkw_entity person)
{
    const Town *town = ctx->user;
    infect(ctx->world, town->people[tkw_random_below(tkw_world_rng(ctx->world), PEOPLE)]);
    return until_meeting(ctx, person);
}

static tkw_time until_recovery(tkw_ctx *ctx, tkw_entity person)
{
    (void)person;
    return exponential(ctx->world, 7);
}

static tkw_time recover(tkw_ctx *ctx, tkw_entity person)
{
    tkw_remove(ctx->world, person, Infectious);
    return TKW_NEVER;
}

/* It steps from one deadline to the next, so no step is too long for the order of events. */
static tkw_status run_epidemic(const tkw_ensemble_run *run)
{
    tkw_world *world = run->world;
    Town *town = run->user;
    town->r0 = ((const Disease *)run->parameters)->r0;
    const tkw_query ill = {.all = TKW_TYPES(Infectious)}, well = {.all = TKW_TYPES(Susceptible)};
    tkw_system_add(
        world,
        &(tkw_system_desc){
            .name = "meet", .query = ill, .user = town, .delay = until_meeting, .expired = meet});
    tkw_system_add(
        world, &(tkw_system_desc){
                   .name = "recover", .query = ill, .delay = until_recovery, .expired = recover});
    tkw_status status = tkw_spawn_many(
        world, &(tkw_spawn_desc){.count = PEOPLE, .types = well.all, .entities = town->people});
    for (int i = 0; i < FIRST_CASES && !status; i++)
        infect(world, town->people[i]);
    while (!status && tkw_count(world, &ill))
        status = tkw_step(world, tkw_until_due(world));
    *(Toll *)run->result =
        (Toll){1 - (double)tkw_count(world, &well) / PEOPLE, tkw_to_seconds(tkw_now(world))};
    return status;
}

static double final_size(double r0)
{
    double share = 1;
    for (int i = 0; i < 200; i++)
        share = 1 - (1 - (double)FIRST_CASES / PEOPLE) * tkw_exp2(-r0 * share / LN_2);
    return share;
}

/* Whether the mean is within four standard errors of the theory. */
static bool agrees(double r0, const Toll *tolls)
{
    double mean = 0, squares = 0;
    for (int i = 0; i < SEEDS; i++)
        mean += tolls[i].share / SEEDS;
    for (int i = 0; i < SEEDS; i++)
        squares += (tolls[i].share - mean) * (tolls[i].share - mean);
    const double error = tkw_sqrt(squares / (SEEDS - 1) / SEEDS), theory = final_size(r0);
    if (!tkw_mpi_rank())
        printf("R0 %.1f: theory %.4f, mean %.4f, standard error %.4f\n", r0, theory, mean, error);
    return mean > theory - 4 * error && mean < theory + 4 * error;
}

int main(int argc, char **argv)
{
    static const Disease diseases[DISEASES] = {{1.5}, {2}, {3}};
    static Town town;
    const tkw_ensemble_desc desc = {.parameter_type = TKW_TYPE_OF(Disease),
                                    .parameters = diseases,
                                    .parameter_count = DISEASES,
                                    .seeds = SEEDS,
                                    .result_type = TKW_TYPE_OF(Toll),
                                    .run = run_epidemic,
                                    .user = &town,
                                    .csv = argc > 1 ? argv[1] : NULL,
                                    .journal = argc > 2 ? argv[2] : NULL};
    tkw_ensemble ensemble;
    tkw_mpi_start();
    const bool ran = !tkw_ensemble_play(&desc, &ensemble, NULL) && !ensemble.failures;
    bool fine = ran;
    for (size_t i = 0; ran && i < DISEASES; i++)
        fine &= agrees(diseases[i].r0, (const Toll *)ensemble.results + i * SEEDS);
    tkw_ensemble_free(&ensemble);
    tkw_mpi_stop();
    return fine ? 0 : 1;
}
