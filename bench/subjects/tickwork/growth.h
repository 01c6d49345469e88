/* The worlds that --growth builds at two sizes. The job's .changes is the number of the things that
 * grow, and they need no inputs. */
#ifndef BENCH_TICKWORK_GROWTH_H
#define BENCH_TICKWORK_GROWTH_H

#include "harness/run.h"
#include "subjects/tickwork/things.h"

void grow_entities(bench_run *run);
void grow_types(bench_run *run);
void grow_sets(bench_run *run);
void grow_systems(bench_run *run);
void grow_loading(bench_run *run);
void grow_adopting(bench_run *run);
void grow_scene(bench_run *run);

/* Each step arms a deadline for every entity, then cancels them all; these time one half each. */
void grow_arming(bench_run *run);
void grow_cancelling(bench_run *run);

/* Each step gives one entity a pair to and from each of many others, destroys half of those in no
 * order, and then destroys the one. */
void grow_pair_hub(bench_run *run);

/* Each step makes a chain of .destroys_source pairs, and destroys the end that takes all with it.
 */
void grow_pair_chain(bench_run *run);

/* Each step makes a chain of .acyclic pairs in no order, so that most join two shorter chains and
 * need a search for a cycle. */
void grow_acyclic_chain(bench_run *run);

/* Each step is the life of a world that has many of a thing: they are added, listed, stepped, saved
 * and loaded, half of them end in no order, and the world is freed. The job's .entities is the
 * thing's index in bench_things. */
void grow_things(bench_run *run);

typedef struct growth_weight {
    size_t memory, save; /* in bytes */
} growth_weight;

/* Of a world in which `count` of a thing have come and gone, one at a time. */
growth_weight weigh_after_churn(const bench_thing *thing, int count);

#endif
