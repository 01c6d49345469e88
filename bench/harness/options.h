/* The command line. */
#ifndef BENCH_OPTIONS_H
#define BENCH_OPTIONS_H

#include <stdbool.h>

enum { DEFAULT_RUNS = 9, MAX_RUNS = 99 };

typedef struct bench_options {
    char **filters;
    int filter_count;
    unsigned subjects; /* a bit for each that is chosen and built in */
    int runs;
    bool json, quick, list, growth, ways, in_process, help;
} bench_options;

/* False after saying what is wrong. It keeps, and reorders, `argv`. */
bool options_parse(bench_options *options, int argc, char **argv);

void options_print_help(void);

/* Whether the filters select the row or growth check of this name. */
bool options_select(const bench_options *options, const char *name);

#endif
