/* Watchers: telling a system when entities join and leave its query. */
#ifndef TW_WORLD_WATCH_H
#define TW_WORLD_WATCH_H

#include "world/hook.h"

/* A watcher's simulation state, which is a part. */
typedef struct tw_members {
    tw_words admitted; /* a bit for each member id: its leaving will be reported */
    tw_words early;    /* of those, the ones that are still to be announced */
    TW_ARRAY(tkw_entity)
    pending;        /* in order of joining; each is checked again when its turn comes */
    uint32_t count; /* of those admitted */
    uint32_t next;  /* the first of those that has not had its turn */
    bool rescan;    /* some joined that `pending` could not hold */
    uint64_t shape; /* a hash of the query and order that they were found by; not itself hashed */
    tw_tracker admitted_marks, early_marks;
} tw_members;

enum { TW_MEMBER_WORDS_PER_GROUP = 16 };

extern const struct tw_shared_part tw_members_part;

struct tw_watcher {
    const tw_filter *filter;
    tw_members *members;
    uint32_t order;       /* among the watchers that one change reaches, lower ones hear first */
    const bool *closed;   /* once this is true, it takes no new members */
    tw_teardown *leaving; /* the entities whose `left` is running */
    bool eager;           /* it admits members early, as they come to match */
    bool local;           /* its callbacks are */
    bool on_agenda;       /* it is among the world's announcers */
    bool lacked_memory;   /* that is why its members' .rescan was set */
    bool (*reserve)(tw_watcher *watcher, tkw_entity entity); /* the memory for `joined` */
    void (*joined)(tw_watcher *watcher, tkw_entity entity, bool was_early);
    void (*disabled)(tw_watcher *watcher, tkw_entity entity); /* it is an early member again */
    void (*left)(tw_watcher *watcher, tkw_entity entity, bool was_early);
};

/* A watcher knows an entity by a *member id*. For a shared one that is the entity's index. A local
 * one interleaves the two ranges of indices, so that its tables stay small. */
static inline uint32_t tw_member_id(const tw_watcher *watcher, uint32_t index)
{
    return TW_LIKELY(!watcher->local) ? index : tw_interleaved(index);
}

static inline uint32_t tw_member_index(const tw_watcher *watcher, uint32_t id)
{
    if (TW_LIKELY(!watcher->local)) return id;
    return id / 2 + (id % 2 ? TW_FIRST_LOCAL : 0);
}

static inline tkw_entity tw_member(const tkw_world *world, const tw_watcher *watcher, uint32_t id)
{
    return tw_handle(world, tw_member_index(watcher, id));
}

static inline void tw_set_admitted(const tw_watcher *watcher, uint32_t entity, bool admitted)
{
    const uint32_t id = tw_member_id(watcher, entity);
    (admitted ? tw_set : tw_clear)(watcher->members->admitted.at, id);
    tw_mark_group(&watcher->members->admitted_marks, id / 64 / TW_MEMBER_WORDS_PER_GROUP);
}

static inline void tw_set_early(const tw_watcher *watcher, uint32_t entity, bool early)
{
    const uint32_t id = tw_member_id(watcher, entity);
    (early ? tw_set : tw_clear)(watcher->members->early.at, id);
    tw_mark_group(&watcher->members->early_marks, id / 64 / TW_MEMBER_WORDS_PER_GROUP);
}

/* The entities that match already become pending. False if memory runs out. */
bool tw_watch_start(tkw_world *world, tw_watcher *watcher);

/* Calls nothing. It is harmless if the watcher has not started. */
void tw_watch_stop(tkw_world *world, tw_watcher *watcher);

static inline bool tw_has_id(const tw_words *bits, uint32_t id)
{
    return id / 64 < bits->count && tw_test(bits->at, id);
}

static inline bool tw_is_admitted(const tw_watcher *watcher, uint32_t entity)
{
    return tw_has_id(&watcher->members->admitted, tw_member_id(watcher, entity));
}

static inline bool tw_is_early(const tw_watcher *watcher, uint32_t entity)
{
    return tw_has_id(&watcher->members->early, tw_member_id(watcher, entity));
}

static inline bool tw_is_announced(const tw_watcher *watcher, uint32_t entity)
{
    return tw_is_admitted(watcher, entity) && !tw_is_early(watcher, entity);
}

/* Whether a live entity matches the watcher's filter, and is not in the middle of leaving it. */
bool tw_watch_may_admit(const tkw_world *world, const tw_watcher *watcher, tkw_entity entity);

/* Makes sure of the memory for admitting one entity. */
bool tw_reserve_member(tkw_world *world, tw_watcher *watcher, tkw_entity entity);

/* Announces one pending member ahead of the rest. If memory runs out, it stays pending. */
void tw_announce_now(tkw_world *world, tw_watcher *watcher, tkw_entity entity);

/* Admits a pending member ahead of its announcement. False if memory runs out. */
bool tw_admit_early(tkw_world *world, tw_watcher *watcher, tkw_entity entity);

/* Admits every pending member early. False if memory runs out. */
bool tw_admit_pending(tkw_world *world, tw_watcher *watcher);

/* Has every member leave. */
void tw_dismiss_all(tkw_world *world, tw_watcher *watcher);

static inline bool tw_has_pending(const tw_members *members)
{
    return members->next < members->pending.count || members->rescan;
}

/* Gives a watcher a turn to announce its members. */
void tw_note_announcer(tkw_world *world, tw_watcher *watcher);

/* The next watcher of one side, in this round, that may have members to announce. NULL ends the
 * round. */
tw_watcher *tw_next_announcer(tkw_world *world, bool local);

/* For a restore: has a member leave, or makes an entity pending if it matches and is not announced.
 */
void tw_watch_dismiss(tkw_world *world, tw_watcher *watcher, tkw_entity entity);
void tw_watch_offer(tkw_world *world, tw_watcher *watcher, tkw_entity entity);

/* Announces the members that are pending now. Those that the
 * callbacks make pending are left. False if memory ran out, in which case the rest stay pending. */
bool tw_announce(tkw_world *world, tw_watcher *watcher, const tw_rounds *rounds);

/* What changes must report. The callbacks that these run may destroy the entity. */
void tw_watch_spawned(tkw_world *world, tkw_entity entity);
void tw_watch_changed(tkw_world *world, tkw_entity entity, const tw_store *store);
void tw_watch_removing(tkw_world *world, tkw_entity entity, const tw_store *store);
void tw_watch_disabling(tkw_world *world, tkw_entity entity); /* or enabling */
void tw_watch_destroying(tkw_world *world, tkw_entity entity);

#endif
