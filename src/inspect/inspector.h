/* An inspector's state, and its answers to the API. All of this is for the world's thread. */
#ifndef TW_INSPECT_INSPECTOR_H
#define TW_INSPECT_INSPECTOR_H

#include <tickwork/inspect.h>

#include "inspect/server.h"

enum { TWI_MOST_UNDOS = 32 };

/* A search at which to pause. */
typedef struct twi_tripwire {
    char *text; /* NULL: there is none */
    tkw_search *search;
    size_t solutions; /* after the last step */
    bool tripped;     /* it has paused the world, at .step */
    bool unseen;      /* and the loop may since have gone past that step */
    uint64_t step;
} twi_tripwire;

typedef struct twi_inspector {
    tkw_world *world;
    tkw_inspect_desc desc;
    twi_server server;
    bool listening;

    bool paused;
    double speed;
    uint32_t steps_owed;
    uint64_t steps_seen; /* every step that the program has taken, whatever has been rewound */
    tkw_time slept;
    bool fast_forwarding;
    double seconds_owed; /* these three are for tkw_inspect_due */
    uint64_t asked_at;
    bool unpaced;
    twi_tripwire tripwire;

    /* While the world is scrubbed back: what to return to. */
    tkw_snapshot *present;
    uint64_t present_step;
    int present_back; /* how far the history reached from there */
    uint64_t epoch;   /* the world's, when the inspector last had it */

    struct twi_edit *edits[TWI_MOST_UNDOS]; /* that can be undone, the oldest first */
    int edit_count;
    struct twi_edit *begun; /* by the request that is being answered */

    /* When each was last asked for, by tw_nanoseconds. Zero: it is off. */
    uint64_t history_wanted, timing_wanted, undo_wanted;
    uint64_t timed_steps, timed_nanoseconds;
    struct twi_peaks *peaks;
    bool own_trace; /* the trace that is being recorded was begun from here */

    struct tkw_canvas *canvas;
} twi_inspector;

/* Each fills in the reply, or refuses the request. */
typedef void twi_answer(twi_inspector *inspector, twi_request *request);

twi_answer twi_route;
twi_answer twi_list_entities, twi_get_entity, twi_find, twi_get_search;
twi_answer twi_spawn, twi_patch_entity, twi_delete_entity;
twi_answer twi_get_value, twi_put_value, twi_resize_value, twi_delete_value;
twi_answer twi_list_state, twi_get_state;
twi_answer twi_get_components, twi_get_prefabs, twi_get_hash, twi_get_scene, twi_get_save;
twi_answer twi_get_systems, twi_put_system, twi_get_trace, twi_put_trace;
twi_answer twi_get_time, twi_post_time, twi_undo;
twi_answer twi_get_history, twi_post_history;
twi_answer twi_get_timeline;
twi_answer twi_get_frame, twi_pick;
twi_answer twi_get_restarts;

/* An entity's pairs: a list for each relation and direction in which it has any. */
json_t *twi_list_pairs(twi_inspector *inspector, twi_request *request, tkw_entity entity);

json_t *twi_list_groups(twi_request *request, tkw_world *world, tkw_entity entity);

/* Reads "7v1", "#7v1" or "#7", which leaves the generation zero. */
bool twi_scan_handle(const char *text, tkw_entity *handle);

/* Sets an entity's members "referrers" and "ties", with up to `most` entities in each list. */
void twi_set_ties(json_t **json, twi_request *request, tkw_world *world, tkw_entity entity,
                  uint32_t most);

/* Sets the members "lists" and "list_count", for one owner if that is an entity. */
void twi_set_lanes(json_t **json, tkw_world *world, tkw_entity owner, tkw_time within);

/* How fast a clock goes against the real one. Zero if it is paused. */
double twi_clock_rate(tkw_world *world, const char *clock);

/* The real time in which a span passes at such a rate, or TKW_NEVER. */
tkw_time twi_real_span(tkw_time span, double rate);

/* Every system, and then a zero handle, for free. NULL if memory runs out. */
tkw_system *twi_all_systems(tkw_world *world);

/* The longest step of the last five to ten seconds: of one system, or for no system of the world.
 * The first is called after each timed step. */
void twi_note_peaks(twi_inspector *inspector, uint64_t nanoseconds);
uint64_t twi_peak_of(const twi_inspector *inspector, tkw_system system);
void twi_release_peaks(twi_inspector *inspector);

/* The first takes a search's text, or NULL for none. The second is for after each step, and the
 * third for before the next. */
bool twi_set_tripwire(twi_inspector *inspector, twi_request *request, const char *text);
void twi_check_tripwire(twi_inspector *inspector);
void twi_show_tripped_step(twi_inspector *inspector);

/* For when the world has changed by something other than a step, which is no reason to pause. */
void twi_recount_tripwire(twi_inspector *inspector);

bool twi_can_draw(const twi_inspector *inspector);
void twi_release_canvas(twi_inspector *inspector);

#endif
