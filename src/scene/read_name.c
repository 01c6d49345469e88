/* Finding the types and the entities that a scene names. */
#include <inttypes.h>
#include <stdio.h>

#include "scene/field.h"
#include "scene/tree.h"

static bool add_type_name(tws_reader *reader, const char *name, size_t index)
{
    return tws_index_get(reader->type_names, name) != TWS_NONE ||
           tws_index_put(reader, reader->type_names, name, index);
}

static bool add_old_names(tws_reader *reader, size_t index)
{
    const size_t prefix = strlen(TWS_BUILT_IN);
    for (const tkw_old_name *old = reader->types[index]->old_names; old && old->name; old++) {
        if (old->field) continue;
        if (!add_type_name(reader, old->name, index)) return false;
        if (strncmp(old->name, TWS_BUILT_IN, prefix) == 0 &&
            !add_type_name(reader, old->name + prefix, index))
            return false;
    }
    return true;
}

/* The first to claim a name keeps it, so old names come last. */
bool tws_index_types(tws_reader *reader)
{
    reader->type_count = reader->world_type_count = tkw_world_types(reader->world, NULL, 0);
    const size_t room =
        reader->type_count + (json_object_get(reader->root.json, "types") ? TWS_MOST_TYPES : 0);
    if (!(reader->types = tws_keep(reader, room, sizeof *reader->types))) return false;
    if (!(reader->type_names = json_object())) return tws_fail_memory(reader);
    tkw_world_types(reader->world, reader->types, reader->type_count);
    for (size_t i = 0; i < reader->type_count; i++)
        if (!add_type_name(reader, reader->types[i]->name, i) ||
            !add_type_name(reader, tws_short_name(reader->world, reader->types[i]), i))
            return false;
    for (size_t i = 0; i < reader->type_count; i++)
        if (!add_old_names(reader, i)) return false;
    return true;
}

bool tws_add_type(tws_reader *reader, const tkw_type *type)
{
    const size_t index = reader->type_count++;
    reader->types[index] = type;
    return tws_index_put(reader, reader->type_names, type->name, index) &&
           add_type_name(reader, tws_short_name(reader->world, type), index);
}

bool tws_is_new(const tws_reader *reader, const tkw_type *type)
{
    return reader->trial && tkw_type_find(reader->trial, type->name) == type;
}

const tkw_type *tws_find_type(const tws_reader *reader, const char *name)
{
    const size_t index = tws_index_get(reader->type_names, name);
    return index == TWS_NONE ? NULL : reader->types[index];
}

const tkw_type *tws_read_type(tws_reader *reader, const twj_place *place, bool from_key)
{
    const char *name =
        from_key ? place->key : tws_read_name(reader, place, "the name of a component or a tag");
    const tkw_type *type = name ? tws_find_type(reader, name) : NULL;
    if (!type && name) tws_fail_type(reader, place, name, from_key);
    return type;
}

void tws_fail_type(tws_reader *reader, const twj_place *place, const char *name, bool from_key)
{
    tw_guess guess = {.written = name};
    const bool in_full = strncmp(name, TWS_BUILT_IN, strlen(TWS_BUILT_IN)) == 0;
    for (size_t i = 0; i < reader->type_count; i++)
        tw_consider(&guess, in_full ? reader->types[i]->name
                                    : tws_short_name(reader->world, reader->types[i]));
    (from_key ? tws_fail_key : tws_fail)(
        reader, place, TKW_ERROR_NAME, "unknown component or tag \"%.60s\"; %s", name,
        guess.nearest ? tw_advice(&guess, "")
                      : "the program must register it, with tkw_register, before it loads the "
                        "scene, or the scene must declare it in \"types\"");
}

