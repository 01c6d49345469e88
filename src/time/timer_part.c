/* The table of timers as a part. */
#include "time/timer.h"

_Static_assert(sizeof(tw_timer_slot) == 48 + TKW_MAX_PAYLOAD, "a timer slot must have no padding");

static tkw_status copy_table(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_timer_table *copy = to;
    const tw_timer_table *table = from;
    copy->free_index = table->free_index;
    return TW_ASSIGN(allocator, copy->slots, table->slots) ? TKW_OK : TKW_ERROR_MEMORY;
}

static void write_table(const void *state, tkw_writer *out)
{
    const tw_timer_table *table = state;
    tkw_put_u64(out, table->free_index);
    tkw_put_u64(out, table->slots.count);
    tkw_put_bytes(out, table->slots.at, table->slots.count * sizeof(tw_timer_slot));
}

static void hash_table(const void *state, tkw_writer *out)
{
    if (((const tw_timer_table *)state)->slots.count) write_table(state, out);
}

static tkw_status read_table(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_timer_table *table = state;
    const uint64_t free_index = tkw_take_u64(in);
    const size_t count = tkw_take_count(in, sizeof(tw_timer_slot));
    if (!TW_EXTEND(allocator, table->slots, count)) return TKW_ERROR_MEMORY;
    tkw_take_bytes(in, table->slots.at, count * sizeof(tw_timer_slot));
    table->free_index = (uint32_t)free_index;

    bool valid = !free_index || free_index < count;
    for (size_t i = 0; i < count; i++) {
        const tw_timer_slot *slot = &table->slots.at[i];
        valid &= slot->next < count && slot->previous < count && slot->period >= 0;
    }
    return valid ? TKW_OK : TKW_ERROR_DATA;
}

static void drop_table(void *state, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, ((tw_timer_table *)state)->slots);
}

const tkw_part_desc tw_timer_table_part = {
    .name = "tkw.timers",
    .size = sizeof(tw_timer_table),
    .copy = copy_table,
    .write = write_table,
    .read = read_table,
    .hash = hash_table,
    .drop = drop_table,
};
