/* Observers of adding, changing and removing. */
#include "support/trace.h"

typedef Number Hooked;

static void note_init(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    note("init");
}

static void note_dispose(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)ctx, (void)entity, (void)value;
    note("dispose");
}

TKW_COMPONENT(Hooked, TKW_FIELDS(Hooked, value), .init = note_init, .dispose = note_dispose);

/* Notes the observer's label, the sign, the entity, and the value unless it is a tag's. */
static void note_notice(const tkw_ctx *ctx, char sign, tkw_entity entity, const Number *number)
{
    const char *prefix = ctx->user ? *(const char **)ctx->user : "";
    if (number) note("%s%c%c%d", prefix, sign, name_of(entity), number->value);
    if (!number) note("%s%c%c", prefix, sign, name_of(entity));
}

static void on_added(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    note_notice(ctx, '+', entity, value);
}

static void on_changed(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    note_notice(ctx, '=', entity, value);
}

static void on_removed(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    note_notice(ctx, '-', entity, value);
}

static tkw_observer add_observer(const tkw_observer_desc *desc)
{
    const tkw_observer observer = tkw_observer_add(world, desc);
    assert_int_not_equal(observer.id, 0);
    return observer;
}

#define observe(T, ...) add_observer(&(tkw_observer_desc){.type = TKW_TYPE_OF(T), __VA_ARGS__})
#define EVERYTHING .added = on_added, .changed = on_changed, .removed = on_removed

static tkw_entity spawn_number(char letter, int32_t value)
{
    const tkw_entity entity = named(letter, tkw_spawn(world));
    assert_ok(tkw_set(world, entity, Number, {value}));
    return entity;
}

TEST(observers_run_after_init_and_before_dispose)
{
    observe(Hooked, EVERYTHING);
    const tkw_entity a = named('A', tkw_spawn(world));
    assert_ok(tkw_set(world, a, Hooked, {1}));
    assert_trace("init +A1 =A1");
    assert_ok(tkw_remove(world, a, Hooked));
    assert_trace("-A1 dispose");
}

TEST(a_set_over_a_value_is_only_a_change)
{
    const tkw_entity a = named('A', spawn_with(Hooked));
    observe(Hooked, EVERYTHING);
    trace_take();
    assert_ok(tkw_set(world, a, Hooked, {2}));
    assert_trace("dispose init =A2");
}

TEST(adding_what_is_there_and_removing_what_is_not_tell_nobody)
{
    const tkw_entity a = spawn_number('A', 1);
    observe(Number, EVERYTHING);
    assert_ok(tkw_add(world, a, Number));
    assert_ok(tkw_remove(world, tkw_spawn(world), Number));
    assert_trace("");
}

TEST(a_tag_is_observed_with_no_value)
{
    observe(Enemy, .added = on_added, .removed = on_removed);
    const tkw_entity a = named('A', tkw_spawn(world));
    assert_ok(tkw_add(world, a, Enemy));
    assert_ok(tkw_remove(world, a, Enemy));
    assert_trace("+A -A");
}

TEST(a_write_through_a_pointer_is_a_change_once_it_is_touched)
{
    const tkw_entity a = spawn_number('A', 1);
    observe(Number, .changed = on_changed);
    value_of(a, Number).value = 2;
    assert_trace("");
    assert_ok(tkw_touch(world, a, Number));
    assert_trace("=A2");
}

TEST(touching_what_is_absent_does_nothing_and_touching_the_dead_is_refused)
{
    observe(Number, EVERYTHING);
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_touch(world, e, Number));
    assert_ok(tkw_touch(world, e, Health));
    assert_ok(tkw_destroy(world, e));
    assert_refused(tkw_touch(world, e, Number), TKW_ERROR_HANDLE, "");
    assert_trace("");
}

TEST(destroying_and_freeing_the_world_are_removals)
{
    const tkw_entity a = spawn_number('A', 1);
    spawn_number('B', 2);
    observe(Number, .removed = on_removed);
    assert_ok(tkw_destroy(world, a));
    assert_trace("-A1");
    close_world();
    assert_trace("-B2");
}

