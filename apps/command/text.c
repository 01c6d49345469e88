#include "text.h"

#include <jansson.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

#include "command.h"

static void make_room(text *to, size_t length)
{
    if (length < to->room) return;
    to->room = 2 * length + 64;
    to->bytes = need_memory(realloc(to->bytes, to->room));
}

void text_cut(text *to, size_t length)
{
    make_room(to, length);
    to->bytes[to->length = length] = 0;
}

void text_add(text *to, const char *format, ...)
{
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it loses va_start between files */
    const int length = vsnprintf(NULL, 0, format, arguments);
    if (length < 0) need_memory(NULL);
    make_room(to, to->length + (size_t)length);
    to->length += (size_t)vsnprintf(to->bytes + to->length, to->room - to->length, format, again);
    va_end(again);
    va_end(arguments);
}

/* Returns how many bytes the first character has. One that is not UTF-8 is -1, and has one. */
static int take_character(const char *string, utf8proc_int32_t *character)
{
    const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)string, -1, character);
    if (size > 0) return (int)size;
    *character = -1;
    return 1;
}

void text_add_json(text *to, const char *string)
{
    text valid = {0};
    text_cut(&valid, 0);
    for (int size; *string; string += size) {
        utf8proc_int32_t character;
        size = take_character(string, &character);
        text_add(&valid, "%.*s", character < 0 ? 3 : size, character < 0 ? "\xef\xbf\xbd" : string);
    }
    json_t *value = need_memory(json_string(valid.bytes));
    char *json = need_memory(json_dumps(value, JSON_ENCODE_ANY));
    text_add(to, "%s", json);
    free(json);
    json_decref(value);
    free(valid.bytes);
}

/* The controls, the separators of lines, and the marks that reorder the text after them. */
static bool steers_terminal(utf8proc_int32_t character)
{
    return utf8proc_category(character) == UTF8PROC_CATEGORY_CC ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}

size_t print_escaped(FILE *stream, const char *string)
{
    size_t width = 0;
    for (int size; *string; string += size) {
        utf8proc_int32_t character;
        size = take_character(string, &character);
        char shown[16];
        if (character < 0)
            width += (size_t)snprintf(shown, sizeof shown, "\\x%02x", (unsigned char)*string);
        else if (steers_terminal(character))
            width += (size_t)snprintf(shown, sizeof shown, "\\u%04x", (unsigned)character);
        else if (snprintf(shown, sizeof shown, "%.*s", size, string) > 0)
            width += (size_t)utf8proc_charwidth(character);
        if (stream) fputs(shown, stream);
    }
    return width;
}
