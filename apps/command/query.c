/* "tickwork query": a row for each solution of a search. */
#include <stdlib.h>
#include <string.h>

#include "show.h"
#include "table.h"

typedef struct query {
    tkw_world *world;
    tkw_search *search;
    const char *variables[TKW_MAX_VARIABLES];
    size_t variable_count;
    tkw_search_value *values;
    size_t value_count;
    table rows;
} query;

static void add_end(text *heading, const char *before, tkw_term_end end)
{
    if (end.variable)
        text_add(heading, "%s$%s", before, end.variable);
    else
        text_add(heading, "%s%s", before, end.path ? end.path : "*");
}

/* It is as a search would name the field. */
static void add_heading(query *asked, const tkw_search_value *value, const char *field)
{
    text *heading = table_cell(&asked->rows);
    text_add(heading, "%s", short_name(asked->world, value->type));
    const char *variable = value->source.variable;
    if (value->type->relation || !variable || strcmp(variable, "this") != 0) {
        add_end(heading, "(", value->source);
        if (value->type->relation) add_end(heading, ", ", value->target);
        text_add(heading, ")");
    }
    if (*field) text_add(heading, ".%s", field);
}

/* An optional term, or one of several alternatives, may have found nothing. Nor need there be a
 * pair between the two ends of a chain. */
static void add_field(query *asked, const tkw_search_value *value, const char *field)
{
    const tkw_entity source = value->source.entity, target = value->target.entity;
    held_value held = {asked->world, value->type, NULL};
    if (tkw_alive(held.world, source))
        held.value = held.type->relation
                         ? tkw_peek_pair_value(held.world, source, held.type, target)
                         : tkw_peek_value(held.world, source, held.type);
    text *cell = table_cell(&asked->rows);
    if (held.value)
        show_value(cell, held, field, asked->rows.as_json);
    else
        text_add(cell, "%s", asked->rows.as_json ? "null" : "-");
}

/* A type with no fields has one column for all its bytes. */
static void add_values(query *asked, const tkw_iter *solution,
                       void (*add)(query *, const tkw_search_value *, const char *field))
{
    tkw_search_values(asked->search, solution, asked->values, asked->value_count);
    for (size_t i = 0; i < asked->value_count; i++) {
        const tkw_search_value *value = &asked->values[i];
        if (!value->type->fields) add(asked, value, "");
        for (const tkw_field *field = value->type->fields; field && field->name; field++)
            if (is_shown(field)) add(asked, value, field->name);
    }
}

static void add_rows(query *asked)
{
    for (size_t i = 0; i < asked->variable_count; i++)
        text_add(table_cell(&asked->rows), "$%s", asked->variables[i]);
    add_values(asked, NULL, add_heading);

    /* A search such as Allied(Ada, Ben) has nothing to show but that it holds. */
    const bool only_holds = !asked->rows.count;
    if (only_holds) text_add(table_cell(&asked->rows), "holds");
    table_end_headings(&asked->rows);

    for (tkw_iter it = tkw_search_iterate(asked->search); tkw_next(&it);) {
        for (size_t i = 0; i < asked->variable_count; i++)
            show_entity(table_cell(&asked->rows), asked->world,
                        tkw_variable(&it, asked->variables[i]), asked->rows.as_json);
        add_values(asked, &it, add_field);
        if (only_holds) text_add(table_cell(&asked->rows), "true");
    }
}

int query_print(const session *run)
{
    const options *chosen = run->options;
    query asked = {.world = run->world, .rows.as_json = chosen->json};
    tkw_error error;
    asked.search = tkw_search_new_with(
        run->world, &(tkw_search_desc){.text = chosen->second, .disabled_too = chosen->disabled},
        &error);
    if (!asked.search) {
        complain("the search: %s", error.message);
        return error.status == TKW_ERROR_MEMORY ? FAILED : BAD_USAGE;
    }
    asked.variable_count = tkw_search_variables(asked.search, asked.variables, TKW_MAX_VARIABLES);
    asked.value_count = tkw_search_values(asked.search, NULL, NULL, 0);
    asked.values = need_memory(calloc(asked.value_count + 1, sizeof *asked.values));
    add_rows(&asked);
    table_finish(&asked.rows);
    free(asked.values);
    tkw_search_free(asked.search);
    return run->failed ? FAILED : SUCCEEDED;
}
