/* One run of one subject. Every workload is written in the same shape:
 *
 *     set the world up;
 *     while (run_step(run)) one step;
 *     run->checksum += what the world now holds;
 */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "workloads/workloads.h"

typedef enum bench_metric {
    METRIC_MEAN,        /* nanoseconds for a timed step */
    METRIC_WORST,       /* nanoseconds for the slowest */
    METRIC_WORST_LATER, /* the same, leaving out the first timed step */
    METRIC_SET_UP,      /* nanoseconds before the first step */
    METRIC_RESIDENT,    /* bytes gained from before set-up to after the last step */
    METRIC_ALLOCATED,   /* bytes held from a counting allocator after the last step */
    METRIC_CALLS,       /* to a counting allocator, in the timed steps */
    METRIC_SCALING,     /* METRIC_MEAN over that of a second run on one thread, or of .few */
    METRIC_SNAPSHOT,    /* nanoseconds to take and restore one after the last step; Tickwork only */
    METRIC_COUNT
} bench_metric;

typedef struct bench_result {
    double metrics[METRIC_COUNT];
    uint64_t checksum;
} bench_result;

typedef struct bench_run {
    bench_job job;
    bench_inputs in;
    int variant; /* the way's */
    int step;    /* from zero, warm-up included */
    uint64_t checksum;

    /* Each has room for a handle of up to 8 bytes for every entity. They belong to the program,
     * not to the subject, so they count towards neither its time nor its memory. */
    void *handles, *shuffled;

    /* A subject's counting allocator keeps these up to date. */
    int64_t allocated_bytes, allocator_calls;

    struct {
        bool times_each_step, times_a_snapshot;
        int64_t began, lap_began, paused, resident_before, calls_before;
        bench_result result;
    } meter;
} bench_run;

/* One way in which a subject can run a workload. */
typedef struct bench_way {
    bench_workload workload;
    const char *name;
    void (*run)(bench_run *run);
    int variant;
    unsigned flags;
} bench_way;

enum {
    /* It shapes storage or the loop for this workload, so an untuned job leaves it out. */
    WAY_TUNED = 1,
    WAY_ONE_THREAD = 2,
    /* It loses by a wide margin, so it runs only with --ways, or where no other way is allowed. */
    WAY_OUTCLASSED = 4
};

/* Ends the step before, if any, and says whether there is another. */
bool run_step(bench_run *run);

/* What happens between these is not timed. */
void run_pause(bench_run *run);
void run_resume(bench_run *run);

/* Fills .shuffled with .handles, each of `size` bytes, in the given order. */
void run_shuffle(bench_run *run, const uint32_t *order, size_t size);

/* Runs a way in this process. `metrics` has a bit for each one that is wanted. */
bench_result run_way(const bench_way *way, const bench_job *job, const bench_inputs *in,
                     unsigned metrics);

static inline bool run_at_first_timed_step(const bench_run *run)
{
    return run->step == run->job.warm_up;
}

static inline bool run_at_last_step(const bench_run *run)
{
    return run->step == run->job.warm_up + run->job.steps - 1;
}

static inline const bench_replacement *run_replacements(const bench_run *run)
{
    return run->in.replacements + (size_t)run->step * (size_t)run->job.changes;
}

static inline const Sprite *run_redraws(const bench_run *run)
{
    return run->in.redraws + (size_t)run->step * (size_t)run->job.changes;
}

/* This step's moves of one type of effect, out of `types`. */
static inline const bench_move *run_moves(const bench_run *run, int type, int types)
{
    return run->in.moves + (size_t)(run->step * types + type) * (size_t)run->job.changes;
}

static inline const uint32_t *run_holders(const bench_run *run, int type)
{
    return run->in.holders + (size_t)type * (size_t)run->in.holder_count;
}

#endif
