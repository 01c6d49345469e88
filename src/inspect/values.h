/* Building a reply from Jansson's values.
 *
 * NULL stands for a value that there was no memory for. It spreads to whatever it is put in, so
 * only the finished reply needs to be checked. */
#ifndef TW_INSPECT_VALUES_H
#define TW_INSPECT_VALUES_H

#include <jansson.h>

#include "inspect/text.h"

/* Adds a member, and takes over `value`. On failure it frees the object and sets it to NULL. */
void twi_set(json_t **object, const char *key, json_t *value);

/* The same, for an item at the end of an array. */
void twi_push(json_t **array, json_t *value);

/* A byte that is not UTF-8 becomes U+FFFD, and NULL becomes null. */
json_t *twi_string(const char *text);

json_t *twi_strings(const char *const *texts, size_t count);

json_t *twi_count(uint64_t count);

/* A finite number, which is written with no point if it is whole. */
json_t *twi_number(double number);

/* The same, rounded to nine places. */
json_t *twi_rounded(double number);

/* To nine places. TKW_NEVER becomes null. */
json_t *twi_seconds(tkw_time time);

/* Appends `json` as text, in which every number reads back as the same double. */
void twi_write_json(twi_text *text, json_t *json);

#endif
