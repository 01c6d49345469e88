/* From the bytes of a file to Jansson's tree.
 *
 * Jansson is given a copy of the text in which every byte keeps its offset, comments and trailing
 * commas are spaces, and each number is a 0. Afterwards each of those zeros is set to the offset of
 * the real number, whose digits are read once it is known what they are for. So a 64-bit integer, a
 * float and a duration are each exact, in any locale.
 */
#include <tickwork/save.h>

#include "scene/number.h"
#include "scene/reader.h"
#include "scene/unicode.h"

static bool is_number(tws_span word)
{
    tws_decimal number;
    return tws_scan_decimal(word, &number) == word.size;
}

static bool is_literal(tws_span word)
{
    return (word.size == 4 &&
            (memcmp(word.at, "true", 4) == 0 || memcmp(word.at, "null", 4) == 0)) ||
           (word.size == 5 && memcmp(word.at, "false", 5) == 0);
}

static bool opens(tws_token token)
{
    return token.kind == '{' || token.kind == '[';
}

static bool closes(tws_token token)
{
    return token.kind == '}' || token.kind == ']';
}

static bool ends_value(tws_token token)
{
    return closes(token) || token.kind == TWS_STRING || token.kind == TWS_WORD;
}

static bool check_limits(tws_reader *reader)
{
    int depth = 0, values = 0;
    for (tws_token token = {0}; (token = tws_token_at(reader->text, token.end)).kind;) {
        depth += opens(token) - closes(token);
        values += ends_value(token) - (token.kind == ':');
        if (depth > TWS_MOST_NESTING)
            return tws_fail_at(reader, token.start, TKW_ERROR_LIMIT,
                               "brackets are nested more than %d deep", TWS_MOST_NESTING);
        if (values > TWS_MOST_VALUES)
            return tws_fail_at(reader, token.start, TKW_ERROR_LIMIT,
                               "there are more than %d values; split the scene", TWS_MOST_VALUES);
    }
    return true;
}

/* What is wrong in itself becomes a '?', so that Jansson stops there or at an earlier fault. */
static void make_strict(tws_span text, char *strict)
{
    memset(strict, ' ', text.size);
    tws_token before = {0}, last = {0}, token;
    for (; (token = tws_token_at(text, last.end)).kind; before = last, last = token) {
        const tws_span own = tws_token_text(text, token);
        if (closes(token) && last.kind == ',' && ends_value(before)) strict[last.start] = ' ';
        if (token.kind == TWS_OPEN_STRING || token.kind == TWS_OPEN_COMMENT)
            strict[token.start] = '?';
        else if (token.kind == TWS_WORD && !is_literal(own))
            strict[token.start] = is_number(own) ? '0' : '?';
        else
            memcpy(strict + token.start, own.at, own.size);
    }
}

static void point_at_numbers(tws_span text, json_t *json, size_t *offset)
{
    if (json_is_integer(json)) {
        tws_token token = tws_token_at(text, *offset);
        while (token.kind != TWS_WORD || is_literal(tws_token_text(text, token)))
            token = tws_token_at(text, token.end);
        json_integer_set(json, (json_int_t)token.start);
        *offset = token.end;
        return;
    }
    const tws_place place = {.json = json};
    for (tws_place item = {.outer = &place}; tws_next(&item);)
        point_at_numbers(text, item.json, offset);
}

/* The token at which Jansson stopped, and what led up to it. */
typedef struct stop {
    tws_token token, last;
    tws_token open; /* the innermost bracket around it; of no kind if there is none */
    bool after_key;
} stop;

static stop find_stop(tws_span text, size_t position, bool at_end)
{
    tws_token brackets[TWS_MOST_NESTING + 1] = {{0}};
    size_t depth = 0;
    stop found = {.token = tws_token_at(text, 0)};
    while (found.token.kind && (at_end || found.token.end < position)) {
        if (opens(found.token) && depth < TWS_MOST_NESTING) brackets[++depth] = found.token;
        if (closes(found.token) && depth) depth--;
        found.after_key =
            brackets[depth].kind == '{' && found.token.kind == TWS_STRING && found.last.kind != ':';
        found.last = found.token;
        found.token = tws_token_at(text, found.token.end);
    }
    found.open = brackets[depth];
    return found;
}

static const char *word_advice(tws_span word)
{
    if (*word.at == '\'' || (word.size > 2 && memcmp(word.at, "\xe2\x80", 2) == 0))
        return "is not in straight double quotes; write \"like this\"";
    if (tws_is_word(word, "true") || tws_is_word(word, "false") || tws_is_word(word, "null"))
        return "must be in lower case";
    return "is not a number, true, false or null; if it is text, put it in double quotes";
}

/* NULL if there is nothing wrong with the token itself. */
static const char *token_fault(const tws_reader *reader, tws_token token, enum json_error_code code)
{
    const tws_span own = tws_token_text(reader->text, token);
    if (!tws_is_utf8(own.at, own.size)) return "is not valid Unicode; save the file as UTF-8";
    if (token.kind == TWS_OPEN_STRING) return "has no closing quote on its line";
    if (token.kind == TWS_WORD && !is_literal(own) && !is_number(own)) return word_advice(own);
    if (code == json_error_duplicate_key) return "is a duplicate key; keep one of them";
    if (token.kind != TWS_STRING) return NULL;

    json_t *alone = json_loadb(own.at, own.size, JSON_DECODE_ANY, NULL);
    const bool sound = alone != NULL;
    json_decref(alone);
    return sound ? NULL
                 : "has a bad escape or a control character; write a backslash as \\\\ and a tab "
                   "as \\t, and leave out \\u0000";
}

