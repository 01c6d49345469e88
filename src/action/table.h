/* The table of actions, which is all of their simulation state: trees of actions, and for each
 * clock what waits on it. Nothing here changes the world. */
#ifndef TW_ACTION_TABLE_H
#define TW_ACTION_TABLE_H

#include <tickwork/action.h>

#include "state/part.h"
#include "time/clock.h"
#include "time/wheel.h"

/* The first thing in a repeat. What is in it never runs, but is copied for each round. */
enum { TW_PATTERN = TKW_ACTION_DESTROY + 1 };

enum {
    TW_BLOCKING = 1,
    TW_PAUSED_ITSELF = 2,
    TW_KEEP_OPEN = 4,
    TW_ANY_TARGET = 8,
    TW_ATTACH = 16,
    TW_OPTIONS = 31,
};

/* What an action is to do. Names are held as their hashes, and zero is none. */
typedef struct tw_spec {
    uint8_t kind, options, way, ease;
    uint32_t lanes;
    uint32_t track;
    tkw_time span; /* of a wait or a tween. In a call, the time since its last update; in a repeat,
                      the moment at which its round began */
    int64_t left;  /* of time, steps or rounds, as of the action's .moment */
    tkw_entity target;   /* none: the owner */
    uint64_t type, name; /* a tween's name is its field */
    uint64_t label, listener;
    union {
        struct {
            double from, to; /* the second is also .by */
        };
        tkw_action other;
    };
    void *value;
    tw_definition
        *definition; /* of the value, which holds it, since a snapshot can outlive its world */
} tw_spec;

typedef enum tw_stage_of_life {
    TW_UNUSED,
    TW_UNSTARTED,
    TW_GOING,
    TW_HALTED,
    TW_ENDING, /* its last callbacks are running, or are still to */
    TW_GONE,   /* it is only kept for a callback that holds its value */
} tw_stage_of_life;

/* Where an action is to be found by what it waits for. */
typedef enum tw_wait {
    TW_NOWHERE,
    TW_ON_WHEEL, /* until .moment + .left */
    TW_BY_KEY,   /* for a step, an event or another action */
    TW_POLLED,   /* until the end of a step */
    TW_PARKED,   /* it could not go on at .moment, and will do so in the next step of its clock */
} tw_wait;

typedef enum tw_fate { TW_UNDECIDED, TW_COMPLETES, TW_IS_CANCELLED } tw_fate;

/* Each action can be in one circular list of each sort. */
typedef enum tw_ring { TW_WAITING, TW_MARKED } tw_ring;

typedef struct tw_act {
    tw_spec spec;
    tkw_entity owner;
    tkw_time moment; /* when it was last armed; in a wait for steps, its track's .steps then */
    uint64_t order;  /* of that arming */
    tkw_time shown;  /* see tw_last_moved; it never shows */
    uint64_t rank;   /* among the actions of its list; see rank.h. It never shows */
    tkw_action root; /* of the chain that made it, while it has a depth; see runaway.h */
    uint32_t generation;
    uint32_t list, first, last, previous, next; /* `next` also links the free ones */
    struct {
        uint32_t previous, next;
    } rings[2];
    struct {
        uint32_t previous; /* for a first child, its parent */
        uint32_t next, child;
    } heap;           /* of the owner's actions with its label; see label.h. It never shows */
    uint32_t blocked; /* the lanes that earlier actions of its list hold up */
    uint32_t tween;   /* its place among its track's, while it has one */
    uint32_t turn;    /* the last in which it was made or did something */
    uint8_t life, wait, fate;
    uint8_t told, pins;
    uint8_t depth;    /* see runaway.h; it holds only for that turn */
    bool dormant : 1; /* it is a pattern, or in one */
    bool begun : 1;   /* its type's `finish` is owed a call */
    bool changed : 1; /* it wrote its field as it ended */
} tw_act;

/* What the loop over running tweens reads. */
typedef struct tw_tween {
    void *address;
    tkw_time began;
    double rate, from, change;
    uint32_t act; /* zero: a hole */
    uint32_t
        shape; /* its ease, and above that the kind of its field; zero while it is not placed */
} tw_tween;

/* How a tween's address is found. Like that, it is a cache, which a restore clears. */
typedef struct tw_binding {
    const tw_store *store;
    tkw_entity entity;
    uint32_t offset, kind;
    const void *address; /* the tween's, so that one which has not moved is left unread */
} tw_binding;

/* What waits on one clock. */
typedef struct tw_track {
    uint64_t clock;           /* the hash of its name */
    int64_t steps;            /* since some action began to wait for steps when none did */
    uint32_t polled, resting; /* rings: for the end of this step, and of the next */
    uint32_t parked;
    uint32_t counting; /* how many wait for steps */
    uint32_t holes;
    uint32_t incoming;         /* scratch: the armed actions that a restore brings */
    uint32_t placed;           /* how many tweens have their addresses, */
    uint64_t placed_at;        /* as of this count of the world's changes */
    TW_ARRAY(tw_tween) tweens; /* in order of arming */
    TW_ARRAY(tw_binding) bindings;
    tw_wheel wheel;
} tw_track;

/* Index zero is never used. The order of the tracks, the layout of the waits and `turn` never show.
 */
