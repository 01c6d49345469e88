/* A wheel as a part. It is written and kept as a list by id, so its layout never shows. */
#include "state/slots.h"
#include "state/stored.h"
#include "time/wheel.h"

enum { WRITTEN_SIZE = 3 * 8 };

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
    const tw_wheel *wheel = state;
    if (wheel->orders) tkw_put_u64(out, wheel->orders);
}

static tkw_status read_wheel(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_wheel *wheel = state;
    const uint64_t most_ids =
        in->loading ? TW_MIN((uint64_t)in->loading->file_size * TW_MOST_SLOTS_PER_BYTE, INT32_MAX)
                    : INT32_MAX;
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
    tw_wheel_release(state, allocator);
}

/* Besides its deadlines, a snapshot has what the wheel has made room for. Those that have reserved
 * that room count on it after a restore too. */
enum { DEADLINES, BLOCKS, COUNTS };

typedef struct kept_deadline {
    tkw_time due;
    uint64_t order;
    uint32_t armed, pauses;
} kept_deadline;

typedef struct kept_counts {
    uint64_t orders, chunks;
} kept_counts;

static uint32_t count_blocks(const void *state)
{
    return ((const tw_wheel *)state)->blocks.count;
}

static uint32_t count_ids(const void *state)
{
    return count_blocks(state) * TW_ID_BLOCK;
}

static uint32_t count_one(const void *state)
{
    (void)state;
    return 1;
}

static void get_deadline(const void *state, uint32_t id, void *item)
{
    const tw_deadline *deadline = tw_wheel_find(state, id);
    if (deadline)
        *(kept_deadline *)item =
            (kept_deadline){deadline->due, deadline->order, true, tw_pauses(deadline)};
}

static void get_block(const void *state, uint32_t block, void *item)
{
    *(bool *)item = ((const tw_wheel *)state)->blocks.at[block] != 0;
}

static void get_counts(const void *state, uint32_t index, void *item)
{
    const tw_wheel *wheel = state;
    (void)index;
    *(kept_counts *)item = (kept_counts){wheel->orders, wheel->chunks.room};
}

static kept_counts counts_in(const tw_restoring *restoring)
{
    tw_group_buffer buffer;
    return *(const kept_counts *)tw_delta_items(&restoring->deltas[COUNTS], 0, &buffer);
}

static tkw_status prepare(void *state, const tw_restoring *restoring)
{
    tw_wheel *wheel = state;
    tw_group_buffer buffer;
    TW_FOR_DELTA (block, &restoring->deltas[BLOCKS], &buffer)
        if (*(const bool *)block.item &&
            !tw_wheel_reserve(wheel, restoring->allocator, block.index * TW_ID_BLOCK, 0))
            return TKW_ERROR_MEMORY;
    return TW_RESERVE(restoring->allocator, wheel->chunks, (size_t)counts_in(restoring).chunks)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

static bool has(const tw_wheel *wheel, uint32_t id, const kept_deadline *wanted)
{
    kept_deadline own = {0};
    get_deadline(wheel, id, &own);
    return memcmp(&own, wanted, sizeof own) == 0;
}

/* All that go are cancelled first, so that those that come have room. */
static void apply(void *state, const tw_restoring *restoring)
{
    tw_wheel *wheel = state;
    tw_group_buffer buffer;
    wheel->orders = counts_in(restoring).orders;
    TW_FOR_DELTA (walk, &restoring->deltas[DEADLINES], &buffer)
        if (!has(wheel, walk.index, walk.item)) tw_wheel_cancel(wheel, walk.index);
    TW_FOR_DELTA (walk, &restoring->deltas[DEADLINES], &buffer) {
        const kept_deadline *kept = walk.item;
        if (kept->armed && !tw_wheel_find(wheel, walk.index))
            tw_wheel_insert(wheel, (tw_deadline){kept->due, kept->order, walk.index, kept->pauses});
    }
}

const tw_shared_part tw_wheel_part = {
    .desc = {.name = "tkw.deadlines",
             .size = sizeof(tw_wheel),
             .write = write_wheel,
             .read = read_wheel,
             .hash = hash_wheel,
             .drop = drop_wheel},
    .sharing = {.sections = {[DEADLINES] = {.item_size = sizeof(kept_deadline),
                                            .group_items = TW_IDS_PER_GROUP,
                                            .count = count_ids,
                                            .get = get_deadline,
                                            .fetch = tw_wheel_fetch_groups,
                                            .hashed = true,
                                            TW_SECTION_TRACKED(tw_wheel, deadline_marks)},
                             [BLOCKS] = {.item_size = sizeof(bool),
                                         .group_items = TW_ID_BLOCKS_PER_GROUP,
                                         .count = count_blocks,
                                         .get = get_block,
                                         TW_SECTION_TRACKED(tw_wheel, block_marks)},
                             [COUNTS] = {.item_size = sizeof(kept_counts),
                                         .group_items = 1,
                                         .count = count_one,
                                         .get = get_counts}},
                .prepare = prepare,
                .apply = apply},
};
