/* A small game for sessions to play. Players walk and shoot, and a crowd drifts after them. */
#ifndef NET_ARENA_H
#define NET_ARENA_H

#include <tickwork/net.h>
#include <tickwork/tickwork.h>

typedef struct Pad {
    int8_t x, y;
    bool fire;
    uint8_t noise[5];
} Pad;

typedef struct Place {
    int32_t x, y;
} Place;

/* A service. */
typedef struct Tallies {
    int32_t joins, leaves, returns, shots;
    uint64_t moments;               /* a hash of who came and went at which steps */
    int32_t moved[TKW_MAX_PLAYERS]; /* the steps in which each player's pad was not at rest */
} Tallies;

/* Local. */
typedef struct Costume {
    uint64_t since;
} Costume;

/* An effect. */
typedef struct Bang {
    int32_t number;
} Bang;

TKW_EXTERN(Pad);
TKW_EXTERN(Place);
TKW_EXTERN(Tallies);
TKW_EXTERN(Costume);
TKW_EXTERN(Bang);

/* One peer's own, which its systems are given. */
typedef struct arena_quirks {
    uint64_t slips_at; /* a step in which the entity "mascot" goes astray on this peer alone */
    bool always_slips;
} arena_quirks;

void add_arena(tkw_world *world, arena_quirks *quirks);
void add_crowd(tkw_world *world, int count);
void add_costumes(tkw_world *world);

#endif
