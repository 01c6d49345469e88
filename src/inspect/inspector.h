/* An inspector's state, and its answers to the API. All of this is for the world's thread. */
#ifndef TW_INSPECT_INSPECTOR_H
#define TW_INSPECT_INSPECTOR_H

#include <tickwork/inspect.h>

#include "inspect/server.h"

typedef struct twi_inspector {
    tkw_world *world;
    tkw_inspect_desc desc;
    twi_server server;
    bool listening;

    bool paused;
    double speed;
    uint32_t steps_owed;
    tkw_time slept;
    double seconds_owed; /* these two are for tkw_inspect_due */
    uint64_t asked_at;

    /* While the world is scrubbed back: what to return to. */
    tkw_snapshot *present;
    uint64_t present_step, epoch;
    int present_back; /* how far the history reached from there */

    /* When each was last asked for, by tw_nanoseconds. Zero: it is off. */
    uint64_t history_wanted, timing_wanted;
    uint64_t timed_steps, timed_nanoseconds;

    struct tkw_canvas *canvas;
} twi_inspector;

/* Each fills in the reply, or refuses the request. */
typedef void twi_answer(twi_inspector *inspector, twi_request *request);

twi_answer twi_route;
twi_answer twi_list_entities;
twi_answer twi_get_entity, twi_put_component, twi_delete_component;
twi_answer twi_get_components, twi_get_hash;
twi_answer twi_get_systems, twi_put_system, twi_get_trace, twi_put_trace;
twi_answer twi_get_time, twi_post_time;
twi_answer twi_get_timeline;
twi_answer twi_get_frame;

/* A component of an entity, with each number, text and reference in it. */
json_t *twi_describe_component(twi_inspector *inspector, tkw_entity entity, const tkw_type *type);

/* The history's snapshot of the step before the one that is shown, or NULL. */
const tkw_snapshot *twi_step_before(const tkw_world *world);

/* An entity's pairs: a list for each relation and direction in which it has any. */
json_t *twi_list_pairs(twi_inspector *inspector, twi_request *request, tkw_entity entity);

/* Sets the members "lists" and "list_count", for one owner if that is an entity. */
void twi_set_lanes(json_t **json, tkw_world *world, tkw_entity owner, tkw_time within);

/* The first keeps the world as it is. */
void twi_forget_present(twi_inspector *inspector);

/* Refuses a change while the world is scrubbed back, unless it is to something local. */
bool twi_check_change(const twi_inspector *inspector, twi_request *request, bool local);
tkw_status twi_return_to_present(twi_inspector *inspector);

bool twi_can_draw(const twi_inspector *inspector);
void twi_release_canvas(twi_inspector *inspector);

#endif
