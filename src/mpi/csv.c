/* An ensemble as a table, by RFC 4180. It has a column for each number and string of the parameters
 * and the result. */
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "mpi/board.h"
#include "mpi/failure.h"
#include "mpi/plain.h"

/* A spreadsheet takes a cell for a formula if it begins with one of these signs, unless an
 * apostrophe comes first. The last four are their full-width forms. */
static bool begins_formula(const char *text, size_t length)
{
    static const char *const signs[] = {
        "=", "+", "-", "@", "\xef\xbc\x9d", "\xef\xbc\x8b", "\xef\xbc\x8d", "\xef\xbc\xa0"};
    size_t at = 0;
    while (at < length && (text[at] == ' ' || text[at] == '"'))
        at++;
    for (size_t i = 0; i < sizeof signs / sizeof *signs; i++)
        if (strlen(signs[i]) <= length - at && memcmp(text + at, signs[i], strlen(signs[i])) == 0)
            return true;
    return false;
}

/* A spreadsheet that expects semicolons or tabs between cells, as in much of Europe, does not see
 * these quotes. It begins a new cell after each such character, and after each line break. */
static void put_quoted(twm_bytes *out, const char *text, size_t length)
{
    twm_put_text(out, length && strchr("\t\r\n", text[0]) ? "\"'" : "\"");
    for (size_t i = 0; i < length; i++) {
        if ((!i || strchr(";\t\r\n", text[i - 1])) && begins_formula(text + i, length - i))
            twm_put_text(out, "'");
        if (text[i] == '"') twm_put_text(out, "\"");
        twm_put(out, &text[i], 1);
    }
    twm_put_text(out, "\"");
}

static bool reads_back(const char *text, double value, tkw_kind kind)
{
    const double read = kind == TKW_KIND_F32 ? (double)strtof(text, NULL) : strtod(text, NULL);
    return !(read < value || read > value);
}

/* With the fewest digits that give the same number again, and a point in any locale. */
static void put_real(twm_bytes *out, double value, tkw_kind kind)
{
    if (!isfinite(value)) {
        twm_put_text(out, isnan(value) ? "NaN" : (value < 0 ? "\"'-Inf\"" : "Inf"));
        return;
    }
    char text[48];
    for (int digits = kind == TKW_KIND_F32 ? 6 : 15; digits <= 17; digits++) {
        (void)snprintf(text, sizeof text, "%.*g", digits, value);
        if (reads_back(text, value, kind)) break;
    }
    const char *point = localeconv()->decimal_point, *found = strstr(text, point);
    twm_put(out, text, found ? (size_t)(found - text) : strlen(text));
    if (!found) return;
    twm_put_text(out, ".");
    twm_put_text(out, found + strlen(point));
}

static void put_whole(twm_bytes *out, bool negative, uint64_t magnitude)
{
    char text[24];
    (void)snprintf(text, sizeof text, "%s%" PRIu64, negative ? "-" : "", magnitude);
    twm_put_text(out, text);
}

static const char *constant_for(const tkw_field *field, tkw_number number)
{
    const uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    const tkw_constant *at = field->meaning == TKW_MEANS_ENUM ? field->type->constants : NULL;
    while (at && at->name && (uint64_t)at->value != bits)
        at++;
    return at ? at->name : NULL;
}

static void put_cell(twm_bytes *out, const tkw_field *field, const char *at)
{
    if (field->kind == TKW_KIND_STRING) {
        const char *end = memchr(at, 0, field->size);
        put_quoted(out, at, end ? (size_t)(end - at) : field->size);
        return;
    }
    const tkw_number number = tkw_number_read(field->kind, at);
    const char *constant = constant_for(field, number);
    if (number.is_real)
        put_real(out, number.real, field->kind);
    else if (constant)
        put_quoted(out, constant, strlen(constant));
    else
        put_whole(out, number.negative, number.magnitude);
}

typedef struct table {
    twm_bytes out;
    twm_bytes path; /* of the column, in the first row */
    bool names;     /* this is that row */
} table;

