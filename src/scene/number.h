/* Numbers to and from text, exactly and in any locale. */
#ifndef TW_SCENE_NUMBER_H
#define TW_SCENE_NUMBER_H

#include "scene/token.h"

/* No double needs as many digits to be rounded rightly. */
enum { TWS_DIGITS = 800, TWS_NUMBER_SIZE = 40 };

typedef enum tws_number_class { TWS_FINITE, TWS_INFINITE, TWS_NAN } tws_number_class;

/* digits × 10^exponent. The digits neither begin nor end with a zero, so zero has none. */
typedef struct tws_decimal {
    tws_number_class form;
    bool negative;
    int count, exponent;
    char digits[TWS_DIGITS + 24];
} tws_decimal;

/* Reads the number that `text` begins with, and returns its size, or zero if there is none. */
size_t tws_scan_decimal(tws_span text, tws_decimal *number);

/* `factor` is below 10^18. This may be done once to a number. */
void tws_multiply_decimal(tws_decimal *number, uint64_t factor);

/* The nearest whole magnitude. False if it is not finite or does not fit. */
bool tws_round_decimal(const tws_decimal *number, uint64_t *magnitude);

/* The nearest float or double, which is infinite if the number is too large. */
double tws_decimal_to_real(const tws_decimal *number, bool single);

/* Writes the fewest digits that read back as the same finite float or double. */
void tws_format_real(char text[TWS_NUMBER_SIZE], double value, bool single);

/* Whether `text` is `word`, which is in lower case, in any case. */
bool tws_is_word(tws_span text, const char *word);

#endif
