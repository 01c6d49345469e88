/* Bodies that move, and entities that last only so long. Part of tickwork-2d. */
#ifndef TICKWORK_MOTION_H
#define TICKWORK_MOTION_H

#include <tickwork/type.h>

/* "tkw.RigidBody2D": moves the entity's transform, in its parent's space. Each run adds the
 * acceleration to the velocity, then gravity, takes off the drag, and then moves. */
typedef struct tkw_rigid_body2d {
    float vx, vy; /* a second */
    float spin;   /* radians a second */
    float drag;   /* the share of vx and vy that is lost in a second, at the present rate */
    float ax, ay;
} tkw_rigid_body2d;

/* "tkw.Gravity2D". It never takes the speed in its own direction past the terminal speed, and
 * leaves a body that is already faster alone. */
typedef struct tkw_gravity2d {
    float x, y;
    float terminal_x, terminal_y; /* negative, the default: no limit */
} tkw_gravity2d;

/* "tkw.Lifetime": destroys the entity after this long. Setting it starts the wait again. */
typedef struct tkw_lifetime {
    tkw_time span;
} tkw_lifetime;

/* The descriptor of tkw_rigid_body2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_rigid_body2d);

/* The descriptor of tkw_gravity2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_gravity2d);

/* The descriptor of tkw_lifetime. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_lifetime);

/* A gravity component with no terminal speed. In a batch: allowed. */
TKW_API tkw_gravity2d tkw_gravity(float x, float y);

#endif
