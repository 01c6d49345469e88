/* --growth: how Tickwork's costs grow with size, and whether steady steps allocate. */
#ifndef BENCH_GROWTH_H
#define BENCH_GROWTH_H

#include "harness/options.h"

/* The name of each check in turn, then NULL. */
const char *growth_name(int index, const char **summary);

/* False if a run failed. */
bool growth_run(const bench_options *options);

#endif
