/* Links, which are entity fields that know when their target dies, and intrusive lists.
 *
 * A loop from this header may change the world. Whatever it unlinks or destroys, the current entity
 * and the next included, it skips no other. It does yield those that are linked in ahead of it, and
 * disabled ones. Like any iterator, it ends with a message if it is used across a step, and so it
 * does if one turn unlinks over 256 entities with both the current and the next among them. In a
 * batch, a list's component must be in .looks_up.
 */
#ifndef TICKWORK_LINK_H
#define TICKWORK_LINK_H

#include <tickwork/query.h>

/* A mark for TKW_FIELDS: TKW_LINK(target, CLEAR). When the target dies,
 * - CLEAR sets the field to no entity, which counts as a change;
 * - REMOVE removes the component that holds the field;
 * - DESTROY destroys the entity that holds it, before the target, as if it were a child.
 * The world learns of a target from tkw_set, tkw_touch and tkw_write, and clears one that is dead
 * by then. */
#define TKW_LINK(field, action) (TKW_FIELD_MEANS_, field, TKW_MEANS_LINK_##action, NULL)

/* Begins a loop over the entities whose link `field` is `target`, in the order in which they came
 * to be. With a zero key, it yields those of every link field, in order of the field's name; an
 * entity with two such fields comes twice. In a batch: allowed. */
TKW_API tkw_iter tkw_referrers(tkw_world *world, tkw_key field, tkw_entity target);

/* A field, marked TKW_NODE, that puts its entity in a list. It is the world's to write: read it,
 * but never assign over it through a pointer. A new value starts out of any list, and one that
 * goes, even by a tkw_set over it, leaves its list after `dispose`. */
typedef struct tkw_node {
    tkw_entity owner, previous, next;
    tkw_entity self; /* no entity while it is in no list */
} tkw_node;

/* A mark for TKW_FIELDS: the field is a tkw_node. */
#define TKW_NODE(field) (TKW_FIELD_NODE_, field)
#define TKW_FIELD_NODE_(T, x) \
    {#x, offsetof(T, x), TKW_FIELD_SIZE_(T, x), TKW_KIND_ENTITY, TKW_MEANS_NODE, NULL, false, NULL},

/* A list is named by its node field and its owner, so it needs no set-up. With no owner it is the
 * world's own list for that field. When an owner dies, its list is emptied. */
typedef struct tkw_list {
    tkw_key node;
    tkw_entity owner;
} tkw_list;

/* Puts an entity at the back of a list, in constant time. An entity that lacks the component is
 * TKW_ERROR_MISSING, and one that is in a list already is TKW_ERROR_ARGUMENT.
 * In a batch: refused. */
TKW_API tkw_status tkw_list_push_back(tkw_world *world, tkw_list list, tkw_entity entity);

/* Puts an entity at the front of a list, in constant time. An entity that lacks the component is
 * TKW_ERROR_MISSING, and one that is in a list already is TKW_ERROR_ARGUMENT.
 * In a batch: refused. */
TKW_API tkw_status tkw_list_push_front(tkw_world *world, tkw_list list, tkw_entity entity);

/* Puts an entity just before `next` in its list, in constant time. An entity that lacks the
 * component is TKW_ERROR_MISSING, and one that is in a list already is TKW_ERROR_ARGUMENT.
 * In a batch: refused. */
TKW_API tkw_status tkw_list_insert_before(tkw_world *world, tkw_key node, tkw_entity entity,
                                          tkw_entity next);

/* Puts an entity just after `previous` in its list, in constant time. An entity that lacks the
 * component is TKW_ERROR_MISSING, and one that is in a list already is TKW_ERROR_ARGUMENT.
 * In a batch: refused. */
TKW_API tkw_status tkw_list_insert_after(tkw_world *world, tkw_key node, tkw_entity entity,
                                         tkw_entity previous);

/* Takes an entity out of its list, in constant time. If it is in none, this does nothing. A dead
 * entity is TKW_ERROR_HANDLE. In a batch: refused. */
TKW_API tkw_status tkw_list_unlink(tkw_world *world, tkw_key node, tkw_entity entity);

/* How many entities a list has. In a batch: allowed. */
TKW_API size_t tkw_list_count(tkw_world *world, tkw_list list);

/* Begins a loop over a list, from front to back. In a batch: allowed, if the node's component is in
 * .looks_up. */
TKW_API tkw_iter tkw_list_forward(tkw_world *world, tkw_list list);

/* Begins a loop over a list, from back to front. In a batch: allowed, if the node's component is in
 * .looks_up. */
TKW_API tkw_iter tkw_list_backward(tkw_world *world, tkw_list list);

#endif
