/* Making and destroying entities. */
#include <tickwork/scene.h>

#include "inspect/edit.h"
#include "inspect/place.h"

/* Jansson only checks that the body is one object, so that it cannot reach outside its place. */
static bool check_body(twi_request *request)
{
    json_error_t error;
    json_t *body = json_loads(request->body.at, JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL, &error);
    const bool is_object = json_is_object(body);
    if (!body)
        twi_refuse(request, 400, "the body is not JSON: %s, at byte %d", error.text,
                   error.position);
    json_decref(body);
    return is_object || twi_refuse(request, 400, "the body must be an entity as a scene writes it");
}

/* The place in the scene that is made up here would mean nothing to the user. */
static void strip_position(tkw_error *error)
{
    static const char way[] = "entities[0]";
    const char *rest = strstr(error->message, way);
    if (!rest) return;
    rest += strlen(way);
    rest += strspn(rest, ".: ");
    memmove(error->message, rest, strlen(rest) + 1);
}

static tkw_entity load_entity(tkw_world *world, const char *body, tkw_error *error)
{
    twi_text scene = {0};
    tkw_entity entity = {0, 0};
    twi_append_string(&scene, "{\"tickwork\": 1, \"entities\": [");
    twi_append_string(&scene, body);
    twi_append_string(&scene, "]}");
    if (scene.failed)
        error->status = TKW_ERROR_MEMORY;
    else if (tkw_scene_load(world, &(tkw_scene_desc){.text = scene.at, .first = &entity}, error))
        strip_position(error);
    twi_release(&scene);
    return entity;
}

/* A clone with the original's role, owner and team. Failures go to the diverted error. */
static tkw_entity copy_one(tkw_world *world, tkw_entity original, tkw_entity parent)
{
    const tkw_entity copy = tkw_clone(world, original);
    const tkw_entity owner = tkw_owner(world, original), team = tkw_team(world, original);
    if (!copy.index) return copy;
    if (parent.index) (void)tkw_attach(world, copy, parent);
    if (tkw_role(world, original)) (void)tkw_set_role(world, copy, tkw_role(world, original));
    if (owner.index) (void)tkw_set_owner(world, copy, owner);
    if (team.index) (void)tkw_set_team(world, copy, team);
    return copy;
}

/* The loop goes depth first, so each entity's parent is the last one, or an ancestor of that. */
static tkw_entity copy_tree(tkw_world *world, tkw_entity root, const tkw_error *error)
{
    const tkw_entity top = copy_one(world, root, tkw_parent(world, root));
    tkw_entity last = root, last_copy = top;
    for (tkw_iter it = tkw_descendants(world, root); !error->status && tkw_next(&it);) {
        while (last.index && !tkw_same(last, tkw_parent(world, it.entity))) {
            last = tkw_parent(world, last);
            last_copy = tkw_parent(world, last_copy);
        }
        last = it.entity;
        last_copy = copy_one(world, it.entity, last_copy);
    }
    return top;
}

static bool read_optional(twi_request *request, tkw_world *world, const char *name,
                          tkw_entity *entity)
{
    char id[TWI_LONGEST_PARAMETER];
    return twi_parameter(request, name, id) &&
           (!*id || twi_read_entity(request, world, id, strlen(id), entity));
}

static bool check_spawn(twi_request *request, tkw_entity original)
{
    if (!original.index) return check_body(request);
    return !request->body.size || twi_refuse(request, 400, "give \"copy\" or a body, but not both");
}

void twi_spawn(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    tkw_entity original = {0, 0}, parent = {0, 0};
    char label[TWI_LABEL_SIZE] = "an entity";
    if (!read_optional(request, world, "copy", &original) ||
        !read_optional(request, world, "parent", &parent) || !check_spawn(request, original))
        return;
    if (original.index) twi_label(world, original, label);
    if (!twi_begin_edit(inspector, request, tkw_is_local(original), "%s %s",
                        original.index ? "copy" : "spawn", label))
        return;

    tkw_error error = {0}, *outer = tkw_divert_errors(world, &error);
    const tkw_entity entity = original.index ? copy_tree(world, original, &error)
                                             : load_entity(world, request->body.at, &error);
    if (!error.status && parent.index) (void)tkw_attach(world, entity, parent);
    if (error.status && tkw_alive(world, entity)) (void)tkw_destroy(world, entity);
    tkw_divert_errors(world, outer);
    if (error.status) {
        twi_refuse_for(request, error.status, &error);
        return;
    }
    char path[48];
    snprintf(path, sizeof path, "/api/entities/%luv%lu", (unsigned long)entity.index,
             (unsigned long)entity.generation);
    twi_set_inverse(inspector, request, "DELETE", path, "");
    twi_reply(request, twi_reference_at_any_moment(world, entity));
}

void twi_delete_entity(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_place place;
    char label[TWI_LABEL_SIZE];
    if (!twi_read_place(request, world, false, &place)) return;
    if (place.type) {
        twi_delete_value(inspector, request);
        return;
    }
    if (strstr(request->query, "target=")) {
        twi_refuse(request, 400, "\"target\" goes with a relation, as in /api/entities/7v1/Likes");
        return;
    }
    twi_label(world, place.entity, label);
    if (!twi_begin_edit(inspector, request, place.local, "destroy %s", label)) return;
    const tkw_status status = tkw_destroy(world, place.entity);
    if (status) twi_refuse_for(request, status, NULL);
    twi_reply(request, json_null());
}
