#include "state/section.h"

#include "base/bulk_hash.h"
#include "base/hash.h"
#include "fields/describe.h"
#include "state/group.h"

/* Where the count lies in a section's array. The room follows it. */
static size_t count_offset(const tw_section *kind)
{
    return kind->growable ? offsetof(tw_growable, count) : offsetof(tw_bytes, count);
}

/* Any TW_ARRAY. */
static tw_bytes array_in(const tw_section *kind, const void *state)
{
    tw_bytes array = {(unsigned char *)(uintptr_t)state + kind->offset, kind->fixed_count, 0};
    if (kind->fixed_count) return array;
    const unsigned char *header = array.at, *count = header + count_offset(kind);
    memcpy(&array.at, header, sizeof array.at);
    memcpy(&array.count, count, sizeof array.count);
    memcpy(&array.room, count + sizeof array.count, sizeof array.room);
    return array;
}

static void put_array(const tw_section *kind, void *state, tw_bytes array)
{
    unsigned char *header = (unsigned char *)state + kind->offset,
                  *count = header + count_offset(kind);
    memcpy(header, &array.at, sizeof array.at);
    memcpy(count, &array.count, sizeof array.count);
    memcpy(count + sizeof array.count, &array.room, sizeof array.room);
}

uint32_t tw_section_count(const tw_section *kind, const void *state)
{
    return kind->count ? kind->count(state) : array_in(kind, state).count;
}

void tw_section_release(const tw_section *kind, void *state, const tkw_allocator *allocator)
{
    if (kind->tracked) tw_tracker_release(tw_section_in(kind, state).tracker, allocator);
    if (!kind->item_size || kind->get || kind->fixed_count) return;
    const tw_bytes array = array_in(kind, state);
    tw_free(allocator, array.at, (size_t)array.room * kind->item_size);
    put_array(kind, state, (tw_bytes){0});
}

/* How many of a group's items there are, among `count`. */
static uint32_t items_in(const tw_section *kind, uint32_t group, uint32_t count)
{
    const uint64_t first = (uint64_t)group * kind->group_items;
    return first < count ? (uint32_t)TW_MIN(count - first, kind->group_items) : 0;
}

static const void *read_group(const tw_section *kind, const void *state, uint32_t group,
                              tw_group_buffer *buffer)
{
    const uint32_t count = items_in(kind, group, tw_section_count(kind, state));
    const unsigned char *own =
        kind->get || !count ? NULL : array_in(kind, state).at + group * tw_group_size(kind);
    if (own && count == kind->group_items) return own;
    unsigned char *items = memset(buffer->words, 0, tw_group_size(kind));
    if (own) memcpy(items, own, (size_t)count * kind->item_size);
    for (uint32_t i = 0; kind->get && i < count; i++)
        kind->get(state, group * kind->group_items + i, items + (size_t)i * kind->item_size);
    return items;
}

static uint64_t hash_group(tw_live_section live, uint32_t group, const unsigned char *items)
{
    const tw_section *kind = live.kind;
    if (!kind->hashed || tw_group_is_blank(kind, items)) return 0;
    const uint64_t seed = tw_hash_word(0, group);
    if (!kind->hash && !kind->term) return tw_bulk_hash(seed, items, tw_group_size(kind));
    uint64_t sum = 0;
    for (uint32_t i = 0; i < kind->group_items; i++, items += kind->item_size)
        sum +=
            kind->term ? kind->term(live.state, items) : kind->hash(tw_hash_word(seed, i), items);
    return sum;
}

/* The first group from `from` on that is marked for a purpose. `end` is for one with no tracker. */
static uint32_t next_group(const tw_tracker *tracker, tw_purpose purpose, uint32_t from,
                           uint32_t end)
{
    if (!tracker) return from < end ? from : TW_NO_BIT;
    uint32_t word = from / TW_GROUPS_PER_WORD, marks = 0;
    if (word >= tracker->marks.count) return TW_NO_BIT;
    marks = (uint32_t)(tracker->marks.at[word] >> purpose) & UINT32_MAX
                                                                 << from % TW_GROUPS_PER_WORD;
    if (!marks) {
        word = tw_next_marked(&tracker->marks, word + 1, (uint64_t)UINT32_MAX << purpose);
        if (word == tracker->marks.count) return TW_NO_BIT;
        marks = (uint32_t)(tracker->marks.at[word] >> purpose);
    }
    return word * TW_GROUPS_PER_WORD + tw_lowest(marks);
}

#define FOR_MARKED_GROUPS(group, tracker, purpose, end)                               \
    for (uint32_t group = next_group(tracker, purpose, 0, end); (group) != TW_NO_BIT; \
         (group) = next_group(tracker, purpose, (group) + 1, end))

