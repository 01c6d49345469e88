/* Only addition, subtraction, multiplication, division and the square root are used, in a fixed
 * order, because IEEE 754 says exactly how those round. */
#include "base/maths.h"

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#pragma GCC warning "-ffast-math breaks Tickwork's determinism; build it with -fno-fast-math"
#elif defined(_M_FP_FAST)
#pragma message("warning: /fp:fast breaks Tickwork's determinism; build it with /fp:precise")
#endif

#define LN_2 0.693147180559945309417
#define LOG2_E 1.44269504088896340736
#define PI_REST 0x1.1a62633145c07p-53 /* what a double leaves out of pi */
#define LEADING_ONE (UINT64_C(1) << 52)

/* terms[0] + terms[1] x + terms[2] x^2 + ... */
TW_INLINE double polynomial(const double *terms, size_t count, double x)
{
    double sum = terms[count - 1];
    for (size_t i = count - 1; i-- > 0;)
        sum = sum * x + terms[i];
    return sum;
}

static double magnitude(double x)
{
    return tw_double_of(tw_bits_of(x) & ~TW_SIGN_BIT);
}

/* `exponent` is that of a normal double. */
static double power_of_two(int exponent)
{
    return tw_double_of((uint64_t)(exponent + 1023) << 52);
}

/* A finite `x` above zero is the result, which has 53 bits, times 2 to the `*exponent`. */
static uint64_t take_apart(double x, int *exponent)
{
    const int lift = x < 0x1p-1022 ? 64 : 0;
    const uint64_t bits = tw_bits_of(x * power_of_two(lift));
    *exponent = (int)(bits >> 52) - 1075 - lift;
    return (bits & (LEADING_ONE - 1)) | LEADING_ONE;
}

/* An angle as a number of quarter turns, and a rest of at most an eighth of a turn either way. */
typedef struct reduced {
    unsigned quarters;
    double rest;
} reduced;

/* The 32 bits of 2 / pi that begin `place` bits after the point, which may be before it. */
static uint64_t bits_of_two_over_pi(int place)
{
    static const uint32_t words[] = {
        0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
        0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
        0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639,
        0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f,
        0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
        0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046};
    const int at = place + 64;
    const uint64_t pair = (uint64_t)words[at / 32] << 32 | words[at / 32 + 1];
    return (uint32_t)(pair >> (32 - at % 32));
}

/* Multiplies by the only 192 bits of 2 / pi that matter: earlier ones make whole turns. The product
 * has two bits before its point. */
static reduced reduce_large(double angle)
{
    enum { LIMBS = 6 };
    int exponent;
    const uint64_t whole = take_apart(angle, &exponent);
    uint32_t product[LIMBS] = {0};
    for (int half = 0; half < 2; half++) {
        const uint64_t factor = (uint32_t)(whole >> (32 * half));
        uint64_t carry = 0;
        for (int i = 0; i + half < LIMBS; i++) {
            carry += factor * bits_of_two_over_pi(exponent - 2 + 32 * (LIMBS - 1 - i));
            carry += product[i + half];
            product[i + half] = (uint32_t)carry;
            carry >>= 32;
        }
    }

    const uint32_t top = product[LIMBS - 1], flip = top >> 29 & 1 ? UINT32_MAX : 0;
    double fraction = 0;
    for (int i = 0; i < LIMBS - 1; i++)
        fraction = (fraction + (product[i] ^ flip)) * 0x1p-32;
    fraction = (fraction + ((top ^ flip) & 0x3fffffff)) * 0x1p-30;
    return (reduced){(top >> 30) + (flip & 1), (flip ? -fraction : fraction) * (TKW_PI / 2)};
}

/* `angle` is finite and not negative. */
static reduced reduce(double angle)
{
    /* Half of pi, in pieces so short that their products with a count below 2^20 are exact. */
    static const double pieces[] = {0x1.921fb544p+0, 0x1.0b4611a6p-34, 0x1.3198a2ep-69,
                                    0x1.b839a252049c1p-104};
    if (angle >= 0x1p20) return reduce_large(angle);
    const unsigned quarters = (unsigned)(angle * (2 / TKW_PI) + 0.5);
    for (size_t i = 0; i < TW_LENGTH(pieces); i++)
        angle -= quarters * pieces[i];
    return (reduced){quarters, angle};
}

