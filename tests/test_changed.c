/* Systems that run only on what has changed. */
#include "support/timeline.h"

#define add_watcher(...) \
    add_system(.query.all = TKW_TYPES(Number), .changed = TKW_TYPES(Number), __VA_ARGS__)

static tkw_entity a, b;

/* A and B, which a watcher has seen once. */
static void watch_two(tkw_time interval)
{
    a = named('A', spawn_with(Number, Health));
    b = named('B', spawn_with(Number, Health));
    add_watcher(.each = note_each, .interval = interval);
    run_steps(interval ? in_ms(interval) : 1);
    assert_trace(":A :B");
}

TEST(every_member_is_new_at_first_and_none_after)
{
    watch_two(0);
    run_steps(3);
    assert_trace("");
}

TEST(a_set_a_touch_and_an_add_are_changes)
{
    watch_two(0);
    assert_ok(tkw_set(world, b, Number, {1}));
    run_steps(2);
    assert_trace(":B");
    assert_ok(tkw_touch(world, a, Number));
    run_steps(2);
    assert_trace(":A");
    named('C', spawn_with(Number));
    run_steps(2);
    assert_trace(":C");
}

TEST(a_write_through_a_pointer_and_a_set_of_another_type_are_not)
{
    watch_two(0);
    value_of(a, Number).value = 4;
    assert_ok(tkw_set(world, b, Health, {1}));
    run_steps(1);
    assert_trace("");
}

TEST(a_bulk_spawn_and_a_clone_are_changes)
{
    watch_two(0);
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 2, .types = TKW_TYPES(Number)}));
    tkw_clone(world, a);
    run_steps(2);
    assert_trace(":? :? :?");
}

TEST(a_slow_system_sees_many_changes_once)
{
    watch_two(MS(5));
    for (int32_t i = 0; i < 3; i++) {
        assert_ok(tkw_set(world, a, Number, {i}));
        run_steps(1);
    }
    run_steps(20);
    assert_trace(":A");
}

TEST(a_change_dies_with_its_entity_or_its_component)
{
    watch_two(0);
    assert_ok(tkw_touch(world, a, Number));
    assert_ok(tkw_touch(world, b, Number));
    assert_ok(tkw_destroy(world, a));
    assert_ok(tkw_remove(world, b, Number));
    tkw_spawn(world);
    run_steps(1);
    assert_trace("");
}

TEST(a_change_waits_while_its_entity_is_disabled)
{
    watch_two(0);
    assert_ok(tkw_enable(world, a, false));
    assert_ok(tkw_set(world, a, Number, {1}));
    run_steps(2);
    assert_trace("");
    assert_ok(tkw_enable(world, a, true));
    run_steps(2);
    assert_trace(":A");
}

TEST(a_change_follows_its_row_through_settling)
{
    watch_two(0);
    assert_ok(tkw_touch(world, b, Number));
    assert_ok(tkw_add(world, b, Grid));
    assert_ok(tkw_settle(world));
    run_steps(1);
    assert_trace(":B");
}

TEST(a_change_that_waits_is_hashed)
{
    watch_two(0);
    const uint64_t hash = tkw_hash(world);
    assert_ok(tkw_touch(world, a, Number));
    assert_int_not_equal(tkw_hash(world), hash);
}

TEST(each_system_keeps_its_own_record)
{
    watch_two(0);
    add_watcher(.each = note_each, .user = label("late"));
    assert_ok(tkw_touch(world, a, Number));
    run_steps(2);
    assert_trace(":A late:A late:B");
}

TEST(any_of_several_types_counts_and_two_count_once)
{
    a = named('A', spawn_with(Number, Health));
    add_system(.query.all = TKW_TYPES(Number, Health), .changed = TKW_TYPES(Number, Health),
               .each = note_each);
    run_steps(2);
    assert_trace(":A");
    assert_ok(tkw_touch(world, a, Health));
    run_steps(2);
    assert_trace(":A");
}

static void set_self_and_a(tkw_ctx *ctx, tkw_entity entity)
{
    note_each(ctx, entity);
    assert_ok(tkw_set(ctx->world, entity, Number, {1}));
    assert_ok(tkw_set(ctx->world, a, Number, {2}));
}

TEST(a_systems_change_to_its_current_member_does_not_count_but_to_another_does)
{
    a = named('A', spawn_with(Number));
    named('B', spawn_with(Number));
    add_watcher(.each = set_self_and_a);
    run_steps(5);
    assert_trace(":A :B :A");
}

TEST(an_ordered_system_sees_its_changes_in_order)
{
    const tkw_entity *entities = spawn_numbered(4, TKW_TYPES(Enemy));
    for (int i = 0; i < 4; i++)
        named((char)('A' + i), entities[i]);
    add_watcher(.each = note_each, .order_by = TKW_KEY(Number, value), .descending = true);
    run_steps(1);
    assert_trace(":D :C :B :A");
    assert_ok(tkw_touch(world, entities[0], Number));
    assert_ok(tkw_touch(world, entities[2], Number));
    run_steps(2);
    assert_trace(":C :A");
}

static void increment(tkw_batch *batch)
{
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        numbers[i].value++;
}

static void count_rows(tkw_batch *batch)
{
    (void)tkw_read(batch, Number);
    seen.rows += batch->count;
}

TEST(a_batch_sees_exactly_the_rows_that_an_earlier_batch_wrote_in_the_same_step)
{
    const tkw_entity *entities = spawn_numbered(3000, TKW_TYPES(Health));
    for (int i = 0; i < 3000; i += 3)
        assert_ok(tkw_add(world, entities[i], Enemy));
    add_system(.writes = TKW_TYPES(Number), .query.all = TKW_TYPES(Enemy), .batch = increment);
    add_watcher(.reads = TKW_TYPES(Number), .batch = count_rows, .serial = true);
    run_steps(1);
    assert_int_equal(seen.rows, 3000);
    run_steps(1);
    assert_int_equal(seen.rows, 4000);
}

TEST(a_write_later_in_the_same_stage_is_seen_in_the_next_step)
{
    spawn_numbered(100, TKW_TYPES(Health));
    add_watcher(.reads = TKW_TYPES(Number), .batch = count_rows, .serial = true);
    add_system(.writes = TKW_TYPES(Number), .batch = increment);
    run_steps(3);
    assert_int_equal(seen.rows, 300);
}

TEST(a_batchs_own_write_does_not_count)
{
    a = spawn_with(Number);
    add_watcher(.writes = TKW_TYPES(Number), .batch = increment);
    run_steps(5);
    assert_int_equal(value_of(a, Number).value, 1);
}

TEST(a_batchs_read_is_not_a_change)
{
    watch_two(0);
    add_system(.reads = TKW_TYPES(Number), .batch = count_rows, .serial = true);
    run_steps(3);
    assert_trace("");
}

TEST(changes_after_a_watcher_is_removed_leave_no_trace_for_its_successor)
{
    a = named('A', spawn_with(Number));
    const tkw_system first = add_watcher(.name = "watcher", .each = note_each);
    run_steps(1);
    assert_ok(tkw_system_remove(world, first));
    assert_ok(tkw_touch(world, a, Number));
    add_watcher(.name = "watcher", .each = note_each);
    run_steps(3);
    assert_trace(":A :A");
}

TEST(only_each_and_batch_systems_can_ask_for_changes)
{
    assert_not_added(.name = "plain", .changed = TKW_TYPES(Number), .update = note_update);
    assert_logged_once(TKW_ERROR_ARGUMENT, "plain", ".changed");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
