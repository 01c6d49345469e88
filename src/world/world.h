/* The world's own state, and the checks that every call begins with. */
#ifndef TW_WORLD_WORLD_H
#define TW_WORLD_WORLD_H

#include <tickwork/tickwork.h>

#include "base/agenda.h"
#include "base/map.h"
#include "base/sort.h"
#include "base/thread.h"
#include "base/tracker.h"
#include "world/storage.h"

/* Why a change cannot take the plain path. */
enum {
    TW_IN_STAGE = 1,    /* it must be queued */
    TW_TOO_DEEP = 2,    /* hooks have nested too far */
    TW_TOO_LONG = 4,    /* callbacks have kept making work for each other */
    TW_IN_TEARDOWN = 8, /* an entity or a value is on its way out */
    TW_FROZEN = 16,     /* the log callback, or a comparison or visit, may only look */
    TW_IN_LOCAL = 32,   /* a local callback is running; see side.h */
    TW_RUNAWAY = TW_TOO_DEEP | TW_TOO_LONG,
    TW_REFUSING = TW_RUNAWAY | TW_FROZEN,
};

enum { TW_MAX_HOOK_DEPTH = 200, TW_MESSAGES_PER_STAGE = 16, TW_MOST_HOOKS = 48 };

/* An entity that is being destroyed, or a value that is being disposed. It lives on the stack. */
typedef struct tw_teardown {
    struct tw_teardown *outer;
    tkw_entity entity;
    const tw_store *store; /* NULL: the whole entity */
    uint32_t told;         /* how many of the store's listeners have had their turn */
    bool disposed;
} tw_teardown;

/* A shared home for the entities that have all of some types. */
typedef struct tw_cluster {
    tw_filter filter;
    tw_home *home;
} tw_cluster;

/* See local.h. Its two lists of records hold places plus one. */
typedef struct tw_locals {
    tw_records records;        /* by place */
    TW_ARRAY(uint64_t) births; /* likewise: .spawns, just after each */
    uint32_t first_free, first_ended, alive;
    uint64_t spawns, stages;
    uint64_t pages[TW_LOCAL_PAGES / 64];
    tw_words untidy; /* a bit for each page, of any kind, that tw_tidy_locals must look at */
    bool has_untidy;

    /* Local callbacks have limits of their own, so that they never cut a shared chain short. */
    bool cut_off;          /* they have made too much in the chain that is running */
    uint32_t outer_guards; /* the shared side's TW_RUNAWAY bits, while one runs */
    uint64_t work;         /* as the world's .other_work */
} tw_locals;

/* What a hook or a listener of a relation is being told of. */
typedef struct tw_told_pair {
    tkw_entity target;
    const void *value;
} tw_told_pair;

struct tkw_world {
    tkw_front_ front; /* first, for the inline calls */
    tw_records records;
    tw_map addresses; /* descriptor to store */
    TW_ARRAY(tw_page *) pages;
    uint32_t guards;
    uint32_t free_index; /* heads the list of free records; zero ends it */
    uint64_t spawns;
    tw_page *nursery; /* where the next newborn goes */
    uint32_t alive;
    bool tracked; /* it has been copied or hashed, so it keeps marks; see marks.h */
    uint32_t teardown_stores, hearing_stores; /* how many have .tears_down, and .hears_changes */
    tw_store *disabled, *doomed;              /* two tags */
    tw_listener disabling;
    tw_watchers open_watchers; /* those that an entity with no components matches */

    /* A bit for each page. */
    tw_words used, newborn;
    tw_words has_holes;    /* it may have holes to fill */
    tw_words needs_purge;  /* its columns still hold what destroyed entities had */
    tw_words needs_review; /* it is due for a review */
    tw_words touched;      /* this settle has changed it */
    uint32_t first_unused_page;
    uint64_t layout; /* rises when a filter's candidate pages may have changed */

    tw_words page_marks;
    tw_words page_hashes; /* as of their last hashing */
    uint64_t pages_hash;  /* the sum of those */
    tw_tracker record_tracker;
    bool marks_were_read; /* since loans last ended */
    bool homes_changed;   /* since the last snapshot; or some page's bit in the sets above has */

    tw_locals locals;

    tw_watchers watchers;
    tw_bookmark open_bookmark;
    uint64_t watched_destroys;
    struct tw_recheck *rechecks; /* the innermost; see watch.c */
    tw_agenda
        announcers[2]; /* the shared watchers that may have members to announce, and the local */
    bool announcers_unknown; /* those must be made anew, from every watcher */

