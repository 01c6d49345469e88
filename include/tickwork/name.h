/* Names, groups, owners and teams. Each can be looked up both ways, and ends with its entity.
 * Questions about a dead entity are answered with nothing. Changes are refused in a batch. */
#ifndef TICKWORK_NAME_H
#define TICKWORK_NAME_H

#include <tickwork/query.h>

/* Names an entity. A name is unique in its world, and a taken one is TKW_ERROR_NAME. NULL or ""
 * takes the name away. In a batch: refused. */
TKW_API tkw_status tkw_set_name(tkw_world *world, tkw_entity entity, const char *name);

/* An entity's name, or NULL if it has none. The string holds until the name changes or the entity
 * dies. In a batch: allowed. */
TKW_API const char *tkw_name(const tkw_world *world, tkw_entity entity);

/* The entity with this name, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_named(const tkw_world *world, const char *name);

/* The tag that stands for the group with this name, which is made if need be. Use it with
 * tkw_add_type, tkw_remove_type and tkw_has_type, and in queries. It holds until the world is
 * freed. Returns NULL on failure. In a batch: allowed, if the group exists, and otherwise
 * refused. */
TKW_API const tkw_type *tkw_group(tkw_world *world, const char *name);

/* Writes the names of up to `most` of the entity's groups, in order of name, and returns how many
 * it is in. They hold until the world is freed. In a batch: allowed. */
TKW_API size_t tkw_groups_of(const tkw_world *world, tkw_entity entity, const char **names,
                             size_t most);

/* Gives an entity an owner, such as a player, which is an entity too. No entity means none. When an
 * owner dies, what it had lives on without one. In a batch: refused. */
TKW_API tkw_status tkw_set_owner(tkw_world *world, tkw_entity entity, tkw_entity owner);

/* An entity's owner, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_owner(const tkw_world *world, tkw_entity entity);

/* Begins a loop over what an owner has, in the order of joining. It follows the rules of link.h.
 * In a batch: allowed. */
TKW_API tkw_iter tkw_owned_by(tkw_world *world, tkw_entity owner);

/* Puts an owner in a team, which is an entity too. No entity means none. When a team dies, its
 * members live on without one. In a batch: refused. */
TKW_API tkw_status tkw_set_team(tkw_world *world, tkw_entity owner, tkw_entity team);

/* An owner's team, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_team(const tkw_world *world, tkw_entity owner);

/* Begins a loop over a team's members, in the order of joining. It follows the rules of link.h.
 * In a batch: allowed. */
TKW_API tkw_iter tkw_team_members(tkw_world *world, tkw_entity team);

#endif
