/* A world's origin, and the identities that are made from it. src/transfer/identity.c keeps them.
 */
#ifndef TW_STATE_ORIGIN_H
#define TW_STATE_ORIGIN_H

#include "state/part.h"
#include "world/world.h"

/* Where identities come from. It is a part. */
typedef struct tw_identity_source {
    uint64_t origin, issued;
} tw_identity_source;

typedef struct tw_identities {
    tw_store *store;
    tw_part *source;
    tw_map holders;
    uint32_t expected; /* by the restore that is being planned */
} tw_identities;

/* The generation of a timer or an action that takes a slot, given the slot's last, which is zero in
 * a new one. Each origin begins far from the others, so that a handle which has come from another
 * world as plain numbers does not match one of this world's. The origin zero begins at one. */
static inline uint32_t tw_next_generation(const tkw_world *world, uint32_t last)
{
    if (last || !world->identities || !world->identities->source) return last + 1;
    const tw_identity_source *source = world->identities->source->state;
    return (uint32_t)(source->origin * 0x9e3779b9U) / 2 + 1;
}

#endif
