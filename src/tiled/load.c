/* The three ways in which a level is loaded: by a call, by a component, and for a save. */
#include "tiled/level.h"

static bool read_and_add(twt_level *level, tkw_world *world, const char *name, const twj_span *text)
{
    return twt_read_level(level, world, name, text) &&
           !tkw_map_add(world, &level->map, &level->files.error);
}

static void finish(twt_level *level, tkw_error *error)
{
    const tkw_error *failure = &level->files.error;
    if (error)
        *error = *failure;
    else if (failure->status)
        tkw_report(level->files.world, failure->status, failure->message);
    twt_close_level(level);
}

static tkw_status read_for_save(tkw_world *world, const char *name, tkw_error *error)
{
    twt_level level;
    read_and_add(&level, world, name, NULL);
    finish(&level, error);
    return level.files.error.status;
}

/* An object's prefab can name a map, and so lead back to the map that it is in. */
static bool is_inside_itself(tkw_world *world, tkw_entity entity, const char *path)
{
    while ((entity = tkw_parent(world, entity)).index) {
        const tkw_tiled_map *outer = tkw_peek(world, entity, tkw_tiled_map);
        if (outer && twt_is(outer->path.text, path)) return true;
    }
    return false;
}

static bool fill_in(twt_level *level, tkw_tiled_map *map)
{
    map->spawned = true;
    map->low = level->about.low;
    map->high = level->about.high;
    map->background = level->about.background;
    return !tkw_string_set(level->files.world, &map->properties, level->about.properties.text) ||
           twt_fail_memory(&level->files);
}

static void load_named(tkw_ctx *ctx, tkw_entity entity, void *value)
{
    tkw_tiled_map *map = value;
    if (map->spawned || !map->path.length) return;
    twt_level level;
    if (read_and_add(&level, ctx->world, map->path.text, NULL) &&
        (!is_inside_itself(ctx->world, entity, map->path.text) ||
         twt_fail(&level.files, NULL, TKW_ERROR_DATA, "an object's prefab loads this map again")) &&
        fill_in(&level, map))
        twt_spawn_things(&level, entity);
    finish(&level, NULL);
}

static const tkw_type tkw_type_of_tkw_tiled_shape = {
    .name = "tkw.TiledShape",
    .size = sizeof(tkw_tiled_shape),
    .align = _Alignof(tkw_tiled_shape),
    .constants = (const tkw_constant[]){{"layer", TKW_TILED_LAYER},
                                        {"rectangle", TKW_TILED_RECTANGLE},
                                        {"ellipse", TKW_TILED_ELLIPSE},
                                        {"capsule", TKW_TILED_CAPSULE},
                                        {"point", TKW_TILED_POINT},
                                        {"polygon", TKW_TILED_POLYGON},
                                        {"polyline", TKW_TILED_POLYLINE},
                                        {"tile", TKW_TILED_TILE},
                                        {"text", TKW_TILED_TEXT},
                                        {NULL, 0}},
};

TKW_COMPONENT(tkw_tiled_map, .name = "tkw.TiledMap", .init = load_named,
              TKW_FIELDS(tkw_tiled_map, TKW_STRING(path), spawned, TKW_STRUCT(low, tkw_point),
                         TKW_STRUCT(high, tkw_point), TKW_STRUCT(background, tkw_colour),
                         TKW_STRING(properties)));

TKW_COMPONENT(tkw_tiled_object, .name = "tkw.TiledObject",
              TKW_FIELDS(tkw_tiled_object, id, TKW_ENUM(shape, tkw_tiled_shape), TKW_STRING(name),
                         TKW_STRING(kind), width, height, TKW_GROWABLE_STRUCT(points, tkw_point),
                         TKW_STRING(properties)));

tkw_status tkw_tiled_add(tkw_world *world)
{
    tkw_status status = tkw_refuse_in_batch(world, "tkw_tiled_add");
    if (!status && !tkw_system_find(world, "tkw.Maps2D").id)
        status = tkw_2d_add(world, &(tkw_2d_desc){.systems = TKW_2D_MAPS});
    if (!status) status = tkw_register(world, tkw_tiled_map);
    if (!status) status = tkw_register(world, tkw_tiled_object);
    return status ? status : tkw_map_set_reader(world, read_for_save);
}

static bool may_load(twt_files *files, const tkw_tiled_desc *desc)
{
    tkw_world *world = files->world;
    tkw_error refusal = {0};
    tkw_error *outer = tkw_divert_errors(world, &refusal);
    tkw_status status = tkw_refuse_in_batch(world, files->name);
    if (!status) status = tkw_refuse_if_local(world, files->name);
    tkw_divert_errors(world, outer);
    if (status) return twt_fail(files, NULL, status, "refused in a batch and in a local callback");
    if (!desc || !desc->path || !*desc->path)
        return twt_fail(files, NULL, TKW_ERROR_ARGUMENT, "give a .path");
    return tkw_system_find(world, "tkw.Maps2D").id && tkw_type_find(world, "tkw.TiledMap")
               ? true
               : twt_fail(files, NULL, TKW_ERROR_MISSING, "call tkw_tiled_add first");
}

static tkw_entity spawn_level(twt_level *level)
{
    tkw_world *world = level->files.world;
    tkw_error core = {0};
    tkw_error *outer = tkw_divert_errors(world, &core);
    const tkw_entity root = tkw_spawn(world);
    const bool made = root.index && !tkw_add(world, root, tkw_transform2d) &&
                      !tkw_set_value(world, root, TKW_TYPE_OF(tkw_tiled_map), &level->about);
    tkw_divert_errors(world, outer);
    if (made ? twt_spawn_things(level, root) : twt_fail_memory(&level->files)) return root;
    if (tkw_alive(world, root)) tkw_destroy(world, root);
    return (tkw_entity){0, 0};
}

tkw_entity tkw_tiled_load(tkw_world *world, const tkw_tiled_desc *desc, tkw_error *error)
{
    twt_level level = {.files = {.world = world, .name = "tkw_tiled_load"}};
    tkw_entity root = {0, 0};
    if (may_load(&level.files, desc)) {
        const twj_span text = {desc->text,
                               desc->length || !desc->text ? desc->length : strlen(desc->text)};
        if (read_and_add(&level, world, desc->path, desc->text ? &text : NULL))
            root = spawn_level(&level);
    }
    finish(&level, error);
    return root;
}
