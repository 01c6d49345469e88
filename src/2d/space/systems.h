/* The systems that move things and end them. */
#ifndef TW_2D_SPACE_SYSTEMS_H
#define TW_2D_SPACE_SYSTEMS_H

#include "2d/common/setup.h"

bool tw2_add_blending(tw2_setup *setup);
bool tw2_add_motion(tw2_setup *setup);
bool tw2_add_particles(tw2_setup *setup);
bool tw2_add_lifetime(tw2_setup *setup);

#endif
