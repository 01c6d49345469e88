/* The C library does the rounding, but is never shown a decimal point, which is the only part of a
 * number that depends on the locale. */
#include "json/number.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/compiler.h"

/* More than any text has digits, and far from overflow. */
enum { HUGE_EXPONENT = 1000000000 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool twj_is_word(twj_span text, const char *word)
{
    if (text.size != strlen(word)) return false;
    for (size_t i = 0; i < text.size; i++)
        if ((text.at[i] >= 'A' && text.at[i] <= 'Z' ? text.at[i] - 'A' + 'a' : text.at[i]) !=
            word[i])
            return false;
    return true;
}

static void trim_zeros(twj_decimal *number)
{
    while (number->count && number->digits[number->count - 1] == '0') {
        number->count--;
        number->exponent++;
    }
    if (!number->count) number->exponent = 0;
}

/* Past the last digit that is kept, it only matters whether any is not a zero. */
static void add_digit(twj_decimal *number, char digit)
{
    if (number->count == TWJ_DIGITS) {
        if (digit != '0') number->digits[TWJ_DIGITS - 1] = '1';
        number->exponent++;
    } else if (number->count || digit != '0') {
        number->digits[number->count++] = digit;
    }
}

static size_t scan_exponent(twj_span text, size_t start, twj_decimal *number)
{
    if (start == text.size || (text.at[start] != 'e' && text.at[start] != 'E')) return start;
    size_t at = start + 1;
    const bool negative = at < text.size && text.at[at] == '-';
    at += at < text.size && (negative || text.at[at] == '+');
    if (at == text.size || !is_digit(text.at[at])) return start;
    int64_t exponent = 0;
    for (; at < text.size && is_digit(text.at[at]); at++)
        exponent = TW_MIN(exponent * 10 + (text.at[at] - '0'), HUGE_EXPONENT);
    number->exponent += (int)(negative ? -exponent : exponent);
    return at;
}

size_t twj_scan_decimal(twj_span text, twj_decimal *number)
{
    number->negative = text.size && text.at[0] == '-';
    number->count = number->exponent = 0;
    size_t at = text.size && (number->negative || text.at[0] == '+'), digits = 0;

    const twj_span rest = {text.at + at, text.size - at};
    number->form = twj_is_word(rest, "nan")                                    ? TWJ_NAN
                   : twj_is_word(rest, "inf") || twj_is_word(rest, "infinity") ? TWJ_INFINITE
                                                                               : TWJ_FINITE;
    if (number->form != TWJ_FINITE) return text.size;

    for (bool fraction = false; at < text.size; at++) {
        if (text.at[at] == '.' && !fraction) {
            fraction = true;
            continue;
        }
        if (!is_digit(text.at[at])) break;
        add_digit(number, text.at[at]);
        number->exponent -= fraction;
        digits++;
    }
    if (!digits) return 0;
    at = scan_exponent(text, at, number);
    trim_zeros(number);
    return at;
}

void twj_multiply_decimal(twj_decimal *number, uint64_t factor)
{
    uint64_t carry = 0;
    for (int i = number->count - 1; i >= 0; i--, carry /= 10) {
        carry += (uint64_t)(number->digits[i] - '0') * factor;
        number->digits[i] = (char)('0' + carry % 10);
    }
    for (; carry; carry /= 10) {
        memmove(number->digits + 1, number->digits, (size_t)number->count++);
        number->digits[0] = (char)('0' + carry % 10);
    }
    trim_zeros(number);
}

bool twj_round_decimal(const twj_decimal *number, uint64_t *magnitude)
{
    const int whole = number->count + number->exponent;
    *magnitude = 0;
    for (int i = 0; i < whole; i++) {
        const unsigned digit = i < number->count ? (unsigned)(number->digits[i] - '0') : 0;
        if (*magnitude > (UINT64_MAX - digit) / 10) return false;
        *magnitude = *magnitude * 10 + digit;
    }
    if (whole >= 0 && whole < number->count && number->digits[whole] >= '5' && !++*magnitude)
        return false;
    return number->form == TWJ_FINITE;
}

static double real_magnitude(const twj_decimal *number, bool single)
{
    if (number->form != TWJ_FINITE) return number->form == TWJ_NAN ? NAN : INFINITY;
    uint64_t whole;
    if (number->exponent >= 0 && twj_round_decimal(number, &whole) && whole < 1U << FLT_MANT_DIG)
        return (double)whole;

    char text[sizeof number->digits + 16];
    memcpy(text, number->digits, (size_t)number->count);
    snprintf(text + number->count, 16, "e%d", number->exponent);
    return single ? strtof(text, NULL) : strtod(text, NULL);
}

double twj_decimal_to_real(const twj_decimal *number, bool single)
{
    const double magnitude = real_magnitude(number, single);
    return number->negative && number->form != TWJ_NAN ? -magnitude : magnitude;
}

static void round_to_digits(twj_decimal *number, double magnitude, int digits)
{
    char text[64];
    snprintf(text, sizeof text, "%.*e", digits - 1, magnitude);
    const char *mark = strrchr(text, 'e');
    number->count = 0;
    for (const char *at = text; at < mark; at++)
        if (is_digit(*at)) number->digits[number->count++] = *at;
    number->exponent = (int)strtol(mark + 1, NULL, 10) - (digits - 1);
    trim_zeros(number);
}

static void write_decimal(char *text, const twj_decimal *number)
{
    const int whole = number->count + number->exponent;
    const bool scientific = whole > 15 || whole < -5;
    const int point = scientific ? 1 : whole;
    for (int i = TW_MIN(point - 1, 0); i < TW_MAX(number->count, point); i++) {
        if (i == point) *text++ = '.';
        *text++ = (char)(i >= 0 && i < number->count ? number->digits[i] : '0');
    }
    *text = 0;
    if (scientific) snprintf(text, 8, "e%d", (short)(whole - 1));
}

void twj_format_real(char text[TWJ_NUMBER_SIZE], double value, bool single)
{
    uint64_t bits;
    const bool negative = *(uint64_t *)memcpy(&bits, &value, sizeof bits) >> 63;
    const double magnitude = negative ? -value : value;
    if (negative) *text++ = '-';
    if (magnitude < 1U << FLT_MANT_DIG && magnitude == (double)(uint32_t)magnitude) {
        /* Other readers would take "-0" for an integer, and lose its sign. */
        snprintf(text, 16, "%u%s", (unsigned)magnitude, negative && value == 0 ? ".0" : "");
        return;
    }

    /* Where a normal number can do with fewer than *_DIG digits, the rest of those are zeros. */
    int digits = magnitude < (single ? FLT_MIN : DBL_MIN) ? 1 : single ? FLT_DIG : DBL_DIG;
    twj_decimal number;
    number.form = TWJ_FINITE;
    do
        round_to_digits(&number, magnitude, digits);
    while (digits++ < (single ? 9 : 17) && real_magnitude(&number, single) != magnitude);
    write_decimal(text, &number);
}
