/* The playground, whose entities also get pairs, solid bodies on a changing map, animations, sounds
 * and arrays that grow as C++'s do. All its choices come from the world's random numbers. */
#ifndef WHOLE_FAIR_H
#define WHOLE_FAIR_H

#include <tickwork/2d.h>

/* A service, which counts what has happened. */
typedef struct Gazette {
    uint32_t digest, population;
    uint32_t contacts, digs, endings, solutions, hits;
} Gazette;

TKW_EXTERN(Gazette);

/* Sets a world up. It then aims at about this many entities. */
void fair_define(tkw_world *world, int population);

/* Any shared entity, or none if there is none. */
tkw_entity fair_pick(tkw_world *world);

/* Adds what only a client has: sprites, particles, and local entities that follow shared ones. */
void fair_add_view(tkw_world *world);

/* Draws a world that has a view, and checks that no local entity has outlived its shared one. */
bool fair_view_is_sound(tkw_world *world);

#endif
