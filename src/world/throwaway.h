/* Throwaway arrays. One stands in for a component that a batch may not have, so that the user's
 * loop neither crashes nor changes the world. */
#ifndef TW_WORLD_THROWAWAY_H
#define TW_WORLD_THROWAWAY_H

#include "world/world.h"

typedef struct tw_throwaway tw_throwaway;

/* An array of `count` values, which is added to `list` unless that has one that will do. It starts
 * as `source`, or with NULL as zeros. NULL for a tag, or if memory runs out. Any thread may call
 * it. */
void *tw_throwaway_for(tkw_world *world, tw_throwaway **list, const tkw_type *type, uint32_t count,
                       const void *source);

/* Frees a list's arrays, and empties it. */
void tw_throwaways_free(tkw_world *world, tw_throwaway **list);

#endif
