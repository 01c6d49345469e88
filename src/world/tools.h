/* What the core exports for the inspector. None of it is API. Those that list do so as in
 * reflect.h. */
#ifndef TW_WORLD_TOOLS_H
#define TW_WORLD_TOOLS_H

#include <tickwork/tickwork.h>

typedef struct tw_turn {
    tkw_time slept; /* how far a loop that waits for the next thing due is ahead of the world */
    bool stopping;  /* the loop will go on or end, whatever the pace */
} tw_turn;

/* Attends to a world between its steps, and sets its pace. The callbacks run on the world's thread.
 * Like those of tkw_after_step, they may change and restore the world, but not step or free it. */
typedef struct tw_supervisor {
    /* Before each step, and after tkw_ask_attention_. */
    tkw_pace (*attend)(void *user, tw_turn turn);
    void (*stepped)(void *user, uint64_t nanoseconds); /* zero unless the systems are timed */
    void (*reloading)(void *user);                     /* it must free its snapshots now */
    void (*dismissed)(void *user);                     /* by tkw_supervise_ or tkw_world_free */
    void *user;
} tw_supervisor;

/* A world has at most one. NULL dismisses it. Refused inside a callback. */
TKW_API tkw_status tkw_supervise_(tkw_world *world, const char *call,
                                  const tw_supervisor *supervisor);

/* Its .user, or NULL if there is none. */
TKW_API void *tkw_supervisor_(const tkw_world *world);

/* Has a loop that is asleep or held call `attend`, with no step. Any thread may call it. */
TKW_API void tkw_ask_attention_(tkw_world *world);

/* Times the systems, whatever tkw_set_profiling has been told. */
TKW_API void tkw_time_systems_(tkw_world *world, bool on);

/* The rest is for a supervisor's callbacks. */

/* tkw_history_keep, for a history that only the supervisor sees. If the program keeps one of its
 * own, that is left alone. */
TKW_API tkw_status tkw_history_lend_(tkw_world *world, int steps);
TKW_API bool tkw_history_is_programs_(const tkw_world *world);

/* Restores a snapshot, and keeps the history, which reached `back` when that was taken. */
TKW_API tkw_status tkw_rewind_to_(tkw_world *world, const tkw_snapshot *snapshot, int back);

/* The bytes that a snapshot takes now, which it finds by taking one. Zero on failure. */
TKW_API size_t tkw_snapshot_measure_(tkw_world *world);

/* What tkw_trace_save would write. */
TKW_API bool tkw_tracing_(const tkw_world *world);
TKW_API tkw_status tkw_trace_write_(tkw_world *world, tkw_buffer *buffer);

/* Phases and systems come in the order in which they run. */
TKW_API size_t tkw_world_phases_(const tkw_world *world, const char **names, size_t most);
TKW_API size_t tkw_world_systems_(tkw_world *world, tkw_system *systems, size_t most);

/* Every entity's own list of actions, and the world's. */
TKW_API size_t tkw_world_actions_(const tkw_world *world, tkw_action *lists, size_t most);

/* One past the highest index that has been used, and the live entity at an index, if any. */
TKW_API uint32_t tkw_index_end_(const tkw_world *world);
TKW_API tkw_entity tkw_entity_at_(const tkw_world *world, uint32_t index);

/* The hidden component that named entities have, or NULL if none has had a name. */
TKW_API const tkw_type *tkw_name_type_(const tkw_world *world);

typedef struct tw_system_info {
    const char *name, *phase, *clock;
    const char *kind; /* "update", "each", "batch", "delayed", or with none of those "reactive" */
    tkw_query query;  /* with what .reads, .writes and .order_by add to it */
    tkw_types writes; /* of a batch system */
    tkw_system stage; /* the first system of a batch system's stage */
    tkw_time interval;
    bool passive;
    bool every_step; /* as things stand, it wants to run at every step */
    tkw_time wakes;  /* until its next interval, countdown or deadline, or TKW_NEVER */
} tw_system_info;

/* For one that tkw_world_systems_ has just listed. */
TKW_API tw_system_info tkw_system_get_(tkw_world *world, tkw_system system);

/* A member's deadline, or a timer. */
typedef struct tw_due {
    tkw_time left; /* on its clock. Zero if it is overdue */
    bool paused, is_timer;
    uint32_t entity;  /* the index of the member, or of the timer's owner */
    const char *name; /* the system's, or the timer's callback's */
    const char *clock;
    tkw_time period; /* of a timer that repeats */
} tw_due;

/* Visits those with at most `within` left, in no particular order, and spends little time on the
 * rest. `visit` may only look. */
typedef void tw_due_visit(const tw_due *due, void *user);
TKW_API void tkw_visit_due_(tkw_world *world, tkw_time within, tw_due_visit *visit, void *user);

typedef struct tw_footprint {
    size_t count;    /* of the entities that have it, disabled ones too */
    size_t used;     /* bytes in their values */
    size_t reserved; /* those, with empty rows and bitsets, but not what the values own */
} tw_footprint;

/* The memory of a component or a tag, or with NULL of the entities themselves. */
TKW_API tw_footprint tkw_footprint_(tkw_world *world, const tkw_type *type);

#endif