/* Returns whether it was marked. */
static bool unmark(const tw_tracker *tracker, uint32_t group, tw_purpose purpose)
{
    uint64_t *word = &tracker->marks.at[group / TW_GROUPS_PER_WORD];
    const uint64_t before = *word;
    *word &= ~tw_bit(purpose + group % TW_GROUPS_PER_WORD);
    return *word != before;
}

bool tw_section_is_kept(const tw_kept_section *kept, tw_live_section live, bool trusts)
{
    const uint32_t count = tw_section_count(live.kind, live.state);
    const uint32_t end = tw_groups_for(live.kind, count);
    if (count != kept->count) return false;
    if (live.tracker)
        return trusts && tw_tracker_reaches(live.tracker, end) &&
               next_group(live.tracker, TW_TO_COPY, 0, end) == TW_NO_BIT;
    tw_group_buffer buffer;
    for (uint32_t group = 0; group < end; group++)
        if (!tw_group_matches(live.kind, tw_tree_get(&kept->groups, group),
                              read_group(live.kind, live.state, group, &buffer)))
            return false;
    return true;
}

static tkw_status keep_group(tw_archive *archive, const tw_section *kind, tw_tree *groups,
                             uint32_t group, const void *items)
{
    if (tw_group_matches(kind, tw_tree_get(groups, group), items)) return TKW_OK;
    void **slot = tw_tree_slot(archive, groups, group);
    if (!slot) return TKW_ERROR_MEMORY;
    const tkw_status status = tw_group_fill(archive, kind, slot, items);
    if (!*slot) tw_tree_prune(archive, groups, group);
    return status;
}

enum { GROUPS_AT_ONCE = 8, MOST_FETCHED = 256 };

/* All are found and read first, so that their cache misses overlap. */
static tkw_status keep_groups(tw_archive *archive, tw_kept_section *kept, tw_live_section live,
                              const uint32_t *groups, uint32_t count)
{
    tw_group_buffer buffers[GROUPS_AT_ONCE];
    const void *items[GROUPS_AT_ONCE];
    for (uint32_t i = 0; live.tracker && i < count; i++)
        TW_PREFETCH(&live.tracker->hashes.at[groups[i]]);
    if (live.kind->fetch) live.kind->fetch(live.state, groups, count);
    tw_tree_fetch(&kept->groups, groups, count, TW_MIN(tw_group_size(live.kind), MOST_FETCHED));
    for (uint32_t i = 0; i < count; i++)
        items[i] = read_group(live.kind, live.state, groups[i], &buffers[i]);
    for (uint32_t i = 0; i < count; i++) {
        const tkw_status status =
            keep_group(archive, live.kind, &kept->groups, groups[i], items[i]);
        if (status) return status;
        if (!live.tracker) continue;
        unmark(live.tracker, groups[i], TW_TO_COPY);
        if (unmark(live.tracker, groups[i], TW_TO_HASH))
            tw_tracker_rehash(live.tracker, groups[i], hash_group(live, groups[i], items[i]));
    }
    return TKW_OK;
}

tkw_status tw_section_keep(tw_archive *archive, const tkw_allocator *allocator,
                           tw_kept_section *kept, tw_live_section live, bool trusts)
{
    const uint32_t count = tw_section_count(live.kind, live.state);
    kept->count = TW_MAX(kept->count, count);
    const uint32_t end = tw_groups_for(live.kind, kept->count);
    if (live.tracker &&
        !(tw_tracker_reserve(live.tracker, allocator, end) && tw_tracker_reach(live.tracker, end)))
        return TKW_ERROR_MEMORY;

    uint32_t groups[GROUPS_AT_ONCE], listed = 0;
    tkw_status status = TKW_OK;
    FOR_MARKED_GROUPS (group, trusts ? live.tracker : NULL, TW_TO_COPY,
                       live.tracker ? live.tracker->marks.count * TW_GROUPS_PER_WORD : end) {
        groups[listed++] = group;
        if (listed < GROUPS_AT_ONCE) continue;
        if ((status = keep_groups(archive, kept, live, groups, listed))) return status;
        listed = 0;
    }
    status = keep_groups(archive, kept, live, groups, listed);
    if (!status) kept->count = count;
    return status;
}

