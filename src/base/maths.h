/* The bits of doubles, for the portable functions of <tickwork/maths.h>. */
#ifndef TW_BASE_MATHS_H
#define TW_BASE_MATHS_H

#include <tickwork/maths.h>

#include "base/compiler.h"

#define TW_SIGN_BIT (UINT64_C(1) << 63)
#define TW_INFINITY_BITS (UINT64_C(0x7ff) << 52)
#define TW_NAN_BITS (UINT64_C(0xfff) << 51)

static inline uint64_t tw_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tw_double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool tw_is_finite(double value)
{
    return (tw_bits_of(value) & ~TW_SIGN_BIT) < TW_INFINITY_BITS;
}

static inline bool tw_is_nan(double value)
{
    return (tw_bits_of(value) & ~TW_SIGN_BIT) > TW_INFINITY_BITS;
}

/* What tkw_sqrt does on a CPU whose instruction it does not know. `x` is finite and above zero. */
double tw_sqrt_by_digits(double x);

#endif
