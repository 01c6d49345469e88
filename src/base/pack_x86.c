/* Packers for AVX-512 and AVX2. Each function names the instructions that it needs, so the library
 * is built for any x86-64, and tw_packers chooses when it runs. */
#include "base/pack.h"

#ifdef TW_HAS_X86_PACKERS
#include <immintrin.h>

/* NOLINTBEGIN(portability-simd-intrinsics) */

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#define AVX512 \
    __attribute__((target("avx2,bmi,bmi2,popcnt,avx512f,avx512bw,avx512vbmi2,avx512vpopcntdq")))

AVX512 static tw_spread measure_512(const uint64_t mask[TW_MASK_WORDS], uint32_t words)
{
    (void)words;
    const __m512i low = _mm512_loadu_si512(mask), high = _mm512_loadu_si512(mask + 8);
    const __m512i low_shifted =
        _mm512_shldi_epi64(low, _mm512_alignr_epi64(low, _mm512_setzero_si512(), 7), 1);
    const __m512i high_shifted = _mm512_shldi_epi64(high, _mm512_alignr_epi64(high, low, 7), 1);
    const __m512i counts = _mm512_add_epi64(_mm512_popcnt_epi64(low), _mm512_popcnt_epi64(high));
    const __m512i runs =
        _mm512_add_epi64(_mm512_popcnt_epi64(_mm512_andnot_si512(low_shifted, low)),
                         _mm512_popcnt_epi64(_mm512_andnot_si512(high_shifted, high)));
    const uint64_t sums =
        (uint64_t)_mm512_reduce_add_epi64(_mm512_or_si512(counts, _mm512_slli_epi64(runs, 32)));
    return (tw_spread){(uint32_t)sums, (uint32_t)(sums >> 32)};
}

AVX512 static void list_512(const uint64_t *mask, uint32_t words, uint32_t count, uint16_t *indices)
{
    const __m512i places = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);
    const bool dense = count > 16 * words;
    __m512i first = _mm512_setzero_si512();
    for (uint32_t word = 0; word < words; word++) {
        const __m512i picked = _mm512_maskz_compress_epi8(mask[word], places);
        const int picks = __builtin_popcountll(mask[word]);
        _mm512_storeu_si512(
            indices, _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(picked)), first));
        if (dense || picks > 32)
            _mm512_storeu_si512(
                indices + 32,
                _mm512_add_epi16(_mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(picked, 1)),
                                 first));
        indices += picks;
        first = _mm512_add_epi16(first, _mm512_set1_epi16(64));
    }
}

/* An item is `lanes` lanes of four bytes, so sixteen items are that many vectors. */
AVX512 TW_INLINE void shuttle_512(const tw_pack_plan *job, uint32_t lanes, bool back)
{
    static const uint64_t first_lanes[] = {0, 0xffff, 0x55555555, 0x249249249249,
                                           0x1111111111111111};
    unsigned char *packed = job->packed, *array = job->array;
    const uint64_t *mask = job->mask;
    for (uint32_t word = 0, words = job->words; word < words; word++) {
        uint64_t items = mask[word];
        for (int quarter = 0; quarter < 4; quarter++, items >>= 16) {
            uint64_t picked = _pdep_u64(items, first_lanes[lanes]) * ((1U << lanes) - 1);
            for (uint32_t vector = 0; vector < lanes; vector++, picked >>= 16, array += 64) {
                const __mmask16 these = (__mmask16)picked;
                const __m512i from = _mm512_loadu_si512(back ? packed : array);
                if (back)
                    _mm512_mask_storeu_epi32(array, these,
                                             _mm512_mask_expand_epi32(from, these, from));
                else
                    _mm512_storeu_si512(packed, _mm512_mask_compress_epi32(from, these, from));
                packed += 4 * (size_t)__builtin_popcount(these);
            }
        }
    }
}

AVX512 TW_INLINE void shuttle_any_512(const tw_pack_plan *job, bool back)
{
    switch (job->size) {
    case 4: shuttle_512(job, 1, back); break;
    case 8: shuttle_512(job, 2, back); break;
    case 12: shuttle_512(job, 3, back); break;
    default: shuttle_512(job, 4, back); break;
    }
}

AVX512 static void pack_512(const tw_pack_plan *job)
{
    shuttle_any_512(job, false);
}

AVX512 static void unpack_512(const tw_pack_plan *job)
{
    shuttle_any_512(job, true);
}

const tw_packer tw_avx512_packer = {.name = "AVX-512",
                                    .measure = measure_512,
                                    .list = list_512,
                                    .sizes = 1U << 4 | 1U << 8 | 1U << 12 | 1U << 16,
                                    .sparsest = 4,
                                    .pack = pack_512,
                                    .unpack = unpack_512};

