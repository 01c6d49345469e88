/* The threads that share a pass: the world's own pool, or the host's job system. */
#ifndef TW_SCHEDULE_WORKERS_H
#define TW_SCHEDULE_WORKERS_H

#include <stdatomic.h>

#include "base/pack.h"
#include "world/queue.h"

typedef struct tw_workers tw_workers;

/* One thread's share of a stage. The first worker is the thread that steps. */
typedef struct tw_worker {
    _Alignas(
        TW_CACHE_LINE) _Atomic uint32_t next; /* of its range of visits, which others steal from */
    uint32_t end;
    _Alignas(TW_CACHE_LINE) tw_queue queue;
    unsigned char *scratch; /* for gathering, and then for a batch's .scratch */
    size_t scratch_size;
    uint64_t began, busy; /* nanoseconds, in the last shared pass */
    tw_workers *pool;
    uint32_t index;
    tw_thread thread;
    void *job;
} tw_worker;

struct tw_workers {
    tw_worker *all;
    uint32_t count, started;
    tkw_jobs jobs;
    const tw_packer *packer; /* the fastest that this processor has */
    void (*task)(tw_worker *worker, void *data);
    void *data;
    uint64_t float_mode;          /* of the thread that steps, which the task must run in */
    uint64_t process;             /* that started the threads */
    TW_ARRAY(tw_ranked) segments; /* scratch, for applying the queues */

    _Atomic uint64_t gate; /* the round, whether it is open, and how many are in it */
    _Atomic uint32_t sleepers;
    _Atomic bool stopping;
    bool spins; /* there is a core for every thread */
    tw_mutex lock;
    tw_signal signal;
};

/* NULL if memory runs out. If the system refuses a thread, the pool makes do with fewer. */
tw_workers *tw_workers_create(tkw_world *world, uint32_t count, tkw_jobs jobs);
void tw_workers_free(tkw_world *world, tw_workers *workers);

/* Runs `task` on this thread, and on whichever of the first `count` workers arrive before that
 * returns. So the task must do all the work that is left, and not just its own share. */
void tw_workers_run(tw_workers *workers, uint32_t count, void (*task)(tw_worker *, void *),
                    void *data);

#endif
