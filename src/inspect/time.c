/* Pausing, stepping, the speed, and orders to scrub. */
#include <inttypes.h>
#include <stdlib.h>

#include "inspect/edit.h"
#include "inspect/scrub.h"

#define SLOWEST 0.01
#define FASTEST 100.0

enum { MOST_STEPS = 100000 };

static uint64_t oldest_step(const tkw_world *world)
{
    return twi_step_at(world, tkw_history_get(world).back);
}

static json_t *describe_tripwire(const twi_tripwire *wire)
{
    if (!wire->text) return json_null();
    json_t *json = json_object();
    twi_set(&json, "text", twi_string(wire->text));
    twi_set(&json, "matched", wire->tripped ? twi_count(wire->step) : json_null());
    return json;
}

static json_t *describe_clock(tkw_world *world, const char *name)
{
    json_t *json = json_object();
    twi_set(&json, "name", twi_string(name));
    twi_set(&json, "now", twi_seconds(tkw_clock_now(world, name)));
    twi_set(&json, "scale", twi_rounded(tkw_clock_scale(world, name)));
    twi_set(&json, "paused", json_boolean(tkw_clock_paused(world, name)));
    return json;
}

static json_t *list_clocks(twi_request *request, tkw_world *world)
{
    const size_t count = tkw_world_clocks(world, NULL, 0);
    const char **names = twi_allocate(request, count, sizeof *names);
    if (!names) return NULL;
    tkw_world_clocks(world, names, count);
    json_t *json = json_array();
    for (size_t i = 0; i < count; i++)
        twi_push(&json, describe_clock(world, names[i]));
    free(names);
    return json;
}

void twi_get_time(twi_inspector *inspector, twi_request *request)
{
    tkw_world *world = inspector->world;
    twi_want_history(inspector);
    json_t *json = json_object();
    twi_set(&json, "step", twi_count(tkw_steps(world)));
    twi_set(&json, "oldest", twi_count(oldest_step(world)));
    twi_set(&json, "present", twi_count(twi_present_step(inspector)));
    twi_set(&json, "kept", twi_count((uint64_t)tkw_history_get(world).kept));
    twi_set(&json, "now", twi_seconds(tkw_now(world)));
    twi_set(&json, "slept", twi_seconds(inspector->present ? 0 : inspector->slept));
    twi_set(&json, "paused", json_boolean(inspector->paused));
    twi_set(&json, "speed", twi_rounded(inspector->speed));
    twi_set(&json, "entities",
            twi_count(tkw_count(world, &(tkw_query){.disabled_too = true, .local_too = true})));
    twi_set(&json, "frame", json_boolean(twi_can_draw(inspector)));
    twi_set(&json, "paced", json_boolean(!inspector->unpaced && !inspector->fast_forwarding));
    twi_set(&json, "locked", twi_string(twi_why_locked(inspector)));
    twi_set(&json, "read_only", json_boolean(inspector->desc.read_only));
    twi_set(&json, "undo", twi_describe_undo(inspector));
    twi_set(&json, "until", describe_tripwire(&inspector->tripwire));
    twi_set(&json, "clocks", list_clocks(request, world));
    twi_reply(request, json);
}

/* A request's members, each NULL if it is absent. */
typedef struct orders {
    const json_t *paused, *speed, *steps, *at, *branch, *until;
} orders;

static bool is_whole(const json_t *number, uint64_t least, uint64_t most)
{
    const json_int_t value = json_integer_value(number);
    return json_is_integer(number) && value >= 0 && (uint64_t)value >= least &&
           (uint64_t)value <= most;
}

static bool check_orders(const twi_inspector *inspector, twi_request *request, orders asked)
{
    const double speed = json_number_value(asked.speed);
    const uint64_t oldest = oldest_step(inspector->world), present = twi_present_step(inspector);
    if (twi_why_locked(inspector)) return twi_refuse(request, 409, "%s", twi_why_locked(inspector));
    if (asked.until && !json_is_string(asked.until) && !json_is_null(asked.until))
        return twi_refuse(request, 400, "\"until\" must be a search, or null");
    if (asked.paused && !json_is_boolean(asked.paused))
        return twi_refuse(request, 400, "\"paused\" must be true or false");
    if (asked.branch && !json_is_boolean(asked.branch))
        return twi_refuse(request, 400, "\"branch\" must be true or false");
    if (asked.speed && !(speed >= SLOWEST && speed <= FASTEST))
        return twi_refuse(request, 400, "\"speed\" must be a number from 0.01 to 100");
    if (asked.steps && !is_whole(asked.steps, 1, MOST_STEPS))
        return twi_refuse(request, 400, "\"steps\" must be a whole number from 1 to %d",
                          MOST_STEPS);
    if (asked.at && !is_whole(asked.at, oldest, present))
        return twi_refuse(request, 400,
                          "\"at\" must be a step that the history holds, from %" PRIu64
                          " to %" PRIu64,
                          oldest, present);
    if (asked.at && asked.steps) return twi_refuse(request, 400, "give \"at\" or \"steps\"");
    if (json_is_false(asked.paused) && (asked.steps || (asked.at && !json_is_true(asked.branch))))
        return twi_refuse(request, 400, "\"at\" and \"steps\" pause; leave \"paused\" out");
    return true;
}

static tkw_status obey(twi_inspector *inspector, orders asked)
{
    tkw_world *world = inspector->world;
    tkw_status status = TKW_OK;
    if (asked.at &&
        (status = twi_scrub_to(inspector, (uint64_t)json_integer_value(asked.at), false)))
        return status;
    if (json_is_true(asked.branch) && inspector->present) twi_branch(inspector);

    /* Steps go through what the history has before any new one is taken. */
    const uint64_t goal = tkw_steps(world) + (uint64_t)json_integer_value(asked.steps);
    if (asked.steps) status = twi_scrub_to(inspector, goal, true);
    if (json_is_false(asked.paused)) status = twi_return_to_present(inspector);
    if (status) return status;

    if (asked.at || asked.paused) inspector->steps_owed = 0;
    if (goal > tkw_steps(world) && asked.steps)
        inspector->steps_owed += (uint32_t)(goal - tkw_steps(world));
    if (asked.at || asked.steps || asked.paused) inspector->paused = !json_is_false(asked.paused);
    if (asked.speed) inspector->speed = json_number_value(asked.speed);
    return TKW_OK;
}

void twi_post_time(twi_inspector *inspector, twi_request *request)
{
    json_t *body = twi_body_object(request, "paused, speed, steps, at, branch, until");
    if (!body) return;
    const orders asked = {json_object_get(body, "paused"), json_object_get(body, "speed"),
                          json_object_get(body, "steps"),  json_object_get(body, "at"),
                          json_object_get(body, "branch"), json_object_get(body, "until")};
    if (check_orders(inspector, request, asked) &&
        (!asked.until || twi_set_tripwire(inspector, request, json_string_value(asked.until)))) {
        const tkw_status status = obey(inspector, asked);
        if (status)
            twi_refuse_for(request, status, NULL);
        else
            twi_get_time(inspector, request);
        request->awaits_steps = !status && asked.steps && inspector->steps_owed;
    }
    json_decref(body);
}
