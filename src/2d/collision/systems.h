/* The system that finds overlaps. */
#ifndef TW_2D_COLLISION_SYSTEMS_H
#define TW_2D_COLLISION_SYSTEMS_H

#include "2d/common/setup.h"

bool tw2_add_overlaps(tw2_setup *setup);

#endif
