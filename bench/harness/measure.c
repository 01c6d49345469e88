#include "harness/measure.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/host.h"

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, int count)
{
    qsort(values, (size_t)count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double entrant_median(const bench_entrant *entrant, bench_metric metric)
{
    double values[MAX_RUNS];
    for (int i = 0; i < entrant->runs; i++)
        values[i] = entrant->results[i].metrics[metric];
    return median(values, entrant->runs);
}

static double score(const bench_contest *contest, const bench_entrant *entrant)
{
    return entrant_median(entrant, contest->row->figures[0].metric);
}

const bench_entrant *contest_best(const bench_contest *contest, int subject)
{
    const bench_entrant *best = NULL;
    for (int i = 0; i < contest->entrant_count; i++) {
        const bench_entrant *entrant = &contest->entrants[i];
        if (entrant->subject != subject || entrant->dropped) continue;
        if (!best || score(contest, entrant) < score(contest, best)) best = entrant;
    }
    return best;
}

typedef struct run_request {
    const bench_way *way;
    const bench_job *job;
    const bench_inputs *in;
    unsigned metrics;
    bench_result result;
} run_request;

static void serve(void *data)
{
    run_request *request = data;
    request->result = run_way(request->way, request->job, request->in, request->metrics);
}

bool measure_once(bench_result *result, const bench_way *way, const bench_job *job,
                  const bench_inputs *in, unsigned metrics, const bench_options *options)
{
    run_request request = {.way = way, .job = job, .in = in, .metrics = metrics};
    if (options->in_process)
        serve(&request);
    else if (!host_isolate(serve, &request, sizeof request))
        return false;
    *result = request.result;
    return true;
}

static bool way_suits(const bench_way *way, const bench_job *job)
{
    return way->workload == job->workload && !(job->untuned && way->flags & WAY_TUNED) &&
           !(job->threads > 1 && way->flags & WAY_ONE_THREAD);
}

/* Enters the subject's ways that are outclassed, or those that are not. Returns how many. */
static int enter_ways(bench_contest *contest, int subject, bool outclassed)
{
    const int before = contest->entrant_count;
    for (const bench_way *const *list = subject_get(subject).ways; *list; list++) {
        for (const bench_way *way = *list; way->name; way++) {
            if (!way_suits(way, &contest->job)) continue;
            if (((way->flags & WAY_OUTCLASSED) != 0) != outclassed) continue;
            if (contest->entrant_count == MAX_ENTRANTS)
                host_fail("a row has too many ways; raise MAX_ENTRANTS");
            contest->entrants[contest->entrant_count++] =
                (bench_entrant){.subject = subject, .way = way};
        }
    }
    return contest->entrant_count - before;
}

/* Which way is fastest depends on the machine, so they race. Single timings can be off twofold,
 * so only a way that is further behind than that goes after one round. */
static void drop_losers(bench_contest *contest, int rounds_done)
{
    const double margin = rounds_done == 1 ? 2 : rounds_done < 5 ? 1.25 : 1;
    for (int i = 0; i < contest->entrant_count; i++) {
        bench_entrant *entrant = &contest->entrants[i];
        const bench_entrant *best = contest_best(contest, entrant->subject);
        if (entrant != best && score(contest, entrant) >= margin * score(contest, best))
            entrant->dropped = true;
    }
}

static bool agrees(const bench_contest *contest, const bench_entrant *entrant, uint64_t checksum)
{
    const bench_entrant *first = &contest->entrants[0];
    if (checksum == first->results[0].checksum) return true;
    fprintf(stderr,
            "tickwork-bench: checksums differ in %s: %s (%s) has %016" PRIx64
            ", but %s (%s) has %016" PRIx64 "\n",
            contest->row->name, subject_get(entrant->subject).name, entrant->way->name, checksum,
            subject_get(first->subject).name, first->way->name, first->results[0].checksum);
    return false;
}

static bool run_entrant(bench_contest *contest, bench_entrant *entrant, const bench_inputs *in,
                        const bench_options *options)
{
    unsigned metrics = 0;
    for (int i = 0; i < row_figure_count(contest->row); i++)
        metrics |= 1U << contest->row->figures[i].metric;
    const bool scaling = set_has(metrics, METRIC_SCALING);
    bench_job lesser = contest->job;
    lesser.threads = 1;
    if (lesser.few) lesser.entities = lesser.few;

    bench_result *result = &entrant->results[entrant->runs++];
    bench_result alone;
    if (!measure_once(result, entrant->way, &contest->job, in, metrics, options) ||
        (scaling && !measure_once(&alone, entrant->way, &lesser, in, metrics, options))) {
        fprintf(stderr, "tickwork-bench: %s (%s) failed in %s\n",
                subject_get(entrant->subject).name, entrant->way->name, contest->row->name);
        return false;
    }
    if (!agrees(contest, entrant, result->checksum)) return false;
    if (!scaling) return true;
    result->metrics[METRIC_SCALING] = result->metrics[METRIC_MEAN] / alone.metrics[METRIC_MEAN];
    return agrees(contest, entrant, alone.checksum);
}

/* Each round starts with a different entrant, so that none always follows the same one. */
static bool run_rounds(bench_contest *contest, const bench_inputs *in, const bench_options *options)
{
    for (int round = 0; round < options->runs; round++) {
        for (int turn = 0; turn < contest->entrant_count; turn++) {
            bench_entrant *entrant = &contest->entrants[(round + turn) % contest->entrant_count];
            if (!entrant->dropped && !run_entrant(contest, entrant, in, options)) return false;
        }
        if (!options->ways) drop_losers(contest, round + 1);
    }
    return true;
}

bool measure_row(bench_contest *contest, const bench_row *row, const bench_options *options)
{
    contest->row = row;
    contest->job = options->quick ? job_shrink(row->job) : row->job;
    contest->entrant_count = 0;
    for (int subject = 0; subject < SUBJECT_COUNT; subject++) {
        if (!set_has(options->subjects, subject)) continue;
        if (enter_ways(contest, subject, false) == 0 || options->ways || options->quick)
            enter_ways(contest, subject, true);
    }

    const size_t mark = host_mark();
    const bench_inputs in = inputs_draw(&contest->job);
    const bool agreed = run_rounds(contest, &in, options);
    host_release(mark);
    return agreed;
}