TEST(destroying_all_is_a_removal_for_each)
{
    spawn_number('A', 1);
    observe(Number, .removed = on_removed);
    assert_ok(tkw_destroy_all(world, NULL));
    assert_trace("-A1");
}

TEST(a_bulk_spawn_and_a_clone_are_observed)
{
    observe(Number, .added = on_added);
    tkw_entity made[2];
    const Number values[2] = {{1}, {2}};
    const tkw_spawn_desc desc = {
        .count = 2, .types = TKW_TYPES(Number), .values = {values}, .entities = made};
    assert_ok(tkw_spawn_many(world, &desc));
    tkw_clone(world, made[1]);
    assert_trace("+?1 +?2 +?2");
}

TEST(observers_run_in_the_order_in_which_they_were_added)
{
    const tkw_observer first = observe(Number, .added = on_added, .user = label("x"));
    observe(Number, .added = on_added, .user = label("y"));
    observe(Number, .added = on_added, .user = label("z"));
    assert_ok(tkw_observer_remove(world, first));
    observe(Number, .added = on_added, .user = label("w"));
    spawn_number('A', 1);
    assert_trace("y+A1 z+A1 w+A1");
}

TEST(an_observer_is_not_simulation_state)
{
    spawn_number('A', 1);
    const uint64_t hash = tkw_hash(world);
    observe(Number, EVERYTHING);
    assert_int_equal(tkw_hash(world), hash);
}

TEST(a_faulty_observer_is_refused)
{
    assert_int_equal(tkw_observer_add(world, NULL).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
    assert_int_equal(tkw_observer_add(world, &(tkw_observer_desc){.added = on_added}).id, 0);
    assert_logged_once(TKW_ERROR_ARGUMENT, "");
    const tkw_observer observer = observe(Number, EVERYTHING);
    assert_ok(tkw_observer_remove(world, observer));
    assert_refused(tkw_observer_remove(world, observer), TKW_ERROR_HANDLE, "");
}

static void destroy_it(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    assert_ok(tkw_destroy(ctx->world, entity));
}

static void remove_it(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    assert_ok(tkw_remove(ctx->world, entity, Number));
}

TEST(once_an_observer_destroys_its_target_the_next_hears_only_of_the_removal)
{
    observe(Number, .added = destroy_it);
    observe(Number, EVERYTHING);
    assert_false(tkw_alive(world, spawn_number('A', 1)));
    assert_trace("-A1");
}

TEST(once_an_observer_removes_the_component_the_next_hears_only_of_the_removal)
{
    const tkw_entity a = spawn_number('A', 1);
    observe(Number, .changed = remove_it);
    observe(Number, EVERYTHING);
    assert_ok(tkw_touch(world, a, Number));
    assert_trace("-A1");
}

TEST(a_removal_is_told_once_though_an_observer_removes_or_destroys_again)
{
    const tkw_entity a = spawn_number('A', 1);
    observe(Number, .removed = remove_it);
    observe(Number, .removed = destroy_it);
    observe(Number, .removed = on_removed);
    assert_ok(tkw_remove(world, a, Number));
    assert_false(tkw_alive(world, a));
    assert_trace("-A1");
}

static void clamp(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    if (((const Number *)value)->value > 9) assert_ok(tkw_set(ctx->world, entity, Number, {9}));
}

TEST(an_observer_may_correct_the_value)
{
    observe(Number, .changed = clamp);
    assert_int_equal(value_of(spawn_number('A', 50), Number).value, 9);
}

static void touch_again(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)value;
    if (++seen.calls < 5000) (void)tkw_touch(ctx->world, entity, Number);
}

TEST(an_observer_that_sets_itself_off_for_ever_is_stopped)
{
    const tkw_entity a = spawn_number('A', 1);
    observe(Number, .changed = touch_again);
    (void)tkw_touch(world, a, Number);
    assert_logged(TKW_ERROR_LIMIT, "");
    assert_in_range(seen.calls, 2, 1000);
}

static tkw_observer doomed[2];

