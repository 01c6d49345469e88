/* Searches in the query language: as a table, and as a reason to pause. */
#include <stdlib.h>

#include "inspect/edit.h"
#include "inspect/place.h"
#include "inspect/scrub.h"
#include "inspect/slices.h"

enum {
    DEFAULT_LIMIT = 50,
    LARGEST_LIMIT = 1000,
    MOST_SOLUTIONS = 2000000, /* a loop holds them all in memory */
    MOST_VALUES = 16,
    MOST_COLUMNS = 48
};

/* One field of one of the values that the search names. */
typedef struct column {
    size_t value;
    const tkw_field *field;
    char path[128];
} column;

typedef struct table {
    tkw_world *world;
    tkw_search *search;
    const char *variables[TKW_MAX_VARIABLES];
    tkw_search_value values[MOST_VALUES];
    column columns[MOST_COLUMNS];
    size_t variable_count, column_count;
    size_t left_out;           /* arrays, and the fields and values that there is no room for */
    uint64_t from, end, total; /* the rows that are wanted, and the solutions so far */
    json_t *rows;
} table;

static void add_columns(table *work, size_t value, const tkw_type *type, const char *prefix)
{
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        if (field->kind == TKW_KIND_SKIP || field->meaning >= TKW_MEANS_NODE) continue;
        column next = {value, field, ""};
        snprintf(next.path, sizeof next.path, "%.80s%s%.40s", prefix, *prefix ? "." : "",
                 field->name);
        const bool is_array = field->kind != TKW_KIND_STRING &&
                              (field->growable || field->size != tkw_element_size(field));
        if (!is_array && field->kind == TKW_KIND_STRUCT)
            add_columns(work, value, field->type, next.path);
        else if (!is_array && work->column_count < MOST_COLUMNS)
            work->columns[work->column_count++] = next;
        else
            work->left_out++;
    }
}

static void plan_table(table *work)
{
    const char *names[TKW_MAX_VARIABLES];
    const size_t variables = tkw_search_variables(work->search, names, TKW_MAX_VARIABLES);
    tkw_entity unused;
    for (size_t i = 0; i < variables; i++)
        if (!twi_is_handle_variable(names[i], &unused))
            work->variables[work->variable_count++] = names[i];
    const size_t values = tkw_search_values(work->search, NULL, work->values, MOST_VALUES);
    work->left_out = values - TW_MIN(values, MOST_VALUES);
    for (size_t i = 0; i < TW_MIN(values, MOST_VALUES); i++)
        add_columns(work, i, work->values[i].type, "");
}

static json_t *list_columns(const table *work)
{
    json_t *list = json_array();
    for (const column *at = work->columns; at < work->columns + work->column_count; at++) {
        const tkw_search_value *value = &work->values[at->value];
        json_t *json = json_object();
        twi_set(&json, "component", twi_string(value->type->name));
        twi_set(&json, "of",
                twi_string(value->source.variable ? value->source.variable : value->source.path));
        twi_set(&json, "field", twi_string(at->path));
        twi_set(&json, "kind", twi_string(twi_kind_name(at->field)));
        twi_push(&list, json);
    }
    return list;
}

static json_t *describe_row(table *work, const tkw_iter *solution)
{
    json_t *json = json_object(), *entities = json_array(), *cells = json_array();
    for (size_t i = 0; i < work->variable_count; i++)
        twi_push(&entities, twi_reference(work->world, tkw_variable(solution, work->variables[i])));
    tkw_search_values(work->search, solution, work->values, MOST_VALUES);
    for (const column *at = work->columns; at < work->columns + work->column_count; at++) {
        const tkw_search_value *value = &work->values[at->value];
        const twi_place place = {value->source.entity, value->target.entity, .type = value->type};
        twi_push(&cells,
                 twi_field_value(work->world, place.type, twi_peek(work->world, &place), at->path));
    }
    twi_set(&json, "entities", entities);
    twi_set(&json, "values", cells);
    return json;
}

