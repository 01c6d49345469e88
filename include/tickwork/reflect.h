/* Asking a world what it has, for tools that work with any component. No call here changes it.
 *
 * Those that list return how many things there are, and write the first `most` of them, so `most`
 * may be zero. What they write holds until the world is freed.
 */
#ifndef TICKWORK_REFLECT_H
#define TICKWORK_REFLECT_H

#include <tickwork/prefab.h>

/* Lists the registered types, in order of name. It leaves out groups, and the library's own notes
 * on an entity, such as its name and its place among its siblings. Writes up to `most`, which hold
 * until the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_world_types(const tkw_world *world, const tkw_type **types, size_t most);

/* Lists an entity's components and tags, in order of name. It leaves out groups, for which there is
 * tkw_groups_of, and the library's own notes on the entity. Writes up to `most`, which hold until
 * the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_types_of(const tkw_world *world, tkw_entity entity, const tkw_type **types,
                            size_t most);

/* The name of the group that a type stands for, or NULL if it is not one. It holds as long as the
 * type does. In a batch: allowed. */
TKW_API const char *tkw_group_name(const tkw_type *type);

/* The size of one of a field's elements. That of a string is a byte. In a batch: allowed. */
TKW_API size_t tkw_element_size(const tkw_field *field);

/* Lists the clocks' names, in the order in which they were added. Writes up to `most`, which hold
 * until the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_world_clocks(const tkw_world *world, const char **names, size_t most);

/* Lists the action types' names, in the order in which they were added. Writes up to `most`, which
 * hold until the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_world_action_types(const tkw_world *world, const char **names, size_t most);

/* Lists the prefabs' names, in order of name. Writes up to `most`, which hold until the world is
 * freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_world_prefabs(const tkw_world *world, const char **names, size_t most);

/* Lists a prefab's components, tags and groups, with those that it inherits. Writes up to `most`,
 * which hold until the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_prefab_values(const tkw_world *world, const char *prefab, tkw_value *values,
                                 size_t most);

/* Lists the names of a prefab's children, with those that it inherits. Writes up to `most`, which
 * hold until the world is freed, and returns how many there are. In a batch: allowed. */
TKW_API size_t tkw_prefab_children(const tkw_world *world, const char *prefab, const char **names,
                                   size_t most);

/* A prefab's actions, which may be inherited, or NULL. The array ends at TKW_ACTION_NONE, and holds
 * until the world is freed. In a batch: allowed. */
TKW_API const tkw_action_desc *tkw_prefab_actions(const tkw_world *world, const char *prefab);

/* The role that a prefab's instances have as children, or NULL if there is no such prefab. It holds
 * until the world is freed. In a batch: allowed. */
TKW_API const char *tkw_prefab_role(const tkw_world *world, const char *prefab);

/* What one instance of a prefab comes to, with its descendants. */
typedef struct tkw_prefab_size {
    size_t entities, levels;
} tkw_prefab_size;

/* Counts the entities and the levels in one instance of a prefab. All zero if there is no such
 * prefab. In a batch: allowed. */
TKW_API tkw_prefab_size tkw_prefab_measure(const tkw_world *world, const char *prefab);

/* Writes up to `most` of a prefab's pairs, with those that it inherits, and returns how many it
 * has. What they point to holds until the world is freed or reloaded. In a batch: allowed. */
TKW_API size_t tkw_prefab_pairs(const tkw_world *world, const char *prefab, tkw_pair_desc *pairs,
                                size_t most);

#endif
