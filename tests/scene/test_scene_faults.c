/* Scenes that are refused: what the message says, and that the world is left as it was. */
#include "scene/scenes.h"

TEST(a_fault_has_its_file_line_column_path_and_cause)
{
    fresh_world();
    assert_bad("\xef\xbb\xbf{'tickwork': 1, // {[,\r\n"
               " 'entities': [{'name': 'a,]'}, {},\r"
               "  /* é */ {'components': {'Boss': {}, 'Route': {'laps': [1, 40000]}}}]}",
               DATA,
               "a.json:3:61: entities[2].components.Route.laps[1]: 40000 does not fit; it must be "
               "from -32768 to 32767");
    assert_int_equal(failure.line, 3);
    assert_int_equal(failure.column, 61);
    assert_bad("{'tickwork': 1, 'entities': [{'name': 'x',\n 'prefb': 'p'}]}", NAME,
               "a.json:2:2: entities[0]: unknown key 'prefb'; did you mean 'prefab'?");
}

TEST(with_no_error_to_fill_in_the_message_is_logged)
{
    assert_refused(tkw_scene_load(world, &(tkw_scene_desc){.text = "[]"}, NULL), TKW_ERROR_DATA,
                   "1:1: this is not a scene");
    assert_refused(tkw_scene_load(world, NULL, NULL), TKW_ERROR_ARGUMENT, ".path");
    assert_refused(tkw_scene_load(world, &(tkw_scene_desc){.path = "no/such.json"}, NULL),
                   TKW_ERROR_FILE, "no/such.json: cannot read it");
}

TEST(a_misspelt_name_gets_the_nearest_right_one)
{
    load(SCENE("'prefabs': {'goblin': {}}, 'entities': [{'name': 'castle'}]"));
    assert_bad("{'tickwrok': 1}", NAME, "did you mean 'tickwork'?");
    assert_bad(SCENE("'Entities': []"), NAME, "did you mean 'entities'?");
    assert_bad(ONE("'Rout': {}"), NAME, "did you mean 'Route'?");
    assert_bad(ONE("'fuse': {}"), NAME, "did you mean 'Fuse'?");
    assert_bad(ONE("'Mind': {'fasing': 1}"), NAME,
               "Mind has no field 'fasing'; did you mean 'facing'?");
    assert_bad(ONE("'Mind': {'mood': 'chasing'}"), NAME, "did you mean 'MOOD_CHASING'?");
    assert_bad(ONE("'Route': {'start': {'z': 1}}"), NAME, "use one of 'x', 'y', 'weight'");
    assert_bad(ENTITIES("{'prefab': 'gobiln'}"), NAME, "did you mean 'goblin'?");
    assert_bad(SCENE("'prefabs': {'orc': {}, 'b': {'inherits': 'ork'}}"), NAME,
               "did you mean 'orc'?");
    assert_bad(ENTITIES("{'parent': 'castel'}"), NAME, "did you mean 'castle'?");
    assert_bad(ENTITIES("{'owner': 'plaier'}, {'name': 'player'}"), NAME, "did you mean 'player'?");
    assert_bad(ENTITIES("{'tags': ['Bos']}"), NAME, "did you mean 'Boss'?");
    assert_bad(ONE("'Submarine': {}"), NAME, "tkw_register");
    assert_bad(ONE("'tkw.Name': {'text': 'x'}"), NAME, "unknown component");
    assert_bad(ENTITIES("{'tags': ['tkw.Disabled']}"), NAME, "unknown component");
}

TEST(a_slip_of_syntax_is_explained)
{
    fresh_world();
    assert_bad("", DATA, "empty");
    assert_bad(" // nothing", DATA, "empty");
    assert_bad("{'tickwork': 1\n 'entities': []}", DATA,
               "2:2: expected a comma or }, but found 'entities'");
    assert_bad("{'tickwork' 1}", DATA, "1:13: expected a colon, but found 1");
    assert_bad("{'tickwork': }", DATA, "1:14: expected a value, but found }");
    assert_bad("{'tickwork': 1, 'entities': [,]}", DATA, "1:30: expected a value");
    assert_bad("{'tickwork': 1, 'entities': [}", DATA, "but found }");
    assert_bad("{'tickwork': 1} {}", DATA, "1:17: expected nothing more");
    assert_bad("{'tickwork': 1, 'tickwork': 1}", DATA, "1:17: 'tickwork' is a duplicate key");
    assert_bad("{tickwork: 1}", DATA, "1:2: tickwork is not");
    assert_bad("{`tickwork`: 1}", DATA, "double quotes");
    assert_bad("{“tickwork”: 1}", DATA, "straight double quotes");
    assert_bad("{'tickwork: 1,\n'entities': []}", DATA, "1:2: 'tickwork: 1, has no closing quote");
    assert_bad("{'tickwork': 1 /* }", DATA, "1:16: this comment has no closing");
    assert_bad("{'tickwork': 1,\n'entities': [{}", DATA, "before the [ at line 2, column 13");
    assert_bad(ONE("'Mind': {'wait': 250ms}"), DATA, "250ms is not a number");
    assert_bad(ONE("'Mind': {'wait': 1,5}"), DATA, "a point, not a comma");
    assert_bad(ONE("'Scalars': {'on': True}"), DATA, "lower case");
    assert_bad(ONE("'Route': {'title': 'art\\orc.png'}"), DATA, "backslash");
    assert_bad(ONE("'Route': {'title': 'a\\u0000'}"), DATA, "u0000");
    assert_bad(ONE("'Route': {'title': 'caf\xe9'}"), DATA, "'caf?' is not valid Unicode");
}

