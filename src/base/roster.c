#include "base/roster.h"

static void put_at(tw_roster *roster, uint32_t index, const void *item)
{
    memcpy(roster->at + index * sizeof item, (const void *)&item, sizeof item);
    if (item) tw_map_put(&roster->places, (uintptr_t)item)->pair[0] = index;
}

bool tw_roster_reserve(tw_roster *roster, const tkw_allocator *allocator, uint32_t extra)
{
    const size_t wanted = (size_t)roster->count + extra;
    return (wanted <= roster->room || tw_grow(allocator, (void *)&roster->at, &roster->room,
                                              roster->count, wanted, sizeof(void *))) &&
           tw_map_reserve(&roster->places, allocator, extra);
}

void tw_roster_add(tw_roster *roster, const void *item)
{
    assert(roster->count < roster->room && !tw_map_find(&roster->places, (uintptr_t)item));
    put_at(roster, roster->count++, item);
}

bool tw_roster_remove(tw_roster *roster, const void *item)
{
    const tw_slot *place = tw_map_find(&roster->places, (uintptr_t)item);
    if (!place) return false;
    put_at(roster, place->pair[0], NULL);
    tw_map_erase(&roster->places, (uintptr_t)item);
    roster->holes++;
    for (; roster->count && !tw_roster_item(roster, roster->count - 1); roster->count--)
        roster->holes--;
    if (roster->holes > roster->count / 2) tw_roster_pack(roster);
    return true;
}

void tw_roster_pack(tw_roster *roster)
{
    if (!roster->holes) return;
    uint32_t kept = 0, index = 0;
    for (const void *item; (item = tw_roster_next(roster, &index));)
        put_at(roster, kept++, item);
    roster->count = kept;
    roster->holes = 0;
}

void tw_roster_release(tw_roster *roster, const tkw_allocator *allocator)
{
    tw_free(allocator, roster->at, roster->room * sizeof(void *));
    tw_map_release(&roster->places, allocator);
    *roster = (tw_roster){0};
}
