/* What a world's threads take from their process: its floating-point mode, and a fork. */
#define _XOPEN_SOURCE 700
#include <fenv.h>

#include "base/float_mode.h"
#include "support/fixture.h"

static void divide(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        positions[i].x = (positions[i].x + 1) / 3;
}

static void populate(tkw_world_desc desc)
{
    open_world(desc);
    add_system(.writes = TKW_TYPES(Position), .batch = divide);
    assert_ok(
        tkw_spawn_many(world, &(tkw_spawn_desc){.count = 60000, .types = TKW_TYPES(Position)}));
}

static uint64_t hash_when_rounding(int direction, tkw_world_desc desc)
{
    populate(desc);
    assert_int_equal(fesetround(direction), 0);
    run_steps(10);
    assert_int_equal(fesetround(FE_TONEAREST), 0);
    return tkw_hash(world);
}

/* A job system that runs each task at once, as a thread of another mode would. */
static void *run_rounding_up(void (*task)(void *), void *data, void *user)
{
    (void)user;
    const int direction = fegetround();
    (void)fesetround(FE_UPWARD);
    const uint64_t mode = tw_float_mode();
    task(data);
    seen.faults += tw_float_mode() != mode;
    (void)fesetround(direction);
    return NULL;
}

static void wait_for_nothing(void *job, void *user)
{
    (void)job, (void)user;
}

TEST(batches_round_as_the_thread_that_steps_does)
{
    const uint64_t expected = hash_when_rounding(FE_DOWNWARD, (tkw_world_desc){0});
    assert_true(hash_when_rounding(FE_TONEAREST, (tkw_world_desc){0}) != expected);
    assert_int_equal(hash_when_rounding(FE_DOWNWARD, (tkw_world_desc){.threads = 4}), expected);
    const tkw_world_desc hosted = {.threads = 4, .jobs = {run_rounding_up, wait_for_nothing, NULL}};
    assert_int_equal(hash_when_rounding(FE_DOWNWARD, hosted), expected);
    assert_int_equal(seen.faults, 0);
}

#ifndef _WIN32

#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

TEST(a_child_of_fork_can_step_and_free_the_world)
{
    populate((tkw_world_desc){.threads = 4});
    run_steps(1);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); /* the workers fall asleep */
    const pid_t child = fork();
    if (!child) alarm(30);
    bool stepped = true;
    for (int i = 0; i < 10; i++)
        stepped &= tkw_step(world, MS(1)) == TKW_OK;
    const int digest = stepped ? (int)(tkw_hash(world) % 200) : 255;
    if (!child) {
        tkw_world_free(world);
        _exit(digest);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(stepped && WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), digest);
}

#endif

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
