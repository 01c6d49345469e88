/* Snapshots, the history of recent steps, and finding where two worlds differ.
 *
 * A snapshot holds all simulation state. Definitions are not state, and a restore leaves them as
 * they are: types, systems, phases, clocks, parts, prefabs, observers and registered callbacks.
 *
 * A restore runs no hooks. It ends iterators and every pointer to a value, and handles made after
 * the snapshot may be issued again. Calls that take or change a world are refused inside a
 * callback; see tkw_after_step.
 */
#ifndef TICKWORK_SNAPSHOT_H
#define TICKWORK_SNAPSHOT_H

#include <tickwork/time.h>
#include <tickwork/type.h>

/* A copy of all of a world's simulation state. */
typedef struct tkw_snapshot tkw_snapshot;

/* Copies the world's state into `reuse`, or with NULL into a new snapshot, and returns that. A
 * world's snapshots share what has not changed, so while it has another, or `reuse` is one, this
 * costs only what has. Returns NULL on failure; `reuse` is then empty, and still the caller's.
 * Inside a callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_snapshot *tkw_snapshot_take(tkw_world *world, tkw_snapshot *reuse);

/* Replaces the world's state with a snapshot's. The world may be another than the one that it was
 * taken of. Types, systems and parts are matched by name. A system that the snapshot lacks keeps
 * its state, and is told of the entities that match. Inside a callback other than that of
 * tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_snapshot_restore(tkw_world *world, const tkw_snapshot *snapshot);

/* Frees a snapshot, on any thread that may call its world's allocator. A snapshot may outlive its
 * world, but not that world's allocator. NULL is ignored. In a batch: allowed. */
TKW_API void tkw_snapshot_free(tkw_snapshot *snapshot);

/* An entity's component as it was, or NULL. It holds until the snapshot is reused or freed.
 * In a batch: allowed. */
TKW_API const void *tkw_snapshot_get_value(const tkw_snapshot *snapshot, tkw_entity entity,
                                           const tkw_type *type);

/* An entity's T as it was, or NULL; see tkw_snapshot_get_value. In a batch: allowed. */
#define tkw_snapshot_get(snapshot, entity, T) \
    TKW_CAST_(TKW_CONST_(T), tkw_snapshot_get_value(snapshot, entity, TKW_TYPE_OF(T)))

/* Gets one pair from tkw_snapshot_visit_pairs. `value` is NULL if the relation has no values, and
 * holds until the call returns. */
typedef void tkw_pair_visit(tkw_entity source, tkw_entity target, const void *value, void *user);

/* Visits once each pair of a relation that had the entity at either end, in no particular order.
 * It takes time and memory in proportion to all of the relation's pairs. It fails only for want of
 * memory, and logs nothing. A NULL snapshot has no pairs. In a batch: allowed. */
TKW_API tkw_status tkw_snapshot_visit_pairs(const tkw_snapshot *snapshot, tkw_entity entity,
                                            const tkw_type *relation, tkw_pair_visit *visit,
                                            void *user);

/* What tkw_hash was when the snapshot was taken. Zero for NULL or an empty one. It allocates
 * nothing, and any thread may call it while the world goes on. In a batch: allowed. */
TKW_API uint64_t tkw_snapshot_hash(const tkw_snapshot *snapshot);

/* Where tkw_snapshot_save is to write. */
typedef struct tkw_snapshot_save_desc {
    const char *path; /* set .path or .buffer */
    tkw_buffer *buffer;
    tkw_allocator
        allocator; /* for the work, and for a buffer that is empty. Zeros: the default one */
} tkw_snapshot_save_desc;

/* Writes a snapshot as a save, which tkw_load takes. It uses neither the world nor its allocator,
 * so any thread may call it while the world goes on. Nothing is logged, and `error` may be NULL. In
 * a batch: allowed. */
TKW_API tkw_status tkw_snapshot_save(const tkw_snapshot *snapshot,
                                     const tkw_snapshot_save_desc *desc, tkw_error *error);

/* A number that rises with each restore, rewind and load. A handle from an earlier epoch may by now
 * be another entity's. In a batch: allowed. */
TKW_API uint64_t tkw_epoch(const tkw_world *world);

/* Keeps a snapshot of now and of the end of each later step, so that up to `steps` can be rewound.
 * Zero frees them. A restore or a load begins the history afresh. Inside a callback other than that
 * of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_history_keep(tkw_world *world, int steps);

/* Has the history drop its oldest steps for as long as it takes more than `bytes`. That counts the
 * one copy of the world that all its steps share, and the newest is always kept. Zero: no limit.
 * Inside a callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_history_limit(tkw_world *world, size_t bytes);

/* Leaves the running step, or between steps the next, out of the history. It then takes no room
 * there, and tkw_rewind passes over it without counting it. It suits the steps of a pause menu.
 * In a batch: refused. */
TKW_API tkw_status tkw_history_skip(tkw_world *world);

/* Restores the world to what it was when the step that was `steps` before the last one ended. Zero
 * undoes only the changes since the last step. Until the next step, a negative number goes forward
 * again. Further than the history reaches is TKW_ERROR_LIMIT. Inside a callback other than that of
 * tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_rewind(tkw_world *world, int steps);

/* How far the history reaches. */
typedef struct tkw_history {
    int kept;        /* as given to tkw_history_keep */
    int back, ahead; /* how far tkw_rewind can go now */
    size_t bytes;    /* that it takes; see tkw_history_limit */
} tkw_history;

/* Tells how far the history reaches. Zeros if none is kept. In a batch: allowed. */
TKW_API tkw_history tkw_history_get(const tkw_world *world);

/* What tkw_rewind would restore, or NULL. It holds until the next step, restore or load.
 * In a batch: allowed. */
TKW_API const tkw_snapshot *tkw_history_snapshot(const tkw_world *world, int steps);

/* What tkw_steps was when the snapshot was taken. Zero for NULL. In a batch: allowed. */
TKW_API uint64_t tkw_snapshot_steps(const tkw_snapshot *snapshot);

/* Whether the running step, or between steps the next, has been run before a restore or a rewind.
 * The simulation must not depend on it. For sounds, see effect.h.
 * In a batch: allowed. */
TKW_API bool tkw_replaying(const tkw_world *world);

/* Makes the coming steps count as new ones, as they do after a load. It suits a game in which the
 * player turns back time. In a batch: refused. */
TKW_API void tkw_end_replay(tkw_world *world);

/* The first thing in which two worlds differ: by entity, then component name, then field; after
 * that the parts, and the order of entities. Names that do not apply are empty. */
typedef struct tkw_difference {
    bool found;
    tkw_entity entity;
    char component[128];
    char field[128]; /* such as "path[2].x" */
    char part[128];
    char message[512]; /* all that in words, with the two values */
} tkw_difference;

/* Finds the first thing in which two worlds differ. A difference is not a failure: look at .found.
 * Inside a callback other than that of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_diff(tkw_world *a, tkw_world *b, tkw_difference *difference);

/* As tkw_diff, for two snapshots. One that is NULL or empty is TKW_ERROR_ARGUMENT.
 * In a batch: allowed. */
TKW_API tkw_status tkw_snapshot_diff(const tkw_snapshot *a, const tkw_snapshot *b,
                                     tkw_difference *difference);

/* Turns the sync test on or off. While it is on, each step is run, rewound and replayed. If the two
 * runs differ, the step returns TKW_ERROR_DESYNC, and the log names the system, the entity and the
 * field. It is slow. Inside a callback other than that of tkw_after_step, and
 * in a batch: refused. */
TKW_API tkw_status tkw_set_sync_test(tkw_world *world, bool on);

#endif
