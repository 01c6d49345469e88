/* Listing a world's types and prefabs. */
#include "support/fixture.h"

TKW_TAG(Apple);
TKW_TAG(Zebra);

TEST(an_entity_lists_its_components_and_tags_by_name_without_the_librarys_notes)
{
    const tkw_entity entity = spawn_with(Zebra, Number, Apple);
    assert_ok(tkw_set_name(world, entity, "one"));
    assert_ok(tkw_attach(world, entity, tkw_spawn(world)));
    assert_ok(tkw_add_type(world, entity, tkw_group(world, "herd")));
    assert_ok(tkw_enable(world, entity, false));
    assert_ok(tkw_destroy_later(world, entity));

    const tkw_type *types[4] = {0};
    assert_int_equal(tkw_types_of(world, entity, types, 2), 3);
    assert_string_equal(types[0]->name, "Apple");
    assert_string_equal(types[1]->name, "Number");
    assert_null(types[2]);
    assert_int_equal(tkw_types_of(world, NO_ENTITY, types, 4), 0);

    assert_ok(tkw_remove(world, entity, Apple));
    assert_int_equal(tkw_types_of(world, entity, NULL, 0), 2);
    assert_int_equal(tkw_world_types(world, types, 4), 3);
    assert_ptr_equal(types[2], tkw_type_find(world, "Zebra"));
}

TEST(a_group_is_known_from_its_type)
{
    assert_string_equal(tkw_group_name(tkw_group(world, "herd")), "herd");
    assert_null(tkw_group_name(TKW_TYPE_OF(Apple)));
    assert_null(tkw_group_name(NULL));
}

TEST(an_element_has_the_size_of_its_kind)
{
    assert_int_equal(tkw_element_size(&(tkw_field){.kind = TKW_KIND_I16, .size = 8}), 2);
    assert_int_equal(
        tkw_element_size(&(tkw_field){.kind = TKW_KIND_STRUCT, .type = TKW_TYPE_OF(Number)}),
        sizeof(Number));
}

TEST(a_prefab_lists_what_it_inherits_too)
{
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "leaf"}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "tree",
                                                       .values = {TKW_WITH(Number, {4})},
                                                       .children = {"leaf"}}));
    assert_ok(tkw_prefab_add(world, &(tkw_prefab_desc){.name = "apple tree",
                                                       .inherits = "tree",
                                                       .values = {{.type = TKW_TYPE_OF(Apple)}},
                                                       .children = {"tree"}}));
    const char *names[3];
    assert_int_equal(tkw_world_prefabs(world, names, 3), 3);
    assert_string_equal(names[0], "apple tree");
    assert_int_equal(tkw_prefab_children(world, "apple tree", names, 3), 2);
    assert_string_equal(names[1], "tree");

    tkw_value values[2];
    assert_int_equal(tkw_prefab_values(world, "apple tree", values, 2), 2);
    assert_memory_equal(values[0].value, &(Number){4}, sizeof(Number));
    assert_null(values[1].value);
    assert_int_equal(tkw_prefab_measure(world, "apple tree").entities, 4);
    assert_int_equal(tkw_prefab_measure(world, "apple tree").levels, 3);
    assert_int_equal(tkw_prefab_measure(world, "bush").entities, 0);
}

static void do_nothing(tkw_ctx *ctx, tkw_action action, tkw_entity entity)
{
    (void)ctx, (void)action, (void)entity;
}

TEST(clocks_and_action_types_are_listed_in_the_order_of_adding)
{
    const char *names[3] = {0};
    assert_ok(tkw_clock_add(world, "menu"));
    assert_int_equal(tkw_world_clocks(world, names, 1), 3);
    assert_string_equal(names[0], TKW_CLOCK_MAIN);
    assert_null(names[1]);
    assert_int_equal(tkw_world_clocks(world, names, 3), 3);
    assert_string_equal(names[2], "menu");

    assert_int_equal(tkw_world_action_types(world, NULL, 0), 0);
    assert_ok(tkw_action_register(world, &(tkw_action_type){.name = "b", .start = do_nothing}));
    assert_ok(tkw_action_register(world, &(tkw_action_type){.name = "a", .start = do_nothing}));
    assert_int_equal(tkw_world_action_types(world, names, 3), 2);
    assert_string_equal(names[0], "b");
    assert_string_equal(names[1], "a");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
