/* Prefabs: named recipes for entities. They are definitions and not simulation state, and an
 * entity keeps no tie to the one that made it. */
#ifndef TICKWORK_PREFAB_H
#define TICKWORK_PREFAB_H

#include <tickwork/action.h>

#define TKW_MAX_CHILDREN 16

/* A component with its value, or with NULL for its defaults, or a tag. */
typedef struct tkw_value {
    const tkw_type *type;
    const void *value;
} tkw_value;

/* .values = {TKW_WITH(Position, {1, 2}), TKW_JUST(Enemy)}. The second is for a tag, or a component
 * with its defaults. In C++, a value lasts only to the end of the statement. */
#define TKW_JUST(T)          \
    {                        \
        TKW_TYPE_OF(T), NULL \
    }
#define TKW_WITH(T, ...)                             \
    {                                                \
        TKW_TYPE_OF(T), TKW_ADDRESS_(T, __VA_ARGS__) \
    }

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
} tkw_prefab_desc;

/* The prefabs that it names must exist, which rules out cycles. The values are copied. A prefab can
 * have 1,024 components, be 64 levels deep, and make a million entities. Refused in a batch. */
TKW_API tkw_status tkw_prefab_add(tkw_world *world, const tkw_prefab_desc *desc);

typedef struct tkw_instance_desc {
    const char *prefab;
    size_t count;
    tkw_value values[TKW_MAX_TYPES]; /* more components, or other values */
    tkw_entity *entities;            /* receives .count handles, unless NULL */
} tkw_instance_desc;

/* A parent is whole before its children are spawned, and a child is attached before its hooks run.
 * After a failure, none of them is left. The first returns no entity then. In a batch: queued, with
 * copies of the name and the values, and the handles are provisional. */
TKW_API tkw_entity tkw_instantiate(tkw_world *world, const char *prefab);
TKW_API tkw_status tkw_instantiate_many(tkw_world *world, const tkw_instance_desc *desc);

#endif
