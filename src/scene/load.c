/* tkw_scene_load: the file, the version, and the two passes. */
#include <errno.h>
#include <tickwork/scene.h>

#include "scene/declare.h"
#include "scene/loader.h"

/* This comes before any other key is judged, since a newer version may have more of them. */
static bool check_version(tws_reader *reader)
{
    static const char *const keys[] = {"tickwork", "types",   "prefabs", "entities", "lists",
                                       "pairs",    "actions", "$schema", NULL};
    const twj_place *root = &reader->root, place = twj_member(root, "tickwork");
    if (!place.json) {
        tw_guess guess = {.written = "tickwork"};
        for (twj_place member = {.outer = root}; json_is_object(root->json) && twj_next(&member);)
            tw_consider(&guess, member.key);
        if (guess.nearest && !tws_expect_keys(reader, root, "a scene", keys)) return false;
        return tws_fail(reader, root, TKW_ERROR_DATA,
                        "this is not a scene, which is an object with \"tickwork\": %d",
                        TWS_VERSION);
    }
    uint32_t version;
    if (!tws_read_scalar(reader, &place, &(tkw_field){.kind = TKW_KIND_U32}, &version))
        return false;
    if (!version) return tws_fail_kind(reader, &place, "the format's version, from 1");
    if (version > TWS_VERSION)
        return tws_fail(
            reader, &place, TKW_ERROR_VERSION,
            "the scene is of version %u, and this program reads up to %d; use a newer one",
            (unsigned)version, TWS_VERSION);
    return tws_expect_keys(reader, root, "a scene", keys);
}

static bool parse(tws_reader *reader)
{
    return tws_check_counts(reader) && tws_parse(reader);
}

static bool check_prefabs(tws_loader *loader)
{
    const uint64_t spent = loader->reader.spent;
    if (!tws_read_prefabs(loader)) return false;
    if (!loader->prefabs_have_paths) return true;
    loader->reader.spent = spent;
    return tws_need_tree(loader) && tws_read_prefabs(loader);
}

static bool check(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    loader->prefab_list = twj_member(&reader->root, "prefabs");
    loader->entity_list = twj_member(&reader->root, "entities");
    if (!(reader->names = json_object()) || !(reader->ids = json_object()) ||
        !(loader->prefab_names = json_object()) || !(loader->groups = json_object()) ||
        !(loader->roles = json_object()) || !(loader->node_table = json_object()) ||
        !(loader->world_outlines = json_object()))
        return tws_fail_memory(reader);
    return check_version(reader) && tws_index_types(reader) && tws_read_types(reader) &&
           tws_index_entities(loader) && check_prefabs(loader) && tws_check_entities(loader) &&
           tws_check_instance_pairs(loader) && tws_order_entities(loader) &&
           tws_read_pairs(loader) && tws_read_lists(loader) && tws_read_world_actions(loader);
}

/* Every entity has its handle before any value is read, so a reference may point forwards. */
static bool build(tws_loader *loader)
{
    tws_reader *reader = &loader->reader;
    if (!tws_register_types(reader)) return false;
    const tkw_spawn_desc spawn = {.count = loader->entity_count,
                                  .entities = reader->handles =
                                      tws_keep(reader, loader->entity_count, sizeof(tkw_entity))};
    if (!spawn.entities || !tws_check(reader, &reader->root, tkw_spawn_many(reader->world, &spawn)))
        return false;

    const size_t mark = tkw_prefabs_mark(reader->world);
    reader->spent = 0;
    if (tws_read_prefabs(loader) && tws_name_entities(loader) && tws_build_entities(loader) &&
        tws_read_pairs(loader) && tws_read_lists(loader) && tws_read_world_actions(loader)) {
        tkw_prefabs_keep(reader->world);
        return true;
    }
    tws_release_dependents(loader);
    for (size_t i = spawn.count; i--;)
        if (tkw_alive(reader->world, spawn.entities[i]))
            tkw_destroy(reader->world, spawn.entities[i]);
    tkw_prefabs_revert(reader->world, mark);
    return false;
}

static void load_text(tws_call *call, const tkw_scene_desc *desc, const void *text, size_t size)
{
    const tkw_allocator *allocator = tkw_world_allocator(call->world);
    tws_loader *loader = allocator->alloc(sizeof *loader, _Alignof(tws_loader), allocator->user);
    if (!loader) {
        tws_fail_call(call, TKW_ERROR_MEMORY, "tkw_scene_load: out of memory");
        return;
    }
    memset(loader, 0, sizeof *loader);
    loader->replace_prefabs = desc->replace_prefabs;
    const bool opened = tws_open_reader(&loader->reader, call, desc->path, text, size);
    loader->reader.loader = loader;
    if (opened && parse(&loader->reader) && check(loader) && (desc->check_only || build(loader)) &&
        desc->size)
        *desc->size =
            (tkw_scene_size){loader->expanded_count, json_object_size(loader->prefab_list.json)};
    if (desc->first && !call->error.status)
        *desc->first = loader->entity_count && !desc->check_only ? loader->reader.handles[0]
                                                                 : (tkw_entity){0, 0};
    json_decref(loader->prefab_names);
    json_decref(loader->groups);
    json_decref(loader->roles);
    json_decref(loader->node_table);
    json_decref(loader->world_outlines);
    tws_close_reader(&loader->reader);
    allocator->free(loader, sizeof *loader, allocator->user);
}

static void load_file(tws_call *call, const tkw_scene_desc *desc)
{
    const tkw_allocator *allocator = tkw_world_allocator(call->world);
    tkw_file file;
    const int cause = tkw_file_read(desc->path, TWS_MOST_TEXT, allocator, &file);
    if (cause == EFBIG) {
        tws_fail_call(call, TKW_ERROR_LIMIT, "%.500s: it is larger than %d MiB; split the scene",
                      desc->path, TWS_MOST_TEXT >> 20);
    } else if (cause) {
        tws_fail_call(call, cause == ENOMEM ? TKW_ERROR_MEMORY : TKW_ERROR_FILE,
                      "%.500s: cannot read it: %s", desc->path, strerror(cause));
    } else {
        load_text(call, desc, file.bytes, file.size);
        allocator->free(file.bytes, file.room, allocator->user);
    }
}

tkw_status tkw_scene_load(tkw_world *world, const tkw_scene_desc *desc, tkw_error *error)
{
    tws_call call;
    if (!tws_begin_call(&call, world, "tkw_scene_load")) return tws_end_call(&call, error);
    if (!desc || (!desc->path && !desc->text))
        tws_fail_call(&call, TKW_ERROR_ARGUMENT, "tkw_scene_load: give it a .path or .text");
    else if (!desc->check_only && tkw_refuse_if_local(world, "tkw_scene_load"))
        tws_fail_call(&call, TKW_ERROR_ACCESS,
                      "tkw_scene_load: a scene's entities are shared, so a local callback cannot "
                      "load one; load it from tkw_after_step, or spawn a prefab");
    else if (desc->text)
        load_text(&call, desc, desc->text, desc->length ? desc->length : strlen(desc->text));
    else
        load_file(&call, desc);
    return tws_end_call(&call, error);
}
