/* Throwaway arrays. One stands in for a component that a batch may not have, so that the user's
 * loop neither crashes nor changes the world. */
#ifndef TW_WORLD_DECOY_H
#define TW_WORLD_DECOY_H

#include "world/world.h"

typedef struct tw_decoy tw_decoy;

/* An array of `count` values, which is added to `list` unless that has one that will do. It starts
 * as `source`, or with NULL as zeros. NULL for a tag, or if memory runs out. Any thread may call
 * it. */
void *tw_decoy_for(tkw_world *world, tw_decoy **list, const tkw_type *type, uint32_t count,
                   const void *source);

/* Frees a list's arrays, and empties it. */
void tw_decoys_free(tkw_world *world, tw_decoy **list);

#endif
