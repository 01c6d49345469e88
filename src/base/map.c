#include "base/map.h"

static size_t slot_count(const tw_map *map)
{
    return map->slots ? (size_t)map->mask + 1 : 0;
}

bool tw_map_reserve(tw_map *map, const tkw_allocator *allocator, uint32_t extra)
{
    const uint64_t wanted = 2 * ((uint64_t)map->count + extra);
    if (wanted <= slot_count(map)) return true;
    if (wanted > UINT32_MAX / 2) return false;
    size_t count = 16;
    while (count < wanted)
        count *= 2;

    tw_map larger = {tw_alloc_zeroed(allocator, count * sizeof(tw_slot)), (uint32_t)count - 1, 0};
    if (!larger.slots) return false;
    for (size_t at = 0; at < slot_count(map); at++)
        if (map->slots[at].key) *tw_map_put(&larger, map->slots[at].key) = map->slots[at];
    tw_map_release(map, allocator);
    *map = larger;
    return true;
}

tw_slot *tw_map_put(tw_map *map, uint64_t key)
{
    assert(key && map->count < map->mask);
    uint32_t at = tw_map_start(map, key);
    for (; map->slots[at].key; at = (at + 1) & map->mask)
        if (map->slots[at].key == key) return &map->slots[at];
    map->count++;
    map->slots[at] = (tw_slot){.key = key, .pair = {0, 0}};
    return &map->slots[at];
}

void tw_map_erase(tw_map *map, uint64_t key)
{
    const tw_slot *slot = tw_map_find(map, key);
    if (!slot) return;

    /* Later keys of the same run move back, so that no search stops short at the gap. */
    uint32_t gap = (uint32_t)(slot - map->slots);
    for (uint32_t at = (gap + 1) & map->mask; map->slots[at].key; at = (at + 1) & map->mask) {
        const uint32_t travelled = (at - tw_map_start(map, map->slots[at].key)) & map->mask;
        if (travelled < ((at - gap) & map->mask)) continue;
        map->slots[gap] = map->slots[at];
        gap = at;
    }
    map->slots[gap] = (tw_slot){.pair = {0, 0}};
    map->count--;
}

void tw_map_refill(tw_map *to, const tw_map *from)
{
    const bool alike = slot_count(to) == slot_count(from);
    if (to->slots && alike) memcpy(to->slots, from->slots, slot_count(to) * sizeof(tw_slot));
    if (to->slots && !alike) memset(to->slots, 0, slot_count(to) * sizeof(tw_slot));
    to->count = alike ? from->count : 0;
    for (size_t at = 0; !alike && at < slot_count(from); at++)
        if (from->slots[at].key) *tw_map_put(to, from->slots[at].key) = from->slots[at];
}

void tw_map_shrink(tw_map *map, const tkw_allocator *allocator)
{
    tw_map smaller = {0};
    if (slot_count(map) <= 16 || slot_count(map) / 4 <= map->count ||
        !tw_map_reserve(&smaller, allocator, map->count + 1))
        return;
    tw_map_refill(&smaller, map);
    tw_map_release(map, allocator);
    *map = smaller;
}

void tw_map_release(tw_map *map, const tkw_allocator *allocator)
{
    tw_free(allocator, map->slots, slot_count(map) * sizeof(tw_slot));
    *map = (tw_map){0};
}
