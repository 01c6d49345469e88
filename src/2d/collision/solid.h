/* Colliders in the world's space, and the exact test between two. */
#ifndef TW_2D_SOLID_H
#define TW_2D_SOLID_H

#include <tickwork/2d.h>

/* A circle, or with a negative radius a parallelogram, as a box in a stretched parent is. */
typedef struct tw2_solid {
    tkw_entity entity;
    tkw_point centre;
    tkw_point across, down; /* from the centre to the middles of two sides */
    float radius;
    uint32_t layers, seeks;
} tw2_solid;

TKW_EXTERN(tw2_solid);

/* False if it is flat or not finite, and so overlaps nothing. */
bool tw2_solid_make(tw2_solid *solid, const tkw_collider2d *collider, tkw_matrix matrix);

/* Half the width and half the height of the upright box round it. */
tkw_point tw2_solid_reach(const tw2_solid *solid);

/* Fills in `overlap`, for `a`, if they do. */
bool tw2_solids_overlap(const tw2_solid *a, const tw2_solid *b, tkw_overlap2d *overlap);

#endif
