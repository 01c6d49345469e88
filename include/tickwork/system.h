/* Systems: the code that a step runs, each over the entities that match its query. */
#ifndef TICKWORK_SYSTEM_H
#define TICKWORK_SYSTEM_H

#include <tickwork/batch.h>
#include <tickwork/query.h>
#include <tickwork/time.h>

/* A repeating deadline fires at most this often in one run. The rest carries over. */
#define TKW_MAX_REPEATS 100000

/* The most names in a system's .before, and in its .after. */
#define TKW_MAX_CONSTRAINTS 8

/* The most names in a system's .old_names. */
#define TKW_MAX_OLD_NAMES 4

/* A system is of one kind: it has .update, .each, .batch, or .delay with .expired. Any kind may
 * have .inserted and .removed, and a system may have those alone. */
typedef struct tkw_system_desc {
    const char *name; /* unique in the world. NULL: "#" and the system's id */
    tkw_query query;
    void *user;            /* not simulation state */
    const tkw_type *state; /* simulation state that the world keeps; starts at its defaults. No
                              other system or service may have this type */

    void (*update)(tkw_ctx *ctx);                  /* once a step */
    void (*each)(tkw_ctx *ctx, tkw_entity entity); /* once a step for each member */
    void (*batch)(tkw_batch *batch);               /* once a step for each run of members */

    /* `delay` is asked when an entity is announced, after `inserted`. Zero or less means the
     * system's next run. `expired` runs in the first step that ends at or after the deadline, in
     * order of deadline and then of arming. It returns the next delay, counted from the deadline
     * that has just passed; zero or less waits for the next step. Either may return TKW_NEVER.
     * Leaving the query cancels the deadline. */
    tkw_time (*delay)(tkw_ctx *ctx, tkw_entity entity);
    tkw_time (*expired)(tkw_ctx *ctx, tkw_entity entity);

    /* `inserted` waits for the next boundary (the start of a step, or the end of a system or
     * stage), and goes in the order in which entities first joined since the last one. One that
     * came and went in between is never announced. `removed` runs at once, while the values can
     * still be read. For one entity the two strictly alternate. */
    void (*inserted)(tkw_ctx *ctx, tkw_entity entity);
    void (*removed)(tkw_ctx *ctx, tkw_entity entity);

    void (*init)(tkw_ctx *ctx);    /* inside tkw_system_add, before any other callback */
    void (*dispose)(tkw_ctx *ctx); /* after every other callback */

    tkw_types reads, writes; /* each type adds to .query.all, unless it is in .optional */

    /* For batch systems only. */
    tkw_types optional; /* members may lack these. Readable, and writable if also in .writes */
    tkw_types looks_up; /* what tkw_get may read, on any entity */
    bool serial; /* one thread, in order, never gathered: for a system that looks up what it writes,
                    or that changes its .user or .state from .batch */
    bool ends_stage; /* apply the queued changes before the next system runs */

    /* Each batch gets .scratch_size zeroed bytes. When the stage ends, `reduce` is given each in
     * batch order, on the thread that steps. */
    size_t scratch_size;
    void (*reduce)(tkw_ctx *ctx, const void *scratch);

    /* Where it runs: .after = {"input", "ai"}. A constraint counts while the system that it names
     * exists. A cycle is refused, as is a constraint against the order of the phases. */
    const char *phase; /* NULL: TKW_PHASE_UPDATE */
    const char *before[TKW_MAX_CONSTRAINTS], *after[TKW_MAX_CONSTRAINTS];

    /* When it runs. It does not while its clock is paused. */
    const char *clock; /* NULL: its phase's */
    tkw_time interval; /* at most once a step, when a multiple of this has passed; .delta is then
                          the time since its last run, or the last that .condition refused */
    bool countdown;    /* only when its countdown ends; see deadline.h */
    bool passive;      /* only by tkw_system_run */
    bool disabled;     /* not until tkw_system_enable */
    bool (*condition)(tkw_ctx *ctx); /* only if this is true. It may be asked at any time, so it
                                        should only look */

    /* Around each run, always in pairs. In a stage, every condition and `begin` comes before the
     * first batch, and every `end` after the queued changes. A delayed system runs only when
     * something is due. */
    void (*begin)(tkw_ctx *ctx);
    void (*end)(tkw_ctx *ctx);

    /* The rest is for delayed systems only. */
    tkw_types restarted_by; /* a tkw_set of one of these asks `delay` again, at once */
    tkw_types paused_by;    /* a member's deadline is paused while it has any of these */

    /* For code that counts a member's delay down itself, as in Artemis. At each run, every member
     * that is not paused is charged the time since it joined, restarted or was last charged.
     * `delay` is then asked again, whatever its deadline was, and the member expires only if that
     * is zero or less. This costs a pass over all members at each run. */
    void (*charge)(tkw_ctx *ctx, tkw_entity entity, tkw_time elapsed);

    /* For .each and .batch: run only on the members in which one of these was added or has changed
     * since the system last ran on them. At first, that is all of them. A change is a tkw_set, a
     * tkw_touch, or a batch's tkw_write; what the system does to the member that it is running on
     * does not count. A batch system with this begins a new stage. */
    tkw_types changed;

    /* The order of .each and of tkw_system_iterate: by a number, a time or a string, whose
     * component adds to .query.all. Equal keys stay in the order in which they joined, and NaN is
     * the highest. Keys are compared with their last values each time, so writes through pointers
     * are noticed, and only what has changed is sorted again. A system with this and no callback is
     * an ordered view. Not for batch or delayed systems. */
    tkw_key order_by;
    bool descending;

    /* In place of the field: compares two whole values of .order_by's component, as for qsort. It
     * must depend on nothing else, not even a TKW_SKIP field, and cannot change the world. */
    int (*compare)(const void *a, const void *b, void *user);

    tkw_types events; /* kept for it until it takes them with tkw_receive; see event.h */

    const char *old_names[TKW_MAX_OLD_NAMES]; /* under which a save may know it */

    /* It reads everything, changes only what is local, and does not run in a replayed step. It runs
     * after the shared systems of its phase, and its state and its time are local; see local.h. */
    bool local;

    /* More terms for .query, as the text of a search; see docs/searches.md. Membership follows the
     * components, tags and groups of $this, and its pairs to or from anything. Any other term is
     * for .each, which then runs for each solution, and for .batch, which runs on the entities that
     * have one; such a system can have no .inserted, .removed or .order_by. */
    const char *search;
} tkw_system_desc;

