/* Each word of a stripe is XORed with the key of its place, and its two halves are multiplied. The
 * sum of those products and the sum of the words are then folded into the hash. No step waits for
 * the one before, so vector instructions can do several at once. */
#include "base/bulk_hash.h"

#include "base/hash.h"

#if defined(__x86_64__) && defined(__GNUC__)
#include <immintrin.h>
#define HAS_VECTORS
#endif

enum { STRIPE_WORDS = 64, STRIPE = 8 * STRIPE_WORDS };

#define MIX(word, odd) (((word) ^ (word) >> 31) * (odd))
#define KEY(i) \
    MIX(MIX(UINT64_C(0x9e3779b97f4a7c15) * ((i) + 1), 0xbf58476d1ce4e5b9U), 0x94d049bb133111ebU)
#define KEYS_4(i) KEY(i), KEY((i) + 1), KEY((i) + 2), KEY((i) + 3)
#define KEYS_16(i) KEYS_4(i), KEYS_4((i) + 4), KEYS_4((i) + 8), KEYS_4((i) + 12)

static const uint64_t keys[STRIPE_WORDS] = {KEYS_16(0), KEYS_16(16), KEYS_16(32), KEYS_16(48)};

#define MAGNITUDE 0x7fffffff
#define INFINITE 0x7f800000

typedef struct sums {
    uint64_t products, words;
    bool may_have_nan;
} sums;

static void add_word(sums *sum, uint64_t word, uint64_t key)
{
    sum->products += (uint64_t)(uint32_t)(word ^ key) * ((word ^ key) >> 32);
    sum->words += word;
    sum->may_have_nan |= ((word & MAGNITUDE) > INFINITE) | ((word >> 32 & MAGNITUDE) > INFINITE);
}

#if defined(HAS_VECTORS)
__attribute__((target("avx2"))) static uint64_t total(__m256i lanes)
{
    const __m128i pair =
        _mm_add_epi64(_mm256_castsi256_si128(lanes), _mm256_extracti128_si256(lanes, 1));
    return (uint64_t)_mm_cvtsi128_si64(_mm_add_epi64(pair, _mm_unpackhi_epi64(pair, pair)));
}

/* `words` is a multiple of four. */
__attribute__((target("avx2"))) static sums sum_vectors(const unsigned char *at, size_t words)
{
    const __m256i magnitude = _mm256_set1_epi32(MAGNITUDE);
    __m256i products = _mm256_setzero_si256(), plain = products, largest = products;
    TW_UNROLL
    for (size_t i = 0; i < words; i += 4) {
        const __m256i word = _mm256_loadu_si256((const void *)(at + 8 * i));
        const __m256i keyed = _mm256_xor_si256(word, _mm256_loadu_si256((const void *)(keys + i)));
        products =
            _mm256_add_epi64(products, _mm256_mul_epu32(keyed, _mm256_srli_epi64(keyed, 32)));
        plain = _mm256_add_epi64(plain, word);
        largest = _mm256_max_epi32(largest, _mm256_and_si256(word, magnitude));
    }
    const int beyond =
        _mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, _mm256_set1_epi32(INFINITE)));
    return (sums){total(products), total(plain), beyond != 0};
}
#endif

static sums sum_stripe(const unsigned char *at, size_t size)
{
    sums sum = {0};
    size_t done = 0;
#if defined(HAS_VECTORS)
    if (size >= 64 && __builtin_cpu_supports("avx2")) sum = sum_vectors(at, done = size / 32 * 4);
#endif
    uint64_t word;
    for (; done < size / 8; done++) {
        memcpy(&word, at + 8 * done, sizeof word);
        add_word(&sum, word, keys[done]);
    }
    if (size % 8) {
        word = 0;
        memcpy(&word, at + 8 * done, size % 8);
        add_word(&sum, word, keys[done]);
    }
    return sum;
}

uint64_t tw_bulk_hash_floats(uint64_t hash, const void *bytes, size_t size, bool *may_have_nan)
{
    for (size_t done = 0; done < size; done += STRIPE) {
        const sums sum =
            sum_stripe((const unsigned char *)bytes + done, TW_MIN(size - done, STRIPE));
        hash = tw_hash_word(hash, tw_hash_word(sum.words, 0) + sum.products);
        *may_have_nan |= sum.may_have_nan;
    }
    return hash;
}
