/* Splitting a scene's text into tokens. Jansson does the parsing; this is for what it lacks:
 * comments, the digits of numbers, and where a value is. */
#ifndef TW_SCENE_TOKEN_H
#define TW_SCENE_TOKEN_H

#include <tickwork/base.h>

typedef struct tws_span {
    const char *at;
    size_t size;
} tws_span;

/* A token's kind is one of these, or the character itself for {}[]:, */
enum {
    TWS_END = 0,
    TWS_WORD = 'w', /* a number, true, false, null or a mistake */
    TWS_STRING = '"',
    TWS_OPEN_STRING = 's',  /* its line ends first */
    TWS_OPEN_COMMENT = 'c', /* the text ends first */
};

typedef struct tws_token {
    char kind;
    size_t start, end;
} tws_token;

/* The first at or after `at`, past white space and comments. */
tws_token tws_token_at(tws_span text, size_t at);

static inline tws_span tws_token_text(tws_span text, tws_token token)
{
    return (tws_span){text.at + token.start, token.end - token.start};
}

/* In text that has been parsed: the first token of the `index`th item of an array or an object. For
 * an object that is a key. */
tws_token tws_item_token(tws_span text, tws_token container, size_t index);

/* Both count from one, and a column is a character. */
void tws_line_and_column(tws_span text, size_t offset, int *line, int *column);

#endif
