/* Random numbers that are the same on every platform. They are not for secrets. */
#ifndef TICKWORK_RANDOM_H
#define TICKWORK_RANDOM_H

#include <tickwork/batch.h>

/* A stream of numbers. Any value is a valid state. */
typedef struct tkw_rng {
    uint64_t state;
} tkw_rng;

/* Restarts the world's stream, and rekeys the batches'. A world begins with a seed of zero. Refused
 * in a batch. */
TKW_API tkw_status tkw_seed(tkw_world *world, uint64_t seed);

/* The world's own stream, which is simulation state. It holds until the world is freed. A batch
 * that is not .serial gets a message and a throwaway one. */
TKW_API tkw_rng *tkw_world_rng(tkw_world *world);

/* A stream for one entity of a batch, from the seed, the step, the system's name and the handle. */
TKW_API tkw_rng tkw_batch_rng(tkw_batch *batch, int index);

TKW_API uint64_t tkw_random(tkw_rng *rng);
TKW_API uint32_t tkw_random_below(tkw_rng *rng, uint32_t limit); /* unbiased; zero for zero */
TKW_API float tkw_random_float(tkw_rng *rng);                    /* from 0 to below 1 */

#endif
