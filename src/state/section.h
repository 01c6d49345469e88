/* Sections: how the library's large parts are copied, restored and hashed by what changed.
 *
 * Such a part is a few sections, and a section is an array of items. They need not be the part's
 * own layout. A wheel's section has each id's deadline, for instance, wherever the wheel keeps it.
 * Items go in groups, and an image has a piece for each group that is not all zeros. */
#ifndef TW_STATE_SECTION_H
#define TW_STATE_SECTION_H

#include "base/sort.h"
#include "base/tracker.h"
#include "fields/describe.h"
#include "state/tree.h"

enum { TW_MOST_SECTIONS = 4, TW_LARGEST_GROUP = 2048 };

/* A value that an item points to and owns, if it has a definition. */
typedef struct tw_held_value {
    void *value;
    tw_definition *definition;
} tw_held_value;

typedef struct tw_section {
    uint32_t item_size;
    uint32_t group_items; /* a group's bytes are a multiple of 8, up to TW_LARGEST_GROUP */

    /* The items lie in a TW_ARRAY at .offset in the state. With .fixed_count they lie there
     * themselves. Either way a restore puts them back. */
    uint32_t offset, fixed_count;
    bool growable; /* the array is a tw_growable, which lies otherwise if pointers have 32 bits */

    /* Or they are what these say, and the part puts them back. `get` fills in an item of zeros. */
    uint32_t (*count)(const void *state);
    void (*get)(const void *state, uint32_t index, void *item);

    /* If the items of a group lie far apart, this can have some groups' fetched into the cache. */
    void (*fetch)(const void *state, const uint32_t *groups, uint32_t count);

    /* With .tracked, whatever changes an item marks its group in the tw_tracker at this offset in
     * the state. Otherwise every group is compared each time. */
    uint32_t tracker;
    bool tracked;

    /* A tracked one can count towards the hash, by its bytes or by what `hash` says of each item.
     */
    bool hashed;
    uint64_t (*hash)(uint64_t hash, const void *item);

    /* Or by a term for each item, in which its place in the section does not count. */
    uint64_t (*term)(const void *state, const void *item);

    uint32_t held; /* the offset of a tw_held_value in each item; zero if there is none */
    bool whole;    /* its pieces keep their zeros, so that tw_group_items can read them in place */
} tw_section;

/* What an image has of a section. */
typedef struct tw_kept_section {
    tw_tree groups;
    uint32_t count;
} tw_kept_section;

/* A section as it is in a state. */
typedef struct tw_live_section {
    const tw_section *kind;
    const void *state;
    tw_tracker *tracker; /* NULL: every group counts as marked, and no hash is kept */
} tw_live_section;

typedef struct tw_group_buffer {
    _Alignas(16) uint64_t words[TW_LARGEST_GROUP / 8];
} tw_group_buffer;

static inline tw_live_section tw_section_in(const tw_section *kind, void *state)
{
    return (tw_live_section){kind, state,
                             kind->tracked ? (void *)((char *)state + kind->tracker) : NULL};
}

uint32_t tw_section_count(const tw_section *kind, const void *state);

static inline uint32_t tw_groups_for(const tw_section *kind, uint32_t count)
{
    return (uint32_t)(((uint64_t)count + kind->group_items - 1) / kind->group_items);
}

/* Frees a section's array, if it has one, and its tracker. */
void tw_section_release(const tw_section *kind, void *state, const tkw_allocator *allocator);

/* The items of a piece of a .whole section. */
const void *tw_group_items(const void *piece);

/* Whether one of the head's is known to be up to date. Without `trusts`, it compares every group.
 */
bool tw_section_is_kept(const tw_kept_section *kept, tw_live_section live, bool trusts);

/* Brings one of the head's up to date, and clears the marks for copying. Without `trusts`, it
 * compares every group. After a failure the marks can no longer be trusted. */
tkw_status tw_section_keep(tw_archive *archive, const tkw_allocator *allocator,
                           tw_kept_section *kept, tw_live_section live, bool trusts);

