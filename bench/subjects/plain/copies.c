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
    arrays_move(live);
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
    while (run_step(run))
        copy(&kept, &live);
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

const bench_way plain_copy_ways[] = {
    {WORK_SNAPSHOT, "memcpy, there and back", snapshot, 0, 0},
    {WORK_HASH, "one memcpy", one_copy, 0, 0},
    {WORK_SAVE, "one memcpy", one_copy, 0, 0},
    {WORK_LOAD, "one memcpy", one_copy, 0, 0},
    {WORK_REPLAY, "a ring of copies", replay, 0, 0},
    {0},
};
