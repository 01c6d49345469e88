/* Plain C arrays, laid out for one workload and nothing else: about the least that its work can
 * cost. Where a pass covers some entities only, the arrays hold just those. */
#include <pthread.h>

#include "subjects/plain/arrays.h"

static void move_each_step(bench_run *run, arrays *a)
{
    while (run_step(run))
        arrays_move(a);
    run->checksum += arrays_checksum(a, 1 << POSITION);
    arrays_free(a);
}

static void iterate(bench_run *run)
{
    arrays a = arrays_new(run, SET_MOVING);
    for (int i = run->job.changes; i < run->job.entities; i++)
        arrays_append(&a, run, run->in.order[i]);
    move_each_step(run, &a);
}

/* The variant is the mask that an entity needs. */
static void masked(bench_run *run)
{
    arrays a = arrays_new(run, SET_MOVING);
    for (int i = 0; i < run->job.entities; i++) {
        if ((run->in.masks[i] & run->variant) == run->variant)
            arrays_append(&a, run, (uint32_t)i);
        else if (run->job.workload == WORK_TAGGED || set_has(run->in.masks[i], MOVED_PART))
            run->checksum +=
                checksum_values(input_value(&run->in, POSITION, (size_t)i), sizeof(Position), 1);
    }
    move_each_step(run, &a);
}

static void move_system(const arrays *a, int first, int count)
{
    kernel_move((Position *)a->values[POSITION] + first, (Velocity *)a->values[VELOCITY] + first,
                count, STEP_SECONDS);
}

static void orbit_system(const arrays *a, int first, int count)
{
    kernel_orbit((Position *)a->values[POSITION] + first, (Velocity *)a->values[VELOCITY] + first,
                 count, STEP_SECONDS);
}

static void seven_systems(const arrays *a, int first, int count)
{
    Position *p = (Position *)a->values[POSITION] + first;
    Velocity *v = (Velocity *)a->values[VELOCITY] + first;
    Health *h = (Health *)a->values[HEALTH] + first;
    Colour *c = (Colour *)a->values[COLOUR] + first;
    kernel_accelerate(v, (Acceleration *)a->values[ACCELERATION] + first, count, STEP_SECONDS);
    kernel_drag(v, count, STEP_SECONDS);
    kernel_move(p, v, count, STEP_SECONDS);
    kernel_bound((Bounds *)a->values[BOUNDS] + first, p, count);
    kernel_heal(h, count, STEP_SECONDS);
    kernel_tint(c, h, count, STEP_SECONDS);
    kernel_fade(c, count, STEP_SECONDS);
}

typedef struct thread_share {
    void (*system)(const arrays *a, int first, int count);
    const arrays *arrays;
    int first;
} thread_share;

static void *run_share(void *data)
{
    const thread_share *share = data;
    share->system(share->arrays, share->first, share->arrays->count - share->first);
    return NULL;
}

/* These steps take milliseconds, so starting the second thread for each hardly shows. */
static void split_systems(bench_run *run)
{
    arrays a = arrays_of_all(run, run->job.components);
    const bool split = run->job.threads > 1;
    thread_share rest = {run->job.workload == WORK_HEAVY ? orbit_system : seven_systems, &a,
                         split ? a.count / 2 : a.count};
    while (run_step(run)) {
        pthread_t thread;
        if (split && pthread_create(&thread, NULL, run_share, &rest) != 0)
            host_fail("cannot start a thread");
        rest.system(&a, 0, rest.first);
        if (split) pthread_join(thread, NULL);
    }
    run->checksum += arrays_checksum(&a, run->job.components & SET_WRITTEN);
    arrays_free(&a);
}

static void dispatch(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_MOVING);
    /* Volatile, or the compiler would inline the calls that this row is about. */
    void (*volatile system)(const arrays *, int, int) = move_system;
    while (run_step(run))
        for (int i = 0; i < DISPATCH_SYSTEMS; i++)
            system(&a, 0, a.count);
    run->checksum += arrays_checksum(&a, 1 << POSITION);
    arrays_free(&a);
}

/* A slot for each entity in every array, which its replacement takes over. */
static void churn(bench_run *run)
{
    arrays a = arrays_of_all(run, SET_OF_SIX);
    uint16_t *masks = run->handles;
    memcpy(masks, run->in.masks, (size_t)a.count * sizeof *masks);
    while (run_step(run)) {
        const bench_replacement *replacements = run_replacements(run);
        for (size_t i = 0; i < (size_t)run->job.changes; i++) {
            const uint32_t slot = replacements[i].entity;
            masks[slot] = (uint16_t)churn_kind(replacements[i].kind);
            arrays_put(&a, slot, masks[slot], run, i);
        }
        for (int pass = 0; pass < CHURN_PASSES; pass++)
            arrays_move(&a);
    }
    for (size_t slot = 0; slot < (size_t)a.count; slot++)
        for (int c = 0; c < COMPONENT_COUNT; c++)
            if (set_has(masks[slot], c))
                run->checksum += checksum_values(arrays_at(&a, c, slot), component_size(c), 1);
    arrays_free(&a);
}

