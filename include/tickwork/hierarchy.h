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
