#include "schedule/workers.h"

#include "base/float_mode.h"
#include "base/quota.h"
#include "world/queued_type.h"

#define GATE_ROUND ((uint64_t)1 << 32)
#define GATE_OPEN ((uint64_t)1 << 31)
#define GATE_INSIDE (GATE_OPEN - 1)

/* A worker stays awake this long, so that the passes of one step need no system call. */
enum { SPIN_NANOSECONDS = 200000, SPINS_PER_CHECK = 64 };

static bool has_news(tw_workers *pool, uint64_t round)
{
    return atomic_load(&pool->gate) / GATE_ROUND != round || atomic_load(&pool->stopping);
}

static void await_news(tw_workers *pool, uint64_t round)
{
    const uint64_t start = tw_nanoseconds();
    while (pool->spins && tw_nanoseconds() - start < SPIN_NANOSECONDS) {
        for (int i = 0; i < SPINS_PER_CHECK; i++, tw_relax())
            if (has_news(pool, round)) return;
    }
    tw_lock(&pool->lock);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_news(pool, round))
        tw_signal_wait(&pool->signal, &pool->lock);
    atomic_fetch_sub(&pool->sleepers, 1);
    tw_unlock(&pool->lock);
}

/* The thread may be the host's, so it gets its own floating-point mode back. */
static void work(void *data)
{
    tw_worker *worker = data;
    const uint64_t own_mode = tw_float_mode(), mode = worker->pool->float_mode;
    if (own_mode != mode) tw_set_float_mode(mode);
    worker->pool->task(worker, worker->pool->data);
    if (own_mode != mode) tw_set_float_mode(own_mode);
}

static void worker_main(void *data)
{
    tw_workers *pool = ((tw_worker *)data)->pool;
    for (uint64_t round = 0;;) {
        await_news(pool, round);
        if (atomic_load(&pool->stopping)) return;
        uint64_t gate = atomic_load(&pool->gate);
        while (gate & GATE_OPEN && !atomic_compare_exchange_weak(&pool->gate, &gate, gate + 1))
            continue;
        round = gate / GATE_ROUND;
        if (!(gate & GATE_OPEN)) continue;
        work(data);
        atomic_fetch_sub(&pool->gate, 1);
    }
}

/* A child of fork has none of the threads, and finds their lock and signal as they left them. */
static bool has_lost_threads(const tw_workers *pool)
{
    return pool->started && pool->process != tw_process_id();
}

static void wake_sleepers(tw_workers *pool)
{
    if (!atomic_load(&pool->sleepers) || has_lost_threads(pool)) return;
    tw_lock(&pool->lock);
    tw_signal_all(&pool->signal);
    tw_unlock(&pool->lock);
}

static void run_on_pool(tw_workers *pool)
{
    atomic_fetch_add(&pool->gate, GATE_ROUND | GATE_OPEN);
    wake_sleepers(pool);
    work(&pool->all[0]);
    atomic_fetch_and(&pool->gate, ~GATE_OPEN);
    for (uint32_t spins = 0; atomic_load(&pool->gate) & GATE_INSIDE; spins++) {
        if (pool->spins && spins < 100 * SPINS_PER_CHECK)
            tw_relax();
        else
            tw_thread_yield();
    }
}

static void run_on_host(tw_workers *pool, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        pool->all[i].job = pool->jobs.start(work, &pool->all[i], pool->jobs.user);
    work(&pool->all[0]);
    for (uint32_t i = 1; i < count; i++)
        if (pool->all[i].job) pool->jobs.wait(pool->all[i].job, pool->jobs.user);
}

void tw_workers_run(tw_workers *workers, uint32_t count, void (*task)(tw_worker *, void *),
                    void *data)
{
    workers->task = task;
    workers->data = data;
    workers->float_mode = tw_float_mode();
    if (workers->jobs.start)
        run_on_host(workers, count);
    else
        run_on_pool(workers);
}

static size_t workers_size(uint32_t count)
{
    return tw_round_up(sizeof(tw_workers), TW_CACHE_LINE) + count * sizeof(tw_worker);
}

tw_workers *tw_workers_create(tkw_world *world, uint32_t count, tkw_jobs jobs)
{
    unsigned char *block = tw_alloc_zeroed(&world->allocator, workers_size(count));
    if (!block) return NULL;
    tw_workers *pool = (void *)block;
    pool->all = (void *)(block + workers_size(0));
    pool->count = count;
    pool->jobs = jobs;
    pool->process = tw_process_id();
    pool->packer = tw_packers()[0];
    pool->spins = count > 1 && (int)count <= tw_core_count();
    tw_mutex_init(&pool->lock);
    tw_signal_init(&pool->signal);
    for (uint32_t i = 0; i < count; i++) {
        pool->all[i].pool = pool;
        pool->all[i].index = i;
        pool->all[i].queue.world = world;
    }
    for (uint32_t i = 1; i < count && !jobs.start; i++, pool->started++)
        if (!tw_thread_start(&pool->all[i].thread, worker_main, &pool->all[i])) break;
    return pool;
}

static void stop_threads(tw_workers *workers)
{
    atomic_store(&workers->stopping, true);
    wake_sleepers(workers);
    for (uint32_t i = 0; i < workers->started; i++)
        tw_thread_join(&workers->all[i + 1].thread);
    tw_signal_release(&workers->signal);
    tw_mutex_release(&workers->lock);
}

void tw_workers_free(tkw_world *world, tw_workers *workers)
{
    if (!workers) return;
    if (!has_lost_threads(workers)) stop_threads(workers);
    for (uint32_t i = 0; i < workers->count; i++) {
        TW_RELEASE(&world->allocator, workers->all[i].queue.bytes);
        tw_queued_types_release(&workers->all[i].queue);
        tw_free(&world->allocator, workers->all[i].scratch, workers->all[i].scratch_size);
    }
    TW_RELEASE(&world->allocator, workers->segments);
    tw_free(&world->allocator, workers, workers_size(workers->count));
}
