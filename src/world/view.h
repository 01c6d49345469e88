/* Ordered views: a watcher's members, sorted by a key. */
#ifndef TW_WORLD_VIEW_H
#define TW_WORLD_VIEW_H

#include "world/filter.h"
#include "world/watch.h"

typedef struct tw_rank {
    uint64_t key; /* a number that sorts as the key does, or a hash where that takes a comparison */
    uint64_t joined; /* zero if it is no member */
} tw_rank;

/* A member in the list. Most comparisons need no more than this. */
typedef struct tw_listed {
    uint32_t index;     /* its member id, as are all the indices here */
    uint32_t rough_key; /* where two differ, the lower comes first */
} tw_listed;

/* A part. Only the order of joining is simulation state; the rest follows from that and the keys.
 */
typedef struct tw_view_state {
    uint64_t joins;
    TW_ARRAY(tw_rank) ranks; /* by entity index */
    tw_words stale; /* by entity index: its place in the list is wrong, or should not exist */
    TW_ARRAY(tw_listed) list;
    tw_tracker marks;
} tw_view_state;

enum { TW_RANKS_PER_GROUP = 32 };

extern const struct tw_shared_part tw_view_part;

/* Says when an entity joined, or with zero that it has left. */
static inline void tw_set_joined(const tw_view_state *state, uint32_t entity, uint64_t joined)
{
    state->ranks.at[entity].joined = joined;
    tw_set(state->stale.at, entity);
    tw_mark_group(&state->marks, entity / TW_RANKS_PER_GROUP);
}

typedef struct tw_view {
    tw_view_state *state;
    tw_watcher *watcher;
    const tw_store *store;
    const tkw_field *field; /* NULL with `compare` */
    bool descending;
    int (*compare)(const void *a, const void *b, void *user);
    void *user;
    TW_ARRAY(tw_listed) scratch;
    uint64_t sorts; /* how often the list has changed */
    bool held;      /* its system is going through it, so it must not change */
} tw_view;

/* Whether a field, which may be NULL, can be a view's key. */
bool tw_is_sortable(const tkw_field *field);

/* For the watcher's callbacks. The first is false if memory runs out. */
bool tw_view_admit(tkw_world *world, tw_view *view, tkw_entity entity);
void tw_view_dismiss(const tw_view *view, tkw_entity entity);

/* Sorts what has changed. If memory runs out, that is logged, and the list must not be used. */
bool tw_view_sort(tkw_world *world, tw_view *view);

/* Sorts unless the view is held, and begins a loop. */
tkw_iter tw_view_iterate(tkw_world *world, tw_view *view);

enum { TW_VIEW_BLOCK = 32 };

/* Gives the handles of up to TW_VIEW_BLOCK members from `at` in the list, and fetches their values.
 * It stops at the first that has left, is disabled or has not been announced, and returns how many
 * it gave. They stay as they are until the world's `changes` rises. */
uint32_t tw_view_block(const tkw_world *world, const tw_view *view, uint32_t at,
                       tkw_entity entities[TW_VIEW_BLOCK]);

/* The list's order is not memory's, so a loop fetches records, and then values, ahead of itself. */
TW_INLINE void tw_view_fetch(const tkw_world *world, const tw_view *view, uint32_t at)
{
    enum { RECORDS_AHEAD = 16, VALUES_AHEAD = 8 };
    if (view->state->list.count - at <= RECORDS_AHEAD || view->watcher->local) return;
    const tw_listed *list = view->state->list.at + at;
    TW_PREFETCH(&world->records.at[list[RECORDS_AHEAD].index]);
    tw_fetch_values(view->watcher->filter, world->records.at[list[VALUES_AHEAD].index].place);
}

/* The next member from *at in the list. One that is stale has left since it was sorted. */
TW_INLINE bool tw_view_next(const tkw_world *world, const tw_view *view, uint32_t *at,
                            tkw_entity *entity)
{
    const tw_view_state *state = view->state;
    while (*at < state->list.count) {
        tw_view_fetch(world, view, *at);
        const uint32_t id = state->list.at[(*at)++].index;
        if (tw_test(state->stale.at, id)) continue;
        *entity = tw_member(world, view->watcher, id);
        if (!tw_is_disabled(world, *entity)) return true;
    }
    return false;
}

#endif
