#include "harness/run.h"

#include <string.h>

#include "harness/host.h"

static void keep_larger(double *kept, double value)
{
    if (value > *kept) *kept = value;
}

static void end_lap(bench_run *run)
{
    double *metrics = run->meter.result.metrics;
    const int64_t now = host_nanoseconds();
    const double lap = (double)(now - run->meter.lap_began);
    run->meter.lap_began = now;
    metrics[METRIC_MEAN] += lap / run->job.steps;
    keep_larger(&metrics[METRIC_WORST], lap);
    if (!run_at_first_timed_step(run)) keep_larger(&metrics[METRIC_WORST_LATER], lap);
}

static void measure_memory(bench_run *run)
{
    double *metrics = run->meter.result.metrics;
    metrics[METRIC_ALLOCATED] = (double)run->allocated_bytes;
    metrics[METRIC_CALLS] = (double)(run->allocator_calls - run->meter.calls_before);
    if (run->meter.resident_before)
        metrics[METRIC_RESIDENT] = (double)(host_resident_bytes() - run->meter.resident_before);
}

bool run_step(bench_run *run)
{
    if (run->step < 0)
        run->meter.result.metrics[METRIC_SET_UP] = (double)(host_nanoseconds() - run->meter.began);

    if (run_at_last_step(run)) {
        end_lap(run);
        measure_memory(run);
        return false;
    }
    /* Reading the clock would show in the shortest steps, so most rows time all steps as one. */
    if (run->step >= run->job.warm_up && run->meter.times_each_step) end_lap(run);

    run->step++;
    if (run_at_first_timed_step(run)) {
        run->meter.calls_before = run->allocator_calls;
        run->meter.lap_began = host_nanoseconds();
    }
    return true;
}

void run_pause(bench_run *run)
{
    run->meter.paused = host_nanoseconds();
}

void run_resume(bench_run *run)
{
    run->meter.lap_began += host_nanoseconds() - run->meter.paused;
}

void run_shuffle(bench_run *run, const uint32_t *order, size_t size)
{
    for (size_t i = 0; i < (size_t)run->job.entities; i++)
        memcpy((char *)run->shuffled + i * size, (char *)run->handles + order[i] * size, size);
}

bench_result run_way(const bench_way *way, const bench_job *job, const bench_inputs *in,
                     unsigned metrics)
{
    const size_t mark = host_mark();
    bench_run run = {
        .job = *job,
        .in = *in,
        .variant = way->variant,
        .step = -1,
        .handles = host_reserve((size_t)job->entities, sizeof(uint64_t)),
        .shuffled = host_reserve((size_t)job->entities, sizeof(uint64_t)),
        .meter.times_a_snapshot = set_has(metrics, METRIC_SNAPSHOT),
        .meter.times_each_step =
            set_has(metrics, METRIC_WORST) || set_has(metrics, METRIC_WORST_LATER),
    };
    if (set_has(metrics, METRIC_RESIDENT)) run.meter.resident_before = host_resident_bytes();
    run.meter.began = host_nanoseconds();
    way->run(&run);
    host_release(mark);
    run.meter.result.checksum = run.checksum;
    return run.meter.result;
}