/* Adds a system. Within a phase, systems run in the order in which they were added, except that one
 * moves up to just before the first that must follow it. One added during a step first runs in the
 * next. Entities that match already are announced at the next boundary. Returns a zero handle on
 * failure; tkw_last_failure has the status. In a batch: refused. */
TKW_API tkw_system tkw_system_add(tkw_world *world, const tkw_system_desc *desc);

/* Removes a system. It never runs again, and its handle and name are free at once. Its `removed` is
 * called for every member and then its `dispose`: now, or from inside a callback, when the step
 * ends or the next one begins. A handle that is no system's is TKW_ERROR_HANDLE.
 * In a batch: refused. */
TKW_API tkw_status tkw_system_remove(tkw_world *world, tkw_system system);

/* The system with this name. A zero handle if there is none, which is not an error.
 * In a batch: allowed. */
TKW_API tkw_system tkw_system_find(const tkw_world *world, const char *name);

/* Enables or disables a system. A disabled system does not run, but still hears of its members, and
 * its deadlines still fall due. Enabling it starts its interval afresh. In a batch: refused. */
TKW_API tkw_status tkw_system_enable(tkw_world *world, tkw_system system, bool enabled);

/* Whether a system is enabled. False, with a message, for a handle that is no system's.
 * In a batch: allowed. */
TKW_API bool tkw_system_enabled(tkw_world *world, tkw_system system);

/* Runs one system now, passive or not, with `delta` and `arguments` for its callbacks. Members are
 * announced before and after. No clock moves, and its interval and countdown are left alone. It is
 * skipped if it is disabled or its condition is false. Inside any callback, and
 * in a batch: refused. */
TKW_API tkw_status tkw_system_run(tkw_world *world, tkw_system system, tkw_time delta,
                                  void *arguments);
#define tkw_system_run(world, system, delta, ...) \
    tkw_system_run(world, system, TKW_WHOLE_TIME_(delta), __VA_ARGS__)

/* How many entities match the system's query now, whether or not they have been announced. Zero,
 * with a message, for a handle that is no system's. In a batch: allowed. */
TKW_API size_t tkw_system_count(tkw_world *world, tkw_system system);

/* Begins a loop over the entities that match the system's query now, whether or not they have been
 * announced. With .order_by, the loop ends with a message if another that begins inside it has to
 * sort again. In a batch: allowed, but refused for a system with .order_by. */
TKW_API tkw_iter tkw_system_iterate(tkw_world *world, tkw_system system);

/* What a system has cost. It is wall time, which is not simulation state. */
typedef struct tkw_profile {
    uint64_t runs;
    uint64_t nanoseconds; /* in its runs and announcements, summed over all threads */
} tkw_profile;

/* Starts or stops timing the systems. It is off at first, as it reads the clock for every page.
 * In a batch: refused. */
TKW_API tkw_status tkw_set_profiling(tkw_world *world, bool on);

/* What a system has cost so far; see tkw_set_profiling. Zeros, with a message, for a handle that is
 * no system's. In a batch: allowed. */
TKW_API tkw_profile tkw_system_profile(tkw_world *world, tkw_system system);

#endif
