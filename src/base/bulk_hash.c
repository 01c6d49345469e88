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

TW_INLINE void add_word(sums *sum, uint64_t word, uint64_t key)
{
    sum->products += (uint64_t)(uint32_t)(word ^ key) * ((word ^ key) >> 32);
    sum->words += word;
    sum->may_have_nan |= ((word & MAGNITUDE) > INFINITE) | ((word >> 32 & MAGNITUDE) > INFINITE);
}

/* Adds a stripe's bytes from a word on. */
TW_INLINE void add_rest(sums *sum, const unsigned char *at, size_t size, size_t done)
{
    uint64_t word;
    for (; done < size / 8; done++) {
        memcpy(&word, at + 8 * done, sizeof word);
        add_word(sum, word, keys[done]);
    }
    if (size % 8) {
        word = 0;
        memcpy(&word, at + 8 * done, size % 8);
        add_word(sum, word, keys[done]);
    }
}

TW_INLINE uint64_t fold(uint64_t hash, sums sum)
{
    return tw_hash_word(hash, tw_hash_word(sum.words, 0) + sum.products);
}

#if defined(HAS_VECTORS)
#define AVX2 __attribute__((target("avx2")))

/* `words` is a multiple of four. Unless it is NULL, `largest` follows the largest magnitudes. */
AVX2 TW_INLINE sums sum_vectors(const unsigned char *at, size_t words, __m256i *largest)
{
    const __m256i magnitude = _mm256_set1_epi32(MAGNITUDE);
    __m256i products = _mm256_setzero_si256(), plain = products;
    TW_UNROLL
    for (size_t i = 0; i < words; i += 4) {
        const __m256i word = _mm256_loadu_si256((const void *)(at + 8 * i));
        const __m256i keyed = _mm256_xor_si256(word, _mm256_loadu_si256((const void *)(keys + i)));
        products =
            _mm256_add_epi64(products, _mm256_mul_epu32(keyed, _mm256_shuffle_epi32(keyed, 0xf5)));
        plain = _mm256_add_epi64(plain, word);
        if (largest) *largest = _mm256_max_epi32(*largest, _mm256_and_si256(word, magnitude));
    }
    const __m256i both = _mm256_add_epi64(_mm256_unpacklo_epi64(products, plain),
                                          _mm256_unpackhi_epi64(products, plain));
    const __m128i pair =
        _mm_add_epi64(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1));
    return (sums){(uint64_t)_mm_cvtsi128_si64(pair), (uint64_t)_mm_extract_epi64(pair, 1), false};
}

AVX2 TW_INLINE uint64_t hash_stripes(uint64_t hash, const unsigned char *at, size_t size,
                                     bool *may_have_nan)
{
    __m256i largest = _mm256_setzero_si256(), *watch = may_have_nan ? &largest : NULL;
    for (; size >= STRIPE; size -= STRIPE, at += STRIPE)
        hash = fold(hash, sum_vectors(at, STRIPE_WORDS, watch));
    sums last = {0};
    if (size) {
        last = sum_vectors(at, size / 32 * 4, watch);
        add_rest(&last, at, size, size / 32 * 4);
        hash = fold(hash, last);
    }
    if (may_have_nan)
        *may_have_nan |=
            last.may_have_nan ||
            _mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, _mm256_set1_epi32(INFINITE)));
    return hash;
}

AVX2 static uint64_t hash_by_vectors(uint64_t hash, const void *bytes, size_t size,
                                     bool *may_have_nan)
{
    return may_have_nan ? hash_stripes(hash, bytes, size, may_have_nan)
                        : hash_stripes(hash, bytes, size, NULL);
}
#endif

uint64_t tw_bulk_hash_portably(uint64_t hash, const void *bytes, size_t size, bool *may_have_nan)
{
    for (size_t done = 0; done < size; done += STRIPE) {
        sums sum = {0};
        const unsigned char *at = (const unsigned char *)bytes + done;
        if (!may_have_nan && size - done >= STRIPE) {
            add_rest(&sum, at, STRIPE, 0); /* by itself, so that the test for NaNs falls away */
        } else {
            add_rest(&sum, at, TW_MIN(size - done, STRIPE), 0);
            if (may_have_nan) *may_have_nan |= sum.may_have_nan;
        }
        hash = fold(hash, sum);
    }
    return hash;
}

uint64_t tw_bulk_hash_floats(uint64_t hash, const void *bytes, size_t size, bool *may_have_nan)
{
#if defined(HAS_VECTORS)
    if (size >= 64 && __builtin_cpu_supports("avx2"))
        return hash_by_vectors(hash, bytes, size, may_have_nan);
#endif
    return tw_bulk_hash_portably(hash, bytes, size, may_have_nan);
}
