/* Splitting JSON text into tokens. Jansson does the parsing; this is for what it lacks:
 * comments, the digits of numbers, and where a value is. */
#ifndef TW_JSON_TOKEN_H
#define TW_JSON_TOKEN_H

#include <tickwork/base.h>

typedef struct twj_span {
    const char *at;
    size_t size;
} twj_span;

/* A token's kind is one of these, or the character itself for {}[]:, */
enum {
    TWJ_END = 0,
    TWJ_WORD = 'w', /* a number, true, false, null or a mistake */
    TWJ_STRING = '"',
    TWJ_OPEN_STRING = 's',  /* its line ends first */
    TWJ_OPEN_COMMENT = 'c', /* the text ends first */
};

typedef struct twj_token {
    char kind;
    size_t start, end;
} twj_token;

/* The first at or after `at`, past white space and comments. */
twj_token twj_token_at(twj_span text, size_t at);

static inline twj_span twj_token_text(twj_span text, twj_token token)
{
    return (twj_span){text.at + token.start, token.end - token.start};
}

static inline bool twj_opens(twj_token token)
{
    return token.kind == '{' || token.kind == '[';
}

static inline bool twj_closes(twj_token token)
{
    return token.kind == '}' || token.kind == ']';
}

/* The first token of the `index`th item of an array or an object. For an object that is a key. If
 * there are not so many items, it is the closing bracket or the end of the text. */
twj_token twj_item_token(twj_span text, twj_token container, size_t index);

/* Both count from one, and a column is a character. */
void twj_line_and_column(twj_span text, size_t offset, int *line, int *column);

#endif
