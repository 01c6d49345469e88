/* For tools that watch and steer a running world, as the inspector does. See docs/modules.md.
 *
 * Those that list return how many things there are, and write the first `most` of them.
 */
#ifndef TICKWORK_TOOLS_H
#define TICKWORK_TOOLS_H

#include <tickwork/action.h>
#include <tickwork/loop.h>
#include <tickwork/snapshot.h>
#include <tickwork/system.h>

/* What a supervisor is told before a step. */
typedef struct tkw_turn {
    /* How far a loop that waits for the next thing due is ahead of the world. TKW_NEVER in
     * tkw_fast_forward, which obeys a pause but no other speed. */
    tkw_time slept;
    bool stopping; /* the loop will go on or end, whatever the pace */
} tkw_turn;

/* Attends to a world between its steps, and sets its pace. The callbacks run on the world's thread.
 * Like those of tkw_after_step, they may change and restore the world, but not step or free it. All
 * but `attend` may be NULL. */
typedef struct tkw_supervisor {
    /* Before each step, and after tkw_ask_attention. While the pace is zero, the step waits. */
    tkw_pace (*attend)(void *user, tkw_turn turn);
    void (*stepped)(void *user, uint64_t nanoseconds); /* zero unless the systems are timed */
    void (*reloading)(void *user);                     /* it must free its snapshots now */
    void (*dismissed)(void *user);                     /* by tkw_supervise or tkw_world_free */
    void *user;
} tkw_supervisor;

/* Gives a world its one supervisor, or with NULL dismisses it. `call` names the tool's own
 * function, for messages. Inside any callback, and in a batch: refused. */
TKW_API tkw_status tkw_supervise(tkw_world *world, const char *call,
                                 const tkw_supervisor *supervisor);

/* The supervisor, or zeros if there is none. In a batch: allowed. */
TKW_API tkw_supervisor tkw_supervisor_get(const tkw_world *world);

/* Has a loop that is asleep or held call `attend`, with no step. Any thread may call it. In a
 * batch: allowed. */
TKW_API void tkw_ask_attention(tkw_world *world);

/* Times the systems for the supervisor, whatever tkw_set_profiling has been told. In a batch:
 * refused. */
TKW_API void tkw_time_systems(tkw_world *world, bool on);

/* tkw_history_keep and tkw_history_limit, for a history that only the supervisor's callbacks see,
 * so that the program acts alike whether or not it is watched. One that the program keeps is left
 * alone. Inside a system or a hook, and in a batch: refused. */
TKW_API tkw_status tkw_history_lend(tkw_world *world, int steps, size_t bytes);

/* Restores a snapshot, and keeps the history, whose .back was `back` when the snapshot was taken.
 * It brings a tool that has gone into the past back to the present. Inside a system or a hook, and
 * in a batch: refused. */
TKW_API tkw_status tkw_rewind_to(tkw_world *world, const tkw_snapshot *snapshot, int back);

/* Has the history's snapshot of the last step hold the world as it is now, after a tool has edited
 * it. It does nothing if the history lacks that step. Inside a system or a hook, and in a batch:
 * refused. */
TKW_API tkw_status tkw_history_amend(tkw_world *world);

/* Whether an entity was alive when a snapshot was taken. False for NULL. In a batch: allowed. */
TKW_API bool tkw_snapshot_alive(const tkw_snapshot *snapshot, tkw_entity entity);

/* Hears from tkw_replay_step that a system has had its turn. `system` is NULL after callbacks that
 * are no system's, such as timers and actions. It may only look at what is shared. */
typedef void tkw_turn_visit(const char *system, void *user);

/* Takes a step as a replay, to see which system does what. The history does not keep the step, and
 * it causes no effects and no tkw_after_step calls, so restore the world afterwards. Inside a
 * system or a hook, and in a batch: refused. */
TKW_API tkw_status tkw_replay_step(tkw_world *world, tkw_time delta, tkw_turn_visit *visit,
                                   void *user);

/* Something that a world keeps outside its entities: a service, a system's state, or any other
 * part. docs/formats.md has the names. A service with a .resource is "tkw.resource/TYPE". */
typedef struct tkw_part_info {
    const char *name;
    const tkw_type *type; /* if it is one described value; otherwise NULL */
    const void *value;    /* that value, or the bytes that a save would hold */
    size_t size;          /* of those */
    bool local, resource;
} tkw_part_info;

