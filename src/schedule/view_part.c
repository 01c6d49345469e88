/* An ordered view's members, as a part. */
#include "state/part.h"
#include "world/view.h"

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

static void hash_view(const void *state, tkw_writer *out)
{
    tkw_put_u64(out, ((const tw_view_state *)state)->joins);
}

static uint32_t count_ranks(const void *state)
{
    return ((const tw_view_state *)state)->ranks.count;
}

static void get_joined(const void *state, uint32_t index, void *item)
{
    *(uint64_t *)item = ((const tw_view_state *)state)->ranks.at[index].joined;
}

static tkw_status prepare(void *to, const tw_restoring *restoring)
{
    tw_view_state *state = to;
    const size_t count = restoring->deltas[0].count;
    return TW_EXTEND(restoring->allocator, state->stale, count / 64 + 1) &&
                   TW_EXTEND(restoring->allocator, state->ranks, count)
               ? TKW_OK
               : TKW_ERROR_MEMORY;
}

/* The next sort notices the keys that differ. */
static void apply(void *to, const tw_restoring *restoring)
{
    const tw_view_state *state = to;
    tw_group_buffer buffer;
    TW_FOR_DELTA (walk, &restoring->deltas[0], &buffer) {
        const uint64_t joined = *(const uint64_t *)walk.item;
        if (walk.index < state->ranks.count && state->ranks.at[walk.index].joined != joined)
            tw_set_joined(state, walk.index, joined);
    }
}

const tw_shared_part tw_view_part = {
    .desc = {.name = "tkw.view",
             .size = sizeof(tw_view_state),
             .write = write_view,
             .read = read_view,
             .hash = hash_view,
             .drop = drop_view},
    .sharing = {.sections = {{.item_size = sizeof(uint64_t),
                              .group_items = TW_RANKS_PER_GROUP,
                              .count = count_ranks,
                              .get = get_joined,
                              .hashed = true,
                              TW_SECTION_TRACKED(tw_view_state, marks)},
                             TW_SECTION_MEMBERS(tw_view_state, joins, joins)},
                .prepare = prepare,
                .apply = apply},
};
