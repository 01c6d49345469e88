/* The portable functions, against the C library's. */
#include <float.h>
#include <math.h>

#include "base/hash.h"
#include "base/maths.h"
#include "support/fixture.h"

enum { SAMPLES = 100000 };

static const struct {
    double (*ours)(double);
    double (*theirs)(double);
    long double (*precise)(long double);
} functions[] = {{tkw_sin, sin, sinl},
                 {tkw_cos, cos, cosl},
                 {tkw_exp2, exp2, exp2l},
                 {tkw_log2, log2, log2l},
                 {tkw_sqrt, sqrt, sqrtl}};

static const double special[] = {0.0,        -0.0, 1, -1, (double)INFINITY, -(double)INFINITY,
                                 (double)NAN};

/* In turn: a small number, one of some millions, any finite double, and a multiple of pi / 2. */
static double sample(tkw_rng *rng, int index)
{
    const uint64_t bits = tkw_random(rng);
    const double unit = (double)(bits >> 11) * 0x1p-52 - 1;
    switch (index % 4) {
    case 0: return unit * 8;
    case 1: return unit * 4e6;
    case 2: return tw_is_finite(tw_double_of(bits)) ? tw_double_of(bits) : unit;
    default: return (double)(bits >> 43) * (TKW_PI / 2);
    }
}

static bool is_close(double ours, long double precise)
{
    const double rounded = (double)precise;
    if (isnan(rounded)) return tw_bits_of(ours) == TW_NAN_BITS;
    if (isinf(rounded) || precise == 0) return tw_bits_of(ours) == tw_bits_of(rounded);
    const double unit = nextafter(fabs(rounded), DBL_MAX) - fabs(rounded);
    return fabsl(ours - precise) <= 3 * (long double)unit;
}

/* MinGW's sinl and cosl use the x87's instructions, which are far out near a multiple of pi / 2. So
 * there, it is enough that the bits are the same as here, which the last test checks. */
#ifndef _WIN32

TEST(each_function_is_within_three_units_in_the_last_place)
{
    tkw_rng rng = {1};
    for (int i = 0; i < SAMPLES; i++) {
        const double x = sample(&rng, i), y = sample(&rng, i);
        for (size_t f = 0; f < LENGTH(functions); f++)
            if (!is_close(functions[f].ours(x), functions[f].precise(x)))
                fail_msg("function %zu of %a", f, x);
        if (!is_close(tkw_atan2(y, x), atan2l(y, x))) fail_msg("atan2 of %a and %a", y, x);
    }
}

#endif

TEST(zeros_infinities_and_nans_give_what_the_c_library_gives)
{
    for (size_t i = 0; i < LENGTH(special); i++) {
        const double x = special[i];
        for (size_t f = 0; f < LENGTH(functions); f++)
            assert_true(is_close(functions[f].ours(x), functions[f].theirs(x)));
        for (size_t j = 0; j < LENGTH(special); j++)
            assert_true(is_close(tkw_atan2(special[j], x), atan2(special[j], x)));
    }
}

TEST(powers_of_two_are_exact_both_ways)
{
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        assert_exactly(tkw_exp2(exponent), ldexp(1, exponent));
        assert_exactly(tkw_log2(ldexp(1, exponent)), exponent);
        assert_true(is_close(tkw_exp2(exponent + 0.6), exp2l(exponent + 0.6)));
    }
}

TEST(both_square_roots_are_correctly_rounded)
{
    tkw_rng rng = {2};
    for (int i = 1; i < SAMPLES; i++) {
        const double x = i < 1000 ? i * (i % 2 ? 1 : 0x1p-1074) : fabs(sample(&rng, i % 3));
        assert_exactly(tkw_sqrt(x), sqrt(x));
        assert_exactly(tw_sqrt_by_digits(x), sqrt(x));
    }
}

TEST(the_bits_are_the_same_on_every_platform)
{
    tkw_rng rng = {3};
    uint64_t hash = 0;
    for (int i = 0; i < 4000; i++) {
        const double x = sample(&rng, i), y = sample(&rng, i);
        for (size_t f = 0; f < LENGTH(functions); f++)
            hash = tw_hash_word(hash, tw_bits_of(functions[f].ours(x)));
        hash = tw_hash_word(hash, tw_bits_of(tkw_atan2(y, x)));
    }
    assert_int_equal(hash, 0x705a60a8fff04ddfU);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
