/* The machinery behind the public macros. A name that ends in an underscore is not API. */
#ifndef TICKWORK_MACROS_H
#define TICKWORK_MACROS_H

/* clang-format off */

#define TKW_PASTE_(a, b) a##b
#define TKW_JOIN_(a, b) TKW_PASTE_(a, b)
#define TKW_OPEN_(...) __VA_ARGS__
#define TKW_CALL_(macro, ...) macro(__VA_ARGS__)

/* 1_ if x is a list in parentheses, and 0_ if it is a name. */
#define TKW_IS_LIST_(x) TKW_PICK_(TKW_PROBE_ x, 0_, ~)
#define TKW_PROBE_(...) ~, 1_
#define TKW_PICK_(...) TKW_PICK_SECOND_(__VA_ARGS__)
#define TKW_PICK_SECOND_(first, second, ...) second

/* m(c, x) for each x of up to 64 arguments. */
#define TKW_EACH_(m, c, ...) TKW_JOIN_(TKW_EACH_, TKW_COUNT_(__VA_ARGS__))(m, c, __VA_ARGS__)
#define TKW_COUNT_(...) TKW_NTH_(__VA_ARGS__, 64_, 63_, 62_, 61_, 60_, 59_, 58_, 57_, 56_, \
    55_, 54_, 53_, 52_, 51_, 50_, 49_, 48_, 47_, 46_, 45_, 44_, 43_, 42_, 41_, 40_, 39_, 38_, \
    37_, 36_, 35_, 34_, 33_, 32_, 31_, 30_, 29_, 28_, 27_, 26_, 25_, 24_, 23_, 22_, 21_, 20_, \
    19_, 18_, 17_, 16_, 15_, 14_, 13_, 12_, 11_, 10_, 9_, 8_, 7_, 6_, 5_, 4_, 3_, 2_, 1_, ~)
#define TKW_NTH_(a1, a2, a3, a4, a5, a6, a7, a8, a9, a10, a11, a12, a13, a14, a15, a16, a17, \
    a18, a19, a20, a21, a22, a23, a24, a25, a26, a27, a28, a29, a30, a31, a32, a33, a34, a35, \
    a36, a37, a38, a39, a40, a41, a42, a43, a44, a45, a46, a47, a48, a49, a50, a51, a52, a53, \
    a54, a55, a56, a57, a58, a59, a60, a61, a62, a63, a64, n, ...) n
