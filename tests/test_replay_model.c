/* A busy world is restored, rewound and reloaded at random moments, and must go on as one that was
 * left alone. Saves are compared too, since they hold what settling knows and the hash does not. */
#include "support/fixture.h"
#include "support/playground.h"

#include <string.h>

enum { STEPS = 130, HISTORY = 6 };

static struct {
    uint32_t seed, random;
    int population;
    uint64_t hashes[STEPS + 1];
} run;

static uint32_t roll(uint32_t limit)
{
    return (run.random = scramble(run.random + 1)) % limit;
}

static void open_playground(int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    playground_define(world, run.population);
    assert_ok(tkw_seed(world, run.seed));
}

static void play_undisturbed(uint32_t seed, int population)
{
    run.seed = run.random = seed;
    run.population = population;
    open_playground(1);
    for (int step = 0; step <= STEPS; step++) {
        run.hashes[step] = tkw_hash(world);
        assert_ok(playground_play(world, 1));
    }
}

static void assert_on_course(void)
{
    assert_in_range(tkw_steps(world), 0, STEPS);
    assert_int_equal(tkw_hash(world), run.hashes[tkw_steps(world)]);
}

/* The bytes must outlive the world and its allocator. */
static void reload(int threads, bool into_a_new_world)
{
    tkw_buffer buffer = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    const size_t size = buffer.size;
    void *bytes = memcpy(test_malloc(size), buffer.bytes, size);
    tkw_buffer_free(&buffer);
    if (into_a_new_world) {
        open_playground(threads);
        assert_ok(tkw_history_keep(world, HISTORY));
    } else {
        assert_ok(playground_play(world, 2));
    }
    assert_ok(tkw_load_with(world, &(tkw_load_desc){.bytes = bytes, .size = size}, NULL));
    test_free(bytes);
}

/* The snapshot is taken with changes still to be announced and settled. */
static void make_a_detour(void)
{
    const tkw_time delta = playground_meddle(world);
    const uint64_t hash = tkw_hash(world);
    if (roll(2)) {
        tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
        assert_ok(tkw_seed(world, run.random));
        assert_ok(playground_play(world, (int)roll(5)));
        assert_ok(tkw_snapshot_restore(world, snapshot));
        tkw_snapshot_free(snapshot);
    } else {
        reload(1 << roll(4), roll(2));
    }
    assert_int_equal(tkw_hash(world), hash);
    assert_ok(tkw_step(world, delta));
    assert_ok(tkw_history_keep(world, HISTORY));
}

static void visit_another_world(void)
{
    tkw_world *other = tkw_world_new(NULL);
    playground_define(other, run.population);
    tkw_snapshot *there = tkw_snapshot_take(world, NULL);
    assert_ok(tkw_snapshot_restore(other, there));
    tkw_snapshot_free(there);
    assert_ok(playground_play(other, 1));
    tkw_snapshot *back = tkw_snapshot_take(other, NULL);
    tkw_world_free(other);
    assert_ok(tkw_snapshot_restore(world, back));
    tkw_snapshot_free(back);
}

static void play_disturbed(int threads)
{
    open_playground(threads);
    assert_ok(tkw_history_keep(world, HISTORY));
    for (assert_on_course(); tkw_steps(world) < STEPS; assert_on_course()) {
        switch (roll(16)) {
        case 0:
            assert_ok(tkw_rewind(world, (int)roll(1 + (uint32_t)tkw_history_get(world).back)));
            break;
        case 1: reload(threads, roll(2)); break;
        case 2: make_a_detour(); break;
        case 3: visit_another_world(); break;
        default: assert_ok(playground_play(world, 1));
        }
    }
}

TEST(a_restored_or_reloaded_world_goes_on_alike_on_one_two_and_eight_threads)
{
    play_undisturbed(1, 2500);
    play_disturbed(1);
    play_disturbed(2);
    play_disturbed(8);
}

TEST(so_do_small_worlds_from_other_seeds)
{
    for (uint32_t seed = 2; seed < 8; seed++) {
        play_undisturbed(seed, 10 << seed % 6);
        play_disturbed(1);
    }
}

TEST(the_sync_test_finds_nothing_in_it_and_changes_nothing)
{
    play_undisturbed(9, 200);
    open_playground(2);
    assert_ok(tkw_set_sync_test(world, true));
    for (int step = 0; step < 40; step++) {
        assert_ok(playground_play(world, 1));
        assert_on_course();
    }
}

TEST(a_loaded_world_saves_the_same_bytes)
{
    run.population = 1500;
    open_playground(1);
    tkw_buffer first = {0}, second = {0};
    for (int round = 0; round < 12; round++) {
        assert_ok(playground_play(world, 11));
        playground_meddle(world);
        assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &first}, NULL));
        assert_ok(
            tkw_load_with(world, &(tkw_load_desc){.bytes = first.bytes, .size = first.size}, NULL));
        assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &second}, NULL));
        assert_int_equal(first.size, second.size);
        assert_true(memcmp(first.bytes, second.bytes, first.size) == 0);
    }
    tkw_buffer_free(&first);
    tkw_buffer_free(&second);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