    uint64_t views_ended;
    uint64_t stages; /* how many have run */
    uint64_t settles;
    uint64_t iterator_epoch; /* settles and restores, each of which ends iterators; it is never
                                rewound */
    uint64_t cursor_changes; /* how many of front.changes only released the cursor */
    uint64_t idle_changes;   /* how many others moved no value: settles, and changes to pairs */
    uint64_t spawns_at_settle;
    uint64_t rested_at; /* tw_contents_version, after the last settle that left nothing to do */
    uint64_t surveys;
    uint32_t branches;      /* of all homes */
    bool needs_survey;      /* rows have come, gone or changed since the last one */
    uint64_t lent_bytes;    /* in arrays that tiny types have had on trust since then */
    uint64_t last_newborns; /* between the two settles before that; a guess at the next */
    tw_map homes;           /* set key to home */
    tw_map census;          /* set key to the count and first index of its rows in shared homes */
    tw_home commons;
    TW_ARRAY(tw_cluster) clusters; /* longest first */
    tw_map cluster_hashes;         /* of their filters; a restore empties it */

    TW_ARRAY(tw_store *) stores;
    tw_map names;                                   /* name hash to store */
    const tkw_type *shortcut_types[TKW_SHORTCUTS_]; /* whose each of the front's is */
    uint64_t open_gates[TKW_GATES_ / 64];           /* see gate.h */
    bool begun;       /* it has been stepped, copied or loaded, so its set-up is over */
    bool has_pending; /* some shared watcher may have members to announce */
    bool has_local_pending;
    struct tw_throwaway *throwaways; /* of loops; see throwaway.h */

    uint32_t callbacks, hook_depth;             /* how many are running */
    uint32_t shared_callbacks, local_callbacks; /* see side.h */
    uint64_t other_work;   /* shared systems added and events posted, as so many spawns */
    tkw_entity own_change; /* what the running system does to this entity is no news to it */
    tw_teardown *teardown;
    const char *running;    /* the system whose callback this is */
    const tw_store *hooked; /* the component whose hook this is */
    tw_told_pair told_pair;
    bool transferring;       /* entities are departing or arriving */
    tw_map *owed_inits;      /* see hook.h */
    tkw_status step_failure; /* the first work that this step had to drop */

    tkw_allocator allocator;
    tkw_allocator stage_allocator; /* the same, behind a lock */
    tw_mutex allocator_lock;
    tw_pool page_pool, column_pool, home_pool;
    tw_blocks blocks;
    tw_depot depot;
    uint64_t spare_stores;                /* a bit for each store's index, modulo 64; see spare.h */
    uint64_t unused_marks[TW_PAGE_WORDS]; /* where changes that need no mark are marked */
    TW_ARRAY(tw_ranked) ranked;           /* scratch, with room for every page or every store */

    tkw_log *log;
    void *user;
    tkw_error *error;    /* takes the place of the log, outside callbacks */
    const char *subject; /* the call and the file that those messages begin with, or NULL */
    tw_mutex log_lock;
    tkw_status last_failure; /* outside batches, which have their own */
    bool logging, runaway_logged;
    uint32_t message_count;
    uint64_t messages[TW_MESSAGES_PER_STAGE]; /* hashes of those logged in this stage */

    struct tw_queue *(*entered_queue)(const tkw_world *world); /* in a stage; see queue.h */

    uint32_t between_steps; /* how many callbacks are running that may do anything but step */
    tkw_status *reloading;  /* during a tkw_reload, where its first failure is kept */

    const struct tw_module *const *modules; /* ends at NULL */
    uint32_t modules_with[TW_MOST_HOOKS];   /* see module.h */

    /* What each of the later folders keeps for itself. This one never follows them. */
    struct tw_state *state;
    struct tw_clocks *clocks;
    struct tw_schedule *schedule;
    struct tw_services *services;
    struct tw_relations *relations;
    struct tw_pairing *pairing; /* NULL until there is a relation */
    struct tw_prefabs *prefabs;
    struct tw_events *events;
    struct tw_actions *actions; /* NULL until they are used */
    struct tw_persist *persist;
    struct tw_identities *identities; /* NULL until they are used */
    struct tw_effects *effects;       /* NULL until they are used */
    struct tw_loop *loop;
};

/* A world of storage alone. The later layers add themselves in tkw_world_new. */
tkw_world *tw_world_create(const tkw_world_desc *desc);
void tw_world_release(tkw_world *world);

/* To be called when the records have moved or changed in number. */
static inline void tw_publish_records(tkw_world *world)
{
    world->front.records = world->records.at;
    world->front.record_count = world->records.count;
}

/* Changes whenever an entity may have stopped matching, or a value has moved. Unlike front.changes,
 * it is left alone by loops and gets. */
static inline uint64_t tw_contents_version(const tkw_world *world)
{
    return world->front.changes - world->cursor_changes;
}

/* Changes whenever a value may have come, gone or moved. Addresses that were found at one version
 * hold until the next. */
static inline uint64_t tw_addresses_version(const tkw_world *world)
{
    return tw_contents_version(world) - world->idle_changes;
}

static inline bool tw_is_local(tkw_entity entity)
{
    return entity.index - TW_FIRST_LOCAL < TKW_MAX_LOCAL_ENTITIES;
}

