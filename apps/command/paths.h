/* The paths of many entities, in a world whose hierarchy no longer changes. */
#ifndef COMMAND_PATHS_H
#define COMMAND_PATHS_H

#include "command.h"
#include "text.h"

/* Adds what tkw_path_of gives. That counts an entity's earlier siblings at each call, and this
 * counts them once for the world. False, with nothing added, if neither the entity nor an ancestor
 * within 64 levels has a name. */
bool add_path(text *to, tkw_world *world, tkw_entity entity);

/* Frees what has been counted. */
void forget_paths(void);

#endif
