/* The systems that take input. */
#ifndef TW_2D_INPUT_SYSTEMS_H
#define TW_2D_INPUT_SYSTEMS_H

#include "2d/common/setup.h"

bool tw2_add_input(tw2_setup *setup);

#endif