/* The number of bits in each byte. */
AVX2 TW_INLINE __m256i count_bytes(__m256i bits)
{
    const __m256i counts = _mm256_broadcastsi128_si256(
                      _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4)),
                  low = _mm256_set1_epi8(15);
    return _mm256_add_epi8(
        _mm256_shuffle_epi8(counts, _mm256_and_si256(bits, low)),
        _mm256_shuffle_epi8(counts, _mm256_and_si256(_mm256_srli_epi16(bits, 4), low)));
}

AVX2 static tw_spread measure_256(const uint64_t mask[TW_MASK_WORDS], uint32_t words)
{
    const __m256i zero = _mm256_setzero_si256();
    __m256i counts = zero, runs = zero, last = zero;
    for (uint32_t word = 0; word < words; word += 4) {
        const __m256i bits = _mm256_loadu_si256((const void *)(mask + word));
        const __m256i turned = _mm256_permute4x64_epi64(bits, _MM_SHUFFLE(2, 1, 0, 3));
        const __m256i carries = _mm256_srli_epi64(_mm256_blend_epi32(turned, last, 3), 63);
        const __m256i follow = _mm256_or_si256(_mm256_slli_epi64(bits, 1), carries);
        counts = _mm256_add_epi8(counts, count_bytes(bits));
        runs = _mm256_add_epi8(runs, count_bytes(_mm256_andnot_si256(follow, bits)));
        last = turned;
    }
    const __m256i four = _mm256_or_si256(_mm256_sad_epu8(counts, zero),
                                         _mm256_slli_epi64(_mm256_sad_epu8(runs, zero), 32));
    const __m128i two =
        _mm_add_epi64(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    const uint64_t sums = (uint64_t)(_mm_cvtsi128_si64(two) + _mm_extract_epi64(two, 1));
    return (tw_spread){(uint32_t)sums, (uint32_t)(sums >> 32)};
}

/* For a mask with many empty words. The only branch is the loop's own. */
AVX2 static void list_few(const uint64_t *mask, uint32_t count, uint16_t *indices)
{
    uint32_t words = 0;
    for (uint32_t word = 0; word < TW_MASK_WORDS; word += 4) {
        const __m256i empty = _mm256_cmpeq_epi64(_mm256_loadu_si256((const void *)(mask + word)),
                                                 _mm256_setzero_si256());
        words |= (15 ^ (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(empty))) << word;
    }
    uint64_t wanted = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t word = _tzcnt_u32(words);
        const uint64_t left = mask[word] & wanted, rest = _blsr_u64(left), ends = !rest;
        indices[i] = (uint16_t)(word * 64 + (uint32_t)_tzcnt_u64(left));
        words &= words - (uint32_t)ends;
        wanted = rest - ends;
    }
}

/* For each byte, the places of its bits from the lowest, a byte each. */
#define PLACE(byte, bit) \
    ((uint64_t)((byte) >> (bit)&1) * (bit) << 8 * __builtin_popcount((byte) % (1 << (bit))))
#define PLACES(b)                                                                        \
    (PLACE(b, 1) | PLACE(b, 2) | PLACE(b, 3) | PLACE(b, 4) | PLACE(b, 5) | PLACE(b, 6) | \
     PLACE(b, 7))
#define PLACES_4(b) PLACES(b), PLACES((b) + 1), PLACES((b) + 2), PLACES((b) + 3)
#define PLACES_16(b) PLACES_4(b), PLACES_4((b) + 4), PLACES_4((b) + 8), PLACES_4((b) + 12)
#define PLACES_64(b) PLACES_16(b), PLACES_16((b) + 16), PLACES_16((b) + 32), PLACES_16((b) + 48)

static const uint64_t places_of[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128),
                                        PLACES_64(192)};

/* Each byte of the mask writes eight indices, whether or not it has so many. */
AVX2 static void list_256(const uint64_t *mask, uint32_t words, uint32_t count, uint16_t *indices)
{
    if (count < 3 * words) {
        list_few(mask, count, indices);
        return;
    }
    __m128i first = _mm_setzero_si128();
    for (uint32_t word = 0; word < words; word++) {
        uint64_t left = mask[word];
        for (int i = 0; i < 8; i++, left >>= 8) {
            const size_t bits = left % 256;
            const __m128i places =
                _mm_cvtepu8_epi16(_mm_loadl_epi64((const void *)&places_of[bits]));
            _mm_storeu_si128((void *)indices, _mm_add_epi16(places, first));
            indices += __builtin_popcountll(bits);
            first = _mm_add_epi16(first, _mm_set1_epi16(8));
        }
    }
}

