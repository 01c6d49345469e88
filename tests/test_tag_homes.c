/* Settling by tags, as it shows from outside: in the runs that a loop over arrays finds. */
#include <stdio.h>

#include "support/retry.h"

enum { CROWD = 12000, STEPS_TO_SETTLE = 100, PAGES = CROWD / TKW_MAX_BATCH + 1 };

static const tkw_query frozen = {.all = {{TKW_TYPE_OF(Number), TKW_TYPE_OF(Frozen)}}};
static const tkw_query thawed = {.all = {{TKW_TYPE_OF(Number)}}, .none = {{TKW_TYPE_OF(Frozen)}}};

static int count_runs(const tkw_query *query)
{
    int runs = 0;
    for (tkw_batch_iter it = tkw_batches(world, query); tkw_next_batch(&it);)
        runs++;
    return runs;
}

static const tkw_entity *spawn_settled_crowd(int count)
{
    const tkw_entity *entities = spawn_numbered(count, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    return entities;
}

static bool is_picked(int number, uint32_t one_in)
{
    return scramble((uint32_t)number) % one_in == 0;
}

static const tkw_entity *spawn_with_some_frozen(int count, uint32_t one_in)
{
    const tkw_entity *entities = spawn_settled_crowd(count);
    for (int i = 0; i < count; i++)
        if (is_picked(i, one_in)) assert_ok(tkw_add(world, entities[i], Frozen));
    return entities;
}

static void assert_intact(const tkw_entity *entities, int count, uint32_t one_in)
{
    for (int i = 0; i < count; i++) {
        assert_int_equal(value_of(entities[i], Number).value, i);
        assert_int_equal(tkw_has(world, entities[i], Frozen), is_picked(i, one_in));
    }
}

static void assert_sorted_by_the_tag(void)
{
    assert_in_range(count_runs(&frozen) + count_runs(&thawed), 2, PAGES + 1);
}

TEST(a_lasting_tag_ends_up_beside_its_like_however_common_it_is)
{
    static const uint32_t shares[] = {2, 10, 200};
    for (size_t share = 0; share < LENGTH(shares); share++) {
        reopen_world();
        const tkw_entity *entities = spawn_with_some_frozen(CROWD, shares[share]);
        assert_true(count_runs(&thawed) > 3 * PAGES);
        run_steps(STEPS_TO_SETTLE);
        assert_sorted_by_the_tag();
        assert_intact(entities, CROWD, shares[share]);
    }
}

TEST(so_do_the_few_that_lack_a_tag)
{
    const tkw_entity *entities = spawn_settled_crowd(CROWD);
    for (int i = 0; i < CROWD; i++)
        if (!is_picked(i, 100)) assert_ok(tkw_add(world, entities[i], Frozen));
    assert_ok(tkw_settle(world));
    assert_int_equal(count_runs(&thawed), 1);
}

TEST(a_small_world_sorts_its_kinds_too)
{
    const tkw_entity *entities = spawn_with_some_frozen(200, 2);
    run_steps(STEPS_TO_SETTLE);
    assert_int_equal(count_runs(&frozen), 1);
    assert_int_equal(count_runs(&thawed), 1);
    assert_intact(entities, 200, 2);
}

TEST(newborns_go_straight_to_their_like)
{
    spawn_with_some_frozen(CROWD, 2);
    assert_ok(tkw_settle(world));
    for (int i = 0; i < 100; i++) {
        spawn_with(Position, Number, Frozen);
        spawn_with(Position, Number);
    }
    run_steps(1);
    assert_in_range(count_runs(&frozen) + count_runs(&thawed), 2, PAGES + 2);
}

TEST(a_flickering_tag_moves_nothing)
{
    static const Number *addresses[CROWD];
    const tkw_entity *entities = spawn_settled_crowd(CROWD);
    for (int i = 0; i < CROWD; i++)
        addresses[i] = &value_of(entities[i], Number);
    for (int step = 0; step < 2 * STEPS_TO_SETTLE; step++) {
        for (int i = 0; i < CROWD / 20; i++) {
            const tkw_entity entity = entities[scramble((uint32_t)(step * CROWD + i)) % CROWD];
            assert_ok(tkw_has(world, entity, Frozen) ? tkw_remove(world, entity, Frozen)
                                                     : tkw_add(world, entity, Frozen));
        }
        run_steps(1);
    }
    for (int i = 0; i < CROWD; i++)
        assert_ptr_equal(tkw_get(world, entities[i], Number), addresses[i]);
}

TEST(a_blink_moves_nothing_where_the_tag_has_a_home)
{
    const tkw_entity *entities = spawn_with_some_frozen(CROWD, 2);
    assert_ok(tkw_settle(world));
    int number = 0;
    while (is_picked(number, 2))
        number++;
    const Number *address = &value_of(entities[number], Number);
    for (int round = 0; round < 20; round++) {
        assert_ok(tkw_add(world, entities[number], Frozen));
        run_steps(5);
        assert_ok(tkw_remove(world, entities[number], Frozen));
        run_steps(2);
        assert_ptr_equal(tkw_get(world, entities[number], Number), address);
    }
}

TEST(a_thousand_mixes_of_tags_do_not_fragment_a_full_pass)
{
    const tkw_entity *entities = spawn_settled_crowd(CROWD);
    for (int bit = 0; bit < 10; bit++) {
        char name[8];
        (void)snprintf(name, sizeof name, "bit%d", bit);
        const tkw_type *tag = tkw_group(world, name);
        for (int i = 0; i < CROWD; i++)
            if (i >> bit & 1) assert_ok(tkw_add_type(world, entities[i], tag));
    }
    run_steps(3 * STEPS_TO_SETTLE);
    assert_in_range(count_runs(NULL), 1, PAGES + 4);
}

TEST(homes_join_again_when_the_tag_becomes_rare)
{
    const tkw_entity *entities = spawn_with_some_frozen(1000, 2);
    assert_ok(tkw_settle(world));
    assert_int_equal(count_runs(NULL), 2);
    for (int i = 6; i < 1000; i++)
        assert_ok(tkw_remove(world, entities[i], Frozen));
    assert_ok(tkw_settle(world));
    assert_int_equal(count_runs(NULL), 1);
}

static void do_nothing(tkw_batch *batch)
{
    (void)batch;
}

static void look(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
}

static uint64_t order_of_loops(void)
{
    uint64_t order = 0;
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);)
        order = order * 31 + it.entity.index;
    return order;
}

