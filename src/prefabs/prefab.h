/* Prefabs. */
#ifndef TW_PREFABS_PREFAB_H
#define TW_PREFABS_PREFAB_H

#include "state/image.h"
#include "world/bulk.h"

/* A prefab's actions: the array of those at the top, and then the arrays that they lead to. */
typedef TW_ARRAY(tkw_action_desc) tw_script;

/* Inheritance is flattened when it is added. An inherited value stays the base's. */
typedef struct tw_prefab {
    char *name;
    TW_ARRAY(tw_supply) supplies;
    TW_ARRAY(const struct tw_prefab *) children;
    const tkw_action_desc *actions; /* those of its script, or of its base; or NULL */
    tw_script script;               /* the action module fills and frees it */
    struct tw_prefab *replaced;     /* the one that had its name before, or NULL */
    uint32_t levels;
    uint64_t entities;
} tw_prefab;

/* What this folder keeps in a world. */
typedef struct tw_prefabs {
    tw_map names;
    TW_ARRAY(tw_prefab *) all; /* in the order in which they were added */
    TW_ARRAY(void *) drafts;   /* their values of a type that a reload is changing */
} tw_prefabs;

extern const tw_module tw_prefab_module;

const tw_prefab *tw_find_prefab(const tkw_world *world, const char *name);

#endif
