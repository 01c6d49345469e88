/* A 64-bit hash that is the same on every little-endian machine. It does not resist attack. */
#ifndef TW_BASE_HASH_H
#define TW_BASE_HASH_H

#include "base/compiler.h"

/* Folds a word into a hash. For a given hash, no two words give the same result. */
static inline uint64_t tw_hash_word(uint64_t hash, uint64_t word)
{
    uint64_t mixed = (hash ^ word) * 0x9e3779b97f4a7c15U + 1;
    mixed = (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93U;
    return mixed ^ (mixed >> 29);
}

static inline uint64_t tw_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *at = bytes;
    uint64_t word;
    for (; size >= 8; size -= 8, at += 8) {
        memcpy(&word, at, 8);
        hash = tw_hash_word(hash, word);
    }
    if (!size) return hash;
    word = (uint64_t)size << 56;
    memcpy(&word, at, size);
    return tw_hash_word(hash, word);
}

/* Never zero, so that it serves as a map's key. */
static inline uint64_t tw_hash_name(const char *name)
{
    const size_t length = strlen(name);
    const uint64_t hash = tw_hash_word(tw_hash_bytes(length, name, length), 0);
    return hash ? hash : 1;
}

/* XXH64, which is several times as fast for more than a few words. */
uint64_t tw_checksum(uint64_t seed, const void *bytes, size_t size);

#endif
