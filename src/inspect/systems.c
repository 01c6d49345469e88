/* The schedule, its timing and its trace. */
#include <stdio.h>
#include <stdlib.h>

#include "inspect/edit.h"

static json_t *list_types(const tkw_types *types)
{
    json_t *json = json_array();
    for (size_t i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
        twi_push(&json, twi_string(types->items[i]->name));
    return json;
}

static json_t *describe_system(const twi_inspector *inspector, tkw_system system,
                               const tkw_system_info *info)
{
    tkw_world *world = inspector->world;
    const tkw_profile profile = tkw_system_profile(world, system);
    json_t *json = json_object();
    twi_set(&json, "id", twi_count(system.id));
    twi_set(&json, "name", twi_string(info->name));
    twi_set(&json, "kind", twi_string(info->kind));
    twi_set(&json, "stage", twi_count(info->stage.id));
    twi_set(&json, "clock", twi_string(info->clock));
    twi_set(&json, "all", list_types(&info->query.all));
    twi_set(&json, "any", list_types(&info->query.any));
    twi_set(&json, "none", list_types(&info->query.none));
    twi_set(&json, "writes", list_types(&info->writes));
    twi_set(&json, "matches", twi_count(tkw_system_count(world, system)));
    twi_set(&json, "enabled", json_boolean(tkw_system_enabled(world, system)));
    twi_set(&json, "passive", json_boolean(info->passive));
    twi_set(&json, "every_step", json_boolean(info->every_step));
    twi_set(&json, "interval", twi_seconds(info->interval));
    twi_set(&json, "wakes", twi_seconds(info->wakes));
    twi_set(&json, "runs", twi_count(profile.runs));
    twi_set(&json, "nanoseconds", twi_count(profile.nanoseconds));
    twi_set(&json, "peak", twi_count(twi_peak_of(inspector, system)));
    twi_mark_local(&json, info->local);
    return json;
}

/* Takes the phase's systems from the front of `*systems`. */
static json_t *describe_phase(const twi_inspector *inspector, const char *name,
                              const tkw_system **systems)
{
    tkw_world *world = inspector->world;
    json_t *json = json_object(), *own = json_array();
    for (; (*systems)->id; ++*systems) {
        const tkw_system_info info = tkw_system_get(world, **systems);
        if (strcmp(info.phase, name) != 0) break;
        twi_push(&own, describe_system(inspector, **systems, &info));
    }
    const tkw_phase_desc phase = tkw_phase_get(world, name);
    twi_set(&json, "name", twi_string(name));
    twi_set(&json, "period", twi_seconds(phase.fixed ? phase.period : TKW_NEVER));
    twi_set(&json, "systems", own);
    return json;
}

tkw_system *twi_all_systems(tkw_world *world)
{
    const size_t count = tkw_world_systems(world, NULL, 0);
    tkw_system *systems = calloc(count + 1, sizeof *systems);
    if (systems) tkw_world_systems(world, systems, count);
    return systems;
}

static json_t *list_phases(const twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    tkw_system *systems = twi_all_systems(world);
    const size_t count = tkw_world_phases(world, NULL, 0);
    const char **phases = twi_allocate(request, count, sizeof *phases);
    json_t *json = systems ? json_array() : NULL;
    if (systems && phases) {
        tkw_world_phases(world, phases, count);
        const tkw_system *rest = systems;
        for (size_t i = 0; i < count; i++)
            twi_push(&json, describe_phase(inspector, phases[i], &rest));
    }
    free(phases);
    free(systems);
    return json;
}

void twi_get_systems(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    inspector->timing_wanted = tw_nanoseconds();
    tkw_time_systems(world, true);
    if (!inspector->peaks) twi_note_peaks(inspector, 0);
    inspector->own_trace &= tkw_tracing(world);

    json_t *json = json_object();
    twi_set(&json, "steps", twi_count(inspector->timed_steps));
    twi_set(&json, "nanoseconds", twi_count(inspector->timed_nanoseconds));
    twi_set(&json, "peak", twi_count(twi_peak_of(inspector, (tkw_system){0})));
    twi_set(&json, "tracing", json_boolean(tkw_tracing(world)));
    twi_set(&json, "own_trace", json_boolean(inspector->own_trace));
    twi_set(&json, "phases", list_phases(inspector, request));
    twi_reply(request, json);
}

/* Reads the body {"enabled": true}. */
static bool read_switch(twi_request *request, bool *on)
{
    json_t *body = twi_body_object(request, "enabled");
    const json_t *enabled = json_object_get(body, "enabled");
    const bool good = json_is_boolean(enabled);
    *on = json_is_true(enabled);
    json_decref(body);
    return good || twi_refuse(request, 400, "\"enabled\" must be true or false");
}

static void confirm_switch(twi_request *request, tkw_status status, bool on)
{
    json_t *json = json_object();
    twi_set(&json, "enabled", json_boolean(on));
    twi_reply(request, json);
    if (status) twi_refuse_for(request, status, NULL);
}

static bool read_system(twi_request *request, tkw_world *world, tkw_system *system)
{
    const char *rest = request->rest;
    bool found = false;
    if (twi_scan_number(&rest, &system->id) && !*rest) {
        tkw_system *systems = twi_all_systems(world);
        for (const tkw_system *at = systems; at && at->id; at++)
            found |= at->id == system->id;
        free(systems);
    }
    return found || twi_refuse(request, 404, "no system has the id \"%.60s\"; see /api/systems",
                               request->rest);
}

void twi_put_system(twi_inspector *inspector, twi_request *request)
{
    tkw_system system = {0};
    bool on;
    if (!read_system(request, inspector->world, &system) || !read_switch(request, &on)) return;
    const tkw_system_info info = tkw_system_get(inspector->world, system);
    if (!twi_begin_edit(inspector, request, info.local, "switch %s %.100s", on ? "on" : "off",
                        info.name))
        return;
    twi_set_inverse(inspector, request, "PUT", NULL,
                    tkw_system_enabled(inspector->world, system) ? "{\"enabled\": true}"
                                                                 : "{\"enabled\": false}");
    confirm_switch(request, tkw_system_enable(inspector->world, system, on), on);
}

void twi_put_trace(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    bool on;
    if (!read_switch(request, &on)) return;
    confirm_switch(request, on ? tkw_trace_begin(world, 0) : tkw_trace_end(world), on);
    inspector->own_trace = on;
}

void twi_get_trace(twi_inspector *inspector, twi_request *request)
{
    if (!tkw_tracing(inspector->world)) {
        twi_refuse(request, 404, "there is no trace; PUT {\"enabled\": true} here to begin one");
        return;
    }
    tkw_buffer buffer = {0};
    const tkw_status status = tkw_trace_write(inspector->world, &buffer);
    twi_append(&request->reply, buffer.bytes, buffer.size);
    tkw_buffer_free(&buffer);
    if (status) twi_refuse_for(request, status, NULL);
}
