/* Handles, spawning, and changing components. */
#include "support/fixture.h"

static void assert_unusable(tkw_entity e)
{
    const uint64_t before = tkw_hash(world);
    assert_false(tkw_alive(world, e));
    assert_false(tkw_has(world, e, Health));
    assert_null(tkw_get(world, e, Health));
    assert_true(log_claim_none());

    assert_refused(tkw_set(world, e, Health, {1}), TKW_ERROR_HANDLE, "Health");
    assert_refused(tkw_add(world, e, Frozen), TKW_ERROR_HANDLE, "Frozen");
    assert_refused(tkw_remove(world, e, Health), TKW_ERROR_HANDLE, "Health");
    assert_refused(tkw_destroy(world, e), TKW_ERROR_HANDLE, "");
    assert_int_equal(tkw_hash(world), before);
}

TEST(a_new_entity_is_alive_and_bare)
{
    const tkw_entity first = spawn_with(Health);
    const tkw_entity second = tkw_spawn(world);
    assert_true(tkw_alive(world, second));
    assert_false(tkw_has(world, second, Health));
    assert_false(tkw_same(first, second));
    assert_false(tkw_same(first, NO_ENTITY));
}

TEST(same_compares_index_and_generation)
{
    assert_true(tkw_same((tkw_entity){1, 2}, (tkw_entity){1, 2}));
    assert_false(tkw_same((tkw_entity){1, 2}, (tkw_entity){1, 3}));
    assert_false(tkw_same((tkw_entity){1, 2}, (tkw_entity){2, 2}));
}

TEST(the_null_handle_is_unusable)
{
    assert_unusable(NO_ENTITY);
    spawn_with(Health);
    assert_unusable(NO_ENTITY);
}

TEST(a_dead_handle_is_unusable)
{
    const tkw_entity e = spawn_with(Health);
    assert_ok(tkw_destroy(world, e));
    assert_unusable(e);
}

TEST(a_dead_handle_does_not_reach_later_entities)
{
    const tkw_entity e = spawn_with(Health);
    assert_ok(tkw_destroy(world, e));
    run_steps(1);
    spawn_numbered(10, TKW_TYPES(Health));
    assert_unusable(e);
}

TEST(forged_handles_are_unusable)
{
    const tkw_entity live = spawn_with(Health);
    const tkw_entity dead = spawn_with(Health);
    assert_ok(tkw_destroy(world, dead));
    const uint32_t indices[] = {0,    live.index, dead.index, dead.index + 1,
                                1024, 1U << 31,   UINT32_MAX};
    const uint32_t generations[] = {0, 1, 2, 3, 4, 1U << 31, (1U << 31) + 1, UINT32_MAX};
    for (size_t i = 0; i < LENGTH(indices); i++) {
        for (size_t g = 0; g < LENGTH(generations); g++) {
            const tkw_entity forged = {indices[i], generations[g]};
            if (!tkw_same(forged, live)) assert_unusable(forged);
        }
    }
}

TEST(no_old_handle_comes_alive_as_slots_are_reused)
{
    tkw_entity old[300];
    for (size_t i = 0; i < LENGTH(old); i++) {
        old[i] = tkw_spawn(world);
        for (size_t j = 0; j < i; j++)
            assert_false(tkw_alive(world, old[j]));
        assert_ok(tkw_destroy(world, old[i]));
        if (i % 3 == 0) run_steps(1);
    }
}

TEST(a_new_entity_inherits_nothing_from_a_dead_one)
{
    const tkw_entity dead = spawn_with(Frozen, Anchor, Number);
    value_of(dead, Number).value = 5;
    value_of(dead, Anchor).value = 5;
    assert_ok(tkw_destroy(world, dead));
    const tkw_entity e = tkw_spawn(world);
    assert_count(0, .any = TKW_TYPES(Frozen, Anchor, Number));
    assert_ok(tkw_add(world, e, Number));
    assert_ok(tkw_add(world, e, Anchor));
    assert_int_equal(value_of(e, Number).value, 0);
    assert_int_equal(value_of(e, Anchor).value, 0);
}

TEST(set_adds_and_then_replaces)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Position, {1, 2}));
    assert_exactly(value_of(e, Position).x, 1);
    assert_ok(tkw_set(world, e, Position, {.y = 5}));
    assert_exactly(value_of(e, Position).x, 0);
    assert_exactly(value_of(e, Position).y, 5);
}

TEST(set_takes_a_variable)
{
    const Position where = {3, 4};
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Position, where));
    assert_exactly(value_of(e, Position).y, 4);
}

