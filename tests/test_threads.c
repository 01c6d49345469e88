/* Stages give the same world on any number of threads, and through any job system. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "support/fixture.h"

enum { CROWD = 5000, STEPS = 12 };

/* Costs enough that the world finds a pass worth sharing. */
static uint32_t toil(uint32_t value)
{
    for (int i = 0; i < 32; i++)
        value = scramble(value);
    return value;
}

static void stir(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        numbers[i].value = (int32_t)(toil((uint32_t)numbers[i].value) >> 8);
}

static void follow(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    const Target *targets = tkw_read(batch, Target);
    for (int i = 0; i < batch->count; i++) {
        const Number *theirs = tkw_get(batch->world, targets[i].entity, Number);
        if (theirs) positions[i].x += (float)toil((uint32_t)theirs->value) * 1e-7F;
    }
}

static void breed(tkw_batch *batch)
{
    const Number *numbers = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity e = tkw_batch_entity(batch, i);
        switch (numbers[i].value % 64) {
        case 0: (void)tkw_destroy(batch->world, e); break;
        case 1: (void)tkw_add(batch->world, e, Frozen); break;
        case 2: (void)tkw_remove(batch->world, e, Position); break;
        case 3: (void)tkw_set(batch->world, seen.entity, Health, {numbers[i].value}); break;
        case 4: {
            const tkw_entity child = tkw_spawn(batch->world);
            (void)tkw_set(batch->world, child, Number, {numbers[i].value + 1});
            (void)tkw_add(batch->world, child, Position);
            (void)tkw_set(batch->world, child, Target, {e});
            (void)tkw_set(batch->world, e, Target, {child});
            break;
        }
        default: break;
        }
    }
}

/* What must not depend on the threads. */
typedef struct {
    uint64_t hash;
    uint32_t handles, boundaries, serial_order;
    float sum;
} outcome;

typedef struct {
    float sum;
    uint32_t boundary;
} partial;

static void measure(tkw_batch *batch)
{
    partial *scratch = batch->scratch;
    const Position *positions = tkw_read(batch, Position);
    scratch->boundary = scramble(tkw_batch_entity(batch, 0).index) + (uint32_t)batch->count;
    for (int i = 0; i < batch->count; i++)
        scratch->sum += positions[i].x;
}

static void add_up(tkw_ctx *ctx, const void *scratch)
{
    outcome *result = ctx->user;
    const partial *part = scratch;
    result->sum += part->sum;
    result->boundaries = scramble(result->boundaries + part->boundary);
}

static void digest_in_order(tkw_batch *batch)
{
    outcome *result = batch->user;
    const Number *numbers = tkw_read(batch, Number);
    for (int i = 0; i < batch->count; i++)
        result->serial_order = toil(result->serial_order + (uint32_t)numbers[i].value);
}

static void digest_handle(tkw_ctx *ctx, tkw_entity entity)
{
    outcome *result = ctx->user;
    result->handles = scramble(scramble(result->handles + entity.index) + entity.generation);
}

static outcome simulate(tkw_world_desc desc)
{
    static outcome result;
    open_world(desc);
    memset(&result, 0, sizeof result);
    add_system(.writes = TKW_TYPES(Number), .query.none = TKW_TYPES(Frozen), .batch = stir);
    add_system(.writes = TKW_TYPES(Position), .reads = TKW_TYPES(Target),
               .looks_up = TKW_TYPES(Number), .batch = follow);
    add_system(.reads = TKW_TYPES(Number), .query.none = TKW_TYPES(Frozen), .batch = breed);
    add_system(.reads = TKW_TYPES(Position), .optional = TKW_TYPES(Frozen), .user = &result,
               .batch = measure, .scratch_size = sizeof(partial), .reduce = add_up);
    add_system(.reads = TKW_TYPES(Number), .user = &result, .serial = true,
               .batch = digest_in_order);
    add_system(.user = &result, .inserted = digest_handle, .removed = digest_handle);

    seen.entity = spawn_with(Health);
    const tkw_entity *crowd = spawn_numbered(CROWD, TKW_TYPES(Position));
    for (uint32_t i = 0; i < CROWD; i++)
        assert_ok(tkw_set(world, crowd[i], Target, {crowd[scramble(i) % CROWD]}));
    run_steps(STEPS);
    result.hash = tkw_hash(world);
    close_world();
    return result;
}

static void check_like_one_thread(tkw_world_desc desc)
{
    static outcome expected;
    if (expected.hash == 0) expected = simulate((tkw_world_desc){.threads = 1});
    const outcome actual = simulate(desc);
    assert_int_equal(actual.boundaries, expected.boundaries);
    assert_int_equal(actual.handles, expected.handles);
    assert_int_equal(actual.serial_order, expected.serial_order);
    assert_exactly(actual.sum, expected.sum);
    assert_int_equal(actual.hash, expected.hash);
}