/* The sum of its groups' hashes, which is zero if it is all zeros. */
uint64_t tw_section_hash(tw_live_section live);

/* What a restore has to put back of a section: some groups, from an image's pieces or else from
 * another state. */
typedef struct tw_delta {
    const tw_section *kind;
    const tw_kept_section *kept;
    const void *source;
    uint32_t count;         /* of the items afterwards */
    const uint32_t *groups; /* in ascending order */
    uint32_t group_count;
} tw_delta;

typedef TW_ARRAY(uint32_t) tw_group_list;

/* Adds to `list` the groups in which a state may differ from the delta's, and counts them. `head`
 * is what the marks are relative to, or NULL if that is not known. False if memory runs out. */
bool tw_delta_list(tw_delta *delta, tw_live_section live, const tw_kept_section *head,
                   const tkw_allocator *allocator, tw_group_list *list);

/* The items of one of a section's groups, with zeros for those past the end. */
const void *tw_delta_items(const tw_delta *delta, uint32_t group, tw_group_buffer *buffer);

/* Goes through the items of a delta's groups. Start with the delta and zeros. */
typedef struct tw_delta_walk {
    const tw_delta *delta;
    uint32_t next_group, left;
    uint32_t index; /* these two are set by tw_delta_next */
    const void *item;
} tw_delta_walk;

bool tw_delta_next(tw_delta_walk *walk, tw_group_buffer *buffer);

#define TW_FOR_DELTA(walk, of, buffer) \
    for (tw_delta_walk walk = {.delta = (of)}; tw_delta_next(&(walk), buffer);)

/* For a section with no `get`, the first makes room and the second puts the items back. For any,
 * the second marks the groups. */
bool tw_delta_reserve(const tw_delta *delta, void *state, const tkw_allocator *allocator);
void tw_delta_put(const tw_delta *delta, void *state, const tw_tracker *tracker);

/* What a part's callbacks are told of a restore. */
typedef struct tw_restoring {
    tkw_world *world; /* NULL if the state is in no world */
    const struct tkw_snapshot *image;
    const tkw_allocator *allocator;
    const tw_delta *deltas; /* by section */
} tw_restoring;

/* A kind of part that goes by sections. Its descriptor has no .copy. Its .hash, if it has one, puts
 * what is in no .hashed section, and nothing only if the part has never been used, and its .drop
 * frees only what is no section's array or tracker. */
typedef struct tw_sharing {
    tw_section sections[TW_MOST_SECTIONS]; /* up to the first with no .item_size */

    /* For the sections that have `get`. The first does all that can fail, and changes nothing that
     * shows. One of the others follows it, even after its failure. `apply` comes after the rest of
     * the sections are back. Any may be NULL. */
    tkw_status (*prepare)(void *state, const tw_restoring *restoring);
    void (*apply)(void *state, const tw_restoring *restoring);
    void (*abandon)(void *state, const tw_restoring *restoring);

    /* For the diff, in a table of pairs: lists their values, ranked by the source's index and then
     * the target's, and gives the hash of their type's name. False if memory runs out. */
    bool (*list_pairs)(const void *state, const tkw_allocator *allocator, tw_ranking *values,
                       uint64_t *type_hash);
} tw_sharing;

/* For a sharing's list: some members of a struct, from one to another, which are compared. */
#define TW_SECTION_MEMBERS(T, first, last)                                           \
    {                                                                                \
        .item_size = 1, .group_items = 64, .offset = offsetof(T, first),             \
        .fixed_count = offsetof(T, last) + sizeof((T *)0)->last - offsetof(T, first) \
    }

/* The members that describe one of a struct's TW_ARRAYs, with `items` to a group. */
#define TW_SECTION_ARRAY(T, array, items) \
    .item_size = sizeof *((T *)0)->array.at, .group_items = (items), .offset = offsetof(T, array)

/* And those that say which of its trackers has the marks. */
#define TW_SECTION_TRACKED(T, member) .tracked = true, .tracker = offsetof(T, member)

#endif
