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

/* Makes `child` the last child of `parent`, taking it from any that it had. Making an entity its
 * own ancestor is TKW_ERROR_ARGUMENT. The first two are queued in a batch, and the third is
 * refused. */
TKW_API tkw_status tkw_attach(tkw_world *world, tkw_entity child, tkw_entity parent);
TKW_API tkw_status tkw_detach(tkw_world *world, tkw_entity child);
TKW_API tkw_status tkw_attach_before(tkw_world *world, tkw_entity child, tkw_entity sibling);

TKW_API tkw_entity tkw_parent(const tkw_world *world, tkw_entity child);
TKW_API size_t tkw_child_count(const tkw_world *world, tkw_entity parent);
TKW_API tkw_iter tkw_children(tkw_world *world, tkw_entity parent);

/* Depth first, each before its own children, without the root. One that the loop destroys or
 * detaches is skipped with all that is below it. */
TKW_API tkw_iter tkw_descendants(tkw_world *world, tkw_entity root);

/* An entity's value, and that of its nearest ancestor with the same component. */
typedef struct tkw_branch {
    void *value;
    const void *parent;
} tkw_branch;

/* Passes a component down every tree in the world: the fast way to turn local offsets into world
 * ones. `visit` gets every branch, parents first, in one or more calls, and goes through them in
 * order. It may write the values, which marks no change, and cannot change the world. Refused in a
 * batch. */
typedef void tkw_inherit(const tkw_branch *branches, size_t count, void *user);
TKW_API tkw_status tkw_propagate_type(tkw_world *world, const tkw_type *type, tkw_inherit *visit,
                                      void *user);
#define tkw_propagate(world, T, visit, user) tkw_propagate_type(world, TKW_TYPE_OF(T), visit, user)

#endif
