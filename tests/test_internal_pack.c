/* Every packer that this processor can run must give what a plain loop gives. */
#include <string.h>

#include "base/pack.h"

#include "support/fixture.h"

enum { ITEMS = 64 * TW_MASK_WORDS, LARGEST = 64, BYTES = ITEMS * LARGEST + TW_PACK_SLACK };

typedef struct sample {
    uint64_t mask[TW_MASK_WORDS];
    uint32_t words, count, runs;
    uint16_t indices[ITEMS];
} sample;

/* From empty to full, with some words of each. */
static sample draw(uint32_t seed)
{
    sample drawn = {.words = 1 + seed % TW_MASK_WORDS};
    const uint32_t density = scramble(seed) % 20 * (scramble(seed) % 20);
    for (uint32_t item = 0; item < 64 * drawn.words; item++) {
        const uint32_t word = scramble(seed * 64 + item / 64) % 24;
        if (word == 0 || (word > 1 && scramble(seed * ITEMS + item) % 350 >= density)) continue;
        drawn.runs += !item || !tw_test(drawn.mask, item - 1);
        tw_set(drawn.mask, item);
        drawn.indices[drawn.count++] = (uint16_t)item;
    }
    return drawn;
}

/* Any bits will do, NaNs among them. */
static void fill(unsigned char *bytes, size_t size, uint32_t seed)
{
    for (uint32_t at = 0; at < size; at += 4)
        memcpy(bytes + at, &(uint32_t){scramble(seed + at) | (at % 5 ? 0 : 0x7f800000)}, 4);
}

static void check_size(const tw_packer *packer, const sample *drawn, size_t size)
{
    static unsigned char array[BYTES], packed[BYTES], expected[BYTES];
    const tw_pack_plan job = {packed, array, drawn->mask, drawn->words, size};
    const bool listed = size == LARGEST || !(packer->sizes >> size & 1);
    fill(array, ITEMS * size, 1);
    for (uint32_t i = 0; i < drawn->count; i++)
        memcpy(expected + i * size, array + drawn->indices[i] * size, size);
    if (listed) tw_pack_listed(packed, array, drawn->indices, drawn->count, size);
    if (!listed) packer->pack(&job);
    assert_true(memcmp(packed, expected, drawn->count * size) == 0);

    fill(packed, ITEMS * size, 2);
    memcpy(expected, array, ITEMS * size);
    for (uint32_t i = 0; i < drawn->count; i++)
        memcpy(expected + drawn->indices[i] * size, packed + i * size, size);
    if (listed) tw_unpack_listed(packed, array, drawn->indices, drawn->count, size);
    if (!listed) packer->unpack(&job);
    assert_true(memcmp(array, expected, ITEMS * size) == 0);
}

TEST(each_measures_lists_packs_and_unpacks_as_a_plain_loop_does)
{
    static const size_t sizes[] = {1, 4, 8, 12, 16, 20, LARGEST};
    for (const tw_packer *const *packer = tw_packers(); *packer; packer++) {
        for (uint32_t seed = 0; seed < 300; seed++) {
            const sample drawn = draw(seed);
            const tw_spread spread = (*packer)->measure(drawn.mask, drawn.words);
            assert_true(spread.count == drawn.count && spread.runs == drawn.runs);
            uint16_t indices[ITEMS + TW_LIST_SLACK];
            (*packer)->list(drawn.mask, drawn.words, drawn.count, indices);
            assert_true(memcmp(indices, drawn.indices, drawn.count * sizeof *indices) == 0);
            for (size_t i = 0; i < LENGTH(sizes); i++)
                check_size(*packer, &drawn, sizes[i]);
        }
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
