/* For launches.sh. Each rank works out the answers alone, joins the job, and expects the same. In
 * the end one region fails, which must end them all. */
#include <stdio.h>
#include <string.h>

#include "base/thread.h"
#include "mpi/dice.h"
#include "mpi/ring.h"

#define EXPECT(condition) ((condition) ? (void)0 : tkw_mpi_fail("not so: " #condition))

static ring_rules rules;

static uint64_t play_ring(tkw_regions *regions, int64_t *uneven)
{
    double sums[RING_SUMS];
    EXPECT(regions);
    ring_play(regions, 30);
    ring_sum(regions, sums);
    EXPECT((int)sums[RING_RUNNERS] == RUNNERS);
    *uneven = (int64_t)sums[RING_UNEVEN];
    return tkw_regions_hash(regions);
}

/* Whoever gets run 0 holds it until the last has begun, which the others must see to. */
static tkw_status wait_for_the_rest(const tkw_ensemble_run *run)
{
    if (run->index == DICE_RUNS - 1) EXPECT(!tkw_file_replace("last", "", 0));
    FILE *last = NULL;
    while (run->index == 0 && !(last = fopen("last", "r")))
        tw_thread_yield();
    return last && fclose(last) ? TKW_ERROR_FILE : TKW_OK;
}

static void check_ensemble(const tkw_ensemble *alone)
{
    tkw_ensemble_desc desc = dice_desc();
    desc.set_up = wait_for_the_rest;
    desc.journal = "journal";
    for (size_t round = 0; round < 2; round++) {
        tkw_ensemble shared;
        EXPECT(!tkw_ensemble_play(&desc, &shared, NULL));
        EXPECT(shared.failures == THROWS && shared.resumed == round * (DICE_RUNS - THROWS));
        EXPECT(memcmp(shared.results, alone->results, DICE_RUNS * sizeof(Throw)) == 0);
        for (int i = 0; i < DICE_RUNS; i++)
            EXPECT(strcmp(shared.outcomes[i].message, alone->outcomes[i].message) == 0);
        tkw_ensemble_free(&shared);
    }
    desc.first_seed = (uint64_t)tkw_mpi_rank();
    EXPECT(tkw_ensemble_play(&desc, NULL, &(tkw_error){0}) == TKW_ERROR_ARGUMENT);
}

/* Only the last rank cannot write, and all hear of it. */
static void check_failed_checkpoint(tkw_regions *regions)
{
    tkw_error error;
    EXPECT(tkw_regions_checkpoint(regions, "blocked", &error) == TKW_ERROR_FILE);
    EXPECT(strstr(error.message, "blocked.a6.tkw") && !fopen("blocked", "r"));
}

static int join_regions_0_and_6(int region, int neighbours[TKW_MAX_NEIGHBOURS], void *user)
{
    (void)user;
    neighbours[0] = region == 0 || region == 6 ? 6 - region : region;
    return 1;
}

/* Rank 0 would wait for a message that the last rank never sends. */
static void check_differing_neighbours(tkw_regions_desc desc)
{
    tkw_error error;
    desc.neighbours = tkw_mpi_rank() ? NULL : join_regions_0_and_6;
    desc.locate = NULL;
    EXPECT(!tkw_regions_new(&desc, &error) && strstr(error.message, ".neighbours"));
}

static tkw_status crash_in_run_1(const tkw_ensemble_run *run)
{
    if (run->index == 1) tkw_mpi_fail("run 1 has crashed");
    return TKW_OK;
}

/* It is started again and again, until it gets to the end. */
static int outlast_a_crash(void)
{
    tkw_ensemble_desc desc = dice_desc();
    tkw_ensemble ensemble;
    desc.set_up = crash_in_run_1;
    desc.journal = "crashes";
    tkw_mpi_start();
    EXPECT(!tkw_ensemble_play(&desc, &ensemble, NULL));
    EXPECT(ensemble.failures == THROWS + 1 && ensemble.outcomes[1].status == TKW_ERROR_LIMIT);
    tkw_ensemble_free(&ensemble);
    tkw_mpi_stop();
    return 0;
}

static int step_regions_from_before_the_start(void)
{
    const tkw_regions_desc ring = ring_desc(&rules);
    tkw_regions *regions = tkw_regions_new(&ring, NULL);
    tkw_mpi_start();
    ring_play(regions, 1);
    return 0;
}

static int start_after_the_stop(void)
{
    tkw_mpi_start();
    tkw_mpi_stop();
    tkw_mpi_start();
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "early") == 0) return step_regions_from_before_the_start();
    if (argc > 1 && strcmp(argv[1], "again") == 0) return start_after_the_stop();
    if (argc > 1 && strcmp(argv[1], "crash") == 0) return outlast_a_crash();
    const tkw_regions_desc ring = ring_desc(&rules);
    const tkw_ensemble_desc dice = dice_desc();
    tkw_ensemble alone;
    int64_t uneven[2];
    EXPECT(!tkw_ensemble_play(&dice, &alone, NULL));
    tkw_regions *regions = tkw_regions_new(&ring, NULL);
    const uint64_t hash = play_ring(regions, &uneven[0]);
    tkw_regions_free(regions);

    tkw_mpi_start();
    EXPECT(tkw_mpi_ranks() == 4);
    check_ensemble(&alone);
    check_differing_neighbours(ring);
    regions = tkw_regions_new(&ring, NULL);
    EXPECT(play_ring(regions, &uneven[1]) == hash && uneven[0] == uneven[1]);
    EXPECT(tkw_regions_get(regions).messages == 62); /* with two of the three others, 31 times */
    check_failed_checkpoint(regions);

    rules.faulty_region = 6;
    ring_play(regions, 1000000);
    return 0;
}
