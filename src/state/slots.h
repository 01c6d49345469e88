/* A table of handles as a save holds it: each slot's generation, and the list of the free ones.
 * Entities, timers and actions all have such a table. See docs/formats.md. */
#ifndef TW_STATE_SLOTS_H
#define TW_STATE_SLOTS_H

#include "base/stream.h"

/* A save has fewer than TW_MOST_SLOTS_PER_BYTE for each of its bytes. */
enum { TW_SLOTS_PER_BLOCK = 32, TW_MOST_SLOTS_PER_BYTE = 4 };

/* The slots from .first up to .end. Start with zeros. Slot zero is in no block. */
typedef struct tw_slot_block {
    uint32_t first, end;

    /* These two are by index, modulo TW_SLOTS_PER_BLOCK. The second has the next free slot, or zero
     * if there is none. A slot that is in use has its own index there. */
    uint32_t generations[TW_SLOTS_PER_BLOCK], next_free[TW_SLOTS_PER_BLOCK];
} tw_slot_block;

/* Moves on to the next block of a table whose last index is `last`. False if there is none. */
static inline bool tw_next_slots(tw_slot_block *block, uint32_t last)
{
    block->first = TW_MAX(block->end, 1);
    block->end = TW_MIN((block->first / TW_SLOTS_PER_BLOCK + 1) * TW_SLOTS_PER_BLOCK, last + 1);
    return block->first <= last;
}

static inline void tw_set_slot(tw_slot_block *block, uint32_t index, uint32_t generation,
                               uint32_t next_free)
{
    block->generations[index % TW_SLOTS_PER_BLOCK] = generation;
    block->next_free[index % TW_SLOTS_PER_BLOCK] = next_free;
}

void tw_put_slots(tkw_writer *out, const tw_slot_block *block);

/* A table's last index. It fails the read, and is zero, unless the rest could hold so many. */
uint32_t tw_take_last_slot(tkw_reader *in);

/* Moves on to the next block and reads it. False at the end, or if the read has failed. No link
 * leads out of the table, but the caller must check the list that they make. */
bool tw_take_slots(tkw_reader *in, tw_slot_block *block, uint32_t last);

/* Most blocks of a large table are whole, all in use and of one generation. If the next is, this
 * moves on to it, and returns that generation in place of filling the block. Otherwise zero. */
uint32_t tw_take_uniform_slots(tkw_reader *in, tw_slot_block *block, uint32_t last);

/* Puts such a block. */
void tw_put_uniform_slots(tkw_writer *out, uint32_t generation);

#endif
