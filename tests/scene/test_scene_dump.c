/* Writing worlds and single values. */
#include <float.h>
#include <locale.h>
#include <math.h>

#include "scene/scenes.h"

TEST(a_dump_lists_every_field_and_keeps_ties_to_unnamed_entities)
{
    fresh_world();
    const tkw_entity child = tkw_spawn(world), gone = tkw_spawn(world), parent = tkw_spawn(world);
    assert_ok(tkw_attach(world, child, parent));
    assert_ok(tkw_set_name(world, child, "a\tb"));
    assert_ok(tkw_set(world, child, Mind, {.wait = MS(1500), .mood = 3, .cache = 9}));
    assert_ok(tkw_set(world, child, Hunter, {.seen = gone, .prey = parent}));
    assert_ok(tkw_add(world, child, Boss));
    assert_ok(tkw_add_type(world, parent, tkw_group(world, "all")));
    assert_ok(tkw_destroy(world, gone));

    const uint64_t hash = tkw_hash(world);
    char *text = dumped(false);
    assert_int_equal(tkw_hash(world), hash);
    assert_string_equal(text,
                        quoted("{\n"
                               "  'tickwork': 1,\n"
                               "  'entities': [\n"
                               "    {\n"
                               "      'id': 1,\n"
                               "      'groups': ['all']\n"
                               "    },\n"
                               "    {\n"
                               "      'name': 'a\\tb',\n"
                               "      'parent': 1,\n"
                               "      'components': {\n"
                               "        'Hunter': {'seen': null, 'prey': 1},\n"
                               "        'Mind': {'wait': 1.5, 'facing': 0, 'mood': 3, 'spin': 0}\n"
                               "      },\n"
                               "      'tags': ['Boss']\n"
                               "    }\n"
                               "  ]\n"
                               "}\n"));
    free(text);
    reload();
}

TEST(a_prefabs_components_keep_their_order_and_an_entitys_go_by_name)
{
    load(SCENE("'prefabs': {'a': {'components': {'Mind': {}, 'Hunter': {}}}}, "
               "'entities': [{'prefab': 'a'}]"));
    reload();
    char *text = dumped(true);
    const char *entities = strstr(text, "entities");
    assert_true(strstr(text, "Mind") < strstr(text, "Hunter") && strstr(text, "Hunter") < entities);
    assert_true(strstr(entities, "Hunter") < strstr(entities, "Mind"));
    free(text);
}

TEST(settling_does_not_change_a_dump)
{
    const tkw_entity *entities = spawn_numbered(3000, TKW_TYPES(Position));
    for (uint32_t i = 0; i < 3000; i++)
        assert_ok(scramble(i) % 3 ? tkw_add(world, entities[i], Health)
                                  : tkw_destroy(world, entities[i]));
    char *before = dumped(false);
    assert_ok(tkw_settle(world));
    char *after = dumped(false);
    assert_string_equal(before, after);
    free(before);
    free(after);
}

static uint64_t random_bits(uint32_t seed)
{
    return (uint64_t)scramble(2 * seed) << 32 | scramble(2 * seed + 1);
}

/* The first are each power of two, where a number's neighbours are not equally far. */
static void fill_randomly(uint32_t i, Scalars *scalars, Mind *mind)
{
    const uint64_t bits = random_bits(i), wide = i < 2047 ? (uint64_t)i << 52 : bits;
    const uint32_t narrow = i < 255 ? i << 23 : (uint32_t)bits;
    *scalars = (Scalars){.i64 = (int64_t)bits, .u64 = bits};
    memcpy(&scalars->f32, &narrow, sizeof narrow);
    memcpy(&scalars->f64, &wide, sizeof wide);
    *mind = (Mind){.wait = i ? (int64_t)bits / (INT64_C(1) << i % 63) : INT64_MIN};
}

static void assert_same_real(double a, double b)
{
    assert_true(isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b));
}