/* AVX2 has no instruction for this, so four items at a time are shuffled by a table. For each mask
 * of four bits, the first has the items to pack. The second has the packed item that each takes
 * back, or -1 for one that is left alone; a lane's sign is what a blend looks at. */
/* clang-format off */
#define SOURCES(row) \
    row(0, 0, 0, 0) row(0, 0, 0, 0) row(1, 0, 0, 0) row(0, 1, 0, 0) \
    row(2, 0, 0, 0) row(0, 2, 0, 0) row(1, 2, 0, 0) row(0, 1, 2, 0) \
    row(3, 0, 0, 0) row(0, 3, 0, 0) row(1, 3, 0, 0) row(0, 1, 3, 0) \
    row(2, 3, 0, 0) row(0, 2, 3, 0) row(1, 2, 3, 0) row(0, 1, 2, 3)
#define RANKS(row) \
    row(-1, -1, -1, -1) row(0, -1, -1, -1) row(-1, 0, -1, -1) row(0, 1, -1, -1) \
    row(-1, -1, 0, -1) row(0, -1, 1, -1) row(-1, 0, 1, -1) row(0, 1, 2, -1) \
    row(-1, -1, -1, 0) row(0, -1, -1, 1) row(-1, 0, -1, 1) row(0, 1, -1, 2) \
    row(-1, -1, 0, 1) row(0, -1, 1, 2) row(-1, 0, 1, 2) row(0, 1, 2, 3)
#define ONE_LANE(a, b, c, d) {a, b, c, d},
#define TWO_LANES(a, b, c, d) {2 * a, 2 * a + 1, 2 * b, 2 * b + 1, 2 * c, 2 * c + 1, 2 * d, 2 * d + 1},
/* clang-format on */

static _Alignas(32) const int32_t narrow_tables[2][16][4] = {{SOURCES(ONE_LANE)},
                                                             {RANKS(ONE_LANE)}};
static _Alignas(32) const int32_t wide_tables[2][16][8] = {{SOURCES(TWO_LANES)},
                                                           {RANKS(TWO_LANES)}};

/* Shuffling and blending move floats' bits unchanged. A blend writes the other items back as they
 * were, which is safe as no other thread touches an array that is being written. */
AVX2 TW_INLINE void shuttle_four(void *packed, void *array, uint32_t four, size_t size, bool back)
{
    if (size == 4) {
        const __m128i lanes = _mm_load_si128((const void *)narrow_tables[back][four]);
        const __m128 moved = _mm_permutevar_ps(_mm_loadu_ps(back ? packed : array), lanes);
        _mm_storeu_ps(back ? array : packed,
                      back ? _mm_blendv_ps(moved, _mm_loadu_ps(array), _mm_castsi128_ps(lanes))
                           : moved);
        return;
    }
    const __m256i lanes = _mm256_load_si256((const void *)wide_tables[back][four]);
    const __m256 moved = _mm256_permutevar8x32_ps(_mm256_loadu_ps(back ? packed : array), lanes);
    _mm256_storeu_ps(
        back ? array : packed,
        back ? _mm256_blendv_ps(moved, _mm256_loadu_ps(array), _mm256_castsi256_ps(lanes)) : moved);
}

AVX2 TW_INLINE void shuttle_256(const tw_pack_plan *job, size_t size, bool back)
{
    unsigned char *packed = job->packed, *array = job->array;
    const uint64_t *mask = job->mask;
    for (uint32_t word = 0, words = job->words; word < words; word++) {
        uint64_t items = mask[word];
        for (unsigned char *at = array + 64 * size * word; items;) {
            TW_UNROLL
            for (int i = 0; i < 4; i++, items >>= 4, at += 4 * size) {
                shuttle_four(packed, at, items % 16, size, back);
                packed += size * (size_t)__builtin_popcountll(items % 16);
            }
        }
    }
}

AVX2 static void pack_256(const tw_pack_plan *job)
{
    if (job->size == 4)
        shuttle_256(job, 4, false);
    else
        shuttle_256(job, 8, false);
}

AVX2 static void unpack_256(const tw_pack_plan *job)
{
    if (job->size == 4)
        shuttle_256(job, 4, true);
    else
        shuttle_256(job, 8, true);
}

const tw_packer tw_avx2_packer = {.name = "AVX2",
                                  .measure = measure_256,
                                  .list = list_256,
                                  .sizes = 1U << 4 | 1U << 8,
                                  .sparsest = 3,
                                  .pack = pack_256,
                                  .unpack = unpack_256};

/* NOLINTEND(portability-simd-intrinsics) */

#endif
