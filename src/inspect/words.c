#include "inspect/words.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

static char lower(char byte)
{
    return (char)(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
}

/* NULL if it is not UTF-8, or memory runs out. */
static char *fold_unicode(const char *text)
{
    utf8proc_uint8_t *folded = NULL;
    utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                 UTF8PROC_NULLTERM | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD |
                     UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
    return (char *)folded;
}

char *twi_fold(const char *text)
{
    char *folded = fold_unicode(text);
    if (!folded && (folded = malloc(strlen(text) + 1)))
        for (size_t i = 0; (folded[i] = lower(text[i])); i++)
            continue;
    if (!folded) return NULL;
    const char *start = folded + strspn(folded, " \t\r\n");
    size_t length = strlen(start);
    while (length && strchr(" \t\r\n", start[length - 1]))
        length--;
    memmove(folded, start, length);
    folded[length] = 0;
    return folded;
}

/* Most names are ASCII, and those are compared where they lie. */
bool twi_contains(const char *name, const char *folded)
{
    unsigned bits = 0;
    for (const char *at = name; *at; at++) {
        size_t i = 0;
        while (folded[i] && lower(at[i]) == folded[i])
            i++;
        if (!folded[i]) return true;
        bits |= (unsigned char)*at;
    }
    char *own = bits & 0x80 ? fold_unicode(name) : NULL;
    const bool found = own && strstr(own, folded);
    free(own);
    return found;
}
