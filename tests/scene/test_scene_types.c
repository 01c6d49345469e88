/* Types that a scene declares, and dumps that declare theirs. */
#include "scene/scenes.h"

#define TYPES(sections) SCENE("'types': {" sections "}")
#define COMPONENTS(list) TYPES("'components': {" list "}")
#define FIELD(kind) COMPONENTS("'A': {'fields': {'x': " kind "}}")

static const char game[] = SCENE(
    "'types': {'components': {'Spot': {'fields': {'x': 'float', 'y': 'f32'}, 'defaults': {'y': 2}},"
    "'Unit': {'fields': {'on': 'bool', 'points': 'int', 'wait': 'time', 'home': 'Spot', 'path': "
    "'Spot[]', 'laps': 'u8[2]', 'title': 'string', 'code': 'char[4]', 'foe': 'link', 'mood': "
    "{'constants': ['CALM', 'ANGRY']}, 'box': {'kind': 'struct[2]', 'fields': {'w': 'i16'}}},"
    "'defaults': {'points': 10, 'title': 'nobody'}}}, 'tags': ['Frozen'], 'relations': "
    "{'Likes': {'fields': {'amount': 'i32'}}, 'Allied': {'symmetric': true}}},"
    "'entities': [{'name': 'it', 'tags': ['Frozen'], 'components': {'Unit': {'wait': '250ms', "
    "'path': [{'x': 1}], 'mood': 'ANGRY', 'foe': 'b'}}, 'pairs': {'Likes': {'b': {'amount': 3}}},"
    "'actions': [{'tween': {'field': 'Unit.points', 'to': 20, 'over': 1}}]},"
    "{'name': 'b', 'pairs': {'Allied': 'it'}}]");

static void assert_field(const char *path, const char *expected)
{
    const tkw_type *unit = tkw_type_find(world, "Unit");
    tkw_buffer json = {0};
    assert_ok(tkw_to_json(world, unit, tkw_get_value(world, named("it"), unit), path, &json, NULL));
    assert_string_equal(json.bytes, quoted(expected));
    tkw_buffer_free(&json);
}

/* The caller frees it. */
static char *declared_dump(void)
{
    tkw_buffer text = {0};
    const tkw_dump_desc desc = {.buffer = &text, .prefabs = true, .declare_types = true};
    if (tkw_scene_dump(world, &desc, &failure)) fail_msg("%s", failure.message);
    char *copy = malloc(text.size + 1);
    if (copy) memcpy(copy, text.bytes, text.size + 1);
    tkw_buffer_free(&text);
    return copy;
}

TEST(a_scene_runs_on_its_own_declarations)
{
    reopen_world();
    load_more(game);
    assert_field("points", "10");
    assert_field("wait", "0.25");
    assert_field("home", "{'x': 0, 'y': 2}");
    assert_field("path", "[{'x': 1, 'y': 2}]");
    assert_field("title", "'nobody'");
    assert_field("mood", "'ANGRY'");
    assert_field("box", "[{'w': 0}, {'w': 0}]");
    assert_true(tkw_has_pair_type(world, named("it"), tkw_type_find(world, "Allied"), named("b")));
    assert_ok(tkw_destroy(world, named("b")));
    assert_ok(tkw_step(world, 2 * TKW_SECOND));
    assert_field("foe", "null");
    assert_field("points", "20");
    assert_ok(tkw_destroy(world, named("it")));
    load_more(game);
}

static bool load_and_dump_with_little_memory(size_t first, size_t count)
{
    reopen_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    tkw_status status = try_load(.text = quoted(game));
    assert_count(status ? 0 : 2, .disabled_too = true);
    tkw_buffer text = {0};
    const tkw_dump_desc desc = {.buffer = &text, .declare_types = true};
    if (!status) status = tkw_scene_dump(world, &desc, &failure);
    if (status) assert_status(status, TKW_ERROR_MEMORY);
    tkw_buffer_free(&text);
    heap_refuse_none(&world_heap);
    return world_heap.refusals > 0;
}

TEST(when_memory_runs_out_no_entity_is_left)
{
    assert_true(refuse_from_each_allocation(load_and_dump_with_little_memory, 1) > 50);
    refuse_from_each_allocation(load_and_dump_with_little_memory, 1000000);
}

TEST(a_component_can_be_nested_before_it_is_declared)
{
    reopen_world();
    load_more(COMPONENTS("'A': {'fields': {'b': 'B[2]'}}, 'B': {'fields': {'x': 'f64'}}"));
    assert_int_equal(tkw_type_find(world, "A")->size, 16);
}

TEST(the_sample_with_types_pairs_and_roles_still_opens)
{
    reopen_world();
    if (try_load(.path = TESTS_DIR "/formats/scene_v1_pairs.json")) fail_msg("%s", failure.message);
    assert_field("points", "30");
    assert_field("wait", "0.25");
    assert_field("path", "[{'x': 2, 'y': 0}]");
    assert_field("mood", "'ANGRY'");
    const tkw_entity it = named("it"), ben = named("Ben");
    const tkw_type *likes = tkw_type_find(world, "Likes");
    assert_memory_equal(tkw_peek_pair_value(world, it, likes, ben), &(int32_t){7}, 4);
    assert_memory_equal(tkw_peek_pair_value(world, ben, likes, it), &(int32_t){-2}, 4);
    assert_same(tkw_at_path(world, it, "turret/gunner"), ben);
    assert_true(
        tkw_has_pair_type(world, it, tkw_type_find(world, "Allied"), tkw_parent(world, ben)));
}

