/* The byte streams through which parts are hashed, written and read. */
#ifndef TW_BASE_STREAM_H
#define TW_BASE_STREAM_H

#include <tickwork/part.h>

#include "base/memory.h"

struct tkw_writer {
    const tkw_allocator *allocator; /* NULL: only hash what is put */
    uint64_t hash;
    tw_bytes bytes;
    bool failed; /* memory ran out */
};

struct tkw_reader {
    const unsigned char *at;
    size_t left;
    bool failed; /* more was taken than there was */
};

#endif