/* A number for an entity of either side, which is small if its place in its own range is. */
static inline uint32_t tw_interleaved(uint32_t index)
{
    return index < TW_FIRST_LOCAL ? 2 * index : 2 * (index - TW_FIRST_LOCAL) + 1;
}

/* The record at any index, or NULL if there is none. */
static inline const tw_record *tw_find_record(const tkw_world *world, uint32_t index)
{
    if (TW_LIKELY(index < world->records.count)) return &world->records.at[index];
    const tw_records *locals = &world->locals.records;
    return index - TW_FIRST_LOCAL < locals->count ? &locals->at[index - TW_FIRST_LOCAL] : NULL;
}

/* The record at an index that has one. */
static inline const tw_record *tw_record_at(const tkw_world *world, uint32_t index)
{
    return TW_LIKELY(index < TW_FIRST_LOCAL) ? &world->records.at[index]
                                             : &world->locals.records.at[index - TW_FIRST_LOCAL];
}

/* That of a live entity. */
static inline uint32_t tw_place_of(const tkw_world *world, uint32_t index)
{
    return tw_record_at(world, index)->place;
}

static inline bool tw_is_alive(const tkw_world *world, tkw_entity entity)
{
    const tw_record *record = tw_find_record(world, entity.index);
    return record && record->generation == entity.generation && !(record->place & TW_FREE);
}

static inline bool tw_same(tkw_entity a, tkw_entity b)
{
    return a.index == b.index && a.generation == b.generation;
}

/* The reverse of tkw_bits_of_. */
static inline tkw_entity tw_entity_of(uint64_t handle)
{
    return (tkw_entity){(uint32_t)handle, (uint32_t)(handle >> 32)};
}

static inline tkw_entity tw_handle(const tkw_world *world, uint32_t index)
{
    return (tkw_entity){index, tw_record_at(world, index)->generation};
}

/* The page and the row of a live entity. */
static inline tw_page *tw_page_of(const tkw_world *world, uint32_t index)
{
    return world->pages.at[tw_place_of(world, index) >> TW_ROW_BITS];
}

static inline uint32_t tw_row_of(const tkw_world *world, uint32_t index)
{
    return tw_place_of(world, index) & (TW_PAGE_ROWS - 1);
}

/* An entity's value in a store. NULL if it is dead or lacks it, or for a tag. To write it, see
 * tw_value_to_write. */
static inline const void *tw_value_of(const tkw_world *world, tkw_entity entity,
                                      const tw_store *store)
{
    if (!tw_is_alive(world, entity)) return NULL;
    const uint32_t place = tw_place_of(world, entity.index);
    const tw_column *column = tw_holding(store, place);
    return column ? tw_value_at(column, place % TW_PAGE_ROWS, store->size) : NULL;
}

static inline bool tw_has(const tkw_world *world, tkw_entity entity, const tw_store *store)
{
    return tw_is_alive(world, entity) && tw_holding(store, tw_place_of(world, entity.index));
}

static inline bool tw_is_disabled(const tkw_world *world, tkw_entity entity)
{
    return world->disabled->columns.count && tw_has(world, entity, world->disabled);
}

static inline bool tw_is_none(tkw_entity entity)
{
    return !entity.index && !entity.generation;
}

/* Has settling review a page, when its turn next comes. */
static inline void tw_ask_for_review(tkw_world *world, uint32_t page)
{
    if (tw_test(world->needs_review.at, page)) return;
    tw_set(world->needs_review.at, page);
    world->homes_changed = true;
    world->layout += world->clusters.count > 0;
}

/* The store of a descriptor that the world has seen before, or NULL. Another type may since have
 * come to the same address, so its size and its name must be the store's too. */
static inline tw_store *tw_known_store(const tkw_world *world, const tkw_type *type)
{
    const size_t index = tkw_shortcut_index_(type);
    tw_store *store = TW_LIKELY(world->shortcut_types[index] == type)
                          ? world->front.shortcuts[index].store
                          : tw_map_get(&world->addresses, (uintptr_t)type);
    if (!store || !type || store->type == type) return store;
    const char *name = type->name ? type->name : type->c_name;
    return store->size == type->size && name && strcmp(name, store->type->name) == 0 ? store : NULL;
}

/* The same for a macro's call, from the descriptor's key alone. False if that is not enough. */
TW_INLINE bool tw_keyed_store(const tkw_world *world, uint64_t key, const tkw_type *type,
                              tw_store **store)
{
    const size_t index = tkw_shortcut_index_(type);
    const tkw_shortcut_ *shortcut = &world->front.shortcuts[index];
    if (TW_UNLIKELY(shortcut->key != key)) {
        shortcut = &world->front.shortcuts[index ^ 1];
        if (shortcut->key != key) return false;
    }
    *store = shortcut->store;
    return true;
}

#endif
