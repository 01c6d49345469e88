/* Hashing, saving and freeing snapshots on another thread, while their world goes on. */
#include "base/thread.h"
#include "support/oracle.h"
#include "support/playground.h"

#include <string.h>

enum { ROUNDS = 30 };

typedef struct {
    tw_thread thread;
    tkw_snapshot *snapshot;
    uint64_t hash;
    tkw_buffer save;
    test_heap heap;
    tkw_status status;
} autosave;

static void hash_save_and_free(void *data)
{
    autosave *job = data;
    job->hash = tkw_snapshot_hash(job->snapshot);
    job->status = tkw_snapshot_save(
        job->snapshot,
        &(tkw_snapshot_save_desc){.buffer = &job->save, .allocator = heap_allocator(&job->heap)},
        NULL);
    tkw_snapshot_free(job->snapshot);
}

/* The fixture's allocator is for one thread at a time, so this world has the default one. */
static void open_playground(void)
{
    close_world();
    world = tkw_world_new(&(tkw_world_desc){.log = log_capture});
    playground_define(world, 400);
}

static void save_during(void (*meanwhile)(void))
{
    const uint64_t hash = full_hash(world);
    tkw_buffer copy = full_copy();
    autosave job = {.snapshot = tkw_snapshot_take(world, NULL)};
    assert_true(tw_thread_start(&job.thread, hash_save_and_free, &job));
    meanwhile();
    tw_thread_join(&job.thread);

    assert_ok(job.status);
    assert_int_equal(job.hash, hash);
    assert_int_equal(job.save.size, copy.size);
    assert_true(memcmp(job.save.bytes, copy.bytes, copy.size) == 0);
    assert_int_equal(job.heap.blocks, 1);
    tkw_buffer_free(&job.save);
    tkw_buffer_free(&copy);
    assert_null(job.heap.fault);
}

static void step_and_rewind(void)
{
    assert_ok(playground_play(world, 3));
    assert_hash_is_exact();
    assert_int_equal(tkw_snapshot_hash(tkw_history_snapshot(world, 0)), tkw_hash(world));
    assert_ok(tkw_rewind(world, 1));
}

TEST(a_snapshot_is_hashed_saved_and_freed_while_its_world_steps_and_rewinds)
{
    open_playground();
    assert_ok(tkw_history_keep(world, 2));
    for (int round = 0; round < ROUNDS; round++) {
        assert_ok(playground_play(world, 1));
        save_during(step_and_rewind);
    }
}

static void take_another(void)
{
    assert_ok(playground_play(world, 1));
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    assert_is_of_now(snapshot);
    tkw_snapshot_free(snapshot);
    tkw_trim(world);
}

TEST(it_may_be_the_last_snapshot_of_its_world)
{
    open_playground();
    for (int round = 0; round < ROUNDS; round++)
        save_during(take_another);
}

TEST(the_world_may_be_freed_meanwhile)
{
    for (int round = 0; round < 5; round++) {
        open_playground();
        assert_ok(tkw_history_keep(world, 2));
        assert_ok(playground_play(world, 9));
        save_during(close_world);
    }
}

/* Hashes are worked out on first use and kept in the pieces, which the world copies as it goes. */
static void hash_only(void *data)
{
    autosave *job = data;
    job->hash = tkw_snapshot_hash(job->snapshot);
}

TEST(hashing_a_snapshot_does_not_race_with_taking_the_next)
{
    const tkw_entity *all = spawn_numbered(3000, TKW_TYPES(Position));
    autosave job = {0};
    for (int round = 0; round < ROUNDS; round++) {
        job.snapshot = tkw_snapshot_take(world, job.snapshot);
        const uint64_t hash = tkw_hash(world);
        assert_true(tw_thread_start(&job.thread, hash_only, &job));
        value_of(all[0], Position).x++;
        tkw_snapshot_free(tkw_snapshot_take(world, NULL));
        tw_thread_join(&job.thread);
        assert_int_equal(job.hash, hash);
    }
    tkw_snapshot_free(job.snapshot);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
