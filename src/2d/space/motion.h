/* The motion system's loop, once for each set of instructions. All give the same bits. */
#ifndef TW_2D_MOTION_H
#define TW_2D_MOTION_H

#include <tickwork/2d.h>

/* `gravity` may be NULL. */
typedef void tw2_mover(tkw_transform2d *transform, tkw_rigid_body2d *body,
                       const tkw_gravity2d *gravity, int count, float dt);

enum { TW2_MOST_MOVERS = 3 };

/* Lists those that this CPU can run, from the plain one to the widest, and returns how many. */
int tw2_list_movers(tw2_mover *movers[TW2_MOST_MOVERS]);

#endif
