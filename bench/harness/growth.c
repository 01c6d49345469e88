#include "harness/growth.h"

#include <stdio.h>

#include "harness/measure.h"
#include "harness/output.h"
#include "subjects/tickwork/growth.h"

/* Linear growth keeps the cost of each item the same, and quadratic growth makes it ten times as
 * much. The margin is for the larger size falling out of the caches. */
enum { GROWTH_LIMIT = 3, SLOW_CHECK_RUNS = 3 };

typedef struct growth_check {
    const char *name, *summary;
    void (*run)(bench_run *run);
    int small, large;
    int entities_each; /* for each of the things that grow; for grow_things, which they are */
    bool steps_only;
} growth_check;

static const growth_check checks[] = {
    {"entities", "entities of 2 components, and a pass", grow_entities, 100000, 1000000, 1, false},
    {"types", "component types, each on 100 entities", grow_types, 100, 1000, 100, false},
    {"sets", "distinct sets, each of 100 entities", grow_sets, 400, 4000, 100, false},
    {"systems", "batch systems over 1,000 entities", grow_systems, 100, 1000, 0, false},
    {"loading", "entities with names and parents, loaded from a save", grow_loading, 10000, 100000,
     1, true},
    {"adopting", "types that a load adopts", grow_adopting, 1000, 10000, 1, true},
#ifdef BENCH_HAS_SCENE
    {"scene", "the same from a JSON scene", grow_scene, 1000, 10000, 1, true},
#endif
    {"arm", "deadlines armed: a tag is added, then a step", grow_arming, 10000, 10000000, 1, true},
    {"cancel", "deadlines cancelled: the tag is removed", grow_cancelling, 10000, 10000000, 1,
     true},
    {"pairs_hub", "entities with a pair to and from one hub, which are then destroyed",
     grow_pair_hub, 10000, 100000, 1, true},
    {"pairs_chain", "links in a chain of .destroys_source pairs, which is then destroyed",
     grow_pair_chain, 10000, 100000, 1, true},
    {"pairs_acyclic", "links in a chain of .acyclic pairs, added in no order", grow_acyclic_chain,
     10000, 100000, 1, true},
};

enum { CHECK_COUNT = sizeof checks / sizeof *checks };

enum { FEW_THINGS = 1000, MANY_THINGS = 10000 };

/* What has come and gone may weigh this much more at the larger count, in percent. */
enum { LEVEL_LIMIT = 110 };

static const char allocations_name[] = "allocations", level_name[] = "level";

static int check_count(void)
{
    int count = CHECK_COUNT;
    while (bench_things[count - CHECK_COUNT].name)
        count++;
    return count;
}

/* Those of the table, and then one for each thing. */
static growth_check check_at(int index)
{
    if (index < CHECK_COUNT) return checks[index];
    const bench_thing *thing = &bench_things[index - CHECK_COUNT];
    return (growth_check){thing->name, thing->summary,      grow_things, FEW_THINGS,
                          MANY_THINGS, index - CHECK_COUNT, true};
}

static const struct {
    const char *suffix, *unit;
    bench_metric metric;
} costs[] = {
    {"_step", "ns each", METRIC_MEAN},
    {"_set_up", "ns each", METRIC_SET_UP},
    {"_memory", "B each", METRIC_RESIDENT},
};

static const bench_column growth_columns[] = {
    {"check", 16, false}, {"from", 6, true},  {"to", 8, true},    {"small", 8, true},
    {"large", 8, true},   {"unit", 7, false}, {"ratio", 6, true}, {"at most", 7, true},
    {"met", 6, false},    {NULL, 0, false},
};

static const bench_column level_columns[] = {
    {"come and gone", 16, false}, {"bytes of", 8, false}, {"from", 6, true}, {"to", 8, true},
    {"small", 8, true},           {"large", 8, true},     {"met", 6, false}, {NULL, 0, false},
};

static const bench_column allocation_columns[] = {
    {"workload", 23, false}, {"steps", 6, true}, {"allocator calls", 15, true},
    {"met", 6, false},       {NULL, 0, false},
};

const char *growth_name(int index, const char **summary)
{
    if (index < check_count()) {
        *summary = check_at(index).summary;
        return check_at(index).name;
    }
    if (index == check_count()) {
        *summary = "memory and a save, after many things have come and gone";
        return level_name;
    }
    *summary = "allocator calls in the timed steps of each steady row";
    return index == check_count() + 1 ? allocations_name : NULL;
}

static int steps_for(const growth_check *check, int size)
{
    if (check->run == grow_pair_hub || check->run == grow_pair_chain ||
        check->run == grow_acyclic_chain)
        return 4;
    return check->steps_only && size > 100000 ? 1 : 64;
}

/* The number of things that grow is in .changes. */
static bench_job check_job(const growth_check *check, int size, const bench_options *options)
{
    if (options->quick) size = size == check->small ? 10 : 100;
    if (check->run == grow_things)
        return (bench_job){
            .entities = check->entities_each, .changes = size, .warm_up = 1, .steps = 2};
    return (bench_job){
        .entities = check->entities_each ? size * check->entities_each : 1000,
        .changes = size,
        .warm_up = check->steps_only ? 1 : 64,
        .steps = steps_for(check, size),
    };
}

static bench_text text_of_count(double count)
{
    bench_text text;
    snprintf(text.chars, sizeof text.chars, "%.0f", count);
    return text;
}

static bench_text text_of_verdict(bool met, const bench_options *options)
{
    bench_text text = {""};
    if (!options->quick) text_append(&text, met ? "yes" : "**no**");
    return text;
}