/* A system with .changed keeps a hidden tag on the entities that it has yet to see. */
TEST(systems_and_their_hidden_tags_do_not_change_the_order)
{
    uint64_t orders[2];
    for (int watched = 0; watched < 2; watched++) {
        reopen_world();
        if (watched) add_system(.query = frozen, .batch = do_nothing);
        if (watched) add_system(.changed = TKW_TYPES(Number), .each = look, .passive = true);
        const tkw_entity *entities = spawn_with_some_frozen(CROWD, 3);
        for (int i = 0; i < CROWD; i += 2)
            assert_ok(tkw_touch(world, entities[i], Number));
        run_steps(STEPS_TO_SETTLE);
        orders[watched] = order_of_loops();
    }
    assert_int_equal(orders[0], orders[1]);
}

/* Tags come, last and go, so that homes split, fill and join. */
static void play_step(void)
{
    const uint32_t step = (uint32_t)tkw_steps(world);
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);) {
        const uint32_t luck = scramble(it.entity.index + step * CROWD) % 1000;
        if (step == 3 && luck < 300) assert_ok(tkw_add(world, it.entity, Frozen));
        if (step == 20 && luck < 100) assert_ok(tkw_add(world, it.entity, Enemy));
        if (step == 70 && luck > 2) assert_ok(tkw_remove(world, it.entity, Frozen));
        if (luck == 500) assert_ok(tkw_add(world, it.entity, Enemy));
    }
    run_steps(1);
}

static void register_types(void)
{
    assert_ok(tkw_register(world, Position));
    assert_ok(tkw_register(world, Number));
    assert_ok(tkw_register(world, Enemy));
}

TEST(a_save_from_any_moment_of_it_settles_on_in_the_same_way)
{
    enum { STEPS = 140, EVERY = 9 };
    static tkw_buffer saves[STEPS / EVERY + 1];
    spawn_settled_crowd(1500);
    register_types();
    for (int step = 0; step < STEPS; step++) {
        if (step % EVERY == 0)
            assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &saves[step / EVERY]}, NULL));
        play_step();
    }
    const uint64_t hash = tkw_hash(world);
    for (size_t i = 0; i < LENGTH(saves); i++) {
        assert_ok(tkw_load_with(
            world, &(tkw_load_desc){.bytes = saves[i].bytes, .size = saves[i].size}, NULL));
        while (tkw_steps(world) < STEPS)
            play_step();
        assert_int_equal(tkw_hash(world), hash);
        tkw_buffer_free(&saves[i]);
    }
}

TEST(a_save_whose_tag_the_program_lacks_settles_afresh)
{
    tkw_buffer save = {0};
    spawn_with_some_frozen(1000, 2);
    assert_ok(tkw_settle(world));
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    tkw_world *other = tkw_world_new(NULL);
    assert_ok(tkw_register(other, Position));
    assert_ok(tkw_register(other, Number));
    assert_ok(tkw_load_with(
        other, &(tkw_load_desc){.bytes = save.bytes, .size = save.size, .skip_unknown = true},
        NULL));
    assert_ok(tkw_settle(other));
    tkw_batch_iter it = tkw_batches(other, NULL);
    assert_true(tkw_next_batch(&it));
    assert_int_equal(it.batch.count, 1000);
    tkw_world_free(other);
    tkw_buffer_free(&save);
}

static bool split_short_of_memory(size_t first, size_t count)
{
    reopen_world();
    const tkw_entity *entities = spawn_with_some_frozen(CROWD / 2, 2);
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    if (tkw_settle(world)) assert_logged(TKW_ERROR_MEMORY, "tkw_settle");
    heap_refuse_none(&world_heap);
    assert_intact(entities, CROWD / 2, 2);
    assert_ok(tkw_settle(world));
    assert_sorted_by_the_tag();
    return world_heap.refusals > 0;
}

TEST(any_allocation_of_a_split_may_fail)
{
    assert_true(refuse_from_each_allocation(split_short_of_memory, 1) > 1);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
