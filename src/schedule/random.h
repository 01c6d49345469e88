/* The world's random numbers. */
#ifndef TW_SCHEDULE_RANDOM_H
#define TW_SCHEDULE_RANDOM_H

#include "schedule/schedule.h"

/* A part. */
typedef struct tw_random {
    uint64_t seed;
    tkw_rng stream;
    uint64_t steps;
} tw_random;

bool tw_random_create(tkw_world *world);

static inline void tw_random_step(const tkw_world *world)
{
    world->schedule->random->steps++;
}

#endif