TEST(two_threads_give_the_same_world_as_one)
{
    check_like_one_thread((tkw_world_desc){.threads = 2});
}

TEST(eight_threads_give_the_same_world_as_one)
{
    check_like_one_thread((tkw_world_desc){.threads = 8});
}

TEST(all_cores_give_the_same_world_as_one)
{
    check_like_one_thread((tkw_world_desc){.threads = TKW_ALL_CORES});
}

/* The world calls `start` and `wait` on the thread that steps, so these counts need no lock. */
typedef struct {
    int starts, running, most_running;
} job_counts;

typedef struct {
    void (*task)(void *data);
    void *data;
    pthread_t thread;
} job;

static job *new_job(void (*task)(void *data), void *data, job_counts *counts)
{
    job *made = malloc(sizeof *made);
    if (!made) abort();
    *made = (job){.task = task, .data = data};
    counts->starts++;
    if (++counts->running > counts->most_running) counts->most_running = counts->running;
    return made;
}

static void end_job(job *ended, job_counts *counts)
{
    counts->running--;
    free(ended);
}

static void *run_job(void *argument)
{
    const job *started = argument;
    started->task(started->data);
    return NULL;
}

static void *start_on_a_thread(void (*task)(void *data), void *data, void *user)
{
    job *started = new_job(task, data, user);
    if (pthread_create(&started->thread, NULL, run_job, started) != 0) abort();
    return started;
}

static void join_the_thread(void *started, void *user)
{
    pthread_join(((job *)started)->thread, NULL);
    end_job(started, user);
}

static void *start_later(void (*task)(void *data), void *data, void *user)
{
    return new_job(task, data, user);
}

static void run_when_waited_for(void *started, void *user)
{
    run_job(started);
    end_job(started, user);
}

static void *decline(void (*task)(void *data), void *data, void *user)
{
    (void)task, (void)data;
    ((job_counts *)user)->starts++;
    return NULL;
}

static void *run_inline(void (*task)(void *data), void *data, void *user)
{
    task(data);
    return decline(task, data, user);
}

static void forbid_waiting(void *started, void *user)
{
    (void)started, (void)user;
    fail_msg("%s", "waited for a job that was not started");
}

static void check_job_system(tkw_jobs jobs)
{
    job_counts counts = {0};
    jobs.user = &counts;
    check_like_one_thread((tkw_world_desc){.threads = 4, .jobs = jobs});
    assert_int_not_equal(counts.starts, 0);
    assert_in_range(counts.most_running, 0, 3);
    assert_int_equal(counts.running, 0);
}

TEST(a_job_system_with_threads_gives_the_same_world)
{
    check_job_system((tkw_jobs){.start = start_on_a_thread, .wait = join_the_thread});
}

TEST(a_job_system_that_runs_tasks_only_when_waited_for_gives_the_same_world)
{
    check_job_system((tkw_jobs){.start = start_later, .wait = run_when_waited_for});
}

TEST(a_job_system_that_runs_tasks_inline_gives_the_same_world)
{
    check_job_system((tkw_jobs){.start = run_inline, .wait = forbid_waiting});
}

TEST(a_job_system_that_declines_gives_the_same_world)
{
    check_job_system((tkw_jobs){.start = decline, .wait = forbid_waiting});
}

TEST(little_work_stays_on_the_thread_that_steps)
{
    static job_counts counts;
    open_world((tkw_world_desc){.threads = 4, .jobs = {decline, forbid_waiting, &counts}});
    add_system(.writes = TKW_TYPES(Number), .batch = stir);
    spawn_numbered(100, TKW_TYPES(Position));
    run_steps(3);
    assert_int_equal(counts.starts, 0);
}

static pthread_t stepping_thread;
static atomic_bool ran_elsewhere;

static void notice_the_thread(tkw_batch *batch)
{
    if (!pthread_equal(pthread_self(), stepping_thread)) ran_elsewhere = true;
    for (int i = 0; i < 8; i++)
        stir(batch);
}

TEST(a_world_with_threads_uses_them)
{
    open_world((tkw_world_desc){.threads = 2});
    stepping_thread = pthread_self();
    add_system(.writes = TKW_TYPES(Number), .batch = notice_the_thread);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    for (int step = 0; step < 1000 && !ran_elsewhere; step++)
        run_steps(1);
    assert_true(ran_elsewhere);
}

static void deal_damage(tkw_batch *batch)
{
    *(int *)batch->scratch = 10 * batch->count;
}