TEST(a_foreign_or_newer_file_is_refused)
{
    fresh_world();
    assert_bad("{'name': 'some package'}", DATA, "not a scene");
    assert_bad("{'future': [], 'tickwork': 2}", VERSION, "version 2");
    assert_bad("{'tickwork': 0}", DATA, "version");
    assert_status(try_load(.text = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", .length = 16), TKW_ERROR_DATA);
    assert_says("not a text file");
    assert_bad_json(TKW_SAVE_MAGIC "{}", TKW_ERROR_DATA, "it is a save, and not a scene");
}

TEST(a_scene_that_is_cut_short_anywhere_is_refused)
{
    static char text[4096];
    FILE *file = fopen(V1_SCENE, "rb");
    assert_non_null(file);
    assert_in_range(fread(text, 1, sizeof text - 1, file), 1000, sizeof text - 2);
    fclose(file);
    fresh_world();
    for (char *end = strrchr(text, '}'); end > text; end--) {
        *end = 0;
        assert_bad_json(text, TKW_ERROR_DATA, "a.json:");
    }
}

TEST(a_value_must_fit_its_field)
{
    fresh_world();
    assert_bad(ONE("'Scalars': {'u8': 256}"), DATA, "from 0 to 255");
    assert_bad(ONE("'Scalars': {'u32': -1}"), DATA, "from 0 to 4294967295");
    assert_bad(ONE("'Scalars': {'i8': -129}"), DATA, "from -128 to 127");
    assert_bad(ONE("'Scalars': {'i64': 9223372036854775808}"), DATA, "does not fit");
    assert_bad(ONE("'Scalars': {'u64': 18446744073709551616}"), DATA, "does not fit");
    assert_bad(ONE("'Scalars': {'i32': 1.5}"), DATA, "expected a whole number, but found 1.5");
    assert_bad(ONE("'Scalars': {'i32': NaN}"), DATA, "whole number");
    assert_bad(ONE("'Scalars': {'f32': 1e39}"), DATA, "for a float");
    assert_bad(ONE("'Scalars': {'f64': -1e309}"), DATA, "for a double");
    assert_bad(ONE("'Scalars': {'f32': '90deg'}"), DATA, "expected a number");
    assert_bad(ONE("'Scalars': {'f32': null}"), DATA, "but found null");
    assert_bad(ONE("'Scalars': {'on': 1}"), DATA, "true or false");
    assert_bad(ONE("'Scalars': [1]"), DATA, "but found an array");
    assert_bad(ONE("'Mind': {'wait': '1,5s'}"), DATA, "a duration");
    assert_bad(ONE("'Mind': {'wait': '1e6 d'}"), DATA, "414 years");
    assert_bad(ONE("'Mind': {'facing': '1 grad'}"), DATA, "an angle");
    assert_bad(ONE("'Mind': {'cache': 1}"), NAME, "TKW_SKIP");
    assert_bad(ONE("'Route': {'code': 'éé'}"), DATA, "4 bytes, and there is room for 3");
    assert_bad(ONE("'Route': {'laps': [1, 2, 3, 4]}"), DATA, "room for 3");
    assert_bad(ONE("'Route': {'laps': 1}"), DATA, "expected an array");
    assert_bad(ONE("'Route': {'path': {}}"), DATA, "expected an array");
    assert_bad(ONE("'Route': {'title': 5}"), DATA, "expected text");
    assert_bad(ONE("'Hunter': {'prey': 3}"), NAME, "no entity has the 'id' 3");
    assert_bad(ONE("'Hunter': {'prey': true}"), DATA, "its id, or null");
    assert_bad(ONE("'Item': {'slot': {}}"), NAME, "'lists'");
    assert_bad(ONE("'Blob': '00ff'"), DATA, "6 hexadecimal digits");
    assert_bad(ONE("'Blob': '00ff0g'"), DATA, "6 hexadecimal digits");
    assert_bad(ONE("'Boss': {'x': 1}"), DATA, "is a tag");
}

TEST(entities_and_prefabs_must_make_sense_together)
{
    load(ENTITIES("{'name': 'old'}"));
    assert_bad(ENTITIES("{'name': 'a'}, {'name': 'a'}"), NAME, "entities[0] has the name 'a' too");
    assert_bad(ENTITIES("{'id': 1}, {'id': 1.0}"), NAME, "has the id");
    assert_bad(ENTITIES("{'name': 'old'}"), NAME, "already has an entity");
    assert_bad(ENTITIES("{'id': 1, 'parent': 1}"), DATA, "cycle");
    assert_bad(ENTITIES("{'parent': 1}, {'id': 1, 'parent': 2}, {'id': 2, 'parent': 1}"), DATA,
               "entities[1].parent: this entity would be its own ancestor");
    assert_bad(ENTITIES("{'children': []}"), NAME, "'parent'");
    assert_bad(ENTITIES("{'tags': ['Item']}"), DATA, "not a tag");
    assert_bad(ENTITIES("{'without': ['Item']}"), DATA, "no inherited Item");
    assert_bad(ENTITIES("{'groups': ['']}"), DATA, "name of a group");
    assert_bad(ONE("'Fuse': {}, 'tkw.Fuse': {}"), DATA, "listed twice");
    assert_bad(ONE("'Voice': {}"), MISSING, "Voice needs a Mind");
    assert_bad(ENTITIES("{'name': 'main road'}, {'components': {'Follower': {}}}"), MISSING,
               "needs a Route named 'main road'");
    assert_bad(SCENE("'prefabs': {'a': {'inherits': 'b'}, 'b': {'children': ['a']}}"), DATA,
               "cycle");
    assert_bad(SCENE("'prefabs': {'a': {'children': [{}]}, 'a[0]': {}}"), NAME, "rename");
    assert_bad(SCENE("'prefabs': {'a': {'children': [{'components': {'Voice': {}}}]}},"
                     "'entities': [{'prefab': 'a'}]"),
               MISSING, "Voice needs a Mind");
}

typedef struct {
    TKW_REF(Item) item;
} Toll;
TKW_COMPONENT(Toll, TKW_FIELDS(Toll, TKW_NEEDS(item, Item, "cart")));

TEST(two_entities_cannot_need_each_other)
{
    fresh_world();
    assert_ok(tkw_register(world, Toll));
    assert_bad(ENTITIES("{'name': 'cart', 'components': {'Item': {}, 'Follower': {}}},"
                        "{'name': 'main road', 'components': {'Route': {}, 'Toll': {}}}"),
               MISSING, "in turn");
}

#define LISTS(lists)                                                         \
    SCENE("'entities': [{'id': 1, 'components': {'Item': {}}}, {'id': 2}], " \
          "'lists': [" lists "]")

TEST(a_list_needs_a_node_and_members_that_have_it)
{
    fresh_world();
    assert_bad(LISTS("{'members': [1]}"), DATA, "the key 'node' is missing");
    assert_bad(LISTS("{'node': 'Item.worth'}"), DATA, "TKW_NODE");
    assert_bad(LISTS("{'node': 'Item.slot', 'members': [2]}"), MISSING, "with its Item");
    assert_bad(LISTS("{'node': 'Item.slot', 'members': [1, 1]}"), DATA, "already");
}

static char big[1 << 17];
static size_t big_length;

#define append(...) \
    (big_length += (size_t)snprintf(big + big_length, sizeof big - big_length, __VA_ARGS__))

/* Prefab p0 has `base`, and each later one has `width` of the one before as its children. */
static const char *pyramid(const char *base, int levels, int width, int instances)
{
    big_length = 0;
    append("{\"tickwork\": 1, \"prefabs\": {\"p0\": %s,", base);
    for (int level = 1; level < levels; level++) {
        append("\"p%d\": {\"%s\": %s", level, width ? "children" : "inherits", width ? "[" : "");
        for (int i = 0; i < (width ? width : 1); i++)
            append("\"p%d\",", level - 1);
        append("%s},", width ? "]" : "");
    }
    append("}, \"entities\": [");
    for (int i = 0; i < instances; i++)
        append("{\"prefab\": \"p%d\"},", levels - 1);
    append("]}");
    return big;
}

TEST(a_small_file_cannot_ask_for_a_huge_world)
{
    fresh_world();
    assert_ok(tkw_register(world, Grid));
    assert_bad_json(pyramid("{}", 10, 10, 1), TKW_ERROR_LIMIT, "more than 1000000 entities");
    assert_bad_json(pyramid("{}", 6, 10, 91), TKW_ERROR_LIMIT, "more than 10000000 entities");
    assert_bad_json(pyramid("{\"components\": {\"Grid\": {}}}", 6, 10, 30), TKW_ERROR_LIMIT,
                    "2 GiB");
    assert_bad_json(pyramid("{}", 65, 1, 0), TKW_ERROR_LIMIT, "64 levels");
    assert_bad_json(pyramid("{}", 201, 0, 0), TKW_ERROR_LIMIT, "200 deep");
    assert_ok(try_load(.text = pyramid("{}", 200, 0, 1), .check_only = true));
    assert_ok(try_load(.text = pyramid("{}", 64, 1, 1)));

    memset(big, '[', sizeof big - 1);
    assert_bad_json(big, TKW_ERROR_LIMIT, "1:257: brackets are nested");
    assert_status(try_load(.text = big, .length = (size_t)513 << 20), TKW_ERROR_LIMIT);
}

static bool load_and_dump_with_little_memory(size_t first, size_t count)
{
    fresh_world();
    world_heap.refuse_from = world_heap.calls + first;
    world_heap.refuse_to = world_heap.refuse_from + count - 1;
    tkw_status status = try_load(.path = V1_SCENE);
    assert_count(status ? 0 : 9, .disabled_too = true);
    assert_int_equal(tkw_world_prefabs(world, NULL, 0), status ? 0 : 4);
    tkw_buffer text = {0};
    if (!status)
        status =
            tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &text, .prefabs = true}, &failure);
    if (status) assert_status(status, TKW_ERROR_MEMORY);
    if (status) assert_says("memory");
    tkw_buffer_free(&text);
    heap_refuse_none(&world_heap);
    return world_heap.refusals > 0;
}

