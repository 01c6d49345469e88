/* A hash of many bytes that runs at about the speed of copying them. It is the same on every
 * little-endian machine, and does not resist attack. A save's checksum is this, so its values must
 * never change; docs/formats.md specifies them. */
#ifndef TW_BASE_BULK_HASH_H
#define TW_BASE_BULK_HASH_H

#include "base/compiler.h"

/* Sets *may_have_nan if any four aligned bytes could be a float's NaN or the top of a double's. It
 * never clears it. The pointer may be NULL. */
uint64_t tw_bulk_hash_floats(uint64_t hash, const void *bytes, size_t size, bool *may_have_nan);

/* The same, with no vector instructions. */
uint64_t tw_bulk_hash_portably(uint64_t hash, const void *bytes, size_t size, bool *may_have_nan);

static inline uint64_t tw_bulk_hash(uint64_t hash, const void *bytes, size_t size)
{
    return tw_bulk_hash_floats(hash, bytes, size, NULL);
}

#endif
