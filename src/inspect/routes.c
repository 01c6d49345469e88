/* Which answer a request gets. docs/inspector-api.md describes each. */
#include "inspect/edit.h"

typedef struct route {
    const char *method;
    const char *path;       /* one that ends in a slash takes whatever follows */
    const char *parameters; /* beside the token */
    twi_answer *answer;
} route;

static const route routes[] = {
    {"GET", "/api/entities", "parent, search, component, from, limit", twi_list_entities},
    {"POST", "/api/entities", "copy, parent", twi_spawn},
    {"GET", "/api/entities/", "field, target, from, listed", twi_get_entity},
    {"PUT", "/api/entities/", "field, target", twi_put_value},
    {"POST", "/api/entities/", "field, target", twi_resize_value},
    {"PATCH", "/api/entities/", "", twi_patch_entity},
    {"DELETE", "/api/entities/", "target", twi_delete_entity},
    {"GET", "/api/find", "text, id", twi_find},
    {"GET", "/api/search", "text, from, limit", twi_get_search},
    {"GET", "/api/state", "", twi_list_state},
    {"GET", "/api/state/", "field, from, offset", twi_get_state},
    {"PUT", "/api/state/", "field", twi_put_value},
    {"POST", "/api/state/", "field", twi_resize_value},
    {"GET", "/api/history/entities/", "field", twi_get_history},
    {"GET", "/api/history/state/", "field", twi_get_history},
    {"POST", "/api/history/entities/", "field", twi_post_history},
    {"POST", "/api/history/state/", "field", twi_post_history},
    {"POST", "/api/undo", "", twi_undo},
    {"GET", "/api/components", "", twi_get_components},
    {"GET", "/api/prefabs", "", twi_get_prefabs},
    {"GET", "/api/scene", "types", twi_get_scene},
    {"GET", "/api/save", "", twi_get_save},
    {"GET", "/api/pick", "x, y", twi_pick},
    {"GET", "/api/restarts", "", twi_get_restarts},
    {"GET", "/api/systems", "", twi_get_systems},
    {"PUT", "/api/systems/", "", twi_put_system},
    {"GET", "/api/time", "", twi_get_time},
    {"POST", "/api/time", "", twi_post_time},
    {"GET", "/api/timeline", "within, entity", twi_get_timeline},
    {"GET", "/api/frame", "", twi_get_frame},
    {"GET", "/api/hash", "", twi_get_hash},
    {"GET", "/api/trace", "", twi_get_trace},
    {"PUT", "/api/trace", "", twi_put_trace},
};

static bool has_path(const route *way, const char *path)
{
    const size_t length = strlen(way->path);
    return strncmp(path, way->path, length) == 0 && (way->path[length - 1] == '/' || !path[length]);
}

static bool check_parameters(const route *way, twi_request *request)
{
    for (const char *at = request->query; *at; at += strspn(at, "&")) {
        const size_t length = strcspn(at, "=&");
        if (length && !twi_is_among(at, length, "token") &&
            !twi_is_among(at, length, way->parameters))
            return twi_refuse(request, 400, "unknown parameter \"%.*s\"; this request takes: %s",
                              (int)TW_MIN(length, 60), at,
                              *way->parameters ? way->parameters : "none");
        at += strcspn(at, "&");
    }
    return true;
}

void twi_route(twi_inspector *inspector, twi_request *request)
{
    twi_drop_reply(request);
    const route *near = NULL;
    for (const route *way = routes; way < routes + TW_LENGTH(routes); way++) {
        if (!has_path(way, request->path)) continue;
        if (!near) near = way;
        if (strcmp(way->method, request->method) != 0) continue;
        request->rest = request->path + strlen(way->path);
        if (check_parameters(way, request)) way->answer(inspector, request);
        twi_end_edit(inspector, request);
        if (strcmp(request->method, "GET") != 0) twi_recount_tripwire(inspector);
        inspector->epoch = tkw_epoch(inspector->world);
        return;
    }
    if (near)
        twi_refuse(request, 405, "%s does not take %.20s; try %s", near->path, request->method,
                   near->method);
    else
        twi_refuse(request, 404, "there is nothing at %.100s; try /api/entities", request->path);
}