typedef struct tw_table {
    TW_ARRAY(tw_act) acts;
    TW_ARRAY(tw_track) tracks;
    tw_map clocks; /* a clock's name hash to the index of its track, for all but the first */
    tw_map labels; /* see label.h */
    tw_map keys;   /* to a ring */
    uint64_t orders;
    uint32_t free_index, free_count;
    uint32_t world_list;
    uint32_t marked,
        queued; /* rings of those to look at again; the first goes ahead of the second */
    uint32_t turn;
    tw_blocks values;
    tw_tracker marks, free_marks; /* see kept.h */

    /* Scratch, for a restore. */
    TW_ARRAY(tw_held_value) incoming; /* copies of the values that it brings */
    TW_ARRAY(tw_ranked) ranked;
} tw_table;

enum { TW_ACTS_PER_GROUP = 8, TW_FREE_SLOTS_PER_GROUP = 64 };

extern const tw_shared_part tw_table_part;

/* The pointer holds until an action is added, and so not across a callback. It marks the action as
 * changed, so what only reads many, or may run in a batch, uses the second. */
static inline tw_act *tw_at(const tw_table *table, uint32_t index)
{
    tw_mark_group(&table->marks, index / TW_ACTS_PER_GROUP);
    tw_mark_group(&table->free_marks, index / TW_FREE_SLOTS_PER_GROUP);
    return &table->acts.at[index];
}

static inline const tw_act *tw_see(const tw_table *table, uint32_t index)
{
    return &table->acts.at[index];
}

static inline tw_track *tw_track_of(const tw_table *table, const tw_act *act)
{
    return &table->tracks.at[act->spec.track];
}

static inline tkw_action tw_action_at(const tw_table *table, uint32_t index)
{
    return (tkw_action){index, index ? tw_see(table, index)->generation : 0};
}

/* NULL once its last callback has returned. */
static inline const tw_act *tw_act_of(const tw_table *table, tkw_action action)
{
    if (!action.index || action.index >= table->acts.count) return NULL;
    const tw_act *act = tw_see(table, action.index);
    return act->generation == action.generation && act->life ? act : NULL;
}

static inline bool tw_lives(const tw_table *table, tkw_action action)
{
    const tw_act *act = tw_act_of(table, action);
    return act && act->life < TW_ENDING;
}

static inline bool tw_is_list(unsigned kind)
{
    return kind >= TKW_ACTION_SERIAL && kind <= TKW_ACTION_REPEAT;
}

static inline tkw_entity tw_target(const tw_act *act)
{
    return act->spec.target.index ? act->spec.target : act->owner;
}

/* The first in a list, past a repeat's pattern. */
static inline uint32_t tw_first_in(const tw_table *table, const tw_act *list)
{
    return list->spec.kind == TKW_ACTION_REPEAT && list->first &&
                   tw_see(table, list->first)->spec.kind == TW_PATTERN
               ? tw_see(table, list->first)->next
               : list->first;
}

/* The next after `index` in a walk of all that is under `top`, lists first. */
uint32_t tw_walk_on(const tw_table *table, uint32_t index, uint32_t top);

/* False if the clock has no track. */
static inline bool tw_find_track(const tw_table *table, uint64_t clock, uint32_t *track)
{
    *track = 0;
    if (table->tracks.count && table->tracks.at[0].clock == clock) return true;
    const tw_slot *slot = tw_map_find(&table->clocks, clock);
    if (slot) *track = slot->pair[0];
    return slot != NULL;
}

/* The track for a clock, which is added if need be. False if memory runs out. */
bool tw_need_track(tw_table *table, const tkw_allocator *allocator, uint64_t clock,
                   uint32_t *track);

/* Taking an action needs the room, and leaves it in no list. One
 * that is given back has left its list, and waits for nothing. */
bool tw_reserve_acts(tw_table *table, const tkw_allocator *allocator, size_t count);
uint32_t tw_take_act(const tkw_world *world, tw_table *table, const tw_spec *spec,
                     tkw_entity owner);
void tw_give_act(tw_table *table, const tkw_allocator *allocator, uint32_t index);

/* Replaces the value that a spec points to, if there is one, by a copy that the table owns. */
tkw_status tw_own_value(tw_table *table, const tkw_allocator *allocator, tw_spec *spec);
void tw_drop_value(tw_table *table, const tkw_allocator *allocator, tw_spec *spec);
void tw_drop_values(tw_table *table, const tkw_allocator *allocator);
tw_pool *tw_value_pool(tw_table *table, const tkw_type *type);

/* `head` is zero for an empty ring. The third empties `from` into the front of `head`. */
void tw_ring_push(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t index);
void tw_ring_remove(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t index);
void tw_ring_splice(const tw_table *table, tw_ring ring, uint32_t *head, uint32_t *from);

/* Has an action looked at again. One that may have to stop goes first, so that nothing in it
 * starts.
 */
void tw_mark(tw_table *table, uint32_t index);
void tw_mark_first(tw_table *table, uint32_t index);
void tw_unmark(tw_table *table, uint32_t index);

/* These keep .blocked right, and mark the actions that it frees or holds up. `previous` is zero for
 * the front. The third is for when an action has become blocking, or is so no more. */
void tw_enlist(tw_table *table, uint32_t list, uint32_t previous, uint32_t index);
void tw_delist(tw_table *table, uint32_t index);
void tw_pass_on_blocks(tw_table *table, uint32_t list, uint32_t previous);

/* Works out .dormant and .blocked for an action that has been linked into a list. */
void tw_inherit(const tw_table *table, uint32_t index);

#endif
