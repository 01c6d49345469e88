/* Any bytes as a scene. A check agrees with a load, a refusal changes nothing and says where, and
 * what does load has a dump that loads and dumps the same again. Input that begins with
 * "@" is an edit instead: a field's path, a line end, and JSON. */
#include <string.h>
#include <tickwork/scene.h>

#include "../tests/scene/types.h"
#include "support/fuzz.h"

/* A few lines can rightly ask for millions of entities, which would only slow the search. */
enum { MOST_ENTITIES = 2000 };

static void forbid_log(tkw_status status, const char *message, void *user)
{
    (void)user;
    fprintf(stderr, "%s\n", message);
    FUZZ_CHECK(status == TKW_OK);
}

static tkw_world *open_world(void)
{
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.log = forbid_log});
    FUZZ_CHECK(world && register_scene_types(world));
    return world;
}

/* It frees `copy`. */
static void check_dump_loads_into(tkw_world *copy, tkw_world *world, bool declare_types)
{
    tkw_buffer first = {0}, second = {0};
    tkw_dump_desc desc = {.buffer = &first, .prefabs = true, .declare_types = declare_types};
    tkw_scene_dump(world, &desc, NULL);
    tkw_scene_load(copy, &(tkw_scene_desc){.text = first.bytes}, NULL);
    desc.buffer = &second;
    tkw_scene_dump(copy, &desc, NULL);
    FUZZ_CHECK(strcmp(first.bytes, second.bytes) == 0);
    tkw_buffer_free(&first);
    tkw_buffer_free(&second);
    tkw_world_free(copy);
}

static void check_round_trip(tkw_world *world)
{
    tkw_world *copy = open_world();
    check_dump_loads_into(copy, world,
                          tkw_world_types(world, NULL, 0) > tkw_world_types(copy, NULL, 0));
    check_dump_loads_into(tkw_world_new(&(tkw_world_desc){.log = forbid_log}), world, true);
}

static void try_edit(tkw_world *world, const uint8_t *data, size_t size)
{
    char path[4096];
    snprintf(path, sizeof path, "%.*s", (int)(size < sizeof path ? size : sizeof path),
             (const char *)data);
    char *json = path + strcspn(path, "\n");
    if (*json) *json++ = 0;
    const tkw_entity entity = tkw_spawn(world);
    tkw_set(world, entity, Route, {.path = {.items = (Point[2]){{0}}, .count = 2}});

    const uint64_t hash = tkw_hash(world);
    tkw_error error;
    if (tkw_set_json(world, entity, TKW_TYPE_OF(Route), *path ? path : NULL, json, &error))
        FUZZ_CHECK(tkw_hash(world) == hash && error.message[0]);
    else
        check_round_trip(world);
}

static void try_scene(tkw_world *world, const uint8_t *data, size_t size)
{
    const uint64_t hash = tkw_hash(world);
    const size_t type_count = tkw_world_types(world, NULL, 0);
    tkw_scene_size promised;
    tkw_scene_desc desc = {.text = size ? data : (const void *)"",
                           .length = size,
                           .check_only = true,
                           .size = &promised};
    tkw_error error;
    const tkw_status status = tkw_scene_load(world, &desc, &error);
    FUZZ_CHECK(tkw_hash(world) == hash && !tkw_world_prefabs(world, NULL, 0));
    FUZZ_CHECK(tkw_world_types(world, NULL, 0) == type_count);
    /* A save has no line to blame. */
    if (size >= sizeof TKW_SAVE_MAGIC && !memcmp(data, TKW_SAVE_MAGIC, strlen(TKW_SAVE_MAGIC)))
        FUZZ_CHECK(status && strstr(error.message, "it is a save"));
    else
        FUZZ_CHECK(!status || (error.line > 0 && error.column > 0 && error.message[0]));

    if (!status && promised.entities <= MOST_ENTITIES) {
        desc.check_only = false;
        tkw_scene_load(world, &desc, NULL);
        FUZZ_CHECK(tkw_count(world, &(tkw_query){.disabled_too = true}) == promised.entities);
        check_round_trip(world);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tkw_world *world = open_world();
    if (size && data[0] == '@')
        try_edit(world, data + 1, size - 1);
    else
        try_scene(world, data, size);
    tkw_world_free(world);
    return 0;
}
