/* How the layers above take part in storage and scheduling, which know nothing of them. */
#ifndef TW_WORLD_EXTENSION_H
#define TW_WORLD_EXTENSION_H

#include "world/world.h"

struct tw_bulk;
struct tw_rounds;
struct tw_system;

/* Keeps something else in step with the values of one store. Any of these may be NULL. */
typedef struct tw_keeper {
    /* Before anything changes. It may edit `value`, which is a copy, reserve memory, or refuse. */
    tkw_status (*prepare)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* Once a value is in place, before `init`, and again each time that it is touched. */
    void (*placed)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* After `dispose`, while it is still in place. It may run callbacks only if the value never
     * goes before its entity does. */
    void (*gone)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);

    /* In place of `gone`, when another value is about to be placed over it. */
    void (*replaced)(tkw_world *world, const tw_store *store, tkw_entity entity, void *value);
} tw_keeper;

typedef struct tw_extension {
    /* For a new store. After a failure it is called again. */
    tkw_status (*wire_store)(tkw_world *world, tw_store *store);

    /* Puts a bulk's supplies in an order that gives each what it needs, or refuses. */
    tkw_status (*order_supplies)(tkw_world *world, const struct tw_bulk *bulk);

    /* The first thing in an entity's teardown. */
    void (*dying)(tkw_world *world, tkw_entity entity);

    /* The second may come more than once, or after the first has failed. */
    tkw_status (*system_added)(tkw_world *world, struct tw_system *system);
    void (*system_removed)(tkw_world *world, const struct tw_system *system);

    void (*step_begins)(tkw_world *world);

    /* In each round of a boundary. False if memory ran out. */
    bool (*boundary)(tkw_world *world, const struct tw_rounds *rounds);
} tw_extension;

#endif
