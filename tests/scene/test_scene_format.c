/* What each part of the format means. */
#include <math.h>

#include "scene/scenes.h"

static tkw_entity child_of(tkw_entity parent, int position)
{
    tkw_iter it = tkw_children(world, parent);
    for (int i = 0; i <= position; i++)
        assert_true(tkw_next(&it));
    return it.entity;
}

static void check_v1_chief(void)
{
    const tkw_entity chief = named("Grum");
    const Mind *mind = &value_of(chief, Mind);
    assert_int_equal(mind->wait, MS(250));
    assert_exactly(mind->facing, 1.57079637F);
    assert_exactly(mind->spin, 3.141592653589793);
    assert_int_equal(mind->mood, MOOD_CHASING);
    assert_ptr_equal(tkw_use(world, value_of(chief, Voice).mind, Mind), mind);
    assert_true(tkw_has(world, chief, Boss) && !tkw_has(world, chief, Timid));
    assert_true(tkw_has_type(world, chief, tkw_group(world, "horde")));
    assert_same(value_of(chief, Hunter).prey, named("旅人"));
    assert_same(tkw_team(world, tkw_owner(world, chief)), named("reds"));
    assert_false(tkw_enabled(world, named("reds")));
    assert_int_equal(value_of(child_of(chief, 0), Item).count, 1);
    assert_int_equal(value_of(child_of(chief, 1), Item).count, 2);
    assert_int_equal(value_of(child_of(chief, 1), Item).worth, 7);
}

static void check_v1_road(void)
{
    const Route *route = &value_of(named("main road"), Route);
    assert_string_equal(route->code, "A1");
    assert_memory_equal(route->laps, ((int16_t[]){3, -4, 0}), sizeof route->laps);
    assert_exactly(route->start.x, 0.1F);
    assert_exactly(route->bounds[1].y, 480);
    assert_string_equal(route->title.text, "The \"Long\" Way\n");
    assert_int_equal(route->path.count, 2);
    assert_memory_equal(route->path.items, ((Point[]){{1, 0, 1}, {0, 2, 0.5F}}), 2 * sizeof(Point));
    assert_int_equal(route->guards.count, 3);
    assert_same(route->guards.items[1], tkw_owner(world, route->guards.items[0]));
    assert_same(route->guards.items[2], NO_ENTITY);

    const Scalars *s = &value_of(named("main road"), Scalars);
    assert_true(s->on && s->i8 == INT8_MIN && s->u8 == UINT8_MAX && s->i16 == INT16_MIN);
    assert_true(s->u16 == UINT16_MAX && s->i32 == INT32_MIN && s->u32 == UINT32_MAX);
    assert_true(s->i64 == INT64_MIN && s->u64 == UINT64_MAX);
    assert_true(isinf(s->f32) && s->f32 < 0);
    assert_exactly(s->f64, 0x1p-1074);
}

static void check_v1_traveller(void)
{
    const tkw_entity traveller = named("旅人");
    assert_ptr_equal(tkw_use(world, value_of(traveller, Follower).route, Route),
                     &value_of(named("main road"), Route));
    assert_int_equal(value_of(traveller, Fuse).span, MS(1500));
    assert_int_equal(value_of(named("lamp"), Fuse).span, TKW_NEVER);
    assert_memory_equal(value_of(traveller, Blob).bytes, "\x00\xff\x7f", 3);
    assert_same(child_of(traveller, 0), named("rope"));
    assert_same(value_of(named("lamp"), Item).slot.next, named("rope"));
    assert_same(value_of(named("lamp"), Item).slot.owner, traveller);
}

TEST(the_version_1_scene_opens_and_so_does_its_dump)
{
    fresh_world();
    tkw_scene_size size;
    assert_ok(try_load(.path = V1_SCENE, .size = &size));
    assert_string_equal(failure.message, "");
    assert_int_equal(size.entities, 9);
    assert_int_equal(size.prefabs, 3);
    for (int round = 0; round < 2; round++) {
        assert_count(9, .disabled_too = true);
        check_v1_chief();
        check_v1_road();
        check_v1_traveller();
        reload();
    }
}

TEST(checking_adds_nothing)
{
    fresh_world();
    const uint64_t hash = tkw_hash(world);
    tkw_scene_size size;
    assert_ok(try_load(.path = V1_SCENE, .check_only = true, .size = &size));
    assert_int_equal(size.entities, 9);
    assert_int_equal(tkw_hash(world), hash);
    assert_int_equal(tkw_world_prefabs(world, NULL, 0), 0);
}

TEST(a_scenes_prefabs_serve_the_program)
{
    fresh_world();
    assert_ok(try_load(.path = V1_SCENE));
    const tkw_entity second = tkw_instantiate(world, "chief");
    assert_same(value_of(second, Hunter).prey, named("旅人"));
    assert_int_equal(tkw_child_count(world, second), 2);
}

