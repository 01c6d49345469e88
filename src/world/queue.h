/* The queues that hold a batch's changes until its stage ends. Each thread has its own. */
#ifndef TW_WORLD_QUEUE_H
#define TW_WORLD_QUEUE_H

#include "world/world.h"

typedef enum tw_operation {
    TW_SPAWN,
    TW_DESTROY,
    TW_SET,
    TW_ADD,
    TW_REMOVE,
    TW_TOUCH,
    TW_CALL,
    TW_EMIT,
    TW_PAIR,
    TW_NOTE,
    TW_MAKE,
    TW_ARGUMENT,
    TW_MADE
} tw_operation;

/* Heads the commands of one batch. */
typedef struct tw_segment {
    _Alignas(8) uint64_t rank; /* segments apply in this order */
    void *owner;               /* the system */
    uint32_t size;             /* in bytes, with this header */
} tw_segment;

/* The last command, for as long as more entities can be added to it; see series.h. */
typedef struct tw_series {
    const tw_store *store;
    tw_operation operation; /* that a call must have to go on with it. TW_SPAWN: none can */
    uint32_t value_size;    /* of each entity's own value */
    uint32_t next_place;    /* that would lengthen the last run */
    uint32_t start, run;    /* the offsets of the command, or zero for none, and of that run */
} tw_series;

/* See queued_type.h. */
typedef struct tw_queued_type {
    tw_definition *definition;
    const tkw_type *original; /* the address that it had in this stage, or NULL; never followed */
} tw_queued_type;

typedef struct tw_queue {
    tkw_world *world;
    struct tw_queue *outer; /* the queue of the batch, in another world, that stepped this one */
    tw_bytes bytes;
    uint32_t segments;
    bool owns; /* some of its values may own memory */

    /* The batch that is running. */
    bool logging;     /* the log callback is running, and may only look */
    bool open;        /* it has a segment */
    uint32_t segment; /* whose offset this is */
    tw_series series;
    uint64_t rank;
    void *owner;
    const char *system;
    const tw_filter *looks_up;
    bool serial;
    tkw_status last_failure;
    struct tw_throwaway *throwaways; /* see throwaway.h */
    const tw_store *mark;            /* what the members that it runs on have, if it has .changed */

    TW_ARRAY(tw_queued_type) types;
} tw_queue;

/* Batches use the world's own address, so it is the thread that tells whose call this is. */
extern _Thread_local tw_queue *tw_innermost_queue;

/* Makes a queue the one that this thread's calls on its world go to, and undoes that. */
void tw_queue_enter(tw_queue *queue);
void tw_queue_leave(const tw_queue *queue);

/* The queue that this thread has entered through this copy of the library, or NULL. A host and its
 * plugins may each have a copy, with a tw_innermost_queue of its own. So the copy that runs a stage
 * leaves this function in the world, for the others. */
tw_queue *tw_entered_queue(const tkw_world *world);

/* This thread's queue in a world, or NULL. The second logs why there is none. */
tw_queue *tw_current_queue(const tkw_world *world);
tw_queue *tw_own_queue(tkw_world *world, const char *call);

/* Ends a batch that has queued something. */
void tw_queue_close(tw_queue *queue);

/* A provisional handle's index says where its spawn lies in the segment. Its generation is a check
 * on the batch and the step. */
static inline bool tw_is_provisional(tkw_entity entity)
{
    return entity.index >= TW_FREE && !tw_is_local(entity);
}

tkw_entity tw_queue_spawn(tkw_world *world);
tkw_status tw_queue_change(tkw_world *world, tw_operation operation, tkw_entity entity,
                           const tkw_type *type, const void *value);

/* Queues any other change. `entity` may be no entity, and `type` and `value` NULL. The call is
 * dropped if the entity has died, and gets real handles in place of provisional ones. */
typedef tkw_status tw_queued_call(tkw_world *world, tkw_entity entity, const tkw_type *type,
                                  const void *value, int64_t extra);
tkw_status tw_queue_call(tkw_world *world, const char *name, tw_queued_call *call,
                         tkw_entity entity, const tkw_type *type, const void *value, int64_t extra);

/* Queues a call that changes no entity. So it is made even if the entity is dead, and its value may
 * own memory. */
tkw_status tw_queue_effect(tkw_world *world, tw_queued_call *call, tkw_entity entity,
                           const tw_store *store, const void *value);

/* Queues a call on a pair. It gets the target's bits as `extra`, and is dropped if either entity
 * has died. Its value may own memory. */
tkw_status tw_queue_pair(tkw_world *world, const char *name, tw_queued_call *call,
                         tkw_entity source, tkw_entity target, const tkw_type *type,
                         const void *value);

/* Queues a call that makes desc->count entities, with copies of the name and the values. It gives
 * provisional handles for them. */
typedef tkw_status tw_maker(tkw_world *world, const tkw_instance_desc *desc);
tkw_status tw_queue_make(tkw_world *world, const char *call, tw_maker *make,
                         const tkw_instance_desc *desc);

/* Queues bytes for the caller of tw_segment_apply. */
void tw_queue_note(tw_queue *queue, const void *note, size_t size);

/* For taking back the commands of a call that fails half way, or all that were not applied. */
typedef struct tw_queue_mark {
    uint32_t used, segments;
    bool open;
} tw_queue_mark;

tw_queue_mark tw_queue_position(tw_queue *queue);
void tw_queue_rewind(tw_queue *queue, tw_queue_mark mark);

static inline bool tw_looks_up(const tw_queue *queue, const tw_store *store)
{
    for (uint32_t term = 0; term < queue->looks_up->none_end; term++)
        if (queue->looks_up->terms[term] == store) return true;
    return false;
}

/* Whether the running batch may get a type, whose store may be NULL. Logs it if not. */
bool tw_may_look_up(tkw_world *world, const char *call, const tkw_type *type,
                    const tw_store *store);

/* Lists the queue's segments at the end of `list`, which has room. */
void tw_queue_list(tw_queue *queue, tw_ranked *list, uint32_t *count);

/* Applies a batch's commands. Returns its note, or NULL. */
const void *tw_segment_apply(tkw_world *world, tw_segment *segment);

#endif
