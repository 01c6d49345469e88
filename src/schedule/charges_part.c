/* When each member of a system with .charge was last charged, as a part. */
#include "schedule/delayed.h"

static void write_charges(const void *state, tkw_writer *out)
{
    const tw_charges *charges = state;
    uint32_t count = charges->since.count;
    while (count && !charges->since.at[count - 1])
        count--;
    tkw_put_u64(out, count);
    for (uint32_t i = 0; i < count; i++)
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

const tw_shared_part tw_charges_part = {
    .desc = {.name = "tkw.charges",
             .size = sizeof(tw_charges),
             .write = write_charges,
             .read = read_charges},
    .sharing.sections = {{TW_SECTION_ARRAY(tw_charges, since, TW_CHARGES_PER_GROUP),
                          TW_SECTION_TRACKED(tw_charges, marks), .hashed = true}},
};
