#include "inspect/text.h"

#include <stdlib.h>

void twi_append(twi_text *text, const void *bytes, size_t size)
{
    if (text->failed) return;
    if (text->size + size >= text->room) {
        const size_t room = TW_MAX(2 * text->room, text->size + size + 256);
        char *grown = realloc(text->at, room);
        if ((text->failed = !grown)) return;
        text->at = grown;
        text->room = room;
    }
    if (size) memcpy(text->at + text->size, bytes, size);
    text->at[text->size += size] = 0;
}

void twi_append_string(twi_text *text, const char *string)
{
    twi_append(text, string, strlen(string));
}

void twi_release(twi_text *text)
{
    free(text->at);
    *text = (twi_text){0};
}
