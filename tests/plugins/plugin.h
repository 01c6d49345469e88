/* What each of the test plugins exports. */
#ifndef PLUGINS_PLUGIN_H
#define PLUGINS_PLUGIN_H

#include <tickwork/tickwork.h>

/* An element's: sets its component to 1, 2 and so on, and returns the sum that it reads back. */
int give_element(tkw_world *world, tkw_entity entity);

/* The guest's. The first adds a batch system, which gives each Seed a child with its value plus
 * ten, as a Made. */
void add_breeder(tkw_world *world);
void start_owned_timer(tkw_world *world, tkw_entity owner);
void destroy_by_action(tkw_world *world, tkw_entity entity);
tkw_status step_once(tkw_world *world);

/* The mod's. A wizard has 100 Mana and actions that never end, and comes with a repeating timer
 * and a supervisor. The last adds a type with .copy and .drop. */
void define_mod(tkw_world *world, void *user);
tkw_entity spawn_wizard(tkw_world *world);
void add_owning_type(tkw_world *world);

/* The host's, for the mod. */
typedef struct mod_counts {
    int hooks, fired, disposed, released, others;
} mod_counts;
extern mod_counts mod_calls;

#endif
