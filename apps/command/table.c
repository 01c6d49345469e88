#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "command.h"

/* A longer cell pushes the rest of its own row aside, so that it does not widen all the others. */
enum { WIDEST_COLUMN = 48, GAP = 2 };

text *table_cell(table *rows)
{
    text_cut(&rows->cells, rows->count++ ? rows->cells.length + 1 : 0);
    return &rows->cells;
}

void table_end_headings(table *rows)
{
    rows->columns = rows->count;
}

static const char *after(const char *cell)
{
    return cell + strlen(cell) + 1;
}

static void print_aligned(const table *rows)
{
    size_t *widths = need_memory(calloc(rows->columns, sizeof *widths));
    const char *cell = rows->cells.bytes;
    for (size_t i = 0; i < rows->count; i++, cell = after(cell)) {
        const size_t width = print_escaped(NULL, cell), column = i % rows->columns;
        if (width > widths[column] && width <= WIDEST_COLUMN) widths[column] = width;
    }
    cell = rows->cells.bytes;
    for (size_t i = 0; i < rows->count; i++, cell = after(cell)) {
        const size_t width = print_escaped(stdout, cell), column = i % rows->columns;
        if (column + 1 == rows->columns)
            putchar('\n');
        else
            printf("%*s", GAP + (int)(width < widths[column] ? widths[column] - width : 0), "");
    }
    free(widths);
}

static void print_json(const table *rows)
{
    text *keys = need_memory(calloc(rows->columns, sizeof *keys));
    const char *cell = rows->cells.bytes;
    for (size_t i = 0; i < rows->columns; i++, cell = after(cell))
        text_add_json(&keys[i], cell);
    putchar('[');
    for (size_t i = rows->columns; i < rows->count; i++, cell = after(cell)) {
        const size_t column = i % rows->columns;
        if (i > rows->columns) putchar(',');
        fputs(column ? " " : "\n  {", stdout);
        print_escaped(stdout, keys[column].bytes);
        fputs(": ", stdout);
        print_escaped(stdout, cell);
        if (column + 1 == rows->columns) putchar('}');
    }
    puts(rows->count > rows->columns ? "\n]" : "]");
    for (size_t i = 0; i < rows->columns; i++)
        free(keys[i].bytes);
    free(keys);
}

void table_finish(table *rows)
{
    if (rows->columns) (rows->as_json ? print_json : print_aligned)(rows);
    free(rows->cells.bytes);
}
