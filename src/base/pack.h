/* Packing the items that a mask picks from an array side by side, and putting them back.
 *
 * The processor's vector instructions do this where it has them. Each way gives the same bytes. */
#ifndef TW_BASE_PACK_H
#define TW_BASE_PACK_H

#include "base/bits.h"

enum {
    TW_MASK_WORDS = 16,
    TW_PACK_SLACK = 64, /* bytes past the packed items that may be read, and overwritten */
    TW_LIST_SLACK = 64, /* likewise, indices past the last */
};

/* How many bits a mask has, and how many runs they make. */
typedef struct tw_spread {
    uint32_t count, runs;
} tw_spread;

/* The array has 64 items of `size` bytes for each of the first `words` words of the mask. */
typedef struct tw_pack_plan {
    unsigned char *packed, *array;
    const uint64_t *mask;
    uint32_t words;
    size_t size;
} tw_pack_plan;

typedef struct tw_packer {
    const char *name;

    /* A mask has TW_MASK_WORDS words, and no bit past the first `words` of them. */
    tw_spread (*measure)(const uint64_t mask[TW_MASK_WORDS], uint32_t words);

    /* Writes the indices of its `count` bits. */
    void (*list)(const uint64_t *mask, uint32_t words, uint32_t count, uint16_t *indices);

    /* These go through the whole array, so they suit a mask with at least one bit in `sparsest`.
     * They take the sizes that have a bit in `sizes`. Unpacking writes only the picked items. */
    uint64_t sizes;
    uint32_t sparsest;
    void (*pack)(const tw_pack_plan *job);
    void (*unpack)(const tw_pack_plan *job);
} tw_packer;

/* Those that this processor can run, from the fastest. The last needs nothing, and the list ends at
 * NULL. */
const tw_packer *const *tw_packers(void);

/* For a size that a packer does not take, or a sparse mask: the same by a list of indices, which
 * ascend. */
void tw_pack_listed(void *packed, const void *array, const uint16_t *indices, uint32_t count,
                    size_t size);
void tw_unpack_listed(const void *packed, void *array, const uint16_t *indices, uint32_t count,
                      size_t size);

/* The same for values that each lie somewhere else. */
void tw_pack_scattered(void *packed, void *const *values, uint32_t count, size_t size);
void tw_unpack_scattered(const void *packed, void *const *values, uint32_t count, size_t size);

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)
#define TW_HAS_X86_PACKERS 1
extern const tw_packer tw_avx512_packer, tw_avx2_packer;
#endif

#endif
