/* Writing a world as a scene. */
#include <errno.h>
#include <stdlib.h>

#include "base/arena.h"
#include "scene/field.h"
#include "scene/format.h"
#include "scene/writer.h"

typedef struct dumper {
    tws_writer writer;
    tkw_world *world;
    tw_arena arena;
    bool with_prefabs;
    tkw_entity *entities; /* in the order of the file */
    size_t entity_count;
    uint32_t *positions; /* in that order, by entity index */
    tws_listing listing;

    /* Of one entity or prefab. */
    const tkw_type **types;
    const char **names;
    tkw_value *values;
} dumper;

static void *take(dumper *dump, size_t count, size_t size)
{
    void *block = count < SIZE_MAX / size ? tw_arena_take(&dump->arena, count * size) : NULL;
    if (block) return memset(block, 0, count * size);
    tws_fail_call(dump->writer.call, TKW_ERROR_MEMORY, "%s: out of memory", dump->writer.source);
    return NULL;
}

static bool is_dumped(const dumper *dump, const tkw_type *type)
{
    return type->saved || !tkw_type_is_local(dump->world, type);
}

/* tkw_next, past the local entities, which a query matches in a local callback. */
static bool next_shared(tkw_iter *iter)
{
    while (tkw_next(iter))
        if (!tkw_is_local(iter->entity)) return true;
    return false;
}

/* Trees in the order of their roots' handles, each depth first. Settling changes neither, and
 * loading such a file gives the same order again. */
static bool list_entities(dumper *dump)
{
    static const tkw_query everything = {.disabled_too = true};
    size_t end = 0, count = 0;
    for (tkw_iter it = tkw_iterate(dump->world, &everything); next_shared(&it); count++)
        end = TW_MAX(end, (size_t)it.entity.index + 1);
    if (count > TWS_MOST_ENTITIES)
        return tws_fail_call(dump->writer.call, TKW_ERROR_LIMIT,
                             "%s: a scene can have %d entities; use a save instead",
                             dump->writer.source, TWS_MOST_ENTITIES);
    tkw_entity *roots = take(dump, end, sizeof *roots);
    dump->entities = take(dump, count, sizeof *dump->entities);
    dump->writer.ids = take(dump, end, sizeof *dump->writer.ids);
    dump->positions = take(dump, end, sizeof *dump->positions);
    if (!roots || !dump->entities || !dump->positions || !dump->writer.ids) return false;

    for (tkw_iter it = tkw_iterate(dump->world, &everything); next_shared(&it);)
        if (!tkw_parent(dump->world, it.entity).index) roots[it.entity.index] = it.entity;
    for (size_t i = 0; i < end; i++) {
        if (!roots[i].index) continue;
        dump->entities[dump->entity_count++] = roots[i];
        if (!tkw_child_count(dump->world, roots[i])) continue;
        for (tkw_iter it = tkw_descendants(dump->world, roots[i]); tkw_next(&it);)
            dump->entities[dump->entity_count++] = it.entity;
    }
    for (size_t i = 0; i < dump->entity_count; i++)
        dump->positions[dump->entities[i].index] = (uint32_t)i;
    return true;
}

static void write_names(tws_writer *writer, const char *key, const char *const *names, size_t count)
{
    if (!count) return;
    tws_write_key(writer, key);
    tws_open(writer, '[', TWS_ONE_LINE);
    for (size_t i = 0; i < count; i++) {
        tws_begin_item(writer);
        tws_write_name(writer, names[i]);
    }
    tws_close(writer, ']');
}

