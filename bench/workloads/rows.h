/* The rows of the table: a job, the figures taken from it, and their targets.
 *
 * To add a row, describe its workload in workloads.h, draw any new inputs in inputs.c, list the row
 * in rows.c, and give each subject that can run it a way. */
#ifndef BENCH_ROWS_H
#define BENCH_ROWS_H

#include "harness/run.h"

typedef enum bench_unit {
    UNIT_NS_PER_ENTITY,
    UNIT_NS_PER_SURVIVOR, /* .entities less .changes */
    UNIT_NS_PER_CHANGE,
    UNIT_US_PER_STEP,
    UNIT_BYTES_PER_ENTITY,
    UNIT_NS_PER_PAIR, /* there are .changes pairs */
    UNIT_BYTES_PER_PAIR,
    UNIT_KB,
    UNIT_MB,
    UNIT_OF_ONE_THREAD,
    UNIT_OF_FEW
} bench_unit;

typedef enum bench_yardstick {
    AGAINST_NOTHING,
    AGAINST_NUMBER, /* the limit is in the figure's unit */
    AGAINST_PLAIN,
    AGAINST_FLECS,
    AGAINST_ENTT,
    AGAINST_SDL,
    AGAINST_CHIPMUNK,
    AGAINST_BEST_PEER,
    AGAINST_WORST_PEER,
    AGAINST_BEST_PEERS_MEAN
} bench_yardstick;

/* Met if Tickwork's figure over the yardstick's is at most the limit. With a limit of zero, the
 * ratio is only shown. */
typedef struct bench_target {
    bench_yardstick against;
    double limit;
} bench_target;

enum { MAX_TARGETS = 2, MAX_FIGURES = 4 };

typedef struct bench_figure {
    const char *suffix; /* after the row's name; NULL ends the list */
    bench_metric metric;
    bench_unit unit;
    bench_target targets[MAX_TARGETS];
} bench_figure;

typedef struct bench_row {
    const char *name;
    const char *summary;
    bench_job job;
    bench_figure figures[MAX_FIGURES]; /* a subject's ways are ranked by the first */
} bench_row;

extern const bench_row bench_rows[]; /* ends at a NULL name */

int row_figure_count(const bench_row *row);

/* The same job, small enough for a smoke test. */
bench_job job_shrink(bench_job job);

const char *unit_name(bench_unit unit);

/* What a metric is divided by to give this unit. */
double unit_divisor(bench_unit unit, const bench_job *job);

#endif
