/* Effects. None of this is simulation state, so a restore leaves it in place. */
#ifndef TW_EFFECTS_EFFECT_H
#define TW_EFFECTS_EFFECT_H

#include "world/module.h"

typedef struct tw_effect_listener {
    uint32_t id;
    tw_store *store;
    tkw_effect_listener_desc desc;
    char *name;                                /* its own copy, or NULL */
    struct tw_effect_listener *before, *after; /* among those of its type, in a ring */
} tw_effect_listener;

/* One effect, for one listener. It may outlive the listener. */
typedef struct tw_effect {
    struct tw_effect *previous, *next; /* in the one list that it is in */
    struct tw_effect *next_unheard;
    uint64_t id; /* zero until its step has ended */
    uint64_t step;
    uint64_t step_rank; /* in `past`: it rises by one with each step that has effects */
    tkw_entity entity;
    tw_store *store;
    void *value;     /* from the store's pool; NULL for a tag */
    void *converted; /* the same in the new type, while a reload changes that */
    uint32_t listener;
    bool from_set_up; /* it is older than every snapshot, so no replay emits it again */

    /* Scratch; see match.c. */
    uint64_t key, likeness;
    struct tw_effect *next_alike;
} tw_effect;

typedef struct tw_effect_list {
    tw_effect *first, *last;
} tw_effect_list;

/* What this folder keeps in a world. Each list is in order of steps, and then of emitting. */
typedef struct tw_effects {
    tw_map listeners;       /* by id */
    tw_map first_listeners; /* by the hash of the type's name */
    tw_map named_listeners; /* by the hash of the name */
    uint32_t last_listener;

    tw_effect_list fresh;     /* of the running step, or between steps of the next */
    tw_effect_list past;      /* of steps that have run, and are not confirmed */
    tw_effect_list rewound;   /* of steps that have been undone, and wait for their replay */
    tw_effect_list cancelled; /* these two wait only for their listeners to be told */
    tw_effect_list confirmed;
    tw_effect *unheard; /* a chain through `past` and `confirmed` */

    uint32_t fresh_count;
    tw_map alike; /* scratch, with room for each fresh effect */
    tw_pool pool;
    uint64_t last_id;
    uint64_t promised_steps;  /* as given to tkw_confirm_steps */
    uint64_t confirmed_steps; /* the effects of earlier steps than this are final */
    bool migrating;           /* a type is being changed, which restores the present moment */
} tw_effects;

/* Makes world->effects if need be. A failure is logged. */
tkw_status tw_need_effects(tkw_world *world, const char *call);

/* NULL if it has been removed. */
static inline tw_effect_listener *tw_listener_of(const tw_effects *effects, const tw_effect *effect)
{
    return tw_map_get(&effects->listeners, effect->listener);
}

void tw_effect_listeners_release(tkw_world *world);

/* `effect` is in no list. The second frees all of a list's, and empties it. */
void tw_effect_free(tkw_world *world, tw_effect *effect);
void tw_effects_free(tkw_world *world, tw_effect_list *list);

/* Takes out of `old` and frees each effect that `fresh` has again, which gets its id. */
void tw_match_effects(tkw_world *world, tw_effect_list *old, const tw_effect_list *fresh);

/* The hooks that follow the world through time. */
void tw_effects_step_ended(tkw_world *world);
void tw_effects_restored(tkw_world *world, const struct tkw_snapshot *image);
void tw_effects_replay_ended(tkw_world *world);
void tw_effects_loaded(tkw_world *world);

extern const tw_module tw_effect_module;

/* With NULL for `next`, it goes last. */
static inline void tw_effect_insert(tw_effect_list *list, tw_effect *effect, tw_effect *next)
{
    effect->next = next;
    effect->previous = next ? next->previous : list->last;
    *(effect->previous ? &effect->previous->next : &list->first) = effect;
    *(next ? &next->previous : &list->last) = effect;
}

/* Returns the effect, which may be NULL. */
static inline tw_effect *tw_effect_take(tw_effect_list *list, tw_effect *effect)
{
    if (!effect) return NULL;
    *(effect->previous ? &effect->previous->next : &list->first) = effect->next;
    *(effect->next ? &effect->next->previous : &list->last) = effect->previous;
    return effect;
}

#endif
