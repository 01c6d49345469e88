/* Sparks, smoke and trails. Part of tickwork-2d. */
#ifndef TICKWORK_PARTICLES_H
#define TICKWORK_PARTICLES_H

#include <tickwork/render.h>

/* How a particle began, in the world's space. Where it is now is worked out when it is drawn. */
typedef struct tkw_particle {
    float x, y, rotation;
    float vx, vy, spin;
    float age, life; /* in seconds */
} tkw_particle;

/* "tkw.Emitter2D". Particles are not entities: they live in their emitter, and go with it. Each
 * looks like the entity's render target, which is then not drawn itself. A sprite with several
 * frames plays them once over a particle's life. */
typedef struct tkw_emitter2d {
    float rate;     /* particles a second */
    uint32_t burst; /* this many more at the next run, which sets it to zero */
    uint32_t limit; /* on those alive. Zero: 10,000. At most a million */
    bool destroys;  /* the entity, once it has no particles, rate or burst. A local emitter does not
                       destroy a shared entity */

    /* Each is drawn at random when a particle is born. A maximum below its minimum is ignored. */
    tkw_time life, life_max;
    float speed, speed_max;
    float direction, spread; /* the middle and the width of the fan, turned with the entity */
    float radius;            /* of the disc in which they are born */
    float spin;              /* the fastest, either way */

    /* What acts on all its particles, from their births. */
    float gravity_x, gravity_y, drag;
    float size, size_end;          /* times the render target's */
    tkw_colour colour, colour_end; /* times its tint */
    bool aligned;                  /* they point the way that they move */

    /* The system's own. */
    uint64_t seed; /* zero: from the entity's handle */
    float owed;    /* the part of a particle that the rate has earned */
    tkw_time age;
    bool streaming; /* it had a rate at the last run, when it was at .from */
    tkw_point from;
    TKW_ARRAY_OF(tkw_particle) particles;
} tkw_emitter2d;

/* The descriptor of tkw_emitter2d. */
TKW_EXTERN_API(TKW_DATA_OF_(2D), tkw_emitter2d);

#endif
