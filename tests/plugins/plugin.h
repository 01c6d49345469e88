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

#endif
