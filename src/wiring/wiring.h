/* What the features of this folder keep in a world. Their simulation state lies in hidden
 * components and parts; this is only the way to it. */
#ifndef TW_WIRING_WIRING_H
#define TW_WIRING_WIRING_H

#include "world/extension.h"
#include "world/module.h"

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

typedef struct tw_wiring {
    TW_ARRAY(tw_relation *) relations;     /* in order of name */
    tw_relation *children, *owned, *teams; /* NULL until they are used */
    tw_departure *departures;              /* the latest, in a ring */
    uint64_t departure_count, cascades;

    /* Every tree, parents first, and scratch for going down it. */
    TW_ARRAY(tw_tree_entry) trees;
    TW_ARRAY(void *) inherited;
    uint64_t trees_version;
    TW_ARRAY(tkw_branch) pairs;
    const tw_store *paired_store;
    uint64_t paired_at;

    tw_store *names;
    tw_map *named; /* name hash to entity; a part */

    tw_map services;
    TW_ARRAY(struct tw_service *) service_list; /* with those that have been removed in this step */
    uint32_t removed_services;

    tw_map prefabs;
    TW_ARRAY(struct tw_prefab *) prefab_list;
    TW_ARRAY(void *) drafts; /* their values of a type that a reload is changing */

    TW_ARRAY(struct tw_observer *) observers;
    uint32_t last_observer, removed_observers;
    struct tw_mailbox *posted; /* a part; NULL until an event is posted */
} tw_wiring;

extern const tw_module tw_name_module, tw_relation_module, tw_field_module, tw_service_module,
    tw_prefab_module;

bool tw_wiring_create(tkw_world *world);

/* After the systems are gone. */
void tw_wiring_release(tkw_world *world);

#endif
