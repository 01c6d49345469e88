/* The schedule: a world's systems and phases. */
#ifndef TW_SCHEDULE_SCHEDULE_H
#define TW_SCHEDULE_SCHEDULE_H

#include <stdatomic.h>

#include "state/image.h"
#include "time/clock.h"
#include "world/listen.h"
#include "world/side.h"
#include "world/view.h"

typedef struct tw_system tw_system;

/* A fixed phase's simulation state, which is a part. */
typedef struct tw_fixed_state {
    tkw_time now;  /* its own time */
    tkw_time owed; /* what has passed on its clock and has not been run yet */
    tkw_time dropped;
    int64_t runs;
} tw_fixed_state;

typedef struct tw_phase {
    char *name;
    tw_clock *clock;
    bool passive;
    tkw_time period; /* zero unless it is fixed */
    int max_runs;
    tw_fixed_state *fixed;
    struct tw_phase *previous, *next;
    uint32_t position; /* see tw_runs_later */
    uint32_t first[2],
        end[2];   /* its shared systems in the schedule's `order`, and its local ones */
    bool planned; /* it was there when the current step began */
} tw_phase;

/* When a system runs: simulation state, and a part. Times are the system's own. */
typedef struct tw_timing {
    tkw_time since;   /* its last run, for one that sleeps between runs */
    tkw_time next;    /* its interval's next tick */
    tkw_time wake;    /* when its countdown ends */
    tkw_time initial; /* the countdown's delay */
    int32_t counting, disabled;
} tw_timing;

/* The batch systems that go page by page together, and the work that they have. */
typedef struct tw_visit {
    tw_page *page;
    uint32_t index;      /* the page's */
    uint32_t first, end; /* in `visitors` */
} tw_visit;

typedef struct tw_pass {
    uint32_t systems;         /* how many, from the one that holds this; zero in the others */
    uint32_t planned_systems; /* fewer, if the lists were made for a run by hand */
    uint64_t layout;          /* the world's, when the lists were made */
    uint64_t cost;            /* of its last run, in nanoseconds */
    TW_ARRAY(tw_visit) visits;
    TW_ARRAY(tw_system *) visitors;
} tw_pass;

/* A delayed system's own. */
typedef struct tw_delays {
    struct tw_wheel *wheel;
    struct tw_charges *charges; /* with .charge */
    tw_filter pausers;          /* matches the members that .paused_by pauses */
    tw_filter restarters;
    tw_listener on_pauser, on_restarter;
    tkw_entity awaited; /* the member whose `inserted` or `expired` is running */
    bool overridden;    /* it has been given a deadline, or none, in the meantime */
    bool pause_next;    /* it has been paused in the meantime */
} tw_delays;

enum { TW_MAX_ACCESSES = 3 * TKW_MAX_TYPES };
enum {
    TW_TIMING_PART,
    TW_STATE_PART,
    TW_MEMBERS_PART,
    TW_WHEEL_PART,
    TW_CHARGES_PART,
    TW_VIEW_PART,
    TW_SYSTEM_PARTS
};

/* One name in a system's .before or .after; see constraint.h. */
typedef struct tw_mention {
    tw_system *by;                      /* NULL while it is not listed */
    struct tw_mention *previous, *next; /* of the same name, on the same side */
} tw_mention;

/* What the schedule asks of a system's search, for the terms that its filter cannot stand for. */
typedef struct tw_search_calls {
    tkw_iter (*loop)(const tw_system *system);
    void (*narrow)(const tw_system *system, const tw_page *page, uint64_t rows[TW_PAGE_WORDS]);
    void (*free)(tkw_search *search);
} tw_search_calls;

struct tw_system {
    tw_watcher watcher; /* first, so that its address is the system's; unused if .members is NULL */
    tkw_ctx ctx;        /* for the current run */
    bool active;        /* it takes part in the current run of its stage */
    bool removed, local;
    bool plain; /* nothing in its descriptor bears on when it runs, and it has no `begin` */
    tw_timing *timing;
    const tkw_time *now; /* on its clock, or its fixed phase's time, or else .local_now */
    tkw_time local_now;  /* a local system's own, which no restore changes */
    tw_clock *clock;
    tw_phase *phase;
    char *name;

