/* Memory follows what is alive: types share what they free, and tkw_trim gives back the rest. */
#include <stdio.h>
#include <string.h>

#include "support/fixture.h"
#include "support/playground.h"

enum { MB = 1000000, LEVEL = 50000, THIN_TYPES = 500 };

static const tkw_type *numbered_type(int number, size_t size, bool stable)
{
    char name[16];
    (void)snprintf(name, sizeof name, "Type%d", number);
    assert_ok(tkw_register_type(
        world, &(tkw_type){.name = name, .size = size, .align = 4, .stable = stable}));
    return tkw_type_find(world, name);
}

static void spawn_level(const tkw_type *type, size_t count)
{
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = count, .types = {{type}}}));
    run_steps(1);
}

static void end_level(const tkw_type *type)
{
    assert_ok(tkw_destroy_all(world, QUERY(.all = {{type}})));
    run_steps(1);
}

/* The first level has the largest type. */
static void assert_levels_share(size_t shrinking, bool stable)
{
    size_t first = 0;
    for (int level = 0; level < 20; level++) {
        const tkw_type *type = numbered_type(level, 96 - shrinking * (size_t)level, stable);
        spawn_level(type, LEVEL);
        end_level(type);
        if (!level) first = world_heap.bytes;
    }
    assert_in_range(world_heap.bytes, 0, 2 * first);
}

TEST(each_level_uses_the_memory_of_the_last_whatever_its_type)
{
    assert_levels_share(0, false);
    reopen_world();
    assert_levels_share(4, false);
    reopen_world();
    assert_levels_share(4, true);
}

TEST(a_stable_value_that_outlives_its_level_stays_and_holds_back_little)
{
    enum { LEVELS = 20 };
    unsigned char *kept[LEVELS], expected[64];
    tkw_entity survivors[LEVELS];
    const tkw_type *types[LEVELS];
    for (int level = 0; level < LEVELS; level++) {
        types[level] = numbered_type(level, sizeof expected, true);
        survivors[level] = spawn_with_types((tkw_types){{types[level], TKW_TYPE_OF(Frozen)}});
        kept[level] = existing_value(survivors[level], types[level]);
        memset(kept[level], level + 1, sizeof expected);
        spawn_level(types[level], LEVEL);
        assert_ok(tkw_destroy_all(world, QUERY(.none = TKW_TYPES(Frozen))));
        run_steps(1);
    }
    assert_in_range(world_heap.bytes, 0, 10 * MB);
    tkw_trim(world);
    for (int level = 0; level < LEVELS; level++) {
        assert_ptr_equal(existing_value(survivors[level], types[level]), kept[level]);
        assert_memory_equal(kept[level], memset(expected, level + 1, sizeof expected),
                            sizeof expected);
    }
}

static const tkw_type *thin[THIN_TYPES];

static void open_thin_world(void)
{
    reopen_world();
    for (int i = 0; i < THIN_TYPES; i++)
        thin[i] = numbered_type(i, 16, false);
}

/* Each has one of the first `kinds` types. */
static void spawn_thin(uint32_t count, uint32_t kinds)
{
    for (uint32_t i = 0; i < count; i++)
        spawn_with_types((tkw_types){{TKW_TYPE_OF(Position), thin[scramble(i) % kinds]}});
}

TEST(thin_types_take_at_most_three_times_their_values_and_handles)
{
    for (int stepping = 0; stepping < 2; stepping++) {
        open_thin_world();
        spawn_thin(1000000, THIN_TYPES);
        if (stepping)
            run_steps(64);
        else
            assert_ok(tkw_settle(world));
        assert_in_range(world_heap.bytes, 0, 3 * 32 * MB);
    }
}

static void assert_waves_come_to_rest(void (*wave)(void))
{
    for (int i = 0; i < 3; i++)
        wave();
    const size_t calls = world_heap.calls;
    for (int i = 0; i < 4; i++)
        wave();
    assert_int_equal(world_heap.calls, calls);
}

static void wave_of_each_type(void)
{
    for (int i = 0; i < 3; i++) {
        spawn_level(thin[i], LEVEL);
        end_level(thin[i]);
    }
}

TEST(waves_of_types_in_turn_stop_allocating_even_if_they_are_large)
{
    thin[0] = numbered_type(0, 12, false);
    thin[1] = numbered_type(1, 600, false);
    thin[2] = numbered_type(2, 40, true);
    assert_waves_come_to_rest(wave_of_each_type);
}

static void mixed_wave(void)
{
    spawn_thin(150000, THIN_TYPES);
    run_steps(1);
    end_level(TKW_TYPE_OF(Position));
}

TEST(waves_of_thin_types_stop_allocating)
{
    open_thin_world();
    assert_waves_come_to_rest(mixed_wave);
}