static void take_slice(void *user)
{
    table *work = user;
    const size_t count = tkw_search_count(work->search);
    uint64_t place = work->total;
    work->total += count;
    if (count > MOST_SOLUTIONS) {
        json_decref(work->rows);
        work->rows = json_null();
    }
    if (!json_is_array(work->rows) || place >= work->end || work->total <= work->from) return;
    for (tkw_iter it = tkw_search_iterate(work->search); place < work->end && tkw_next(&it);
         place++)
        if (place >= work->from) twi_push(&work->rows, describe_row(work, &it));
}

void twi_get_search(twi_inspector *inspector, twi_request *request)
{
    char text[TWI_LONGEST_TEXT];
    uint32_t from = 0, limit = DEFAULT_LIMIT;
    table work = {.world = inspector->world};
    if (!twi_text_parameter(request, "text", text) ||
        !twi_number_parameter(request, "from", 0, UINT32_MAX, &from) ||
        !twi_number_parameter(request, "limit", 1, LARGEST_LIMIT, &limit) ||
        !(work.search = twi_compile_search(request, work.world, text, NULL)))
        return;
    plan_table(&work);
    work.from = from;
    work.end = (uint64_t)from + limit;
    work.rows = json_array();
    const bool whole = twi_visit_slices(request, work.world, work.search, text, take_slice, &work);
    json_t *json = json_object();
    twi_set(&json, "total", twi_count(work.total));
    twi_set(&json, "partial", json_boolean(!whole));
    twi_set(&json, "variables", twi_strings(work.variables, work.variable_count));
    twi_set(&json, "columns", list_columns(&work));
    twi_set(&json, "left_out", twi_count(work.left_out));
    twi_set(&json, "rows", work.rows);
    twi_reply(request, json);
    tkw_search_free(work.search);
}

/* It is run after every step, so one that would have to be cut is refused. */
static tkw_search *compile_tripwire(twi_request *request, tkw_world *world, const char *text)
{
    tkw_search *search = twi_compile_search(request, world, text, NULL);
    if (!search || twi_visit_slices(request, world, search, text, NULL, NULL)) return search;
    twi_refuse(request, 400,
               "the search has too many combinations to try after each step; join its variables by "
               "a pair, or narrow them");
    tkw_search_free(search);
    return NULL;
}

bool twi_set_tripwire(twi_inspector *inspector, twi_request *request, const char *text)
{
    twi_tripwire wire = {0};
    if (text) {
        if (!(wire.text = twi_allocate(request, strlen(text), 1))) return false;
        memcpy(wire.text, text, strlen(text) + 1);
        if (!(wire.search = compile_tripwire(request, inspector->world, text)))
            return free(wire.text), false;
    }
    tkw_search_free(inspector->tripwire.search);
    free(inspector->tripwire.text);
    inspector->tripwire = wire;
    return true;
}

void twi_recount_tripwire(twi_inspector *inspector)
{
    twi_tripwire *wire = &inspector->tripwire;
    if (wire->search && !wire->tripped) wire->solutions = tkw_search_count(wire->search);
}

/* A session may have opened since it was set, and its world must not be paused or rewound. */
void twi_check_tripwire(twi_inspector *inspector)
{
    twi_tripwire *wire = &inspector->tripwire;
    if (wire->search && twi_in_session(inspector)) (void)twi_set_tripwire(inspector, NULL, NULL);
    if (!wire->search || wire->tripped) return;
    const size_t before = wire->solutions;
    if ((wire->solutions = tkw_search_count(wire->search)) <= before) return;
    wire->tripped = wire->unseen = inspector->paused = true;
    wire->step = tkw_steps(inspector->world);
    inspector->steps_owed = 0;
}

/* A loop may take several steps before it next asks for the pace. */
void twi_show_tripped_step(twi_inspector *inspector)
{
    twi_tripwire *wire = &inspector->tripwire;
    if (wire->unseen && wire->step < tkw_steps(inspector->world) && !twi_in_session(inspector))
        (void)twi_scrub_to(inspector, wire->step, true);
    wire->unseen = false;
}
