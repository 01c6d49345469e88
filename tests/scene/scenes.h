/* Loading and dumping in tests. Scenes are written here with ' for ", and ` for '. */
#ifndef SCENE_SCENES_H
#define SCENE_SCENES_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tickwork/scene.h>

#include "scene/types.h"
#include "support/fixture.h"

#define SCENE(keys) "{'tickwork': 1, " keys "}"
#define ENTITIES(list) SCENE("'entities': [" list "]")
#define ONE(components) ENTITIES("{'name': 'it', 'components': {" components "}}")
#define V1_SCENE TESTS_DIR "/formats/scene_v1.json"

static tkw_error failure;

/* It holds until the next call. */
static inline const char *quoted(const char *text)
{
    static char json[4096];
    assert_true(strlen(text) < sizeof json);
    size_t at = 0;
    for (; text[at]; at++)
        json[at] = (char)(text[at] == '\'' ? '"' : text[at] == '`' ? '\'' : text[at]);
    json[at] = 0;
    return json;
}

static inline void fresh_world(void)
{
    reopen_world();
    assert_true(register_scene_types(world));
}

#define try_load(...) tkw_scene_load(world, &(tkw_scene_desc){__VA_ARGS__}, &failure)

static inline void load_more(const char *scene)
{
    if (try_load(.text = quoted(scene))) fail_msg("%s", failure.message);
}

static inline void load(const char *scene)
{
    fresh_world();
    load_more(scene);
}

static inline tkw_entity named(const char *name)
{
    assert_true(tkw_alive(world, tkw_named(world, name)));
    return tkw_named(world, name);
}

#define its(T) value_of(named("it"), T)

static inline void assert_says(const char *words)
{
    if (!strstr(failure.message, quoted(words)))
        fail_msg("%s\nlacks: %s", failure.message, quoted(words));
}

/* Checking and loading both say so, and neither changes the world. */
static inline void assert_bad_json(const char *json, tkw_status status, const char *words)
{
    const uint64_t hash = tkw_hash(world);
    const size_t prefabs = tkw_world_prefabs(world, NULL, 0);
    for (int check_only = 0; check_only < 2; check_only++) {
        const tkw_status got = try_load(.path = "a.json", .text = json, .check_only = check_only);
        if (got != status) fail_msg("%.200s\n%s: %s", json, tkw_status_name(got), failure.message);
        assert_int_equal(tkw_hash(world), hash);
        assert_int_equal(tkw_world_prefabs(world, NULL, 0), prefabs);
    }
    assert_says(words);
}

#define assert_bad(scene, status, words) assert_bad_json(quoted(scene), TKW_ERROR_##status, words)

/* The caller frees it. */
static inline char *dumped(bool prefabs)
{
    tkw_buffer text = {0};
    if (tkw_scene_dump(world, &(tkw_dump_desc){.buffer = &text, .prefabs = prefabs}, &failure))
        fail_msg("%s", failure.message);
    char *copy = malloc(text.size + 1);
    if (copy) memcpy(copy, text.bytes, text.size + 1);
    tkw_buffer_free(&text);
    return copy;
}

/* Replaces the world with what its dump loads as, which must dump the same. */
static inline void reload(void)
{
    char *first = dumped(true);
    fresh_world();
    if (try_load(.text = first)) fail_msg("%s", failure.message);
    char *second = dumped(true);
    assert_string_equal(first, second);
    free(first);
    free(second);
}

#endif
