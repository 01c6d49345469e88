#include "time/wheel_trim.h"

static size_t bytes_of(const tw_wheel *wheel)
{
    return wheel->chunks.room * sizeof *wheel->chunks.at +
           wheel->heap.room * sizeof *wheel->heap.at +
           wheel->blocks.room * sizeof *wheel->blocks.at +
           wheel->places.room * sizeof *wheel->places.at;
}

static bool refill(tw_wheel *to, const tw_wheel *from, const tkw_allocator *allocator,
                   const tw_words *ids)
{
    const size_t count = TW_MAX(tw_count_set(ids->at, ids->count), from->count);
    TW_FOR_BITS (id, ids->at, ids->count)
        if (!tw_wheel_reserve(to, allocator, id, count)) return false;
    for (uint32_t block = 0; block < from->blocks.count; block++)
        for (uint32_t i = 0; from->blocks.at[block] && i < TW_ID_BLOCK; i++) {
            const tw_deadline *deadline = tw_wheel_find(from, block * TW_ID_BLOCK + i);
            if (!deadline) continue;
            if (!tw_wheel_reserve(to, allocator, deadline->id, count)) return false;
            tw_wheel_insert(to, *deadline);
        }
    return tw_wheel_advance(to, allocator, to->now); /* which fills the heap */
}

void tw_wheel_trim(tw_wheel *wheel, const tkw_allocator *allocator, const tw_words *ids)
{
    assert(!wheel->running);
    const tw_words none = {0};
    tw_wheel other = {.now = wheel->now, .orders = wheel->orders};
    if (refill(&other, wheel, allocator, ids ? ids : &none) && bytes_of(&other) < bytes_of(wheel)) {
        tw_wheel_release(wheel, allocator);
        *wheel = other;
    } else {
        tw_wheel_release(&other, allocator);
    }
}