TEST(a_check_or_a_fault_registers_no_type)
{
    reopen_world();
    const size_t count = tkw_world_types(world, NULL, 0);
    assert_ok(try_load(.text = quoted(game), .check_only = true));
    assert_bad(SCENE("'types': {'tags': ['Frozen']}, 'entities': [{'tags': ['Frosen']}]"), NAME,
               "did you mean 'Frozen'?");
    assert_int_equal(tkw_world_types(world, NULL, 0), count);
}

TEST(a_declared_dump_loads_into_a_bare_world_and_agrees_with_the_program)
{
    static const char *const paths[] = {V1_SCENE, TESTS_DIR "/formats/scene_v1_actions.json"};
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        fresh_world();
        if (try_load(.path = paths[i])) fail_msg("%s", failure.message);
        char *first = declared_dump();
        reopen_world();
        if (try_load(.text = first)) fail_msg("%s", failure.message);
        char *second = declared_dump();
        assert_string_equal(first, second);
        fresh_world();
        if (try_load(.text = first)) fail_msg("%s", failure.message);
        free(first);
        free(second);
    }
}

TEST(a_declaration_that_differs_from_the_programs_type_is_refused)
{
    fresh_world();
#define ITEM(fields, rest) COMPONENTS("'Item': {'fields': {'slot': 'node', " fields "}" rest "}")
#define ONE_EACH ", 'defaults': {'count': 1}"
    load_more(ITEM("'count': 'int', 'worth': 'i32'", ONE_EACH));
    assert_bad(ITEM("'count': 'i32', 'worth': 'f32'", ONE_EACH), TYPE,
               "Item.worth is f32 here, and i32 in the program");
    assert_bad(ITEM("'count': 'i32'", ONE_EACH), TYPE, "Item.worth, of kind i32, is only in the");
    assert_bad(ITEM("'count': 'i32', 'wroth': 'i32'", ""), TYPE, "did you mean 'worth'?");
    assert_bad(ITEM("'count': 'i32', 'worth': 'i32'", ""), TYPE, "Item.count has another default");
    assert_bad(TYPES("'tags': ['Item']"), TYPE, "no value here, and fields in the program");
    assert_bad(TYPES("'relations': {'Boss': {}}"), TYPE, "a relation only here");
    assert_bad(COMPONENTS("'Fuse': {'fields': {'span': 'i64'}}"), TYPE, "and time in the program");
    assert_bad(COMPONENTS("'Mind': {'fields': {'mood': {'constants': ['MOOD_CALM']}}}"), TYPE,
               "MOOD_CHASING = 5 only in the program");
    load_more(TYPES("'relations': {'Near': {'symmetric': true}}"));
    assert_bad(TYPES("'relations': {'Near': {}}"), TYPE, "'symmetric' only in the program");
}

TEST(a_bad_declaration_is_explained)
{
    reopen_world();
    assert_bad(FIELD("'flaot'"), NAME, "did you mean 'float'?");
    assert_bad(FIELD("'A'"), DATA, "nested in itself");
    assert_bad(FIELD("'f32[0]'"), DATA, "expected a kind");
    assert_bad(FIELD("'char'"), DATA, "char[16]");
    assert_bad(FIELD("'struct'"), DATA, "a struct with its 'fields'");
    assert_bad(FIELD("'string[2]'"), DATA, "no arrays of string");
    assert_bad(FIELD("{'kind': 'f32', 'constants': []}"), DATA, "only an integer");
    assert_bad(FIELD("{'fields': {'to': 'link'}}"), TYPE, "own field");
    assert_bad(FIELD("'f64[200000]'"), LIMIT, "larger than 1 MiB");
    assert_bad(FIELD("'u8[99999999999999999999]'"), LIMIT, "larger than 1 MiB");
    assert_bad(COMPONENTS("'A': {'x': 'f32'}"), NAME, "inside 'fields'");
    assert_bad(COMPONENTS("'A': {'fields': {'x': 'entity'}, 'defaults': {'x': 'it'}}"), DATA,
               "cannot refer to an entity");
    assert_bad(TYPES("'tags': ['A', 'A']"), NAME, "declared twice");
    assert_bad(TYPES("'tags': ['tkw.Name']"), NAME, "the library`s own");
    assert_bad(TYPES("'relations': {'R': {'symetric': true}}"), NAME, "did you mean 'symmetric'?");
    assert_bad(TYPES("'relations': {'R': {'symmetric': true, 'acyclic': true}}"), TYPE,
               "no direction");
}

TEST(types_that_multiply_through_nesting_are_refused)
{
    reopen_world();
    char text[4000] = "{'tickwork': 1, 'types': {'components': {'T0': {'fields': {'x': 'u8'}}";
    for (int i = 0; i < 15; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 ", 'T%d': {'fields': {'a': 'T%d', 'b': 'T%d', 'c': 'T%d'}}%s", i + 1, i, i, i,
                 i == 14 ? "}}}" : "");
    assert_bad(text, LIMIT, "more than 250000 fields");
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
