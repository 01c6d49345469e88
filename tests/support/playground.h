/* A simulation that uses every kind of state, and makes all its choices with the world's own random
 * numbers. It needs no test library, so the fuzzers use it too. */
#ifndef SUPPORT_PLAYGROUND_H
#define SUPPORT_PLAYGROUND_H

#include <tickwork/tickwork.h>

/* Sets a world up. It then aims at about this many entities, rising and falling. */
void playground_define(tkw_world *world, int population);

/* Changes the world as a program does between steps, and returns the delta for the next one. */
tkw_time playground_meddle(tkw_world *world);

/* Meddles and steps. Returns the first failure. */
tkw_status playground_play(tkw_world *world, int steps);

/* If it is set, the callbacks of the systems, timers, observers and actions call it. */
extern void (*playground_spy)(tkw_world *world);

#endif
