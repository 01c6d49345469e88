/* An ordered view's members, as a part. */
#include "world/view.h"

static tkw_status copy_view(void *to, const void *from, const tkw_allocator *allocator)
{
    tw_view_state *copy = to;
    const tw_view_state *state = from;
    copy->joins = state->joins;
    return TW_ASSIGN(allocator, copy->ranks, state->ranks) &&
                   TW_ASSIGN(allocator, copy->stale, state->stale) &&
                   TW_ASSIGN(allocator, copy->list, state->list)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

static void write_view(const void *from, tkw_writer *out)
{
    const tw_view_state *state = from;
    uint32_t count = state->ranks.count;
    while (count && !state->ranks.at[count - 1].joined)
        count--;
    tkw_put_u64(out, state->joins);
    tkw_put_u64(out, count);
    for (uint32_t index = 0; index < count; index++)
        tkw_put_u64(out, state->ranks.at[index].joined);
}

static tkw_status read_view(void *to, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_view_state *state = to;
    state->joins = tkw_take_u64(in);
    const size_t count = tkw_take_count(in, 8);
    if (!TW_EXTEND(allocator, state->ranks, count) ||
        !TW_EXTEND(allocator, state->stale, count / 64 + 1))
        return TKW_ERROR_MEMORY;
    for (size_t index = 0; index < count; index++)
        state->ranks.at[index].joined = tkw_take_u64(in);
    tw_set_range(state->stale.at, 0, (uint32_t)count);
    return TKW_OK;
}

static void drop_view(void *from, const tkw_allocator *allocator)
{
    tw_view_state *state = from;
    TW_RELEASE(allocator, state->ranks);
    TW_RELEASE(allocator, state->stale);
    TW_RELEASE(allocator, state->list);
}

const tkw_part_desc tw_view_part = {
    .name = "tkw.view",
    .size = sizeof(tw_view_state),
    .copy = copy_view,
    .write = write_view,
    .read = read_view,
    .drop = drop_view,
};
