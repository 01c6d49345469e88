/* Maps from Tiled. This is the only file that differs in a build without tickwork-tiled. */
#include <string.h>

#include "command.h"

static bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Tiled and scenes both use ".json", and a pipe has no name, so the text decides for those. */
bool is_map(const char *path, const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    if (ends_with(path, ".tmx") || ends_with(path, ".tmj")) return true;
    if (strncmp(text, mark, strlen(mark)) == 0) text += strlen(mark);
    return text[strspn(text, " \t\r\n")] == '<' ||
           (strstr(text, "\"tilewidth\"") && !strstr(text, "\"tickwork\""));
}

#ifdef COMMAND_HAS_TILED
#include <tickwork/tiled.h>

bool maps_add(tkw_world *world)
{
    return !tkw_tiled_add(world);
}

bool map_find(tkw_world *world, tkw_entity *entity, tkw_bounds *bounds)
{
    *entity = (tkw_entity){0, 0};
    for (tkw_iter it = tkw_iterate(world, &(tkw_query){.all = TKW_TYPES(tkw_tiled_map)});
         tkw_next(&it);)
        if (!entity->index || it.entity.index < entity->index) *entity = it.entity;
    const tkw_tiled_map *map = tkw_peek(world, *entity, tkw_tiled_map);
    if (map) *bounds = (tkw_bounds){map->low, map->high};
    return map != NULL;
}

/* A map has no camera, so it gets one that shows all of it in the default view. */
static bool add_camera(tkw_world *world, tkw_tiled_map map)
{
    const float across = 1280 / (map.high.x - map.low.x), down = 720 / (map.high.y - map.low.y);
    const float zoom = across < down ? across : down;
    const tkw_entity camera = tkw_spawn(world);
    return !tkw_set(world, camera, tkw_transform2d,
                    tkw_at((map.low.x + map.high.x) / 2, (map.low.y + map.high.y) / 2)) &&
           !tkw_set(world, camera, tkw_camera2d, {zoom < 8 ? zoom : 8, map.background});
}

bool map_load(const session *run, const void *text, size_t size)
{
    const char *path = run->options->file;
    const tkw_tiled_desc desc = {path + folder_length(path), text, size};
    tkw_error error;
    const tkw_entity level = tkw_tiled_load(run->world, &desc, &error);
    if (!level.index) return complain("%s", error.message);
    return run->options->verb != RUN ||
           add_camera(run->world, *tkw_peek(run->world, level, tkw_tiled_map));
}

#else

bool maps_add(tkw_world *world)
{
    return !tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_MAPS});
}

bool map_find(tkw_world *world, tkw_entity *entity, tkw_bounds *bounds)
{
    (void)world, (void)entity, (void)bounds;
    return false;
}

bool map_load(const session *run, const void *text, size_t size)
{
    (void)text, (void)size;
    return complain("%s: this copy was built without tickwork-tiled, so it cannot read a map; "
                    "install expat, zlib, zstd and libsodium, and build it again",
                    run->options->file);
}

#endif
