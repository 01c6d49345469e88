#include "harness/output.h"

#include <stdio.h>
#include <string.h>

bench_text text_of_number(double value)
{
    int decimals = 0;
    double scaled = value;
    while (scaled > 0 && scaled < 99.95 && decimals < 6) {
        scaled *= 10;
        decimals++;
    }
    bench_text text;
    snprintf(text.chars, sizeof text.chars, "%.*f", decimals, value);
    return text;
}

void text_append(bench_text *text, const char *more)
{
    size_t length = strlen(text->chars);
    while (*more && length + 1 < sizeof text->chars)
        text->chars[length++] = *more++;
    text->chars[length] = '\0';
}

static void print_cell(const bench_column *column, const char *text)
{
    printf("| %*s ", column->numeric ? column->width : -column->width, text);
}

void table_begin(const bench_column *columns)
{
    for (const bench_column *column = columns; column->title; column++)
        print_cell(column, column->title);
    puts("|");
    for (const bench_column *column = columns; column->title; column++) {
        putchar('|');
        for (int i = 0; i <= column->width; i++)
            putchar('-');
        putchar(column->numeric ? ':' : '-');
    }
    puts("|");
}

void table_line(const bench_column *columns, const bench_text *cells)
{
    for (int i = 0; columns[i].title; i++)
        print_cell(&columns[i], cells[i].chars);
    puts("|");
    fflush(stdout);
}

void json_item(bench_json *json, const char *workload, const char *subject, double value,
               const char *unit)
{
    printf("%s\n  {\"workload\": \"%s\", \"subject\": \"%s\", \"value\": %.6g, \"unit\": \"%s\"}",
           json->items++ ? "," : "[", workload, subject, value, unit);
}

void json_end(const bench_json *json)
{
    puts(json->items ? "\n]" : "[]");
}