/* A handle is an index and a generation. Its record has the generation, and where its values are.
 * There is one array for the type, and the loop keeps every table's address in a register. */
static void get_checked(bench_run *run)
{
    typedef struct pair {
        uint32_t index, generation;
    } pair;
    arrays a = arrays_of_all(run, SET_MOVING);
    const Position *positions = a.values[POSITION];
    const uint32_t count = (uint32_t)a.count;
    pair *records = plain_alloc(count, sizeof *records), *handles = run->handles;
    for (uint32_t i = 0; i < count; i++)
        records[i] = handles[i] = (pair){i, 1};
    run_shuffle(run, run->in.order, sizeof(pair));
    const pair *shuffled = run->shuffled;
    while (run_step(run)) {
        uint64_t sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            const pair handle = shuffled[i];
            if (handle.index < count && records[handle.index].generation == handle.generation)
                sum += first_word(&positions[records[handle.index].index]);
        }
        run->checksum += sum;
    }
    free(records);
    arrays_free(&a);
}

static void get(bench_run *run)
{
    if (run->job.floor) {
        get_checked(run);
        return;
    }
    arrays a = arrays_of_all(run, SET_MOVING);
    const Position *positions = a.values[POSITION];
    while (run_step(run)) {
        uint64_t sum = 0;
        for (int i = 0; i < a.count; i++)
            sum += first_word(&positions[run->in.order[i]]);
        run->checksum += sum;
    }
    arrays_free(&a);
}

static void add_remove(bench_run *run)
{
    const size_t count = (size_t)run->job.entities;
    Poison *values = plain_alloc(count, sizeof *values);
    bool *present = plain_alloc(count, sizeof *present);
    while (run_step(run)) {
        for (size_t i = 0; i < count; i++) {
            values[run->in.order[i]] = poison_for((uint32_t)i);
            present[run->in.order[i]] = true;
        }
        if (run->step == 0) run->checksum += checksum_values(values, sizeof *values, count);
        for (size_t i = 0; i < count; i++)
            present[run->in.other_order[i]] = false;
    }
    for (size_t i = 0; i < count; i++)
        run->checksum += present[i];
    free(values);
    free(present);
}

static void deferred(bench_run *run)
{
    const size_t count = (size_t)run->job.entities;
    Poison *values = plain_alloc(count, sizeof *values);
    bool *present = plain_alloc(count, sizeof *present);
    uint32_t *queue = plain_alloc(count, sizeof *queue);
    while (run_step(run)) {
        for (size_t i = 0; i < count; i++)
            queue[i] = (uint32_t)i;
        for (size_t i = 0; i < count; i++) {
            values[queue[i]] = (Poison){0};
            present[queue[i]] = true;
        }
        run_pause(run);
        for (size_t i = 0; i < count; i++)
            run->checksum += present[i] && first_word(&values[i]) == 0;
        memset(present, 0, count * sizeof *present);
        run_resume(run);
    }
    free(values);
    free(present);
    free(queue);
}

static const bench_way ways[] = {
    {WORK_ITERATE, "arrays", iterate, 0, 0},
    {WORK_LOOP, "arrays", iterate, 0, 0},
    {WORK_TAGS, "arrays", masked, 0, 0},
    {WORK_TAGGED, "arrays of the matches", masked, 1, 0},
    {WORK_COMBINATIONS, "arrays of the matches", masked, 1 << MOVED_PART | 1 << MOVING_PART, 0},
    {WORK_SEVEN_SYSTEMS, "a loop for each system", split_systems, 0, 0},
    {WORK_HEAVY, "half for each thread", split_systems, 0, 0},
    {WORK_DISPATCH, "function pointers", dispatch, 0, WAY_ONE_THREAD},
    {WORK_CHURN, "slots overwritten", churn, 0, 0},
    {WORK_GET, "an index, or a checked handle", get, 0, 0},
    {WORK_ADD_REMOVE, "a value and a flag", add_remove, 0, 0},
    {WORK_DEFERRED, "a queue of indices", deferred, 0, 0},
    {0},
};

const bench_way *const plain_ways[] = {ways,
                                       plain_sparse_ways,
                                       plain_wheel_ways,
                                       plain_order_ways,
                                       plain_copy_ways,
                                       plain_tween_ways,
                                       plain_game_ways,
                                       plain_circle_ways,
                                       NULL};
