/* Numbers to and from text, exactly and in any locale. */
#ifndef TW_JSON_NUMBER_H
#define TW_JSON_NUMBER_H

#include "json/token.h"

/* No double needs as many digits to be rounded rightly. */
enum { TWJ_DIGITS = 800, TWJ_NUMBER_SIZE = 40 };

typedef enum twj_number_class { TWJ_FINITE, TWJ_INFINITE, TWJ_NAN } twj_number_class;

/* digits × 10^exponent. The digits neither begin nor end with a zero, so zero has none. */
typedef struct twj_decimal {
    twj_number_class form;
    bool negative;
    int count, exponent;
    char digits[TWJ_DIGITS + 24];
} twj_decimal;

/* Reads the number that `text` begins with, and returns its size, or zero if there is none. */
size_t twj_scan_decimal(twj_span text, twj_decimal *number);

/* `factor` is below 10^18. This may be done once to a number. */
void twj_multiply_decimal(twj_decimal *number, uint64_t factor);

/* The nearest whole magnitude. False if it is not finite or does not fit. */
bool twj_round_decimal(const twj_decimal *number, uint64_t *magnitude);

/* The nearest float or double, which is infinite if the number is too large. */
double twj_decimal_to_real(const twj_decimal *number, bool single);

/* Writes the fewest digits that read back as the same finite float or double. */
void twj_format_real(char text[TWJ_NUMBER_SIZE], double value, bool single);

/* Whether `text` is `word`, which is in lower case, in any case. */
bool twj_is_word(twj_span text, const char *word);

#endif
