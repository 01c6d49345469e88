/* What relations keep in a world. Their simulation state lies in hidden components and parts; this
 * is only the way to it. */
#ifndef TW_RELATIONS_RELATIONS_H
#define TW_RELATIONS_RELATIONS_H

#include "state/image.h"
#include "world/keeper.h"

/* A group's tag has this name, a slash and its own. */
#define TW_GROUP "tkw.Group"
enum { TW_LONGEST_GROUP_NAME = 255 };

typedef struct tw_relation tw_relation;

/* An entity that left a list, and its neighbours at the time. */
typedef struct tw_departure {
    const tw_relation *relation;
    tkw_entity entity, owner, previous, next;
} tw_departure;

enum { TW_DEPARTURES = 256 };

/* An entity of a tree, and where in the same list its parent is. */
typedef struct tw_tree_entry {
    uint32_t entity, parent;
} tw_tree_entry;

typedef struct tw_relations {
    TW_ARRAY(tw_relation *) all;           /* in order of name */
    tw_relation *children, *owned, *teams; /* NULL until they are used */
    tw_departure *departures;              /* the latest, in two rings; see tw_departure_at */
    uint64_t departure_counts[2], cascades;
    uint64_t changes; /* rises with each relation's version */

    /* Every tree, parents first, and scratch for going down it. */
    TW_ARRAY(tw_tree_entry) trees;
    TW_ARRAY(void *) inherited;
    uint64_t trees_version;
    TW_ARRAY(tkw_branch) pairs;
    const tw_store *paired_store;
    uint64_t paired_addresses, paired_trees; /* the versions that the pairs are of */
    unsigned paired_sides;
} tw_relations;

/* Local lists have a ring of their own, so that they cannot make a shared loop lose its place. */
static inline tw_departure *tw_departure_at(const tw_relations *relations, bool local,
                                            uint64_t serial)
{
    return &relations->departures[serial % TW_DEPARTURES * 2 + local];
}

extern const tw_module tw_relation_module, tw_link_module;

#endif
