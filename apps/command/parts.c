/* "tickwork parts": the state that a save has outside its entities. */
#include <stdlib.h>

#include "show.h"
#include "table.h"

tkw_saved_part *parts_of(const tkw_world *world, size_t *count)
{
    *count = tkw_saved_parts(world, NULL, 0);
    tkw_saved_part *parts = need_memory(calloc(*count + 1, sizeof *parts));
    tkw_saved_parts(world, parts, *count);
    return parts;
}

static void add_text(table *rows, const char *string)
{
    if (rows->as_json)
        text_add_json(table_cell(rows), string);
    else
        text_add(table_cell(rows), "%s", string);
}

static void add_row(table *rows, tkw_world *world, const tkw_saved_part *part)
{
    add_text(rows, part->name);
    text_add(table_cell(rows), "%zu", part->size);
    add_text(rows, part->loaded ? "loaded" : "kept");
    if (part->value)
        show_value(table_cell(rows), (held_value){world, part->type, part->value}, "", true);
    else
        text_add(table_cell(rows), "%s", rows->as_json ? "null" : "-");
}

int parts_print(const session *run)
{
    static const char *const headings[] = {"part", "bytes", "state", "value"};
    table rows = {.as_json = run->options->json};
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        text_add(table_cell(&rows), "%s", headings[i]);
    table_end_headings(&rows);
    size_t count;
    tkw_saved_part *parts = parts_of(run->world, &count);
    for (size_t i = 0; i < count; i++)
        add_row(&rows, run->world, &parts[i]);
    free(parts);
    table_finish(&rows);
    return run->failed ? FAILED : SUCCEEDED;
}