static void print_cost(const growth_check *check, int cost, const bench_job *jobs,
                       const bench_entrant *sizes, const bench_options *options, bench_json *json)
{
    const bench_metric metric = costs[cost].metric;
    bench_text cells[9] = {{""}};
    text_append(&cells[0], check->name);
    text_append(&cells[0], check->steps_only ? "" : costs[cost].suffix);
    double each[2];
    for (int i = 0; i < 2; i++) {
        each[i] = entrant_median(&sizes[i], metric) / jobs[i].changes;
        cells[1 + i] = text_of_count(jobs[i].changes);
        cells[3 + i] = text_of_number(each[i]);
        if (!options->json) continue;
        bench_text name = cells[0];
        text_append(&name, "_");
        text_append(&name, cells[1 + i].chars);
        json_item(json, name.chars, "tickwork", each[i], costs[cost].unit);
    }
    if (options->json) return;

    double ratios[MAX_RUNS];
    for (int i = 0; i < sizes[0].runs; i++)
        ratios[i] = sizes[1].results[i].metrics[metric] / sizes[0].results[i].metrics[metric];
    const double ratio = median(ratios, sizes[0].runs) * jobs[0].changes / jobs[1].changes;
    text_append(&cells[5], costs[cost].unit);
    cells[6] = text_of_number(ratio);
    cells[7] = text_of_count(GROWTH_LIMIT);
    cells[8] = text_of_verdict(ratio <= GROWTH_LIMIT, options);
    table_line(growth_columns, cells);
}

static bool run_check(const growth_check *check, const bench_options *options, bench_json *json)
{
    const bench_way way = {.name = check->name, .run = check->run};
    const bench_inputs none = {0};
    const bench_job jobs[2] = {check_job(check, check->small, options),
                               check_job(check, check->large, options)};
    const bool slow = check->steps_only && options->runs == DEFAULT_RUNS;
    bench_entrant sizes[2] = {{0}};
    for (int turn = 0; turn < 2 * (slow ? SLOW_CHECK_RUNS : options->runs); turn++) {
        bench_entrant *size = &sizes[turn % 2];
        if (measure_once(&size->results[size->runs++], &way, &jobs[turn % 2], &none,
                         1U << METRIC_RESIDENT, options))
            continue;
        fprintf(stderr, "tickwork-bench: the check of %s failed\n", check->name);
        return false;
    }
    for (int cost = 0; cost < (check->steps_only ? 1 : 3); cost++)
        print_cost(check, cost, jobs, sizes, options, json);
    return true;
}

static void print_level(const bench_thing *thing, const char *of, const int *counts,
                        const size_t *bytes, const bench_options *options, bench_json *json)
{
    bench_text cells[7] = {{""}};
    text_append(&cells[0], thing->name);
    text_append(&cells[1], of);
    for (int i = 0; i < 2; i++) {
        cells[2 + i] = text_of_count(counts[i]);
        cells[4 + i] = text_of_count((double)bytes[i]);
        bench_text name;
        snprintf(name.chars, sizeof name.chars, "%s_left_in_%s_%d", thing->name, of, counts[i]);
        if (options->json) json_item(json, name.chars, "tickwork", (double)bytes[i], "B");
    }
    cells[6] = text_of_verdict(100 * bytes[1] <= LEVEL_LIMIT * bytes[0], options);
    if (!options->json) table_line(level_columns, cells);
}

static void check_levels(const bench_options *options, bench_json *json)
{
    const int counts[2] = {options->quick ? 10 : FEW_THINGS, options->quick ? 100 : MANY_THINGS};
    if (!options->json) table_begin(level_columns);
    for (const bench_thing *thing = bench_things; thing->name; thing++) {
        if (!thing->end) continue;
        const growth_weight few = weigh_after_churn(thing, counts[0]),
                            many = weigh_after_churn(thing, counts[1]);
        print_level(thing, "memory", counts, (size_t[]){few.memory, many.memory}, options, json);
        print_level(thing, "save", counts, (size_t[]){few.save, many.save}, options, json);
    }
    if (!options->json) puts("");
}

static bool is_steady(const bench_job *job)
{
    return job->warm_up >= 64 && job->workload != WORK_MASS_CHANGE;
}

static bool count_allocations(const bench_row *row, const bench_options *options, bench_json *json)
{
    static bench_contest contest;
    bench_options once = *options;
    once.runs = 1;
    bench_row counted = *row;
    counted.job.counts_allocations = true;
    if (!measure_row(&contest, &counted, &once)) return false;

    const double calls = entrant_median(&contest.entrants[0], METRIC_CALLS);
    bench_text cells[4] = {{""},
                           text_of_count(contest.job.steps),
                           text_of_count(calls),
                           text_of_verdict(calls < 1, options)};
    text_append(&cells[0], row->name);
    if (options->json) {
        text_append(&cells[0], "_allocations");
        json_item(json, cells[0].chars, "tickwork", calls, "calls");
    } else {
        table_line(allocation_columns, cells);
    }
    return true;
}

bool growth_run(const bench_options *options)
{
    bench_json json = {0};
    bool all_ran = true;
    bool began = false;
    for (int i = 0; i < check_count(); i++) {
        const growth_check check = check_at(i);
        if (!options_select(options, check.name)) continue;
        if (!began && !options->json) table_begin(growth_columns);
        began = true;
        if (!run_check(&check, options, &json)) all_ran = false;
    }
    if (began && !options->json)
        puts("\nCosts are for each of the things that grow, so a ratio of 1 is linear growth.\n");

    if (options_select(options, level_name)) check_levels(options, &json);
    if (options_select(options, allocations_name)) {
        if (!options->json) table_begin(allocation_columns);
        for (const bench_row *row = bench_rows; row->name; row++)
            if (is_steady(&row->job) && !count_allocations(row, options, &json)) all_ran = false;
    }
    if (options->json) json_end(&json);
    return all_ran;
}
