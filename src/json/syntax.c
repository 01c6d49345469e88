#include "json/syntax.h"

#include <stdarg.h>
#include <stdio.h>

#include "json/unicode.h"

bool twj_refuse(twj_fault *fault, size_t offset, tkw_status status, const char *format, ...)
{
    fault->status = status;
    fault->offset = offset;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    (void)vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
    va_end(arguments);
    return false;
}

/* The token at which Jansson stopped, and what led up to it. */
typedef struct stop {
    twj_token token, last;
    twj_token open; /* the innermost bracket around it; of no kind if there is none */
    bool after_key;
} stop;

static stop find_stop(twj_span text, size_t position, bool at_end)
{
    twj_token brackets[TWJ_MOST_NESTING + 1] = {{0}};
    size_t depth = 0;
    stop found = {.token = twj_token_at(text, 0)};
    while (found.token.kind && (at_end || found.token.end < position)) {
        if (twj_opens(found.token) && depth < TWJ_MOST_NESTING) brackets[++depth] = found.token;
        if (twj_closes(found.token) && depth) depth--;
        found.after_key =
            brackets[depth].kind == '{' && found.token.kind == TWJ_STRING && found.last.kind != ':';
        found.last = found.token;
        found.token = twj_token_at(text, found.token.end);
    }
    found.open = brackets[depth];
    return found;
}

static const char *word_advice(twj_span word)
{
    if (*word.at == '\'' || (word.size > 2 && memcmp(word.at, "\xe2\x80", 2) == 0))
        return "is not in straight double quotes; write \"like this\"";
    if (twj_is_word(word, "true") || twj_is_word(word, "false") || twj_is_word(word, "null"))
        return "must be in lower case";
    return "is not a number, true, false or null; if it is text, put it in double quotes";
}

/* NULL if there is nothing wrong with the token itself. */
static const char *token_fault(twj_span text, twj_token token, enum json_error_code code)
{
    const twj_span own = twj_token_text(text, token);
    if (!twj_is_utf8(own.at, own.size)) return "is not valid Unicode; save the file as UTF-8";
    if (token.kind == TWJ_OPEN_STRING) return "has no closing quote on its line";
    if (token.kind == TWJ_WORD && !twj_is_literal(own) && !twj_is_number(own))
        return word_advice(own);
    if (code == json_error_duplicate_key) return "is a duplicate key; keep one of them";
    if (token.kind != TWJ_STRING) return NULL;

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
    if (!twj_ends_value(at->last))
        return at->open.kind == '{' && at->last.kind != ':' ? "a key in double quotes" : "a value";
    if (!at->open.kind) return "nothing more";
    return at->open.kind == '{' ? "a comma or }" : "a comma or ]";
}

static bool fail_end(twj_span text, const stop *at, twj_fault *fault)
{
    if (!at->open.kind) return twj_refuse(fault, 0, TKW_ERROR_DATA, "it is empty");
    int line, column;
    twj_line_and_column(text, at->open.start, &line, &column);
    return twj_refuse(fault, at->last.end, TKW_ERROR_DATA,
                      "the text ends before the %c at line %d, column %d is closed; is it cut "
                      "short?",
                      at->open.kind, line, column);
}

bool twj_explain(twj_span text, const json_error_t *error, twj_fault *fault)
{
    const enum json_error_code code = json_error_code(error);
    if (!error->text[0] || code == json_error_out_of_memory)
        return twj_refuse(fault, 0, TKW_ERROR_MEMORY, "out of memory");
    const stop at =
        find_stop(text, (size_t)error->position, code == json_error_premature_end_of_input);
    if (!at.token.kind) return fail_end(text, &at, fault);
    if (at.token.kind == TWJ_OPEN_COMMENT)
        return twj_refuse(fault, at.token.start, TKW_ERROR_DATA, "this comment has no closing */");

    const twj_span own = twj_token_text(text, at.token);
    const int shown = own.size < 60 ? (int)own.size : 60;
    const char *wrong = token_fault(text, at.token, code);
    fault->is_duplicate_key = code == json_error_duplicate_key;
    if (wrong)
        return twj_refuse(fault, at.token.start, TKW_ERROR_DATA, "%.*s %s", shown, own.at, wrong);
    const bool decimal_comma = at.token.kind == TWJ_WORD && at.last.kind == ',' &&
                               at.last.end == at.token.start && at.open.kind == '{';
    return twj_refuse(fault, at.token.start, TKW_ERROR_DATA, "expected %s, but found %.*s%s",
                      what_belongs(&at), shown, own.at,
                      decimal_comma ? "; a number takes a point, not a comma" : "");
}
