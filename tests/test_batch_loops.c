/* Loops over arrays outside systems. */
#include "support/fixture.h"

enum { CROWD = 3000 };

static const tkw_query numbers = {.all = {{TKW_TYPE_OF(Number)}}};

/* Some have each of a tag, a rare component and a stable one, and some are dead or disabled. */
static const tkw_entity *spawn_mixed_crowd(bool settled)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    if (settled) assert_ok(tkw_settle(world));
    for (int i = 0; i < CROWD; i++) {
        const uint32_t luck = scramble((uint32_t)i);
        if (luck % 5 == 0) assert_ok(tkw_add(world, entities[i], Frozen));
        if (luck % 7 == 0) assert_ok(tkw_set(world, entities[i], Health, {i}));
        if (luck % 97 == 0) assert_ok(tkw_set(world, entities[i], Anchor, {i}));
        if (luck % 31 == 0) assert_ok(tkw_enable(world, entities[i], false));
        if (luck % 41 == 0) assert_ok(tkw_destroy(world, entities[i]));
    }
    return entities;
}

static void assert_same_as_iterating(const tkw_query *query)
{
    tkw_iter one = tkw_iterate(world, query);
    for (tkw_batch_iter it = tkw_batches(world, query); tkw_next_batch(&it);) {
        const Number *number = tkw_read(&it.batch, Number);
        assert_in_range(it.batch.count, 1, TKW_MAX_BATCH);
        for (int i = 0; i < it.batch.count; i++) {
            assert_true(tkw_next(&one));
            assert_same(tkw_batch_entity(&it.batch, i), one.entity);
            assert_ptr_equal(&number[i], tkw_get(world, one.entity, Number));
            for (int term = 0; query->any.items[term]; term++) {
                const tkw_type *type = query->any.items[term];
                const char *values = tkw_read_values(&it.batch, type);
                assert_ptr_equal(values ? values + (size_t)i * type->size : NULL,
                                 tkw_get_value(world, one.entity, type));
                assert_int_equal(tkw_batch_has_type(&it.batch, type),
                                 tkw_has_type(world, one.entity, type));
            }
        }
    }
    assert_false(tkw_next(&one));
}

TEST(it_gives_the_worlds_own_values_of_what_iterating_yields)
{
    for (int round = 0; round < 3; round++) {
        reopen_world();
        spawn_mixed_crowd(round > 0);
        if (round == 2) assert_ok(tkw_settle(world));
        assert_same_as_iterating(&numbers);
        assert_same_as_iterating(QUERY(.all = TKW_TYPES(Number), .disabled_too = true));
        assert_same_as_iterating(QUERY(.all = TKW_TYPES(Number), .none = TKW_TYPES(Frozen)));
        assert_same_as_iterating(QUERY(.all = TKW_TYPES(Anchor, Number)));
        assert_same_as_iterating(
            QUERY(.all = TKW_TYPES(Number), .any = TKW_TYPES(Health, Frozen, Anchor, Grid)));
    }
}

TEST(a_settled_world_comes_a_page_at_a_time)
{
    spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    for (tkw_batch_iter it = tkw_batches(world, &numbers); tkw_next_batch(&it);)
        seen.calls++;
    assert_int_equal(seen.calls, CROWD / TKW_MAX_BATCH + 1);
}

static void count_change(tkw_ctx *ctx, tkw_entity entity)
{
    (void)ctx, (void)entity;
    seen.calls++;
}

TEST(leaving_early_loses_no_write_and_no_news_of_it)
{
    add_system(.changed = TKW_TYPES(Number), .each = count_change);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(1);
    seen.calls = 0;
    tkw_batch_iter it = tkw_batches(world, &numbers);
    assert_true(tkw_next_batch(&it));
    tkw_write(&it.batch, Number)[1].value = -1;
    const tkw_entity written = tkw_batch_entity(&it.batch, 1);
    run_steps(1);
    assert_int_equal(value_of(written, Number).value, -1);
    assert_int_equal(seen.calls, it.batch.count);
}

TEST(reading_is_no_change_and_writing_is_one_for_each_entity)
{
    add_system(.changed = TKW_TYPES(Number), .each = count_change);
    spawn_numbered(CROWD, TKW_TYPES(Position));
    run_steps(1);
    for (int writes = 0; writes < 2; writes++) {
        seen.calls = 0;
        for (tkw_batch_iter it = tkw_batches(world, &numbers); tkw_next_batch(&it);)
            assert_non_null(writes ? tkw_write(&it.batch, Number) : tkw_read(&it.batch, Number));
        run_steps(2);
        assert_int_equal(seen.calls, writes * CROWD);
    }
}

