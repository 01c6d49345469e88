/* Settling, as it shows from outside: in batches, addresses and memory. */
#include <stdio.h>

#include "support/fixture.h"

enum { CROWD = 6000, LARGE_BATCH = 256, STEPS_TO_SETTLE = 100 };

static const size_t kilobyte = 1024;

static void count_batch(tkw_batch *batch)
{
    seen.calls++;
    seen.rows += batch->count;
}

/* A serial system is never gathered, so each of its batches is a run of rows in storage. */
static void watch_storage(tkw_query query)
{
    add_system(.query = query, .reads = TKW_TYPES(Number), .serial = true, .batch = count_batch);
}

static int count_runs(int expected_rows)
{
    seen.calls = seen.rows = 0;
    run_steps(1);
    assert_int_equal(seen.rows, expected_rows);
    return seen.calls;
}

#define assert_side_by_side(rows) assert_in_range(count_runs(rows), 1, (rows) / LARGE_BATCH + 1)

static void assert_numbers_intact(const tkw_entity *entities, int count)
{
    for (int i = 0; i < count; i++)
        if (tkw_alive(world, entities[i])) assert_int_equal(value_of(entities[i], Number).value, i);
}

/* Every third entity of the crowd. */
static const tkw_entity *spawn_crowd_with_some(const tkw_type *type)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(tkw_add_type(world, entities[i], type));
    return entities;
}

TEST(values_tags_and_handles_survive_settling)
{
    const tkw_entity *entities = spawn_crowd_with_some(TKW_TYPE_OF(Frozen));
    for (int round = 2; round < 8; round++) {
        for (int i = round; i < CROWD; i += round * round) {
            if (!tkw_alive(world, entities[i])) continue;
            assert_ok(round % 2 ? tkw_destroy(world, entities[i])
                                : tkw_set(world, entities[i], Health, {i}));
        }
        const size_t population = tkw_count(world, NULL);
        const size_t healthy = tkw_count(world, QUERY(.all = TKW_TYPES(Health)));
        if (round < 5) run_steps(35);
        if (round >= 4) assert_ok(tkw_settle(world));
        assert_int_equal(tkw_count(world, NULL), population);
        assert_count(healthy, .all = TKW_TYPES(Health));
    }
    assert_numbers_intact(entities, CROWD);
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);) {
        const int number = value_of(it.entity, Number).value;
        const Health *health = tkw_get(world, it.entity, Health);
        assert_same(it.entity, entities[number]);
        assert_int_equal(tkw_has(world, it.entity, Frozen), number % 3 == 0);
        assert_true(!health || health->points == number);
    }
}

TEST(settle_brings_like_entities_together)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Health)});
    spawn_crowd_with_some(TKW_TYPE_OF(Health));
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 3);
}

TEST(newborns_whose_set_has_a_home_go_there_in_their_first_step)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Health)});
    spawn_crowd_with_some(TKW_TYPE_OF(Health));
    assert_ok(tkw_settle(world));
    spawn_crowd_with_some(TKW_TYPE_OF(Health));
    assert_side_by_side(2 * CROWD / 3);
}

TEST(newborns_that_trickle_in_come_together)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Health)});
    for (int i = 0; i < 600; i++) {
        spawn_with(Number, Health);
        spawn_with(Number, Position);
        run_steps(1);
    }
    run_steps(STEPS_TO_SETTLE);
    assert_side_by_side(600);
}

static const tkw_entity *spawn_settled_crowd(void)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    return entities;
}

TEST(settle_fills_holes)
{
    watch_storage((tkw_query){0});
    const tkw_entity *entities = spawn_settled_crowd();
    for (int i = 0; i < CROWD; i += 2)
        assert_ok(tkw_destroy(world, entities[i]));
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 2);
    assert_numbers_intact(entities, CROWD);
}

TEST(steps_fill_holes_in_time)
{
    watch_storage((tkw_query){0});
    const tkw_entity *entities = spawn_settled_crowd();
    for (int i = 0; i < CROWD; i += 2)
        assert_ok(tkw_destroy(world, entities[i]));
    run_steps(STEPS_TO_SETTLE);
    assert_side_by_side(CROWD / 2);
    assert_numbers_intact(entities, CROWD);
}

