/* Any bytes as the inside of a JSON string. It is all here, so that the optional libraries can use
 * it too. */
#ifndef TW_BASE_QUOTE_H
#define TW_BASE_QUOTE_H

#include <stdio.h>

#include "base/compiler.h"

enum { TW_QUOTED_SIZE = 8 };

/* The size of the character that a string begins with, or zero if that is not UTF-8. */
static inline size_t tw_utf8_size(const char *text)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char first = (unsigned char)*text;
    if (first < 0x80) return 1;
    if (first < 0xc0 || first > 0xf4) return 0;
    const size_t size = first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
    uint32_t code = first & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3fU);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0x1b ? size : 0;
}

/* Takes one character from *text. A byte that is not UTF-8 becomes U+FFFD. */
static inline const char *tw_quote_next(const char **text, char quoted[TW_QUOTED_SIZE])
{
    const size_t size = tw_utf8_size(*text);
    const unsigned first = (unsigned char)**text;
    if (!size || first < ' ')
        snprintf(quoted, TW_QUOTED_SIZE, "\\u%04x", size ? first : 0xfffdU);
    else if (first == '"' || first == '\\')
        snprintf(quoted, TW_QUOTED_SIZE, "\\%c", **text);
    else
        ((char *)memcpy(quoted, *text, size))[size] = 0;
    *text += TW_MAX(size, 1);
    return quoted;
}

#endif