static void hear(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity;
    seen.sum = ((const Number *)value)->value;
}

TEST(an_inner_loop_does_not_swallow_the_news_of_an_outer_ones_write)
{
    spawn_with(Number);
    assert_true(
        tkw_observer_add(world, &(tkw_observer_desc){.type = TKW_TYPE_OF(Number), .changed = hear})
            .id);
    for (int leaves = 0; leaves < 2; leaves++) {
        tkw_batch_iter outer = tkw_batches(world, &numbers);
        assert_true(tkw_next_batch(&outer));
        Number *number = tkw_write(&outer.batch, Number);
        for (tkw_batch_iter it = tkw_batches(world, &numbers); tkw_next_batch(&it);)
            tkw_write(&it.batch, Number)->value = 1;
        number->value = 2;
        if (leaves) run_steps(1);
        if (!leaves) assert_false(tkw_next_batch(&outer));
        assert_int_equal(seen.sum, 2);
    }
}

TEST(changes_apply_at_once_and_show_from_the_next_batch)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    assert_ok(tkw_settle(world));
    for (tkw_batch_iter it = tkw_batches(world, &numbers); tkw_next_batch(&it);) {
        const Number *number = tkw_read(&it.batch, Number);
        seen.calls++;
        const Number first = number[0], last = number[it.batch.count - 1];
        for (int i = 0; i < CROWD; i++)
            if (i != last.value) assert_ok(tkw_destroy(world, entities[i]));
        for (int i = 0; i < CROWD; i++)
            spawn_with(Number);
        assert_false(tkw_alive(world, entities[first.value]));
        assert_same(tkw_batch_entity(&it.batch, 0), NO_ENTITY);
        assert_same(tkw_batch_entity(&it.batch, it.batch.count - 1), entities[last.value]);
        assert_int_equal(number[it.batch.count - 1].value, last.value);
    }
    assert_int_equal(seen.calls, 1);
}

TEST(loops_nest)
{
    spawn_mixed_crowd(true);
    const size_t count = tkw_count(world, &numbers);
    const tkw_query anchored = {.all = TKW_TYPES(Anchor)};
    for (tkw_batch_iter a = tkw_batches(world, &anchored); tkw_next_batch(&a);)
        for (tkw_batch_iter b = tkw_batches(world, &numbers); tkw_next_batch(&b);)
            seen.rows += a.batch.count * b.batch.count;
    assert_int_equal(seen.rows, count * tkw_count(world, &anchored));
}

TEST(a_type_that_the_query_lacks_gets_a_message_and_a_throwaway_array)
{
    const tkw_entity *entities = spawn_numbered(10, TKW_TYPES(Health));
    tkw_batch_iter it = tkw_batches(world, &numbers);
    assert_true(tkw_next_batch(&it));
    tkw_write(&it.batch, Health)[9].points = 1;
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_write(Health)", ".all");
    assert_int_equal(value_of(entities[9], Health).points, 100);
}

TEST(a_loop_that_is_used_across_a_step_ends_and_touches_nothing)
{
    const tkw_entity *entities = spawn_numbered(CROWD, TKW_TYPES(Position));
    tkw_batch_iter it = tkw_batches(world, &numbers);
    assert_true(tkw_next_batch(&it));
    run_steps(1);
    tkw_write(&it.batch, Number)[1].value = -1;
    assert_logged_once(TKW_ERROR_ARGUMENT, "tkw_write", "no batch");
    assert_refused(tkw_batch_destroy(&it.batch, NULL), TKW_ERROR_ARGUMENT, "no batch");
    assert_false(tkw_next_batch(&it));
    assert_logged_once(TKW_ERROR_ARGUMENT, "tkw_next_batch", "across a step");
    assert_int_equal(value_of(entities[1], Number).value, 1);
}

static void sum_numbers(tkw_batch *batch)
{
    for (tkw_batch_iter it = tkw_batches(batch->world, &numbers); tkw_next_batch(&it);) {
        const Number *number = tkw_read(&it.batch, Number);
        for (int i = 0; i < it.batch.count; i++)
            seen.sum += number[i].value;
        if (seen.flag) tkw_write(&it.batch, Number)->value = -1;
    }
}

TEST(inside_a_systems_batch_it_reads_what_the_system_looks_up)
{
    const tkw_entity *entities = spawn_numbered(100, TKW_TYPES(Position));
    spawn_with(Health);
    add_system(.reads = TKW_TYPES(Health), .looks_up = TKW_TYPES(Number), .batch = sum_numbers);
    run_steps(1);
    assert_int_equal(seen.sum, 99 * 100 / 2);
    seen.flag = true;
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_ACCESS, "may only read");
    assert_int_equal(value_of(entities[0], Number).value, 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