static void round_trip_numbers(uint32_t count)
{
    Scalars scalars;
    Mind mind;
    fresh_world();
    for (uint32_t i = 0; i < count; i++) {
        const tkw_entity entity = tkw_spawn(world);
        fill_randomly(i, &scalars, &mind);
        scalars.u32 = i;
        assert_ok(tkw_set(world, entity, Scalars, scalars));
        assert_ok(tkw_set(world, entity, Mind, mind));
    }
    reload();
    assert_count(count, .all = TKW_TYPES(Scalars, Mind));
    for (tkw_iter it = tkw_iterate(world, NULL); tkw_next(&it);) {
        const Scalars *loaded = &value_of(it.entity, Scalars);
        fill_randomly(loaded->u32, &scalars, &mind);
        assert_true(loaded->i64 == scalars.i64 && loaded->u64 == scalars.u64);
        assert_same_real(loaded->f32, scalars.f32);
        assert_same_real(loaded->f64, scalars.f64);
        assert_int_equal(value_of(it.entity, Mind).wait, mind.wait);
    }
}

TEST(every_number_survives_the_round_trip)
{
    round_trip_numbers(6000);
}

static void assert_json(const tkw_type *type, const void *value, const char *field,
                        const char *json)
{
    tkw_buffer text = {0};
    assert_ok(tkw_to_json(world, type, value, field, &text, NULL));
    assert_string_equal(text.bytes, quoted(json));
    tkw_buffer_free(&text);
}

#define assert_written(field, value, json) \
    assert_json(TKW_TYPE_OF(Scalars), &(Scalars){.field = (value)}, #field, json)

TEST(numbers_are_written_with_few_digits)
{
    assert_written(f32, 0.1F, "0.1");
    assert_written(f32, -0.0F, "-0.0");
    assert_written(f32, 1e9F, "1000000000");
    assert_written(f32, FLT_MAX, "3.4028235e38");
    assert_written(f32, FLT_TRUE_MIN, "1e-45");
    assert_written(f32, -NAN, "'nan'");
    assert_written(f64, 0.1 + 0.2, "0.30000000000000004");
    assert_written(f64, -0.00125, "-0.00125");
    assert_written(f64, 1.5e-7, "1.5e-7");
    assert_written(f64, (double)INFINITY, "'inf'");
    assert_json(TKW_TYPE_OF(Fuse), &(Fuse){TKW_SECOND / 60}, NULL, "{'span': 0.016666667}");
}

#if defined(__SANITIZE_ADDRESS__) || defined(__clang__)
/* glibc never frees its copy of LOCPATH. */
const char *__lsan_default_suppressions(void); /* NOLINT(bugprone-reserved-identifier) */
const char *__lsan_default_suppressions(void)  /* NOLINT(bugprone-reserved-identifier) */
{
    return "leak:argz_add_sep\n";
}
#endif

/* The build makes the first, where it can. */
TEST(numbers_are_the_same_in_a_locale_with_a_decimal_comma)
{
    if (!setlocale(LC_NUMERIC, "comma") && !setlocale(LC_NUMERIC, "de_DE.UTF-8")) {
        close_world();
        skip();
    }
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_written(f32, 1.25F, "1.25");
    load(ONE("'Scalars': {'f64': 2.5}"));
    assert_exactly(its(Scalars).f64, 2.5);
    round_trip_numbers(300);
    setlocale(LC_NUMERIC, "C");
}

TEST(text_that_json_cannot_hold_is_kept_as_bytes)
{
    load(ONE(""));
    assert_ok(tkw_set(world, named("it"), Route,
                      {.code = {'f', 'u', 'l', 'l'}, .title = {.text = "caf\xe9"}}));
    reload();
    assert_memory_equal(its(Route).code, "full", 4);
    assert_string_equal(its(Route).title.text, "caf\xe9");

    tkw_buffer text = {0};
    assert_ok(tkw_set_name(world, named("it"), "caf\xe9"));
    assert_refused(tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &text}, NULL), TKW_ERROR_DATA,
                   "not UTF-8");
    assert_int_equal(text.size, 0);
    tkw_buffer_free(&text);
}

TEST(one_buffer_serves_saves_dumps_and_values_in_turn)
{
    tkw_buffer buffer = {0};
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    const char *memory = buffer.bytes;
    assert_ok(tkw_to_json(world, TKW_TYPE_OF(Position), &(Position){.x = 7}, "x", &buffer, NULL));
    assert_ptr_equal(buffer.bytes, memory);
    assert_string_equal(buffer.bytes, "7");
    assert_int_equal(buffer.size, 1);

    for (int i = 0; i < 200; i++)
        spawn_with(Position);
    assert_ok(tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &buffer}, NULL));
    assert_ok(tkw_scene_load(world, &(tkw_scene_desc){.text = buffer.bytes}, NULL));
    assert_ok(tkw_save_with(world, &(tkw_save_desc){.buffer = &buffer}, NULL));
    assert_ok(
        tkw_load_with(world, &(tkw_load_desc){.bytes = buffer.bytes, .size = buffer.size}, NULL));
    assert_count(400, .all = TKW_TYPES(Position));
    tkw_buffer_free(&buffer);
}