TEST(set_takes_a_value_that_lies_in_the_world)
{
    const tkw_entity source = spawn_with(Grid);
    value_of(source, Grid).cells[255] = 9;
    assert_ok(tkw_set_value(world, source, TKW_TYPE_OF(Grid), &value_of(source, Grid)));
    for (int i = 0; i < 100; i++) {
        const tkw_entity e = tkw_spawn(world);
        assert_ok(tkw_set_value(world, e, TKW_TYPE_OF(Grid), &value_of(source, Grid)));
        assert_int_equal(value_of(e, Grid).cells[255], 9);
    }
}

TEST(set_without_a_value_is_refused)
{
    const tkw_entity e = tkw_spawn(world);
    assert_refused(tkw_set_value(world, e, TKW_TYPE_OF(Health), NULL), TKW_ERROR_ARGUMENT,
                   "Health");
    assert_false(tkw_has(world, e, Health));
}

TEST(add_keeps_a_value_that_is_there)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Health, {7}));
    assert_ok(tkw_add(world, e, Health));
    assert_int_equal(value_of(e, Health).points, 7);
}

TEST(add_after_remove_gives_the_defaults_again)
{
    const tkw_entity e = tkw_spawn(world);
    assert_ok(tkw_set(world, e, Health, {7}));
    assert_ok(tkw_remove(world, e, Health));
    assert_ok(tkw_add(world, e, Health));
    assert_int_equal(value_of(e, Health).points, 100);
}

TEST(remove_takes_one_component_from_one_entity)
{
    const tkw_entity e = spawn_with(Health, Position);
    const tkw_entity other = spawn_with(Health, Position);
    assert_ok(tkw_remove(world, e, Health));
    assert_null(tkw_get(world, e, Health));
    assert_true(tkw_has(world, e, Position));
    assert_true(tkw_has(world, other, Health));
}

TEST(removing_what_is_absent_does_nothing)
{
    spawn_with(Health);
    const tkw_entity e = tkw_spawn(world);
    const uint64_t before = tkw_hash(world);
    assert_ok(tkw_remove(world, e, Health));
    assert_ok(tkw_remove(world, e, Velocity));
    assert_int_equal(tkw_hash(world), before);
}

TEST(a_tag_is_present_but_has_no_value)
{
    const tkw_entity e = spawn_with(Frozen);
    assert_true(tkw_has(world, e, Frozen));
    assert_null(tkw_get_value(world, e, TKW_TYPE_OF(Frozen)));
    assert_ok(tkw_remove(world, e, Frozen));
    assert_false(tkw_has(world, e, Frozen));
}

TEST(bulk_spawn_gives_each_entity_its_values_or_the_defaults)
{
    enum { COUNT = 2500 };
    static Number numbers[COUNT];
    static Anchor anchors[COUNT];
    static tkw_entity entities[COUNT];
    for (int i = 0; i < COUNT; i++) {
        numbers[i].value = i;
        anchors[i].value = -i;
    }
    spawn_with(Position);
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){
                                        .count = COUNT,
                                        .types = TKW_TYPES(Number, Frozen, Health, Anchor),
                                        .values = {numbers, NULL, NULL, anchors},
                                        .entities = entities,
                                    }));
    assert_count(COUNT, .all = TKW_TYPES(Number, Frozen, Health, Anchor));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(value_of(entities[i], Number).value, i);
        assert_int_equal(value_of(entities[i], Anchor).value, -i);
        assert_int_equal(value_of(entities[i], Health).points, 100);
    }
}

TEST(bulk_spawn_needs_no_types_and_no_handles)
{
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 10}));
    assert_int_equal(tkw_count(world, NULL), 10);
}

