/* A wheel as a part. It is written as a list by id, so its layout never shows. */
#include "state/stored.h"
#include "time/wheel.h"

enum { WRITTEN_SIZE = 3 * 8 };

static tkw_status copy_wheel(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_wheel *copy = to;
    const tw_wheel *wheel = from;
    if (!TW_RESERVE(allocator, copy->chunks, wheel->chunks.room) ||
        !TW_ASSIGN(allocator, copy->chunks, wheel->chunks) ||
        !TW_ASSIGN(allocator, copy->heap, wheel->heap) ||
        !TW_ASSIGN(allocator, copy->blocks, wheel->blocks) ||
        !TW_ASSIGN(allocator, copy->places, wheel->places))
        return TKW_ERROR_MEMORY;
    memcpy(copy, wheel, offsetof(tw_wheel, chunks));
    memcpy(copy->occupied, wheel->occupied, sizeof copy->occupied);
    memcpy(copy->buckets, wheel->buckets, sizeof copy->buckets);
    return TKW_OK;
}

static void write_wheel(const void *state, tkw_writer *out)
{
    const tw_wheel *wheel = state;
    tkw_put_u64(out, wheel->orders);
    tkw_put_u64(out, wheel->count);
    for (uint32_t block = 0; block < wheel->blocks.count; block++) {
        for (uint32_t i = 0; wheel->blocks.at[block] && i < TW_ID_BLOCK; i++) {
            const tw_deadline *deadline = tw_wheel_find(wheel, block * TW_ID_BLOCK + i);
            if (!deadline) continue;
            tkw_put_u64(out, (uint64_t)tw_pauses(deadline) << 32 | deadline->id);
            tkw_put_u64(out, (uint64_t)deadline->due);
            tkw_put_u64(out, deadline->order);
        }
    }
}

static void hash_wheel(const void *state, tkw_writer *out)
{
    if (((const tw_wheel *)state)->orders) write_wheel(state, out);
}

static tkw_status read_wheel(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_wheel *wheel = state;
    const size_t most_ids = in->loading ? TW_MIN(in->loading->file_size, INT32_MAX) : INT32_MAX;
    wheel->orders = tkw_take_u64(in);
    for (size_t left = tkw_take_count(in, WRITTEN_SIZE); left; left--) {
        const uint64_t tag = tkw_take_u64(in);
        tw_deadline deadline = {.id = (uint32_t)tag, .marks = (tag >> 32) & TW_PAUSE_REASONS};
        deadline.due = (tkw_time)tkw_take_u64(in);
        deadline.order = tkw_take_u64(in);
        if (tag >> 32 > TW_PAUSE_REASONS || deadline.id > most_ids || deadline.due == TKW_NEVER ||
            deadline.due < -TKW_NEVER || deadline.order >= wheel->orders ||
            tw_wheel_find(wheel, deadline.id))
            return TKW_ERROR_DATA;
        if (!tw_wheel_reserve(wheel, allocator, deadline.id, (size_t)wheel->count + 1))
            return TKW_ERROR_MEMORY;
        tw_wheel_insert(wheel, deadline);
    }
    return TKW_OK;
}

static void drop_wheel(void *state, const tkw_allocator *allocator)
{
    tw_wheel *wheel = state;
    TW_RELEASE(allocator, wheel->chunks);
    TW_RELEASE(allocator, wheel->heap);
    TW_RELEASE(allocator, wheel->blocks);
    TW_RELEASE(allocator, wheel->places);
}

const tkw_part_desc tw_wheel_part = {
    .name = "tkw.deadlines",
    .size = sizeof(tw_wheel),
    .copy = copy_wheel,
    .write = write_wheel,
    .read = read_wheel,
    .hash = hash_wheel,
    .drop = drop_wheel,
};
