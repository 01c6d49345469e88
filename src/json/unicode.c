#include "json/unicode.h"

#include <string.h>
#include <utf8proc.h>

size_t twj_character_size(const char *text, size_t size)
{
    utf8proc_int32_t code;
    const utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)size, &code);
    return length > 0 ? (size_t)length : 0;
}

bool twj_is_utf8(const char *text, size_t size)
{
    for (size_t at = 0, step; at < size; at += step)
        if (!(step = twj_character_size(text + at, size - at))) return false;
    return true;
}

twj_span twj_skip_mark(twj_span text)
{
    const bool marked = text.size >= 3 && memcmp(text.at, "\xef\xbb\xbf", 3) == 0;
    return marked ? (twj_span){text.at + 3, text.size - 3} : text;
}

void twj_make_printable(char *message)
{
    for (size_t left = strlen(message), step; left; left -= step, message += step) {
        step = twj_character_size(message, left);
        if (step && (unsigned char)*message >= ' ' && *message != 0x7f) continue;
        *message = '?';
        step = 1;
    }
}