/* The first `count` of dump->values. */
static void write_components_and_tags(dumper *dump, size_t count)
{
    tws_writer *writer = &dump->writer;
    size_t components = 0, tags = 0;
    for (const tkw_value *value = dump->values; value < dump->values + count; value++) {
        if (tkw_group_name(value->type) || value->type->relation || !is_dumped(dump, value->type))
            continue;
        const char *name = tws_short_name(dump->world, value->type);
        if (!value->type->size) {
            dump->names[tags++] = name;
            continue;
        }
        if (!components++) {
            tws_write_key(writer, "components");
            tws_open(writer, '{', TWS_LINE_EACH);
        }
        tws_write_key(writer, name);
        tws_write_value(writer, value->type, value->value);
    }
    if (components) tws_close(writer, '}');
    write_names(writer, "tags", dump->names, tags);
}

static void write_tie(tws_writer *writer, const char *key, tkw_entity other)
{
    if (!other.index) return;
    tws_write_key(writer, key);
    tws_write_entity(writer, other);
}

static void write_heading(dumper *dump, tkw_entity entity)
{
    tws_writer *writer = &dump->writer;
    if (tkw_name(dump->world, entity) || writer->ids[entity.index])
        write_tie(writer, writer->ids[entity.index] ? "id" : "name", entity);
    if (tkw_role(dump->world, entity)) {
        tws_write_key(writer, "role");
        tws_write_name(writer, tkw_role(dump->world, entity));
    }
    write_tie(writer, "parent", tkw_parent(dump->world, entity));
    write_tie(writer, "owner", tkw_owner(dump->world, entity));
    write_tie(writer, "team", tkw_team(dump->world, entity));
    if (tkw_enabled(dump->world, entity)) return;
    tws_write_key(writer, "disabled");
    tws_write_plain(writer, "true");
}

static void write_entity(dumper *dump, tkw_entity entity)
{
    tws_writer *writer = &dump->writer;
    const size_t count = tkw_types_of(dump->world, entity, dump->types, TKW_MAX_PREFAB_COMPONENTS);
    if (count + tkw_groups_of(dump->world, entity, NULL, 0) > TKW_MAX_PREFAB_COMPONENTS) {
        tws_fail_call(writer->call, TKW_ERROR_LIMIT,
                      "%s: in a scene an entity can have %d components, tags and groups; use a "
                      "save instead",
                      writer->source, TKW_MAX_PREFAB_COMPONENTS);
        return;
    }
    for (size_t i = 0; i < count; i++)
        dump->values[i] = (tkw_value){
            dump->types[i],
            dump->types[i]->relation ? NULL : tkw_get_value(dump->world, entity, dump->types[i])};

    tws_open(writer, '{', TWS_LINE_EACH);
    write_heading(dump, entity);
    write_components_and_tags(dump, count);
    write_names(writer, "groups", dump->names,
                tkw_groups_of(dump->world, entity, dump->names, TKW_MAX_PREFAB_COMPONENTS));
    tws_write_actions_of(writer, entity);
    tws_close(writer, '}');
}

static void write_prefab(dumper *dump, const char *name)
{
    tws_writer *writer = &dump->writer;
    const size_t count =
        tkw_prefab_peek(dump->world, name, dump->values, TKW_MAX_PREFAB_COMPONENTS);
    const size_t child_count = tkw_prefab_children(dump->world, name, NULL, 0);
    const char **children = take(dump, child_count, sizeof *children);
    if (!children) return;

    tws_open(writer, '{', TWS_LINE_EACH);
    if (strcmp(tkw_prefab_role(dump->world, name), name) != 0) {
        tws_write_key(writer, "role");
        tws_write_name(writer, tkw_prefab_role(dump->world, name));
    }
    write_components_and_tags(dump, count);
    size_t groups = 0;
    for (size_t i = 0; i < count; i++)
        if (tkw_group_name(dump->values[i].type))
            dump->names[groups++] = tkw_group_name(dump->values[i].type);
    write_names(writer, "groups", dump->names, groups);
    write_names(writer, "children", children,
                tkw_prefab_children(dump->world, name, children, child_count));
    tws_write_prefab_pairs(writer, name);
    tws_write_prefab_actions(writer, tkw_prefab_actions(dump->world, name));
    tws_close(writer, '}');
}

