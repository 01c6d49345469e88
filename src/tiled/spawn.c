/* From a level's layers and objects to entities. */
#include "tiled/level.h"

typedef struct spawner {
    twt_level *level;
    tkw_world *world;
    tkw_entity root, *entities;
    tw_map objects; /* from an id to one of those */
    tkw_error core; /* what the world would have logged */
} spawner;

static bool succeeds(spawner *work, const twt_node *node, tkw_status status)
{
    if (!status) return true;
    return twt_fail(&work->level->files, node, status, "its entity could not be made: %s",
                    work->core.status ? work->core.message : tkw_status_name(status));
}

static const char *prefab_of(const spawner *work, const twt_thing *thing)
{
    const char *kind = thing->about.kind.text;
    return kind && tkw_prefab_role(work->world, kind) ? kind : NULL;
}

static const tkw_value *find_value(const tkw_value *values, size_t count, const tkw_type *type)
{
    for (size_t i = 0; i < count; i++)
        if (twt_is(values[i].type->name, type->name)) return &values[i];
    return NULL;
}

/* A prefab keeps its own scale, its own picture and its own obstacle. */
static bool build(spawner *work, const twt_thing *thing, tkw_entity entity)
{
    tkw_prefab_desc desc = {.inherits = prefab_of(work, thing)};
    tkw_value own[TKW_MAX_PREFAB_COMPONENTS];
    const size_t count =
        desc.inherits ? tkw_prefab_peek(work->world, desc.inherits, own, TW_LENGTH(own)) : 0;
    const tkw_value *placed = find_value(own, count, TKW_TYPE_OF(tkw_transform2d));
    tkw_transform2d transform =
        placed && placed->value ? *(const tkw_transform2d *)placed->value : tkw_at(0, 0);
    transform.x = thing->position.x;
    transform.y = thing->position.y;
    transform.rotation += thing->rotation;

    tkw_value *value = desc.values;
    *value++ = (tkw_value){TKW_TYPE_OF(tkw_transform2d), &transform};
    *value++ = (tkw_value){TKW_TYPE_OF(tkw_tiled_object), &thing->about};
    const bool has_picture = thing->about.shape != TKW_TILED_LAYER &&
                             find_value(own, count, TKW_TYPE_OF(tkw_render_target2d));
    if (thing->look.type && !has_picture) *value++ = thing->look;
    if (thing->obstacle.shapes.count && !find_value(own, count, TKW_TYPE_OF(tkw_obstacle2d)))
        *value = (tkw_value){TKW_TYPE_OF(tkw_obstacle2d), &thing->obstacle};
    return succeeds(work, thing->node, tkw_prefab_apply(work->world, entity, &desc));
}

/* A layer's name is its role. An object's is its entity's name, unless that is taken. */
static bool introduce(spawner *work, const twt_thing *thing, tkw_entity *entity)
{
    twt_files *files = &work->level->files;
    const bool is_layer = thing->about.shape == TKW_TILED_LAYER;
    const char *name = thing->about.name.text;
    tkw_status status =
        tkw_attach(work->world, *entity,
                   thing->parent == TWT_NONE ? work->root : work->entities[thing->parent]);
    if (!status && name && is_layer) status = tkw_set_role(work->world, *entity, name);
    if (!status && name && !is_layer && !tkw_named(work->world, name).index)
        status = tkw_set_name(work->world, *entity, name);
    if (!succeeds(work, thing->node, status)) return false;
    if (is_layer || !thing->about.id) return true;
    if (!tw_map_reserve(&work->objects, files->arena.allocator, 1)) return twt_fail_memory(files);
    tw_map_put(&work->objects, thing->about.id)->pointer = entity;
    return true;
}

/* Every entity has its handle and its name before any hook runs or any property refers to it. */
static void make_all(spawner *work)
{
    twt_level *level = work->level;
    twt_files *files = &level->files;
    const twt_thing *things = level->things.at;
    const size_t count = level->things.count;
    for (size_t i = 0; i < count && twt_is_ok(files); i++)
        introduce(work, &things[i], &work->entities[i]);
    for (size_t i = 0; i < count && twt_is_ok(files); i++)
        if (tkw_alive(work->world, work->entities[i]) && build(work, &things[i], work->entities[i]))
            twt_set_fields(files, work->entities[i], prefab_of(work, &things[i]),
                           things[i].properties, &work->objects);
    twt_set_fields(files, work->root, NULL, level->properties, &work->objects);
}

bool twt_spawn_things(twt_level *level, tkw_entity root)
{
    twt_files *files = &level->files;
    const size_t count = level->things.count;
    spawner work = {level, files->world, root, .entities = twt_take(files, count, sizeof root)};
    if (!work.entities) return false;
    tkw_error *outer = tkw_divert_errors(work.world, &work.core);
    const tkw_spawn_desc all = {.count = count, .entities = work.entities};
    const bool spawned = succeeds(&work, level->root, tkw_spawn_many(work.world, &all));
    if (spawned) make_all(&work);
    for (size_t i = count; spawned && !twt_is_ok(files) && i--;)
        if (tkw_alive(work.world, work.entities[i])) tkw_destroy(work.world, work.entities[i]);
    tkw_divert_errors(work.world, outer);
    tw_map_release(&work.objects, files->arena.allocator);
    return twt_is_ok(files);
}
