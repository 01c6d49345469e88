#include "base/pack.h"

static tw_spread measure(const uint64_t mask[TW_MASK_WORDS], uint32_t words)
{
    tw_spread spread = {0, 0};
    for (uint32_t word = 0; word < words; word++) {
        spread.count += tw_popcount(mask[word]);
        spread.runs +=
            tw_popcount(mask[word] & ~(mask[word] << 1 | (word ? mask[word - 1] >> 63 : 0)));
    }
    return spread;
}

static void list(const uint64_t *mask, uint32_t words, uint32_t count, uint16_t *indices)
{
    if (count >= 5 * words)
        tw_list_many_bits(mask, words, indices);
    else
        tw_list_bits(mask, words, indices);
}

static const tw_packer plain_packer = {.name = "plain", .measure = measure, .list = list};

#ifdef TW_HAS_X86_PACKERS
/* Asking for VBMI2 also leaves out the early processors that AVX-512 slows down. */
const tw_packer *const *tw_packers(void)
{
    static const tw_packer *const all[] = {&tw_avx512_packer, &tw_avx2_packer, &plain_packer, NULL};
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2") ||
        !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("popcnt"))
        return all + 2;
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                   __builtin_cpu_supports("avx512vbmi2") &&
                   __builtin_cpu_supports("avx512vpopcntdq")
               ? all
               : all + 1;
}
#else
const tw_packer *const *tw_packers(void)
{
    static const tw_packer *const all[] = {&plain_packer, NULL};
    return all;
}
#endif

/* With a constant size, the compiler makes a few moves of this. */
TW_INLINE void copy_item(void *to, const void *from, size_t size, bool constant)
{
    if (constant)
        memcpy(to, from, size);
    else
        tw_copy(to, from, size);
}

/* Runs a statement for each item. Common sizes get a loop of their own. */
#define FOR_SIZE(bytes, is_constant, to, from)            \
    {                                                     \
        const size_t each = (bytes);                      \
        TW_UNROLL                                         \
        for (size_t i = 0; i < count; i++)                \
            copy_item((to), (from), each, (is_constant)); \
        return;                                           \
    }
#define COPY_EACH(to, from)                  \
    switch (size) {                          \
    case 4: FOR_SIZE(4, true, to, from)      \
    case 8: FOR_SIZE(8, true, to, from)      \
    case 12: FOR_SIZE(12, true, to, from)    \
    case 16: FOR_SIZE(16, true, to, from)    \
    case 32: FOR_SIZE(32, true, to, from)    \
    case 64: FOR_SIZE(64, true, to, from)    \
    default: FOR_SIZE(size, false, to, from) \
    }

/* Sixteen bytes are one move, where twelve are two. Each item but the last has another after it, on
 * both sides. */
static void pack_twelves(char *packed, const char *array, const uint16_t *indices, size_t last)
{
    TW_UNROLL
    for (size_t i = 0; i < last; i++)
        memcpy(packed + i * 12, array + indices[i] * (size_t)12, 16);
    memcpy(packed + last * 12, array + indices[last] * (size_t)12, 12);
}

void tw_pack_listed(void *packed, const void *array, const uint16_t *indices, uint32_t count,
                    size_t size)
{
    if (size == 12 && count) {
        pack_twelves(packed, array, indices, count - 1);
        return;
    }
    COPY_EACH((char *)packed + i * each, (const char *)array + indices[i] * each)
}

void tw_unpack_listed(const void *packed, void *array, const uint16_t *indices, uint32_t count,
                      size_t size)
{
    COPY_EACH((char *)array + indices[i] * each, (const char *)packed + i * each)
}

void tw_pack_scattered(void *packed, void *const *values, uint32_t count, size_t size)
{
    COPY_EACH((char *)packed + i * each, values[i])
}

void tw_unpack_scattered(const void *packed, void *const *values, uint32_t count, size_t size)
{
    COPY_EACH(values[i], (const char *)packed + i * each)
}
