#include "harness/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "subjects/subjects.h"

void options_print_help(void)
{
    fputs(
        "usage: tickwork-bench [ROW...] [OPTION...]\n"
        "\n"
        "Times Tickwork beside plain C arrays, flecs, EnTT, SDL and Chipmunk, in a Markdown "
        "table.\n"
        "A ROW selects the rows whose names begin with it; end it with a dot to select\n"
        "that one alone, as in \"spawn.\". With no ROW, all run.\n"
        "\n"
        "  --subjects A,B  only these of tickwork, plain, flecs, entt, sdl and chipmunk\n"
        "  --runs N        interleaved runs of each subject, from 1 to 99 (default 9)\n"
        "  --json          print only a list of {workload, subject, value, unit} on stdout\n"
        "  --ways          run every way of using each subject, and show them all\n"
        "  --growth        check how Tickwork's costs grow, and that steps do not allocate\n"
        "  --quick         small sizes and one run: tests the checksums, not the speed\n"
        "  --in-process    run one subject without child processes, for a profiler:\n"
        "                    perf record tickwork-bench churn_5 --subjects tickwork --in-process\n"
        "  --list          name the rows, or with --growth the checks\n"
        "  --help          print this\n"
        "\n"
        "Exit status: 0, even if targets are missed; 1 if a run fails or checksums differ;\n"
        "2 for bad usage.\n",
        stdout);
}

static bool refuse(const char *problem, const char *word)
{
    fprintf(stderr, "tickwork-bench: %s \"%s\"; see --help\n", problem, word);
    return false;
}

static int find_subject(const char *name, size_t length)
{
    for (int id = 0; id < SUBJECT_COUNT; id++) {
        const char *known = subject_get(id).name;
        if (strlen(known) == length && strncmp(known, name, length) == 0) return id;
    }
    return -1;
}

static bool parse_subjects(bench_options *options, const char *list)
{
    for (const char *name = list;; name++) {
        const size_t length = strcspn(name, ",");
        const int id = find_subject(name, length);
        if (id < 0)
            return refuse("--subjects takes tickwork, plain, flecs, entt, sdl and chipmunk, not",
                          list);
        if (!subject_get(id).ways)
            return refuse("configure with its install prefix in CMAKE_PREFIX_PATH to measure",
                          subject_get(id).name);
        options->subjects |= 1U << id;
        name += length;
        if (!*name) return true;
    }
}

static bool parse_runs(bench_options *options, const char *text)
{
    char *end;
    const long runs = strtol(text, &end, 10);
    if (*end || runs < 1 || runs > MAX_RUNS)
        return refuse("--runs takes a whole number from 1 to 99, not", text);
    options->runs = (int)runs;
    return true;
}

static bool parse_flag(bench_options *options, const char *word)
{
    const struct {
        const char *word;
        bool *flag;
    } flags[] = {
        {"--json", &options->json},     {"--quick", &options->quick},
        {"--list", &options->list},     {"--ways", &options->ways},
        {"--growth", &options->growth}, {"--in-process", &options->in_process},
        {"--help", &options->help},     {"-h", &options->help},
    };
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (strcmp(word, flags[i].word) != 0) continue;
        *flags[i].flag = true;
        return true;
    }
    return refuse("there is no option", word);
}

static bool complete(bench_options *options)
{
    const unsigned tickwork = 1U << SUBJECT_TICKWORK;
    if (options->growth && options->subjects & ~tickwork)
        return refuse("--growth measures Tickwork alone, so leave out", "--subjects");
    if (options->ways && (options->growth || options->json))
        return refuse("--ways does not go with", options->json ? "--json" : "--growth");
    if (options->growth) options->subjects = tickwork;

    const unsigned chosen = options->subjects;
    if (options->in_process && (!chosen || chosen & (chosen - 1)))
        return refuse("--in-process runs one subject, so name one, as in", "--subjects tickwork");
    for (int id = 0; id < SUBJECT_COUNT && !chosen; id++)
        if (subject_get(id).ways) options->subjects |= 1U << id;
    if (!options->runs) options->runs = options->quick ? 1 : DEFAULT_RUNS;
    return true;
}

bool options_parse(bench_options *options, int argc, char **argv)
{
    *options = (bench_options){.filters = argv + 1};
    for (int i = 1; i < argc; i++) {
        const bool subjects = strcmp(argv[i], "--subjects") == 0;
        if (subjects || strcmp(argv[i], "--runs") == 0) {
            if (i + 1 == argc) return refuse("a value must follow", argv[i]);
            if (!(subjects ? parse_subjects : parse_runs)(options, argv[++i])) return false;
        } else if (argv[i][0] == '-') {
            if (!parse_flag(options, argv[i])) return false;
        } else {
            options->filters[options->filter_count++] = argv[i];
        }
    }
    return options->help || complete(options);
}

static bool filter_selects(const char *filter, const char *name)
{
    size_t same = 0;
    while (name[same] && name[same] == filter[same])
        same++;
    return !filter[same] || (!name[same] && strcmp(filter + same, ".") == 0);
}

bool options_select(const bench_options *options, const char *name)
{
    for (int i = 0; i < options->filter_count; i++)
        if (filter_selects(options->filters[i], name)) return true;
    return options->filter_count == 0;
}
