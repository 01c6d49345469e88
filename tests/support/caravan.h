/* A few entities that have everything that a transfer keeps. It needs no test library, so the
 * fuzzer uses it too. tests/formats/parcel_v1.tkp is of these, so keep their names and types. */
#ifndef SUPPORT_CARAVAN_H
#define SUPPORT_CARAVAN_H

#include <tickwork/tickwork.h>

typedef struct {
    float x;
    int32_t number;
    uint64_t diary; /* a hash of each callback that it has had, with its lateness and its turn */
} Wagon;

typedef struct {
    tkw_string label;
    TKW_ARRAY_OF(tkw_entity) seen;
    tkw_entity leader, town;
    tkw_node node;
    TKW_REF(Wagon) wagon;
} Freight;

/* A relation. */
typedef struct {
    tkw_string rope;
    tkw_entity witness;
} Tows;

TKW_EXTERN(Wagon);
TKW_EXTERN(Freight);
TKW_EXTERN(Tows);
TKW_EXTERN(Stuck); /* a tag, which pauses the deadlines of the system "rest" */
TKW_EXTERN(Horn);  /* an event */

enum { WAGONS = 6 };

/* Counts the callbacks of all caravans, so that diaries show their order. */
extern uint64_t caravan_turns;

/* Sets a world up, with a town that has the identity 1. False on failure. */
bool caravan_define(tkw_world *world);

/* Spawns the wagons. The second and third are children of the first. False on failure. */
bool caravan_spawn(tkw_world *world, tkw_entity wagons[WAGONS]);

/* The wagon with this number, or no entity. */
tkw_entity caravan_wagon(tkw_world *world, int number);

#endif
