/* A growing buffer. It uses malloc, because replies pass to the server's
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
void twi_append_string(twi_text *text, const char *string);
void twi_release(twi_text *text);

#endif
