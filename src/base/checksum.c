/* XXH64, as its specification gives it. */
#include "base/hash.h"

#define PRIME_1 0x9e3779b185ebca87U
#define PRIME_2 0xc2b2ae3d27d4eb4fU
#define PRIME_3 0x165667b19e3779f9U
#define PRIME_4 0x85ebca77c2b2ae63U
#define PRIME_5 0x27d4eb2f165667c5U

static uint64_t rotate(uint64_t word, int bits)
{
    return word << bits | word >> (64 - bits);
}

static uint64_t word_at(const unsigned char *at, size_t size)
{
    uint64_t word = 0;
    memcpy(&word, at, size);
    return word;
}

/* The barrier keeps the four lanes out of vector registers, whose multiply is slower. */
static uint64_t stir(uint64_t lane, uint64_t word)
{
    lane = rotate(lane + word * PRIME_2, 31) * PRIME_1;
#if defined(__GNUC__)
    __asm__("" : "+r"(lane));
#endif
    return lane;
}

static uint64_t fold(uint64_t hash, uint64_t lane)
{
    return (hash ^ stir(0, lane)) * PRIME_1 + PRIME_4;
}

static uint64_t hash_stripes(uint64_t seed, const unsigned char *at, size_t stripes)
{
    uint64_t a = seed + PRIME_1 + PRIME_2, b = seed + PRIME_2, c = seed, d = seed - PRIME_1;
    for (; stripes; stripes--, at += 32) {
        a = stir(a, word_at(at, 8));
        b = stir(b, word_at(at + 8, 8));
        c = stir(c, word_at(at + 16, 8));
        d = stir(d, word_at(at + 24, 8));
    }
    const uint64_t sum = rotate(a, 1) + rotate(b, 7) + rotate(c, 12) + rotate(d, 18);
    return fold(fold(fold(fold(sum, a), b), c), d);
}

uint64_t tw_checksum(uint64_t seed, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t hash = (size >= 32 ? hash_stripes(seed, at, size / 32) : seed + PRIME_5) + size;
    size_t done = size / 32 * 32;
    for (; done + 8 <= size; done += 8)
        hash = rotate(hash ^ stir(0, word_at(at + done, 8)), 27) * PRIME_1 + PRIME_4;
    for (; done + 4 <= size; done += 4)
        hash = rotate(hash ^ word_at(at + done, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; done < size; done++)
        hash = rotate(hash ^ at[done] * PRIME_5, 11) * PRIME_1;
    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
