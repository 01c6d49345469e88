/* Prefabs. */
#ifndef TW_WIRING_PREFAB_H
#define TW_WIRING_PREFAB_H

#include "wiring/wiring.h"
#include "world/acting.h"
#include "world/bulk.h"

enum { TW_PREFAB_COMPONENTS = 1024, TW_PREFAB_LEVELS = 64, TW_PREFAB_ENTITIES = 1000000 };

/* Inheritance is flattened when it is added. An inherited value stays the base's. */
typedef struct tw_prefab {
    char *name;
    TW_ARRAY(tw_supply) supplies;
    TW_ARRAY(const struct tw_prefab *) children;
    const tkw_action_desc *actions; /* those of its script, or of its base; or NULL */
    tw_script script;
    struct tw_prefab *replaced; /* the one that had its name before, or NULL */
    uint32_t levels;
    uint64_t entities;
} tw_prefab;

const tw_prefab *tw_find_prefab(const tkw_world *world, const char *name);
void tw_prefabs_release(tkw_world *world);

/* The rest are exported for the scene library, and are not API. */

/* Makes a live entity that has no components an instance of the prefab that `desc` describes, which
 * needs no name and is not added. After a failure, the caller destroys it if it is still alive. */
TKW_API tkw_status tkw_prefab_apply_(tkw_world *world, tkw_entity entity,
                                     const tkw_prefab_desc *desc);

/* The second takes away the prefabs that have been added since the first. */
TKW_API size_t tkw_prefabs_mark_(const tkw_world *world);
TKW_API void tkw_prefabs_revert_(tkw_world *world, size_t mark);

#endif
