/* A watcher's members, as a part. */
#include "state/part.h"
#include "world/watch.h"

static void write_bitset(const tw_words *bits, tkw_writer *out)
{
    uint32_t words = bits->count;
    while (words && !bits->at[words - 1])
        words--;
    tkw_put_u64(out, words);
    for (uint32_t word = 0; word < words; word++)
        tkw_put_u64(out, bits->at[word]);
}

static bool read_bitset(tw_words *bits, tkw_reader *in, const tkw_allocator *allocator)
{
    const size_t words = tkw_take_count(in, 8);
    if (!TW_EXTEND(allocator, *bits, words)) return false;
    for (size_t word = 0; word < words; word++)
        bits->at[word] = tkw_take_u64(in);
    return true;
}

static void put_pending(const void *state, tkw_writer *out)
{
    const tw_members *members = state;
    tkw_put_u64(out, members->pending.count - members->next);
    for (uint32_t i = members->next; i < members->pending.count; i++) {
        const tkw_entity entity = members->pending.at[i];
        tkw_put_u64(out, (uint64_t)entity.generation << 32 | entity.index);
    }
    tkw_put_u64(out, members->rescan);
}

static void write_members(const void *state, tkw_writer *out)
{
    const tw_members *members = state;
    write_bitset(&members->admitted, out);
    write_bitset(&members->early, out);
    put_pending(state, out);
    tkw_put_u64(out, members->shape);
}

static tkw_status read_members(void *state, tkw_reader *in, const tkw_allocator *allocator)
{
    tw_members *members = state;
    if (!read_bitset(&members->admitted, in, allocator) ||
        !read_bitset(&members->early, in, allocator))
        return TKW_ERROR_MEMORY;
    if (!TW_EXTEND(allocator, members->early, members->admitted.count)) return TKW_ERROR_MEMORY;
    members->count = tw_count_set(members->admitted.at, members->admitted.count);
    const size_t pending = tkw_take_count(in, 8);
    if (!TW_EXTEND(allocator, members->pending, pending)) return TKW_ERROR_MEMORY;
    for (size_t i = 0; i < pending; i++) {
        const uint64_t handle = tkw_take_u64(in);
        members->pending.at[i] = (tkw_entity){(uint32_t)handle, (uint32_t)(handle >> 32)};
    }
    members->rescan = tkw_take_u64(in) != 0;
    members->shape = tkw_take_u64(in);
    return TKW_OK;
}

const tw_shared_part tw_members_part = {
    .desc = {.name = "tkw.members",
             .size = sizeof(tw_members),
             .write = write_members,
             .read = read_members,
             .hash = put_pending},
    .sharing.sections = {{TW_SECTION_ARRAY(tw_members, admitted, TW_MEMBER_WORDS_PER_GROUP),
                          TW_SECTION_TRACKED(tw_members, admitted_marks), .hashed = true},
                         {TW_SECTION_ARRAY(tw_members, early, TW_MEMBER_WORDS_PER_GROUP),
                          TW_SECTION_TRACKED(tw_members, early_marks), .hashed = true},
                         {TW_SECTION_ARRAY(tw_members, pending, 64)},
                         TW_SECTION_MEMBERS(tw_members, count, shape)},
};
