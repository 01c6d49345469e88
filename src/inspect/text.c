#include "inspect/text.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/quote.h"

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

void twi_release(twi_text *text)
{
    free(text->at);
    *text = (twi_text){0};
}

static void put(twi_text *text, const char *string)
{
    twi_append(text, string, strlen(string));
}

void twi_raw(twi_text *json, const char *key, const char *value)
{
    if (json->size && !strchr("[{", json->at[json->size - 1])) put(json, ",");
    if (key) {
        put(json, "\"");
        put(json, key);
        put(json, "\":");
    }
    put(json, value);
}

void twi_open(twi_text *json, const char *key, char bracket)
{
    twi_raw(json, key, (const char[]){bracket, 0});
}

void twi_close(twi_text *json, char bracket)
{
    twi_append(json, &bracket, 1);
}

void twi_string(twi_text *json, const char *key, const char *value)
{
    twi_raw(json, key, value ? "\"" : "null");
    if (!value) return;
    for (char quoted[TW_QUOTED_SIZE]; *value;)
        put(json, tw_quote_next(&value, quoted));
    put(json, "\"");
}

void twi_bool(twi_text *json, const char *key, bool value)
{
    twi_raw(json, key, value ? "true" : "false");
}

void twi_count(twi_text *json, const char *key, uint64_t value)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    twi_raw(json, key, digits);
}

/* With whole numbers, so that no locale can change the point. */
void twi_real(twi_text *json, const char *key, double value)
{
    const double size = (value < 0 ? -value : value) + 5e-10;
    const uint64_t whole = (uint64_t)size;
    char digits[48];
    int length = snprintf(digits, sizeof digits, "%s%" PRIu64 ".%09u", value < 0 ? "-" : "", whole,
                          (unsigned)((size - (double)whole) * 1e9));
    while (digits[length - 1] == '0')
        length--;
    digits[length - (digits[length - 1] == '.')] = 0;
    twi_raw(json, key, digits);
}

void twi_seconds(twi_text *json, const char *key, tkw_time time)
{
    if (time == TKW_NEVER)
        twi_raw(json, key, "null");
    else
        twi_real(json, key, tkw_to_seconds(time));
}
