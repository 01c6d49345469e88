/* Rows that are printed as a table, or as a JSON array of objects. */
#ifndef COMMAND_TABLE_H
#define COMMAND_TABLE_H

#include <stdbool.h>

#include "text.h"

/* Start with zeros, but for .as_json. The first row has the headings. */
typedef struct table {
    bool as_json;
    text cells;     /* each ends with a zero */
    size_t count;   /* of cells */
    size_t columns; /* zero until the first row has ended */
} table;

/* Begins a cell, and returns where to add its text. With .as_json that is JSON, but for a heading.
 */
text *table_cell(table *rows);

void table_end_headings(table *rows);

/* Prints it to stdout, and frees it. */
void table_finish(table *rows);

#endif
