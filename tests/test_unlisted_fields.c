/* Fields that TKW_FIELDS leaves out, in places where padding could have been. */
#include "support/fixture.h"

typedef struct {
    _Alignas(8) double range; /* as it is anyway, but for 32-bit x86 */
    int32_t damage, level;
} Tower, Turret;
TKW_COMPONENT(Tower, TKW_FIELDS(Tower, range, damage));
TKW_DESCRIBE(Turret, TKW_FIELDS(Turret, range, damage));

typedef struct {
    Turret turrets[2];
} Fort;
TKW_COMPONENT(Fort, TKW_FIELDS(Fort, TKW_STRUCT(turrets, Turret)));

typedef struct {
    bool flag;
    double number;
    int16_t cache;
} Padded;
TKW_COMPONENT(Padded, TKW_FIELDS(Padded, flag, number, TKW_SKIP(cache)));

typedef struct {
    int32_t count, cells[];
} Flexible;
TKW_DESCRIBE(Flexible);

typedef struct {
    bool flag;
    int32_t count, cells[];
} Row;
TKW_DESCRIBE(Row, TKW_FIELDS(Row, flag, count));

#ifdef TKW_KNOWS_PADDING_

TEST(an_unlisted_field_is_warned_of_once_and_the_type_works)
{
    const tkw_entity entity = tkw_spawn(world);
    assert_ok(tkw_set(world, entity, Tower, {1, 2, 7}));
    assert_logged_once(TKW_ERROR_TYPE, "warning", "Tower", "offset 12");
    assert_ok(tkw_register(world, Tower));
    assert_int_equal(value_of(entity, Tower).level, 7);
}

TEST(so_is_one_in_a_nested_struct)
{
    assert_ok(tkw_register(world, Fort));
    assert_logged_once(TKW_ERROR_TYPE, "Turret", "offset 12");
}

static void add_towers(tkw_batch *batch)
{
    tkw_batch_add(batch, Tower, NULL);
}

TEST(so_is_one_that_a_batch_is_the_first_to_name)
{
    spawn_with(Number);
    add_system(.reads = TKW_TYPES(Number), .batch = add_towers);
    run_steps(2);
    assert_logged_once(TKW_ERROR_TYPE, "Tower", "offset 12");
}

#endif

TEST(padding_is_not_taken_for_a_field)
{
    assert_ok(tkw_register(world, Padded));
    assert_ok(tkw_register(world, Flexible));
    assert_int_equal(log_count(), 0);
}

TEST(a_struct_that_ends_in_a_flexible_array_can_list_its_fields)
{
    assert_ok(tkw_register(world, Row));
    assert_int_equal(log_count(), 0);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
