/* In place of the rest of tickwork-2d, whose dependencies a cross compiler lacks. */
#include "golden/setup.h"

#include "2d/space/systems.h"

bool tw2_add_twins(tw2_setup *setup, tkw_system_desc desc, const char *twin)
{
    (void)twin;
    return tkw_system_add(setup->world, &desc).id != 0;
}

bool golden_add_motion(tkw_world *world)
{
    return tw2_add_motion(&(tw2_setup){.world = world});
}
