/* Text that comes from a file or a user, on its way to a terminal or into JSON. */
#ifndef COMMAND_TEXT_H
#define COMMAND_TEXT_H

#include <stdio.h>

/* A string that grows. It starts as zeros, and its bytes are the caller's to free. */
typedef struct text {
    char *bytes;
    size_t length, room;
} text;

#ifdef __GNUC__
__attribute__((format(printf, 2, 3)))
#endif
void text_add(text *to, const char *format, ...);

/* Shortens it to `length` bytes. Afterwards its .bytes are never NULL. */
void text_cut(text *to, size_t length);

/* Adds a JSON string. A byte that is not UTF-8 becomes U+FFFD. */
void text_add_json(text *to, const char *string);

/* Prints a string with escapes for what a terminal would obey, and for bytes that are not UTF-8.
 * JSON keeps its meaning. Returns the width in columns, and with a NULL stream only measures. */
size_t print_escaped(FILE *stream, const char *string);

#endif
