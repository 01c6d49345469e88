/* Prefabs: named recipes for entities. They are definitions and not simulation state, and an
 * entity keeps no tie to the one that made it. */
#ifndef TICKWORK_PREFAB_H
#define TICKWORK_PREFAB_H

#include <tickwork/action.h>

/* The length of a prefab's .children. For more, use .more_children. */
#define TKW_MAX_CHILDREN 16

/* The most components and tags that a prefab can have, with those that it inherits. */
#define TKW_MAX_PREFAB_COMPONENTS 1024

/* The most levels of children that a prefab can have. */
#define TKW_MAX_PREFAB_LEVELS 64

/* The most entities that one instance of a prefab can be. */
#define TKW_MAX_PREFAB_ENTITIES 1000000

/* A component with its value, or with NULL for its defaults, or a tag. */
typedef struct tkw_value {
    const tkw_type *type;
    const void *value;
} tkw_value;

/* A tkw_value for a tag, or for a component with its defaults: .values = {TKW_JUST(Enemy)}.
 * In a batch: allowed. */
#define TKW_JUST(T)          \
    {                        \
        TKW_TYPE_OF(T), NULL \
    }

/* A tkw_value for a component with a value: .values = {TKW_WITH(Position, {1, 2})}. The value
 * lasts to the end of the block. In a batch: allowed. */
#define TKW_WITH(T, ...)                             \
    {                                                \
        TKW_TYPE_OF(T), TKW_LASTING_(T, __VA_ARGS__) \
    }

/* A pair that each instance of a prefab gets, once it has its children. */
typedef struct tkw_pair_desc {
    const tkw_type *relation;
    const void *value; /* NULL: its defaults */

    /* Paths from the instance, such as "turret" or "/player"; see tkw_at_path. NULL: the instance.
     */
    const char *source, *target;
    tkw_entity entity; /* if it is given, this is the target */
} tkw_pair_desc;

/* What each instance of a prefab gets. */
typedef struct tkw_prefab_desc {
    const char *name;
    const char *inherits; /* a prefab whose components and children this one starts with */
    tkw_value values[TKW_MAX_TYPES]; /* more components, or other values for inherited ones */
    tkw_types without;               /* inherited components to leave out */
    const char *children[TKW_MAX_CHILDREN]; /* prefabs to spawn and attach, after inherited ones */

    /* For when those arrays are too short. They come next, and end at a NULL type or name. */
    const tkw_value *more_values;
    const char *const *more_children;

    bool replace; /* take the name from a prefab that has it. Those built on that one keep it */

    /* For each instance's own list, in place of inherited ones: .actions = TKW_ACTIONS(a, b). The
     * prefabs that they spawn can be added later. */
    const tkw_action_desc *actions;

    const tkw_pair_desc *pairs; /* after inherited ones. It ends at a NULL relation */

    /* The role that an instance has as another prefab's child. NULL: .name. It is not inherited. */
    const char *role;
} tkw_prefab_desc;

/* Adds a prefab. The prefabs that it names must exist, which rules out cycles. The values are
 * copied. A prefab can have 1,024 components, be 64 levels deep, and make a million entities.
 * In a batch: refused. */
TKW_API tkw_status tkw_prefab_add(tkw_world *world, const tkw_prefab_desc *desc);

/* The instances that tkw_instantiate_many makes. */
typedef struct tkw_instance_desc {
    const char *prefab;
    size_t count;
    tkw_value values[TKW_MAX_TYPES]; /* more components, or other values */
    tkw_entity *entities;            /* receives .count handles, unless NULL */
    bool local;                      /* as by tkw_spawn_local, and so are their children */
} tkw_instance_desc;

/* Makes an instance of a prefab. A parent is whole before its children are spawned, and a child is
 * attached before its hooks run. On failure it returns no entity, and nothing of the instance is
 * left. In a batch: queued, with a copy of the name, and the handle is provisional. */
TKW_API tkw_entity tkw_instantiate(tkw_world *world, const char *prefab);

/* Makes .count instances of a prefab, each as tkw_instantiate does. After a failure, none of them
 * is left. In a batch: queued, with copies of the name and the values, and the handles are
 * provisional. */
TKW_API tkw_status tkw_instantiate_many(tkw_world *world, const tkw_instance_desc *desc);

#endif