static void remove_observers(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    assert_ok(tkw_observer_remove(ctx->world, doomed[0]));
    assert_ok(tkw_observer_remove(ctx->world, doomed[1]));
}

TEST(an_observer_may_remove_itself_and_the_next_and_no_other_is_skipped)
{
    doomed[0] = observe(Number, .added = remove_observers);
    doomed[1] = observe(Number, .added = on_added, .user = label("x"));
    observe(Number, .added = on_added, .user = label("y"));
    spawn_number('A', 1);
    spawn_number('B', 2);
    assert_trace("y+A1 y+B2");
}

static void add_observers(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)ctx, (void)entity, (void)value;
    for (int i = 0; i < 100; i++)
        observe(Number, .removed = remove_it);
}

TEST(an_observer_may_add_observers)
{
    observe(Number, .added = add_observers);
    observe(Number, .added = on_added);
    spawn_number('A', 1);
    assert_trace("+A1");
}

static void try_to_step(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    seen.status = tkw_step(ctx->world, MS(1));
}

TEST(an_observer_cannot_step)
{
    observe(Number, .added = try_to_step);
    spawn_number('A', 1);
    assert_refused(seen.status, TKW_ERROR_BUSY, "");
}

static void increment(tkw_batch *batch)
{
    if (seen.flag) return;
    Number *numbers = tkw_write(batch, Number);
    for (int i = 0; i < batch->count; i++)
        numbers[i].value++;
}

TEST(a_batchs_write_is_a_change_for_each_of_its_rows)
{
    spawn_number('A', 1);
    assert_ok(tkw_add(world, spawn_number('B', 5), Frozen));
    spawn_number('C', 7);
    observe(Number, .changed = on_changed);
    add_system(.writes = TKW_TYPES(Number), .query.none = TKW_TYPES(Frozen), .batch = increment);
    run_steps(1);
    assert_trace("=A2 =C8");
}

TEST(a_batch_that_does_not_ask_to_write_changes_nothing)
{
    spawn_number('A', 1);
    observe(Number, .changed = on_changed);
    add_system(.writes = TKW_TYPES(Number), .batch = increment);
    seen.flag = true;
    run_steps(1);
    assert_trace("");
}

static void destroy_everything(tkw_ctx *ctx, tkw_entity entity, const void *value)
{
    (void)entity, (void)value;
    seen.calls++;
    assert_ok(tkw_destroy_all(ctx->world, NULL));
}

TEST(rows_that_an_observer_of_a_batchs_write_destroys_are_not_told_of)
{
    spawn_numbered(3000, TKW_TYPES(Enemy));
    observe(Number, .changed = destroy_everything);
    add_system(.writes = TKW_TYPES(Number), .batch = increment);
    run_steps(1);
    assert_int_equal(seen.calls, 1);
}

static void queue_changes(tkw_batch *batch)
{
    (void)tkw_touch(batch->world, seen.entity, Number);
    (void)tkw_remove(batch->world, seen.entity, Number);
    note("batch");
}

TEST(queued_changes_are_observed_when_the_stage_ends)
{
    seen.entity = spawn_number('A', 1);
    observe(Number, EVERYTHING);
    add_system(.reads = TKW_TYPES(Number), .batch = queue_changes);
    run_steps(1);
    assert_trace("batch =A1 -A1");
}

static void observe_from_batch(tkw_batch *batch)
{
    const tkw_observer_desc desc = {.type = TKW_TYPE_OF(Number), .added = on_added};
    seen.flag = tkw_observer_add(batch->world, &desc).id != 0;
    seen.status = tkw_observer_remove(batch->world, doomed[0]);
}

TEST(a_batch_cannot_add_or_remove_an_observer)
{
    spawn_number('A', 1);
    doomed[0] = observe(Number, .added = on_added);
    add_system(.reads = TKW_TYPES(Number), .batch = observe_from_batch);
    (void)tkw_step(world, MS(1));
    assert_logged(TKW_ERROR_BUSY, "");
    assert_false(seen.flag);
    assert_status(seen.status, TKW_ERROR_BUSY);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
