#ifndef GOLDEN_SETUP_H
#define GOLDEN_SETUP_H

#include <tickwork/motion.h>
#include <tickwork/tickwork.h>
#include <tickwork/transform.h>

/* Adds tickwork-2d's systems of motion. With the MSVC ABI they and this are in a DLL. */
TKW_API bool golden_add_motion(tkw_world *world);

#endif
