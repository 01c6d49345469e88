/* The schedule, its timing and its trace; the components' memory; the hash. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "inspect/inspector.h"

static void write_types(twi_text *json, const char *key, const tkw_types *types)
{
    twi_open(json, key, '[');
    for (size_t i = 0; i < TKW_MAX_TYPES && types->items[i]; i++)
        twi_string(json, NULL, types->items[i]->name);
    twi_close(json, ']');
}

static void write_system(twi_text *json, tkw_world *world, tkw_system system,
                         const tw_system_info *info)
{
    const tkw_profile profile = tkw_system_profile(world, system);
    twi_open(json, NULL, '{');
    twi_count(json, "id", system.id);
    twi_string(json, "name", info->name);
    twi_string(json, "kind", info->kind);
    twi_count(json, "stage", info->stage.id);
    twi_string(json, "clock", info->clock);
    write_types(json, "all", &info->query.all);
    write_types(json, "any", &info->query.any);
    write_types(json, "none", &info->query.none);
    write_types(json, "writes", &info->writes);
    twi_count(json, "matches", tkw_system_count(world, system));
    twi_bool(json, "enabled", tkw_system_enabled(world, system));
    twi_bool(json, "passive", info->passive);
    twi_bool(json, "every_step", info->every_step);
    twi_seconds(json, "interval", info->interval);
    twi_seconds(json, "wakes", info->wakes);
    twi_count(json, "runs", profile.runs);
    twi_count(json, "nanoseconds", profile.nanoseconds);
    twi_close(json, '}');
}

/* Writes a phase with the systems at the front of `systems` that are in it, and returns the rest.
 */
static const tkw_system *write_phase(twi_text *json, tkw_world *world, const char *name,
                                     const tkw_system *systems)
{
    const tkw_phase_desc phase = tkw_phase_get(world, name);
    twi_open(json, NULL, '{');
    twi_string(json, "name", name);
    twi_seconds(json, "period", phase.fixed ? phase.period : TKW_NEVER);
    twi_open(json, "systems", '[');
    for (; systems->id; systems++) {
        const tw_system_info info = tkw_system_get_(world, *systems);
        if (strcmp(info.phase, name) != 0) break;
        write_system(json, world, *systems, &info);
    }
    twi_close(json, ']');
    twi_close(json, '}');
    return systems;
}

/* It ends at a zero handle. */
static tkw_system *list_systems(twi_request *request, tkw_world *world)
{
    const size_t count = tkw_world_systems_(world, NULL, 0);
    tkw_system *systems = twi_allocate(request, count, sizeof *systems);
    if (systems) tkw_world_systems_(world, systems, count);
    return systems;
}

void twi_get_systems(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_text *json = &request->reply;
    inspector->timing_wanted = tw_nanoseconds();
    tkw_time_systems_(world, true);

    tkw_system *systems = list_systems(request, world);
    const size_t count = tkw_world_phases_(world, NULL, 0);
    const char **phases = twi_allocate(request, count, sizeof *phases);
    if (systems && phases) {
        tkw_world_phases_(world, phases, count);
        twi_open(json, NULL, '{');
        twi_count(json, "steps", inspector->timed_steps);
        twi_count(json, "nanoseconds", inspector->timed_nanoseconds);
        twi_bool(json, "tracing", tkw_tracing_(world));
        twi_open(json, "phases", '[');
        const tkw_system *rest = systems;
        for (size_t i = 0; i < count; i++)
            rest = write_phase(json, world, phases[i], rest);
        twi_close(json, ']');
        twi_close(json, '}');
    }
    free(phases);
    free(systems);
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
    twi_open(&request->reply, NULL, '{');
    twi_bool(&request->reply, "enabled", on);
    twi_close(&request->reply, '}');
    if (status) twi_refuse_for(request, status, NULL);
}

static bool read_system(twi_request *request, tkw_world *world, tkw_system *system)
{
    const char *rest = request->rest;
    bool found = false;
    if (twi_scan_number(&rest, &system->id) && !*rest) {
        tkw_system *systems = list_systems(request, world);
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
    confirm_switch(request, tkw_system_enable(inspector->world, system, on), on);
    tkw_wake(inspector->world);
}

void twi_put_trace(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    bool on;
    if (read_switch(request, &on))
        confirm_switch(request, on ? tkw_trace_begin(world, 0) : tkw_trace_end(world), on);
}

void twi_get_trace(twi_inspector *inspector, twi_request *request)
{
    if (!tkw_tracing_(inspector->world)) {
        twi_refuse(request, 404, "there is no trace; PUT {\"enabled\": true} here to begin one");
        return;
    }
    tkw_buffer buffer = {0};
    const tkw_status status = tkw_trace_write_(inspector->world, &buffer);
    twi_append(&request->reply, buffer.bytes, buffer.size);
    tkw_buffer_free(&buffer);
    if (status) twi_refuse_for(request, status, NULL);
}

static void write_footprint(twi_text *json, const char *key, tkw_world *world, const tkw_type *type)
{
    const tw_footprint footprint = tkw_footprint_(world, type);
    twi_open(json, key, '{');
    if (type) twi_string(json, "name", type->name);
    if (type) twi_count(json, "size", type->size);
    twi_count(json, "count", footprint.count);
    twi_count(json, "used", footprint.used);
    twi_count(json, "reserved", footprint.reserved);
    twi_close(json, '}');
}

void twi_get_components(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_text *json = &request->reply;
    const size_t count = tkw_world_types(world, NULL, 0);
    const tkw_type **types = twi_allocate(request, count, sizeof *types);
    if (!types) return;
    tkw_world_types(world, types, count);
    twi_open(json, NULL, '{');
    write_footprint(json, "entities", world, NULL);
    twi_open(json, "components", '[');
    for (size_t i = 0; i < count; i++)
        write_footprint(json, NULL, world, types[i]);
    twi_close(json, ']');
    twi_close(json, '}');
    free(types);
}

void twi_get_hash(twi_inspector *inspector, twi_request *request)
{
    char hash[20];
    snprintf(hash, sizeof hash, "%016" PRIx64, tkw_hash(inspector->world));
    twi_open(&request->reply, NULL, '{');
    twi_count(&request->reply, "step", tkw_steps(inspector->world));
    twi_string(&request->reply, "hash", hash);
    twi_close(&request->reply, '}');
}
