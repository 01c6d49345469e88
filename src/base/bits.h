/* Bitsets, as arrays of 64-bit words. */
#ifndef TW_BASE_BITS_H
#define TW_BASE_BITS_H

#include "base/compiler.h"

#define TW_NO_BIT UINT32_MAX

static inline uint32_t tw_popcount(uint64_t word)
{
#if defined(__GNUC__) && (defined(__POPCNT__) || defined(__aarch64__))
    return (uint32_t)__builtin_popcountll(word);
#else
    word -= (word >> 1) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2) & 0x3333333333333333U);
    return (uint32_t)((((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U) >> 56);
#endif
}

/* The lowest and the highest set bit of a word that is not zero. */
static inline uint32_t tw_lowest(uint64_t word)
{
#if defined(__GNUC__)
    return (uint32_t)__builtin_ctzll(word);
#else
    return tw_popcount(~word & (word - 1));
#endif
}

static inline uint32_t tw_highest(uint64_t word)
{
#if defined(__GNUC__)
    return 63 - (uint32_t)__builtin_clzll(word);
#else
    for (int shift = 1; shift < 64; shift *= 2)
        word |= word >> shift;
    return tw_popcount(word) - 1;
#endif
}

/* The smallest n for which 2 to the n is at least `value`. */
static inline uint32_t tw_log2_up(uint64_t value)
{
    return value <= 1 ? 0 : tw_highest(value - 1) + 1;
}

static inline uint64_t tw_bit(uint32_t index)
{
    return (uint64_t)1 << (index & 63);
}

static inline uint32_t tw_words_for(uint32_t bits)
{
    return bits / 64 + (bits % 64 != 0);
}

static inline bool tw_test(const uint64_t *words, uint32_t index)
{
    return (words[index / 64] >> (index & 63)) & 1;
}

static inline void tw_set(uint64_t *words, uint32_t index)
{
    words[index / 64] |= tw_bit(index);
}

static inline void tw_clear(uint64_t *words, uint32_t index)
{
    words[index / 64] &= ~tw_bit(index);
}

/* The first bit at or after `from` that is set once its word is XORed with `flip`. */
static inline uint32_t tw_scan(const uint64_t *words, uint32_t count, uint32_t from, uint64_t flip)
{
    uint64_t wanted = ~(tw_bit(from) - 1);
    for (uint32_t at = from / 64; at < count; at++, wanted = UINT64_MAX) {
        const uint64_t word = (words[at] ^ flip) & wanted;
        if (word) return at * 64 + tw_lowest(word);
    }
    return TW_NO_BIT;
}

static inline uint32_t tw_next_set(const uint64_t *words, uint32_t count, uint32_t from)
{
    return tw_scan(words, count, from, 0);
}

static inline uint32_t tw_next_clear(const uint64_t *words, uint32_t count, uint32_t from)
{
    return tw_scan(words, count, from, UINT64_MAX);
}

static inline uint32_t tw_count_set(const uint64_t *words, uint32_t count)
{
    uint32_t sum = 0;
    for (uint32_t at = 0; at < count; at++)
        if (words[at]) sum += tw_popcount(words[at]);
    return sum;
}

/* Writes the indices of the set bits in ascending order, and returns how many there are. The array
 * needs room for every bit. The first two of each word are written whether or not they are set,
 * which spares a sparse set nearly all its branches. */
static inline uint32_t tw_list_bits(const uint64_t *words, uint32_t count, uint16_t *indices)
{
    uint32_t listed = 0;
    for (uint32_t at = 0; at < count; at++) {
        uint64_t left = words[at];
        for (int i = 0; i < 2; i++, left &= left - 1) {
            indices[listed] = (uint16_t)(at * 64 + tw_lowest(left | tw_bit(63)));
            listed += left != 0;
        }
        for (; left; left &= left - 1)
            indices[listed++] = (uint16_t)(at * 64 + tw_lowest(left));
    }
    return listed;
}

/* The same for a set with many bits, four bits at a time and with no branches. */
static inline void tw_list_many_bits(const uint64_t *words, uint32_t count, uint16_t *indices)
{
    static const uint16_t places[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    uint64_t first = 0; /* the index of the first of the four, in each quarter */
    for (uint32_t at = 0; at < count; at++) {
        uint64_t left = words[at];
        for (int i = 0; i < 16; i++, left >>= 4, first += 0x0004000400040004U) {
            uint64_t four;
            memcpy(&four, places[left % 16], sizeof four);
            four += first;
            memcpy(indices, &four, sizeof four);
            indices += counts[left % 16];
        }
    }
}

/* Sets the bits from `from` up to, but not including, `to`. */
static inline void tw_set_range(uint64_t *words, uint32_t from, uint32_t to)
{
    while (from < to) {
        const uint32_t span = TW_MIN(64 - (from & 63), to - from);
        words[from / 64] |= (UINT64_MAX >> (64 - span)) << (from & 63);
        from += span;
    }
}

/* Visits each set bit in ascending order. The body may change the bitset. */
#define TW_FOR_BITS(index, words, count)                                      \
    for (uint32_t index = tw_next_set(words, count, 0); (index) != TW_NO_BIT; \
         (index) = tw_next_set(words, count, (index) + 1))

#endif