uint64_t tw_section_hash(tw_live_section live)
{
    if (!live.kind->hashed) return 0;
    const uint32_t end = tw_groups_for(live.kind, tw_section_count(live.kind, live.state));
    if (live.tracker && !tw_tracker_reach(live.tracker, end)) live.tracker = NULL;
    uint64_t sum = 0;
    tw_group_buffer buffer;
    FOR_MARKED_GROUPS (group, live.tracker, TW_TO_HASH, end) {
        const uint64_t hash =
            hash_group(live, group, read_group(live.kind, live.state, group, &buffer));
        sum += hash;
        if (live.tracker && unmark(live.tracker, group, TW_TO_HASH))
            tw_tracker_rehash(live.tracker, group, hash);
    }
    return live.tracker ? live.tracker->sum : sum;
}

const void *tw_delta_items(const tw_delta *delta, uint32_t group, tw_group_buffer *buffer)
{
    return delta->kept
               ? tw_group_read(delta->kind, tw_tree_get(&delta->kept->groups, group), buffer)
               : read_group(delta->kind, delta->source, group, buffer);
}

static bool may_differ(const tw_delta *delta, const void *state, uint32_t group)
{
    tw_group_buffer own, other;
    return delta->kind->held || !delta->kind->get ||
           memcmp(read_group(delta->kind, state, group, &own), tw_delta_items(delta, group, &other),
                  tw_group_size(delta->kind)) != 0;
}

bool tw_delta_list(tw_delta *delta, tw_live_section live, const tw_kept_section *head,
                   const tkw_allocator *allocator, tw_group_list *list)
{
    const tw_section *kind = live.kind;
    const uint32_t count = tw_section_count(kind, live.state);
    delta->kind = kind;
    delta->count = delta->kept ? delta->kept->count : tw_section_count(kind, delta->source);
    const uint32_t end = tw_groups_for(kind, TW_MAX(count, delta->count));
    tw_tracker *tracker = head && delta->kept ? live.tracker : NULL;
    if (live.tracker && !tw_tracker_reserve(live.tracker, allocator, end)) return false;
    if (tracker) {
        tw_tracker_reach(tracker, end);
        TW_FOR_DIFFERENCES (group, &head->groups, &delta->kept->groups)
            tw_mark_group(tracker, group);

        /* Room that has not been written may hold anything, where an image has zeros. */
        for (uint32_t group = count / kind->group_items; count < delta->count && group < end;
             group++)
            tw_mark_group(tracker, group);
    }
    delta->group_count = 0;
    FOR_MARKED_GROUPS (group, tracker, TW_TO_COPY, end) {
        if (group >= end || !may_differ(delta, live.state, group)) continue;
        if (!TW_MAKE_ROOM(allocator, *list)) return false;
        TW_PUSH(*list, group);
        delta->group_count++;
    }
    return true;
}

bool tw_delta_next(tw_delta_walk *walk, tw_group_buffer *buffer)
{
    const tw_delta *delta = walk->delta;
    if (walk->left) {
        walk->left--;
        walk->index++;
        walk->item = (const char *)walk->item + delta->kind->item_size;
        return true;
    }
    if (walk->next_group == delta->group_count) return false;
    const uint32_t group = delta->groups[walk->next_group++];
    walk->left = delta->kind->group_items - 1;
    walk->index = group * delta->kind->group_items;
    walk->item = tw_delta_items(delta, group, buffer);
    return true;
}

bool tw_delta_reserve(const tw_delta *delta, void *state, const tkw_allocator *allocator)
{
    const tw_section *kind = delta->kind;
    if (kind->get || kind->fixed_count) return true;
    tw_bytes array = array_in(kind, state);
    if (delta->count > array.room &&
        !tw_grow(allocator, &array.at, &array.room, array.count, delta->count, kind->item_size))
        return false;
    put_array(kind, state, array);
    return true;
}

void tw_delta_put(const tw_delta *delta, void *state, const tw_tracker *tracker)
{
    const tw_section *kind = delta->kind;
    for (uint32_t i = 0; tracker && i < delta->group_count; i++)
        tw_mark_group(tracker, delta->groups[i]);
    if (kind->get) return;
    tw_bytes array = array_in(kind, state);
    array.count = delta->count;
    if (!kind->fixed_count) put_array(kind, state, array);
    if (!delta->kept && delta->count) { /* such a delta has every group */
        memcpy(array.at, array_in(kind, delta->source).at, (size_t)delta->count * kind->item_size);
        return;
    }
    tw_group_buffer buffer;
    for (uint32_t i = 0; i < delta->group_count; i++) {
        const uint32_t group = delta->groups[i], count = items_in(kind, group, delta->count);
        if (count)
            memcpy(array.at + group * tw_group_size(kind), tw_delta_items(delta, group, &buffer),
                   (size_t)count * kind->item_size);
    }
}
