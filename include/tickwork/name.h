/* Names, groups, owners and teams. Each can be looked up both ways, and ends with its entity.
 * Questions about a dead entity are answered with nothing. Changes are refused in a batch. */
#ifndef TICKWORK_NAME_H
#define TICKWORK_NAME_H

#include <tickwork/query.h>

/* A name is unique in its world, and a taken one is TKW_ERROR_NAME. NULL or "" takes the name away.
 * tkw_name gives NULL for none; the string holds until the name changes or the entity dies. */
TKW_API tkw_status tkw_set_name(tkw_world *world, tkw_entity entity, const char *name);
TKW_API const char *tkw_name(const tkw_world *world, tkw_entity entity);
TKW_API tkw_entity tkw_named(const tkw_world *world, const char *name);

/* A group is a tag that is made from a name. This makes it if need be, so it is refused in a batch
 * if the group is new, and is NULL on failure. Use the result with tkw_add_type, tkw_remove_type
 * and tkw_has_type, and in queries. */
TKW_API const tkw_type *tkw_group(tkw_world *world, const char *name);

/* Writes the names of up to `most` of the entity's groups, in order of name, and returns how many
 * it is in. They hold until the world is freed. */
TKW_API size_t tkw_groups_of(const tkw_world *world, tkw_entity entity, const char **names,
                             size_t most);

/* An owner, such as a player, is an entity, and so is an owner's team. No entity means none. When
 * an owner or a team dies, what it had lives on without one. The loops go in the order of joining,
 * as those of link.h do. */
TKW_API tkw_status tkw_set_owner(tkw_world *world, tkw_entity entity, tkw_entity owner);
TKW_API tkw_entity tkw_owner(const tkw_world *world, tkw_entity entity);
TKW_API tkw_iter tkw_owned_by(tkw_world *world, tkw_entity owner);

TKW_API tkw_status tkw_set_team(tkw_world *world, tkw_entity owner, tkw_entity team);
TKW_API tkw_entity tkw_team(const tkw_world *world, tkw_entity owner);
TKW_API tkw_iter tkw_team_members(tkw_world *world, tkw_entity team);

#endif
