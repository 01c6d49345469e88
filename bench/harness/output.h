/* Markdown tables and JSON, written a line at a time so that a long run shows its progress. */
#ifndef BENCH_OUTPUT_H
#define BENCH_OUTPUT_H

#include <stdbool.h>

typedef struct bench_text {
    char chars[96];
} bench_text;

/* Three significant digits, and never an exponent. */
bench_text text_of_number(double value);

/* Cuts off what does not fit. */
void text_append(bench_text *text, const char *more);

/* A list of columns ends at a NULL title. */
typedef struct bench_column {
    const char *title;
    int width;
    bool numeric;
} bench_column;

void table_begin(const bench_column *columns);
void table_line(const bench_column *columns, const bench_text *cells);

typedef struct bench_json {
    int items;
} bench_json;

/* The strings must need no escaping. */
void json_item(bench_json *json, const char *workload, const char *subject, double value,
               const char *unit);
void json_end(const bench_json *json);

#endif
