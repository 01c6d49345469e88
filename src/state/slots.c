#include "state/slots.h"

/* A pack is a width and a base, and then what each of its numbers adds to the base. */
enum { PACK_HEADING = 5, LEAST_BLOCK_BYTES = 2 * PACK_HEADING };

_Static_assert(TW_SLOTS_PER_BLOCK < TW_MOST_SLOTS_PER_BYTE * LEAST_BLOCK_BYTES,
               "readers bound an index by the size of the file");

/* Returns the width that the numbers need. They are compared as signed ones, so that a small step
 * back is near a small step on. */
static size_t find_base(const uint32_t *numbers, uint32_t count, uint32_t *base)
{
    uint32_t differences = 0;
    *base = numbers[0];
    for (uint32_t i = 0; i < count; i++)
        differences |= numbers[i] ^ numbers[0];
    if (!differences) return 0;

    const uint32_t sign = UINT32_C(1) << 31;
    uint32_t least = UINT32_MAX, most = 0;
    for (uint32_t i = 0; i < count; i++) {
        least = TW_MIN(least, numbers[i] ^ sign);
        most = TW_MAX(most, numbers[i] ^ sign);
    }
    *base = least ^ sign;
    size_t width = 0;
    for (uint32_t range = most - least; range; range >>= 8)
        width++;
    return width;
}

static void put_pack(tkw_writer *out, const uint32_t *numbers, uint32_t count)
{
    uint32_t base;
    const size_t width = find_base(numbers, count, &base);

    /* Each number is copied whole, and the next one covers the bytes that it does not need. */
    unsigned char bytes[PACK_HEADING + TW_SLOTS_PER_BLOCK * sizeof(uint32_t)];
    bytes[0] = (unsigned char)width;
    memcpy(bytes + 1, &base, sizeof base);
    for (uint32_t i = 0; width && i < count; i++)
        memcpy(bytes + PACK_HEADING + i * width, &(uint32_t){numbers[i] - base}, sizeof base);
    tkw_put_bytes(out, bytes, PACK_HEADING + count * width);
}

static void take_pack(tkw_reader *in, uint32_t *numbers, uint32_t count)
{
    const size_t width = tw_take_u8(in);
    const uint32_t base = tw_take_u32(in);
    for (uint32_t i = 0; i < count; i++)
        numbers[i] = base;
    if (!width || !tw_expect(in, width <= sizeof base)) return;

    unsigned char bytes[TW_SLOTS_PER_BLOCK * sizeof(uint32_t)] = {0};
    const uint32_t mask = UINT32_MAX >> 8 * (sizeof base - width);
    tkw_take_bytes(in, bytes, count * width);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number;
        memcpy(&number, bytes + i * width, sizeof number);
        numbers[i] += number & mask;
    }
}

/* A link is put as its distance, which is the same all along slots that were freed in order. */
void tw_put_slots(tkw_writer *out, const tw_slot_block *block)
{
    const uint32_t at = block->first % TW_SLOTS_PER_BLOCK, count = block->end - block->first;
    uint32_t distances[TW_SLOTS_PER_BLOCK] = {0};
    const uint32_t *links = block->next_free + at;
    for (uint32_t i = 0; i < count; i++)
        distances[i] = links[i] - (block->first + i);
    put_pack(out, block->generations + at, count);
    put_pack(out, distances, count);
}

uint32_t tw_take_last_slot(tkw_reader *in)
{
    const uint32_t last = tw_take_u32(in);
    const bool fits = last < INT32_MAX && last / TW_SLOTS_PER_BLOCK <= in->left / LEAST_BLOCK_BYTES;
    return tw_expect(in, fits) ? last : 0;
}

bool tw_take_slots(tkw_reader *in, tw_slot_block *block, uint32_t last)
{
    if (in->failed || !tw_next_slots(block, last)) return false;
    const uint32_t at = block->first % TW_SLOTS_PER_BLOCK, count = block->end - block->first;
    take_pack(in, block->generations + at, count);
    take_pack(in, block->next_free + at, count);
    uint32_t *links = block->next_free + at, strays = 0;
    for (uint32_t i = 0, first = block->first; i < count; i++)
        strays += (links[i] += first + i) > last;
    return tw_expect(in, !strays);
}

/* It is two packs of no width, and the second has a base of zero. */
uint32_t tw_take_uniform_slots(tkw_reader *in, tw_slot_block *block, uint32_t last)
{
    static const unsigned char in_use[PACK_HEADING];
    if (in->failed || !block->end || block->end + TW_SLOTS_PER_BLOCK > last + 1 ||
        in->left < LEAST_BLOCK_BYTES || in->at[0] ||
        memcmp(in->at + PACK_HEADING, in_use, sizeof in_use) != 0)
        return 0;
    uint32_t generation;
    memcpy(&generation, in->at + 1, sizeof generation);
    if (!generation) return 0;
    tw_take_space(in, LEAST_BLOCK_BYTES);
    tw_next_slots(block, last);
    return generation;
}

void tw_put_uniform_slots(tkw_writer *out, uint32_t generation)
{
    unsigned char *to = tw_put_space(out, LEAST_BLOCK_BYTES);
    if (!to) return;
    memset(to, 0, LEAST_BLOCK_BYTES);
    memcpy(to + 1, &generation, sizeof generation);
}
