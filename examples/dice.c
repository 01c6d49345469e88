/* Dice from the world's own stream, and from a batch on several threads. A seed gives the same
 * rolls on every platform and on any number of threads. */
#include <stdio.h>
#include <tickwork/tickwork.h>

typedef struct {
    uint32_t pips;
} Die;

TKW_COMPONENT(Die, TKW_FIELDS(Die, pips));

static void roll(tkw_batch *batch)
{
    Die *dice = tkw_write(batch, Die);
    for (int i = 0; i < batch->count; i++) {
        tkw_rng rng = tkw_batch_rng(batch, i);
        dice[i].pips = 1 + tkw_random_below(&rng, 6);
    }
}

static void play(uint64_t seed, int threads)
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.threads = threads});
    tkw_seed(world, seed);

    printf("seed %d, threads %d: by hand", (int)seed, threads);
    for (int i = 0; i < 5; i++)
        printf(" %u", 1 + tkw_random_below(tkw_world_rng(world), 6));

    tkw_system_add(world,
                   &(tkw_system_desc){.name = "roll", .writes = TKW_TYPES(Die), .batch = roll});
    tkw_spawn_many(world, &(tkw_spawn_desc){.count = 60000, .types = TKW_TYPES(Die)});
    tkw_step(world, TKW_SECOND);

    int sixes = 0;
    const tkw_query all_dice = {.all = TKW_TYPES(Die)};
    for (tkw_batch_iter it = tkw_batches(world, &all_dice); tkw_next_batch(&it);) {
        const Die *dice = tkw_read(&it.batch, Die);
        for (int i = 0; i < it.batch.count; i++)
            sixes += dice[i].pips == 6;
    }
    printf(", and %d sixes in 60000\n", sixes);
    tkw_world_free(world);
}

int main(void)
{
    play(7, 1);
    play(7, 4);
    play(8, 4);
    return 0;
}
