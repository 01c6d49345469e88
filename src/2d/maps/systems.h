/* What tkw_2d_add takes from this folder. */
#ifndef TW_2D_MAPS_SYSTEMS_H
#define TW_2D_MAPS_SYSTEMS_H

#include "2d/common/setup.h"
#include "2d/maps/map.h"

bool tw2_add_maps(tw2_setup *setup);

/* Has tile layers and obstacles take part in collisions. */
tkw_status tw2_add_map_terrain(tkw_world *world, tw2_maps *maps);

#endif
