/* Reading a scene's "types": its declarations of components, tags and relations. */
#include "scene/declare.h"
#include "scene/kinds.h"

/* The core makes some of its notes on entities only when it first needs them. Those that
 * belong to a type, a system or a group have a slash in their names, and the rest are listed. Any
 * other built-in name is allowed, as a dump declares the types of the optional libraries too. */
static bool is_reserved(const tws_reader *reader, const char *name)
{
    static const char *const notes[] = {"ActionOwner", "Doomed", "Name", "Parent", "TimerOwner"};
    const size_t prefix = strlen(TWS_BUILT_IN);
    if (tkw_type_find(reader->world, name)) return true;
    if (strncmp(name, TWS_BUILT_IN, prefix) != 0) return false;
    for (size_t i = 0; i < TW_LENGTH(notes); i++)
        if (strcmp(name + prefix, notes[i]) == 0) return true;
    return strchr(name, '/') != NULL;
}

/* The program's type of a name, or NULL. A short name is a built-in type's, unless the scene
 * declares that one by its full name. */
static const tkw_type *own_type(const tws_reader *reader, const char *name)
{
    const tkw_type *type = tws_find_type(reader, name);
    if (!type || strcmp(type->name, name) == 0) return type;
    const json_t *types = json_object_get(reader->root.json, "types");
    return tws_is_new(reader, type) ||
                   json_object_get(json_object_get(types, "components"), type->name)
               ? NULL
               : type;
}

static bool add_type(tws_reader *reader, const twj_place *place, const tkw_type *type)
{
    if (is_reserved(reader, type->name))
        return tws_fail_key(reader, place, TKW_ERROR_NAME,
                            "the name \"%.60s\" is the library's own; choose another", type->name);
    tkw_world *trial = tws_trial_world(reader);
    if (!trial) return false;
    tkw_error *outer = tkw_divert_errors(trial, &reader->call->core);
    const tkw_status status = tkw_register_type(trial, type);
    tkw_divert_errors(trial, outer);
    return tws_check(reader, place, status) &&
           tws_add_type(reader, tkw_type_find(trial, type->name));
}

static bool declare(tws_declarer *work, const twj_place *place, const tkw_type *type)
{
    tws_reader *reader = work->reader;
    const tkw_type *own = own_type(reader, type->name);
    if (!*type->name) return tws_fail_key(reader, place, TKW_ERROR_NAME, "a type needs a name");
    if (own && tws_is_new(reader, own))
        return tws_fail_key(reader, place, TKW_ERROR_NAME, "%.60s is declared twice; keep one",
                            type->name);
    return own ? tws_compare_types(reader, place, type, own) : add_type(reader, place, type);
}

static bool read_component(tws_declarer *work, const twj_place *member)
{
    static const char *const keys[] = {TWS_LAYOUT_KEYS, NULL};
    tkw_type type = {.name = member->key};
    for (twj_place key = {.outer = member}; json_is_object(member->json) && twj_next(&key);)
        if (json_is_string(key.json) && strcmp(key.key, "defaults") != 0 &&
            strcmp(key.key, "bytes") != 0 && strcmp(key.key, "fields") != 0)
            return tws_fail_key(work->reader, &key, TKW_ERROR_NAME,
                                "unknown key \"%.60s\"; put a field inside \"fields\"", key.key);
    return tws_expect_keys(work->reader, member, "an object with \"fields\"", keys) &&
           tws_read_layout(work, member, &type) && declare(work, member, &type);
}

bool tws_need_component(tws_declarer *work, const char *name)
{
    const twj_place member = twj_member(work->components, name);
    return !member.json || tws_index_get(work->begun, name) != TWS_NONE ||
           (tws_index_put(work->reader, work->begun, name, 0) && read_component(work, &member));
}

static bool need_component(tws_declarer *work, const twj_place *member)
{
    return tws_need_component(work, member->key);
}

static bool read_tag(tws_declarer *work, const twj_place *item)
{
    const tkw_type type = {.name = tws_read_name(work->reader, item, "the name of a tag")};
    return type.name && declare(work, item, &type);
}

static bool read_relation(tws_declarer *work, const twj_place *member)
{
    static const char *const keys[] = {TWS_LAYOUT_KEYS, "symmetric",       "exclusive", "acyclic",
                                       "transitive",    "destroys_source", NULL};
    tkw_type type = {.name = member->key, .relation = true};
    if (!tws_expect_keys(work->reader, member, "an object, such as {} or {\"symmetric\": true}",
                         keys))
        return false;
    for (const tws_trait *trait = tws_traits(); trait->name; trait++) {
        const twj_place flag = twj_member(member, trait->name);
        if (twj_is_given(&flag) &&
            !tws_read_bool(work->reader, &flag, (bool *)((char *)&type + trait->offset)))
            return false;
    }
    return tws_read_layout(work, member, &type) && declare(work, member, &type);
}

static bool read_each(tws_declarer *work, const twj_place *list,
                      bool (*read)(tws_declarer *, const twj_place *))
{
    work->type_count += json_object_size(list->json) + json_array_size(list->json);
    if (work->type_count > TWS_MOST_TYPES)
        return tws_fail(work->reader, list, TKW_ERROR_LIMIT,
                        "a scene can declare %d types; split it", TWS_MOST_TYPES);
    for (twj_place item = {.outer = list}; twj_next(&item);)
        if (!read(work, &item)) return false;
    return true;
}

bool tws_read_types(tws_reader *reader)
{
    static const char *const keys[] = {"components", "tags", "relations", NULL};
    const twj_place types = twj_member(&reader->root, "types");
    if (!twj_is_given(&types)) return true;
    const twj_place components = twj_member(&types, keys[0]), tags = twj_member(&types, keys[1]);
    const twj_place relations = twj_member(&types, keys[2]);
    tws_declarer work = {.reader = reader, .components = &components, .begun = json_object()};
    if (!work.begun) return tws_fail_memory(reader);
    reader->declaring = true;
    const bool good =
        tws_expect_keys(reader, &types, "an object with \"components\", \"tags\" or \"relations\"",
                        keys) &&
        tws_expect_object(reader, &components, "an object, with a key for each component") &&
        tws_expect_array(reader, &tags, "an array of names") &&
        tws_expect_object(reader, &relations, "an object, with a key for each relation") &&
        read_each(&work, &components, need_component) && read_each(&work, &tags, read_tag) &&
        read_each(&work, &relations, read_relation);
    reader->declaring = false;
    json_decref(work.begun);
    return good;
}

bool tws_register_types(tws_reader *reader)
{
    const twj_place types = twj_member(&reader->root, "types");
    for (size_t i = reader->world_type_count; i < reader->type_count; i++) {
        if (!tws_check(reader, &types, tkw_register_type(reader->world, reader->types[i])))
            return false;
        reader->types[i] = tkw_type_find(reader->world, reader->types[i]->name);
    }

    /* The trial world's copies are about to be freed. */
    return reader->world_type_count == reader->type_count ||
           tws_check(reader, &types, tkw_forget_descriptors(reader->world));
}