/* The sine of a reduced angle, by Taylor's series. */
static double sine(unsigned quarters, double rest)
{
    static const double odd[] = {
        -1 / 6.0,        1 / 120.0,        -1 / 5040.0,          1 / 362880.0,
        -1 / 39916800.0, 1 / 6227020800.0, -1 / 1307674368000.0, 1 / 355687428096000.0};
    static const double even[] = {
        -1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
        -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    const double square = rest * rest;
    const double value = quarters & 1
                             ? 1 + square * polynomial(even, TW_LENGTH(even), square)
                             : rest + rest * square * polynomial(odd, TW_LENGTH(odd), square);
    return quarters & 2 ? -value : value;
}

double tkw_sin(double angle)
{
    if (!tw_is_finite(angle)) return tw_double_of(TW_NAN_BITS);
    if (angle == 0) return angle;
    const reduced turn = reduce(magnitude(angle));
    return sine(turn.quarters + (angle < 0 ? 2 : 0), turn.rest);
}

double tkw_cos(double angle)
{
    if (!tw_is_finite(angle)) return tw_double_of(TW_NAN_BITS);
    const reduced turn = reduce(magnitude(angle));
    return sine(turn.quarters + 1, turn.rest);
}

/* `ratio` is from 0 to 1. The series gives only the angle from the eighth below it. */
static double arctangent(double ratio)
{
    static const double of_eighths[] = {0,
                                        0x1.fd5ba9aac2f6ep-4,
                                        0x1.f5b75f92c80ddp-3,
                                        0x1.6f61941e4def1p-2,
                                        0x1.dac670561bb4fp-2,
                                        0x1.1e00babdefeb4p-1,
                                        0x1.4978fa3269ee1p-1,
                                        0x1.700a7c5784634p-1,
                                        0x1.921fb54442d18p-1};
    static const double terms[] = {-1 / 3.0,  1 / 5.0,  -1 / 7.0,  1 / 9.0,
                                   -1 / 11.0, 1 / 13.0, -1 / 15.0, 1 / 17.0};
    const int eighths = (int)(ratio * 8);
    const double below = eighths / 8.0;
    const double rest = (ratio - below) / (1 + ratio * below), square = rest * rest;
    return of_eighths[eighths] +
           (rest + rest * square * polynomial(terms, TW_LENGTH(terms), square));
}

double tkw_atan2(double y, double x)
{
    if (tw_is_nan(x) || tw_is_nan(y)) return tw_double_of(TW_NAN_BITS);
    const double across = magnitude(x), up = magnitude(y);
    double angle;
    if (up == across)
        angle = up == 0 ? 0 : TKW_PI / 4;
    else if (up < across)
        angle = arctangent(up / across);
    else
        angle = TKW_PI / 2 - (arctangent(across / up) - PI_REST / 2);
    if (tw_bits_of(x) & TW_SIGN_BIT) angle = TKW_PI - (angle - PI_REST);
    return tw_bits_of(y) & TW_SIGN_BIT ? -angle : angle;
}

double tw_sqrt_by_digits(double x)
{
    int exponent;
    uint64_t digits = take_apart(x, &exponent), root = 0, rest = 0;
    const int odd = exponent % 2 != 0;
    digits <<= 10 + odd;
    for (int i = 0; i < 54; i++, digits <<= 2) {
        rest = rest << 2 | digits >> 62;
        root <<= 1;
        if (rest > 2 * root) rest -= 2 * root++ + 1;
    }
    /* A root is never halfway between two doubles, so its 54th bit decides the rounding. */
    const uint64_t rounded = (root + 1) >> 1;
    return (double)rounded * power_of_two((exponent - odd) / 2 - 26);
}

double tkw_sqrt(double x)
{
    if (!(x >= 0)) return tw_double_of(TW_NAN_BITS);
#if defined(__SSE2__) || defined(_M_X64)
    return _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set_sd(x)));
#elif defined(__aarch64__)
    return vget_lane_f64(vsqrt_f64(vdup_n_f64(x)), 0);
#elif defined(__wasm__)
    return __builtin_sqrt(x); /* one instruction there, and never a call */
#else
    return x == 0 || !tw_is_finite(x) ? x : tw_sqrt_by_digits(x);
#endif
}

double tkw_exp2(double x)
{
    static const double terms[] = {1,
                                   1 / 2.0,
                                   1 / 6.0,
                                   1 / 24.0,
                                   1 / 120.0,
                                   1 / 720.0,
                                   1 / 5040.0,
                                   1 / 40320.0,
                                   1 / 362880.0,
                                   1 / 3628800.0,
                                   1 / 39916800.0,
                                   1 / 479001600.0,
                                   1 / 6227020800.0};
    if (tw_is_nan(x)) return tw_double_of(TW_NAN_BITS);
    if (x >= 1024) return tw_double_of(TW_INFINITY_BITS);
    if (x < -1080) return 0;
    const int whole = (int)(x + (x < 0 ? -0.5 : 0.5));
    const double rest = (x - whole) * LN_2;
    const double near_one = 1 + rest * polynomial(terms, TW_LENGTH(terms), rest);
    return near_one * power_of_two(whole / 2) * power_of_two(whole - whole / 2);
}

double tkw_log2(double x)
{
    static const double terms[] = {2 / 3.0,  2 / 5.0,  2 / 7.0,  2 / 9.0,  2 / 11.0,
                                   2 / 13.0, 2 / 15.0, 2 / 17.0, 2 / 19.0, 2 / 21.0};
    if (!(x >= 0)) return tw_double_of(TW_NAN_BITS);
    if (x == 0) return tw_double_of(TW_SIGN_BIT | TW_INFINITY_BITS);
    if (!tw_is_finite(x)) return x;

    int exponent;
    double near_one = (double)take_apart(x, &exponent) * 0x1p-52;
    if (near_one * near_one > 2) {
        near_one /= 2;
        exponent++;
    }
    /* ln(1 + d) is 2 atanh(r) for r = d / (2 + d), and 2r is d - dr, whose larger part is exact. */
    const double d = near_one - 1, r = d / (2 + d), square = r * r;
    const double ln = d - r * (d - square * polynomial(terms, TW_LENGTH(terms), square));
    return (exponent + 52) + ln * LOG2_E;
}