    /* An access is a component that it can read or write, or an optional tag. Those that it writes
     * come first. */
    uint32_t access_count, write_count;
    uint32_t position;       /* in the schedule's `order` */
    uint32_t stage_systems;  /* in the first system of a stage, how many that has */
    tkw_system stage;        /* the first system of its stage */
    uint64_t fresh_accesses; /* a bit for each that no earlier system of its pass has */
    uint64_t optional;       /* a bit for each that is */
    uint64_t other_terms; /* a bit for each of the filter's terms that is not a required access */
    tw_store *accesses[TW_MAX_ACCESSES];
    tw_filter filter;   /* what it runs on */
    tkw_search *search; /* NULL if that is all */
    const tw_search_calls *search_calls;
    tw_filter looks_up;
    bool injects;      /* its state has injected fields */
    tw_filter members; /* the same without `mark` */
    uint64_t shape;    /* a hash of that, and of its order */
    uint64_t ties;     /* a hash of its .events, .before, .after and .search */
    tw_filter changed;
    tw_store *mark; /* with .changed: the tag on the entities that it has yet to see */
    tw_listener on_change, on_loss;
    tw_view view; /* unused if its .state is NULL */
    tw_pass pass;
    uint64_t candidates; /* scratch, for planning a pass */

    tkw_system_desc desc; /* its callbacks and options; its lists of types must not be followed */
    tw_delays delays;
    tw_part *parts[TW_SYSTEM_PARTS];
    char *before[TKW_MAX_CONSTRAINTS], *after[TKW_MAX_CONSTRAINTS];
    uint64_t old_names[TKW_MAX_OLD_NAMES]; /* their hashes */
    uint32_t first_edge, progress;         /* scratch, for ordering */
    tw_system *follower;
    uint64_t cycle_search;                       /* the last search for a cycle that came to it */
    tw_mention mentions[2][TKW_MAX_CONSTRAINTS]; /* of .before, and of .after */
    uint64_t runs, traced; /* the second is how much of its time a trace has had */
    _Atomic uint64_t nanoseconds;
};

typedef struct tw_edge {
    tw_system *earlier;
    uint32_t next; /* plus one */
} tw_edge;

typedef TW_ROSTER(tw_store) tw_spare_marks;

/* Local systems have ids of their own, so that they change no shared one. */
#define TW_LOCAL_IDS 0x80000000U

typedef struct tw_schedule {
    TW_ROSTER(tw_system) systems; /* in the order in which they were added */
    tw_agenda removals;           /* those of them that are still to be ended, the newest first */
    TW_ARRAY(tw_system *)
    order; /* the shared ones as they run, and then the local ones; it changes only between steps,
              when one that ends leaves NULL */
    TW_ARRAY(tw_system *) sorted; /* scratch, with room for every system */
    TW_ARRAY(tw_edge) edges;      /* scratch, with room for every constraint */
    tw_phase *first_phase, *last_phase;
    tw_map phases;     /* by the hash of the name */
    bool phases_moved; /* their positions are out of date */
    tw_map mentions;   /* a name and a side to the first */
    tw_map old_names;  /* hash to system, if .old_names_indexed */
    bool old_names_indexed;
    tw_spare_marks spare_marks[2]; /* the tags of .changed systems that have ended, by side */
    uint64_t searches, passes;     /* how many have been begun, in ordering */
    tw_map ids, names;
    uint32_t last_id, last_local_id; /* the second counts from TW_LOCAL_IDS */
    uint32_t constraints, local_systems;
    uint32_t first_local; /* in `order` */
    uint64_t frontier;    /* the most steps that had ended before a restore */
    bool skips_local;     /* this step is a replay */
    tkw_rng local_stream;
    uint64_t steps;                    /* how many have ended */
    bool behind;                       /* this step had to drop time */
    TW_ARRAY(tw_store *) written_tags; /* those that may be, of either side; it has room for all */
    uint32_t written_count;            /* how many there are */
    bool reorder, profiling, closing;
    uint8_t timed_for; /* who wants profiling */
    struct tw_trace *trace;
    struct tw_workers *workers;
    struct tw_random *random;
} tw_schedule;

