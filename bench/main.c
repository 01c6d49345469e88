/* tickwork-bench: times Tickwork beside plain C arrays, flecs and EnTT. */
#include <stdio.h>

#include "harness/growth.h"
#include "harness/report.h"

enum { EXIT_RUN_FAILED = 1, EXIT_USAGE = 2 };

/* The name of each row, or with --growth each check, in turn; then NULL. */
static const char *name_at(const bench_options *options, int index, const char **summary)
{
    if (options->growth) return growth_name(index, summary);
    *summary = bench_rows[index].summary;
    return bench_rows[index].name;
}

static int list_selected(const bench_options *options, bool print)
{
    int count = 0;
    for (int i = 0;; i++) {
        const char *summary;
        const char *name = name_at(options, i, &summary);
        if (!name) return count;
        if (!options_select(options, name)) continue;
        if (print) printf("%-24s %s\n", name, summary);
        count++;
    }
}

static bool each_filter_selects(const bench_options *options)
{
    for (int i = 0; i < options->filter_count; i++) {
        const bench_options one = {
            .filters = &options->filters[i], .filter_count = 1, .growth = options->growth};
        if (list_selected(&one, false) > 0) continue;
        fprintf(stderr, "tickwork-bench: nothing is named \"%s\"; --list%s gives the names\n",
                options->filters[i], options->growth ? " --growth" : "");
        return false;
    }
    return true;
}

static void print_preamble(const bench_options *options)
{
    FILE *out = options->json ? stderr : stdout;
    const char *separator = "Subjects: ";
    for (int id = 0; id < SUBJECT_COUNT; id++) {
        if (!set_has(options->subjects, id)) continue;
        fprintf(out, "%s%s %s", separator, subject_get(id).title, subject_get(id).version);
        separator = ", ";
    }
    fputs(". Compiler: " BENCH_COMPILER ".\n", out);

    for (int id = 0; id < SUBJECT_COUNT && !options->growth; id++) {
        const bench_subject subject = subject_get(id);
        if (subject.ways) continue;
        fprintf(out,
                "%s %s was not found, so it is not measured. Install it, and configure again with "
                "CMAKE_PREFIX_PATH=/its/install/prefix.\n",
                subject.title, subject.version);
    }
#ifndef __OPTIMIZE__
    fputs("This build is not optimised, so its figures mean nothing.\n", out);
#endif
    if (options->quick)
        fputs("--quick only tests that checksums agree. Its figures mean nothing.\n", out);
    else if (options->in_process)
        fputs("These runs share one heap, so the figures are only a guide.\n", out);
    else if (options->runs < DEFAULT_RUNS)
        fputs("With fewer than 9 runs, the figures are rough.\n", out);
    fputs("\n", out);
}

static bool run_rows(const bench_options *options)
{
    static bench_contest contest;
    bench_report report = {.options = options};
    bool all_ran = true;
    report_begin(&report);
    for (const bench_row *row = bench_rows; row->name; row++) {
        if (!options_select(options, row->name)) continue;
        if (measure_row(&contest, row, options)) {
            report_row(&report, &contest);
        } else {
            report_failure(&report, row);
            all_ran = false;
        }
    }
    report_end(&report);
    return all_ran;
}

int main(int argc, char **argv)
{
    bench_options options;
    if (!options_parse(&options, argc, argv)) return EXIT_USAGE;
    if (options.help) {
        options_print_help();
        return 0;
    }
    if (!each_filter_selects(&options)) return EXIT_USAGE;
    if (options.list) {
        list_selected(&options, true);
        return 0;
    }
    print_preamble(&options);
    return (options.growth ? growth_run : run_rows)(&options) ? 0 : EXIT_RUN_FAILED;
}
