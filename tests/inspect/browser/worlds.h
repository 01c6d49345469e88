/* The worlds that the browser tests look at. Each may change the inspector's settings. */
#ifndef BROWSER_WORLDS_H
#define BROWSER_WORLDS_H

#include <tickwork/inspect.h>
#include <tickwork/tickwork.h>

typedef void world_maker(tkw_world *world, tkw_inspect_desc *desc);

world_maker make_orchard, make_lab, make_tiled_lab, make_crowd;
world_maker make_idle, make_future, make_costly, make_growing;

/* `name` may be NULL. */
tkw_entity spawn_named(tkw_world *world, const char *name);

#endif