/* Gets one part from tkw_visit_parts. The view holds for the call. */
typedef void tkw_part_visit(const tkw_part_info *part, void *user);

/* Visits the part called `name`, if there is one: the world's, or with a snapshot as it was then.
 * With no name it visits all of the world's, and those that have no type get no .value, and the
 * .size of their state alone. Nor does a local one with .write get any. It fails only for want of
 * memory. Inside a system or a hook, and in a batch: refused. */
TKW_API tkw_status tkw_visit_parts(tkw_world *world, const tkw_snapshot *snapshot, const char *name,
                                   tkw_part_visit *visit, void *user);

/* Replaces the value of a part that has a type, with a copy of `value`. Its address stays the same.
 * Any other name is TKW_ERROR_NAME. Inside a system or a hook, and in a batch: refused. */
TKW_API tkw_status tkw_part_set(tkw_world *world, const char *name, const void *value);

/* Whether a trace is being recorded. In a batch: allowed. */
TKW_API bool tkw_tracing(const tkw_world *world);

/* Puts what tkw_trace_save would write into a buffer. In a batch: refused. */
TKW_API tkw_status tkw_trace_write(tkw_world *world, tkw_buffer *buffer);

/* Lists the phases' names, in the order in which they run. Writes up to `most`, which hold until
 * the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_world_phases(const tkw_world *world, const char **names, size_t most);

/* Lists the systems, in the order in which they run. Writes up to `most`, and returns how many
 * there are. In a batch: allowed. */
TKW_API size_t tkw_world_systems(tkw_world *world, tkw_system *systems, size_t most);

/* Lists every entity's own list of actions, and the world's. Writes up to `most`, and returns how
 * many there are. In a batch: allowed. */
TKW_API size_t tkw_world_actions(const tkw_world *world, tkw_action *lists, size_t most);

/* One past the highest index that an entity has had. In a batch: allowed. */
TKW_API uint32_t tkw_index_end(const tkw_world *world);

/* The live entity with an index, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_entity_at(const tkw_world *world, uint32_t index);

/* The hidden component that named entities have, for a query. NULL if none has had a name. In a
 * batch: allowed. */
TKW_API const tkw_type *tkw_name_type(const tkw_world *world);

/* What a system is, as the world has understood its descriptor. */
typedef struct tkw_system_info {
    const char *name, *phase, *clock;
    const char *kind; /* "update", "each", "batch", "delayed", or with none of those "reactive" */
    tkw_query query;  /* with what .reads, .writes and .order_by add to it */
    tkw_types writes; /* of a batch system */
    tkw_system stage; /* the first system of a batch system's stage, once it has been ordered */
    tkw_time interval;
    bool passive;
    bool every_step; /* as things stand, it wants to run at every step */
    tkw_time wakes;  /* until its next interval, countdown or deadline, or TKW_NEVER */
    bool local;
} tkw_system_info;

/* Tells what a system is. Zeros, with a message, for a handle that is no system's.
 * In a batch: refused. */
TKW_API tkw_system_info tkw_system_get(tkw_world *world, tkw_system system);

/* A member's deadline, or a timer. */
typedef struct tkw_due {
    tkw_time left; /* on its clock. Zero if it is overdue */
    bool paused, is_timer;
    uint32_t entity;  /* the index of the member, or of the timer's owner */
    const char *name; /* the system's, or the timer's callback's */
    const char *clock;
    tkw_time period; /* of a timer that repeats */
} tkw_due;

/* Gets one deadline or timer from tkw_visit_due. It may only look at the world. */
typedef void tkw_due_visit(const tkw_due *due, void *user);

/* Visits the deadlines and timers with at most `within` left, in no particular order, and spends
 * little time on the rest. In a batch: refused. */
TKW_API void tkw_visit_due(tkw_world *world, tkw_time within, tkw_due_visit *visit, void *user);

/* The memory that one type takes. */
typedef struct tkw_footprint {
    size_t count;    /* of the entities that have it, disabled ones too */
    size_t used;     /* bytes in their values */
    size_t reserved; /* those, with empty rows and bitsets, but not what the values own */

    /* It is the type of a service, an event, a system's state or the like, and no entity has had
     * it. */
    bool not_a_component;
} tkw_footprint;

/* The memory that a component or a tag takes, or with NULL that the entities themselves take.
 * In a batch: allowed. */
TKW_API tkw_footprint tkw_footprint_of(tkw_world *world, const tkw_type *type);

#endif
