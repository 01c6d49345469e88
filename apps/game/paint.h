/* Painting sprites from distances. A shape is its distance from the point that is being painted,
 * which is negative inside it. Pictures do not feed the simulation, so this can use <math.h>. */
#ifndef PAINT_H
#define PAINT_H

#include "game.h"

/* One pixel, while layers are put on it. */
typedef struct Dab {
    float x, y;                      /* from the middle of the sprite */
    float radius, angle;             /* the same; the angle is clockwise from the top */
    float phase;                     /* of the animation, from 0 to below 1 */
    float density;                   /* pixels to the unit */
    float lit[3], glowing[3], alpha; /* premultiplied */
    float height;                    /* from which the light is worked out */
} Dab;

typedef struct Picture {
    const char *name;
    void (*paint)(Dab *dab);
    float width, height, density;
    int frames, frame_ms;
} Picture;

bool add_picture(tkw_world *world, const Picture *picture);

/* A raised piece of metal, with a shadow round it. */
void plate(Dab *dab, float distance, uint32_t rgb, float bevel);

/* Something that shines by itself, and the light around it. */
void lamp(Dab *dab, float distance, uint32_t rgb, float halo);
void shine(Dab *dab, uint32_t rgb, float alpha);

float disc(float x, float y, float radius);
float ring(const Dab *dab, float radius, float width);
float gear(const Dab *dab, float radius, float depth, int teeth, float turned);
float outline(float x, float y, const tkw_point *corners, size_t count);
#define POLYGON(x, y, ...) \
    outline(x, y, (const tkw_point[]){__VA_ARGS__}, LENGTH(((const tkw_point[]){__VA_ARGS__})))

/* From `from` to `to`, narrowing from the first radius to the second. */
float rod(float x, float y, tkw_point from, tkw_point to, float first, float second);

/* The point, turned into the top one of `count` equal sectors. `turned` is in sectors. */
tkw_point sector(const Dab *dab, int count, float turned);

#endif
