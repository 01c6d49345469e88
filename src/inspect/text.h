/* A growing buffer, and writing JSON into one. It uses malloc, because replies pass to the server's
 * threads, which may not use the world's allocator. */
#ifndef TW_INSPECT_TEXT_H
#define TW_INSPECT_TEXT_H

#include <tickwork/time.h>

#include "base/compiler.h"

/* All zero is an empty one. A zero follows the bytes. */
typedef struct twi_text {
    char *at;
    size_t size, room;
    bool failed; /* memory ran out */
} twi_text;

void twi_append(twi_text *text, const void *bytes, size_t size);
void twi_release(twi_text *text);

/* Each of these writes one member, or with a NULL key one item, after a comma if that is needed. */
void twi_open(twi_text *json, const char *key, char bracket);
void twi_close(twi_text *json, char bracket);
void twi_raw(twi_text *json, const char *key, const char *value);
void twi_string(twi_text *json, const char *key, const char *value); /* any bytes; NULL: null */
void twi_bool(twi_text *json, const char *key, bool value);
void twi_count(twi_text *json, const char *key, uint64_t value);
void twi_real(twi_text *json, const char *key, double value);     /* to nine places */
void twi_seconds(twi_text *json, const char *key, tkw_time time); /* TKW_NEVER: null */

#endif
