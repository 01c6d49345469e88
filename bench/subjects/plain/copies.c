/* Plain C arrays on the workloads that copy or read a whole world: memcpy, as a floor. */
#include "subjects/plain/arrays.h"

static void copy(arrays *to, const arrays *from)
{
    to->count = from->count;
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (from->values[c] && to->values[c])
            memcpy(to->values[c], from->values[c], (size_t)from->count * component_size(c));
}

static void untimed_pass(const arrays *live, bench_run *run)
{
    run_pause(run);
    for (int c = 0; c < COMPONENT_COUNT; c++)
        if (live->values[c]) kernel_nudge(live->values[c], component_size(c), live->count);
    run_resume(run);
}

static void snapshot(bench_run *run)
{
    arrays live = arrays_of_all(run, run->job.components),
           kept = arrays_new(run, run->job.components);
    while (run_step(run)) {
        untimed_pass(&live, run);
        copy(&kept, &live);
        untimed_pass(&live, run);
        copy(&live, &kept);
    }
    run->checksum += arrays_checksum(&live, run->job.components);
    arrays_free(&live);
    arrays_free(&kept);
}

static void one_copy(bench_run *run)
{
    arrays live = arrays_of_all(run, run->job.components),
           kept = arrays_new(run, run->job.components);
    while (run_step(run)) {
        if (run->job.workload == WORK_HASH) untimed_pass(&live, run);
        copy(&kept, &live);
    }
    run->checksum += arrays_checksum(&kept, run->job.components);
    arrays_free(&live);
    arrays_free(&kept);
}

static void replay(bench_run *run)
{
    enum { RING = REPLAYED_STEPS + 1 };
    arrays live = arrays_of_all(run, run->job.components), ring[RING];
    for (int i = 0; i < RING; i++) {
        if (i) arrays_move(&live);
        ring[i] = arrays_new(run, run->job.components);
        copy(&ring[i], &live);
    }
    while (run_step(run)) {
        copy(&live, &ring[run->step % RING]);
        for (int i = 1; i <= RING; i++) {
            arrays_move(&live);
            copy(&ring[(run->step + i) % RING], &live);
        }
    }
    run->checksum += arrays_checksum(&live, run->job.components);
    arrays_free(&live);
    for (int i = 0; i < RING; i++)
        arrays_free(&ring[i]);
}

/* What a quiet world holds after all the job's steps, and the one of its set-up. */
static uint64_t quiet_checksum(const bench_run *run)
{
    const int movers = run->job.changes, waiters = run->job.entities - movers;
    arrays live = arrays_of_all(run, run->job.components);
    int32_t *due = plain_alloc((size_t)waiters, sizeof *due);
    Timer *timers = plain_alloc((size_t)waiters, sizeof *timers);
    for (int i = 0; i < waiters; i++) {
        due[i] = run->in.first_delays[movers + i];
        timers[i].next_delay = (uint32_t)(movers + i);
    }
    bench_alarms alarms = {.delays = run->in.delays};
    for (int step = 0; step <= run->job.warm_up + run->job.steps; step++) {
        alarms.now += TICKS_PER_STEP;
        kernel_move(live.values[POSITION], live.values[VELOCITY], movers, STEP_SECONDS);
        kernel_scan(due, timers, waiters, &alarms);
    }
    const uint64_t sum = arrays_checksum(&live, 1 << POSITION) +
                         checksum_values(timers, sizeof *timers, (size_t)waiters);
    free(due);
    free(timers);
    arrays_free(&live);
    return sum;
}

static void quiet_copy(bench_run *run)
{
    const size_t size = (size_t)run->job.entities * QUIET_BYTES;
    unsigned char *from = memset(plain_alloc(size, 1), 1, size), *to = plain_alloc(size, 1);
    while (run_step(run))
        memcpy(to, from, size);
    if (memcmp(to, from, size) != 0) host_fail("the copy differs");
    free(from);
    free(to);
    run->checksum += quiet_checksum(run);
}

const bench_way plain_copy_ways[] = {
    {WORK_SNAPSHOT, "memcpy, there and back", snapshot, 0, 0},
    {WORK_HASH, "one memcpy", one_copy, 0, 0},
    {WORK_SAVE, "one memcpy", one_copy, 0, 0},
    {WORK_LOAD, "one memcpy", one_copy, 0, 0},
    {WORK_REPLAY, "a ring of copies", replay, 0, 0},
    {WORK_QUIET_HISTORY, "one memcpy", quiet_copy, 0, 0},
    {WORK_QUIET_HASH, "one memcpy", quiet_copy, 0, 0},
    {WORK_QUIET_ROLLBACK, "one memcpy", quiet_copy, 0, 0},
    {WORK_QUIET_MEMORY, "Tickwork with no history", tickwork_quiet_without_history, 0, 0},
#ifdef BENCH_HAS_MPI
    {WORK_REGIONS, "1 rank", tickwork_epidemic, 1, 0},
#endif
#ifdef BENCH_HAS_NET
    {WORK_NET_FRAME, "9 bare steps and one memcpy", tickwork_bare_steps_and_copy, 0, 0},
#endif
    {0},
};
