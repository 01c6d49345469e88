/* Random numbers that are the same on every platform. They are not for secrets. */
#ifndef TICKWORK_RANDOM_H
#define TICKWORK_RANDOM_H

#include <tickwork/batch.h>

/* A stream of numbers. Any value is a valid state. */
typedef struct tkw_rng {
    uint64_t state;
} tkw_rng;

/* Restarts the world's stream, and rekeys the batches'. A world begins with a seed of zero.
 * In a batch: refused. */
TKW_API tkw_status tkw_seed(tkw_world *world, uint64_t seed);

/* The world's own stream, which is simulation state. It holds until the world is freed.
 * In a batch: allowed, if the system is .serial; any other gets a message and a throwaway
 * stream. */
TKW_API tkw_rng *tkw_world_rng(tkw_world *world);

/* A stream for one entity of a batch, from the seed, the step, the system's name and the handle.
 * A batch from tkw_batches has no system, so two loops in one step get the same stream. In a batch:
 * allowed. */
TKW_API tkw_rng tkw_batch_rng(tkw_batch *batch, int index);

/* The next 64 random bits of a stream. In a batch: allowed. */
TKW_API uint64_t tkw_random(tkw_rng *rng);

/* A random number from 0 to below `limit`, with no bias. Zero if `limit` is zero.
 * In a batch: allowed. */
TKW_API uint32_t tkw_random_below(tkw_rng *rng, uint32_t limit);

/* A random number from 0 to below 1. In a batch: allowed. */
TKW_API float tkw_random_float(tkw_rng *rng);

#endif
