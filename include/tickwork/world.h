/* Making, settling, hashing and freeing a world. */
#ifndef TICKWORK_WORLD_H
#define TICKWORK_WORLD_H

#include <tickwork/type.h>

/* As a world's .threads: one thread for each core that the process may use, within any quota. */
#define TKW_ALL_CORES (-1)

/* The most threads that a world can have. */
#define TKW_MAX_THREADS 256

/* Receives each failure as one line with no newline. `message` holds for the call. It can run on a
 * worker thread, but never on two threads at once. */
typedef void tkw_log(tkw_status status, const char *message, void *user);

/* Lends the host's job system to a world, which then starts no threads of its own. For each pass
 * that is worth sharing, the thread that steps calls `start` up to .threads - 1 times, does a share
 * of the work, then calls `wait` on each job. Tasks never wait for each other, so the host may run
 * them in any order on any thread. `start` returns NULL if it has run the task already, or will
 * not run it; there is then no `wait`. */
typedef struct tkw_jobs {
    void *(*start)(void (*task)(void *data), void *data, void *user);
    void (*wait)(void *job, void *user);
    void *user;
} tkw_jobs;

/* A world's threads, memory and log. */
typedef struct tkw_world_desc {
    int threads; /* that run batches, counting the one that steps. Zero: one. Or TKW_ALL_CORES */
    tkw_jobs jobs;
    tkw_allocator allocator; /* zero: the system's */
    tkw_log *log;            /* NULL: stderr */
    void *user;              /* for the log callback and component hooks */
} tkw_world_desc;

/* Makes a world. `desc` may be NULL. Returns NULL on failure, after logging why.
 * In a batch: allowed. */
TKW_API tkw_world *tkw_world_new(const tkw_world_desc *desc);

/* Frees a world. It destroys every entity, which runs `removed` callbacks and `dispose` hooks, then
 * disposes the systems from the last added to the first. NULL is ignored. Inside any callback, and
 * in a batch: refused. */
TKW_API void tkw_world_free(tkw_world *world);

/* Moves every entity to its home and fills every hole, with no budget. A step does the same a
 * little at a time, so only a program that never steps needs this; it also suits the end of a
 * level's loading. It ends iterators and pointers to values that are not .stable. After
 * TKW_ERROR_MEMORY the world is whole, but only partly settled. Inside a callback other than that
 * of tkw_after_step, and in a batch: refused. */
TKW_API tkw_status tkw_settle(tkw_world *world);

/* Gives the memory that the world keeps for reuse back to its allocator, and returns how many bytes
 * that was. It suits the end of a level, after the step or tkw_settle that clears away destroyed
 * entities. It moves no value and changes no hash, so pointers and iterators hold. It cannot fail,
 * though it may free less if the allocator refuses it a smaller table. Later steps allocate what
 * they need again. Inside a callback other than that of tkw_after_step, and in a batch: refused,
 * with 0. */
TKW_API size_t tkw_trim(tkw_world *world);

/* Has settling store the entities that have all of `types` side by side, even where a tag or a
 * great variety of other components would scatter them. It changes speed and the order of loops,
 * and nothing else. Where an entity fits several such lists, the longest wins, then the first.
 * In a batch: refused. */
TKW_API tkw_status tkw_keep_together(tkw_world *world, tkw_types types);

/* A hash of all simulation state: entities, their order, their values by field, time, deadlines,
 * system state and parts. It is the same on any number of threads. In a batch: refused, with 0. */
TKW_API uint64_t tkw_hash(tkw_world *world);

/* Rises with each release in which the same calls give another hash. Store it beside a hash that
 * must be compared later. */
#define TKW_HASH_VERSION 2

/* The allocator for what a part's state or a module owns. It holds until the world is freed.
 * In a batch: allowed. */
TKW_API const tkw_allocator *tkw_world_allocator(const tkw_world *world);

/* Why the latest call that failed did so, or TKW_OK if none has. Ask at once after a call that
 * returns only a zero handle or NULL, as tkw_system_add does. A success does not clear it.
 * In a batch: allowed, and it is that of the calling thread. */
TKW_API tkw_status tkw_last_failure(const tkw_world *world);

/* Sends a module's own failure to the world's log callback, and returns `status`.
 * In a batch: allowed. */
TKW_API tkw_status tkw_report(tkw_world *world, tkw_status status, const char *message);

#endif
