/* The worlds that --growth builds at two sizes. The job's .changes is the number of the things that
 * grow, and they need no inputs. */
#ifndef BENCH_TICKWORK_GROWTH_H
#define BENCH_TICKWORK_GROWTH_H

#include "harness/run.h"

void grow_entities(bench_run *run);
void grow_types(bench_run *run);
void grow_sets(bench_run *run);
void grow_systems(bench_run *run);
void grow_loading(bench_run *run);
void grow_scene(bench_run *run);

/* Each step arms a deadline for every entity, then cancels them all; these time one half each. */
void grow_arming(bench_run *run);
void grow_cancelling(bench_run *run);

#endif