TEST(bulk_spawn_of_none_does_nothing)
{
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.types = TKW_TYPES(Health)}));
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(bulk_spawn_with_a_faulty_type_spawns_none)
{
    const tkw_type faulty = {.name = "Faulty", .size = 6, .align = 4};
    const tkw_spawn_desc desc = {.count = 10, .types = {{TKW_TYPE_OF(Health), &faulty}}};
    assert_refused(tkw_spawn_many(world, &desc), TKW_ERROR_TYPE, "Faulty");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(bulk_spawn_of_more_than_handles_can_name_is_refused)
{
    const tkw_spawn_desc desc = {.count = SIZE_MAX, .types = TKW_TYPES(Health)};
    assert_refused(tkw_spawn_many(world, &desc), TKW_ERROR_LIMIT, "");
    assert_int_equal(tkw_count(world, NULL), 0);
}

TEST(bulk_spawn_without_a_description_is_refused)
{
    assert_refused(tkw_spawn_many(world, NULL), TKW_ERROR_ARGUMENT, "");
}

/* Every kind of change, to the entity and around it, short of a step. */
static void change_everything_but_health(tkw_entity e)
{
    const tkw_entity *crowd = spawn_numbered(3000, TKW_TYPES(Health));
    for (int i = 0; i < 3000; i += 2)
        assert_ok(tkw_destroy(world, crowd[i]));
    assert_ok(tkw_spawn_many(world, &(tkw_spawn_desc){.count = 3000, .types = TKW_TYPES(Health)}));
    assert_ok(tkw_add(world, e, Grid));
    assert_ok(tkw_add(world, e, Frozen));
    assert_ok(tkw_remove(world, e, Position));
    assert_ok(tkw_keep_together(world, TKW_TYPES(Health, Frozen)));
}

static void check_that_a_pointer_holds(tkw_entity e)
{
    Health *health = &value_of(e, Health);
    health->points = 7;
    change_everything_but_health(e);
    assert_ptr_equal(tkw_get(world, e, Health), health);
    assert_int_equal(health->points, 7);
    assert_ok(tkw_set(world, e, Health, {8}));
    assert_int_equal(health->points, 8);
}

TEST(a_pointer_into_a_newborn_holds_until_the_next_step)
{
    check_that_a_pointer_holds(spawn_with(Health, Position));
}

TEST(a_pointer_into_a_settled_entity_holds_until_the_next_step)
{
    const tkw_entity e = spawn_numbered(40, TKW_TYPES(Health, Position))[20];
    assert_ok(tkw_settle(world));
    check_that_a_pointer_holds(e);
}

static void take_pointer(tkw_ctx *ctx)
{
    seen.ctx.user = tkw_get(ctx->world, seen.entity, Health);
    change_everything_but_health(seen.entity);
}

static void compare_pointer(tkw_ctx *ctx)
{
    seen.flag = seen.ctx.user == tkw_get(ctx->world, seen.entity, Health);
}

TEST(nothing_moves_in_the_middle_of_a_step)
{
    seen.entity = spawn_with(Health, Position);
    add_system(.update = take_pointer);
    add_system(.update = compare_pointer);
    run_steps(1);
    assert_true(seen.flag);
}

TEST(a_stable_value_stays_put_through_steps_and_settles)
{
    enum { COUNT = 1500 };
    static Anchor *anchors[COUNT];
    const tkw_entity *entities = spawn_numbered(COUNT, TKW_TYPES(Anchor));
    for (int i = 0; i < COUNT; i++) {
        anchors[i] = &value_of(entities[i], Anchor);
        anchors[i]->value = i;
    }
    for (int round = 1; round < 5; round++) {
        for (int i = 0; i < COUNT; i += 5) {
            assert_ok(tkw_destroy(world, entities[i + round]));
            assert_ok(round % 2 ? tkw_add(world, entities[i], Health)
                                : tkw_remove(world, entities[i], Health));
            spawn_with(Anchor);
        }
        run_steps(40);
        if (round % 2 == 0) assert_ok(tkw_settle(world));
    }
    for (int i = 0; i < COUNT; i += 5) {
        assert_ptr_equal(tkw_get(world, entities[i], Anchor), anchors[i]);
        assert_int_equal(anchors[i]->value, i);
    }
}

TEST(setting_a_stable_value_keeps_its_address)
{
    const tkw_entity e = spawn_with(Anchor);
    const Anchor *anchor = &value_of(e, Anchor);
    assert_ok(tkw_set(world, e, Anchor, {3}));
    assert_int_equal(anchor->value, 3);
}

#define try_spawn_many(...) tkw_spawn_many(world, &(tkw_spawn_desc){.count = 1, __VA_ARGS__})

TEST(a_bulk_spawn_whose_values_do_not_line_up_with_its_types_is_refused)
{
    const Number one = {1};
    assert_refused(try_spawn_many(.types = TKW_TYPES(Enemy, Number), .values = {&one}),
                   TKW_ERROR_ARGUMENT, ".values[0] is for Enemy");
    assert_refused(try_spawn_many(.types = TKW_TYPES(Number), .values = {&one, &one}),
                   TKW_ERROR_ARGUMENT, ".values[1] is for no type");
    assert_refused(try_spawn_many(.types = TKW_TYPES(Number, Number)), TKW_ERROR_ARGUMENT, "twice");
    assert_int_equal(tkw_count(world, NULL), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
