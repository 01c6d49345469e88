/* What a world keeps for actions beside their table, and calling their callbacks. */
#ifndef TW_ACTION_ACTIONS_H
#define TW_ACTION_ACTIONS_H

#include "action/label.h"
#include "action/table.h"
#include "action/tween_index.h"
#include "fields/path.h"
#include "state/part.h"
#include "world/module.h"

#define TW_ACTION_OWNER "tkw.ActionOwner"

/* The second has the hooks of a world that uses actions, and is off until then. */
extern const tw_module tw_action_module, tw_running_actions_module;

/* One action of a plan; see plan.h. */
typedef struct tw_draft {
    tw_spec spec; /* its value is still its source's */
    void *source;
    tw_definition *definition;
    const tkw_action_desc *contents;
    uint32_t list;     /* the place of its list in the plan, plus one; zero at the top */
    uint32_t original; /* the action that it is a copy of */
    uint32_t made;
} tw_draft;

/* What a turn may do, and has done; see runaway.h. */
typedef struct tw_budget {
    uint64_t work, most_work;
    uint64_t spawn_limit;
    uint64_t population;     /* of entities and actions, when it began */
    uint64_t self_spawns;    /* of prefabs that spawn themselves, late in the turn */
    tkw_action self_spawner; /* the root of the last of those */
    bool deep;               /* some chain has gone past the free depth */
    bool spent, runaway;
} tw_budget;

typedef struct tw_actions {
    tkw_world *world;
    const tkw_allocator *allocator;
    const struct tw_part *part;
    tw_table *table;  /* its state */
    tw_store *owners; /* the index of an entity's own list; NULL until one has had a list */
    tw_listener on_disabling;
    TW_ARRAY(tkw_action_type *) types;
    tw_map type_names;
    tw_map texts; /* the glossary's text moves, and what tkw_action_get points to must not */
    uint32_t names_kept, slots_then; /* the texts and the actions, when names were last dropped */
    bool has_dropped_names;
    TW_ARRAY(tw_draft) plan;
    TW_ARRAY(void *) migrated; /* in a reload, new values for the prefabs' actions */
    struct tw_ending *endings; /* the innermost */

    /* A turn is a boundary, or a step's run of the actions. */
    bool in_turn;
    bool tweens_behind; /* in a run: the clocks have moved on, and the tweens have not */
    bool tweens_ahead;  /* they have */
    uint8_t depth;      /* of the action that is being seen to */
    tkw_action cause;   /* that action, or its root if it has a depth */
    tw_budget budget;
    tw_tween_index tween_index;
    uint64_t first_order;  /* of the armings in this run */
    const tw_clock *clock; /* on which things are happening at .moment, before its now; or NULL */
    tkw_time moment;
} tw_actions;

/* NULL if memory runs out. The second logs that. */
tw_actions *tw_need_actions(tkw_world *world);
bool tw_need_owners(tw_actions *actions, const char *call);

/* Where the index of an owner's list is kept, or NULL if it has never had one. */
uint32_t *tw_list_of(const tw_actions *actions, tkw_entity owner);

const tw_clock *tw_clock_of(const tw_actions *actions, const tw_track *track);

/* The moment that things are happening at, on an action's clock. */
tkw_time tw_moment_for(const tw_actions *actions, const tw_act *act);

/* Has the next boundary look at what has been marked. */
static inline void tw_ask_for_turn(tw_actions *actions)
{
    if (!actions->in_turn && actions->table->marked) actions->world->has_pending = true;
}

static inline tw_store *tw_store_of(const tw_actions *actions, const tw_spec *spec)
{
    return spec->type ? tw_map_get(&actions->world->names, spec->type) : NULL;
}

/* NULL if the program has no such type, or its state is not what the action holds. */
const tkw_action_type *tw_type_for(const tw_actions *actions, const tw_spec *spec);

/* Logs why a type cannot have the state that it has, if it cannot. */
tkw_status tw_check_state(tkw_world *world, const char *call, const tkw_action_type *type);

/* Around anything that may run a callback for an action, whose value holds until it is over. The
 * second returns whether the action has not ended. */
void tw_pin(tw_actions *actions, uint32_t index);
bool tw_unpin(tw_actions *actions, uint32_t index);

tkw_ctx tw_context(const tw_actions *actions, const tw_act *act, const tkw_action_type *type);

/* Returns whether the action has not ended. */
bool tw_give_signal(tw_actions *actions, uint32_t index, tkw_signal signal);

/* Logs a failure as `the tween of Position.x on entity 3v1 ...`, and returns `status`. */
TW_COLD tkw_status tw_fail_act(const tw_actions *actions, const tw_act *act, tkw_status status,
                               const char *what);

/* Follows a tween's path to a number. Returns what is wrong with it, or NULL. */
const char *tw_follow_tween_path(const tkw_type *type, const char *path, tkw_path_end *end);

/* Frees a value of a prefab's action. */
void tw_script_drop_value(tkw_world *world, const tkw_type *type, const void *value);

/* The modules' hooks. */
tkw_status tw_script_copy(tkw_world *world, const char *call, struct tw_prefab *prefab);
void tw_script_release(tkw_world *world, struct tw_prefab *prefab);
tkw_status tw_script_give(tkw_world *world, const char *call, const struct tw_prefab *prefab,
                          const tkw_entity *entities, size_t count);
void tw_actions_trim(tkw_world *world, const tkw_allocator *allocator);
void tw_actions_close(tkw_world *world);
void tw_actions_release(tkw_world *world);

#endif