TEST(a_dump_goes_to_a_stream_and_a_failure_to_write_is_reported)
{
    char text[64] = "";
    FILE *file = tmpfile();
    assert_non_null(file);
    assert_ok(tkw_scene_dump(world, &(tkw_dump_desc){.file = file}, NULL));
    rewind(file);
    assert_true(fread(text, 1, sizeof text - 1, file) > 0);
    fclose(file);
    assert_string_equal(text, quoted("{\n  'tickwork': 1,\n  'entities': []\n}\n"));

    file = fopen(V1_SCENE, "rb");
    assert_non_null(file);
    assert_refused(tkw_scene_dump(world, &(tkw_dump_desc){.file = file}, NULL), TKW_ERROR_FILE,
                   "cannot write");
    fclose(file);
    assert_refused(tkw_scene_dump(world, &(tkw_dump_desc){.path = "no/such/a.json"}, NULL),
                   TKW_ERROR_FILE, "no/such/a.json");
    assert_refused(tkw_scene_dump(world, &(tkw_dump_desc){0}, NULL), TKW_ERROR_ARGUMENT, "one of");
}

#define set_json(T, field, json) \
    tkw_set_json(world, named("it"), TKW_TYPE_OF(T), field, quoted(json), &failure)

TEST(one_field_goes_to_and_from_json_by_its_path)
{
    load(ONE("'Route': {'title': 'x', 'path': [{'x': 1}, {'x': 2}]}"));
    assert_ok(set_json(Route, "path[1].y", "0.5"));
    assert_ok(set_json(Route, "bounds[1]", "{'x': 3}"));
    assert_ok(set_json(Route, NULL, "{'laps': [7]}"));
    assert_json(TKW_TYPE_OF(Route), &its(Route), "path[1]", "{'x': 2, 'y': 0.5, 'weight': 1}");
    assert_json(TKW_TYPE_OF(Route), &its(Route), "bounds[1].x", "3");
    assert_json(TKW_TYPE_OF(Route), &its(Route), "laps", "[7, 0, 0]");
    assert_json(TKW_TYPE_OF(Route), &its(Route), "title", "'x'");
    assert_ok(set_json(Boss, NULL, "{}"));
    assert_true(tkw_has(world, named("it"), Boss));

    const tkw_entity other = tkw_spawn(world);
    assert_ok(set_json(Hunter, NULL, "{'seen': 'it', 'prey': {'index': 2, 'generation': 1}}"));
    assert_same(its(Hunter).prey, other);
    assert_json(TKW_TYPE_OF(Hunter), &its(Hunter), NULL,
                "{'seen': 'it', 'prey': {'index': 2, 'generation': 1}}");
}

TEST(a_bad_edit_changes_nothing)
{
    load(ONE("'Route': {'path': [{'x': 1}]}"));
    const uint64_t hash = tkw_hash(world);
    assert_status(set_json(Route, "path[0]", "{'x': 9, 'y': 'high'}"), TKW_ERROR_DATA);
    assert_says("1:15: y: expected a number");
    assert_status(set_json(Route, "strat.x", "1"), TKW_ERROR_NAME);
    assert_says("did you mean 'start'?");
    static const char *const paths[] = {"path[1]", "path.x",   "bounds.x", "laps[",     "laps[-1]",
                                        "",        "title[0]", "laps[0]x", "guards[0]", "start."};
    for (size_t i = 0; i < LENGTH(paths); i++)
        assert_status(set_json(Route, paths[i], "1"), TKW_ERROR_NAME);
    assert_status(set_json(Hunter, "prey", "{'index': 9, 'generation': 1}"), TKW_ERROR_HANDLE);
    assert_status(tkw_set_json(world, NO_ENTITY, TKW_TYPE_OF(Mind), NULL, "{}", &failure),
                  TKW_ERROR_HANDLE);
    assert_status(tkw_set_json(world, named("it"), NULL, NULL, "{}", &failure), TKW_ERROR_ARGUMENT);
    assert_int_equal(tkw_hash(world), hash);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