static void take_damage(tkw_ctx *ctx, const void *scratch)
{
    assert_true(pthread_equal(pthread_self(), stepping_thread));
    tkw_get(ctx->world, seen.entity, Health)->points -= *(const int *)scratch;
}

TEST(three_rows_on_three_pages_each_damage_one_target)
{
    open_world((tkw_world_desc){.threads = 4});
    stepping_thread = pthread_self();
    add_system(.writes = TKW_TYPES(Number), .batch = stir);
    add_system(.query.all = TKW_TYPES(Enemy), .batch = deal_damage, .scratch_size = sizeof(int),
               .reduce = take_damage);
    const tkw_entity *crowd = spawn_numbered(CROWD, TKW_TYPES(Position));
    for (int i = 0; i < CROWD; i += 2000)
        assert_ok(tkw_add(world, crowd[i], Enemy));
    seen.entity = spawn_with(Health);
    run_steps(1);
    assert_int_equal(value_of(seen.entity, Health).points, 70);
}

static void misbehave(tkw_batch *batch)
{
    stir(batch);
    memset(tkw_write(batch, Position), 1, (size_t)batch->count * sizeof(Position));
}

TEST(misuse_on_many_threads_is_logged_and_harmless)
{
    open_world((tkw_world_desc){.threads = 8});
    add_system(.name = "vandal", .writes = TKW_TYPES(Number), .batch = misbehave);
    const tkw_entity *crowd = spawn_numbered(2 * CROWD, TKW_TYPES(Position));
    for (int step = 0; step < 3; step++)
        assert_status(tkw_step(world, MS(1)), TKW_ERROR_ACCESS);
    assert_logged(TKW_ERROR_ACCESS, "vandal", "Position");
    assert_exactly(value_of(crowd[CROWD], Position).x, 0);
}

/* Uses descriptors that the world has not met: one unregistered, and a twin of one that is. */
static void use_new_descriptors(tkw_batch *batch)
{
    const tkw_type *twin = batch->user;
    const tkw_query query = {.all = {{twin}}, .none = TKW_TYPES(Grid)};
    stir(batch);
    const tkw_entity first = tkw_batch_entity(batch, 0);
    if (tkw_has_type(batch->world, first, twin) && tkw_count(batch->world, &query) == CROWD)
        for (int i = 0; i < batch->count; i++)
            (void)tkw_add(batch->world, tkw_batch_entity(batch, i), Velocity);
}

TEST(many_threads_may_meet_a_descriptor_for_the_first_time)
{
    static tkw_type twin;
    twin = *TKW_TYPE_OF(Position);
    open_world((tkw_world_desc){.threads = 8});
    add_system(.writes = TKW_TYPES(Number), .user = &twin, .batch = use_new_descriptors);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(1);
    assert_count(CROWD, .all = TKW_TYPES(Velocity));
}

static void *run_own_world(void *hash)
{
    tkw_world *own = tkw_world_new(&(tkw_world_desc){.threads = 2});
    tkw_system_add(own, &(tkw_system_desc){.writes = TKW_TYPES(Number), .batch = stir});
    (void)tkw_spawn_many(own, &(tkw_spawn_desc){.count = CROWD, .types = TKW_TYPES(Number)});
    for (int step = 0; step < STEPS; step++)
        (void)tkw_step(own, MS(1));
    *(uint64_t *)hash = tkw_hash(own);
    tkw_world_free(own);
    return NULL;
}

TEST(two_worlds_may_run_on_two_threads_at_once)
{
    pthread_t thread;
    uint64_t ours = 0, theirs = 1;
    assert_int_equal(pthread_create(&thread, NULL, run_own_world, &theirs), 0);
    run_own_world(&ours);
    pthread_join(thread, NULL);
    assert_int_equal(ours, theirs);
}

static void fill_in(size_t index, void *user)
{
    ((uint32_t *)user)[index] += toil((uint32_t)index);
}

static void try_to_spawn(size_t index, void *user)
{
    ((tkw_entity *)user)[index] = tkw_spawn(world);
}

TEST(a_modules_tasks_each_run_once_and_cannot_change_the_world)
{
    for (int threads = 1; threads <= 4; threads += 3) {
        open_world((tkw_world_desc){.threads = threads});
        uint32_t results[500] = {0};
        tkw_parallel(world, LENGTH(results), fill_in, results);
        for (uint32_t i = 0; i < LENGTH(results); i++)
            assert_int_equal(results[i], toil(i));

        tkw_entity spawned[8];
        tkw_parallel(world, LENGTH(spawned), try_to_spawn, spawned);
        assert_logged(TKW_ERROR_BUSY, "tkw_spawn");
        assert_int_equal(tkw_count(world, NULL), 0);
        assert_true(tkw_alive(world, tkw_spawn(world)));
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
