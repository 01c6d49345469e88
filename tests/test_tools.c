/* The public API for modules and tools. */
#include "support/fixture.h"

TEST(a_diverted_failure_goes_to_the_caller_and_not_to_the_log)
{
    tkw_error error = {0};
    assert_null(tkw_divert_errors(world, &error));
    assert_status(tkw_add(world, ((tkw_entity){5, 5}), Position), TKW_ERROR_HANDLE);
    assert_status(tkw_step(world, -1), TKW_ERROR_ARGUMENT);
    assert_ptr_equal(tkw_divert_errors(world, NULL), &error);
    assert_status(error.status, TKW_ERROR_HANDLE);
    assert_int_equal(log_count(), 0);
    assert_refused(tkw_step(world, -1), TKW_ERROR_ARGUMENT, "tkw_step");
}

static void call_a_module(tkw_batch *batch)
{
    seen.status = tkw_refuse_in_batch(batch->world, "ropes_cut");
}

TEST(a_modules_function_is_refused_in_a_batch_under_its_own_name)
{
    assert_ok(tkw_refuse_in_batch(world, "ropes_cut"));
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = call_a_module);
    (void)tkw_step(world, MS(1));
    assert_refused(seen.status, TKW_ERROR_BUSY, "ropes_cut");
}

TEST(a_prefab_that_is_applied_gives_an_entity_its_components_and_is_not_added)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_prefab_apply(
        world, entity,
        &(tkw_prefab_desc){.values = {TKW_WITH(Number, {7}), TKW_WITH(Health, {3})}}));
    assert_int_equal(value_of(entity, Number).value, 7);
    assert_int_equal(value_of(entity, Health).points, 3);
    assert_int_equal(tkw_world_prefabs(world, NULL, 0), 0);
}

static struct {
    int attended, stepped, dismissed, back;
} heard;

static tkw_pace attend(void *user, tkw_turn turn)
{
    (void)turn;
    heard.attended++;
    heard.back = tkw_history_get(user).back;
    return (tkw_pace){.speed = 1};
}

static void stepped(void *user, uint64_t nanoseconds)
{
    (void)user, (void)nanoseconds;
    heard.stepped++;
}

static void dismissed(void *user)
{
    (void)user;
    heard.dismissed++;
}

TEST(a_supervisor_attends_each_step_and_alone_sees_a_history_that_is_lent)
{
    const tkw_supervisor supervisor = {
        .attend = attend, .stepped = stepped, .dismissed = dismissed, .user = world};
    assert_ok(tkw_supervise(world, "watch", &supervisor));
    assert_ptr_equal(tkw_supervisor_get(world).user, world);
    assert_ok(tkw_history_lend(world, 10, 0));
    run_steps(3);
    assert_int_equal(heard.attended, 3);
    assert_int_equal(heard.stepped, 3);
    assert_int_equal(heard.back, 2);
    assert_int_equal(tkw_history_get(world).back, 0);

    assert_ok(tkw_supervise(world, "watch", NULL));
    run_steps(1);
    assert_int_equal(heard.dismissed, 1);
    assert_int_equal(heard.attended, 3);
}

static void idle(tkw_ctx *ctx)
{
    (void)ctx;
}

TEST(systems_are_listed_in_the_order_in_which_they_run)
{
    add_system(.name = "second", .update = idle, .after = {"first"}, .interval = MS(50));
    add_system(.name = "first", .update = idle);
    run_steps(10);
    tkw_system systems[2];
    assert_int_equal(tkw_world_systems(world, systems, 2), 2);
    assert_string_equal(tkw_system_get(world, systems[0]).name, "first");
    const tkw_system_info second = tkw_system_get(world, systems[1]);
    assert_string_equal(second.kind, "update");
    assert_int_equal(second.wakes, MS(40));
}

TEST(entities_are_found_by_index_and_a_types_memory_is_counted)
{
    const tkw_entity *entities = spawn_numbered(100, TKW_TYPES(Enemy));
    assert_ok(tkw_destroy(world, entities[7]));
    assert_int_equal(tkw_index_end(world), entities[99].index + 1);
    assert_same(tkw_entity_at(world, entities[8].index), entities[8]);
    assert_same(tkw_entity_at(world, entities[7].index), NO_ENTITY);
    const tkw_footprint footprint = tkw_footprint_of(world, TKW_TYPE_OF(Number));
    assert_int_equal(footprint.count, 99);
    assert_int_equal(footprint.used, 99 * sizeof(Number));
    assert_true(footprint.reserved >= footprint.used);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