TEST(entities_that_changed_and_stayed_so_move_home_in_time)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Health)});
    const tkw_entity *entities = spawn_settled_crowd();
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(tkw_add(world, entities[i], Health));
    run_steps(STEPS_TO_SETTLE);
    assert_side_by_side(CROWD / 3);
    assert_numbers_intact(entities, CROWD);
}

TEST(entities_that_keep_changing_do_not_move)
{
    const tkw_entity *entities = spawn_settled_crowd();
    const Number *address = &value_of(entities[100], Number);
    for (int step = 0; step < STEPS_TO_SETTLE; step++) {
        for (int i = 0; i < 200; i++)
            assert_ok(step % 2 ? tkw_remove(world, entities[i], Health)
                               : tkw_add(world, entities[i], Health));
        run_steps(1);
        assert_ptr_equal(tkw_get(world, entities[100], Number), address);
    }
}

TEST(settling_a_settled_world_changes_nothing)
{
    spawn_crowd_with_some(TKW_TYPE_OF(Health));
    assert_ok(tkw_settle(world));
    const uint64_t before = tkw_hash(world);
    assert_ok(tkw_settle(world));
    assert_int_equal(tkw_hash(world), before);
}

TEST(keep_together_joins_what_a_tag_scatters)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Enemy)});
    assert_ok(tkw_keep_together(world, TKW_TYPES(Number, Enemy)));
    const tkw_entity *entities = spawn_crowd_with_some(TKW_TYPE_OF(Enemy));
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 3);
    assert_numbers_intact(entities, CROWD);
}

TEST(keep_together_applies_to_entities_that_have_settled)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Enemy)});
    spawn_crowd_with_some(TKW_TYPE_OF(Enemy));
    assert_ok(tkw_settle(world));
    assert_ok(tkw_keep_together(world, TKW_TYPES(Number, Enemy)));
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 3);
}

TEST(keep_together_follows_a_tag_that_is_added_later)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Enemy)});
    assert_ok(tkw_keep_together(world, TKW_TYPES(Number, Enemy)));
    const tkw_entity *entities = spawn_settled_crowd();
    for (int i = 0; i < CROWD; i += 3)
        assert_ok(tkw_add(world, entities[i], Enemy));
    run_steps(STEPS_TO_SETTLE);
    assert_side_by_side(CROWD / 3);
}

/* Gives each entity a random half of ten more components. */
static void add_variety(const tkw_entity *entities, int count)
{
    for (unsigned bit = 0; bit < 10; bit++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Extra%u", bit);
        assert_ok(tkw_register_type(world, &(tkw_type){.name = name, .size = 4, .align = 4}));
        const tkw_type *extra = tkw_type_find(world, name);
        for (int i = 0; i < count; i++)
            if (scramble((uint32_t)i) & (1U << bit))
                assert_ok(tkw_add_type(world, entities[i], extra));
    }
}

TEST(keep_together_joins_what_variety_scatters)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Health)});
    assert_ok(tkw_keep_together(world, TKW_TYPES(Number, Health)));
    add_variety(spawn_crowd_with_some(TKW_TYPE_OF(Health)), CROWD);
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 3);
}

/* Half of the enemies are frozen, so only one of the two groups can stay whole. */
static void check_that_enemies_win(tkw_types first, tkw_types second)
{
    watch_storage((tkw_query){.all = TKW_TYPES(Enemy)});
    assert_ok(tkw_keep_together(world, first));
    assert_ok(tkw_keep_together(world, second));
    const tkw_entity *entities = spawn_crowd_with_some(TKW_TYPE_OF(Enemy));
    for (int i = 0; i < CROWD; i += 2)
        assert_ok(tkw_add(world, entities[i], Frozen));
    assert_ok(tkw_settle(world));
    assert_side_by_side(CROWD / 3);
}

TEST(of_several_lists_to_keep_together_the_longest_wins)
{
    check_that_enemies_win(TKW_TYPES(Frozen), TKW_TYPES(Number, Enemy));
}

