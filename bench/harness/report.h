/* Turns measured rows into figures, ratios and verdicts. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "harness/measure.h"
#include "harness/output.h"

typedef struct bench_report {
    const bench_options *options;
    bench_json json;
    int met, missed;
} bench_report;

void report_begin(const bench_report *report);
void report_row(bench_report *report, const bench_contest *contest);
void report_failure(const bench_report *report, const bench_row *row);
void report_end(const bench_report *report);

#endif