static void write_prefabs(dumper *dump)
{
    const size_t count = tkw_world_prefabs(dump->world, NULL, 0);
    const char **names = take(dump, count, sizeof *names);
    if (!names || !tkw_world_prefabs(dump->world, names, count)) return;
    tws_write_key(&dump->writer, "prefabs");
    tws_open(&dump->writer, '{', TWS_LINE_EACH);
    for (size_t i = 0; i < count; i++) {
        tws_write_key(&dump->writer, names[i]);
        write_prefab(dump, names[i]);
    }
    tws_close(&dump->writer, '}');
}

static const tkw_node *node_of(const dumper *dump, tkw_entity entity, tkw_key key)
{
    const unsigned char *value = tkw_get_value(dump->world, entity, key.type);
    return value ? (const tkw_node *)(const void *)(value + key.offset) : NULL;
}

static int by_position(const void *a, const void *b)
{
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

/* The positions of the entities that come first in a list of this node field, in order. */
static const uint32_t *find_firsts(dumper *dump, tkw_key key, size_t *count)
{
    const tkw_query holders = {.all = {{key.type}}, .disabled_too = true};
    uint32_t *firsts = take(dump, tkw_count(dump->world, &holders), sizeof *firsts);
    *count = 0;
    if (!firsts) return NULL;
    for (tkw_iter it = tkw_iterate(dump->world, &holders); next_shared(&it);) {
        const tkw_node *node = node_of(dump, it.entity, key);
        if (node && node->self.index && !node->previous.index)
            firsts[(*count)++] = dump->positions[it.entity.index];
    }
    qsort(firsts, *count, sizeof *firsts, by_position);
    return firsts;
}

/* Those of one node field, in the order of their first members. */
static void write_lists_of(dumper *dump, const tkw_type *type, const tkw_field *field,
                           size_t *count)
{
    tws_writer *writer = &dump->writer;
    const tkw_key key = {type, field->offset};
    const size_t size = strlen(type->name) + strlen(field->name) + 2;
    char *name = take(dump, size, 1);
    if (!name) return;
    snprintf(name, size, "%s.%s", tws_short_name(dump->world, type), field->name);

    size_t list_count;
    const uint32_t *firsts = find_firsts(dump, key, &list_count);
    for (size_t i = 0; i < list_count; i++) {
        const tkw_node *first = node_of(dump, dump->entities[firsts[i]], key);
        if (!(*count)++) {
            tws_write_key(writer, "lists");
            tws_open(writer, '[', TWS_LINE_EACH);
        }
        tws_begin_item(writer);
        tws_open(writer, '{', TWS_ONE_LINE);
        tws_write_key(writer, "node");
        tws_write_name(writer, name);
        write_tie(writer, "owner", first->owner);
        tws_write_key(writer, "members");
        tws_open(writer, '[', TWS_ONE_LINE);
        for (tkw_iter it = tkw_list_forward(dump->world, (tkw_list){key, first->owner});
             next_shared(&it);) {
            tws_begin_item(writer);
            tws_write_entity(writer, it.entity);
        }
        tws_close(writer, ']');
        tws_close(writer, '}');
    }
}

static void write_lists(dumper *dump)
{
    const tkw_type *const *types = dump->listing.types;
    size_t count = 0;
    for (size_t i = 0; i < dump->listing.type_count; i++) {
        if (!is_dumped(dump, types[i])) continue;
        for (const tkw_field *field = types[i]->fields; field && field->name; field++)
            if (field->meaning == TKW_MEANS_NODE) write_lists_of(dump, types[i], field, &count);
    }
    if (count) tws_close(&dump->writer, ']');
}

static void write_scene(dumper *dump)
{
    tws_writer *writer = &dump->writer;
    tws_open(writer, '{', TWS_LINE_EACH);
    tws_write_key(writer, "tickwork");
    tws_write_unsigned(writer, TWS_VERSION);
    if (writer->for_bare_world) tws_write_types(writer, &dump->listing);
    if (dump->with_prefabs) write_prefabs(dump);
    tws_write_key(writer, "entities");
    tws_open(writer, '[', TWS_LINE_EACH);
    for (size_t i = 0; i < dump->entity_count && !writer->call->error.status; i++) {
        tws_begin_item(writer);
        write_entity(dump, dump->entities[i]);
    }
    tws_close(writer, ']');
    tws_write_pairs(writer, &dump->listing);
    write_lists(dump);
    tws_write_actions_of(writer, (tkw_entity){0, 0});
    tws_close(writer, '}');
    tws_write_plain(writer, "\n");
}

static void compose(dumper *dump)
{
    dump->types = take(dump, TKW_MAX_PREFAB_COMPONENTS, sizeof *dump->types);
    dump->names = take(dump, TKW_MAX_PREFAB_COMPONENTS, sizeof *dump->names);
    dump->values = take(dump, TKW_MAX_PREFAB_COMPONENTS, sizeof *dump->values);
    if (!dump->types || !dump->names || !dump->values || !list_entities(dump)) return;
    const size_t type_count = tkw_world_types(dump->world, NULL, 0);
    const tkw_type **types = take(dump, type_count, sizeof *types);
    if (!types) return;
    tkw_world_types(dump->world, types, type_count);
    dump->listing =
        (tws_listing){dump->entities, dump->entity_count, dump->positions, types, type_count};

    dump->writer.marking = true;
    write_scene(dump);
    uint32_t last = 0;
    for (size_t i = 0; i < dump->entity_count; i++) {
        uint32_t *id = &dump->writer.ids[dump->entities[i].index];
        if (*id) *id = ++last;
    }
    dump->writer.marking = false;
    write_scene(dump);
}

/* Returns zero, or a value of errno. */
static int deliver(const tkw_dump_desc *desc, const tkw_buffer *text)
{
    if (desc->path) return tkw_file_replace(desc->path, text->bytes, text->size);
    if (!desc->file) return 0;
    errno = 0;
    if (fwrite(text->bytes, 1, text->size, desc->file) == text->size && fflush(desc->file) == 0)
        return 0;
    return errno ? errno : EIO;
}

tkw_status tkw_scene_dump(tkw_world *world, const tkw_dump_desc *desc, tkw_error *error)
{
    static const char name[] = "tkw_scene_dump";
    tws_call call;
    if (desc) tws_empty(desc->buffer);
    if (!tws_begin_call(&call, world, name)) return tws_end_call(&call, error);
    if (!desc || !!desc->path + !!desc->file + !!desc->buffer != 1) {
        tws_fail_call(&call, TKW_ERROR_ARGUMENT, "%s: set one of .path, .file and .buffer", name);
        return tws_end_call(&call, error);
    }

    dumper dump = {.writer = {.call = &call,
                              .source = desc->path ? desc->path : name,
                              .for_bare_world = desc->declare_types},
                   .world = world,
                   .arena = {.allocator = tkw_world_allocator(world)},
                   .with_prefabs = desc->prefabs};
    if (desc->buffer) dump.writer.out = *desc->buffer;
    compose(&dump);
    tw_arena_release(&dump.arena);
    const int cause = call.error.status ? 0 : deliver(desc, &dump.writer.out);
    if (cause)
        tws_fail_call(&call, cause == ENOMEM ? TKW_ERROR_MEMORY : TKW_ERROR_FILE,
                      "%.500s: cannot write it: %s", dump.writer.source, strerror(cause));
    if (call.error.status) tws_empty(&dump.writer.out);
    if (desc->buffer)
        *desc->buffer = dump.writer.out;
    else
        tkw_buffer_free(&dump.writer.out);
    return tws_end_call(&call, error);
}