TEST(when_memory_runs_out_nothing_of_the_scene_is_left)
{
    assert_true(refuse_from_each_allocation(load_and_dump_with_little_memory, 1) > 50);
    refuse_from_each_allocation(load_and_dump_with_little_memory, 1000000);
}

static void load_and_dump(tkw_batch *batch)
{
    seen.status = tkw_scene_load(batch->world, &(tkw_scene_desc){.path = V1_SCENE}, NULL);
    seen.flag =
        tkw_scene_dump(batch->world, &(tkw_dump_desc){.file = stdout}, NULL) == TKW_ERROR_BUSY;
}

TEST(scenes_are_refused_in_a_batch)
{
    spawn_with(Number);
    add_system(.name = "batch", .reads = TKW_TYPES(Number), .batch = load_and_dump);
    run_steps(1);
    assert_status(seen.status, TKW_ERROR_BUSY);
    assert_true(seen.flag);
    assert_logged(TKW_ERROR_BUSY, "tkw_scene_load", "batch");
}

static void load_from_system(tkw_ctx *ctx)
{
    seen.status = tkw_scene_load(ctx->world, &(tkw_scene_desc){.path = V1_SCENE}, &failure);
}

/* `count` empty objects after `start`. The brackets stay open, so only a count that is made before
 * parsing can give the limit as the fault. */
