/* Solids: colliders that cannot pass through each other. They need TKW_2D_SOLIDS. This is arcade
 * physics, in which a collision never turns a body. Part of tickwork-2d; see docs/collisions.md. */
#ifndef TICKWORK_SOLID_H
#define TICKWORK_SOLID_H

#include <tickwork/transform.h>

/* What can move a solid. In a scene: "static", "kinematic" or "moving". */
typedef enum tkw_solid_kind {
    TKW_SOLID_STATIC,    /* nothing: a wall */
    TKW_SOLID_KINEMATIC, /* only the program. It pushes and carries moving ones: a lift */
    TKW_SOLID_MOVING     /* the program, and the solids and terrain that it meets: a player */
} tkw_solid_kind;

/* "tkw.SolidBody2D": makes an entity's collider solid. Each run of "tkw.Solids2D" takes a moving
 * body from where the last run left it towards where its transform is now, as far as it can go. It
 * corrects the transform, and the velocity in tkw_rigid_body2d if there is one. Use tkw_teleport to
 * jump over what lies between. */
typedef struct tkw_solid_body2d {
    tkw_solid_kind kind;
    bool one_way; /* static or kinematic: it stops only what comes down on it from above */

    /* These are for a moving body. */
    bool drops;      /* it passes through all that is one-way */
    uint32_t passes; /* the layers that it goes through */
    float mass;      /* of two that meet, the lighter gives way more. Zero: 1 */
    float bounce;    /* the share of its speed into a surface that comes back, from 0 to 1 */
    float friction;  /* the share of its speed along the ground that is lost in a second */
    float max_slope; /* the steepest ground that it can stand on, in radians. Zero: 50 degrees */

    /* Each run sets these in a moving body. Up is against its gravity, or with none, towards -y. */
    bool on_ground, on_wall, on_ceiling;
    tkw_entity ground;       /* what it stands on */
    tkw_point ground_normal; /* away from that ground */
    tkw_point wall_normal;   /* away from the wall that it has run into */

    /* Where the last run left it, in the world's space. That counts only while .last_of is this
     * entity, so a copy starts afresh. Leave both at zero. */
    tkw_point last;
    tkw_entity last_of;
} tkw_solid_body2d;

/* The descriptor of tkw_solid_body2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_solid_body2d);

#endif