TEST(of_equally_long_lists_to_keep_together_the_first_wins)
{
    check_that_enemies_win(TKW_TYPES(Number, Enemy), TKW_TYPES(Number, Frozen));
}

TEST(keeping_nothing_together_is_refused)
{
    assert_refused(tkw_keep_together(world, (tkw_types){{NULL}}), TKW_ERROR_ARGUMENT, "");
}

static void move(tkw_batch *batch)
{
    Position *positions = tkw_write(batch, Position);
    for (int i = 0; i < batch->count; i++)
        positions[i].x += batch->dt;
}

static void toggle_enemy(tkw_batch *batch)
{
    for (int i = 0; i < batch->count; i++) {
        const tkw_entity e = tkw_batch_entity(batch, i);
        (void)(tkw_has(batch->world, e, Enemy) ? tkw_remove(batch->world, e, Enemy)
                                               : tkw_add(batch->world, e, Enemy));
    }
}

static void count_entity(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    seen.calls++;
}

static tkw_time five_steps(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    return MS(5);
}

static tkw_time respawn(tkw_ctx *ctx, tkw_entity entity)
{
    assert_ok(tkw_destroy(ctx->world, entity));
    spawn_with(Position, Lifetime);
    return TKW_NEVER;
}

static void assert_steps_allocate_nothing(void)
{
    run_steps(STEPS_TO_SETTLE);
    const size_t calls = world_heap.calls;
    run_steps(STEPS_TO_SETTLE);
    assert_int_equal(world_heap.calls - calls, 0);
}

TEST(a_steady_step_allocates_nothing)
{
    add_system(.writes = TKW_TYPES(Position), .query.none = TKW_TYPES(Frozen), .batch = move);
    add_system(.query.all = TKW_TYPES(Frozen), .batch = toggle_enemy);
    add_system(.query.all = TKW_TYPES(Enemy), .inserted = count_entity, .each = count_entity);
    add_system(.query.all = TKW_TYPES(Frozen), .delay = five_steps, .expired = five_steps);
    const tkw_entity *entities = spawn_numbered(1500, TKW_TYPES(Position));
    for (int i = 0; i < 1500; i += 3)
        assert_ok(tkw_add(world, entities[i], Frozen));
    assert_steps_allocate_nothing();
}

TEST(a_steady_turnover_of_entities_allocates_nothing)
{
    add_system(.query.all = TKW_TYPES(Lifetime), .delay = five_steps, .expired = respawn);
    for (int step = 0; step < 5; step++) {
        for (int i = 0; i < 300; i++)
            spawn_with(Position, Lifetime);
        run_steps(1);
    }
    assert_steps_allocate_nothing();
}

TEST(an_empty_world_is_small)
{
    run_steps(1);
    assert_in_range(world_heap.bytes, 1, 64 * kilobyte);
}

TEST(a_large_component_on_a_few_scattered_entities_stays_small)
{
    enum { FEW = 6 };
    const tkw_entity *entities = spawn_settled_crowd();
    const size_t before = world_heap.bytes;

    /* An array for each of their pages would take six megabytes. */
    const size_t allowance = 512 * kilobyte;
    for (int i = 0; i < CROWD; i += CROWD / FEW)
        assert_ok(tkw_add(world, entities[i], Grid));
    assert_in_range(world_heap.bytes, 1, before + allowance);
    assert_ok(tkw_settle(world));
    assert_in_range(world_heap.bytes, 1, before + allowance);
}

TEST(a_thousand_rare_sets_stay_small)
{
    add_variety(spawn_numbered(2000, TKW_TYPES(Position)), 2000);
    assert_ok(tkw_settle(world));
    assert_in_range(world_heap.bytes, 1, 1024 * kilobyte);
}

TEST(memory_does_not_grow_as_crowds_come_and_go)
{
    size_t early = 0;
    for (int round = 0; round < 20; round++) {
        spawn_numbered(2000, TKW_TYPES(Position, Anchor));
        run_steps(2);
        if (round == 3) early = world_heap.bytes;
        if (round > 3) assert_in_range(world_heap.bytes, 1, early + early / 10);
        assert_ok(tkw_destroy_all(world, NULL));
        run_steps(2);
    }
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
