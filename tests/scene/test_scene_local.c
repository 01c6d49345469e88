/* Local state in scenes, dumps and single values. */
#include "scene/scenes.h"

typedef struct {
    int32_t level;
    tkw_entity focus;
} Zoom;
TKW_COMPONENT(Zoom, TKW_FIELDS(Zoom, level, focus), .local = true, .saved = true);

static void open_client(void)
{
    fresh_world();
    assert_ok(tkw_make_local(world, Scalars));
    assert_ok(tkw_make_local(world, Boss));
    assert_ok(tkw_register(world, Zoom));
}

static tkw_entity spawn_hud(const char *name)
{
    const tkw_entity hud = tkw_spawn_local(world);
    assert_ok(tkw_set_name(world, hud, name));
    assert_ok(tkw_add(world, hud, Mind));
    return hud;
}

/* Returns the status of the step. */
static tkw_status run_once(bool local, void (*update)(tkw_ctx *ctx))
{
    const tkw_system system = add_system(.local = local, .update = update);
    const tkw_status status = tkw_step(world, MS(1));
    assert_ok(tkw_system_remove(world, system));
    return status;
}

static char *dump_in_callback;

static void dump_now(tkw_ctx *ctx)
{
    (void)ctx;
    dump_in_callback = dumped(true);
}

TEST(a_scene_sets_local_values_and_a_client_dumps_as_a_server_does)
{
    load(SCENE("'prefabs': {'orc': {'components': {'Mind': {}}}}, 'entities': [{'name': 'it', "
               "'prefab': 'orc'}]"));
    char *server = dumped(true);
    open_client();
    spawn_hud("hud");
    load_more(SCENE("'prefabs': {'orc': {'components': {'Mind': {}, 'Scalars': {'i32': 7}}}},"
                    "'entities': [{'name': 'it', 'prefab': 'orc', 'tags': ['Boss']}]"));
    assert_int_equal(its(Scalars).i32, 7);
    char *client = dumped(true);
    assert_string_equal(client, server);
    for (int local = 0; local < 2; local++) {
        run_once(local, dump_now);
        assert_string_equal(dump_in_callback, server);
        free(dump_in_callback);
    }
    free(client);
    free(server);
}

TEST(a_dump_has_a_saved_type_without_its_local_entities)
{
    open_client();
    const tkw_entity others[] = {tkw_spawn_local(world), spawn_hud("hud")};
    load_more(ONE("'Zoom': {'level': 3}"));
    for (size_t i = 0; i < LENGTH(others); i++) {
        assert_ok(tkw_set(world, others[i], Zoom, {.level = 9}));
        its(Zoom).focus = others[i];
        char *text = dumped(false);
        assert_non_null(strstr(text, quoted("'Zoom': {'level': 3, 'focus': null}")));
        assert_null(strchr(text, '9'));
        free(text);
    }
}

TEST(a_local_name_neither_stops_a_scene_nor_serves_it)
{
    open_client();
    const tkw_entity hud = spawn_hud("it");
    assert_bad(ENTITIES("{'parent': 'it'}"), ACCESS, "'it' is a local entity");
    load_more(ONE("'Zoom': {}"));
    assert_false(tkw_is_local(named("it")));

    tkw_buffer text = {0};
    assert_ok(tkw_to_json(world, TKW_TYPE_OF(Zoom), &(Zoom){1, hud}, "focus", &text, &failure));
    assert_ok(tkw_set_json(world, named("it"), TKW_TYPE_OF(Zoom), "focus", text.bytes, &failure));
    assert_same(its(Zoom).focus, hud);
    tkw_buffer_free(&text);
}

static void try_loading(tkw_ctx *ctx)
{
    (void)ctx;
    seen.flag = !try_load(.text = quoted(ONE("")), .check_only = true);
    seen.status = try_load(.text = quoted(ONE("")));
}

TEST(a_local_callback_can_check_a_scene_but_not_load_it)
{
    open_client();
    assert_status(run_once(true, try_loading), TKW_ERROR_ACCESS);
    assert_true(seen.flag);
    assert_status(seen.status, TKW_ERROR_ACCESS);
    assert_says("a local callback cannot load one");
    assert_logged_once(TKW_ERROR_ACCESS, "tkw_scene_load");
    assert_count(0, .local_too = true);
}

static void try_editing(tkw_ctx *ctx)
{
    seen.status = tkw_set_json(ctx->world, named("it"), TKW_TYPE_OF(Scalars), "u8", "2", &failure);
}

TEST(a_shared_callback_cannot_edit_part_of_a_local_value)
{
    open_client();
    load_more(ONE("'Scalars': {'i32': 7}"));
    run_once(false, try_editing);
    assert_status(seen.status, TKW_ERROR_ACCESS);
    run_once(true, try_editing);
    assert_ok(seen.status);
    assert_int_equal(its(Scalars).i32, 7);
    assert_int_equal(its(Scalars).u8, 2);
}

int main(int argc, char **argv)
{
    return run_suite(argc, argv);
}
