/* Loops over a relation's lists, which survive whatever is unlinked on the way. */
#ifndef TW_RELATIONS_WALK_H
#define TW_RELATIONS_WALK_H

#include "relations/relation.h"

typedef enum tw_walk_kind {
    TW_FORWARD,
    TW_BACKWARD,
    TW_DEPTH_FIRST, /* into each member's own list too */
    TW_EVERY_LINK,  /* forward, and then through each later relation that is a link's */
} tw_walk_kind;

/* `relation` may be NULL, for an empty loop. */
tkw_iter tw_walk(tkw_world *world, tw_relation *relation, tkw_entity owner, tw_walk_kind kind);

/* The relation of the link field that comes first by name, or NULL. */
tw_relation *tw_first_link(const tkw_world *world);

#endif