bool tws_read_id(tws_reader *reader, const twj_place *place, char id[TWS_ID_SIZE])
{
    uint64_t number;
    if (!json_is_integer(place->json)) return tws_fail_kind(reader, place, "a whole number");
    if (!tws_read_scalar(reader, place, &(tkw_field){.kind = TKW_KIND_U64}, &number)) return false;
    snprintf(id, TWS_ID_SIZE, "%" PRIu64, number);
    return true;
}

bool tws_fail_entity(tws_reader *reader, const twj_place *place, const char *name)
{
    tw_guess guess = {.written = name};
    const twj_place names = {.json = reader->names};
    for (twj_place known = {.outer = &names}; twj_next(&known);)
        tw_consider(&guess, known.key);
    for (tkw_iter it = tkw_iterate(reader->world, &(tkw_query){.disabled_too = true});
         tkw_next(&it);)
        if (tkw_name(reader->world, it.entity))
            tw_consider(&guess, tkw_name(reader->world, it.entity));
    return tws_fail(reader, place, TKW_ERROR_NAME, "no entity is named \"%.60s\"; %s", name,
                    tw_advice(&guess, "give one that \"name\", or write null"));
}

static bool read_by_name(tws_reader *reader, const twj_place *place, tws_reference *reference)
{
    const char *name = json_string_value(place->json);
    reference->index = tws_index_get(reader->names, name);
    if (reference->index != TWS_NONE) return true;
    if (reader->loader && tws_is_path(reader, place))
        return tws_read_path(reader->loader, place, reference);
    reference->entity = tkw_named(reader->world, name);
    if (!reader->loader && !reference->entity.index && strchr(name, '/'))
        reference->entity = tkw_at_path(reader->world, reference->entity, name);

    /* Or a scene would load on one machine and not on another. One value, which has no ids, may. */
    if (reader->ids && tkw_is_local(reference->entity))
        return tws_fail(reader, place, TKW_ERROR_ACCESS,
                        "\"%.60s\" is a local entity, which a scene cannot refer to; set this from "
                        "code, after the load",
                        name);
    return reference->entity.index || tws_fail_entity(reader, place, name);
}

static bool read_by_id(tws_reader *reader, const twj_place *place, tws_reference *reference)
{
    char id[TWS_ID_SIZE];
    if (!tws_read_id(reader, place, id)) return false;
    reference->index = tws_index_get(reader->ids, id);
    return reference->index != TWS_NONE ||
           tws_fail(reader, place, TKW_ERROR_NAME, "no entity has the \"id\" %s", id);
}

static bool read_handle(tws_reader *reader, const twj_place *place, tkw_entity *entity)
{
    static const char *const keys[] = {"index", "generation", NULL};
    static const tkw_field half = {.kind = TKW_KIND_U32};
    const twj_place index = twj_member(place, keys[0]), generation = twj_member(place, keys[1]);
    return tws_expect_keys(reader, place, "an entity's name, its handle, or null", keys) &&
           tws_read_scalar(reader, &index, &half, &entity->index) &&
           tws_read_scalar(reader, &generation, &half, &entity->generation) &&
           (tkw_alive(reader->world, *entity) ||
            tws_fail(reader, place, TKW_ERROR_HANDLE, "that entity is not alive"));
}

bool tws_read_reference(tws_reader *reader, const twj_place *place, tws_reference *reference)
{
    *reference = (tws_reference){.index = TWS_NONE};
    if (!twj_is_given(place)) return true;
    if (reader->declaring)
        return tws_fail(reader, place, TKW_ERROR_DATA,
                        "a type's default cannot refer to an entity; put that in a prefab");
    bool found;
    if (json_is_string(place->json))
        found = read_by_name(reader, place, reference);
    else if (!reader->ids)
        found = read_handle(reader, place, &reference->entity);
    else if (json_is_integer(place->json))
        found = read_by_id(reader, place, reference);
    else
        found = tws_fail_kind(reader, place, "an entity's name, its id, or null");
    if (reference->index != TWS_NONE && reader->handles)
        reference->entity = reader->handles[reference->index];
    return found;
}