#define TW_FOR_PHASES(phase, world) \
    for (tw_phase *phase = (world)->schedule->first_phase; (phase); (phase) = (phase)->next)

/* The first two are false if memory runs out. The systems are freed before any module is released,
 * as the modules hear of each. */
bool tw_schedule_create(tkw_world *world);
bool tw_schedule_start_workers(tkw_world *world, int threads, tkw_jobs jobs);
void tw_schedule_free_systems(tkw_world *world);
void tw_schedule_release(tkw_world *world);

/* The module's `trim` hook. */
void tw_schedule_trim(tkw_world *world, const tkw_allocator *allocator);

/* Logs a handle that is not a system's. */
tw_system *tw_system_of(tkw_world *world, const char *call, tkw_system handle);
tw_system *tw_system_named(const tkw_world *world, const char *name);
tw_system *tw_system_known_as(const tkw_world *world, const char *name); /* by an old name too */

static inline bool tw_is_replaying(const tkw_world *world)
{
    return world->schedule->steps < world->schedule->frontier;
}

/* Makes a new part, which may be NULL, a system's. Returns its state, or NULL. */
static inline void *tw_give_part(tkw_world *world, tw_system *system, int which, tw_part *part)
{
    system->parts[which] = tw_part_on_side(world, part, system->local);
    return part ? part->state : NULL;
}

/* Adds to the events of a system's listener. */
static inline uint32_t tw_side_events(const tw_system *system)
{
    return system->local ? TW_HEARS_LOCAL : 0;
}

/* After a system's turn, or with NULL after callbacks that are no system's. */
static inline void tw_end_turn(tkw_world *world, const tw_system *system)
{
    if (TW_UNLIKELY(TW_MODULES_WITH(world, turn_ended)))
        TW_CALL_HOOK(world, turn_ended, world, system ? system->name : NULL);
}

/* For a callback that is not part of a run. */
static inline tkw_ctx tw_idle_ctx(const tw_system *system)
{
    return (tkw_ctx){.world = system->ctx.world,
                     .user = system->ctx.user,
                     .system = system->ctx.system,
                     .state = system->ctx.state,
                     .now = *system->now};
}

static inline void tw_inject(const tw_system *system)
{
    if (TW_UNLIKELY(system->injects)) TW_CALL_HOOK(system->ctx.world, inject, system);
}

/* Around a system's callbacks, so that messages name it. */
static inline const char *tw_enter_system(const tw_system *system)
{
    tkw_world *world = system->ctx.world;
    const char *outer = world->running;
    tw_inject(system);
    world->running = system->name;
    world->callbacks++;
    tw_enter_side(world, system->local);
    return outer;
}

static inline void tw_leave_system(const tw_system *system, const char *outer)
{
    system->ctx.world->running = outer;
    system->ctx.world->callbacks--;
    tw_leave_side(system->ctx.world, system->local);
}

/* Calls a callback, if there is one, with a copy of `ctx` that it may spoil. */
static inline void tw_call(const tw_system *system, void (*callback)(tkw_ctx *), tkw_ctx ctx)
{
    if (!callback) return;
    const char *outer = tw_enter_system(system);
    callback(&ctx);
    tw_leave_system(system, outer);
}

enum { TW_TIMED_FOR_PROGRAM = 1, TW_TIMED_FOR_TRACE = 2, TW_TIMED_FOR_SUPERVISOR = 4 };

static inline void tw_want_timing(const tkw_world *world, unsigned reason, bool on)
{
    tw_schedule *schedule = world->schedule;
    schedule->timed_for =
        (uint8_t)(on ? schedule->timed_for | reason : schedule->timed_for & ~reason);
    schedule->profiling = schedule->timed_for != 0;
}

static inline uint64_t tw_profile_start(const tkw_world *world)
{
    return TW_UNLIKELY(world->schedule->profiling) ? tw_nanoseconds() : 0;
}

static inline void tw_profile_stop(tw_system *system, uint64_t start)
{
    if (TW_UNLIKELY(start))
        atomic_fetch_add_explicit(&system->nanoseconds, tw_nanoseconds() - start,
                                  memory_order_relaxed);
}

#endif
