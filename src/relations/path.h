/* Roles: the names that entities have among their siblings. Each is a hidden tag, so a prefab's
 * children get theirs for a bit each. */
#ifndef TW_RELATIONS_PATH_H
#define TW_RELATIONS_PATH_H

#include "relations/relations.h"

#define TW_ROLE "tkw.Role"

/* The tag for a role, which is made if need be. NULL on failure, which is logged. */
tw_store *tw_role_tag(tkw_world *world, const char *call, const char *role);

extern const tw_module tw_path_module;

#endif
