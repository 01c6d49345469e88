/* Any bytes as a map from Tiled, in either format. Form feeds divide them into the map and the
 * files "a" and "b", which it can name as a tileset and a template. A refusal says why and leaves
 * no entity. What loads can be stepped and drawn, and its save opens in another world. */
#define _XOPEN_SOURCE 700
#include <string.h>
#include <tickwork/tiled.h>
#include <unistd.h>

#include "support/fuzz.h"

typedef struct Treasure {
    int32_t gold, loot[2];
    tkw_entity key;
    tkw_colour shine;
    tkw_time reset;
    tkw_string label;
} Treasure;
TKW_COMPONENT(Treasure, TKW_FIELDS(Treasure, gold, loot, key, TKW_STRUCT(shine, tkw_colour),
                                   TKW_TIME(reset), TKW_STRING(label)));

static char folder[] = "/tmp/tickwork-fuzz-XXXXXX";

static const char *path_of(int file)
{
    static char path[sizeof folder + 2];
    snprintf(path, sizeof path, "%s/%c", folder, "mab"[file]);
    return path;
}

static void remove_folder(void)
{
    for (int file = 0; file < 3; file++)
        unlink(path_of(file));
    rmdir(folder);
}

static void write_files(const uint8_t *data, size_t size)
{
    static bool has_folder;
    if (!has_folder) FUZZ_CHECK(mkdtemp(folder) && !atexit(remove_folder));
    has_folder = true;
    for (int file = 0; file < 3; file++) {
        const uint8_t *end = size ? memchr(data, '\f', size) : NULL;
        const size_t length = end ? (size_t)(end - data) : size;
        unlink(path_of(file)); /* some file systems flush one that is written over */
        FILE *out = fopen(path_of(file), "wb");
        FUZZ_CHECK(out && (!length || fwrite(data, 1, length, out) == length) && !fclose(out));
        size -= length + (end != NULL);
        if (end) data = end + 1;
    }
}

/* An image that is not there is logged. */
static void ignore_log(tkw_status status, const char *message, void *user)
{
    (void)status, (void)message, (void)user;
}

static tkw_world *open_world(void)
{
    static const uint8_t pixels[4 * 41 * 21] = {255, 0, 255, 255};
    tkw_world *world = tkw_world_new(&(tkw_world_desc){.log = ignore_log});
    FUZZ_CHECK(world && !tkw_2d_add(world, NULL) && !tkw_tiled_add(world) &&
               !tkw_assets_folder(world, folder));
    FUZZ_CHECK(!tkw_image_add(
        world, &(tkw_image_desc){"tiles.png", .pixels = pixels, 41, .height = 21}, NULL));
    FUZZ_CHECK(!tkw_prefab_add(world, &(tkw_prefab_desc){"Chest", .values = {TKW_JUST(Treasure)}}));
    return world;
}

static size_t count_quads(tkw_world *world)
{
    const tkw_draw_list *list = tkw_render(world, &(tkw_render_desc){.width = 64, .height = 64});
    return list ? list->quad_count : 0;
}

static void use_level(tkw_world *world)
{
    tkw_step(world, TKW_SECOND / 10);
    tkw_buffer save = {0};
    tkw_world *other = open_world();
    FUZZ_CHECK(!tkw_save_with(world, &(tkw_save_desc){.buffer = &save}, NULL));
    FUZZ_CHECK(
        !tkw_load_with(other, &(tkw_load_desc){.bytes = save.bytes, .size = save.size}, NULL));
    FUZZ_CHECK(tkw_hash(other) == tkw_hash(world) && count_quads(other) == count_quads(world));
    tkw_buffer_free(&save);
    tkw_world_free(other);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    write_files(data, size);
    tkw_world *world = open_world();
    tkw_error error;
    if (tkw_tiled_load(world, &(tkw_tiled_desc){.path = "m"}, &error).index)
        use_level(world);
    else
        FUZZ_CHECK(error.status && error.message[0] &&
                   !tkw_count(world, &(tkw_query){.disabled_too = true}));
    tkw_world_free(world);
    return 0;
}
