/* Measures a row: interleaved runs of every subject, with checksums that must agree. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "harness/options.h"
#include "subjects/subjects.h"
#include "workloads/rows.h"

enum { MAX_ENTRANTS = 16 };

/* One way of one subject, and its result in each round that it ran. */
typedef struct bench_entrant {
    int subject;
    const bench_way *way;
    bool dropped;
    int runs;
    bench_result results[MAX_RUNS];
} bench_entrant;

typedef struct bench_contest {
    const bench_row *row;
    bench_job job;
    int entrant_count;
    bench_entrant entrants[MAX_ENTRANTS];
} bench_contest;

/* False after saying which run failed or disagreed. */
bool measure_row(bench_contest *contest, const bench_row *row, const bench_options *options);

/* One run, in a child process unless the options say otherwise. False if it failed. */
bool measure_once(bench_result *result, const bench_way *way, const bench_job *job,
                  const bench_inputs *in, unsigned metrics, const bench_options *options);

/* The subject's best way, or NULL if it did not take part. */
const bench_entrant *contest_best(const bench_contest *contest, int subject);

double entrant_median(const bench_entrant *entrant, bench_metric metric);

/* Sorts the values. */
double median(double *values, int count);

#endif
