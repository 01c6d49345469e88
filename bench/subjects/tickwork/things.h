/* The things that a program can have many of, and how to add and end each. --growth times the life
 * of a world that has many at once, and weighs one in which they come and go. */
#ifndef BENCH_TICKWORK_THINGS_H
#define BENCH_TICKWORK_THINGS_H

#include <tickwork/tickwork.h>

typedef struct bench_thing {
    const char *name, *summary;
    void (*add)(tkw_world *world, int number);
    void (*end)(tkw_world *world, int number); /* NULL if it lasts as long as the world */
} bench_thing;

/* It ends at a NULL name. */
extern const bench_thing bench_things[];

/* What each of them needs in a new world. */
void things_set_up(tkw_world *world);

#endif