TEST(the_programs_prefabs_and_entities_serve_a_scene)
{
    fresh_world();
    assert_ok(tkw_set_name(world, tkw_spawn(world), "level"));
    assert_ok(tkw_prefab_add(
        world, &(tkw_prefab_desc){.name = "lane",
                                  .values = {TKW_WITH(Route, {.laps = {1, 2, 3},
                                                              .start = {4, 5, 6},
                                                              .title = {.text = "kept"}}),
                                             {.type = tkw_group(world, "lanes")}}}));
    load_more(ENTITIES("{'name': 'it', 'prefab': 'lane', 'parent': 'level', 'groups': ['lanes'],"
                       "'components': {'Route': {'laps': [9], 'start': {'y': 7}}}}"));
    assert_memory_equal(its(Route).laps, ((int16_t[]){9, 2, 3}), 6);
    assert_memory_equal(&its(Route).start, (&(Point){4, 7, 6}), sizeof(Point));
    assert_string_equal(its(Route).title.text, "kept");
    assert_same(tkw_parent(world, named("it")), named("level"));
    assert_int_equal(tkw_groups_of(world, named("it"), NULL, 0), 1);
}

TEST(a_component_that_is_left_out_and_listed_again_starts_from_its_defaults)
{
    load(SCENE("'prefabs': {'gem': {'components': {'Item': {'worth': 9, 'count': 5}}}},"
               "'entities': [{'name': 'it', 'prefab': 'gem', 'without': ['Item'],"
               "'components': {'Item': {'worth': 2}}}]"));
    assert_int_equal(its(Item).count, 1);
}

TEST(a_scene_can_be_loaded_again_over_its_own_prefabs)
{
    load(SCENE("'prefabs': {'gem': {'components': {'Item': {'worth': 1}}}}"));
    static const char edited[] =
        SCENE("'prefabs': {'gem': {'components': {'Item': {'worth': 2}}}}");
    assert_bad(edited, NAME, "already has a prefab 'gem'");
    assert_ok(try_load(.text = quoted(edited), .replace_prefabs = true));
    assert_int_equal(value_of(tkw_instantiate(world, "gem"), Item).worth, 2);
}

TEST(a_prefab_is_not_held_to_the_arrays_of_a_descriptor)
{
    fresh_world();
    char tags[512] = "", children[512] = "", scene[2048];
    for (int i = 0, a = 0, b = 0; i < 40; i++) {
        char name[16];
        snprintf(name, sizeof name, "T%d", i);
        assert_ok(tkw_register_type(world, &(tkw_type){.name = name}));
        a += snprintf(tags + a, 16, "'%s',", name);
        b += snprintf(children + b, 16, "{},");
    }
    snprintf(scene, sizeof scene,
             SCENE("'prefabs': {'big': {'tags': [%s], 'children': [%s]}},"
                   "'entities': [{'name': 'it', 'prefab': 'big'}]"),
             tags, children);
    load_more(scene);
    assert_int_equal(tkw_types_of(world, named("it"), NULL, 0), 40);
    assert_int_equal(tkw_child_count(world, named("it")), 40);
}

TEST(what_is_injected_by_name_is_there_first_wherever_it_is_listed)
{
    static const char *const scenes[] = {
        ENTITIES("{'name': 'main road', 'components': {'Follower': {}, 'Route': {}}}"),
        ENTITIES("{'name': 'main road', 'parent': 1, 'components': {'Route': {}}},"
                 "{'id': 1, 'components': {'Follower': {}}}"),
        SCENE("'prefabs': {'cart': {'children': [{'components': {'Follower': {}}}]}}, 'entities': "
              "[{'prefab': 'cart'}, {'name': 'main road', 'components': {'Route': {}}}]"),
    };
    for (size_t i = 0; i < LENGTH(scenes); i++) {
        load(scenes[i]);
        tkw_iter it = tkw_iterate(world, QUERY(.all = TKW_TYPES(Follower)));
        assert_true(tkw_next(&it));
        assert_ptr_equal(tkw_use(world, value_of(it.entity, Follower).route, Route),
                         &value_of(named("main road"), Route));
    }
}

TEST(a_link_from_a_scene_knows_when_its_target_dies)
{
    load(ENTITIES("{'name': 'it', 'components': {'Hunter': {'prey': 7}}}, {'id': 7}"));
    assert_ok(tkw_destroy(world, its(Hunter).prey));
    assert_same(its(Hunter).prey, NO_ENTITY);
}

TEST(a_users_component_takes_the_short_name_from_a_built_in_one)
{
    fresh_world();
    assert_ok(tkw_register_type(world, &(tkw_type){.name = "Fuse"}));
    load_more(ONE("'Fuse': {}, 'tkw.Fuse': {'span': 2}"));
    assert_int_equal(its(Fuse).span, 2 * TKW_SECOND);
    char *text = dumped(false);
    assert_non_null(strstr(text, "\"tkw.Fuse\": {\"span\": 2}"));
    assert_non_null(strstr(text, "\"tags\": [\"Fuse\"]"));
    free(text);
}

