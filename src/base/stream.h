/* The byte streams through which parts are hashed, and saves are written and read. Numbers are
 * copied as they lie in memory, so the machine must be little-endian. */
#ifndef TW_BASE_STREAM_H
#define TW_BASE_STREAM_H

#include <tickwork/part.h>

#include "base/memory.h"

struct tkw_writer {
    const tkw_allocator *allocator; /* NULL: only hash what is put */
    uint64_t hash;
    tw_bytes bytes;
    bool failed;                      /* memory ran out, or the bytes would pass 4 GiB */
    bool verbatim;                    /* for this process alone, so skipped fields are kept */
    const struct tkw_snapshot *image; /* whose types values are of */
    const char *unsaved;              /* the name of a type whose value could not be put */
};

struct tkw_reader {
    const unsigned char *at;
    size_t left;
    bool failed; /* more was taken than there was, or it made no sense */
    struct tw_loading *loading;
};

/* Appends `size` bytes for the caller to fill. NULL after a failure. Not for a hash. */
unsigned char *tw_put_space(tkw_writer *out, size_t size);

/* Where the next `size` bytes lie. NULL after a failure. */
const unsigned char *tw_take_space(tkw_reader *in, uint64_t size);

void tw_put_u8(tkw_writer *out, uint8_t value);
void tw_put_u32(tkw_writer *out, uint32_t value);
uint8_t tw_take_u8(tkw_reader *in);
uint32_t tw_take_u32(tkw_reader *in);

/* As tkw_take_count, for a count of 32 bits. */
uint32_t tw_take_count32(tkw_reader *in, size_t item_size);

/* A length of 32 bits, the text and a zero. The second points into the reader's bytes, or at "". */
void tw_put_text(tkw_writer *out, const char *text);
const char *tw_take_text(tkw_reader *in);

/* Fails the read unless `sound`, and returns whether it is still good. */
static inline bool tw_expect(tkw_reader *in, bool sound)
{
    in->failed |= !sound;
    return !in->failed;
}

#endif
