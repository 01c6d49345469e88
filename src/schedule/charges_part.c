/* When each member of a system with .charge was last charged, as a part. */
#include "schedule/delayed.h"

static tkw_status copy_charges(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_charges *copy = to;
    const tw_charges *charges = from;
    return TW_ASSIGN(allocator, copy->since, charges->since) ? TKW_OK : TKW_ERROR_MEMORY;
}

static void write_charges(const void *state, tkw_writer *out)
{
    const tw_charges *charges = state;
    tkw_put_u64(out, charges->since.count);
    for (uint32_t i = 0; i < charges->since.count; i++)
        tkw_put_u64(out, (uint64_t)charges->since.at[i]);
}

static tkw_status read_charges(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_charges *charges = state;
    const size_t count = tkw_take_count(in, 8);
    if (!TW_EXTEND(allocator, charges->since, count)) return TKW_ERROR_MEMORY;
    for (size_t i = 0; i < count; i++)
        charges->since.at[i] = (tkw_time)tkw_take_u64(in);
    return TKW_OK;
}

static void drop_charges(void *state, const tkw_allocator *allocator)
{
    TW_RELEASE(allocator, ((tw_charges *)state)->since);
}

const tkw_part_desc tw_charges_part = {
    .name = "tkw.charges",
    .size = sizeof(tw_charges),
    .copy = copy_charges,
    .write = write_charges,
    .read = read_charges,
    .drop = drop_charges,
};
