/* The pairs that a prefab gives each instance. */
#ifndef TW_PREFABS_PAIRS_H
#define TW_PREFABS_PAIRS_H

#include "prefabs/prefab.h"

/* Gives a new prefab copies of its base's pairs, which may be NULL, and then of its own. A failure
 * is logged. */
tkw_status tw_copy_prefab_pairs(tkw_world *world, const char *call, tw_prefab *prefab,
                                const tw_prefab *base, const tkw_pair_desc *own);

void tw_release_prefab_pairs(tkw_world *world, tw_prefab *prefab);

/* For an instance that has its children. */
tkw_status tw_give_pairs(tkw_world *world, const char *call, const tw_prefab *prefab,
                         tkw_entity instance);

extern const tw_module tw_prefab_pair_module;

#endif
