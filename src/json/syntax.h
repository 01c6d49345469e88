/* What parse.c shares with syntax.c, which explains why a text is not JSON. */
#ifndef TW_JSON_SYNTAX_H
#define TW_JSON_SYNTAX_H

#include <string.h>

#include "json/number.h"
#include "json/parse.h"

static inline bool twj_is_number(twj_span word)
{
    twj_decimal number;
    return twj_scan_decimal(word, &number) == word.size;
}

static inline bool twj_is_literal(twj_span word)
{
    return (word.size == 4 &&
            (memcmp(word.at, "true", 4) == 0 || memcmp(word.at, "null", 4) == 0)) ||
           (word.size == 5 && memcmp(word.at, "false", 5) == 0);
}

static inline bool twj_ends_value(twj_token token)
{
    return twj_closes(token) || token.kind == TWJ_STRING || token.kind == TWJ_WORD;
}

/* Fills in `fault`, and returns false. */
#ifdef __GNUC__
__attribute__((format(printf, 4, 5)))
#endif
bool twj_refuse(twj_fault *fault, size_t offset, tkw_status status, const char *format, ...);

/* Turns Jansson's error into a fault that says what to change. Returns false. */
bool twj_explain(twj_span text, const json_error_t *error, twj_fault *fault);

#endif
