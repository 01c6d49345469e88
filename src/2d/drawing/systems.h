/* The systems that animate sprites and order what is drawn. */
#ifndef TW_2D_DRAWING_SYSTEMS_H
#define TW_2D_DRAWING_SYSTEMS_H

#include "2d/common/setup.h"

bool tw2_add_animation(tw2_setup *setup);
bool tw2_add_renderer(tw2_setup *setup);

/* Registers the type that the animator keeps beside each animation. */
tkw_status tw2_register_pace(tkw_world *world);

#endif
