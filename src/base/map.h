/* A hash table from 64-bit keys to pointers or numbers. Zero is not a key. */
#ifndef TW_BASE_MAP_H
#define TW_BASE_MAP_H

#include "base/memory.h"

typedef struct tw_slot {
    uint64_t key;
    union {
        void *pointer;
        uint32_t pair[2];
    };
} tw_slot;

/* All zero is an empty one. */
typedef struct tw_map {
    tw_slot *slots;
    uint32_t mask, count;
} tw_map;

/* Where the search for a key starts. The map must have slots. */
static inline uint32_t tw_map_start(const tw_map *map, uint64_t key)
{
    return (uint32_t)((key * 0x9e3779b97f4a7c15U) >> 32) & map->mask;
}

/* A slot holds until the map next changes. */
static inline tw_slot *tw_map_find(const tw_map *map, uint64_t key)
{
    if (!map->slots) return NULL;
    for (uint32_t at = tw_map_start(map, key); map->slots[at].key; at = (at + 1) & map->mask)
        if (map->slots[at].key == key) return &map->slots[at];
    return NULL;
}

static inline void *tw_map_get(const tw_map *map, uint64_t key)
{
    const tw_slot *slot = tw_map_find(map, key);
    return slot ? slot->pointer : NULL;
}

/* Makes room for `extra` more keys. */
bool tw_map_reserve(tw_map *map, const tkw_allocator *allocator, uint32_t extra);

/* Finds the key, or adds it with a zero value. There must be room. */
tw_slot *tw_map_put(tw_map *map, uint64_t key);

/* Gives a map the keys of another in place of its own. It must have room for them all. */
void tw_map_refill(tw_map *to, const tw_map *from);

/* Moves the keys to a smaller table, if one will do and there is memory for it. */
void tw_map_shrink(tw_map *map, const tkw_allocator *allocator);

void tw_map_erase(tw_map *map, uint64_t key);
void tw_map_release(tw_map *map, const tkw_allocator *allocator);

#endif
