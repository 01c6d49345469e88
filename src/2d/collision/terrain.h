/* Asking terrain for its shapes, in the world's space. */
#ifndef TW_2D_TERRAIN_H
#define TW_2D_TERRAIN_H

#include "2d/collision/index.h"

/* One entity's terrain of one kind. */
typedef struct tw2_terrain {
    tkw_entity entity;
    tkw_terrain_desc kind;
    const void *value; /* NULL while the entity lacks the kind's component */
    tkw_matrix matrix, inverse;
    tkw_terrain_extent extent; /* as tw2_terrains_index found it */
} tw2_terrain;

/* All zero is an empty one. */
typedef struct tw2_terrains {
    TW_ARRAY(tw2_terrain) all; /* an entity's kinds lie together */
    TW_ARRAY(uint32_t) firsts; /* by an entity's index: where its kinds begin, if it has any */
    bool is_indexed;
    tw2_index index;
    TW_ARRAY(tw2_shape) bounds;
} tw2_terrains;

void tw2_terrains_release(tw2_terrains *list, const tkw_allocator *allocator);

/* Files many terrains by their extents as they are now, for tw2_walk_terrains. With few of them, or
 * no memory, that tries each. */
void tw2_terrains_index(tkw_world *world, tw2_terrains *list);

/* Adds an entity to a list, once for each kind. False if memory runs out. */
bool tw2_terrains_add(tkw_world *world, tw2_terrains *list, tkw_entity entity, tkw_matrix matrix);

/* Replaces a list with all the terrain, where it is now. */
bool tw2_terrains_gather(tw2_placer *placer, tw2_terrains *list);

/* The list that is used between runs, whose values are kept up to date. NULL if the world has no
 * kind of terrain. */
tw2_terrains *tw2_lasting_terrains(tkw_world *world);

/* A box that moves along a line, or stands still. */
typedef struct tw2_terrain_walk {
    tkw_world *world;
    tkw_bounds box;
    tkw_point way;
    uint32_t layers;
    const float *limit; /* a share of the way, which visits may lower; or NULL */

    /* The shape's .layers are not zero. On a long way, one may be visited twice. */
    void (*visit)(tkw_entity terrain, const tkw_terrain_shape *shape, const tw2_hull *hull,
                  void *data);
    void *data;
} tw2_terrain_walk;

/* Visits the shapes that the box may meet. Any thread may call it. */
void tw2_walk_terrain(const tw2_terrain *terrain, const tw2_terrain_walk *walk);

/* The same for a whole list, which must not have changed since tw2_terrains_index. */
void tw2_walk_terrains(const tw2_terrains *list, const tw2_terrain_walk *walk);

#endif
