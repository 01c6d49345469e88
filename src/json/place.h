/* The way through a tree from twj_parse, and from a value back to its text. */
#ifndef TW_JSON_PLACE_H
#define TW_JSON_PLACE_H

#include <jansson.h>

#include "json/token.h"

/* A value, and how it was reached. It lives on the stack, and points to the place around it. */
typedef struct twj_place {
    const struct twj_place *outer;
    json_t *json;    /* NULL for a key that is absent */
    const char *key; /* NULL in an array */
    size_t index;    /* there */
} twj_place;

twj_place twj_member(const twj_place *object, const char *key);
twj_place twj_item(const twj_place *array, size_t index);

/* for (twj_place item = {.outer = &place}; twj_next(&item);) goes through an array or an object,
 * in the order of the text. There is nothing in any other value, or in one that is absent. */
bool twj_next(twj_place *item);

/* Whether a value is there, and not null. */
static inline bool twj_is_given(const twj_place *place)
{
    return place->json && !json_is_null(place->json);
}

/* A number's digits, as they were written, or a string's text. Anything else is empty. */
twj_span twj_scalar_text(twj_span text, const twj_place *place);

/* The first token of a value, or of its key. A key that is absent is found at its object. This
 * reads the text up to that token, so use it only to report a fault. */
twj_token twj_locate(twj_span text, const twj_place *place, bool key);

#endif
