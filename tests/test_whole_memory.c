/* How a world that uses every feature of the core gets on with its memory: when an allocation
 * fails, inside a fixed arena, and over a long run. */
#include "support/fixture.h"
#include "support/playground.h"

/* A load checks every invariant that it relies on, so a world that survives one is valid. */
static void assert_valid(tkw_world *checked)
{
    const uint64_t hash = tkw_hash(checked);
    tkw_buffer save = {0};
    tkw_error error;
    if (tkw_save_with(checked, &(tkw_save_desc){.buffer = &save}, &error) ||
        tkw_load_with(checked, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, &error))
        fail_msg("%s", error.message);
    tkw_buffer_free(&save);
    assert_int_equal(tkw_hash(checked), hash);
}

/* Each call either does its work or leaves the world as it was. */
static void go_back_and_forth(void)
{
    const uint64_t before = tkw_hash(world);
    tkw_buffer save = {0};
    tkw_snapshot *snapshot = tkw_snapshot_take(world, NULL);
    const bool saved = !tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL);
    assert_int_equal(tkw_hash(world), before);

    (void)playground_play(world, 1);
    uint64_t now = tkw_hash(world);
    if (snapshot && !tkw_snapshot_restore(world, snapshot)) now = before;
    assert_int_equal(tkw_hash(world), now);

    (void)playground_play(world, 1);
    now = tkw_hash(world);
    const tkw_load_desc load = {.bytes = save.bytes, .size = save.size};
    if (saved && !tkw_load_with(world, &load, NULL)) now = before;
    assert_int_equal(tkw_hash(world), now);
    tkw_snapshot_free(snapshot);
    tkw_buffer_free(&save);
}

/* Once a spawn or a set has been refused, the playground goes on to misuse what it lacks. */
static bool play_with_refusals(size_t first, size_t count)
{
    reopen_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    playground_define(world, 40);
    if (!log_count()) {
        (void)tkw_history_keep(world, 1);
        for (int step = 0; step < 12; step++)
            (void)playground_play(world, 1);
        (void)tkw_rewind(world, 1);
        go_back_and_forth();

        heap_refuse_none(&world_heap);
        log_clear();
        assert_valid(world);
        assert_ok(tkw_step(world, MS(20)));
    }
    log_clear();
    return world_heap.refusals > 0;
}

TEST(a_world_stays_valid_whichever_allocation_fails)
{
    assert_true(refuse_from_each_allocation(play_with_refusals, 1) > 500);
}

TEST(a_world_stays_valid_whenever_memory_runs_out_for_good)
{
    assert_true(refuse_from_each_allocation(play_with_refusals, 1000000) > 500);
}

/* The simplest allocator that there is: it never reuses a byte. */
typedef struct {
    unsigned char *bytes;
    size_t used, size, refusals;
} arena;

static void *bump(size_t size, size_t align, void *user)
{
    arena *from = user;
    const size_t start = from->used + (0 - (uintptr_t)(from->bytes + from->used)) % align;
    if (start > from->size || size > from->size - start) {
        from->refusals++;
        return NULL;
    }
    from->used = start + size;
    return from->bytes + start;
}

static void keep(void *block, size_t size, void *user)
{
    (void)block, (void)size, (void)user;
}

static tkw_world *world_in(arena *memory)
{
    return tkw_world_new(
        &(tkw_world_desc){.allocator = {bump, keep, memory}, .log = log_capture, .threads = 2});
}

TEST(a_world_runs_inside_a_fixed_arena_as_it_does_anywhere)
{
    static unsigned char bytes[24 << 20];
    arena memory = {bytes, 0, sizeof bytes, 0};
    tkw_world *inside = world_in(&memory);
    playground_define(inside, 300);
    playground_define(world, 300);
    assert_ok(tkw_history_keep(inside, 2));
    assert_ok(playground_play(inside, 1000));
    assert_ok(playground_play(world, 1000));
    assert_int_equal(tkw_hash(inside), tkw_hash(world));
    assert_int_equal(memory.refusals, 0);
    tkw_world_free(inside);
}

TEST(a_full_arena_refuses_spawns_until_entities_have_been_destroyed)
{
    static unsigned char bytes[1 << 20];
    arena memory = {bytes, 0, sizeof bytes, 0};
    tkw_world *inside = world_in(&memory);
    const tkw_spawn_desc hundred = {.count = 100, .types = TKW_TYPES(Number)};
    size_t spawned = 0;
    while (tkw_spawn_many(inside, &hundred) == TKW_OK)
        spawned += hundred.count;
    assert_logged(TKW_ERROR_MEMORY, "");
    assert_int_equal(tkw_count(inside, NULL), spawned);
    assert_true(spawned > 10000);

    assert_ok(tkw_destroy_all(inside, NULL));
    assert_ok(tkw_step(inside, MS(1)));
    for (size_t again = 0; again < spawned / 2; again += hundred.count)
        assert_ok(tkw_spawn_many(inside, &hundred));
    tkw_world_free(inside);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
