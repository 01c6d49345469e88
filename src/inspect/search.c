/* Searches in the query language: as a table, and as a reason to pause. */
#include <stdlib.h>

#include "inspect/place.h"
#include "inspect/scrub.h"

enum {
    DEFAULT_LIMIT = 50,
    LARGEST_LIMIT = 1000,
    MOST_SOLUTIONS = 2000000, /* a loop holds them all in memory */
    MOST_VALUES = 16,
    MOST_COLUMNS = 48
};

static bool is_handle_variable(const char *name, tkw_entity *entity)
{
    return *name == 'e' && twi_scan_handle(name + 1, entity) && entity->generation;
}

tkw_search *twi_compile_search(twi_request *request, tkw_world *world, const char *text)
{
    tkw_error error;
    const tkw_search_desc desc = {.text = text, .disabled_too = true, .local_too = true};
    tkw_search *search = tkw_search_new_with(world, &desc, &error);
    if (!search) return twi_refuse_for(request, error.status, &error), NULL;
    const char *names[TKW_MAX_VARIABLES];
    const size_t count = tkw_search_variables(search, names, TKW_MAX_VARIABLES);
    for (size_t i = 0; i < count && !request->status; i++) {
        tkw_entity entity;
        if (is_handle_variable(names[i], &entity) &&
            twi_read_entity(request, world, names[i] + 1, strlen(names[i] + 1), &entity))
            (void)tkw_search_bind(search, names[i], entity);
    }
    if (!request->status) return search;
    tkw_search_free(search);
    return NULL;
}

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
    size_t left_out; /* arrays, and the fields and values that there is no room for */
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
        if (!is_handle_variable(names[i], &unused))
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

static json_t *list_rows(table *work, uint32_t from, uint32_t limit)
{
    json_t *rows = json_array();
    uint64_t place = 0;
    for (tkw_iter it = tkw_search_iterate(work->search);
         place < (uint64_t)from + limit && tkw_next(&it); place++)
        if (place >= from) twi_push(&rows, describe_row(work, &it));
    return rows;
}

void twi_get_search(twi_inspector *inspector, twi_request *request)
{
    char text[TWI_LONGEST_TEXT];
    uint32_t from = 0, limit = DEFAULT_LIMIT;
    table work = {.world = inspector->world};
    if (!twi_text_parameter(request, "text", text) ||
        !twi_number_parameter(request, "from", 0, UINT32_MAX, &from) ||
        !twi_number_parameter(request, "limit", 1, LARGEST_LIMIT, &limit) ||
        !(work.search = twi_compile_search(request, work.world, text)))
        return;
    const size_t total = tkw_search_count(work.search);
    plan_table(&work);
    json_t *json = json_object();
    twi_set(&json, "total", twi_count(total));
    twi_set(&json, "variables", twi_strings(work.variables, work.variable_count));
    twi_set(&json, "columns", list_columns(&work));
    twi_set(&json, "left_out", twi_count(work.left_out));
    twi_set(&json, "rows", total <= MOST_SOLUTIONS ? list_rows(&work, from, limit) : json_null());
    twi_reply(request, json);
    tkw_search_free(work.search);
}

bool twi_set_tripwire(twi_inspector *inspector, twi_request *request, const char *text)
{
    twi_tripwire wire = {0};
    if (text) {
        if (!(wire.text = twi_allocate(request, strlen(text), 1))) return false;
        memcpy(wire.text, text, strlen(text) + 1);
        if (!(wire.search = twi_compile_search(request, inspector->world, text)))
            return free(wire.text), false;
        wire.solutions = tkw_search_count(wire.search);
    }
    tkw_search_free(inspector->tripwire.search);
    free(inspector->tripwire.text);
    inspector->tripwire = wire;
    return true;
}

void twi_check_tripwire(twi_inspector *inspector)
{
    twi_tripwire *wire = &inspector->tripwire;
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
    if (wire->unseen && wire->step < tkw_steps(inspector->world))
        (void)twi_scrub_to(inspector, wire->step, true);
    wire->unseen = false;
}