typedef struct {
    int32_t points, shield;
} Vigour;
TKW_COMPONENT(Vigour, TKW_FIELDS(Vigour, points, shield),
              TKW_OLD_NAMES("Life", "Item", TKW_WAS(points, "hp"), TKW_WAS(points, "shield")));

TEST(old_names_are_read_unless_something_has_them_now)
{
    fresh_world();
    assert_ok(tkw_register(world, Vigour));
    assert_bad(ONE("'Life': {'points': 1, 'hp': 2}"), DATA, "the same field");
    assert_bad(ONE("'Life': {}, 'Vigour': {}"), DATA, "twice");
    assert_bad(ONE("'hp': {}"), NAME, "unknown component");
    load_more(ONE("'Life': {'hp': 3, 'shield': 4}, 'Item': {'worth': 5}"));
    assert_int_equal(its(Item).worth, 5);
    char *text = dumped(false);
    assert_non_null(strstr(text, quoted("'Vigour': {'points': 3, 'shield': 4}")));
    free(text);
}

typedef struct {
    int32_t depth;
} Nested;

static void count_depth(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    const Nested *above = tkw_get_value(ctx->world, tkw_parent(ctx->world, entity),
                                        tkw_type_find(ctx->world, "Nested"));
    ((Nested *)value)->depth += above ? above->depth : 0;
    seen.faults += !tkw_name(ctx->world, entity) || !tkw_has(ctx->world, entity, Boss);
    seen.inits++;
}

TKW_COMPONENT(Nested, TKW_FIELDS(Nested, depth), .init = count_depth);

TEST(a_hook_runs_once_and_sees_the_final_value_the_name_the_siblings_and_the_parent)
{
    fresh_world();
    assert_ok(tkw_register(world, Nested));
    load_more(SCENE("'prefabs': {'p': {'components': {'Nested': {'depth': 1}}, 'tags': ['Boss']}},"
                    "'entities': [{'name': 'it', 'prefab': 'p', 'parent': 'b'},"
                    "{'name': 'b', 'prefab': 'p', 'parent': 'a'},"
                    "{'name': 'a', 'prefab': 'p', 'components': {'Nested': {'depth': 10}}}]"));
    assert_int_equal(its(Nested).depth, 12);
    assert_int_equal(seen.inits, 3);
    assert_int_equal(seen.faults, 0);
}

typedef struct {
    tkw_entity victim;
} Bomb;

static void explode(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    (void)entity;
    tkw_destroy(ctx->world, ((Bomb *)value)->victim);
}

TKW_COMPONENT(Bomb, TKW_FIELDS(Bomb, victim), .init = explode);

TEST(a_hook_may_destroy_any_of_the_scenes_entities)
{
    fresh_world();
    assert_ok(tkw_register(world, Bomb));
    load_more(SCENE("'prefabs': {'p': {'children': [{}]}}, 'entities': ["
                    "{'components': {'Bomb': {'victim': 'later'}}},"
                    "{'name': 'self', 'prefab': 'p', 'components': {'Bomb': {'victim': 'self'}}},"
                    "{'name': 'later', 'components': {'Item': {}}}],"
                    "'lists': [{'node': 'Item.slot', 'members': ['later']}]"));
    assert_count(1, .disabled_too = true);
}

TEST(a_chain_of_100000_parents_listed_from_its_far_end_loads_and_dumps)
{
    enum { COUNT = 100000 };
    static char scene[COUNT * 32];
    int length = snprintf(scene, 64, "{\"tickwork\":1,\"entities\":[");
    for (int i = 0; i < COUNT - 1; i++)
        length += snprintf(scene + length, 32, "{\"id\":%d,\"parent\":%d},", i, i + 1);
    snprintf(scene + length, 64, "{\"id\":%d,\"name\":\"it\"}]}", COUNT - 1);
    fresh_world();
    assert_ok(try_load(.text = scene));
    free(dumped(false));
    assert_ok(tkw_destroy(world, named("it")));
    assert_count(0, .disabled_too = true);
}

static void assert_resolves(const char *scene, const char *name, const char *expected)
{
    char path[64];
    assert_int_equal(tkw_scene_resolve(scene, name, path, sizeof path), strlen(expected));
    assert_string_equal(path, expected);
}

TEST(a_file_that_a_scene_names_is_found_from_the_scenes_folder)
{
    assert_resolves("levels/一/a.json", "art\\orc.png", "levels/一/art/orc.png");
    assert_resolves("a.json", "../orc.png", "../orc.png");
    assert_resolves("levels/a.json", "/art/orc.png", "/art/orc.png");
    assert_resolves(NULL, "orc.png", "orc.png");
    char small[4];
    assert_int_equal(tkw_scene_resolve("levels/a.json", "b", small, sizeof small), 8);
    assert_string_equal(small, "lev");
    assert_int_equal(tkw_scene_resolve("levels/a.json", "b", NULL, 0), 8);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