#define TKW_EACH_1_(m, c, x) m(c, x)
#define TKW_EACH_2_(m, c, x, ...) m(c, x) TKW_EACH_1_(m, c, __VA_ARGS__)
#define TKW_EACH_3_(m, c, x, ...) m(c, x) TKW_EACH_2_(m, c, __VA_ARGS__)
#define TKW_EACH_4_(m, c, x, ...) m(c, x) TKW_EACH_3_(m, c, __VA_ARGS__)
#define TKW_EACH_5_(m, c, x, ...) m(c, x) TKW_EACH_4_(m, c, __VA_ARGS__)
#define TKW_EACH_6_(m, c, x, ...) m(c, x) TKW_EACH_5_(m, c, __VA_ARGS__)
#define TKW_EACH_7_(m, c, x, ...) m(c, x) TKW_EACH_6_(m, c, __VA_ARGS__)
#define TKW_EACH_8_(m, c, x, ...) m(c, x) TKW_EACH_7_(m, c, __VA_ARGS__)
#define TKW_EACH_9_(m, c, x, ...) m(c, x) TKW_EACH_8_(m, c, __VA_ARGS__)
#define TKW_EACH_10_(m, c, x, ...) m(c, x) TKW_EACH_9_(m, c, __VA_ARGS__)
#define TKW_EACH_11_(m, c, x, ...) m(c, x) TKW_EACH_10_(m, c, __VA_ARGS__)
#define TKW_EACH_12_(m, c, x, ...) m(c, x) TKW_EACH_11_(m, c, __VA_ARGS__)
#define TKW_EACH_13_(m, c, x, ...) m(c, x) TKW_EACH_12_(m, c, __VA_ARGS__)
#define TKW_EACH_14_(m, c, x, ...) m(c, x) TKW_EACH_13_(m, c, __VA_ARGS__)
#define TKW_EACH_15_(m, c, x, ...) m(c, x) TKW_EACH_14_(m, c, __VA_ARGS__)
#define TKW_EACH_16_(m, c, x, ...) m(c, x) TKW_EACH_15_(m, c, __VA_ARGS__)
#define TKW_EACH_17_(m, c, x, ...) m(c, x) TKW_EACH_16_(m, c, __VA_ARGS__)
#define TKW_EACH_18_(m, c, x, ...) m(c, x) TKW_EACH_17_(m, c, __VA_ARGS__)
#define TKW_EACH_19_(m, c, x, ...) m(c, x) TKW_EACH_18_(m, c, __VA_ARGS__)
#define TKW_EACH_20_(m, c, x, ...) m(c, x) TKW_EACH_19_(m, c, __VA_ARGS__)
#define TKW_EACH_21_(m, c, x, ...) m(c, x) TKW_EACH_20_(m, c, __VA_ARGS__)
#define TKW_EACH_22_(m, c, x, ...) m(c, x) TKW_EACH_21_(m, c, __VA_ARGS__)
#define TKW_EACH_23_(m, c, x, ...) m(c, x) TKW_EACH_22_(m, c, __VA_ARGS__)
#define TKW_EACH_24_(m, c, x, ...) m(c, x) TKW_EACH_23_(m, c, __VA_ARGS__)
#define TKW_EACH_25_(m, c, x, ...) m(c, x) TKW_EACH_24_(m, c, __VA_ARGS__)
#define TKW_EACH_26_(m, c, x, ...) m(c, x) TKW_EACH_25_(m, c, __VA_ARGS__)
#define TKW_EACH_27_(m, c, x, ...) m(c, x) TKW_EACH_26_(m, c, __VA_ARGS__)
#define TKW_EACH_28_(m, c, x, ...) m(c, x) TKW_EACH_27_(m, c, __VA_ARGS__)
#define TKW_EACH_29_(m, c, x, ...) m(c, x) TKW_EACH_28_(m, c, __VA_ARGS__)
#define TKW_EACH_30_(m, c, x, ...) m(c, x) TKW_EACH_29_(m, c, __VA_ARGS__)
#define TKW_EACH_31_(m, c, x, ...) m(c, x) TKW_EACH_30_(m, c, __VA_ARGS__)
#define TKW_EACH_32_(m, c, x, ...) m(c, x) TKW_EACH_31_(m, c, __VA_ARGS__)
#define TKW_EACH_33_(m, c, x, ...) m(c, x) TKW_EACH_32_(m, c, __VA_ARGS__)
#define TKW_EACH_34_(m, c, x, ...) m(c, x) TKW_EACH_33_(m, c, __VA_ARGS__)
#define TKW_EACH_35_(m, c, x, ...) m(c, x) TKW_EACH_34_(m, c, __VA_ARGS__)
#define TKW_EACH_36_(m, c, x, ...) m(c, x) TKW_EACH_35_(m, c, __VA_ARGS__)
#define TKW_EACH_37_(m, c, x, ...) m(c, x) TKW_EACH_36_(m, c, __VA_ARGS__)
#define TKW_EACH_38_(m, c, x, ...) m(c, x) TKW_EACH_37_(m, c, __VA_ARGS__)
#define TKW_EACH_39_(m, c, x, ...) m(c, x) TKW_EACH_38_(m, c, __VA_ARGS__)
#define TKW_EACH_40_(m, c, x, ...) m(c, x) TKW_EACH_39_(m, c, __VA_ARGS__)
#define TKW_EACH_41_(m, c, x, ...) m(c, x) TKW_EACH_40_(m, c, __VA_ARGS__)
#define TKW_EACH_42_(m, c, x, ...) m(c, x) TKW_EACH_41_(m, c, __VA_ARGS__)
#define TKW_EACH_43_(m, c, x, ...) m(c, x) TKW_EACH_42_(m, c, __VA_ARGS__)
#define TKW_EACH_44_(m, c, x, ...) m(c, x) TKW_EACH_43_(m, c, __VA_ARGS__)
#define TKW_EACH_45_(m, c, x, ...) m(c, x) TKW_EACH_44_(m, c, __VA_ARGS__)
#define TKW_EACH_46_(m, c, x, ...) m(c, x) TKW_EACH_45_(m, c, __VA_ARGS__)
#define TKW_EACH_47_(m, c, x, ...) m(c, x) TKW_EACH_46_(m, c, __VA_ARGS__)
#define TKW_EACH_48_(m, c, x, ...) m(c, x) TKW_EACH_47_(m, c, __VA_ARGS__)
#define TKW_EACH_49_(m, c, x, ...) m(c, x) TKW_EACH_48_(m, c, __VA_ARGS__)
#define TKW_EACH_50_(m, c, x, ...) m(c, x) TKW_EACH_49_(m, c, __VA_ARGS__)
#define TKW_EACH_51_(m, c, x, ...) m(c, x) TKW_EACH_50_(m, c, __VA_ARGS__)
#define TKW_EACH_52_(m, c, x, ...) m(c, x) TKW_EACH_51_(m, c, __VA_ARGS__)
#define TKW_EACH_53_(m, c, x, ...) m(c, x) TKW_EACH_52_(m, c, __VA_ARGS__)
#define TKW_EACH_54_(m, c, x, ...) m(c, x) TKW_EACH_53_(m, c, __VA_ARGS__)
#define TKW_EACH_55_(m, c, x, ...) m(c, x) TKW_EACH_54_(m, c, __VA_ARGS__)
#define TKW_EACH_56_(m, c, x, ...) m(c, x) TKW_EACH_55_(m, c, __VA_ARGS__)
#define TKW_EACH_57_(m, c, x, ...) m(c, x) TKW_EACH_56_(m, c, __VA_ARGS__)
#define TKW_EACH_58_(m, c, x, ...) m(c, x) TKW_EACH_57_(m, c, __VA_ARGS__)
#define TKW_EACH_59_(m, c, x, ...) m(c, x) TKW_EACH_58_(m, c, __VA_ARGS__)
#define TKW_EACH_60_(m, c, x, ...) m(c, x) TKW_EACH_59_(m, c, __VA_ARGS__)
#define TKW_EACH_61_(m, c, x, ...) m(c, x) TKW_EACH_60_(m, c, __VA_ARGS__)
#define TKW_EACH_62_(m, c, x, ...) m(c, x) TKW_EACH_61_(m, c, __VA_ARGS__)
#define TKW_EACH_63_(m, c, x, ...) m(c, x) TKW_EACH_62_(m, c, __VA_ARGS__)
#define TKW_EACH_64_(m, c, x, ...) m(c, x) TKW_EACH_63_(m, c, __VA_ARGS__)

/* clang-format on */

#endif
