/* Prefabs. */
#ifndef TW_PREFABS_PREFAB_H
#define TW_PREFABS_PREFAB_H

#include <stdatomic.h>

#include "state/image.h"
#include "world/bulk.h"

/* A prefab's actions: the array of those at the top, and then the arrays that they lead to. */
typedef TW_ARRAY(tkw_action_desc) tw_script;

typedef struct tw_prefab tw_prefab;

typedef struct tw_prefab_pair {
    tw_store *store;
    void *value;
    const char *source, *target;
    tkw_entity entity;
    void *draft; /* its value in the type that a reload is bringing */
} tw_prefab_pair;

/* What a prefab shares with those that replace it. */
typedef struct tw_prefab_name {
    tw_prefab *current; /* NULL after a revert of the first */
    size_t users;       /* the prefabs that have it */
    atomic_bool shown;  /* reflect.h has handed out the text, so it stays until the world goes */
    char text[];
} tw_prefab_name;

/* Inheritance is flattened when it is added. An inherited value or script stays with the prefab
 * that first had it, which is its lender. lifetime.h says how long a prefab lasts. */
struct tw_prefab {
    const char *name; /* the text of .shared_name */
    tw_prefab_name *shared_name;
    TW_ARRAY(tw_supply) supplies;
    TW_ARRAY(tw_prefab *) lenders; /* of each supply's value, or NULL */
    TW_ARRAY(tw_prefab *) children;
    TW_ARRAY(tw_prefab_pair) pairs;
    tw_store *role;                 /* its tag. One for its name is made when it is first a child */
    const tkw_action_desc *actions; /* those of its script, or of its lender; or NULL */
    tw_script script;               /* the action module fills and frees it */
    tw_prefab *script_lender;
    uint32_t levels;
    uint64_t entities;
    size_t holds, loans;
    atomic_bool shown; /* reflect.h has handed out pointers into it, so it stays like a name */
};

/* A prefab that was added while a mark was open, and the one that it replaced or NULL. */
typedef struct tw_addition {
    tw_prefab *added, *replaced;
} tw_addition;

/* What this folder keeps in a world. */
typedef struct tw_prefabs {
    tw_map names;             /* hash to tw_prefab_name */
    TW_ROSTER(tw_prefab) all; /* with those that have been replaced, but are still needed */
    TW_ARRAY(tw_addition) additions;
    size_t open_marks;
    TW_ARRAY(void *) drafts; /* their values of a type that a reload is changing */
} tw_prefabs;

extern const tw_module tw_prefab_module;

tw_prefab *tw_find_prefab(const tkw_world *world, const char *name);

#endif
