#include "inspect/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>

/* Up to here, a double can hold every whole number. */
#define LARGEST_EXACT 9007199254740992.0

void twi_set(json_t **object, const char *key, json_t *value)
{
    if (json_object_set_new_nocheck(*object, key, value) == 0) return;
    json_decref(*object);
    *object = NULL;
}

void twi_push(json_t **array, json_t *value)
{
    if (json_array_append_new(*array, value) == 0) return;
    json_decref(*array);
    *array = NULL;
}

static json_t *mended_string(const char *text)
{
    twi_text mended = {0};
    for (utf8proc_int32_t code; *text;) {
        const utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (size > 0)
            twi_append(&mended, text, (size_t)size);
        else
            twi_append(&mended, "\xef\xbf\xbd", 3);
        text += size > 0 ? size : 1;
    }
    json_t *string = mended.failed ? NULL : json_string(mended.at);
    twi_release(&mended);
    return string;
}

json_t *twi_string(const char *text)
{
    if (!text) return json_null();
    json_t *string = json_string(text);
    return string ? string : mended_string(text);
}

json_t *twi_strings(const char *const *texts, size_t count)
{
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        twi_push(&json, twi_string(texts[i]));
    return json;
}

json_t *twi_count(uint64_t count)
{
    return count <= INT64_MAX ? json_integer((json_int_t)count) : json_real((double)count);
}

json_t *twi_number(double number)
{
    const bool is_whole =
        number > -LARGEST_EXACT && number < LARGEST_EXACT && (double)(int64_t)number == number;
    const bool is_negative_zero = number == 0 && signbit(number);
    return is_whole && !is_negative_zero ? json_integer((json_int_t)number) : json_real(number);
}

json_t *twi_rounded(double number)
{
    const double billionths = number * 1e9 + (number < 0 ? -0.5 : 0.5);
    if (billionths <= -LARGEST_EXACT || billionths >= LARGEST_EXACT) return twi_number(number);
    return twi_number((double)(int64_t)billionths / 1e9);
}

json_t *twi_seconds(tkw_time time)
{
    return time == TKW_NEVER ? json_null() : twi_rounded(tkw_to_seconds(time));
}

/* Whether every number in `json` reads back the same from DBL_DIG digits. */
static bool has_short_numbers(json_t *json)
{
    if (json_is_real(json)) {
        char digits[40];
        snprintf(digits, sizeof digits, "%.*g", DBL_DIG, json_real_value(json));
        return strtod(digits, NULL) == json_real_value(json);
    }
    for (size_t i = 0; i < json_array_size(json); i++)
        if (!has_short_numbers(json_array_get(json, i))) return false;
    for (void *at = json_object_iter(json); at; at = json_object_iter_next(json, at))
        if (!has_short_numbers(json_object_iter_value(at))) return false;
    return true;
}

static int append_piece(const char *piece, size_t size, void *text)
{
    twi_append(text, piece, size);
    return 0;
}

/* Jansson has one precision for a whole text. Its default of 17 digits is always exact, but shows
 * 0.1 as 0.10000000000000001, so that is used only where it is needed. */
void twi_write_json(twi_text *text, json_t *json)
{
    const size_t precision = has_short_numbers(json) ? JSON_REAL_PRECISION(DBL_DIG) : 0;
    if (json_dump_callback(json, append_piece, text, JSON_COMPACT | JSON_ENCODE_ANY | precision))
        text->failed = true;
}
