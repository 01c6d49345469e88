/* Checking UTF-8, through utf8proc. */
#ifndef TW_JSON_UNICODE_H
#define TW_JSON_UNICODE_H

#include "json/token.h"

/* The size of the character that `text` begins with, or zero if it is not valid UTF-8. */
size_t twj_character_size(const char *text, size_t size);

bool twj_is_utf8(const char *text, size_t size);

/* The text after its byte-order mark, if it has one. */
twj_span twj_skip_mark(twj_span text);

/* Makes a message one line of UTF-8, although it may quote a file or be cut short. A control
 * character, or a byte that is not UTF-8, becomes a question mark. */
void twj_make_printable(char *message);

#endif