static void assert_too_many(const char *start, size_t count, const char *words)
{
    const size_t length = strlen(start);
    char *text = malloc(length + 3 * count + 1);
    assert_non_null(text);
    memcpy(text, quoted(start), length + 1);
    for (size_t i = 0; i < count; i++)
        memcpy(text + length + 3 * i, "{},", 4);
    assert_status(try_load(.text = text), TKW_ERROR_LIMIT);
    free(text);
    assert_says(words);
    assert_int_equal(failure.column, length + 3 * (count - 1) + 1);
}

TEST(too_many_entities_or_actions_are_refused_before_the_text_is_parsed)
{
    fresh_world();
    assert_too_many("{'tickwork': 1, 'entities': [", 10000001, "more than 10000000 entities");
    assert_too_many("{'tickwork': 1, 'actions': [", 500001, "can hold 500000");
    assert_too_many("{'tickwork': 1, 'prefabs': {'p': {'actions': [", 500001, "can hold 500000");
}

TEST(an_action_may_name_any_of_many_clocks_and_no_other)
{
    fresh_world();
    for (int i = 0; i < 300; i++) {
        char name[16];
        snprintf(name, sizeof name, "clock%d", i);
        assert_ok(tkw_clock_add(world, name));
    }
    assert_bad(SCENE("'actions': [{'wait': 1, 'clock': 'clok299'}]"), NAME,
               "did you mean 'clock299'?");
    load_more(SCENE("'actions': [{'wait': 1, 'clock': 'clock299'}]"));
}

TEST(a_system_can_load_a_scene)
{
    fresh_world();
    add_system(.name = "next level", .update = load_from_system);
    run_steps(1);
    assert_ok(seen.status);
    assert_count(9, .disabled_too = true);
}

TEST(a_save_that_is_loaded_as_a_scene_is_called_a_save)
{
    tkw_buffer save = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    assert_status(try_load(.text = save.bytes, .length = save.size), TKW_ERROR_DATA);
    assert_says("load it with tkw_load");
    tkw_buffer_free(&save);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
