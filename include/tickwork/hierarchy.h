/* Parents and children.
 *
 * Destroying an entity first destroys its descendants, each child in order and after its own, while
 * its parent can still be read. A hook can save a descendant by detaching it, but not one whose own
 * descendants have begun to go. Depth is not limited. Questions about a dead entity are answered
 * with nothing. Loops include disabled entities, and follow the rules of link.h.
 */
#ifndef TICKWORK_HIERARCHY_H
#define TICKWORK_HIERARCHY_H

#include <tickwork/query.h>

/* Makes `child` the last child of `parent`, taking it from any parent that it had. Making an entity
 * its own ancestor is TKW_ERROR_ARGUMENT. In a batch: queued. */
TKW_API tkw_status tkw_attach(tkw_world *world, tkw_entity child, tkw_entity parent);

/* Takes `child` from its parent, if it has one. A dead entity is TKW_ERROR_HANDLE.
 * In a batch: queued. */
TKW_API tkw_status tkw_detach(tkw_world *world, tkw_entity child);

/* As tkw_attach, but puts `child` just before `sibling`, which must have a parent.
 * In a batch: refused. */
TKW_API tkw_status tkw_attach_before(tkw_world *world, tkw_entity child, tkw_entity sibling);

/* An entity's parent, or no entity. In a batch: allowed. */
TKW_API tkw_entity tkw_parent(const tkw_world *world, tkw_entity child);

/* How many children an entity has. Zero if it is dead. In a batch: allowed. */
TKW_API size_t tkw_child_count(const tkw_world *world, tkw_entity parent);

/* Begins a loop over an entity's children, in order. In a batch: allowed. */
TKW_API tkw_iter tkw_children(tkw_world *world, tkw_entity parent);

/* Begins a loop over all that is below `root`, without the root: depth first, each before its own
 * children. One that the loop destroys or detaches is skipped with all that is below it.
 * In a batch: allowed. */
TKW_API tkw_iter tkw_descendants(tkw_world *world, tkw_entity root);

/* The value of a component on the nearest ancestor that has it, or NULL. It holds as long as
 * tkw_peek's pointer. In a batch: allowed, if the type is in .looks_up, as it is when the system's
 * .search finds it up. */
TKW_API const void *tkw_peek_up_value(tkw_world *world, tkw_entity entity, const tkw_type *type);

/* The T of the nearest ancestor that has one, as a const T *, or NULL; see tkw_peek_up_value.
 * In a batch: allowed, if T is in .looks_up. */
#define tkw_peek_up(world, entity, T) \
    TKW_CAST_(TKW_CONST_(T), tkw_peek_up_value(world, entity, TKW_TYPE_OF(T)))

/* Gives an entity a *role*: a name for paths, which need not be unique. A prefab's children have
 * their prefabs' names as roles. NULL or "" takes it away. Each different role stays in the world
 * for good, as a type does. In a batch: refused. */
TKW_API tkw_status tkw_set_role(tkw_world *world, tkw_entity entity, const char *role);

/* An entity's role, or NULL. It holds until the world is freed. In a batch: allowed. */
TKW_API const char *tkw_role(const tkw_world *world, tkw_entity entity);

/* The entity that a path such as "tank/turret" leads to from another, or no entity. Each step is a
 * child's name or role, or ".." for the parent. "wheel[2]" is the third child in that role, and
 * "[2]" the third of all. From no entity, or after a first "/", the first step is a name. A
 * backslash takes the next byte as it is. In a batch: allowed. */
TKW_API tkw_entity tkw_at_path(const tkw_world *world, tkw_entity from, const char *path);

/* Writes the path to an entity from the nearest one with a name, which may be itself. Returns its
 * length, and cuts it short to fit as snprintf does. It is empty if no ancestor has a name.
 * In a batch: allowed. */
TKW_API size_t tkw_path_of(const tkw_world *world, tkw_entity entity, char *path, size_t size);

/* An entity's value, and that of its nearest ancestor with the same component. */
typedef struct tkw_branch {
    void *value;
    const void *parent;
} tkw_branch;

/* The callback of tkw_propagate. It goes through the branches in order. It may write the values,
 * which marks no change, and cannot change the world. */
typedef void tkw_inherit(const tkw_branch *branches, size_t count, void *user);

/* Passes a component down every tree in the world: the fast way to turn local offsets into world
 * ones. `visit` gets every branch, parents first, in one or more calls. In a batch: refused. */
TKW_API tkw_status tkw_propagate_type(tkw_world *world, const tkw_type *type, tkw_inherit *visit,
                                      void *user);

/* Passes the component T down every tree; see tkw_propagate_type. In a batch: refused. */
#define tkw_propagate(world, T, visit, user) tkw_propagate_type(world, TKW_TYPE_OF(T), visit, user)

#endif
