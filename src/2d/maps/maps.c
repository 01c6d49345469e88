/* A world's maps, by name. */
#include "2d/maps/map.h"
#include "base/hash.h"

struct tw2_maps {
    tw2_resource resource;
    tw_map maps; /* from a name's hash */
    tkw_map_reader *reader;
    uint64_t last_tried; /* the hash of a name, so that a map's layers do not each try its file */
};

static void free_map(const tw2_maps *maps, tw2_map *map)
{
    if (!map) return;
    tw2_map_release(map, maps->resource.allocator);
    tw_free(maps->resource.allocator, map, sizeof *map);
}

static void release_maps(void *resource)
{
    tw2_maps *maps = resource;
    for (uint32_t i = 0; maps->maps.slots && i <= maps->maps.mask; i++)
        if (maps->maps.slots[i].key) free_map(maps, maps->maps.slots[i].pointer);
    tw_map_release(&maps->maps, maps->resource.allocator);
}

static const tw2_resource_kind maps_kind = {{.name = "tkw.Maps"}, sizeof(tw2_maps), release_maps};

tw2_maps *tw2_maps_find(tkw_world *world)
{
    return tw2_resource_find(world, &maps_kind);
}

tw2_maps *tw2_maps_need(tkw_world *world, tkw_error *error)
{
    return tw2_resource_need(world, &maps_kind, error);
}

/* An empty map, for which the table has room. NULL if memory runs out. */
static tw2_map *new_map(tw2_maps *maps)
{
    const tkw_allocator *allocator = maps->resource.allocator;
    return tw_map_reserve(&maps->maps, allocator, 1) ? tw_alloc_zeroed(allocator, sizeof(tw2_map))
                                                     : NULL;
}

static void put_map(tw2_maps *maps, const char *name, tw2_map *map)
{
    tw_slot *slot = tw_map_put(&maps->maps, tw_hash_name(name));
    free_map(maps, slot->pointer);
    slot->pointer = map;
}

tkw_status tkw_map_add(tkw_world *world, const tkw_map_desc *desc, tkw_error *error)
{
    static const char call[] = "tkw_map_add";
    if (tw2_refuse_in_batch(world, call, error)) return TKW_ERROR_BUSY;
    if (!desc || !desc->name || !*desc->name)
        return tw2_fail(world, error, TKW_ERROR_ARGUMENT, "%s: give a .name", call);
    tw2_maps *maps = tw2_maps_need(world, error);
    if (!maps) return TKW_ERROR_MEMORY;
    tw2_map *map = new_map(maps);
    if (!map) return tw2_fail_memory(world, error, call);
    tw2_map_build(world, map, desc);
    const tkw_status status = tw2_pass_on(world, error, &map->failure);
    if (status)
        free_map(maps, map);
    else
        put_map(maps, desc->name, map);
    return status;
}

tkw_status tkw_map_set_reader(tkw_world *world, tkw_map_reader *reader)
{
    if (tkw_refuse_in_batch(world, "tkw_map_set_reader")) return TKW_ERROR_BUSY;
    tw2_maps *maps = tw2_maps_need(world, NULL);
    if (maps) maps->reader = reader;
    return maps ? TKW_OK : TKW_ERROR_MEMORY;
}

/* A failure is kept in the map's place, so that each step does not read the file again. */
static TW_COLD const tw2_map *read_map(tw2_maps *maps, const char *name, tkw_error *error)
{
    tkw_world *world = maps->resource.world;
    if (tw2_refuse_in_batch(world, "the first use of a map's file", error)) return NULL;
    tkw_error failure = {0};
    if (maps->reader) maps->reader(world, name, &failure);
    const tw2_map *read = tw_map_get(&maps->maps, tw_hash_name(name));
    if (read && !read->failure.status) return read;
    if (!failure.status)
        tw2_say(world, &failure, TKW_ERROR_NAME,
                "there is no map \"%s\"; add it with tkw_map_add, or for a file call tkw_tiled_add",
                name);
    tw2_map *note = failure.status == TKW_ERROR_MEMORY ? NULL : new_map(maps);
    if (note) {
        note->failure = failure;
        put_map(maps, name, note);
    }
    tw2_pass_on(world, error, &failure);
    return NULL;
}

const tw2_map *tw2_find_map(tw2_maps *maps, const char *name, tkw_error *error)
{
    if (!maps || !name || !*name) return NULL;
    const tw2_map *map = tw_map_get(&maps->maps, tw_hash_name(name));
    if (map && !map->failure.status) return map;
    return map && !error ? NULL : read_map(maps, name, error);
}

void tw2_try_map(tw2_maps *maps, const char *name)
{
    if (!maps || !maps->reader || !name || !*name) return;
    const uint64_t key = tw_hash_name(name);
    if (key == maps->last_tried || tw_map_get(&maps->maps, key)) return;
    maps->last_tried = key;
    maps->reader(maps->resource.world, name, &(tkw_error){0});
}
