/* Random play with rewinds, for TICKWORK_SOAK_STEPS steps. Memory must level off. */
#include "support/fixture.h"
#include "support/playground.h"

#include <stdlib.h>

enum { HISTORY = 4, POPULATION = 40, SHORT_RUN = 6000, QUARTERS = 4 };

static uint64_t steps_wanted(void)
{
    const char *text = getenv("TICKWORK_SOAK_STEPS"); /* NOLINT(concurrency-mt-unsafe) */
    return text ? strtoull(text, NULL, 10) : SHORT_RUN;
}

/* Goes back a few steps and plays them again, which must end where it began. */
static void replay(int steps)
{
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_rewind(world, steps));
    assert_ok(playground_play(world, steps));
    assert_int_equal(tkw_hash(world), hash);
}

TEST(memory_stays_flat_over_a_long_run_with_rewinds)
{
    const uint64_t quarter = steps_wanted() / QUARTERS;
    size_t peaks[QUARTERS] = {0};
    playground_define(world, POPULATION);
    assert_ok(tkw_history_keep(world, HISTORY));
    for (uint64_t step = 0; step < quarter * QUARTERS; step++) {
        assert_ok(playground_play(world, 1));
        const uint32_t luck = scramble((uint32_t)step);
        if (step > HISTORY && luck % 16 == 0) replay(1 + (int)(luck / 16 % HISTORY));
        if (world_heap.bytes > peaks[step / quarter]) peaks[step / quarter] = world_heap.bytes;
    }
    print_message("the most bytes in each quarter: %zu, %zu, %zu, %zu\n", peaks[0], peaks[1],
                  peaks[2], peaks[3]);

    /* Pools keep their high-water marks, which a rare crowd still raises a little. */
    assert_true(peaks[3] <= peaks[1] + peaks[1] / 8);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