static const char *what_belongs(const stop *at)
{
    if (at->after_key) return "a colon";
    if (!ends_value(at->last))
        return at->open.kind == '{' && at->last.kind != ':' ? "a key in double quotes" : "a value";
    if (!at->open.kind) return "nothing more";
    return at->open.kind == '{' ? "a comma or }" : "a comma or ]";
}

static bool fail_end(tws_reader *reader, const stop *at)
{
    if (!at->open.kind) return tws_fail_at(reader, 0, TKW_ERROR_DATA, "it is empty");
    int line, column;
    tws_line_and_column(reader->text, at->open.start, &line, &column);
    return tws_fail_at(reader, at->last.end, TKW_ERROR_DATA,
                       "the text ends before the %c at line %d, column %d is closed; is it cut "
                       "short?",
                       at->open.kind, line, column);
}

static bool fail_syntax(tws_reader *reader, const json_error_t *error)
{
    const enum json_error_code code = json_error_code(error);
    if (!error->text[0] || code == json_error_out_of_memory) return tws_fail_memory(reader);
    const stop at =
        find_stop(reader->text, (size_t)error->position, code == json_error_premature_end_of_input);
    if (!at.token.kind) return fail_end(reader, &at);
    if (at.token.kind == TWS_OPEN_COMMENT)
        return tws_fail_at(reader, at.token.start, TKW_ERROR_DATA,
                           "this comment has no closing */");

    const tws_span own = tws_token_text(reader->text, at.token);
    const int shown = (int)TW_MIN(own.size, 60);
    const char *fault = token_fault(reader, at.token, code);
    if (fault)
        return tws_fail_at(reader, at.token.start, TKW_ERROR_DATA, "%.*s %s", shown, own.at, fault);
    const bool decimal_comma = at.token.kind == TWS_WORD && at.last.kind == ',' &&
                               at.last.end == at.token.start && at.open.kind == '{';
    return tws_fail_at(reader, at.token.start, TKW_ERROR_DATA, "expected %s, but found %.*s%s",
                       what_belongs(&at), shown, own.at,
                       decimal_comma ? "; a number takes a point, not a comma" : "");
}

static bool parse(tws_reader *reader)
{
    char *strict = tws_arena_take(&reader->scratch, reader->text.size);
    if (!strict) return tws_fail_memory(reader);
    make_strict(reader->text, strict);
    json_error_t error = {0};
    reader->root.json =
        json_loadb(strict, reader->text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    tws_arena_release(&reader->scratch);
    if (!reader->root.json) return fail_syntax(reader, &error);
    point_at_numbers(reader->text, reader->root.json, &(size_t){0});
    return true;
}

static bool decode(tws_reader *reader, const unsigned char *bytes, size_t size)
{
    const tws_encoding encoding = tws_detect_encoding(bytes, size);
    if (encoding.unit == 1) {
        reader->text = (tws_span){(const char *)bytes + encoding.mark, size - encoding.mark};
        return true;
    }
    char *text = tws_keep(reader, tws_to_utf8(bytes, size, encoding, NULL), 1);
    if (text) reader->text = (tws_span){text, tws_to_utf8(bytes, size, encoding, text)};
    return text != NULL;
}

bool tws_open_reader(tws_reader *reader, tws_call *call, const char *source, const void *bytes,
                     size_t size)
{
    const tws_arena arena = {.allocator = tkw_world_allocator(call->world)};
    *reader = (tws_reader){
        .world = call->world, .call = call, .source = source, .lasting = arena, .scratch = arena};
    if (size > TWS_MOST_TEXT)
        return tws_fail_at(reader, TWS_NONE, TKW_ERROR_LIMIT,
                           "it is larger than %d MiB; split the scene", TWS_MOST_TEXT >> 20);
    if (size >= sizeof TKW_SAVE_MAGIC &&
        memcmp(bytes, TKW_SAVE_MAGIC, sizeof TKW_SAVE_MAGIC - 1) == 0)
        return tws_fail_at(reader, TWS_NONE, TKW_ERROR_DATA,
                           "it is a save, and not a scene; load it with tkw_load");
    if (!decode(reader, bytes, size)) return false;
    const char *zero = memchr(reader->text.at, 0, reader->text.size);
    if (zero)
        return tws_fail_at(reader, (size_t)(zero - reader->text.at), TKW_ERROR_DATA,
                           "there is a zero byte, so it is damaged or is not a text file");
    return check_limits(reader) && parse(reader);
}

void tws_close_reader(tws_reader *reader)
{
    json_decref(reader->root.json);
    json_decref(reader->type_names);
    json_decref(reader->names);
    json_decref(reader->ids);
    tws_arena_release(&reader->lasting);
    tws_arena_release(&reader->scratch);
}
