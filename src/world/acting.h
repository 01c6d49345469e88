/* Where actions come into the work of the folders that they are built on. src/action defines these.
 * The first six are for a world whose .actions is not NULL. */
#ifndef TW_WORLD_ACTING_H
#define TW_WORLD_ACTING_H

#include "world/world.h"

/* In each round of a boundary, and in a step once the clocks have moved. */
void tw_actions_boundary(tkw_world *world);
void tw_actions_run(tkw_world *world);

/* An event is being delivered. It runs no callback. */
void tw_actions_hear(tkw_world *world, const tw_store *event, tkw_entity target);

/* The smallest step that reaches an action's deadline, or TKW_NEVER. */
tkw_time tw_actions_until_due(tkw_world *world);
bool tw_actions_want_every_step(const tkw_world *world);

/* Cancels the world's own list, as it is about to be freed. */
void tw_actions_close(tkw_world *world);
void tw_actions_release(tkw_world *world);

/* A prefab's actions: the array of those at the top, and then the arrays that they lead to. */
typedef TW_ARRAY(tkw_action_desc) tw_script;

/* Checks an array of descriptions, and copies it deeply into an empty script, which must be
 * released even after a failure. The last gives such an array to each entity that is alive. They
 * log. */
tkw_status tw_script_copy(tkw_world *world, const char *call, const tkw_action_desc *descs,
                          tw_script *script);
void tw_script_release(tkw_world *world, tw_script *script);
tkw_status tw_script_give(tkw_world *world, const char *call, const tkw_action_desc *descs,
                          const tkw_entity *entities, size_t count);

#endif