/* The first settle holds columns back, and the second sheds the types' pools. */
static bool share_with_refusals(size_t first, size_t count)
{
    enum { KINDS = 33, COUNT = 17000 };
    reopen_world();
    for (int i = 0; i < KINDS; i++)
        thin[i] = numbered_type(i, i ? 4 : 64, false);
    spawn_thin(COUNT, KINDS);
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    if (tkw_settle(world)) assert_logged(TKW_ERROR_MEMORY, "tkw_settle");
    assert_count(COUNT, .all = TKW_TYPES(Position));
    assert_ok(tkw_destroy_all(world, NULL));
    assert_ok(tkw_settle(world));

    const bool refused = world_heap.refusals > 0;
    heap_refuse_none(&world_heap);
    spawn_level(thin[0], COUNT);
    assert_count(COUNT, .all = {{thin[0]}});
    return refused;
}

TEST(settling_shares_memory_whichever_allocation_fails)
{
    assert_true(refuse_from_each_allocation(share_with_refusals, 1) > 10);
}

static tkw_time an_hour(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return 3600 * TKW_SECOND;
}

static void queue_targets(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity entity = tkw_batch_entity(batch, i);
        seen.faults += tkw_set(batch->world, entity, Target, {entity}) != TKW_OK;
    }
}

static size_t trim_and_check_the_count(void)
{
    const size_t before = world_heap.bytes, freed = tkw_trim(world);
    assert_int_equal(freed, before - world_heap.bytes);
    return freed;
}

TEST(a_trim_leaves_an_emptied_world_little_more_than_its_handles)
{
    enum { COUNT = 200000 };
    add_system(.query.all = TKW_TYPES(Position), .delay = an_hour, .expired = an_hour);
    add_system(.reads = TKW_TYPES(Position), .batch = queue_targets);
    const size_t empty = world_heap.bytes;
    assert_ok(tkw_spawn_many(
        world, &(tkw_spawn_desc){.count = COUNT, .types = TKW_TYPES(Position, Anchor)}));
    run_steps(2);
    end_level(TKW_TYPE_OF(Position));
    assert_true(trim_and_check_the_count() > 10 * (size_t)MB);
    assert_in_range(world_heap.bytes, 0, empty + 9 * (size_t)COUNT);
    assert_int_equal(tkw_trim(world), 0);
    spawn_level(TKW_TYPE_OF(Position), COUNT);
    assert_count(COUNT, .all = TKW_TYPES(Target));
}

TEST(pointers_and_iterators_hold_across_a_trim)
{
    spawn_numbered(3000, TKW_TYPES(Position));
    spawn_level(TKW_TYPE_OF(Number), LEVEL);
    assert_ok(tkw_destroy_all(world, QUERY(.none = TKW_TYPES(Position))));
    run_steps(1);
    for (tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Number))); tkw_next(&it);) {
        const Number *number = tkw_get(world, it.entity, Number);
        if (seen.calls++ % 1000 == 1) tkw_trim(world);
        assert_ptr_equal(tkw_get(world, it.entity, Number), number);
        seen.sum += number->value;
    }
    assert_int_equal(seen.sum, 2999 * 3000 / 2);
}

enum { STEPS = 120 };
static uint64_t hashes[STEPS];

static void open_playground(int population, int threads)
{
    open_world((tkw_world_desc){.threads = threads});
    playground_define(world, population);
}

static void note_hashes(int population)
{
    open_playground(population, 1);
    for (int step = 0; step < STEPS; step++) {
        assert_ok(playground_play(world, 1));
        hashes[step] = tkw_hash(world);
    }
}

TEST(trims_change_no_hash_with_changes_pending_or_around_a_rewind)
{
    note_hashes(2500);
    open_playground(2500, 2);
    assert_ok(tkw_history_keep(world, 2));
    for (int step = 0; step < STEPS; step++) {
        const tkw_time delta = playground_meddle(world);
        const uint64_t hash = tkw_hash(world);
        trim_and_check_the_count();
        assert_int_equal(tkw_hash(world), hash);
        assert_ok(tkw_step(world, delta));
        if (step % 5 == 4) {
            trim_and_check_the_count();
            assert_ok(tkw_rewind(world, 2));
            trim_and_check_the_count();
            assert_ok(playground_play(world, 2));
        }
        assert_int_equal(tkw_hash(world), hashes[step]);
    }
}

static bool trim_with_refusals(size_t first, size_t count)
{
    open_playground(100, 1);
    assert_ok(playground_play(world, 20));
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    trim_and_check_the_count();
    const bool refused = world_heap.refusals > 0;
    heap_refuse_none(&world_heap);
    assert_int_equal(tkw_hash(world), hashes[19]);
    assert_ok(playground_play(world, 10));
    assert_int_equal(tkw_hash(world), hashes[29]);
    return refused;
}

TEST(a_trim_is_harmless_whichever_allocation_fails)
{
    note_hashes(100);
    assert_true(refuse_from_each_allocation(trim_with_refusals, 1) > 10);
    assert_true(refuse_from_each_allocation(trim_with_refusals, SIZE_MAX / 2) > 10);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
