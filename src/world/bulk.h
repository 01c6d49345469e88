/* Spawning many like entities at once. */
#ifndef TW_WORLD_BULK_H
#define TW_WORLD_BULK_H

#include "world/world.h"

/* Where one component's values come from. */
typedef struct tw_supply {
    tw_store *store;
    const void *values; /* NULL: its defaults */
    size_t stride;      /* zero: every entity gets the same */
    void *copy;         /* the caller's, to free */
} tw_supply;

typedef struct tw_bulk {
    const char *call;
    size_t count;
    tw_supply *supplies; /* these may be put in another order */
    uint32_t supply_count;
    tkw_entity *entities; /* may be NULL */
    const char *name;     /* the name that the only entity has already, or NULL */
    bool homeward;        /* straight into their home, if they have one or are enough to found it */
    bool local;           /* as they are anyway in a local callback */

    /* For each entity, before its hooks. May be NULL. */
    tkw_status (*begin)(tkw_world *world, tkw_entity entity, size_t index, void *data);
    void *data;

    tw_page *pages; /* those being filled, linked through next_filled */
    void **ready;   /* for each entity, a copy for each supply that owns memory */
    size_t owners;  /* how many such supplies there are */
} tw_bulk;

/* Not for a batch. Spawns all or none. */
tkw_status tw_spawn_bulk(tkw_world *world, tw_bulk *spawn);

/* Managed values are set one at a time. This puts those with no `init` first, for the hooks to see.
 */
void tw_put_hooks_last(tw_supply *supplies, uint32_t count);

#endif