static void extend_path(twm_bytes *path, const tkw_field *field, size_t item, bool is_array)
{
    if (path->size) twm_put_text(path, ".");
    twm_put_text(path, field->name);
    if (!is_array) return;
    twm_put_text(path, "[");
    put_whole(path, false, item);
    twm_put_text(path, "]");
}

/* Each cell comes after a comma. With no value, they are empty. */
static void put_columns(table *csv, const tkw_type *type, const char *value)
{
    const size_t stem = csv->path.size;
    for (const tkw_field *field = type->fields; field && field->name; field++) {
        const size_t size = field->kind == TKW_KIND_STRING ? field->size : tkw_element_size(field);
        for (size_t item = 0; item < field->size / size; item++) {
            const char *at = value ? value + field->offset + item * size : NULL;
            if (csv->names) extend_path(&csv->path, field, item, size < field->size);
            if (field->kind == TKW_KIND_STRUCT) {
                put_columns(csv, field->type, at);
            } else {
                twm_put_text(&csv->out, ",");
                if (csv->names) put_quoted(&csv->out, (const char *)csv->path.at, csv->path.size);
                if (at) put_cell(&csv->out, field, at);
            }
            csv->path.size = stem;
        }
    }
}

static bool has_field(const tkw_type *type, const char *name)
{
    for (const tkw_field *field = type ? type->fields : NULL; field && field->name; field++)
        if (strcmp(field->name, name) == 0) return true;
    return false;
}

/* If a name would stand twice, all of a type's get a prefix. */
static void put_names(table *csv, const tkw_type *type, const tkw_type *other, const char *prefix)
{
    bool clashes = has_field(type, "run") || has_field(type, "seed") || has_field(type, "failure");
    for (const tkw_field *field = type->fields; field->name; field++)
        clashes |= has_field(other, field->name);
    csv->path.size = 0;
    if (clashes) twm_put_text(&csv->path, prefix);
    put_columns(csv, type, NULL);
}

static void put_row(table *csv, const tkw_ensemble_desc *desc, const tkw_ensemble *ensemble,
                    size_t index)
{
    const tkw_ensemble_run run = twm_describe_run(desc, index);
    const tkw_ensemble_outcome *outcome = &ensemble->outcomes[index];
    const char *result = (const char *)ensemble->results + index * desc->result_type->size;
    put_whole(&csv->out, false, index);
    twm_put_text(&csv->out, ",");
    put_whole(&csv->out, false, run.seed);
    if (desc->parameter_type) put_columns(csv, desc->parameter_type, run.parameters);
    put_columns(csv, desc->result_type, outcome->status ? NULL : result);
    twm_put_text(&csv->out, ",");
    if (outcome->status) put_quoted(&csv->out, outcome->message, strlen(outcome->message));
    twm_put_text(&csv->out, "\r\n");
}

static bool is_ascii(const unsigned char *bytes, size_t size)
{
    while (size && bytes[size - 1] < 0x80)
        size--;
    return !size;
}

/* Excel reads UTF-8 only after a byte order mark, which some other readers take for a part of the
 * first name. So only a table that needs the mark has it. */
tkw_status twm_write_csv(const tkw_ensemble_desc *desc, const tkw_ensemble *ensemble,
                         tkw_error *error)
{
    static const char mark[] = "\xef\xbb\xbf";
    table csv = {.names = true};
    twm_put_text(&csv.out, mark);
    twm_put_text(&csv.out, "run,seed");
    if (desc->parameter_type)
        put_names(&csv, desc->parameter_type, desc->result_type, "parameters");
    put_names(&csv, desc->result_type, desc->parameter_type, "result");
    twm_put_text(&csv.out, ",failure\r\n");
    csv.names = false;
    for (size_t i = 0; i < ensemble->runs; i++)
        put_row(&csv, desc, ensemble, i);
    size_t start = strlen(mark);
    if (!is_ascii(csv.out.at + start, csv.out.size - start)) start = 0;
    twm_fail_file(error, desc->csv, "write",
                  tkw_file_replace(desc->csv, csv.out.at + start, csv.out.size - start));
    free(csv.out.at);
    free(csv.path.at);
    return error->status;
}
