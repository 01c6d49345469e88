/* Runners on a ring of regions. They change region as often as every step, each with a child and a
 * timer, and every region pings every mirror that it has. It needs no test library.
 * tests/formats/checkpoint_v1 is of these, so keep their names and types. */
#ifndef MPI_RING_H
#define MPI_RING_H

#include <tickwork/mpi.h>

enum { RING_REGIONS = 7, RING_CELLS = 4, RUNNERS_EACH = 6 };
enum { RUNNERS = RING_REGIONS * RUNNERS_EACH };

typedef struct {
    int32_t cell;
    int32_t pings, ticks; /* that it has had */
} Runner;

typedef struct {
    int32_t weight;
} Ping;

TKW_EXTERN(Runner);
TKW_EXTERN(Ping);

/* It can be changed between steps. */
typedef struct ring_rules {
    bool resting;      /* nobody moves or pings */
    int leap;          /* cells, added to each move */
    int faulty_region; /* its next step fails, unless this is zero */
} ring_rules;

enum { RING_RUNNERS, RING_CHILDREN, RING_SENT, RING_HEARD, RING_TICKS, RING_UNEVEN, RING_SUMS };

tkw_regions_desc ring_desc(ring_rules *rules);

/* Steps of a second, which is the period of the timers. */
void ring_play(tkw_regions *regions, int steps);

/* RING_UNEVEN is a sum whose rounding depends on its order. */
void ring_sum(tkw_regions *regions, double sums[RING_SUMS]);

#endif
