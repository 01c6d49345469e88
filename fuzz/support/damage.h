/* Damaging a save or a parcel, whose envelopes are alike. */
#ifndef FUZZ_DAMAGE_H
#define FUZZ_DAMAGE_H

#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "persist/format.h"
#include "support/fuzz.h"

/* The bits of an input's first byte that mean the same to every target. */
enum { RAW = 1, LEAVE_ENVELOPE = 8 };

/* An edit is a place of two bytes, an operation and an operand. */
static inline void edit(unsigned char *bytes, size_t size, const uint8_t *edits, size_t length)
{
    for (; size && length >= 4; edits += 4, length -= 4) {
        const size_t at = (edits[0] | (size_t)edits[1] << 8) % size;
        const size_t count = 1 + edits[2] / 4 % 8, room = size - at;
        if (edits[2] % 4 == 0) bytes[at] = edits[3];
        if (edits[2] % 4 == 1) bytes[at] ^= (unsigned char)(1 << edits[3] % 8);
        if (edits[2] % 4 == 2) memset(bytes + at, edits[3], count < room ? count : room);
        if (edits[2] % 4 == 3 && edits[3] + count <= room)
            memmove(bytes + at, bytes + at + edits[3], count);
    }
}

/* Puts the size and the checksum right. */
static inline void seal(unsigned char *bytes, size_t size, bool is_save)
{
    if (size < 32) return;
    memcpy(bytes + 16, &(uint64_t){size}, 8);
    const uint64_t checksum = is_save ? tw_save_checksum(tkw_bits_of_(bytes + 8), bytes, size - 8)
                                      : tw_checksum(0, bytes, size - 8);
    memcpy(bytes + size - 8, &checksum, 8);
}

/* A file that an input stands for. */
typedef struct damaged_file {
    unsigned how;         /* the input's first byte */
    unsigned char *bytes; /* in a block of just that size, which the caller frees */
    size_t size;
    bool is_intact; /* it is the good file, with no edit */
} damaged_file;

/* With RAW, the rest of the input is the file. Otherwise it is a list of edits to a good one. */
static inline damaged_file damage(const uint8_t *data, size_t size, const tkw_buffer *good,
                                  bool is_save)
{
    const unsigned how = size ? data[0] : 0;
    const size_t length = size ? size - 1 : 0, whole = how & RAW ? length : good->size;
    unsigned char *bytes = malloc(whole ? whole : 1);
    FUZZ_CHECK(bytes);
    memcpy(bytes, how & RAW ? (const void *)(data + 1) : good->bytes, whole);
    if (length && !(how & RAW)) edit(bytes, whole, data + 1, length);
    if (!(how & LEAVE_ENVELOPE)) seal(bytes, whole, is_save);
    return (damaged_file){how, bytes, whole, !length && !(how & RAW)};
}

#endif
