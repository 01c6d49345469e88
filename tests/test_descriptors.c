/* A descriptor's address may come to hold another type, as when one plugin replaces another. */
#include "support/fixture.h"

typedef Number First, Second;
typedef Position Wider;

/* The three descriptors that the macros name take turns at one address. */
static tkw_type slot;
#define tkw_type_of_First slot  /* NOLINT(readability-identifier-naming) */
#define tkw_type_of_Second slot /* NOLINT(readability-identifier-naming) */
#define tkw_type_of_Wider slot  /* NOLINT(readability-identifier-naming) */
#define LOAD(T, ...)                                             \
    slot = (tkw_type)                                            \
    {                                                            \
        .c_name = #T, .size = sizeof(T), .align = 4, __VA_ARGS__ \
    }

static tkw_entity spawn_with_first(void)
{
    LOAD(First, );
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, First, {1}));
    assert_ok(tkw_settle(world));
    assert_int_equal(tkw_get(world, entity, First)->value, 1);
    return entity;
}

static int32_t value_named(tkw_entity entity, const char *name)
{
    return *(int32_t *)existing_value(entity, tkw_type_find(world, name));
}

TEST(a_type_of_the_same_size_gets_a_component_of_its_own)
{
    const tkw_entity entity = spawn_with_first();
    LOAD(Second, );
    const tkw_lookup lookup = tkw_lookup_of(world, Second);
    assert_null(tkw_get(world, entity, Second));
    assert_null(tkw_get_value(world, entity, &slot));
    assert_null(tkw_lookup_get(&lookup, entity, Second));
    assert_false(tkw_has(world, entity, Second));
    assert_count(0, .all = TKW_TYPES(Second));
    assert_ok(tkw_remove(world, entity, Second));
    assert_ok(tkw_set(world, entity, Second, {2}));
    assert_int_equal(value_named(entity, "First"), 1);
    assert_int_equal(value_named(entity, "Second"), 2);
    LOAD(First, );
    assert_int_equal(tkw_get(world, entity, First)->value, 1);
}

TEST(a_type_of_the_same_name_and_another_size_is_refused)
{
    const tkw_entity entity = spawn_with_first();
    slot.size = sizeof(Wider);
    assert_null(tkw_get(world, entity, First));
    assert_logged_once(TKW_ERROR_TYPE, "First", "size");
    assert_refused(tkw_set_value(world, entity, &slot, &(Wider){3, 4}), TKW_ERROR_TYPE, "size");
    assert_int_equal(value_named(entity, "First"), 1);
}

TEST(types_that_are_built_in_turn_in_one_variable_stay_apart)
{
    const tkw_entity entity = tkw_spawn(world);
    char name[] = "a";
    for (int32_t i = 0; i < 3; i++) {
        name[0] = (char)('a' + i);
        const tkw_type type = {.name = name, .size = i == 2 ? 8 : 4, .align = 4};
        assert_ok(tkw_set_value(world, entity, &type, (int32_t[]){i, i}));
    }
    assert_int_equal(value_named(entity, "a"), 0);
    assert_int_equal(value_named(entity, "b"), 1);
    assert_int_equal(value_named(entity, "c"), 2);
}

static void write_second(tkw_batch *batch)
{
    tkw_write(batch, Second)->value = 2;
}

TEST(a_batch_does_not_get_the_old_types_array)
{
    const tkw_entity entity = spawn_with_first();
    add_system(.writes = TKW_TYPES(First), .batch = write_second);
    LOAD(Second, );
    assert_refused(tkw_step(world, MS(1)), TKW_ERROR_ACCESS, "writes Second");
    assert_int_equal(value_named(entity, "First"), 1);
}

/* The macros go by the name in C, so this is the one case that needs the call. */
TEST(forgetting_tells_apart_types_that_differ_only_in_their_saved_name)
{
    const tkw_entity entity = spawn_with_first();
    assert_ok(tkw_forget_descriptors(world));
    LOAD(First, .name = "mod.First");
    assert_null(tkw_get(world, entity, First));
    assert_ok(tkw_set(world, entity, First, {2}));
    assert_int_equal(value_named(entity, "First"), 1);
    assert_int_equal(value_named(entity, "mod.First"), 2);
}

static void set_types_built_in_turn(tkw_batch *batch)
{
    char name[] = "a";
    for (int32_t i = 0; i < 3; i++) {
        name[0] = (char)('a' + i);
        const tkw_type type = {.name = name, .size = i == 2 ? 8 : 4, .align = 4};
        tkw_set_value(batch->world, tkw_batch_entity(batch, 0), &type, (int32_t[]){i, i});
    }
}

TEST(a_batch_can_queue_types_that_it_builds_in_turn_in_one_variable)
{
    const tkw_entity entity = spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = set_types_built_in_turn);
    run_steps(2);
    assert_int_equal(value_named(entity, "a"), 0);
    assert_int_equal(value_named(entity, "b"), 1);
    assert_int_equal(value_named(entity, "c"), 2);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
