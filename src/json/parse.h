/* The one reader of JSON files, for scenes and sprite sheets. docs/scenes.md lists what it allows
 * beyond strict JSON. */
#ifndef TW_JSON_PARSE_H
#define TW_JSON_PARSE_H

#include <jansson.h>

#include "json/token.h"

enum { TWJ_MOST_VALUES = 50000000, TWJ_MOST_NESTING = 256 };

/* Why a text was refused. */
typedef struct twj_fault {
    tkw_status status;
    size_t offset; /* in the text. With TKW_ERROR_MEMORY it has no meaning */
    bool is_duplicate_key;
    char cause[256];
} twj_fault;

/* Parses UTF-8 into a tree, which the caller frees with json_decref. NULL on failure.
 *
 * Each number in the tree is an integer that holds the offset of its digits in `text`; read them
 * with twj_scalar_text. `allocator` is only for a working copy of the text. */
json_t *twj_parse(twj_span text, const tkw_allocator *allocator, twj_fault *fault);

#endif
